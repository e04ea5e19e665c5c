// Lanes with different bounds still meet at a collective, whatever splits loops.
// DEFINE: %{pass} =
// DEFINE: %{check} = ptx-opt --emit=nvptx -o %t.ptx && \
// DEFINE:   ptx-run %t.ptx --block=8 --arg=zeros:16:- | %words | FileCheck %s
// DEFINE: %{both} = ptx-opt %s %{pass} | %{check} && %stock-opt %s %{pass} | %{check}
// RUN: %{both}
// REDEFINE: %{pass} = --scf-for-loop-peeling
// RUN: %{both}
// REDEFINE: %{pass} = --scf-for-loop-peeling=peel-front
// RUN: %{both}
// REDEFINE: %{pass} = --int-range-optimizations
// RUN: %{both}
// REDEFINE: %{pass} = --scf-for-loop-specialization
// RUN: %{both}
// REDEFINE: %{pass} = --convert-to-llvm=filter-dialects=ptx --scf-for-loop-peeling --scf-for-loop-specialization
// RUN: %{both}
// REDEFINE: %{pass} = --pass-pipeline='builtin.module(gpu.module(gpu.func(affine-loop-unroll{unroll-factor=2})))'
// RUN: %{both}

// Each word sums the size of the group over all rounds of all lanes.
// 7 * 7 + 3 * 3, the same, and 7 * 7 + 6 * 6 + ... + 1 * 1:
// CHECK: 58 58 140 0

// Without the plugin, the lanes part.
// RUN: ptx-opt %s --convert-to-llvm=filter-dialects=ptx | mlir-opt --scf-for-loop-peeling \
// RUN:   | ptx-opt --emit=nvptx -o %t.ptx
// RUN: ptx-run %t.ptx --block=8 --arg=zeros:16:- | %words | not FileCheck %s

gpu.module @m {
  func.func private @count(%out: !llvm.ptr<1>) {
    %mask = ptx.activemask "b32" : () -> i32
    %count = ptx.popc "b32" %mask : (i32) -> i32
    ptx.red "global.add.u32" %out, %count : (!llvm.ptr<1>, i32)
    return
  }
  gpu.func @k(%first: !llvm.ptr<1>) kernel {
    %second = llvm.getelementptr %first[1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
    %third = llvm.getelementptr %first[2] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %lane = gpu.thread_id x
    scf.for %i = %c0 to %lane step %c4 {
      %mask = ptx.activemask "b32" : () -> i32
      %count = ptx.popc "b32" %mask : (i32) -> i32
      ptx.red "global.add.u32" %first, %count : (!llvm.ptr<1>, i32)
    }
    ptx.bar.warp.sync 255 : ()
    %at_most_6 = affine.min affine_map<()[s] -> (s, 6)>()[%lane]
    scf.for %i = %c0 to %at_most_6 step %c4 {
      func.call @count(%second) : (!llvm.ptr<1>) -> ()
    }
    ptx.bar.warp.sync 255 : ()
    affine.for %i = 0 to %lane {
      func.call @count(%third) : (!llvm.ptr<1>) -> ()
    }
    gpu.return
  }
}
