// RUN: ptx-opt %s --cse --canonicalize | FileCheck %s

// CHECK-LABEL: @pure
// CHECK-NEXT: %[[TID:.*]] = ptx.sreg "tid.x"
// CHECK-NEXT: %[[SUM:.*]] = ptx.add "u32" %[[TID]], %[[TID]]
// CHECK-NEXT: return %[[SUM]], %[[SUM]]
func.func @pure() -> (i32, i32) {
  %a = ptx.sreg "tid.x" : i32
  %b = ptx.sreg "tid.x" : i32
  %0 = ptx.add "u32" %a, %b : (i32, i32) -> i32
  %1 = ptx.add "u32" %a, %b : (i32, i32) -> i32
  %unused = ptx.div "u32" %a, 0 : (i32) -> i32
  return %0, %1 : i32, i32
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %[[FIRST:.*]] = ptx.ld
// CHECK-NEXT: ptx.bar "sync"
// CHECK-NEXT: %[[SECOND:.*]] = ptx.ld
// CHECK-NEXT: return %[[FIRST]], %[[FIRST]], %[[SECOND]]
func.func @loads(%at: !llvm.ptr<3>) -> (i32, i32, i32) {
  %0 = ptx.ld "shared.u32" %at : (!llvm.ptr<3>) -> i32
  %1 = ptx.ld "shared.u32" %at : (!llvm.ptr<3>) -> i32
  ptx.bar "sync" 0 : ()
  %2 = ptx.ld "shared.u32" %at : (!llvm.ptr<3>) -> i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-LABEL: @pinned
// CHECK-COUNT-2: ptx.sreg "clock"
// CHECK-NEXT: ptx.mov "u32" sreg("smid")
// CHECK-NEXT: ptx.ld "volatile.u32"
// CHECK-NEXT: ptx.activemask
func.func @pinned(%at: !llvm.ptr) {
  %0 = ptx.sreg "clock" : i32
  %1 = ptx.sreg "clock" : i32
  %2 = ptx.mov "u32" sreg("smid") : () -> i32
  %3 = ptx.ld "volatile.u32" %at : (!llvm.ptr) -> i32
  %4 = ptx.activemask "b32" : () -> i32
  return
}

// CHECK-LABEL: @registers
// CHECK-COUNT-2: ptx.add "u32"
ptx.module version "8.0" target "sm_80" {
  ptx.kernel @registers() {
    %r = ptx.reg "r" : !ptx.reg<b32>
    ptx.add "u32" %r, %r, 1 : (!ptx.reg<b32>, !ptx.reg<b32>)
    ptx.add "u32" %r, %r, 1 : (!ptx.reg<b32>, !ptx.reg<b32>)
    ptx.end
  }
}
