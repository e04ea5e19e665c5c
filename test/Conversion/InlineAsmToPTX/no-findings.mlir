// Nothing can go wrong with these under LLVM's rules, so nothing is said or changed.
// RUN: ptx-opt %s --allow-unregistered-dialect --ptx-check-asm --emit=none 2>&1 | count 0
// RUN: ptx-opt %s --allow-unregistered-dialect > %t
// RUN: ptx-opt %s --allow-unregistered-dialect --ptx-repair-asm | diff %t -

module attributes {llvm.module_asm = [".global .u32 from_text;"]} {
  llvm.mlir.global @table() {addr_space = 3 : i32} : i32

  llvm.func @memory(%p: i64, %shared: !llvm.ptr<3>, %byte: i8) {
    // Side effects alone keep a statement in order with all accesses.
    llvm.inline_asm has_side_effects "st.global.u8 [$0], $1;", "l,r" %p, %byte : (i64, i8) -> ()
    %0 = llvm.inline_asm has_side_effects "ld.shared.u8 $0, [$1];", "=c,r" %shared : (!llvm.ptr<3>) -> i8
    %1 = llvm.inline_asm "ld.global.nc.u32 $0, [$1];", "=r,l" %p : (i64) -> i32
    %2 = llvm.inline_asm "ld.const.u32 $0, [$1];", "=r,l" %p : (i64) -> i32
    %3 = llvm.inline_asm "mov.u32 $0, %laneid;", "=r" : () -> i32
    llvm.return
  }

  llvm.func @operands(%x: i32, %p: i64, %c: i1) {
    %0 = llvm.inline_asm "@$1 mov.b32 $0, 1; @!$1 mov.b32 $0, 2;", "=r,b" %c : (i1) -> i32
    %1 = llvm.inline_asm "@$1 not.b32 $0, $2;", "=r,b,0" %c, %x : (i1, i32) -> i32
    %2 = llvm.inline_asm "not.b32 $0, $1; add.u32 $0, $0, $1;", "=&r,r" %x : (i32) -> i32
    // Registers of different widths are never the same.
    %3 = llvm.inline_asm "mov.u32 $0, 0; @$2 ld.global.nc.u32 $0, [$1];", "=r,l,b" %p, %c : (i64, i1) -> i32
    %4 = llvm.inline_asm "{ .reg .b32 t; add.cc.u32 t, $1, $1; addc.u32 $0, t, 0; }", "=r,r" %x : (i32) -> i32
    %5 = llvm.inline_asm "", "=r" : () -> i32
    llvm.inline_asm has_side_effects "wait${:uid}: @$0 bra wait${:uid};", "b" %c : (i1) -> ()
    llvm.inline_asm has_side_effects "{ $$L: @$0 bra $$L; }", "b" %c : (i1) -> ()
    llvm.return
  }

  llvm.func @names(%x: i32) {
    %0 = llvm.inline_asm "mov.u32 $0, table;", "=r" : () -> i32
    %1 = llvm.inline_asm "mov.u64 $0, from_text;", "=l" : () -> i64
    llvm.inline_asm has_side_effects "{ .reg .pred p;", "" : () -> ()
    llvm.inline_asm has_side_effects "setp.eq.u32 p, $0, 0;", "r" %x : (i32) -> ()
    llvm.inline_asm has_side_effects "@p trap; }", "" : () -> ()
    llvm.return
  }

  // Inlining makes a constant of the argument.
  llvm.func internal @later(%at: i32, %p: i64, %size: i32) {
    llvm.inline_asm has_side_effects "cp.async.cg.shared.global [$0], [$1], $2;", "r,l,n" %at, %p, %size : (i32, i64, i32) -> ()
    llvm.return
  }

  "other.func"() ({
    %x = "other.value"() : () -> i32
    %0 = llvm.inline_asm "not.b32 $0, $1;", "=r,r" %x : (i32) -> i32
    "other.return"(%0) : (i32) -> ()
  }) : () -> ()

  module attributes {llvm.target_triple = "x86_64-unknown-linux-gnu"} {
    llvm.func @host() {
      llvm.inline_asm has_side_effects "pause", "" : () -> ()
      llvm.return
    }
  }
}
