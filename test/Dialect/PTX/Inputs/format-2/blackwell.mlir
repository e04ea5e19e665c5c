module {
  gpu.module @kernels [#nvvm.target<chip = "sm_100a">] {
    gpu.func @tile(%arg0: memref<128x16xf16, #gpu.address_space<global>>, %arg1: memref<16x16xf16, #gpu.address_space<global>>, %arg2: memref<128x16xf32>) workgroup(%arg3 : memref<2x128x8xf16, #gpu.address_space<workgroup>> {llvm.align = 128 : i64}, %arg4 : memref<2x16x8xf16, #gpu.address_space<workgroup>> {llvm.align = 128 : i64}, %arg5 : memref<i64, #gpu.address_space<workgroup>> {llvm.align = 8 : i64}, %arg6 : memref<i64, #gpu.address_space<workgroup>> {llvm.align = 8 : i64}) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c8 = arith.constant 8 : index
      %c16 = arith.constant 16 : index
      %c32 = arith.constant 32 : index
      %thread_id_x = gpu.thread_id  x
      %0 = arith.cmpi eq, %thread_id_x, %c0 : index
      %1 = arith.cmpi ult, %thread_id_x, %c32 : index
      %2 = arith.cmpi ult, %thread_id_x, %c16 : index
      scf.for %arg7 = %c0 to %c2 step %c1 {
        %12 = arith.muli %arg7, %c8 : index
        %13 = ptx.address %arg0[%thread_id_x, %12] : memref<128x16xf16, #gpu.address_space<global>> -> !ptx.addr<global>
        %14 = ptx.address %arg1[%thread_id_x, %12] : memref<16x16xf16, #gpu.address_space<global>> -> !ptx.addr<global>
        %15 = ptx.address %arg3[%arg7, %thread_id_x, %c0] : memref<2x128x8xf16, #gpu.address_space<workgroup>> -> !ptx.addr<shared>
        %16 = ptx.address %arg4[%arg7, %thread_id_x, %c0] : memref<2x16x8xf16, #gpu.address_space<workgroup>> -> !ptx.addr<shared>
        %17 = ptx.ld "global.v4.b32" %13 : (!ptx.addr<global>) -> vector<8xf16>
        %18 = ptx.ld "global.v4.b32" %14 if %2 : (!ptx.addr<global>, i1) -> vector<8xf16>
        ptx.st "shared.v4.b32" %15, %17 : (!ptx.addr<shared>, vector<8xf16>)
        ptx.st "shared.v4.b32" %16, %18 if %2 : (!ptx.addr<shared>, vector<8xf16>, i1)
      }
      %3 = ptx.address %arg5[] : memref<i64, #gpu.address_space<workgroup>> -> !ptx.addr<shared>
      %4 = ptx.address %arg6[] : memref<i64, #gpu.address_space<workgroup>> -> !ptx.addr<shared>
      ptx.mbarrier.init "shared.b64" %3, 1 if %0 : (!ptx.addr<shared>, i1)
      scf.if %1 {
        ptx.tcgen05.alloc "cta_group::1.sync.aligned.shared::cta.b32" %4, 32 : (!ptx.addr<shared>)
        ptx.tcgen05.relinquish_alloc_permit "cta_group::1.sync.aligned" : ()
      }
      ptx.fence "proxy.async.shared::cta" : ()
      ptx.tcgen05.fence "before_thread_sync" : ()
      gpu.barrier
      ptx.tcgen05.fence "after_thread_sync" : ()
      %5 = ptx.ld "shared.b32" %4 : (!ptx.addr<shared>) -> i32
      scf.if %0 {
        %12 = ptx.address %arg3[%c0, %c0, %c0] : memref<2x128x8xf16, #gpu.address_space<workgroup>> -> !ptx.addr<shared>
        %13 = ptx.address %arg4[%c0, %c0, %c0] : memref<2x16x8xf16, #gpu.address_space<workgroup>> -> !ptx.addr<shared>
        %14 = ptx.tcgen05_descriptor %12 stride_offset(128) leading_offset(2048) : !ptx.addr<shared>
        %15 = ptx.tcgen05_descriptor %13 stride_offset(128) leading_offset(256) : !ptx.addr<shared>
        %16 = ptx.tcgen05_instruction_descriptor "f16" m(128) n(16) d_type("f32") a_type("f16") b_type("f16")
        %false = arith.constant false
        %17 = ptx.address %5 : i32 -> !ptx.addr<tmem>
        ptx.tcgen05.mma "cta_group::1.kind::f16" %17, %14, %15, %16, %false : (!ptx.addr<tmem>, i64, i64, i32, i1)
        ptx.tcgen05.commit "cta_group::1.mbarrier::arrive::one.shared::cluster.b64" %3 : (!ptx.addr<shared>)
      }
      scf.while : () -> () {
        %12 = ptx.mbarrier.try_wait "parity.shared.b64" %3, 0 : (!ptx.addr<shared>) -> i1
        %13 = ptx.not "pred" %12 : (i1) -> i1
        scf.condition(%13)
      } do {
        scf.yield
      }
      ptx.tcgen05.fence "after_thread_sync" : ()
      %6 = arith.index_cast %thread_id_x : index to i32
      %7 = ptx.and "b32" %6, 96 : (i32) -> i32
      %8 = ptx.mad "lo.u32" %7, 65536, %5 : (i32, i32) -> i32
      %9 = ptx.address %8 : i32 -> !ptx.addr<tmem>
      %10 = ptx.tcgen05.ld "sync.aligned.32x32b.x16.b32" %9 : (!ptx.addr<tmem>) -> vector<16xf32>
      %11 = ptx.tcgen05.wait "ld.sync.aligned" with %10 : (vector<16xf32>) -> vector<16xf32>
      vector.store %11, %arg2[%thread_id_x, %c0] : memref<128x16xf32>, vector<16xf32>
      ptx.tcgen05.fence "before_thread_sync" : ()
      gpu.barrier
      scf.if %1 {
        ptx.tcgen05.fence "after_thread_sync" : ()
        ptx.tcgen05.dealloc "cta_group::1.sync.aligned.b32" %5, 32 : (i32)
      }
      gpu.return
    }
  }
}

