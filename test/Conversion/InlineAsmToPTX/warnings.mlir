// RUN: ptx-opt %s --ptx-check-asm --emit=none 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: ptx-opt %s --ptx-repair-asm 2> %t.left > %t
// RUN: FileCheck %s --check-prefix=FIXED < %t
// RUN: FileCheck %s --check-prefix=LEFT --implicit-check-not=warning: < %t.left
// RUN: ptx-opt %t --ptx-check-asm --emit=none 2>&1 | FileCheck %s --check-prefix=LEFT --implicit-check-not=warning:

// FIXED:     llvm.func @effects(
// FIXED-NOT: memory_effects
llvm.func @effects(%p: i64, %x: i32) attributes {memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
  // CHECK: warning: 'mov.u32' has side effects that the statement does not declare
  // FIXED: has_side_effects {ptx.memory = "inaccessible"} "mov.u32 $0, %clock;", "=r"
  %0 = llvm.inline_asm "mov.u32 $0, %clock;", "=r" : () -> i32
  // CHECK: warning: 'ld.global.u32' reads memory without a memory clobber in force, so LLVM may move stores across it
  // CHECK: note: the same holds here, and in 1 more
  // FIXED-COUNT-3: has_side_effects {ptx.memory = "read"} "ld.global.u32 $0, {{.*}}", "=r,l,~{memory}"
  %1 = llvm.inline_asm "ld.global.u32 $0, [$1];", "=r,l" %p : (i64) -> i32
  %2 = llvm.inline_asm "ld.global.u32 $0, [$1+4];", "=r,l" %p : (i64) -> i32
  %3 = llvm.inline_asm "ld.global.u32 $0, [$1+8];", "=r,l" %p : (i64) -> i32
  // CHECK: warning: 'ld.shared.u32' reads memory, but MLIR takes
  // FIXED: has_side_effects "ld.shared.u32 $0, [$1];", "=r,r,~{memory}"
  %4 = llvm.inline_asm "ld.shared.u32 $0, [$1];", "=r,r,~{memory}" %x : (i32) -> i32
  // CHECK: warning: 'st.global.u32' writes memory without a memory clobber in force
  // CHECK: note: {{.*}}drop the attribute
  // FIXED: has_side_effects "st.global.u32 [$0], 1;", "l,~{memory}"
  llvm.inline_asm has_side_effects {ptx.memory = "inaccessible"} "st.global.u32 [$0], 1;", "l" %p : (i64) -> ()
  // CHECK: warning: 'fence.sc.gpu' has side effects
  // CHECK: warning: 'fence.sc.gpu' orders memory
  // FIXED: has_side_effects "fence.sc.gpu;", "~{memory}"
  llvm.inline_asm "fence.sc.gpu;", "" : () -> ()
  // CHECK: warning: 'bar.sync' is run by threads together, but the statement is not convergent
  // FIXED: llvm.inline_asm has_side_effects {{.*}}ptx.convergent, ptx.identity = {{.*}} "bar.sync 0;", ""
  nvvm.inline_ptx "bar.sync 0;"
  llvm.return
}

llvm.func @operands(%x: i32, %y: i32, %c: i1) {
  // CHECK: warning: '$0' is written before '$2' is read, but is no early clobber
  // FIXED: "=&r,r,r"
  %0 = llvm.inline_asm "shl.b32 $0, $1, 1; add.u32 $0, $0, $2;", "=r,r,r" %x, %y : (i32, i32) -> i32
  // The read stands above the write, but follows it around the loop.
  // CHECK: warning: '$0' is written before '$1' is read
  // FIXED: "=&r,r,0"
  %1 = llvm.inline_asm "{ .reg .pred p; L: add.u32 $0, $0, $1; setp.lt.u32 p, $0, 9; @p bra L; }", "=r,r,0" %x, %y : (i32, i32) -> i32
  // CHECK: warning: the output '$0' is read before it is written
  // LEFT:  warning: the output '$0' is read before it is written
  %2 = llvm.inline_asm "not.b32 $0, $0;", "=r" : () -> i32
  // CHECK: warning: the output '$0' is written only under a guard or branch
  // CHECK: note: the same holds here, and in 1 more
  // LEFT:  warning: the output '$0' is written only under a guard or branch
  %3 = llvm.inline_asm "@$1 mov.b32 $0, 1;", "=r,b" %c : (i1) -> i32
  %4 = llvm.inline_asm "{ @$1 bra L; mov.b32 $0, 1; L: }", "=r,b" %c : (i1) -> i32
  %5 = llvm.inline_asm "{ .reg .pred p; mov.pred p, $1; @p mov.b32 $0, 1; not.pred p, p; @!p mov.b32 $0, 2; }", "=r,b" %c : (i1) -> i32
  // CHECK: warning: the output '$1' is never written
  // LEFT:  warning: the output '$1' is never written
  %6 = llvm.inline_asm "mov.b32 $0, 1;", "=r,=r" : () -> !llvm.struct<(i32, i32)>
  // CHECK: warning: the input '$1' is written
  // LEFT:  warning: the input '$1' is written
  %7 = llvm.inline_asm "not.b32 $1, $1; mov.b32 $0, $1;", "=r,r" %x : (i32) -> i32
  // CHECK: warning: 'addc.u32' reads a carry from another statement
  // LEFT:  warning: 'addc.u32' reads a carry from another statement
  // FIXED: has_side_effects {{.*}}"add.cc.u32
  // FIXED: has_side_effects {{.*}}"addc.u32
  %8 = llvm.inline_asm "add.cc.u32 $0, $1, $1;", "=r,r" %x : (i32) -> i32
  %9 = llvm.inline_asm "addc.u32 $0, $1, 0;", "=r,r" %y : (i32) -> i32
  llvm.return
}

// MLIR 21 spells 'nvvm.inline_ptx' differently.
// REQUIRES: mlir22
