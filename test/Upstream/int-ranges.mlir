// Merged blocks would get new arguments, which could get stale ranges.
// RUN: ptx-opt %s --int-range-optimizations | FileCheck %s
// CHECK: cf.cond_br %true
// CHECK-COUNT-2: ptx.st

func.func @f(%x: i32, %p: !llvm.ptr<1>, %q: !llvm.ptr<1>) {
  %c7 = arith.constant 7 : i32
  %low = arith.andi %x, %c7 : i32
  %always = arith.cmpi ule, %low, %c7 : i32
  cf.cond_br %always, ^a, ^b
^a:
  ptx.st "global.u32" %p, 1 : (!llvm.ptr<1>)
  return
^b:
  ptx.st "global.u32" %q, 1 : (!llvm.ptr<1>)
  return
}
