// RUN: ptx-opt %s --verify-roundtrip | FileCheck %s
// RUN: ptx-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: ptx-opt %s --emit-bytecode | ptx-opt | FileCheck %s

// CHECK-LABEL: @results
func.func @results(%base: i64, %p: i1, %zero: f32) {
  // CHECK: ptx.sreg "tid.x" : i32
  %tid = ptx.sreg "tid.x" : i32
  // CHECK: %[[AT:.*]] = ptx.address %arg0 + 16 : i64 -> !ptx.addr<global>
  %at = ptx.address %base + 16 : i64 -> !ptx.addr<global>
  // CHECK: %[[V:.*]]:4 = ptx.ld.global.nc "v4.f32" %[[AT]] : (!ptx.addr<global>) -> (f32, f32, f32, f32)
  // GENERIC: "ptx.ld.global.nc"({{.*}}) <{modifiers = #ptx.modifiers<"v4.f32">, syntax = #ptx.syntax<{out, out, out, out}, in>}>
  %v:4 = ptx.ld.global.nc "v4.f32" %at : (!ptx.addr<global>) -> (f32, f32, f32, f32)
  // CHECK: ptx.shfl.sync "bfly.b32" %[[V]]#0, 16, 31, -1 : (f32) -> (f32, i1)
  // GENERIC: #ptx.syntax<out | out, in, 16, 31, -1>
  %s:2 = ptx.shfl.sync "bfly.b32" %v#0, 16, 31, -1 : (f32) -> (f32, i1)
  // CHECK: ptx.ld "global.f32" %[[AT]] if not %arg1 else %arg2 : (!ptx.addr<global>, i1, f32) -> f32
  // GENERIC: #ptx.syntax<out, in if not>
  %x = ptx.ld "global.f32" %at if not %p else %zero : (!ptx.addr<global>, i1, f32) -> f32
  // CHECK: ptx.mov "b64" %arg0 : (i64) -> (i32, i32)
  %halves:2 = ptx.mov "b64" %base : (i64) -> (i32, i32)
  // CHECK: ptx.mov "b64" {_, out}, %arg0 : (i64) -> i32
  %high = ptx.mov "b64" {_, out}, %base : (i64) -> i32
  // CHECK: ptx.vadd "u32.u32.u32" out<h0>, %{{.*}}<b1>, %{{.*}}, %{{.*}} :
  %merged = ptx.vadd "u32.u32.u32" out<h0>, %tid<b1>, %tid, %tid : (i32, i32, i32) -> i32
  // CHECK: ptx.add "f32" f32(0x7FA00001), f64(-2.500000e+00) : () -> f32
  %sum = ptx.add "f32" f32(0x7FA00001), f64(-2.5) : () -> f32
  return
}

// CHECK-LABEL: @builtin_types
func.func @builtin_types(%h: vector<2xf16>, %b: bf16, %q: i128, %ptr: !llvm.ptr<3>) {
  // CHECK-NEXT: ptx.add "f16x2"
  %0 = ptx.add "f16x2" %h, %h : (vector<2xf16>, vector<2xf16>) -> vector<2xf16>
  // CHECK-NEXT: ptx.cvt "f32.bf16"
  %1 = ptx.cvt "f32.bf16" %b : (bf16) -> i32
  // CHECK-NEXT: ptx.st "shared::cta.b128"
  ptx.st "shared::cta.b128" %ptr, %q : (!llvm.ptr<3>, i128)
  // CHECK-NEXT: ptx.cvta "shared.u64"
  %2 = ptx.cvta "shared.u64" %ptr : (!llvm.ptr<3>) -> !llvm.ptr
  return
}

// CHECK-LABEL: @updated
func.func @updated(%a: f32, %desc: i64) {
  // CHECK-NEXT: :4 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f32.f16.f16" {%arg0, %arg0, %arg0, %arg0}, %arg1
  %d:4 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f32.f16.f16" {%a, %a, %a, %a}, %desc, %desc, 1, 1, 1, 0, 0
      : (f32, f32, f32, f32, i64, i64) -> (f32, f32, f32, f32)
  // CHECK-NEXT: ptx.wgmma.commit_group "sync.aligned" : ()
  ptx.wgmma.commit_group "sync.aligned" : ()
  return
}
