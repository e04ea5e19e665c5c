// Where a branch skips a pipelined loop, the accumulators get their zeros before
// the branch. In a block of their own, they can make ptxas serialize the loop.
// RUN: ptx-opt %s --emit=ptx -o %t.ptx
// RUN: FileCheck %s --input-file=%t.ptx
// RUN: %if ptxas %{ ptxas -arch=sm_90a %t.ptx -o %t.cubin %}

// CHECK: setp.eq
// CHECK-NOT: bra
// CHECK-COUNT-4: mov.{{.*}}, {{0|0f00000000}};
// CHECK-NEXT: @%p1 bra
ptx.module version "8.0" target "sm_90a" address_size 64 {
  ptx.kernel visible @k(%out: !llvm.ptr<1>, %a: i64, %n: i32) {
    %z = ptx.constant 0.0 : f32
    %empty = ptx.setp "eq.u32" %n, 0 : (i32) -> i1
    ptx.bra ^done(%z, %z, %z, %z : f32, f32, f32, f32) if %empty else ^start : (i1)
  ^start:
    ptx.fallthrough ^loop(%n, %z, %z, %z, %z : i32, f32, f32, f32, f32)
  ^loop(%left: i32, %c0: f32, %c1: f32, %c2: f32, %c3: f32):
    %f:4 = ptx.wgmma.fence "sync.aligned" with %c0, %c1, %c2, %c3 : (f32, f32, f32, f32) -> (f32, f32, f32, f32)
    %d:4 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f32.f16.f16" {%f#0, %f#1, %f#2, %f#3}, %a, %a, 1, 1, 1, 0, 0
        : (f32, f32, f32, f32, i64, i64) -> (f32, f32, f32, f32)
    ptx.wgmma.commit_group "sync.aligned" : ()
    %w:4 = ptx.wgmma.wait_group "sync.aligned" 1 with %d#0, %d#1, %d#2, %d#3 : (f32, f32, f32, f32) -> (f32, f32, f32, f32)
    %next = ptx.sub "u32" %left, 1 : (i32) -> i32
    %more = ptx.setp "ne.u32" %next, 0 : (i32) -> i1
    ptx.bra ^loop(%next, %w#0, %w#1, %w#2, %w#3 : i32, f32, f32, f32, f32) if %more
        else ^done(%w#0, %w#1, %w#2, %w#3 : f32, f32, f32, f32) : (i1)
  ^done(%r0: f32, %r1: f32, %r2: f32, %r3: f32):
    %v:4 = ptx.wgmma.wait_group "sync.aligned" 0 with %r0, %r1, %r2, %r3 : (f32, f32, f32, f32) -> (f32, f32, f32, f32)
    ptx.st "global.v4.f32" %out, {%v#0, %v#1, %v#2, %v#3} : (!llvm.ptr<1>, f32, f32, f32, f32)
    ptx.ret : ()
  }
}
