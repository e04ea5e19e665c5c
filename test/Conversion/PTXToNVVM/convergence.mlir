// RUN: ptx-opt %s --ptx-lower-to-nvvm -o %t.mlir
// RUN: FileCheck %s --check-prefix=MARKS < %t.mlir
// RUN: ptx-opt %t.mlir --emit=llvm -O3 | FileCheck %s

// Without the mark, LLVM copies the barrier into both arms, which shows that
// this test can fail.
// RUN: sed 's/{ptx.convergent}//' %t.mlir | ptx-opt --emit=llvm -O3 | FileCheck %s --check-prefix=UNMARKED

// CHECK-LABEL: define {{.*}} @between(
// CHECK: bar.sync 0
// CHECK-NOT: bar.sync 0
// CHECK: define
// UNMARKED-LABEL: define {{.*}} @between(
// UNMARKED-COUNT-2: bar.sync 0
// MARKS: llvm.func @between({{.*}}convergent
llvm.func @between(%c: i1, %at: !llvm.ptr<3>, %v: i32) {
  llvm.cond_br %c, ^before, ^meet
^before:
  llvm.store volatile %v, %at : i32, !llvm.ptr<3>
  llvm.br ^meet
^meet:
  ptx.bar "sync" 0 : ()
  llvm.cond_br %c, ^after, ^end
^after:
  %0 = llvm.load volatile %at : !llvm.ptr<3> -> i32
  llvm.br ^end
^end:
  llvm.return
}

// MARKS: llvm.func @inner() attributes {convergent}
llvm.func @inner() {
  ptx.bar "sync" 1 : ()
  llvm.return
}

// MARKS: llvm.func @middle() attributes {convergent}
// MARKS-NEXT: llvm.call @inner() {convergent}
llvm.func @middle() {
  llvm.call @inner() : () -> ()
  llvm.return
}

// MARKS: llvm.func @indirect({{.*}}) attributes {convergent}
// MARKS-NEXT: llvm.call %arg0() {convergent}
llvm.func @indirect(%callee: !llvm.ptr) {
  llvm.call %callee() : !llvm.ptr, () -> ()
  llvm.return
}

// MARKS: llvm.func @unrelated() {
llvm.func @unrelated() {
  llvm.return
}
