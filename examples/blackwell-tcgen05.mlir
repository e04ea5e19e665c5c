// c = a * transpose(b) for one tile of 128 x 16 and 16 columns, by one block of 128 threads. The
// sum is made in tensor memory. In shared memory, each factor is two panels of 8 columns.
!a_matrix = memref<128x16xf16, #gpu.address_space<global>>
!b_matrix = memref<16x16xf16, #gpu.address_space<global>>
!a_panels = memref<2x128x8xf16, #gpu.address_space<workgroup>>
!b_panels = memref<2x16x8xf16, #gpu.address_space<workgroup>>
!word = memref<i64, #gpu.address_space<workgroup>>
!global = !ptx.addr<global>
!shared = !ptx.addr<shared>

gpu.module @kernels [#nvvm.target<chip = "sm_100a">] {
  gpu.func @tile(%a: !a_matrix, %b: !b_matrix, %c: memref<128x16xf32>)
      workgroup(%a_panels: !a_panels {llvm.align = 128}, %b_panels: !b_panels {llvm.align = 128},
                %barrier: !word {llvm.align = 8}, %allocation: !word {llvm.align = 8}) kernel {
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

    // Each thread copies its row, 16 bytes at a time.
    scf.for %panel = %c0 to %c2 step %c1 {
      %column = arith.muli %panel, %c8 : index
      %a_from = ptx.address %a[%thread, %column] : !a_matrix -> !global
      %b_from = ptx.address %b[%thread, %column] : !b_matrix -> !global
      %a_to = ptx.address %a_panels[%panel, %thread, %c0] : !a_panels -> !shared
      %b_to = ptx.address %b_panels[%panel, %thread, %c0] : !b_panels -> !shared
      %x = ptx.ld "global.v4.b32" %a_from : (!global) -> vector<8xf16>
      %y = ptx.ld "global.v4.b32" %b_from if %has_b_row : (!global, i1) -> vector<8xf16>
      ptx.st "shared.v4.b32" %a_to, %x : (!shared, vector<8xf16>)
      ptx.st "shared.v4.b32" %b_to, %y if %has_b_row : (!shared, vector<8xf16>, i1)
    }

    %summed = ptx.address %barrier[] : !word -> !shared
    %slot = ptx.address %allocation[] : !word -> !shared
    ptx.mbarrier.init "shared.b64" %summed, 1 if %is_first : (!shared, i1)
    scf.if %in_first_warp {
      ptx.tcgen05.alloc "cta_group::1.sync.aligned.shared::cta.b32" %slot, 32 : (!shared)
      ptx.tcgen05.relinquish_alloc_permit "cta_group::1.sync.aligned" : ()
    }
    ptx.fence "proxy.async.shared::cta" : ()
    ptx.tcgen05.fence "before_thread_sync" : ()
    gpu.barrier
    ptx.tcgen05.fence "after_thread_sync" : ()
    %memory = ptx.ld "shared.b32" %slot : (!shared) -> i32

    scf.if %is_first {
      // The stride leads to the next 8 rows, and the leading offset to the next panel.
      %a_at = ptx.address %a_panels[%c0, %c0, %c0] : !a_panels -> !shared
      %b_at = ptx.address %b_panels[%c0, %c0, %c0] : !b_panels -> !shared
      %left = ptx.tcgen05_descriptor %a_at stride_offset(128) leading_offset(2048) : !shared
      %right = ptx.tcgen05_descriptor %b_at stride_offset(128) leading_offset(256) : !shared
      %product = ptx.tcgen05_instruction_descriptor "f16" m(128) n(16)
          d_type("f32") a_type("f16") b_type("f16")
      %accumulates = arith.constant false
      %sum = ptx.address %memory : i32 -> !ptx.addr<tmem>
      ptx.tcgen05.mma "cta_group::1.kind::f16" %sum, %left, %right, %product, %accumulates
          : (!ptx.addr<tmem>, i64, i64, i32, i1)
      ptx.tcgen05.commit "cta_group::1.mbarrier::arrive::one.shared::cluster.b64" %summed
          : (!shared)
    }
    scf.while : () -> () {
      %done = ptx.mbarrier.try_wait "parity.shared.b64" %summed, 0 : (!shared) -> i1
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
    %at = ptx.address %rows : i32 -> !ptx.addr<tmem>
    %asked = ptx.tcgen05.ld "sync.aligned.32x32b.x16.b32" %at : (!ptx.addr<tmem>) -> vector<16xf32>
    %row = ptx.tcgen05.wait "ld.sync.aligned" with %asked : (vector<16xf32>) -> vector<16xf32>
    vector.store %row, %c[%thread, %c0] : memref<128x16xf32>, vector<16xf32>

    ptx.tcgen05.fence "before_thread_sync" : ()
    gpu.barrier
    scf.if %in_first_warp {
      ptx.tcgen05.fence "after_thread_sync" : ()
      ptx.tcgen05.dealloc "cta_group::1.sync.aligned.b32" %memory, 32 : (i32)
    }
    gpu.return
  }
}
