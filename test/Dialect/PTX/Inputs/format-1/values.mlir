module {
  ptx.module version "8.8" target "sm_100a" ["texmode_independent"] address_size 64 {
    ptx.global @smooth : !ptx.var<global samplerref> = [#ptx.field<"filter_mode" = "linear">]
    ptx.func @pair(%arg0: f32 {ptx.lanes = 2 : i64}, %arg1: f32) -> f32 {
      %0 = ptx.add "f32" %arg0, %arg1 : (f32, f32) -> f32
      ptx.ret with %0 : (f32)
    }
    ptx.kernel visible @k(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<6>, %arg2: i32) {
      %targets = ptx.call_targets "targets" [@pair]
      %pair = ptx.symbol @pair : !ptx.function
      %0 = ptx.mov "u64" %pair : (!ptx.function) -> i64
      %cst = ptx.constant 5.000000e-01 : f32
      %1 = ptx.undef : f32
      %2 = ptx.call %0, (%cst, %1), %targets : (i64, f32, f32, !ptx.callees) -> f32
      %3 = ptx.tcgen05.ld "sync.aligned.32x32b.x1.b32" %arg1 : (!llvm.ptr<6>) -> i32
      %4 = ptx.tcgen05.wait "ld.sync.aligned" with %3 : (i32) -> i32
      ptx.fallthrough ^bb1(%4 : i32)
    ^bb1(%5: i32):  // 2 preds: ^bb0, ^bb1
      %6:2 = ptx.add.cc "u32" %5, 1 : (i32) -> (i32, i1)
      %7 = ptx.addc "u32" %6#0, 0 with %6#1 if not %6#1 else %5 : (i32, i1, i1, i32) -> i32
      %8 = ptx.setp "lt.u32" %7, %arg2 : (i32, i32) -> i1
      ptx.bra ^bb1(%7 : i32) if %8 else ^bb2 : (i1)
    ^bb2:  // pred: ^bb1
      ptx.brx.idx %arg2, table(^bb3(%5 : i32), ^bb3(%7 : i32)) : (i32)
    ^bb3(%9: i32):  // 2 preds: ^bb2, ^bb2
      %limbs:2, %carry_out = ptx.add_with_carry [%9, %9], [%arg2, %arg2] with %8 : i32
      %limbs_0, %borrow_out = ptx.sub_with_borrow [%9], [%arg2] : i32
      %10:4 = ptx.mul_wide [%limbs#0, %limbs#1], [%limbs_0, %9] : i32
      %11:2 = ptx.masked_load "global.v4.f64" %arg0 [true, false, false, true] : !llvm.ptr<1> -> f64
      %12 = ptx.reinterpret_pointer %arg0 : !llvm.ptr<1> to !llvm.ptr
      %13 = ptx.global_index y
      %14 = ptx.load_element %arg0[%13] as i8 : !llvm.ptr<1> -> i32
      ptx.store_element %14, %12[%13] : i32, !llvm.ptr
      %15 = ptx.pred_to_int %borrow_out : i32
      ptx.store_at_global_index %15, %arg0[x] as i16 : i32, !llvm.ptr<1>
      ptx.end
    }
  }
}

