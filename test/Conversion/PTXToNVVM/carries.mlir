// RUN: ptx-opt %s --convert-ptx-to-nvvm | FileCheck %s
// RUN: ptx-opt %s --convert-to-llvm | FileCheck %s

// CHECK-LABEL: @four_limbs
// CHECK: "add.cc.u32 $0, $5, $6;\0A\09addc.cc.u32 $1, $7, $8;\0A\09addc.cc.u32 $2, $9, $10;\0A\09addc.cc.u32 $3, $11, $12;\0A\09addc.u32 $4, 0, 0;", "=&r,=&r,=&r,=&r,=&r,
// CHECK-NOT: llvm.inline_asm
// CHECK: llvm.return
llvm.func @four_limbs(%a: i32, %b: i32) -> i1 {
  %sum:4, %carry = ptx.add_with_carry [%a, %b, %a, %b], [%b, %a, %a, %b] : i32
  llvm.return %carry : i1
}

// The sum is needed before the reader of the flag, so the flag takes a register.
// CHECK-LABEL: @interrupted
// CHECK: "add.cc.u32 $0, $2, 1;\0A\09addc.u32 $1, 0, 0;"
// CHECK: "popc.b32
// CHECK: "{ .reg .b32 %tmp0; add.cc.u32 %tmp0, $1, -1;\0A\09addc.u32 $0, $2, 0; }"
llvm.func @interrupted(%a: i32) -> i32 {
  %low, %carry = ptx.add.cc "u32" %a, 1 : (i32) -> (i32, i1)
  %bits = ptx.popc "b32" %low : (i32) -> i32
  %high = ptx.addc "u32" %bits, 0 with %carry : (i32, i1) -> i32
  llvm.return %high : i32
}

// CHECK-LABEL: @interleaved
// CHECK: "add.cc.u32 $0, $2, 1;\0A\09addc.u32 $1, $0, 0;"
// CHECK: "sub.cc.u32 $0, $2, 2;\0A\09subc.u32 $1, $3, 0;"
llvm.func @interleaved(%a: i32) -> i32 {
  %0, %carry = ptx.add.cc "u32" %a, 1 : (i32) -> (i32, i1)
  %1, %borrow = ptx.sub.cc "u32" %a, 2 : (i32) -> (i32, i1)
  %2 = ptx.addc "u32" %0, 0 with %carry : (i32, i1) -> i32
  %3 = ptx.subc "u32" %2, 0 with %borrow : (i32, i1) -> i32
  llvm.return %3 : i32
}
