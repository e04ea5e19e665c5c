// RUN: ptx-opt %s --canonicalize --cse | FileCheck %s
// RUN: ptx-opt %s --cse | FileCheck %s --check-prefix=WRITTEN

// WRITTEN: ptx.fma "rn.ftz.f32"
// WRITTEN: ptx.fma "f32.ftz.rn"

// CHECK-LABEL: @order
// CHECK-NEXT: %[[A:.*]] = ptx.fma "rn.ftz.f32"
// CHECK-NEXT: %[[B:.*]] = ptx.fma "rn.f32"
// CHECK-NEXT: return %[[A]], %[[A]], %[[B]]
func.func @order(%x: f32) -> (f32, f32, f32) {
  %a = ptx.fma "rn.ftz.f32" %x, %x, %x : (f32, f32, f32) -> f32
  %b = ptx.fma "f32.ftz.rn" %x, %x, %x : (f32, f32, f32) -> f32
  %c = ptx.fma "f32.rn" %x, %x, %x : (f32, f32, f32) -> f32
  return %a, %b, %c : f32, f32, f32
}

// CHECK-LABEL: @types_keep_their_order
// CHECK-NEXT: %[[A:.*]] = ptx.cvt "sat.u32.s32"
// CHECK-NEXT: %[[B:.*]] = ptx.cvt "sat.s32.u32"
// CHECK-NEXT: return %[[A]], %[[A]], %[[B]]
func.func @types_keep_their_order(%x: i32) -> (i32, i32, i32) {
  %a = ptx.cvt "u32.s32.sat" %x : (i32) -> i32
  %b = ptx.cvt "u32.sat.s32" %x : (i32) -> i32
  %c = ptx.cvt "s32.u32.sat" %x : (i32) -> i32
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: @synonyms
// CHECK-NEXT: %[[A:.*]] = ptx.ld "shared.u32"
// CHECK-NEXT: %[[B:.*]] = ptx.ld "shared::cluster.u32"
// CHECK-NEXT: %[[P:.*]] = ptx.setp "lt.u32"
// CHECK-NEXT: return %[[A]], %[[A]], %[[B]], %[[P]], %[[P]]
func.func @synonyms(%at: !llvm.ptr<3>) -> (i32, i32, i32, i1, i1) {
  %a = ptx.ld "shared.u32" %at : (!llvm.ptr<3>) -> i32
  %b = ptx.ld "u32.shared::cta.weak" %at : (!llvm.ptr<3>) -> i32
  %c = ptx.ld "shared::cluster.u32" %at : (!llvm.ptr<3>) -> i32
  %p = ptx.setp "lo.u32" %a, %c : (i32, i32) -> i1
  %q = ptx.setp "lt.u32" %a, %c : (i32, i32) -> i1
  return %a, %b, %c, %p, %q : i32, i32, i32, i1, i1
}

// Part of a mnemonic may stand among the modifiers.
// CHECK-LABEL: @mnemonic
// CHECK-NEXT: %[[A:.*]] = ptx.ld.global.nc "u32"
// CHECK-NEXT: return %[[A]], %[[A]]
func.func @mnemonic(%at: !llvm.ptr<1>) -> (i32, i32) {
  %a = ptx.ld.global.nc "u32" %at : (!llvm.ptr<1>) -> i32
  %b = ptx.ld.global.nc "nc.u32.global" %at : (!llvm.ptr<1>) -> i32
  return %a, %b : i32, i32
}
