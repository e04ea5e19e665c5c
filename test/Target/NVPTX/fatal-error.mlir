// RUN: not ptx-opt %s --emit=nvptx 2>&1 | FileCheck %s --implicit-check-not='Stack dump'

// This intrinsic is for another machine.
// CHECK: error: LLVM: Cannot select: intrinsic %llvm.x86.sse2.pause
llvm.func @k() attributes {nvvm.kernel} {
  llvm.call_intrinsic "llvm.x86.sse2.pause"() : () -> ()
  llvm.return
}
