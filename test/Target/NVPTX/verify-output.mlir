// RUN: not ptx-opt %s --emit=nvptx 2>&1 | FileCheck %s
// RUN: ptx-opt %s --emit=nvptx --verify-output=false | FileCheck %s --check-prefix=TRUSTED

// TRUSTED: frobnicate.s32
llvm.func @f(%x: i32) -> i32 {
  %0 = llvm.add %x, %x : i32
  // CHECK: verify-output.mlir:[[@LINE+2]]:8: error: the PTX for this is not valid: unknown instruction 'frobnicate'
  // CHECK: note: LLVM wrote 'frobnicate.s32 %r{{.*}}'--verify-output=false'
  %1 = llvm.inline_asm "frobnicate.s32 $0, $1;", "=r,r" %0 : (i32) -> i32
  %2 = llvm.mul %1, %x : i32
  llvm.return %2 : i32
}
