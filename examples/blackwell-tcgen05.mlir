// c = a * transpose(b) for one tile of 128 x 16 and 16 columns, by one block of
// 128 threads. The sum is made in tensor memory.
gpu.module @kernels [#nvvm.target<chip = "sm_100a">] {
  gpu.func @tile(%a: memref<128x16xf16>, %b: memref<16x16xf16>, %c: memref<128x16xf32>)
      workgroup(%a_tile: memref<2x128x8xf16, 3> {llvm.align = 128},
                %b_tile: memref<2x16x8xf16, 3> {llvm.align = 128},
                %words: memref<2xi64, 3> {llvm.align = 8}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %thread = gpu.thread_id x
    %is_first = arith.cmpi eq, %thread, %c0 : index
    %in_first_warp = arith.cmpi ult, %thread, %c32 : index
    %has_b_row = arith.cmpi ult, %thread, %c16 : index

    // Each tile is two panels of 8 columns.
    scf.for %k = %c0 to %c16 step %c1 {
      %panel = arith.divui %k, %c8 : index
      %column = arith.remui %k, %c8 : index
      %x = memref.load %a[%thread, %k] : memref<128x16xf16>
      memref.store %x, %a_tile[%panel, %thread, %column] : memref<2x128x8xf16, 3>
      scf.if %has_b_row {
        %y = memref.load %b[%thread, %k] : memref<16x16xf16>
        memref.store %y, %b_tile[%panel, %thread, %column] : memref<2x16x8xf16, 3>
      }
    }

    %words_index = memref.extract_aligned_pointer_as_index %words : memref<2xi64, 3> -> index
    %words_base = arith.index_cast %words_index : index to i32
    %barrier = ptx.address %words_base : i32 -> !ptx.addr<shared>
    %slot = ptx.address %words_base + 8 : i32 -> !ptx.addr<shared>
    ptx.mbarrier.init "shared.b64" %barrier, 1 if %is_first : (!ptx.addr<shared>, i1)
    scf.if %in_first_warp {
      ptx.tcgen05.alloc "cta_group::1.sync.aligned.shared::cta.b32" %slot, 32 : (!ptx.addr<shared>)
      ptx.tcgen05.relinquish_alloc_permit "cta_group::1.sync.aligned" : ()
    }
    ptx.fence "proxy.async.shared::cta" : ()
    ptx.tcgen05.fence "before_thread_sync" : ()
    gpu.barrier
    ptx.tcgen05.fence "after_thread_sync" : ()
    %memory = ptx.ld "shared.b32" %slot : (!ptx.addr<shared>) -> i32

    scf.if %is_first {
      // A descriptor holds the address, the step along K and the step along M
      // or N, each in units of 16 bytes.
      %a_index = memref.extract_aligned_pointer_as_index %a_tile : memref<2x128x8xf16, 3> -> index
      %b_index = memref.extract_aligned_pointer_as_index %b_tile : memref<2x16x8xf16, 3> -> index
      %a_base = arith.index_cast %a_index : index to i64
      %b_base = arith.index_cast %b_index : index to i64
      %a_start = ptx.bfe "u64" %a_base, 4, 14 : (i64) -> i64
      %b_start = ptx.bfe "u64" %b_base, 4, 14 : (i64) -> i64
      %a_descriptor = ptx.or "b64" %a_start, 0x400800800000 : (i64) -> i64
      %b_descriptor = ptx.or "b64" %b_start, 0x400800100000 : (i64) -> i64
      // f16 factors and an f32 sum, with M = 128 and N = 16.
      %shape = arith.constant 0x8040010 : i32
      %accumulates = arith.constant false
      %sum = ptx.address %memory : i32 -> !ptx.addr<tmem>
      ptx.tcgen05.mma "cta_group::1.kind::f16" %sum, %a_descriptor, %b_descriptor, %shape, %accumulates
          : (!ptx.addr<tmem>, i64, i64, i32, i1)
      ptx.tcgen05.commit "cta_group::1.mbarrier::arrive::one.shared::cluster.b64" %barrier
          : (!ptx.addr<shared>)
    }
    scf.while : () -> () {
      %done = ptx.mbarrier.try_wait "parity.shared.b64" %barrier, 0 : (!ptx.addr<shared>) -> i1
      %again = ptx.not "pred" %done : (i1) -> i1
      scf.condition(%again)
    } do {
      scf.yield
    }
    ptx.tcgen05.fence "after_thread_sync" : ()

    // Each warp reads its 32 rows; the row is the upper half of an address.
    %tid = arith.index_cast %thread : index to i32
    %first_row = ptx.and "b32" %tid, 96 : (i32) -> i32
    %rows = ptx.mad "lo.u32" %first_row, 65536, %memory : (i32, i32) -> i32
    scf.for %j0 = %c0 to %c16 step %c2 {
      %column = arith.index_cast %j0 : index to i32
      %start = arith.addi %rows, %column : i32
      %at = ptx.address %start : i32 -> !ptx.addr<tmem>
      %asked:2 = ptx.tcgen05.ld "sync.aligned.32x32b.x2.b32" %at : (!ptx.addr<tmem>) -> (f32, f32)
      %pair:2 = ptx.tcgen05.wait "ld.sync.aligned" with %asked#0, %asked#1 : (f32, f32) -> (f32, f32)
      %j1 = arith.addi %j0, %c1 : index
      memref.store %pair#0, %c[%thread, %j0] : memref<128x16xf32>
      memref.store %pair#1, %c[%thread, %j1] : memref<128x16xf32>
    }

    ptx.tcgen05.fence "before_thread_sync" : ()
    gpu.barrier
    scf.if %in_first_warp {
      ptx.tcgen05.fence "after_thread_sync" : ()
      ptx.tcgen05.dealloc "cta_group::1.sync.aligned.b32" %memory, 32 : (i32)
    }
    gpu.return
  }
}
