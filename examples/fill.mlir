// out[i] = value for each thread i of the grid.
ptx.module version "7.0" target "sm_80" address_size 64 {
  ptx.kernel visible @fill(%out: !llvm.ptr<1>, %value: i32) {
    ptx.store_at_global_index %value, %out[x] : i32, !llvm.ptr<1>
    ptx.ret : ()
  }
}
