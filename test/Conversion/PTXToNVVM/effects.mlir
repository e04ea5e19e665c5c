// RUN: ptx-opt %s --emit=llvm -O3 | FileCheck %s
// RUN: ptx-opt %s --ptx-lower-to-nvvm --cse | FileCheck %s --check-prefix=MLIR

// Pure instructions are merged, hoisted out of loops and dropped.
// CHECK-LABEL: define {{.*}} @pure(
// CHECK-NOT: {{popc|phi}}
// CHECK: brev.b32
// CHECK-NOT: {{popc|brev}}
// CHECK: phi
// CHECK-NOT: {{popc|brev}}
// CHECK: ret
func.func @pure(%a: i32, %n: i32, %at: !llvm.ptr<1>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %i = %zero to %n step %one : i32 {
    %unused = ptx.popc "b32" %a : (i32) -> i32
    %0 = ptx.brev "b32" %a : (i32) -> i32
    %1 = ptx.brev "b32" %a : (i32) -> i32
    ptx.st "global.v2.b32" %at, {%0, %1} : (!llvm.ptr<1>, i32, i32)
  }
  return
}

// Neither MLIR nor LLVM merges loads across a store, but an unused one may go.
// CHECK-LABEL: define {{.*}} @loads(
// CHECK: ld.global.u32
// CHECK: store
// CHECK: ld.global.u32
// CHECK-NOT: ld.global.u16
// MLIR-LABEL: @loads
// MLIR-COUNT-2: ld.global.u32
func.func @loads(%at: !llvm.ptr<1>, %other: !llvm.ptr<1>) -> i32 {
  %0 = ptx.ld "global.u32" %at : (!llvm.ptr<1>) -> i32
  llvm.store %0, %other : i32, !llvm.ptr<1>
  %1 = ptx.ld "global.u32" %at : (!llvm.ptr<1>) -> i32
  %unused = ptx.ld "global.u16" %at : (!llvm.ptr<1>) -> i16
  return %1 : i32
}

// CHECK-LABEL: define {{.*}} @clock(
// CHECK-COUNT-2: %clock;
// CHECK: sub
func.func @clock() -> i32 {
  %0 = ptx.sreg "clock" : i32
  %1 = ptx.sreg "clock" : i32
  %2 = arith.subi %1, %0 : i32
  return %2 : i32
}
