// RUN: ptx-opt %s --ptx-lower-to-nvvm | FileCheck %s

// CHECK: llvm.func @inner() attributes {convergent}
llvm.func @inner() {
  ptx.bar "sync" 1 : ()
  llvm.return
}

// CHECK: llvm.func @middle() attributes {convergent}
// CHECK-NEXT: llvm.call @inner() {convergent}
llvm.func @middle() {
  llvm.call @inner() : () -> ()
  llvm.return
}

// CHECK: llvm.func @indirect({{.*}}) attributes {convergent}
// CHECK-NEXT: llvm.call %arg0() {convergent
llvm.func @indirect(%callee: !llvm.ptr) {
  llvm.call %callee() : !llvm.ptr, () -> ()
  llvm.return
}

// CHECK: llvm.func @replaceable() attributes {convergent}
// CHECK-NEXT: llvm.call @fallback() {convergent}
llvm.func @replaceable() {
  llvm.call @fallback() : () -> ()
  llvm.return
}
llvm.func weak @fallback() {
  llvm.return
}

// CHECK: llvm.func @aliased() attributes {convergent}
// CHECK: llvm.call %{{.*}}() {convergent
llvm.func @aliased() {
  %callee = llvm.mlir.addressof @other_name : !llvm.ptr
  llvm.call %callee() : !llvm.ptr, () -> ()
  llvm.return
}
llvm.mlir.alias external @other_name : !llvm.func<void ()> {
  %inner = llvm.mlir.addressof @inner : !llvm.ptr
  llvm.return %inner : !llvm.ptr
}

// CHECK: llvm.func @unrelated() {
llvm.func @unrelated() {
  llvm.return
}
