// c = a * transpose(b), with one block of 128 threads for each tile of 64 x 128. Each step along K
// is one wgmma. TMA fetches three steps ahead, and one wgmma stays in flight while the next starts.
// Both tensor maps describe f16 matrices with a swizzle of 32 bytes, and boxes of 16 columns and of
// 64 or 128 rows. %steps is the number of columns divided by 16.
!a_tiles = memref<4x64x16xf16, 3>
!b_tiles = memref<4x128x16xf16, 3>
!barriers = memref<4xi64, 3>
!shared = !ptx.addr<shared>
!sums = vector<64xf32>
!own_sums = memref<16x2x2xf32, strided<[8, ?, 1], offset: ?>>

gpu.module @kernels [#nvvm.target<chip = "sm_90a">] {
  gpu.func @gemm(%a_map: !llvm.ptr, %b_map: !llvm.ptr, %c: memref<?x?xf32>, %steps: index)
      workgroup(%a_tiles: !a_tiles {llvm.align = 256}, %b_tiles: !b_tiles {llvm.align = 256},
                %barriers: !barriers {llvm.align = 8}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %ahead = arith.constant 3 : index
    %stages = arith.constant 4 : index
    %thread = gpu.thread_id x
    %is_first = arith.cmpi eq, %thread, %c0 : index

    scf.if %is_first {
      scf.for %stage = %c0 to %stages step %c1 {
        %full = ptx.address %barriers[%stage] : !barriers -> !shared
        ptx.mbarrier.init "shared.b64" %full, 1 : (!shared)
      }
      ptx.fence "proxy.async.shared::cta" : ()
      scf.for %step = %c0 to %ahead step %c1 {
        func.call @fetch(%step, %steps, %a_map, %b_map, %a_tiles, %b_tiles, %barriers)
            : (index, index, !llvm.ptr, !llvm.ptr, !a_tiles, !b_tiles, !barriers) -> ()
      }
    }
    gpu.barrier

    %zeros = arith.constant dense<0.0> : !sums
    %last = scf.for %step = %c0 to %steps step %c1 iter_args(%sums = %zeros) -> !sums {
      %stage = arith.remui %step, %stages : index
      %round = arith.divui %step, %stages : index
      %odd = arith.andi %round, %c1 : index
      %parity = arith.index_cast %odd : index to i32
      %full = ptx.address %barriers[%stage] : !barriers -> !shared
      scf.while : () -> () {
        %done = ptx.mbarrier.try_wait "parity.shared.b64" %full, %parity : (!shared, i32) -> i1
        %again = ptx.not "pred" %done : (i1) -> i1
        scf.condition(%again)
      } do {
        scf.yield
      }

      // Eight rows of 32 bytes lie together.
      %a_at = ptx.address %a_tiles[%stage, %c0, %c0] : !a_tiles -> !shared
      %b_at = ptx.address %b_tiles[%stage, %c0, %c0] : !b_tiles -> !shared
      %a = ptx.wgmma_descriptor %a_at stride_offset(256) swizzle(32) : !shared
      %b = ptx.wgmma_descriptor %b_at stride_offset(256) swizzle(32) : !shared

      // The accumulators pass through the fence and the waits.
      %ready = ptx.wgmma.fence "sync.aligned" with %sums : (!sums) -> !sums
      %started = ptx.wgmma.mma_async "sync.aligned.m64n128k16.f32.f16.f16"
          %ready, %a, %b, 1, 1, 1, 0, 0 : (!sums, i64, i64) -> !sums
      ptx.wgmma.commit_group "sync.aligned" : ()
      %pending = ptx.wgmma.wait_group "sync.aligned" 1 with %started : (!sums) -> !sums

      // All warps are done with the step before, so its stage can be filled again.
      gpu.barrier
      scf.if %is_first {
        %next = arith.addi %step, %ahead : index
        func.call @fetch(%next, %steps, %a_map, %b_map, %a_tiles, %b_tiles, %barriers)
            : (index, index, !llvm.ptr, !llvm.ptr, !a_tiles, !b_tiles, !barriers) -> ()
      }
      scf.yield %pending : !sums
    }
    %result = ptx.wgmma.wait_group "sync.aligned" 0 with %last : (!sums) -> !sums

    // A warp has 16 rows. In each of 16 groups of 8 columns, a thread has two columns of two rows
    // that are 8 apart.
    %block_x = gpu.block_id x
    %block_y = gpu.block_id y
    %width = memref.dim %c, %c1 : memref<?x?xf32>
    %first = affine.apply affine_map<()[t, x, y, width] -> (
        (y * 64 + (t floordiv 32) * 16 + (t mod 32) floordiv 4) * width + x * 128 + (t mod 4) * 2)>
        ()[%thread, %block_x, %block_y, %width]
    %down = affine.apply affine_map<()[width] -> (width * 8)>()[%width]
    %own = memref.reinterpret_cast %c to offset: [%first], sizes: [16, 2, 2], strides: [8, %down, 1]
        : memref<?x?xf32> to !own_sums
    %pairs = vector.shape_cast %result : !sums to vector<16x2x2xf32>
    vector.transfer_write %pairs, %own[%c0, %c0, %c0] {in_bounds = [true, true, true]}
        : vector<16x2x2xf32>, !own_sums
    gpu.return
  }

  // Starts to copy the tiles of a step into its stage, unless it is past the last.
  func.func private @fetch(%step: index, %steps: index, %a_map: !llvm.ptr, %b_map: !llvm.ptr,
                           %a_tiles: !a_tiles, %b_tiles: !b_tiles, %barriers: !barriers) {
    %exists = arith.cmpi ult, %step, %steps : index
    scf.if %exists {
      %c0 = arith.constant 0 : index
      %stages = arith.constant 4 : index
      %stage = arith.remui %step, %stages : index
      %a_at = ptx.address %a_tiles[%stage, %c0, %c0] : !a_tiles -> !shared
      %b_at = ptx.address %b_tiles[%stage, %c0, %c0] : !b_tiles -> !shared
      %full = ptx.address %barriers[%stage] : !barriers -> !shared

      %number = arith.index_cast %step : index to i32
      %block_x = ptx.sreg "ctaid.x" : i32
      %block_y = ptx.sreg "ctaid.y" : i32
      %k = ptx.mul "lo.s32" %number, 16 : (i32) -> i32
      %m = ptx.mul "lo.s32" %block_y, 64 : (i32) -> i32
      %n = ptx.mul "lo.s32" %block_x, 128 : (i32) -> i32
      ptx.mbarrier.arrive "expect_tx.shared.b64" _, %full, 6144 : (!shared)
      ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes"
          %a_at, [%a_map, {%k, %m}], %full : (!shared, !llvm.ptr, i32, i32, !shared)
      ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes"
          %b_at, [%b_map, {%k, %n}], %full : (!shared, !llvm.ptr, i32, i32, !shared)
    }
    return
  }
}
