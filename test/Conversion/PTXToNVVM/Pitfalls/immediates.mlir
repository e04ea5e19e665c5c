// RUN: %lower %s | %optimize | %compile -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: ptx-opt %t.ptx --emit=none
// RUN: %lower %s | sed -E '/add.f16/s/"=h,h,h"/"=h,h,n"/' | %optimize | %compile \
// RUN:   | not ptx-opt --import-ptx 2>&1 | FileCheck %s --check-prefix=REFUSED

// A constant is a literal of the operand's type, if the operand takes one.
// CHECK: add.f32 %r{{[0-9]+}}, %r{{[0-9]+}}, 0f3F800000;
// CHECK: add.f16 %rs{{[0-9]+}}, %rs{{[0-9]+}}, %rs{{[0-9]+}};
// REFUSED: error: {{.*}}'add.f16'
llvm.func @constants(%at: !llvm.ptr<1>, %x: f32, %h: f16) {
  %bits = arith.constant 0x3f800000 : i32
  %0 = ptx.add "f32" %x, %bits : (f32, i32) -> f32
  llvm.store volatile %0, %at : f32, !llvm.ptr<1>
  %one = arith.constant 1.0 : f16
  %1 = ptx.add "f16" %h, %one : (f16, f16) -> f16
  llvm.store volatile %1, %at : f16, !llvm.ptr<1>
  llvm.return
}
