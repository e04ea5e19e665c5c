// RUN: ptx-opt %s --emit=nvptx -o %t.ptx
// RUN: ptx-run %t.ptx --arg=zeros:8:- --arg=u32:4 | %words | FileCheck %s
// CHECK: 8 4

ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.func @twice(%x: i32) -> i32 {
    %y = ptx.add "u32" %x, %x : (i32, i32) -> i32
    ptx.ret with %y : (i32)
  }
  ptx.kernel visible @k(%p: !llvm.ptr<1>, %n: i32) {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %power = scf.for %i = %c0 to %n step %c1 iter_args(%x = %c1) -> i32 : i32 {
      %is_later = ptx.setp "ne.u32" %i, 0 : (i32) -> i1
      %y = ptx.call (out), @twice, (%x) if %is_later else %x : (i32, i1, i32) -> i32
      scf.yield %y : i32
    }
    ptx.st "global.u32" %p, %power : (!llvm.ptr<1>, i32)
    %four = affine.for %i = 0 to 2 iter_args(%x = %c1) -> i32 {
      %y = ptx.call (out), @twice, (%x) : (i32) -> i32
      affine.yield %y : i32
    }
    %second = ptx.address %p + 4 : !llvm.ptr<1> -> !ptx.addr<global>
    ptx.st "global.u32" %second, %four : (!ptx.addr<global>, i32)
    ptx.ret : ()
  }
}
