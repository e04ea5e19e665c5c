// The flag comes from another statement, which LLVM may move or drop.
// RUN: ptx-opt %s --ptx-check-asm --emit=none 2>&1 | FileCheck %s
// CHECK: {{warning: .*carry}}

gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @f(%x: i32) -> i32 {
    %r = llvm.inline_asm "addc.u32 $0, $1, 0;", "=r,r" %x : (i32) -> i32
    llvm.return %r : i32
  }
}
