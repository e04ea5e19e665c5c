// RUN: not ptx-opt %s --emit=nvptx 2>&1 | FileCheck %s --implicit-check-not='Stack dump'

// The default target has no clusters.
// CHECK: error: LLVM: Cannot select: intrinsic %llvm.nvvm.barrier.cluster.arrive
llvm.func @k() attributes {nvvm.kernel} {
  nvvm.cluster.arrive
  llvm.return
}
