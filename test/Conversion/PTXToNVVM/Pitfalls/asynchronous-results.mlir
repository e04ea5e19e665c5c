// RUN: ptx-opt %s --ptx-lower-to-nvvm -o %t.mlir
// RUN: %lower %t.mlir | %optimize | FileCheck %s
// RUN: sed -E 's/llvm.mul %[0-9]+, %[0-9]+/llvm.mul %1, %1/' %t.mlir -i
// RUN: %lower %t.mlir | %optimize | not FileCheck %s

// A use of the loaded value itself would move out of the loop, above the wait.
// CHECK: tcgen05.ld
// CHECK-NOT: mul i32
// CHECK: tcgen05.wait::ld
// CHECK: mul i32
llvm.func @late(%from: !llvm.ptr<6>, %to: !llvm.ptr<1>) {
  %asked = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %from : (!llvm.ptr<6>) -> i32
  llvm.br ^loop
^loop:
  %value = ptx.tcgen05.wait "ld.sync.aligned" with %asked : (i32) -> i32
  %square = llvm.mul %value, %value : i32
  llvm.store volatile %square, %to : i32, !llvm.ptr<1>
  llvm.br ^loop
}
