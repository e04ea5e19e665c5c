module {
  gpu.module @kernels {
    gpu.func @swap(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<1>, %arg2: i1) kernel {
      %0 = ptx.address %arg0 + 16 : !llvm.ptr<1> -> !ptx.addr<global>
      %1 = ptx.address %arg1 + 32 : !llvm.ptr<1> -> !ptx.addr<global>
      %2 = arith.select %arg2, %0, %1 : !ptx.addr<global>
      %3 = ptx.ld "global.v2.f32" %2 attributes {ptx.volatile} : (!ptx.addr<global>) -> vector<2xf32>
      %4:2 = ptx.unpack %3 : vector<2xf32> -> f32
      %5 = ptx.pack %4#1, %4#0 : f32 -> vector<2xf32>
      ptx.st "global.v2.f32" %2, %5 attributes {ptx.clobber} : (!ptx.addr<global>, vector<2xf32>)
      gpu.return
    }
  }
}

