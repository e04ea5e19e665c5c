// RUN: split-file %s %t
// RUN: %lower %t/ours.mlir | %optimize | FileCheck %s
// RUN: %lower %t/nvvm.mlir | %optimize | not FileCheck %s

// `nvvm.inline_ptx` spoils the names of special registers, and cannot say that
// memory changes.
// CHECK: "@$1 st.global.v2.u32 [$0], {%laneid, 0};"
// CHECK-SAME: ~{memory}

//--- ours.mlir
llvm.func @store(%at: !llvm.ptr<1>, %p: i1) {
  ptx.st "global.v2.u32" %at, {sreg("laneid"), 0} if %p : (!llvm.ptr<1>, i1)
  llvm.return
}

//--- nvvm.mlir
llvm.func @store(%at: !llvm.ptr<1>, %p: i1) {
  nvvm.inline_ptx "st.global.v2.u32 [{$r0}], {%laneid, 0};" ro(%at : !llvm.ptr<1>), predicate = %p
  llvm.return
}

// MLIR 21 spells 'nvvm.inline_ptx' differently.
// REQUIRES: mlir22
