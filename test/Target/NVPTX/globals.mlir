// RUN: ptx-opt %s --emit=nvptx | FileCheck %s
// RUN: ptx-opt %s --ptx-lower-to-nvvm --gpu-module-to-binary=format=isa | FileCheck %s

// LLVM's optimizer takes each of these to be aligned to 16 bytes, and its back
// end would declare 8. Dynamic shared memory must have no size.
// CHECK-DAG: .global .align 16 .b8 table[24]
// CHECK-DAG: .global .align 16 .b8 raw[24]
// CHECK-DAG: .shared .align 16 .b8 __wg_k_0[24]
// CHECK-DAG: .extern .shared .align 16 .b8 __dynamic_shmem__0[]
!shared = memref<3xi64, #gpu.address_space<workgroup>>
gpu.module @m [#nvvm.target<chip = "sm_80">] {
  memref.global @table : memref<3xi64, 1> = dense<[1, 2, 3]>
  llvm.mlir.global @raw(dense<1> : tensor<3xi64>) {addr_space = 1 : i32} : !llvm.array<3 x i64>
  gpu.func @k(%x: i64, %y: i8, %i: index) workgroup(%tile: !shared) kernel {
    %lane = gpu.thread_id x
    memref.store %x, %tile[%lane] : !shared
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    memref.store %y, %bytes[%lane] : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.barrier
    %z = memref.load %tile[%i] : !shared
    %table = memref.get_global @table : memref<3xi64, 1>
    memref.store %z, %table[%i] : memref<3xi64, 1>
    gpu.return
  }
}
