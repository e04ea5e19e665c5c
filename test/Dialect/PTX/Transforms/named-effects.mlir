// Upstream's passes stay right when effects name their address.
// RUN: ptx-opt %s --affine-scalrep --canonicalize --cse | FileCheck %s --check-prefix=SCALREP
// RUN: ptx-opt %s --gpu-eliminate-barriers | FileCheck %s --check-prefix=BARRIERS

// SCALREP-LABEL: @store_through_pointer
// SCALREP: ptx.st
// SCALREP-NEXT: %[[X:.*]] = affine.load
// SCALREP-NEXT: return %[[X]]
func.func @store_through_pointer(%a: i32) -> i32 {
  %m = memref.alloca() : memref<1xi32>
  affine.store %a, %m[0] : memref<1xi32>
  %index = memref.extract_aligned_pointer_as_index %m : memref<1xi32> -> index
  %bits = arith.index_cast %index : index to i64
  %at = ptx.address %bits : i64 -> !ptx.addr<generic>
  ptx.st "u32" %at, 1 : (!ptx.addr<generic>)
  %x = affine.load %m[0] : memref<1xi32>
  return %x : i32
}

// BARRIERS-LABEL: @barriers
// BARRIERS: ptx.st
// BARRIERS-NEXT: gpu.barrier
// BARRIERS: ptx.st
// BARRIERS-NEXT: gpu.barrier
func.func @barriers(%i: index, %j: index, %shared: !llvm.ptr<3>, %any: !llvm.ptr) -> (i32, i32) attributes {__parallel_region_boundary_for_test} {
  %m = memref.alloc() : memref<32xi32, 3>
  %at = ptx.address %m[%i] : memref<32xi32, 3> -> !ptx.addr<shared>
  ptx.st "shared.u32" %at, 1 : (!ptx.addr<shared>)
  gpu.barrier
  %x = memref.load %m[%j] : memref<32xi32, 3>
  ptx.st "shared.u32" %shared, 2 : (!llvm.ptr<3>)
  gpu.barrier
  %y = llvm.load %any : !llvm.ptr -> i32
  return %x, %y : i32, i32
}
