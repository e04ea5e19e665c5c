// A result that folds to a loop's counter is no constant, though the counter starts as one.
// DEFINE: %{pass} =
// DEFINE: %{check} = ptx-opt --emit=nvptx -o %t.ptx && \
// DEFINE:   ptx-run %t.ptx --arg=u32:5 --arg=zeros:12:- | %words | FileCheck %s
// DEFINE: %{both} = ptx-opt %s %{pass} | %{check} && %stock-opt %s %{pass} | %{check}
// RUN: %{both}
// REDEFINE: %{pass} = --sccp
// RUN: %{both}
// REDEFINE: %{pass} = --int-range-optimizations
// RUN: %{both}
// REDEFINE: %{pass} = --pass-pipeline='builtin.module(ptx-optimize)'
// RUN: %{both}
// REDEFINE: %{pass} = --remove-dead-values
// RUN: %if mlir22 %{ %{both} %}

// CHECK: 5 5 1

// MLIR's own pass stores the first value of the counter.
// RUN: mlir-opt %s --sccp | ptx-opt --emit=nvptx -o %t.ptx
// RUN: ptx-run %t.ptx --arg=u32:5 --arg=zeros:12:- | %words | FileCheck %s --check-prefix=STALE
// STALE: 0 0 0

gpu.module @m {
  gpu.func @k(%n: i32, %first: !llvm.ptr<1>) kernel {
    %second = llvm.getelementptr %first[1] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
    %third = llvm.getelementptr %first[2] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i32
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %start = arith.constant 0 : index
    cf.br ^round(%zero, %start : i32, index)
  ^round(%i: i32, %position: index):
    %is_done = arith.cmpi uge, %i, %n : i32
    cf.cond_br %is_done, ^exit, ^next
  ^next:
    %j = arith.addi %i, %one : i32
    cf.br ^round(%j, %position : i32, index)
  ^exit:
    %sum = arith.addi %i, %n : i32
    %difference = arith.subi %sum, %n : i32
    llvm.store %difference, %first : i32, !llvm.ptr<1>

    // This folds only once the position is known to be constant.
    %pair = vector.from_elements %i, %n : vector<2xi32>
    %element = vector.extract %pair[%position] : i32 from vector<2xi32>
    llvm.store %element, %second : i32, !llvm.ptr<1>

    %has_run = arith.cmpi ne, %difference, %zero : i32
    scf.if %has_run {
      llvm.store %one, %third : i32, !llvm.ptr<1>
    }
    gpu.return
  }
}
