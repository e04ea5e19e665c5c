// RUN: not ptx-opt %s --ptx-check-asm --emit=none 2>&1 | FileCheck %s --implicit-check-not=error: --strict-whitespace
// RUN: not ptx-opt %s --ptx-repair-asm 2>&1 | FileCheck %s --implicit-check-not=error:

gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @text(%x: i32) {
    // CHECK:      errors.mlir:[[#@LINE+5]]:10: error: expected ';' before the end of the text
    // CHECK:      note: in this text:
    // CHECK-NEXT: {{^}}  mov.b32 $0, $1
    // CHECK-NEXT: {{^}}                ^{{$}}
    // A statement needs its semicolon.
    %0 = llvm.inline_asm "mov.b32 $0, $1", "=r,r" %x : (i32) -> i32
    // CHECK:      error: {{.*}}'.u23'
    // CHECK:      {{^}}  add.u23 $0, $0, 1;
    // CHECK-NEXT: {{^}}     ^~~~{{$}}
    %1 = llvm.inline_asm "mov.b32 $0, ${1};\n\tadd.u23 $0, $0, 1;", "=r,r" %x : (i32) -> i32
    // CHECK: error: '%0' is not declared
    // CHECK: note: LLVM writes this operand as '$0'
    %2 = llvm.inline_asm "mov.b32 %0, 1;", "=r" : () -> i32
    // CHECK: error: this '{' is never closed
    %3 = llvm.inline_asm "{ mov.b32 $0, 1;", "=r" : () -> i32
    // CHECK: error: '$L' is no operand, and LLVM aborts on it
    llvm.inline_asm has_side_effects "{ $L: }", "" : () -> ()
    // CHECK: error: '$7' is out of range: the number of operands is 1
    llvm.inline_asm has_side_effects "// LLVM reads comments too: $7", "r" %x : (i32) -> ()
    llvm.return
  }

  llvm.func @constraints(%x: i32, %wide: i64, %short: i16, %p: !llvm.ptr<1>) {
    // CHECK: error: the number of output constraints is 2, but that of the statement's results is 1
    %0 = llvm.inline_asm "mov.b32 $0, $2;", "=r,=r,r" %x : (i32) -> i32
    // CHECK: error: the number of input constraints is 2, but that of the statement's operands is 1
    %1 = llvm.inline_asm "mov.b32 $0, $1;", "=r,r,r" %x : (i32) -> i32
    // CHECK: error: the constraints 'r,=r' are out of order
    %2 = llvm.inline_asm "mov.b32 $1, $0;", "r,=r" %x : (i32) -> i32
    // CHECK: error: LLVM has no constraint '+'
    %3 = llvm.inline_asm "not.b32 $0, $0;", "+r" %x : (i32) -> i32
    // CHECK: error: LLVM cannot read the constraints '=r,3'
    %4 = llvm.inline_asm "not.b32 $0, $0;", "=r,3" %x : (i32) -> i32
    // CHECK: error: LLVM cannot read the constraints '=r,r@'
    %cut = llvm.inline_asm "not.b32 $0, $1;", "=r,r@" %x : (i32) -> i32
    // CHECK: error: LLVM cannot read the constraints '=r,^'
    %bare = llvm.inline_asm "not.b32 $0, $1;", "=r,^" %x : (i32) -> i32
    // CHECK: error: '$1' has the constraint 'x', which PTX lacks
    %5 = llvm.inline_asm "mov.b32 $0, $1;", "=r,x" %x : (i32) -> i32
    // CHECK: error: '$1' has the type i64, but its constraint 'r' is for 32 bits
    %6 = llvm.inline_asm "mov.b32 $0, $1;", "=r,r" %wide : (i64) -> i32
    // CHECK: error: '$1' has the type i16, but its constraint 'r' is for 32 bits
    %7 = llvm.inline_asm "mov.b32 $0, $1;", "=r,r" %short : (i16) -> i32
    // CHECK: error: '$1' has the type !llvm.ptr<1>, but its constraint 'r' is for 32 bits
    %8 = llvm.inline_asm "mov.b32 $0, $1;", "=r,r" %p : (!llvm.ptr<1>) -> i32
    // CHECK: error: '$0' has the constraint of an immediate, but is no constant integer
    llvm.inline_asm has_side_effects "cp.async.wait_group $0;", "n" %x : (i32) -> ()
    // CHECK: error: {{.*}}cp.async.wait_group
    // CHECK: note: '$0' is a register, by its constraint 'r'; {{.*}} use 'n' for an immediate
    llvm.inline_asm has_side_effects "cp.async.wait_group $0;", "r" %x : (i32) -> ()
    %twelve = llvm.mlir.constant(12 : i32) : i32
    // CHECK: error: {{.*}}12
    llvm.inline_asm has_side_effects "cp.async.ca.shared.global [$0], [$1], $2;", "r,l,n" %x, %wide, %twelve : (i32, i64, i32) -> ()
    llvm.return
  }

  llvm.func @clashes(%x: i32) {
    // CHECK: error: 'again' is declared outside of braces, so it clashes
    llvm.inline_asm has_side_effects "again: bra again;", "" : () -> ()
    // CHECK: error: 't' is declared outside of braces, so it clashes
    %0 = llvm.inline_asm ".reg .b32 t; not.b32 t, $1; not.b32 $0, t;", "=r,r" %x : (i32) -> i32
    // The first statement is at fault, and not this one.
    %1 = llvm.inline_asm "mov.b32 $0, t;", "=r" : () -> i32
    llvm.return
  }

  // What is checked is the statement that upstream makes of the op.
  llvm.func @inline_ptx(%x: i32) {
    // CHECK: error: {{.*}}'.s23'
    %0 = nvvm.inline_ptx "neg.s23 {$w0}, {$r0};" ro(%x : i32) -> i32
    // CHECK: error: '$l' is no operand
    // CHECK: note: {{.*}}'nvvm.inline_ptx'
    %1 = nvvm.inline_ptx "mov.u32 {$w0}, %laneid;" -> i32
    llvm.return
  }
}

// MLIR 21 spells 'nvvm.inline_ptx' differently.
// REQUIRES: mlir22
