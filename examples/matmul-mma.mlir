// c = a * transpose(b), with one warp for each tile of 16 x 8. Launch it on a
// grid of 4 x 2 blocks of 32 threads.
gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
  gpu.func @matmul(%a: memref<32x64xf16>, %b: memref<32x64xf16>, %c: memref<32x32xf32>)
      workgroup(%a_tile: memref<16x16xf16, 3> {llvm.align = 16},
                %b_tile: memref<8x16xf16, 3> {llvm.align = 16}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %row_bytes = arith.constant 128 : index
    %lane = gpu.thread_id x
    %block_x = gpu.block_id x
    %block_y = gpu.block_id y
    %top = arith.muli %block_y, %c16 : index
    %left = arith.muli %block_x, %c8 : index

    // Each lane copies 16 bytes, which is half a row of a tile.
    %copy_row = arith.divui %lane, %c2 : index
    %copy_half = arith.remui %lane, %c2 : index
    %copy_column = arith.muli %copy_half, %c16 : index
    %copy_to = arith.muli %lane, %c16 : index
    %copies_b = arith.cmpi ult, %lane, %c16 : index
    %a_from = func.call @row_address(%a, %top, %copy_row, %copy_column)
        : (memref<32x64xf16>, index, index, index) -> i64
    %b_from = func.call @row_address(%b, %left, %copy_row, %copy_column)
        : (memref<32x64xf16>, index, index, index) -> i64
    %a_shared = memref.extract_aligned_pointer_as_index %a_tile : memref<16x16xf16, 3> -> index
    %b_shared = memref.extract_aligned_pointer_as_index %b_tile : memref<8x16xf16, 3> -> index
    %a_to = func.call @sum(%a_shared, %copy_to) : (index, index) -> i32
    %b_to = func.call @sum(%b_shared, %copy_to) : (index, index) -> i32

    // Each lane names one row of an 8 x 8 matrix for ldmatrix.
    %a_row = func.call @matrix_row(%a_shared, %lane, %c16) : (index, index, index) -> i32
    %b_row = func.call @matrix_row(%b_shared, %lane, %c8) : (index, index, index) -> i32

    %zero = arith.constant 0.0 : f32
    %d:4 = scf.for %k = %c0 to %row_bytes step %c32
        iter_args(%d0 = %zero, %d1 = %zero, %d2 = %zero, %d3 = %zero) -> (f32, f32, f32, f32) {
      %offset = arith.index_cast %k : index to i64
      %a_next = arith.addi %a_from, %offset : i64
      %b_next = arith.addi %b_from, %offset : i64
      %a_source = ptx.address %a_next : i64 -> !ptx.addr<global>
      %b_source = ptx.address %b_next : i64 -> !ptx.addr<global>
      %a_target = ptx.address %a_to : i32 -> !ptx.addr<shared>
      %b_target = ptx.address %b_to : i32 -> !ptx.addr<shared>
      ptx.cp.async "cg.shared.global" %a_target, %a_source, 16
          : (!ptx.addr<shared>, !ptx.addr<global>)
      ptx.cp.async "cg.shared.global" %b_target, %b_source, 16 if %copies_b
          : (!ptx.addr<shared>, !ptx.addr<global>, i1)
      ptx.cp.async.wait_all : ()
      gpu.barrier

      %a_at = ptx.address %a_row : i32 -> !ptx.addr<shared>
      %b_at = ptx.address %b_row : i32 -> !ptx.addr<shared>
      %x:4 = ptx.ldmatrix "sync.aligned.m8n8.x4.shared.b16" %a_at
          : (!ptx.addr<shared>) -> (i32, i32, i32, i32)
      %y:2 = ptx.ldmatrix "sync.aligned.m8n8.x2.shared.b16" %b_at
          : (!ptx.addr<shared>) -> (i32, i32)
      %sum:4 = ptx.mma "sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
          {%x#0, %x#1, %x#2, %x#3}, {%y#0, %y#1}, {%d0, %d1, %d2, %d3}
          : (i32, i32, i32, i32, i32, i32, f32, f32, f32, f32) -> (f32, f32, f32, f32)
      gpu.barrier
      scf.yield %sum#0, %sum#1, %sum#2, %sum#3 : f32, f32, f32, f32
    }

    %group = arith.divui %lane, %c4 : index
    %member = arith.remui %lane, %c4 : index
    %pair = arith.muli %member, %c2 : index
    %i0 = arith.addi %top, %group : index
    %i1 = arith.addi %i0, %c8 : index
    %j0 = arith.addi %left, %pair : index
    %j1 = arith.addi %j0, %c1 : index
    memref.store %d#0, %c[%i0, %j0] : memref<32x32xf32>
    memref.store %d#1, %c[%i0, %j1] : memref<32x32xf32>
    memref.store %d#2, %c[%i1, %j0] : memref<32x32xf32>
    memref.store %d#3, %c[%i1, %j1] : memref<32x32xf32>
    gpu.return
  }

  func.func private @sum(%base: index, %offset: index) -> i32 {
    %sum = arith.addi %base, %offset : index
    %narrow = arith.index_cast %sum : index to i32
    return %narrow : i32
  }

  // The global address of the byte `column` in the row `first + row`.
  func.func private @row_address(%matrix: memref<32x64xf16>, %first: index, %row: index,
                                 %column: index) -> i64 {
    %row_bytes = arith.constant 128 : index
    %base = memref.extract_aligned_pointer_as_index %matrix : memref<32x64xf16> -> index
    %i = arith.addi %first, %row : index
    %start = arith.muli %i, %row_bytes : index
    %offset = arith.addi %start, %column : index
    %sum = arith.addi %base, %offset : index
    %generic = arith.index_cast %sum : index to i64
    %global = ptx.cvta "to.global.u64" %generic : (i64) -> i64
    return %global : i64
  }

  // The lanes go down the left half of a tile, and then down the right one.
  func.func private @matrix_row(%tile: index, %lane: index, %rows: index) -> i32 {
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %row = arith.remui %lane, %rows : index
    %turn = arith.divui %lane, %rows : index
    %half = arith.andi %turn, %c1 : index
    %start = arith.muli %row, %c32 : index
    %column = arith.muli %half, %c16 : index
    %offset = arith.addi %start, %column : index
    %address = func.call @sum(%tile, %offset) : (index, index) -> i32
    return %address : i32
  }
}
