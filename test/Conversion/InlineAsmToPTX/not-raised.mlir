// RUN: ptx-opt %s --ptx-raise-asm --verify-diagnostics --split-input-file | FileCheck %s

// CHECK-LABEL:   @stays(
// CHECK-COUNT-8: llvm.inline_asm
// CHECK:         ptx.not
llvm.func internal @stays(%x: i32) {
  // expected-remark @+1 {{this statement is not raised: 'nothing' is not declared}}
  %0 = llvm.inline_asm "mov.b32 $0, nothing;", "=r" : () -> i32
  // expected-remark @+1 {{an immediate is not yet a constant}}
  llvm.inline_asm has_side_effects "cp.async.wait_group $0;", "n" %x : (i32) -> ()
  // expected-remark @+1 {{a carry crosses}}
  %1 = llvm.inline_asm has_side_effects "add.cc.u32 $0, $1, $1;", "=r,r" %x : (i32) -> i32
  // expected-remark @+1 {{a carry crosses}}
  %2 = llvm.inline_asm has_side_effects "addc.u32 $0, 0, 0;", "=r" : () -> i32
  // expected-remark @+1 {{another statement uses a name that it declares}}
  llvm.inline_asm has_side_effects ".reg .b32 %t<2>;", "" : () -> ()
  // expected-remark @+1 {{it depends on names or braces from outside}}
  llvm.inline_asm has_side_effects "mov.b32 %t1, $0;", "r" %x : (i32) -> ()
  // expected-remark @+1 {{it needs a 'ptx.var'}}
  %3 = llvm.inline_asm "{ .shared .b32 s; mov.u32 $0, s; }", "=r" : () -> i32
  // expected-remark @+1 {{it holds only branches}}
  llvm.inline_asm has_side_effects "{ L: bra L; }", "" : () -> ()
  %4 = llvm.inline_asm "not.b32 $0, $1;", "=r,r" %x : (i32) -> i32
  llvm.return
}

// -----

// The wait does not dominate the use, so the result cannot pass through it.
// CHECK-LABEL: @branch(
// CHECK:       ptx.tcgen05.ld
// CHECK:       llvm.inline_asm {{.*}}tcgen05.wait::ld
llvm.func @branch(%at: i32, %c: i1) -> i32 {
  %v = llvm.inline_asm has_side_effects "tcgen05.ld.sync.aligned.32x32b.x1.b32 {$0}, [$1];", "=r,r" %at : (i32) -> i32
  llvm.cond_br %c, ^wait, ^use
^wait:
  // expected-remark @+1 {{an asynchronous result is used after a wait}}
  llvm.inline_asm has_side_effects "tcgen05.wait::ld.sync.aligned;", "" : () -> ()
  llvm.br ^use
^use:
  llvm.return %v : i32
}
