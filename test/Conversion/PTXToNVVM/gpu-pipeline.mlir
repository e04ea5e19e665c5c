// The ops lower inside upstream's own pipeline, with none of our passes.
// RUN: ptx-opt %s --gpu-kernel-outlining --nvvm-attach-target='chip=sm_80 features=+ptx70' \
// RUN:   --convert-gpu-to-nvvm --reconcile-unrealized-casts --gpu-module-to-binary=format=isa \
// RUN:   | FileCheck %s

// CHECK: gpu.binary @launch_kernel
// CHECK-SAME: .target sm_80
// CHECK-SAME: redux.sync.add.u32
// CHECK-SAME: st.global.u32
module attributes {gpu.container_module} {
  func.func @launch(%out: !llvm.ptr<1>) {
    %one = arith.constant 1 : index
    %warp = arith.constant 32 : index
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
        threads(%tx, %ty, %tz) in (%sx = %warp, %sy = %one, %sz = %one) {
      %lane = ptx.sreg "laneid" : i32
      %sum = ptx.redux.sync "add.u32" %lane, -1 : (i32) -> i32
      ptx.st "global.u32" %out, %sum : (!llvm.ptr<1>, i32)
      gpu.terminator
    }
    return
  }
}
