// c = a * transpose(b) for one tile of 64 x 8, by one block of 128 threads. TMA
// brings 16 columns at a time. Both tensor maps describe f16 matrices without
// swizzling, with boxes of 8 columns and all rows.
gpu.module @kernels [#nvvm.target<chip = "sm_90a">] {
  gpu.func @tile(%a_map: !llvm.ptr, %b_map: !llvm.ptr, %c: memref<64x8xf32>, %columns: i32)
      workgroup(%tiles: memref<2304xi8, 3> {llvm.align = 128},
                %barriers: memref<1xi64, 3> {llvm.align = 8}) kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c8 = arith.constant 8 : i32
    %c16 = arith.constant 16 : i32
    %thread = ptx.sreg "tid.x" : i32
    %is_first = arith.cmpi eq, %thread, %c0 : i32
    %tiles_index = memref.extract_aligned_pointer_as_index %tiles : memref<2304xi8, 3> -> index
    %barrier_index = memref.extract_aligned_pointer_as_index %barriers : memref<1xi64, 3> -> index
    %base = arith.index_cast %tiles_index : index to i32
    %barrier_base = arith.index_cast %barrier_index : index to i32
    %barrier = ptx.address %barrier_base : i32 -> !ptx.addr<shared>
    ptx.mbarrier.init "shared.b64" %barrier, 1 if %is_first : (!ptx.addr<shared>, i1)
    ptx.fence "proxy.async.shared::cta" : ()
    gpu.barrier

    // A descriptor holds the address, the step along K and the step along M or
    // N, each in units of 16 bytes.
    %start = ptx.bfe "u32" %base, 4, 14 : (i32) -> i32
    %wide = arith.extui %start : i32 to i64
    %a_descriptor = ptx.add "u64" %wide, 0x800400000 : (i64) -> i64
    %b_descriptor = ptx.add "u64" %wide, 0x800080080 : (i64) -> i64

    %zero = arith.constant 0.0 : f32
    %d:5 = scf.for %k = %c0 to %columns step %c16
        iter_args(%d0 = %zero, %d1 = %zero, %d2 = %zero, %d3 = %zero, %phase = %c0)
        -> (f32, f32, f32, f32, i32) : i32 {
      scf.if %is_first {
        %k8 = arith.addi %k, %c8 : i32
        %a0 = ptx.address %base : i32 -> !ptx.addr<shared>
        %a1 = ptx.address %base + 1024 : i32 -> !ptx.addr<shared>
        %b0 = ptx.address %base + 2048 : i32 -> !ptx.addr<shared>
        %b1 = ptx.address %base + 2176 : i32 -> !ptx.addr<shared>
        ptx.mbarrier.arrive "expect_tx.shared.b64" _, %barrier, 2304 : (!ptx.addr<shared>)
        ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes"
            %a0, [%a_map, {%k, 0}], %barrier : (!ptx.addr<shared>, !llvm.ptr, i32, !ptx.addr<shared>)
        ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes"
            %a1, [%a_map, {%k8, 0}], %barrier : (!ptx.addr<shared>, !llvm.ptr, i32, !ptx.addr<shared>)
        ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes"
            %b0, [%b_map, {%k, 0}], %barrier : (!ptx.addr<shared>, !llvm.ptr, i32, !ptx.addr<shared>)
        ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes"
            %b1, [%b_map, {%k8, 0}], %barrier : (!ptx.addr<shared>, !llvm.ptr, i32, !ptx.addr<shared>)
      }
      scf.while : () -> () {
        %done = ptx.mbarrier.try_wait "parity.shared.b64" %barrier, %phase
            : (!ptx.addr<shared>, i32) -> i1
        %again = ptx.not "pred" %done : (i1) -> i1
        scf.condition(%again)
      } do {
        scf.yield
      }

      // The accumulators pass through the fence and the wait.
      %ready:4 = ptx.wgmma.fence "sync.aligned" with %d0, %d1, %d2, %d3
          : (f32, f32, f32, f32) -> (f32, f32, f32, f32)
      %started:4 = ptx.wgmma.mma_async "sync.aligned.m64n8k16.f32.f16.f16"
          {%ready#0, %ready#1, %ready#2, %ready#3}, %a_descriptor, %b_descriptor, 1, 1, 1, 0, 0
          : (f32, f32, f32, f32, i64, i64) -> (f32, f32, f32, f32)
      ptx.wgmma.commit_group "sync.aligned" : ()
      %sum:4 = ptx.wgmma.wait_group "sync.aligned" 0
          with %started#0, %started#1, %started#2, %started#3
          : (f32, f32, f32, f32) -> (f32, f32, f32, f32)
      gpu.barrier
      %next = arith.xori %phase, %c1 : i32
      scf.yield %sum#0, %sum#1, %sum#2, %sum#3, %next : f32, f32, f32, f32, i32
    }

    // A warp has 16 rows, and four lanes share two of them.
    %warp = ptx.shr "u32" %thread, 5 : (i32) -> i32
    %group = ptx.bfe "u32" %thread, 2, 3 : (i32) -> i32
    %row = ptx.mad "lo.u32" %warp, 16, %group : (i32, i32) -> i32
    %column = ptx.bfi "b32" %thread, 0, 1, 2 : (i32) -> i32
    %one = arith.constant 1 : index
    %eight = arith.constant 8 : index
    %i0 = arith.index_cast %row : i32 to index
    %j0 = arith.index_cast %column : i32 to index
    %i1 = arith.addi %i0, %eight : index
    %j1 = arith.addi %j0, %one : index
    memref.store %d#0, %c[%i0, %j0] : memref<64x8xf32>
    memref.store %d#1, %c[%i0, %j1] : memref<64x8xf32>
    memref.store %d#2, %c[%i1, %j0] : memref<64x8xf32>
    memref.store %d#3, %c[%i1, %j1] : memref<64x8xf32>
    gpu.return
  }
}
