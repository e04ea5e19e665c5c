// RUN: ptx-opt %s --arith-int-range-narrowing=int-bitwidths-supported=8 | FileCheck %s

// CHECK-LABEL: @f
func.func @f() -> (i32, i32, i32, i32, i1) {
  %c3 = arith.constant 3 : i32
  %c20 = arith.constant 20 : i32
  %c100 = arith.constant 100 : i32
  %lane = ptx.sreg "laneid" : i32
  // CHECK: arith.shrui {{.*}} : i8
  %short_shift = arith.shrui %lane, %c3 : i32
  // CHECK: arith.shrui {{.*}} : i32
  %long_shift = arith.shrui %lane, %c20 : i32
  // Up to 131, which as an i8 is negative.
  // CHECK: arith.addi {{.*}} : i32
  %sum = arith.addi %lane, %c100 : i32
  // CHECK: arith.divsi {{.*}} : i32
  %third = arith.divsi %sum, %c3 : i32
  // CHECK: arith.subi {{.*}} : i8
  %difference = arith.subi %lane, %c3 : i32
  %c120 = arith.constant 120 : i32
  // CHECK: arith.cmpi sgt, {{.*}} : i32
  %above = arith.cmpi sgt, %sum, %c120 : i32
  return %short_shift, %long_shift, %third, %difference, %above : i32, i32, i32, i32, i1
}
