// What MLIR's passes may and may not do with instructions.
// RUN: ptx-opt %s --sccp --loop-invariant-code-motion --cse --canonicalize --inline --symbol-dce | FileCheck %s

// CHECK-LABEL: @loop
// CHECK: ptx.sreg "tid.x"
// CHECK-NEXT: ptx.div
// CHECK-NEXT: ptx.global_index
// CHECK-NEXT: scf.for
// CHECK-NEXT: ptx.sreg "clock"
// CHECK-NEXT: ptx.mov "u64" sreg("globaltimer")
// CHECK-NEXT: ptx.ld "volatile.u32"
// CHECK-NEXT: ptx.ld "relaxed.gpu.u32"
// CHECK-NEXT: ptx.ld "acquire.gpu.u32"
// CHECK-NEXT: ptx.masked_load "volatile.v4.b64"
// CHECK-NEXT: ptx.atom
// CHECK-NEXT: ptx.bar "sync"
// CHECK-NEXT: ptx.fence
// CHECK-NEXT: ptx.shfl.sync
// CHECK-NEXT: ptx.vote.sync
// CHECK-NEXT: ptx.redux.sync
// CHECK-NEXT: ptx.activemask
// CHECK-NEXT: ptx.load_element
// CHECK-NEXT: ptx.store_element
// CHECK-NEXT: ptx.store_element
// CHECK-NEXT: }
func.func @loop(%at: !llvm.ptr, %n: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %true = arith.constant true
  scf.for %i = %zero to %n step %one : i32 {
    %tid = ptx.sreg "tid.x" : i32
    %share = ptx.div "u32" %tid, %n : (i32, i32) -> i32
    %index = ptx.global_index x
    %0 = ptx.sreg "clock" : i32
    %1 = ptx.mov "u64" sreg("globaltimer") : () -> i64
    %2 = ptx.ld "volatile.u32" %at : (!llvm.ptr) -> i32
    %3 = ptx.ld "relaxed.gpu.u32" %at : (!llvm.ptr) -> i32
    %4 = ptx.ld "acquire.gpu.u32" %at : (!llvm.ptr) -> i32
    %5 = ptx.masked_load "volatile.v4.b64" %at [true, false, false, false] : !llvm.ptr -> i64
    %unused = ptx.masked_load "v4.b64" %at [true, false, false, false] : !llvm.ptr -> i64
    %6 = ptx.atom "add.u32" %at, 0 : (!llvm.ptr) -> i32
    ptx.bar "sync" 0 : ()
    ptx.fence "sc.gpu" : ()
    %7 = ptx.shfl.sync "bfly.b32" %one, 1, 31, -1 : (i32) -> i32
    %8 = ptx.vote.sync "ballot.b32" %true, -1 : (i1) -> i32
    %9 = ptx.redux.sync "add.u32" %one, -1 : (i32) -> i32
    %10 = ptx.activemask "b32" : () -> i32
    %old = ptx.load_element %at[%index] : !llvm.ptr -> i32
    ptx.store_element %share, %at[%index] : i32, !llvm.ptr
    ptx.store_element %old, %at[%index] : i32, !llvm.ptr
  }
  return
}

// CHECK-LABEL: @twice
// CHECK-COUNT-2: ptx.ld "relaxed.gpu.u32"
// CHECK-COUNT-2: ptx.activemask
// CHECK-COUNT-2: ptx.shfl.sync
// CHECK-COUNT-2: ptx.bar "sync"
// CHECK-COUNT-2: ptx.mov "u32" sreg("clock")
func.func @twice(%at: !llvm.ptr, %x: i32) {
  %0 = ptx.ld "relaxed.gpu.u32" %at : (!llvm.ptr) -> i32
  %1 = ptx.ld "relaxed.gpu.u32" %at : (!llvm.ptr) -> i32
  %2 = ptx.activemask "b32" : () -> i32
  %3 = ptx.activemask "b32" : () -> i32
  %4 = ptx.shfl.sync "bfly.b32" %x, 1, 31, -1 : (i32) -> i32
  %5 = ptx.shfl.sync "bfly.b32" %x, 1, 31, -1 : (i32) -> i32
  ptx.bar "sync" 0 : ()
  ptx.bar "sync" 0 : ()
  %6 = ptx.mov "u32" sreg("clock") : () -> i32
  %7 = ptx.mov "u32" sreg("clock") : () -> i32
  return
}

// CHECK-LABEL: @across
// CHECK-NEXT: %[[A:.*]] = ptx.ld "u32"
// CHECK-NEXT: ptx.ld "acquire.gpu.u32"
// CHECK-NEXT: %[[B:.*]] = ptx.ld "u32"
// CHECK-NEXT: ptx.cp.async.wait_all
// CHECK-NEXT: %[[C:.*]] = ptx.ld "u32"
// CHECK-NEXT: return %[[A]], %[[B]], %[[C]]
func.func @across(%at: !llvm.ptr, %flag: !llvm.ptr) -> (i32, i32, i32) {
  %0 = ptx.ld "u32" %at : (!llvm.ptr) -> i32
  %seen = ptx.ld "acquire.gpu.u32" %flag : (!llvm.ptr) -> i32
  %1 = ptx.ld "u32" %at : (!llvm.ptr) -> i32
  ptx.cp.async.wait_all : ()
  %2 = ptx.ld "u32" %at : (!llvm.ptr) -> i32
  return %0, %1, %2 : i32, i32, i32
}

// CHECK-NOT: @lane
func.func private @lane() -> i32 {
  %lane = ptx.sreg "laneid" : i32
  return %lane : i32
}

// CHECK-LABEL: @other_dialect
// CHECK-NEXT: ptx.sreg "laneid"
func.func @other_dialect() -> i32 {
  %0 = call @lane() : () -> i32
  return %0 : i32
}

llvm.func @warp() -> i32 {
  %warp = ptx.sreg "warpid" : i32
  llvm.return %warp : i32
}

// CHECK-LABEL: @llvm_dialect
// CHECK-NEXT: ptx.sreg "warpid"
llvm.func @llvm_dialect() -> i32 {
  %0 = llvm.call @warp() : () -> i32
  llvm.return %0 : i32
}

ptx.module version "8.3" target "sm_80" address_size 64 {
  // CHECK-LABEL: @divergent
  // CHECK-COUNT-2: ptx.activemask
  ptx.func visible @divergent(%p: i1) -> i32 {
    ptx.bra ^some if %p else ^others : (i1)
  ^some:
    %0 = ptx.activemask "b32" : () -> i32
    ptx.ret with %0 : (i32)
  ^others:
    %1 = ptx.activemask "b32" : () -> i32
    ptx.ret with %1 : (i32)
  }

  // Without its own load, the pragma would apply to the next.
  // CHECK-LABEL: @used_bytes
  // CHECK-COUNT-2: ptx.ld
  ptx.func visible @used_bytes(%at: !llvm.ptr) -> i32 {
    ptx.pragma ["used_bytes_mask 1"]
    %0 = ptx.ld "u32" %at : (!llvm.ptr) -> i32
    %1 = ptx.ld "u32" %at : (!llvm.ptr) -> i32
    ptx.ret with %1 : (i32)
  }

  // CHECK-LABEL: @constant_in_loop
  // CHECK: ptx.ret with %c4
  ptx.func visible @constant_in_loop(%at: !llvm.ptr) -> i32 {
    %two = ptx.constant 2 : i32
    ptx.fallthrough ^loop(%two : i32)
  ^loop(%x: i32):
    %square = ptx.mul "lo.u32" %x, %x : (i32, i32) -> i32
    %root = ptx.shr "u32" %square, 1 : (i32) -> i32
    %flag = ptx.ld "volatile.u32" %at : (!llvm.ptr) -> i32
    %again = ptx.setp "eq.u32" %flag, 0 : (i32) -> i1
    ptx.bra ^loop(%root : i32) if %again else ^done : (i1)
  ^done:
    ptx.ret with %square : (i32)
  }
}
