// RUN: %lower %s | %optimize | FileCheck %s
// RUN: %lower %s | sed -E '/^attributes/s/convergent/cold/' | %optimize | not FileCheck %s

// A barrier is not copied into both arms of a branch.
// CHECK: bar.sync
// CHECK-NOT: bar.sync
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
