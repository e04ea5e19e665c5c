// RUN: ptx-opt %s --convert-ptx-to-nvvm --split-input-file --verify-diagnostics

// The first wait leaves the newest group pending.
func.func @above_the_last_wait(%d: i64, %z: i32) -> i32 {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %s:2 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f16.f16.f16" {%z, %z}, %d, %d, 1, 1, 1, 0, 0
      : (i32, i32, i64, i64) -> (i32, i32)
  ptx.wgmma.commit_group "sync.aligned" : ()
  %w:2 = ptx.wgmma.wait_group "sync.aligned" 1 with %s#0, %s#1 : (i32, i32) -> (i32, i32)
  // expected-note @below {{this wait completes it}}
  ptx.wgmma.wait_group "sync.aligned" 0 : ()
  // expected-note @below {{it is used here}}
  %sum = arith.addi %w#0, %w#1 : i32
  return %sum : i32
}

// -----

// Each result passes through the one wait that completes it.
func.func @two_groups(%d: i64, %z: i32) -> (i32, i32) {
  %old:2 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f16.f16.f16" {%z, %z}, %d, %d, 1, 1, 1, 0, 0
      : (i32, i32, i64, i64) -> (i32, i32)
  ptx.wgmma.commit_group "sync.aligned" : ()
  %new:2 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f16.f16.f16" {%z, %z}, %d, %d, 1, 1, 1, 0, 0
      : (i32, i32, i64, i64) -> (i32, i32)
  ptx.wgmma.commit_group "sync.aligned" : ()
  %first:2 = ptx.wgmma.wait_group "sync.aligned" 1 with %old#0, %old#1 : (i32, i32) -> (i32, i32)
  %second:2 = ptx.wgmma.wait_group "sync.aligned" 0 with %new#0, %new#1 : (i32, i32) -> (i32, i32)
  return %first#0, %second#0 : i32, i32
}

// -----

func.func @older_group(%d: i64, %z: i32) -> i32 {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %s:2 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f16.f16.f16" {%z, %z}, %d, %d, 1, 1, 1, 0, 0
      : (i32, i32, i64, i64) -> (i32, i32)
  ptx.wgmma.commit_group "sync.aligned" : ()
  ptx.wgmma.commit_group "sync.aligned" : ()
  // expected-note @below {{this wait completes it}}
  ptx.wgmma.wait_group "sync.aligned" 1 : ()
  // expected-note @below {{it is used here}}
  return %s#0 : i32
}

// -----

func.func @pipelined_loop(%d: i64, %z: i32, %n: i32) -> i32 {
  %r:2 = scf.for %i = %z to %n step %n iter_args(%a = %z, %b = %z) -> (i32, i32) : i32 {
    %s:2 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f16.f16.f16" {%a, %b}, %d, %d, 1, 1, 1, 0, 0
      : (i32, i32, i64, i64) -> (i32, i32)
    ptx.wgmma.commit_group "sync.aligned" : ()
    ptx.wgmma.wait_group "sync.aligned" 1 : ()
    scf.yield %s#0, %s#1 : i32, i32
  }
  %w:2 = ptx.wgmma.wait_group "sync.aligned" 0 with %r#0, %r#1 : (i32, i32) -> (i32, i32)
  return %w#0 : i32
}

// -----

func.func @next_iteration(%at: !llvm.ptr<6>, %z: i32, %n: i32, %out: !llvm.ptr) {
  scf.for %i = %z to %n step %n iter_args(%previous = %z) -> i32 : i32 {
    // expected-note @below {{this wait completes it}}
    ptx.tcgen05.wait "ld.sync.aligned" : ()
    // expected-note @below {{it is used here}}
    llvm.store %previous, %out : i32, !llvm.ptr
    // expected-error @below {{a result is used after a wait that it does not pass through}}
    %next = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
    scf.yield %next : i32
  }
  return
}

// -----

func.func @across_branches(%at: !llvm.ptr<6>, %c: i1, %z: i32) -> i32 {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %0 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
  cf.cond_br %c, ^wait(%0 : i32), ^wait(%z : i32)
^wait(%1: i32):
  // expected-note @below {{this wait completes it}}
  ptx.tcgen05.wait "ld.sync.aligned" : ()
  cf.br ^use
^use:
  // expected-note @below {{it is used here}}
  return %1 : i32
}

// -----

func.func private @wait() {
  // expected-note @below {{this wait completes it}}
  ptx.tcgen05.wait "ld.sync.aligned" : ()
  return
}
func.func private @load(%at: !llvm.ptr<6>) -> i32 {
  // expected-error @below {{a result is used after a wait that it does not pass through}}
  %0 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %at : (!llvm.ptr<6>) -> i32
  return %0 : i32
}
func.func @across_calls(%at: !llvm.ptr<6>) -> i32 {
  %0 = call @load(%at) : (!llvm.ptr<6>) -> i32
  call @wait() : () -> ()
  // expected-note @below {{it is used here}}
  return %0 : i32
}
