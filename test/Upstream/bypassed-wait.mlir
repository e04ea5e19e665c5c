// Upstream's conversion has replaced the blocks of the loop when our pattern runs.
// RUN: not %stock-opt %s %to-isa 2>&1 | FileCheck %s

module attributes {gpu.container_module} {
gpu.module @m {
  gpu.func @k(%d: i64, %z: i32, %from: index, %n: index, %out: !llvm.ptr) kernel {
    %r:2 = scf.for %i = %from to %n step %from iter_args(%a = %z, %b = %z) -> (i32, i32) {
      // CHECK: :[[@LINE+1]]:{{.*}}error: {{.*}}a result is used after a wait
      %s:2 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f16.f16.f16" {%a, %b}, %d, %d, 1, 1, 1, 0, 0
      : (i32, i32, i64, i64) -> (i32, i32)
      ptx.wgmma.commit_group "sync.aligned" : ()
      scf.yield %s#0, %s#1 : i32, i32
    }
    ptx.wgmma.wait_group "sync.aligned" 0 : ()
    llvm.store %r#0, %out : i32, !llvm.ptr
    gpu.return
  }
}
}
