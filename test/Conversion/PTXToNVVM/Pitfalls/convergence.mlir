// RUN: %lower %s | %optimize | FileCheck %s
// RUN: %lower %s | sed -E '/^attributes/s/convergent/cold/' | %optimize | not FileCheck %s

// A collective is not copied into both arms of a branch.
// CHECK: shfl.sync
// CHECK-NOT: shfl.sync
llvm.func @between(%c: i1, %at: !llvm.ptr<3>, %v: i32) -> i32 {
  llvm.cond_br %c, ^before, ^meet
^before:
  llvm.store volatile %v, %at : i32, !llvm.ptr<3>
  llvm.br ^meet
^meet:
  %other = ptx.shfl.sync "bfly.b32" %v, 1, 31, -1 : (i32) -> i32
  llvm.cond_br %c, ^after, ^end
^after:
  %0 = llvm.load volatile %at : !llvm.ptr<3> -> i32
  llvm.br ^end
^end:
  llvm.return %other : i32
}
