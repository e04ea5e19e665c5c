// RUN: ptx-opt %s --lower-affine --cse | FileCheck %s --check-prefix=LOOP
// RUN: ptx-opt %s --pass-pipeline='builtin.module(any(any(affine-loop-unroll{unroll-factor=2})))' | FileCheck %s
// RUN: ptx-opt %s --lower-affine --gpu-lower-to-nvvm-pipeline='cubin-chip=sm_80 cubin-features=+ptx70 cubin-format=isa' \
// RUN:   | FileCheck %s --check-prefix=BINARY
// RUN: ptx-opt --help | FileCheck %s --check-prefix=HELP

// LOOP: scf.for
// CHECK-COUNT-2: ptx.red
// BINARY: gpu.binary
// BINARY-SAME: red.global.add.u32
// HELP: --convert-vector-to-llvm
gpu.module @m {
  gpu.func @k(%at: !llvm.ptr<1>) kernel {
    affine.for %i = 0 to 2 {
      %n = index.castu %i : index to i32
      ptx.red "global.add.u32" %at, %n : (!llvm.ptr<1>, i32)
    }
    gpu.return
  }
}
