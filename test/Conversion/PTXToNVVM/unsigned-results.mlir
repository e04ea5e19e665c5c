// A result whose type LLVM lacks reaches ops that are lowered later.
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx
// RUN: ptx-run %t.ptx --arg=zeros:4:- --arg=u32:4 | od -An -td4 | FileCheck %s
// CHECK: {{ 5$}}

gpu.module @m {
  func.func @same(%x: ui32) -> ui32 {
    return %x : ui32
  }
  gpu.func @k(%p: !llvm.ptr<1>, %n: i32) kernel {
    %a = ptx.add "u32" %n, 1 : (i32) -> ui32
    %b = func.call @same(%a) : (ui32) -> ui32
    ptx.st "global.u32" %p, %b : (!llvm.ptr<1>, ui32)
    gpu.return
  }
}
