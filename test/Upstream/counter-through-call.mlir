// The range of this counter would grow by one in each of four billion rounds.
// RUN: ptx-opt %s --int-range-optimizations | FileCheck %s --check-prefixes=CHECK,CONSTANT
// RUN: ptx-opt %s --arith-unsigned-when-equivalent | FileCheck %s --check-prefixes=CHECK,UNSIGNED
// RUN: %stock-opt %s --arith-int-range-narrowing=int-bitwidths-supported=16 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,NARROW

func.func private @same(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @f
// CHECK:       arith.divsi {{.*}} : i32
// CONSTANT:    return %{{.*}}, %true
// UNSIGNED:    arith.divui
// NARROW:      arith.divsi {{.*}} : i16
func.func @f(%again: i1) -> (i32, i32, i1) {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  cf.br ^loop(%zero : i32)
^loop(%counter: i32):
  %sum = ptx.add "u32" %counter, 1 : (i32) -> i32
  %next = func.call @same(%sum) : (i32) -> i32
  cf.cond_br %again, ^loop(%next : i32), ^end
^end:
  %any = arith.divsi %next, %three : i32
  %lane = ptx.sreg "laneid" : i32
  %small = arith.divsi %lane, %three : i32
  %always = arith.cmpi sge, %small, %zero : i32
  return %any, %small, %always : i32, i32, i1
}
