// The checks need the scf dialect, which nothing here loads.
// RUN: ptx-opt %s --generate-runtime-verification | FileCheck %s
// RUN: %stock-opt %s --generate-runtime-verification | FileCheck %s

// CHECK: cf.assert {{.*}}subview runs out-of-bounds
func.func @f(%all: memref<8xi32>, %size: index) {
  %part = memref.subview %all[2] [%size] [1] : memref<8xi32> to memref<?xi32, strided<[1], offset: 2>>
  return
}
