// An output is read before anything has written it.
// RUN: ptx-opt %s --ptx-check-asm --emit=none 2>&1 | FileCheck %s
// CHECK: {{warning: .*\$0}}

gpu.module @m [#nvvm.target<chip = "sm_80">] {
  llvm.func @f(%x: i32) -> i32 {
    %r = llvm.inline_asm "add.u32 $0, $0, $1;", "=r,r" %x : (i32) -> i32
    llvm.return %r : i32
  }
}
