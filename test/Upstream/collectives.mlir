// The threads of two arms run their collectives apart, whatever merges blocks.
// DEFINE: %{run} = ptx-run %t.ptx --block=32 --arg=zeros:16:- | %words | FileCheck %s
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx && %{run}
// RUN: ptx-opt %s --convert-scf-to-cf %merge --emit=nvptx -o %t.ptx && %{run}
// RUN: ptx-opt %s --inline --convert-scf-to-cf %merge --emit=nvptx -o %t.ptx && %{run}
// RUN: ptx-opt %s --ptx-lower-to-nvvm %merge --emit=nvptx -o %t.ptx && %{run}
// RUN: %stock-opt %s %to-isa | %isa > %t.ptx && %{run}
// Inlining clones the assembly, with its identity.
// RUN: ptx-opt %s --ptx-lower-to-nvvm --inline %merge --emit=nvptx -o %t.ptx && %{run}
// Lowered code is safe in a tool that does not know the dialect.
// RUN: ptx-opt %s --ptx-lower-to-nvvm | mlir-opt %merge | ptx-opt --emit=nvptx -o %t.ptx && %{run}
// CHECK: 5 27 9 23

module attributes {gpu.container_module} {
gpu.module @m {
  func.func private @count(%out: !llvm.ptr<1>) {
    %mask = ptx.activemask "b32" : () -> i32
    %count = ptx.popc "b32" %mask : (i32) -> i32
    ptx.st "global.u32" %out, %count : (!llvm.ptr<1>, i32)
    return
  }
  gpu.func @k(%first: !llvm.ptr<1>) kernel {
    %second = llvm.getelementptr %first[1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
    %third = llvm.getelementptr %first[2] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
    %fourth = llvm.getelementptr %first[3] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
    %thread = ptx.sreg "tid.x" : i32
    %below_5 = ptx.setp "lt.u32" %thread, 5 : (i32) -> i1
    scf.if %below_5 {
      %mask = ptx.activemask "b32" : () -> i32
      %count = ptx.popc "b32" %mask : (i32) -> i32
      ptx.st "global.u32" %first, %count : (!llvm.ptr<1>, i32)
    } else {
      %mask = ptx.activemask "b32" : () -> i32
      %count = ptx.popc "b32" %mask : (i32) -> i32
      ptx.st "global.u32" %second, %count : (!llvm.ptr<1>, i32)
    }
    ptx.bar.warp.sync -1 : ()
    %below_9 = ptx.setp "lt.u32" %thread, 9 : (i32) -> i1
    scf.if %below_9 {
      func.call @count(%third) : (!llvm.ptr<1>) -> ()
    } else {
      func.call @count(%fourth) : (!llvm.ptr<1>) -> ()
    }
    gpu.return
  }
}
}
