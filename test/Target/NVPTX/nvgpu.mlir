// REQUIRES: ptxas
// RUN: ptx-opt %s --emit=nvptx | FileCheck %s
// RUN: ptx-opt %s --emit=cubin -o %t.cubin

// CHECK: .version 8.0
// CHECK: .target sm_90a
// CHECK: .entry k(
// CHECK: cp.async.bulk.tensor.2d
// CHECK: mbarrier.try_wait.parity
// CHECK: wgmma.mma_async
!barriers = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!bytes = memref<?xi8, #gpu.address_space<workgroup>>
!tile = memref<64x64xf16, #gpu.address_space<workgroup>>
!result = memref<64x64xf32, #gpu.address_space<workgroup>>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = none,
                                   oob = zero, interleave = none>
!matrix = !nvgpu.warpgroup.descriptor<tensor = !tile>
!sum = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>

gpu.module @m {
  func.func private @wait(%barriers: !barriers) {
    %0 = arith.constant 0 : index
    %phase = arith.constant false
    %ticks = arith.constant 10000 : index
    nvgpu.mbarrier.try_wait.parity %barriers[%0], %phase, %ticks : !barriers
    return
  }

  gpu.func @k(%map: !map) kernel {
    %0 = arith.constant 0 : index
    %1 = arith.constant 1 : index
    %size = arith.constant 8192 : index
    %bytes = gpu.dynamic_shared_memory : !bytes
    %tile = memref.view %bytes[%0][] : !bytes to !tile
    %result = memref.view %bytes[%size][] : !bytes to !result
    %barriers = nvgpu.mbarrier.create -> !barriers
    nvgpu.mbarrier.init %barriers[%0], %1 : !barriers
    nvgpu.tma.prefetch.descriptor %map : !map
    nvgpu.tma.async.load %map[%0, %0], %barriers[%0] to %tile : !map, !barriers -> !tile
    func.call @wait(%barriers) : (!barriers) -> ()
    %matrix = nvgpu.warpgroup.generate.descriptor %tile, %map : !tile, !map -> !matrix
    %zero = nvgpu.warpgroup.mma.init.accumulator -> !sum
    %sum = nvgpu.warpgroup.mma %matrix, %matrix, %zero {transposeB} : !matrix, !matrix, !sum -> !sum
    nvgpu.warpgroup.mma.store %sum, %result : !sum to !result
    gpu.return
  }
}
