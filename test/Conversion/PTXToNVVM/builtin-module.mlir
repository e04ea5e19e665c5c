// RUN: ptx-opt %s --emit=nvptx | FileCheck %s

// A builtin module of device code may hold all that a gpu.module may.
// CHECK-DAG: .extern .func {{.*}}vprintf
// CHECK-DAG: .extern .func __assertfail
// CHECK: .func f(
// CHECK-DAG: %tid.x
// CHECK-DAG: bar.sync
// CHECK-NOT: _mlir_ciface
func.func @f(%all: memref<?xf32, #gpu.address_space<global>>, %is_fine: i1) {
  %i = gpu.thread_id x
  %x = vector.load %all[%i] : memref<?xf32, #gpu.address_space<global>>, vector<2xf32>
  %sum = vector.reduction <add>, %x : vector<2xf32> into f32
  gpu.barrier
  cf.assert %is_fine, "not fine"
  gpu.printf "%f", %sum : f32
  return
}
