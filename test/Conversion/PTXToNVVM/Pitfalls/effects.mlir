// RUN: %lower %s | %optimize | FileCheck %s --check-prefixes=ATOMIC,PURE,CHANGING
// RUN: %lower %s | sed -E '/atom/s/sideeffect (.*),~.memory.(.*)/\1\2 memory(none)/' \
// RUN:   | %optimize | not FileCheck %s --check-prefix=ATOMIC
// RUN: %lower %s | sed -E '/popc/s/asm (.*) #[0-9]+/asm sideeffect \1/' \
// RUN:   | %optimize | not FileCheck %s --check-prefix=PURE
// RUN: %lower %s | sed -E '/smid/s/sideeffect (.*) #[0-9]+/\1 memory(none)/' \
// RUN:   | %optimize | not FileCheck %s --check-prefix=CHANGING

// ATOMIC-LABEL: @atomic(
// ATOMIC: atom.global
// ATOMIC-NEXT: load i32
func.func @atomic(%at: !llvm.ptr<1>) -> i32 {
  %five = arith.constant 5 : i32
  llvm.store %five, %at : i32, !llvm.ptr<1>
  %unused = ptx.atom "global.add.u32" %at, 1 : (!llvm.ptr<1>) -> i32
  %after = llvm.load %at : !llvm.ptr<1> -> i32
  return %after : i32
}

// PURE-LABEL: @pure(
// PURE-NEXT: ret
func.func @pure(%a: i32) {
  %unused = ptx.popc "b32" %a : (i32) -> i32
  return
}

// CHANGING-LABEL: @changing(
// CHANGING-COUNT-2: %smid;
func.func @changing() -> i32 {
  %0 = ptx.sreg "smid" : i32
  %1 = ptx.sreg "smid" : i32
  %2 = arith.subi %1, %0 : i32
  return %2 : i32
}
