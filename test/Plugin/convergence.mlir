// DEFINE: %{with-plugin} = mlir-opt --load-dialect-plugin=%plugin --load-pass-plugin=%plugin
// DEFINE: %{to-ptx} = --gpu-module-to-binary=format=isa

// RUN: %{with-plugin} %s --pass-pipeline='builtin.module(ptx-lower-to-nvvm,gpu-module-to-binary{format=isa})' | FileCheck %s

// The same in two runs, through text and through bytecode.
// RUN: %{with-plugin} %s --pass-pipeline='builtin.module(ptx-lower-to-nvvm)' -o %t.mlir
// RUN: %{with-plugin} %t.mlir %{to-ptx} | FileCheck %s
// RUN: %{with-plugin} %t.mlir --emit-bytecode -o %t.mlirbc
// RUN: %{with-plugin} %t.mlirbc %{to-ptx} | FileCheck %s

// Without the plugin's hook, LLVM copies the barrier into both arms.
// RUN: mlir-opt %t.mlir %{to-ptx} | FileCheck %s --check-prefix=NO-HOOK

// CHECK: gpu.binary
// CHECK-SAME: bar.sync 0
// CHECK-NOT: bar.sync 0
// NO-HOOK-COUNT-2: bar.sync 0
gpu.module @kernels [#nvvm.target<O = 3, chip = "sm_80">] {
  gpu.func @between(%c: i1, %at: !llvm.ptr<3>, %v: i32) kernel {
    scf.if %c {
      llvm.store volatile %v, %at : i32, !llvm.ptr<3>
    }
    ptx.bar "sync" 0 : ()
    scf.if %c {
      %0 = llvm.load volatile %at : !llvm.ptr<3> -> i32
    }
    gpu.return
  }
}
