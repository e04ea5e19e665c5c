// Upstream's passes see that an address is a view of its memref, and take no other address for one.
// RUN: mlir-opt --load-dialect-plugin=%plugin %s --optimize-allocation-liveness | FileCheck %s

// CHECK-LABEL: @freed_after_the_last_access
// CHECK: ptx.address %alloc[%arg0] + 4 : memref<8xi32> -> !ptx.addr<generic>
// CHECK: ptx.st "b32"
// CHECK-NEXT: memref.dealloc
// CHECK: ptx.ld "local.b32"
func.func @freed_after_the_last_access(%i: index, %x: i32) -> i32 {
  %buffer = memref.alloc() : memref<8xi32>
  %at = ptx.address %buffer[%i] + 4 : memref<8xi32> -> !ptx.addr<generic>
  ptx.st "b32" %at, %x : (!ptx.addr<generic>, i32)
  %number = ptx.address 16 : !ptx.addr<local>
  %y = ptx.ld "local.b32" %number : (!ptx.addr<local>) -> i32
  memref.dealloc %buffer : memref<8xi32>
  return %y : i32
}
