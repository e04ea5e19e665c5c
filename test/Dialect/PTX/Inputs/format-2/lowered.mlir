module {
  gpu.module @kernels [#nvvm.target<chip = "sm_80", features = "+ptx70">] attributes {ptx.target = "sm_80", ptx.version = "7.0"} {
    llvm.func @warp_reduce(%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<1>) attributes {convergent, gpu.kernel, nvvm.kernel} {
      %0 = nvvm.read.ptx.sreg.ctaid.x : i32
      %1 = llvm.sext %0 : i32 to i64
      %2 = nvvm.read.ptx.sreg.ntid.x : i32
      %3 = llvm.sext %2 : i32 to i64
      %4 = llvm.mul %1, %3 : i64
      %5 = nvvm.read.ptx.sreg.tid.x : i32
      %6 = llvm.sext %5 : i32 to i64
      %7 = llvm.add %6, %4 : i64
      %8 = llvm.getelementptr %arg0[%7] : (!llvm.ptr<1>, i64) -> !llvm.ptr<1>, f32
      %9 = llvm.ptrtoint %8 : !llvm.ptr<1> to i64
      %10 = llvm.inline_asm has_side_effects {ptx.memory = "read"} "ld.global.f32 $0, [$1];", "=f,l,~{memory}" %9 : (i64) -> f32
      %11 = llvm.mlir.constant(0 : i32) : i32
      %12 = llvm.mlir.constant(1 : i32) : i32
      %13 = llvm.mlir.constant(5 : i32) : i32
      llvm.br ^bb1(%11, %10 : i32, f32)
    ^bb1(%14: i32, %15: f32):  // 2 preds: ^bb0, ^bb2
      %16 = llvm.icmp "slt" %14, %13 : i32
      llvm.cond_br %16, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %17 = llvm.shl %12, %14 : i32
      %18 = llvm.inline_asm has_side_effects {ptx.convergent, ptx.identity = distinct[0]<>, ptx.memory = "inaccessible"} "shfl.sync.bfly.b32 $0, $1, $2, 31, -1;", "=f,f,r" %15, %17 : (f32, i32) -> f32
      %19 = llvm.fadd %15, %18 : f32
      %20 = llvm.add %14, %12 : i32
      llvm.br ^bb1(%20, %19 : i32, f32)
    ^bb3:  // pred: ^bb1
      %21 = nvvm.read.ptx.sreg.laneid : i32
      %22 = llvm.inline_asm {ptx.memory = "none"} "setp.eq.u32 $0, $1, 0;", "=b,r" %21 : (i32) -> i1
      %23 = llvm.ptrtoint %arg1 : !llvm.ptr<1> to i64
      llvm.inline_asm has_side_effects "@$2 red.global.add.f32 [$0], $1;", "l,f,b,~{memory}" %23, %15, %22 : (i64, f32, i1) -> ()
      llvm.return
    }
  }
}

