// RUN: not ptx-opt %s --emit=nvptx 2>&1 | FileCheck %s --check-prefix=WHICH
// RUN: not ptx-opt %s --emit=nvptx --gpu-module=third 2>&1 | FileCheck %s --check-prefix=ABSENT
// RUN: ptx-opt %s --emit=nvptx --gpu-module=first | FileCheck %s --check-prefix=FIRST
// RUN: ptx-opt %s --emit=nvptx --gpu-module=host_kernel | FileCheck %s --check-prefix=OUTLINED

// WHICH: error: {{.*}}'--gpu-module'
// WHICH: note: this module is named 'first'
// ABSENT: error: there is no module of device code named 'third'
// FIRST: .target sm_80
// FIRST: .entry one(
// OUTLINED: .target sm_75
// OUTLINED: .entry host_kernel(
// OUTLINED: ex2.approx.f32
module attributes {gpu.container_module} {
  gpu.module @first [#nvvm.target<chip = "sm_80">] {
    gpu.func @one() kernel {
      gpu.return
    }
  }
  gpu.module @cannot_be_lowered {
    func.func @f(%x: f32) {
      vector.print %x : f32
      return
    }
  }
  func.func @host() {
    %1 = arith.constant 1 : index
    %buffer = gpu.alloc() : memref<4xf32>
    gpu.launch_func @first::@one blocks in (%1, %1, %1) threads in (%1, %1, %1)
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %1, %gy = %1, %gz = %1)
        threads(%tx, %ty, %tz) in (%sx = %1, %sy = %1, %sz = %1) {
      %x = memref.load %buffer[%tx] : memref<4xf32>
      %y = ptx.ex2 "approx.f32" %x : (f32) -> f32
      memref.store %y, %buffer[%tx] : memref<4xf32>
      gpu.terminator
    }
    return
  }
}
