// A `wgmma` reads the registers of A until its wait, though nothing says so here.
// If the next load shared them, ptxas would serialize the loop, and say so.
// REQUIRES: ptxas
// DEFINE: %{assemble} = ptxas -arch=sm_90a -o /dev/null - 2>&1 | count 0
// RUN: ptx-opt %s --emit=nvptx | %{assemble}
// RUN: %stock-opt %s %to-isa | %isa | %{assemble}

module attributes {gpu.container_module} {
gpu.module @m attributes {ptx.target = "sm_90a"} {
  gpu.func @k(%p: !llvm.ptr<1>, %b: i64, %n: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first:4 = ptx.ld "global.v4.b32" %p : (!llvm.ptr<1>) -> (i32, i32, i32, i32)
    %zero:2 = ptx.ld "volatile.global.v2.b32" %p : (!llvm.ptr<1>) -> (i32, i32)
    %r:6 = scf.for %i = %c0 to %n step %c1
        iter_args(%d0 = %zero#0, %d1 = %zero#1,
                  %a0 = %first#0, %a1 = %first#1, %a2 = %first#2, %a3 = %first#3)
        -> (i32, i32, i32, i32, i32, i32) {
      %f:6 = ptx.wgmma.fence "sync.aligned" with %d0, %d1, %a0, %a1, %a2, %a3
          : (i32, i32, i32, i32, i32, i32) -> (i32, i32, i32, i32, i32, i32)
      %s:2 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f16.f16.f16"
          {%f#0, %f#1}, {%f#2, %f#3, %f#4, %f#5}, %b, 1, 1, 1, 1
          : (i32, i32, i32, i32, i32, i32, i64) -> (i32, i32)
      ptx.wgmma.commit_group "sync.aligned" : ()
      %next:4 = ptx.ld "global.v4.b32" %p : (!llvm.ptr<1>) -> (i32, i32, i32, i32)
      %w:2 = ptx.wgmma.wait_group "sync.aligned" 0 with %s#0, %s#1 : (i32, i32) -> (i32, i32)
      scf.yield %w#0, %w#1, %next#0, %next#1, %next#2, %next#3 : i32, i32, i32, i32, i32, i32
    }
    ptx.st "global.v2.b32" %p, {%r#0, %r#1} : (!llvm.ptr<1>, i32, i32)
    gpu.return
  }
}
}
