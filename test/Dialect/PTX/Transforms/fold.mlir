// RUN: ptx-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @integers
// CHECK: return %c-2147483648, %c-6, %c8, %c0, %c-128, %false, %true, %c4660
func.func @integers() -> (i32, i64, i32, i32, i32, i1, i1, i16) {
  %most = arith.constant 0x7fffffff : i32
  %wrapped = ptx.add "s32" %most, 1 : (i32) -> i32
  %wide = ptx.mul "wide.s32" -2, 3 : () -> i64
  %count = ptx.popc "b64" 255 : () -> i32
  %gone = ptx.shl "b32" %most, 40 : (i32) -> i32
  %extended = ptx.cvt "s8.u32" 128 : () -> i32
  %less, %other = ptx.setp "lt.u32" %wrapped, %most : (i32, i32) -> (i1, i1)
  %high = ptx.mov "b32" {_, out}, 0x12345678 : () -> i16
  return %wrapped, %wide, %count, %gone, %extended, %less, %other, %high
      : i32, i64, i32, i32, i32, i1, i1, i16
}

// CHECK-LABEL: @carries
// CHECK: return %c0, %c8, %c-1, %false
func.func @carries() -> (i32, i32, i32, i1) {
  %low, %carry = ptx.add.cc "u32" -1, 1 : () -> (i32, i1)
  %high = ptx.addc "u32" 3, 4 with %carry : (i1) -> i32
  %difference, %no_borrow = ptx.sub.cc "u32" 1, 2 : () -> (i32, i1)
  return %low, %high, %difference, %no_borrow : i32, i32, i32, i1
}

// CHECK-LABEL: @left_open
// CHECK: ptx.div "u32" 1, 0
// CHECK-NEXT: ptx.div "s32" -2147483648, -1
// CHECK-NEXT: ptx.rem "s32" -7, 2
// CHECK-NEXT: ptx.fns
// CHECK-NEXT: ptx.bfe
// CHECK-NEXT: ptx.add "f32" f32(1.0{{.*}}), f32(1.0
// CHECK-NEXT: ptx.cvt "rzi.s32.f32"
func.func @left_open() -> (i32, i32, i32, i32, i32, f32, i32) {
  %0 = ptx.div "u32" 1, 0 : () -> i32
  %1 = ptx.div "s32" -2147483648, -1 : () -> i32
  %2 = ptx.rem "s32" -7, 2 : () -> i32
  %3 = ptx.fns "b32" 1, 32, 1 : () -> i32
  %far = ptx.constant 256 : i32
  %4 = ptx.bfe "u32" 1, %far, 1 : (i32) -> i32
  %one = ptx.mov "f32" f32(1.0) : () -> f32
  %5 = ptx.add "f32" %one, %one : (f32, f32) -> f32
  %6 = ptx.cvt "rzi.s32.f32" %one : (f32) -> i32
  return %0, %1, %2, %3, %4, %5, %6 : i32, i32, i32, i32, i32, f32, i32
}

// CHECK-LABEL: @copies
// CHECK-NEXT: %[[REVERSED:.*]] = ptx.sub "u32" 0, %arg0
// CHECK-NEXT: return %arg0, %arg1, %[[REVERSED]]
func.func @copies(%x: i32, %p: i1) -> (i32, i1, i32) {
  %0 = ptx.mov "u32" %x : (i32) -> i32
  %other = ptx.sreg "laneid" : i32
  %lanes:2 = ptx.mov "v2.u32" {%other, %0} : (i32, i32) -> (i32, i32)
  %1 = ptx.mov "b32" %lanes#1 : (i32) -> f32
  %2 = ptx.mov "b32" %1 : (f32) -> i32
  %3 = ptx.add "u32" 0, %2 : (i32) -> i32
  %4 = ptx.and "b32" %3, 0xffffffff : (i32) -> i32
  %5 = ptx.mul "lo.s32" %4, 1 : (i32) -> i32
  %false = ptx.constant false
  %6 = ptx.selp "b32" 9, %5, %false : (i32, i1) -> i32
  %q = ptx.not "pred" %p : (i1) -> i1
  %r = ptx.not "pred" %q : (i1) -> i1
  %reversed = ptx.sub "u32" 0, %x : (i32) -> i32
  return %6, %r, %reversed : i32, i1, i32
}

// CHECK-LABEL: @guards
// CHECK-NEXT: %[[UNDEF:.*]] = ptx.undef : i32
// CHECK-NEXT: %[[SUM:.*]]:2 = ptx.add.cc "u32" %arg1, %arg1 : (i32, i32)
// CHECK-NEXT: ptx.st "u32" %arg0, %arg1 : (
// CHECK-NEXT: return %arg1, %[[UNDEF]], %[[SUM]]#1, %arg2
func.func @guards(%at: !llvm.ptr, %x: i32, %flag: i1) -> (i32, i32, i1, i1) {
  %true = ptx.constant true
  %old = ptx.ld "u32" %at if not %true else %x : (!llvm.ptr, i1, i32) -> i32
  %none = ptx.ld "u32" %at if not %true : (!llvm.ptr, i1) -> i32
  %0, %new = ptx.add.cc "u32" %x, %x with %flag if %true else %x : (i32, i32, i1, i1, i32) -> (i32, i1)
  %1, %kept = ptx.add.cc "u32" %x, %x with %flag if not %true else %x : (i32, i32, i1, i1, i32) -> (i32, i1)
  ptx.st "u32" %at, %1 if %true : (!llvm.ptr, i32, i1)
  ptx.st "u32" %at, %0 if not %true : (!llvm.ptr, i32, i1)
  return %old, %none, %new, %kept : i32, i32, i1, i1
}

// CHECK-LABEL: @offsets
// CHECK-NEXT: ptx.address %arg0 + 12
// CHECK-NEXT: ptx.st
// CHECK-NEXT: %[[FAR:.*]] = ptx.add "s64" %arg0, 2147483647
// CHECK-NEXT: ptx.address %[[FAR]] + 1
// CHECK-NEXT: ptx.st
// CHECK-NEXT: %[[WRAPS:.*]] = ptx.add "s32" %arg1, 8
// CHECK-NEXT: ptx.address %[[WRAPS]] :
func.func @offsets(%base: i64, %narrow: i32) {
  %c16 = ptx.constant 16 : i64
  %0 = ptx.add "s64" %c16, %base : (i64, i64) -> i64
  %1 = ptx.sub "u64" %0, 8 : (i64) -> i64
  %near = ptx.address %1 + 4 : i64 -> !ptx.addr<global>
  ptx.st "global.u8" %near, 1 : (!ptx.addr<global>)
  %2 = ptx.add "s64" %base, 0x7fffffff : (i64) -> i64
  %far = ptx.address %2 + 1 : i64 -> !ptx.addr<global>
  ptx.st "global.u8" %far, 1 : (!ptx.addr<global>)
  %3 = ptx.add "s32" %narrow, 8 : (i32) -> i32
  %shared = ptx.address %3 : i32 -> !ptx.addr<shared>
  ptx.st "shared.u8" %shared, 1 : (!ptx.addr<shared>)
  return
}

// CHECK-LABEL: @in_flight
// CHECK-COUNT-4: ptx.mov "f32" f32(0.0
// CHECK-NEXT: ptx.wgmma.fence
// CHECK-NEXT: ptx.wgmma.mma_async {{.*}}, %arg0, 5, 1, 1, 1, 0, 0
// CHECK-NEXT: ptx.mov
// CHECK-NEXT: ptx.wgmma.wait_group
func.func @in_flight(%a: i64) -> f32 {
  %z0 = ptx.mov "f32" f32(0.0) : () -> f32
  %z1 = ptx.mov "f32" %z0 : (f32) -> f32
  %z2 = ptx.mov "f32" f32(0.0) : () -> f32
  %z3 = ptx.mov "f32" f32(0.0) : () -> f32
  %z4 = ptx.mov "f32" f32(0.0) : () -> f32
  %b = ptx.mov "b64" 5 : () -> i64
  %f:4 = ptx.wgmma.fence "sync.aligned" with %z1, %z2, %z3, %z4 : (f32, f32, f32, f32) -> (f32, f32, f32, f32)
  %d:4 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f32.f16.f16" {%f#0, %f#1, %f#2, %f#3}, %a, %b, 1, 1, 1, 0, 0
      : (f32, f32, f32, f32, i64, i64) -> (f32, f32, f32, f32)
  %copy = ptx.mov "f32" %d#0 : (f32) -> f32
  %done = ptx.wgmma.wait_group "sync.aligned" 0 with %copy : (f32) -> f32
  return %done : f32
}

ptx.module version "8.0" target "sm_80" address_size 64 {
  // CHECK-LABEL: @branches
  // CHECK-NEXT: ptx.ret with %arg1
  // CHECK-NEXT: }
  ptx.func visible @branches(%x: i32, %y: i32, %p: i1) -> i32 {
    %never = ptx.setp "gt.u32" 1, 2 : () -> i1
    ptx.bra ^wrong if %never else ^table : (i1)
  ^table:
    %one = ptx.constant 1 : i32
    ptx.brx.idx %one, table(^same(%x : i32), ^same(%y : i32), ^wrong) : (i32)
  ^wrong:
    ptx.trap : ()
    ptx.ret with %x : (i32)
  ^same(%z: i32):
    ptx.bra ^done if %p else ^done : (i1)
  ^done:
    ptx.ret with %z : (i32)
  }

  // Once the branch is gone, the sum is its own source.
  // CHECK-LABEL: @dead_loop
  // CHECK-NEXT: ptx.ret : ()
  // CHECK-NEXT: }
  ptx.func visible @dead_loop(%base: i64) {
    %false = ptx.constant false
    ptx.bra ^loop(%base : i64) if %false else ^done : (i1)
  ^loop(%p: i64):
    %at = ptx.address %p : i64 -> !ptx.addr<global>
    ptx.st "global.u8" %at, 1 : (!ptx.addr<global>)
    ptx.bra ^latch : ()
  ^latch:
    %next = ptx.add "s64" %p, 1 : (i64) -> i64
    ptx.bra ^loop(%next : i64) : ()
  ^done:
    ptx.ret : ()
  }

  // CHECK-LABEL: @variables
  // CHECK-NOT: ptx.var
  // CHECK: %[[BYTE:.*]] = ptx.cvt "s16.s8" %arg0
  // CHECK-NEXT: %[[REAL:.*]] = ptx.mov "b32" %arg0
  // CHECK-NEXT: ptx.ret with %[[BYTE]], %[[REAL]], %c7
  ptx.func visible @variables(%x: i32) -> (i16, f32, i32) {
    %v = ptx.var "v" : !ptx.var<local align 8 b8[8]>
    %at = ptx.address %v : !ptx.var<local align 8 b8[8]> -> !ptx.addr<local>
    ptx.st "local.v2.b32" %at, {%x, 7} : (!ptx.addr<local>, i32)
    %byte = ptx.ld "local.s8" %at : (!ptx.addr<local>) -> i16
    %real, %seven = ptx.ld "local.v2.b32" %at : (!ptx.addr<local>) -> (f32, i32)
    ptx.ret with %byte, %real, %seven : (i16, f32, i32)
  }

  // CHECK-LABEL: @overwritten
  // CHECK-COUNT-3: ptx.st
  // CHECK-COUNT-2: ptx.ld
  ptx.func visible @overwritten(%x: i32, %p: i1) -> (i32, i32) {
    %v = ptx.var "v" : !ptx.var<local align 8 b8[8]>
    %at = ptx.address %v : !ptx.var<local align 8 b8[8]> -> !ptx.addr<local>
    %inside = ptx.address %v + 3 : !ptx.var<local align 8 b8[8]> -> !ptx.addr<local>
    %second = ptx.address %v + 4 : !ptx.var<local align 8 b8[8]> -> !ptx.addr<local>
    ptx.st "local.v2.b32" %at, {%x, %x} : (!ptx.addr<local>, i32, i32)
    ptx.st "local.b8" %inside, 0 : (!ptx.addr<local>)
    ptx.st "local.b32" %second, 0 if %p : (!ptx.addr<local>, i1)
    %0 = ptx.ld "local.b32" %at : (!ptx.addr<local>) -> i32
    %1 = ptx.ld "local.b32" %second : (!ptx.addr<local>) -> i32
    ptx.ret with %0, %1 : (i32, i32)
  }

  // CHECK-LABEL: @dead_call
  // CHECK-NEXT: ptx.var "result" : !ptx.var<local b32>
  // CHECK-NEXT: ptx.address
  // CHECK-NEXT: ptx.ld "local.b32"
  ptx.func extern @callee(!ptx.var<param b32> {ptx.result}, !ptx.var<param b32>)
  ptx.func visible @dead_call(%x: i32) -> i32 {
    %false = ptx.constant false
    %argument = ptx.var "argument" : !ptx.var<param b32>
    %result = ptx.var "result" : !ptx.var<param b32>
    %in = ptx.address %argument : !ptx.var<param b32> -> !ptx.addr<param>
    ptx.st "param.b32" %in, %x : (!ptx.addr<param>, i32)
    ptx.call (%result), @callee, (%argument) if %false : (!ptx.var<param b32>, !ptx.var<param b32>, i1)
    %out = ptx.address %result : !ptx.var<param b32> -> !ptx.addr<param>
    %y = ptx.ld "param.b32" %out : (!ptx.addr<param>) -> i32
    ptx.ret with %y : (i32)
  }

  // CHECK-LABEL: @registers
  // CHECK: ptx.mov "u32" %r, 1
  // CHECK-NEXT: %[[COPY:.*]] = ptx.mov "u32" %r
  // CHECK-NEXT: ptx.add "u32" %r, %r, 0
  // CHECK-NEXT: ptx.ret with %[[COPY]]
  ptx.func visible @registers() -> i32 {
    %r = ptx.reg "r" : !ptx.reg<b32>
    ptx.mov "u32" %r, 1 : (!ptx.reg<b32>)
    %copy = ptx.mov "u32" %r : (!ptx.reg<b32>) -> i32
    ptx.add "u32" %r, %r, 0 : (!ptx.reg<b32>, !ptx.reg<b32>)
    ptx.ret with %copy : (i32)
  }
}
