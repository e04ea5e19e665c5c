// Outlining leaves the helpers among the host's functions too.
// DEFINE: %{run} = ptx-run %t.ptx --block=32 --arg=zeros:4:- | %words | FileCheck %s
// RUN: ptx-opt %s --gpu-kernel-outlining --emit=nvptx -o %t.ptx && %{run}
// RUN: ptx-opt %s --gpu-kernel-outlining --symbol-dce --emit=nvptx -o %t.ptx && %{run}
// RUN: %stock-opt %s %to-isa -o %t.mlir && %isa < %t.mlir > %t.ptx && %{run}
// RUN: FileCheck %s --check-prefix=HOST < %t.mlir
// RUN: ptx-opt %s --ptx-lower-to-nvvm | sed '/gpu.module/,$d' | FileCheck %s --check-prefix=HOST
// CHECK: {{^496$}}
// HOST-NOT: {{inline_asm|nvvm.read|ptx.target}}
// HOST: llvm.intr.trap
// HOST-NOT: {{inline_asm|nvvm.read}}

func.func private @lane() -> i32 {
  %lane = ptx.sreg "laneid" : i32
  return %lane : i32
}
func.func @sum_of_lanes() -> i32 {
  %lane = call @lane() : () -> i32
  %sum = ptx.redux.sync "add.u32" %lane, -1 : (i32) -> i32
  return %sum : i32
}
func.func @main(%p: !llvm.ptr<1>) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %sum = func.call @sum_of_lanes() : () -> i32
    llvm.store %sum, %p : i32, !llvm.ptr<1>
    gpu.terminator
  }
  return
}
