ptx.module version "8.8" target "sm_100" address_size 64 {
  // out[y] = the low 16 bits of (the byte in[y]) * 0x1010.
  ptx.kernel visible @narrow(%in: i64, %out: !llvm.ptr<1>) {
    %i = ptx.global_index y
    %byte = ptx.load_element %in[%i] as i8 : i64 -> i64
    %spread = ptx.mul "lo.u64" %byte, 0x1010 : (i64) -> i64
    %generic = ptx.reinterpret_pointer %out : !llvm.ptr<1> to !llvm.ptr
    ptx.store_at_global_index %spread, %generic[y] as i16 : i64, !llvm.ptr
    ptx.end
  }

  // out[0] = in[1] - in[6].
  ptx.kernel visible @masked(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) {
    %a, %b = ptx.masked_load "global.v8.u32" %in [false, true, false, false, false, false, true, false]
        : !llvm.ptr<1> -> i32
    %difference = ptx.sub "u32" %a, %b : (i32, i32) -> i32
    ptx.store_at_global_index %difference, %out[z] : i32, !llvm.ptr<1>
    ptx.end
  }
}
