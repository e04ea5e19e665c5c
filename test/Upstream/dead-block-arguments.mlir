// RUN: ptx-opt %s --remove-dead-values | FileCheck %s
// RUN: ptx-opt %s --remove-dead-values=canonicalize=false | FileCheck %s

// CHECK-LABEL: @live_operand_of_dead_argument
// CHECK-NOT: {{ptx.add|poison}}
// CHECK: ^bb2:
func.func @live_operand_of_dead_argument(%c: i1, %x: i32, %p: !llvm.ptr<1>) {
  ptx.st "global.u32" %p, %x : (!llvm.ptr<1>, i32)
  cf.cond_br %c, ^a, ^join(%x : i32)
^a:
  %y = ptx.add "u32" %x, 1 : (i32) -> i32
  cf.br ^join(%y : i32)
^join(%unused: i32):
  return
}

// CHECK-LABEL: @dead_operand_of_live_argument
// CHECK: ^bb2(%[[Z:.*]]: i32):
// CHECK-NEXT: ptx.st {{.*}}, %[[Z]]
func.func @dead_operand_of_live_argument(%x: i32, %p: !llvm.ptr<1>) {
  %never = arith.constant false
  cf.cond_br %never, ^a, ^join(%x : i32)
^a:
  %y = ptx.add "u32" %x, 1 : (i32) -> i32
  cf.br ^join(%y : i32)
^join(%z: i32):
  ptx.st "global.u32" %p, %z : (!llvm.ptr<1>, i32)
  return
}
