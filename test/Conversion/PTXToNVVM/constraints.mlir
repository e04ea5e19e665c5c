// RUN: ptx-opt %s --convert-ptx-to-nvvm | FileCheck %s
// RUN: ptx-opt %s --convert-to-llvm | FileCheck %s --check-prefix=GENERIC
// RUN: %if ptxas %{ ptx-opt %s --emit=cubin -O0 -o %t.cubin %}

// GENERIC-NOT: = ptx.
// GENERIC: llvm.inline_asm
// GENERIC-NOT: = ptx.

// CHECK: module attributes {ptx.target = "sm_100a", ptx.version = "8.6"}
module attributes {ptx.target = "sm_100a"} {

// CHECK-LABEL: @types
llvm.func @types(%p: i1, %h: f16, %pair: vector<2xbf16>, %d: f64, %at: !llvm.ptr<1>) attributes {nvvm.kernel} {
  // CHECK: "selp.f64 $0, $1, 0d3FF0000000000000, !$2;", "=d,d,b"
  %0 = ptx.selp "f64" %d, f64(1.0), not %p : (f64, i1) -> f64
  // CHECK: llvm.bitcast %arg1 : f16 to i16
  // CHECK: "cvt.f32.f16 $0, $1;", "=f,h"
  %1 = ptx.cvt "f32.f16" %h : (f16) -> f32
  // CHECK: %[[BITS:.*]] = llvm.inline_asm {{.*}} "neg.bf16x2 $0, $1;", "=r,r"
  // CHECK: llvm.bitcast %[[BITS]] : i32 to vector<2xbf16>
  %2 = ptx.neg "bf16x2" %pair : (vector<2xbf16>) -> vector<2xbf16>
  // CHECK: llvm.ptrtoint %arg4 : !llvm.ptr<1> to i64
  // CHECK: "ld.global.b128 $0, [$1];", "=q,l,~{memory}"
  %3 = ptx.ld "global.b128" %at : (!llvm.ptr<1>) -> i128
  // CHECK: "{ .reg .b8 %tmp0; cvt.rn.satfinite.e2m1x2.f32 %tmp0, $1, $2; cvt.u16.u8 $0, %tmp0; }", "=h,f,f"
  %4 = ptx.cvt "rn.satfinite.e2m1x2.f32" %1, %1 : (f32, f32) -> i8
  // CHECK: "st.global.u8 [$0], $1;", "l,h,~{memory}"
  ptx.st "global.u8" %at, %4 : (!llvm.ptr<1>, i8)
  llvm.return
}

// CHECK-LABEL: @shapes
llvm.func @shapes(%base: i32, %p: i1, %old: i32, %map: !llvm.ptr) attributes {nvvm.kernel} {
  %at = ptx.address %base + -8 : i32 -> !ptx.addr<shared>
  // CHECK: %[[BOTH:.*]] = llvm.inline_asm {{.*}} "@!$5 ld.shared.v4.u32 {$0, _, $1, _}, [$4+-8];", "=r,=r,0,1,r,b,~{memory}" %arg2, %arg0, %arg0, %arg1
  // CHECK: %[[FIRST:.*]] = llvm.extractvalue %[[BOTH]][0]
  // CHECK: %[[SECOND:.*]] = llvm.extractvalue %[[BOTH]][1]
  %v:2 = ptx.ld "shared.v4.u32" {out, _, out, _}, %at if not %p else %old, %base
      : (!ptx.addr<shared>, i1, i32, i32) -> (i32, i32)
  // CHECK: "setp.lt.u32 $0|$1, $2, $3;", "=b,=b,r,r" %[[FIRST]], %[[SECOND]]
  %c:2 = ptx.setp "lt.u32" %v#0, %v#1 : (i32, i32) -> (i1, i1)
  // CHECK: "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [$0, {$1, 4}], [$2+-8];", "l,r,r,~{memory}"
  ptx.cp.async.bulk.tensor "2d.global.shared::cta.bulk_group" [%map, {%old, 4}], %at
      : (!llvm.ptr, i32, !ptx.addr<shared>)
  llvm.return
}

// CHECK-LABEL: @special_registers
llvm.func @special_registers() attributes {nvvm.kernel} {
  // CHECK-NEXT: nvvm.read.ptx.sreg.lanemask.lt : i32
  %0 = ptx.sreg "%lanemask_lt" : i32
  // CHECK-NEXT: llvm.mlir.constant(32 : i32)
  %1 = ptx.sreg "warpsize" : i32
  // CHECK-NEXT: llvm.inline_asm has_side_effects {{.*}} "mov.u32 $0, %smid;", "=r"
  %2 = ptx.sreg "smid" : i32
  // CHECK-NEXT: llvm.inline_asm {ptx.memory = "none"} "mov.u64 $0, %gridid;", "=l"
  %3 = ptx.sreg "gridid" : i64
  llvm.return
}

}
