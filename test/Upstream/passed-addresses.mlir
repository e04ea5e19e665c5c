// DEFINE: %{run} = ptx-run %t.ptx --arg=zeros:32:- --arg=u32:3 | %words | FileCheck %s
// RUN: ptx-opt %s --emit=nvptx -o %t.ptx && %{run}
// RUN: FileCheck %s --check-prefix=TEXT < %t.ptx
// RUN: ptx-opt %s --inline --convert-scf-to-cf %merge --emit=nvptx -o %t.ptx && %{run}
// RUN: %if mlir22 %{ %stock-opt %s %to-isa | %isa > %t.ptx && %{run} %}
// RUN: %stock-opt %s --convert-scf-to-cf --convert-gpu-to-nvvm%if mlir22 %{=allow-pattern-rollback=false%} \
// RUN:   | ptx-opt --emit=nvptx -o %t.ptx && %{run}
// CHECK: 0 1 0 2 3 5 0 6

// An address that is in view costs nothing, even if it is passed on too.
// TEXT: st.global.u32 [%rd{{[0-9]+}}+28], 6;

module attributes {gpu.container_module} {
gpu.module @m {
  func.func private @pick(%c: i1, %a: !ptx.addr<global>, %b: !ptx.addr<global>) -> !ptx.addr<global> {
    %picked = arith.select %c, %a, %b : !ptx.addr<global>
    return %picked : !ptx.addr<global>
  }
  gpu.func @k(%p: i64, %n: i32) workgroup(%buffer: memref<4xi32, 3>) kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %is_three = ptx.setp "eq.u32" %n, 3 : (i32) -> i1
    %first = ptx.address %p + 4 : i64 -> !ptx.addr<global>
    %last = ptx.address %p + 28 : i64 -> !ptx.addr<global>
    ptx.st "global.u32" %last, 6 : (!ptx.addr<global>)
    %picked = func.call @pick(%is_three, %first, %last)
        : (i1, !ptx.addr<global>, !ptx.addr<global>) -> !ptx.addr<global>
    ptx.st "global.u32" %picked, 1 : (!ptx.addr<global>)

    %reached = scf.for %i = %c0 to %n step %c1 iter_args(%at = %last) -> !ptx.addr<global> : i32 {
      %word = ptx.mad "wide.u32" %i, 4, %p : (i32, i64) -> i64
      %next = ptx.address %word + 4 : i64 -> !ptx.addr<global>
      scf.yield %next : !ptx.addr<global>
    }
    ptx.st "global.u32" %reached, 2 : (!ptx.addr<global>)

    %fifth = ptx.address %p + 16 : i64 -> !ptx.addr<global>
    scf.if %is_three {
      ptx.st "global.u32" %fifth, %n : (!ptx.addr<global>, i32)
    } else {
      ptx.st "global.u32" %last, %n : (!ptx.addr<global>, i32)
    }

    %index = memref.extract_aligned_pointer_as_index %buffer : memref<4xi32, 3> -> index
    %base = arith.index_cast %index : index to i32
    %past = ptx.add "u32" %base, 16 : (i32) -> i32
    %below = ptx.address %past + -12 : i32 -> !ptx.addr<shared>
    %same = ptx.address %base + 4 : i32 -> !ptx.addr<shared>
    %other = ptx.address %base : i32 -> !ptx.addr<shared>
    %shared = arith.select %is_three, %below, %other : !ptx.addr<shared>
    ptx.st "shared.u32" %shared, 5 : (!ptx.addr<shared>)
    %five = ptx.ld "shared.u32" %same : (!ptx.addr<shared>) -> i32
    %sixth = ptx.address %p + 20 : i64 -> !ptx.addr<global>
    ptx.st "global.u32" %sixth, %five : (!ptx.addr<global>, i32)
    gpu.return
  }
}
}
