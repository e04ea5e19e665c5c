// Adds in[i] of every thread to *out: a butterfly within each warp, then one atomic for the warp.
// The block size must be a multiple of 32.
gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
  gpu.func @warp_reduce(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) kernel {
    %index = gpu.global_id x
    %i = arith.index_cast %index : index to i64
    %in_i = llvm.getelementptr %in[%i] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
    %mine = ptx.ld "global.f32" %in_i : (!llvm.ptr<1>) -> f32

    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %steps = arith.constant 5 : i32
    %total = scf.for %step = %zero to %steps step %one iter_args(%sum = %mine) -> f32 : i32 {
      %distance = arith.shli %one, %step : i32
      %theirs = ptx.shfl.sync "bfly.b32" %sum, %distance, 31, -1 : (f32, i32) -> f32
      %next = arith.addf %sum, %theirs : f32
      scf.yield %next : f32
    }

    %lane = ptx.sreg "laneid" : i32
    %first = ptx.setp "eq.u32" %lane, 0 : (i32) -> i1
    ptx.red "global.add.f32" %out, %total if %first : (!llvm.ptr<1>, f32, i1)
    gpu.return
  }
}
