gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
  func.func private @put(%out: memref<?x?xf32>, %i: index, %j: index, %v: f32) {
    memref.store %v, %out[%i, %j] : memref<?x?xf32>
    return
  }
  // out[block][thread] = a * x[0][thread]
  gpu.func @scale(%a: f32, %x: memref<2x3xf32>, %out: memref<?x?xf32>) kernel {
    %i = gpu.block_id x
    %j = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %v = memref.load %x[%c0, %j] : memref<2x3xf32>
    %w = arith.mulf %a, %v : f32
    func.call @put(%out, %i, %j, %w) : (memref<?x?xf32>, index, index, f32) -> ()
    gpu.return
  }
  // Counts from the number of columns, row by row.
  gpu.func @number(%out: memref<?x?xindex, strided<[?, ?], offset: ?>>) kernel
      attributes {known_block_size = array<i32: 2, 3, 1>} {
    %c1 = arith.constant 1 : index
    %columns = memref.dim %out, %c1 : memref<?x?xindex, strided<[?, ?], offset: ?>>
    %j = gpu.thread_id x
    %i = gpu.thread_id y
    %v = affine.apply affine_map<(i, j)[n] -> (n * i + j + n)>(%i, %j)[%columns]
    memref.store %v, %out[%i, %j] : memref<?x?xindex, strided<[?, ?], offset: ?>>
    gpu.return
  }
}
