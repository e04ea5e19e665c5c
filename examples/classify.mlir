// out[i] = 1 if in[i] is at least the threshold, else 0, for each i below n.
ptx.module version "7.0" target "sm_80" address_size 64 {
  ptx.kernel visible @classify(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>,
                               %threshold: i32, %n: i64) {
    %i = ptx.global_index x
    %outside = ptx.setp "ge.u64" %i, %n : (i64, i64) -> i1
    ptx.ret if %outside else ^inside : (i1)
  ^inside:
    %x = ptx.load_element %in[%i] : !llvm.ptr<1> -> i32
    %high = ptx.setp "ge.u32" %x, %threshold : (i32, i32) -> i1
    %class = ptx.pred_to_int %high : i32
    ptx.store_element %class, %out[%i] : i32, !llvm.ptr<1>
    ptx.ret : ()
  }
}
