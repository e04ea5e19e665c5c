#map = affine_map<()[s0, s1, s2, s3] -> ((s2 * 64 + (s0 floordiv 32) * 16 + (s0 mod 32) floordiv 4) * s3 + s1 * 128 + (s0 mod 4) * 2)>
#map1 = affine_map<()[s0] -> (s0 * 8)>
module {
  gpu.module @kernels [#nvvm.target<chip = "sm_90a">] {
    gpu.func @gemm(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: memref<?x?xf32>, %arg3: index) workgroup(%arg4 : memref<4x64x16xf16, 3> {llvm.align = 256 : i64}, %arg5 : memref<4x128x16xf16, 3> {llvm.align = 256 : i64}, %arg6 : memref<4xi64, 3> {llvm.align = 8 : i64}) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %c4 = arith.constant 4 : index
      %thread_id_x = gpu.thread_id  x
      %0 = arith.cmpi eq, %thread_id_x, %c0 : index
      scf.if %0 {
        scf.for %arg7 = %c0 to %c4 step %c1 {
          %6 = ptx.address %arg6[%arg7] : memref<4xi64, 3> -> !ptx.addr<shared>
          ptx.mbarrier.init "shared.b64" %6, 1 : (!ptx.addr<shared>)
        }
        ptx.fence "proxy.async.shared::cta" : ()
        scf.for %arg7 = %c0 to %c3 step %c1 {
          func.call @fetch(%arg7, %arg3, %arg0, %arg1, %arg4, %arg5, %arg6) : (index, index, !llvm.ptr, !llvm.ptr, memref<4x64x16xf16, 3>, memref<4x128x16xf16, 3>, memref<4xi64, 3>) -> ()
        }
      }
      gpu.barrier
      %cst = arith.constant dense<0.000000e+00> : vector<64xf32>
      %1 = scf.for %arg7 = %c0 to %arg3 step %c1 iter_args(%arg8 = %cst) -> (vector<64xf32>) {
        %6 = arith.remui %arg7, %c4 : index
        %7 = arith.divui %arg7, %c4 : index
        %8 = arith.andi %7, %c1 : index
        %9 = arith.index_cast %8 : index to i32
        %10 = ptx.address %arg6[%6] : memref<4xi64, 3> -> !ptx.addr<shared>
        scf.while : () -> () {
          %18 = ptx.mbarrier.try_wait "parity.shared.b64" %10, %9 : (!ptx.addr<shared>, i32) -> i1
          %19 = ptx.not "pred" %18 : (i1) -> i1
          scf.condition(%19)
        } do {
          scf.yield
        }
        %11 = ptx.address %arg4[%6, %c0, %c0] : memref<4x64x16xf16, 3> -> !ptx.addr<shared>
        %12 = ptx.address %arg5[%6, %c0, %c0] : memref<4x128x16xf16, 3> -> !ptx.addr<shared>
        %13 = ptx.wgmma_descriptor %11 stride_offset(256) swizzle(32) : !ptx.addr<shared>
        %14 = ptx.wgmma_descriptor %12 stride_offset(256) swizzle(32) : !ptx.addr<shared>
        %15 = ptx.wgmma.fence "sync.aligned" with %arg8 : (vector<64xf32>) -> vector<64xf32>
        %16 = ptx.wgmma.mma_async "sync.aligned.m64n128k16.f32.f16.f16" %15, %13, %14, 1, 1, 1, 0, 0 : (vector<64xf32>, i64, i64) -> vector<64xf32>
        ptx.wgmma.commit_group "sync.aligned" : ()
        %17 = ptx.wgmma.wait_group "sync.aligned" 1 with %16 : (vector<64xf32>) -> vector<64xf32>
        gpu.barrier
        scf.if %0 {
          %18 = arith.addi %arg7, %c3 : index
          func.call @fetch(%18, %arg3, %arg0, %arg1, %arg4, %arg5, %arg6) : (index, index, !llvm.ptr, !llvm.ptr, memref<4x64x16xf16, 3>, memref<4x128x16xf16, 3>, memref<4xi64, 3>) -> ()
        }
        scf.yield %17 : vector<64xf32>
      }
      %2 = ptx.wgmma.wait_group "sync.aligned" 0 with %1 : (vector<64xf32>) -> vector<64xf32>
      %block_id_x = gpu.block_id  x
      %block_id_y = gpu.block_id  y
      %dim = memref.dim %arg2, %c1 : memref<?x?xf32>
      %3 = affine.apply #map()[%thread_id_x, %block_id_x, %block_id_y, %dim]
      %4 = affine.apply #map1()[%dim]
      %reinterpret_cast = memref.reinterpret_cast %arg2 to offset: [%3], sizes: [16, 2, 2], strides: [8, %4, 1] : memref<?x?xf32> to memref<16x2x2xf32, strided<[8, ?, 1], offset: ?>>
      %5 = vector.shape_cast %2 : vector<64xf32> to vector<16x2x2xf32>
      vector.transfer_write %5, %reinterpret_cast[%c0, %c0, %c0] {in_bounds = [true, true, true]} : vector<16x2x2xf32>, memref<16x2x2xf32, strided<[8, ?, 1], offset: ?>>
      gpu.return
    }
    func.func private @fetch(%arg0: index, %arg1: index, %arg2: !llvm.ptr, %arg3: !llvm.ptr, %arg4: memref<4x64x16xf16, 3>, %arg5: memref<4x128x16xf16, 3>, %arg6: memref<4xi64, 3>) {
      %0 = arith.cmpi ult, %arg0, %arg1 : index
      scf.if %0 {
        %c0 = arith.constant 0 : index
        %c4 = arith.constant 4 : index
        %1 = arith.remui %arg0, %c4 : index
        %2 = ptx.address %arg4[%1, %c0, %c0] : memref<4x64x16xf16, 3> -> !ptx.addr<shared>
        %3 = ptx.address %arg5[%1, %c0, %c0] : memref<4x128x16xf16, 3> -> !ptx.addr<shared>
        %4 = ptx.address %arg6[%1] : memref<4xi64, 3> -> !ptx.addr<shared>
        %5 = arith.index_cast %arg0 : index to i32
        %ctaid.x = ptx.sreg "ctaid.x" : i32
        %ctaid.y = ptx.sreg "ctaid.y" : i32
        %6 = ptx.mul "lo.s32" %5, 16 : (i32) -> i32
        %7 = ptx.mul "lo.s32" %ctaid.y, 64 : (i32) -> i32
        %8 = ptx.mul "lo.s32" %ctaid.x, 128 : (i32) -> i32
        ptx.mbarrier.arrive "expect_tx.shared.b64" _, %4, 6144 : (!ptx.addr<shared>)
        ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes" %2, [%arg2, {%6, %7}], %4 : (!ptx.addr<shared>, !llvm.ptr, i32, i32, !ptx.addr<shared>)
        ptx.cp.async.bulk.tensor "2d.shared::cluster.global.mbarrier::complete_tx::bytes" %3, [%arg3, {%6, %8}], %4 : (!ptx.addr<shared>, !llvm.ptr, i32, i32, !ptx.addr<shared>)
      }
      return
    }
  }
}

