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

// CHECK-LABEL: @ignores(%arg0: i32)
func.func @ignores(%unused: i32) {
  return
}
// CHECK-LABEL: @unused_argument_of_public_function
// CHECK-NEXT: %[[Y:.*]] = ptx.add
// CHECK-NEXT: call @ignores(%[[Y]])
func.func @unused_argument_of_public_function(%x: i32) {
  %y = ptx.add "u32" %x, 1 : (i32) -> i32
  call @ignores(%y) : (i32) -> ()
  return
}

// CHECK-LABEL: @yields(%arg0: i1) {
func.func private @yields(%x: i32, %c: i1) -> i32 {
  %r = scf.if %c -> i32 {
    ptx.trap : ()
    scf.yield %x : i32
  } else {
    scf.yield %x : i32
  }
  return %r : i32
}
func.func @dead_argument_in_region(%x: i32, %c: i1) {
  %unused = call @yields(%x, %c) : (i32, i1) -> i32
  return
}

// CHECK-LABEL: @return_that_never_runs
// CHECK: return %arg0
// CHECK: ub.unreachable
func.func @return_that_never_runs(%x: i32) -> i32 {
  %always = arith.constant true
  cf.cond_br %always, ^a, ^b
^a:
  return %x : i32
^b:
  %y = ptx.add "u32" %x, 1 : (i32) -> i32
  return %y : i32
}

// CHECK-LABEL: func.func private @never_called(%arg0: i1)
// CHECK: ptx.trap
func.func private @never_called(%c: i1) {
  scf.if %c {
    ptx.trap : ()
  }
  return
}

// CHECK-LABEL: llvm.func @lowered(%arg0: i32) -> i32 attributes {sym_visibility = "private"}
llvm.func @lowered(%x: i32) -> i32 attributes {sym_visibility = "private"} {
  llvm.return %x : i32
}
// CHECK: llvm.call @lowered(%arg0)
llvm.func @dead_result_of_lowered(%x: i32) {
  %unused = llvm.call @lowered(%x) : (i32) -> i32
  llvm.return
}

// CHECK-LABEL: @dead_region_that_reads
// CHECK-NEXT: return
func.func @dead_region_that_reads(%x: i32, %p: !llvm.ptr<1>) {
  %c = ptx.setp "eq.u32" %x, 0 : (i32) -> i1
  %unused = scf.if %c -> i32 {
    %loaded = ptx.ld "global.u32" %p : (!llvm.ptr<1>) -> i32
    scf.yield %loaded : i32
  } else {
    scf.yield %x : i32
  }
  return
}

// A build with MLIR 21 has no --remove-dead-values.
// REQUIRES: mlir22
