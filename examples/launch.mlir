// A lit test of a whole program that needs no GPU.
// RUN: ptx-opt %s --gpu-lower-to-nvvm-pipeline='cubin-format=isa cubin-chip=sm_80 cubin-features=+ptx70' \
// RUN:   | ptx-exec mlir-runner --entry-point-result=void \
// RUN:       --shared-libs="$(ptx-exec --print-library-dir)/libmlir_cuda_runtime.so" \
// RUN:   | FileCheck %s

// CHECK: the lanes add up to 496
func.func @main() {
  %one = arith.constant 1 : index
  %warp = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
      threads(%tx, %ty, %tz) in (%sx = %warp, %sy = %one, %sz = %one) {
    %lane = ptx.sreg "laneid" : i32
    %sum = ptx.redux.sync "add.u32" %lane, -1 : (i32) -> i32
    %first = ptx.setp "eq.u32" %lane, 0 : (i32) -> i1
    scf.if %first {
      gpu.printf "the lanes add up to %d\n", %sum : i32
    }
    gpu.terminator
  }
  return
}
