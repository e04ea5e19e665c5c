// RUN: split-file %s %t
// RUN: %lower %t/ours.mlir | %optimize | FileCheck %s
// RUN: %lower %t/separate.mlir | %optimize | not FileCheck %s

// The low sum is unused, but its carry is not.
// CHECK: add.cc.u32
// CHECK: addc.u32

//--- ours.mlir
llvm.func @high(%a: i32, %b: i32) -> i32 {
  %low, %carry = ptx.add.cc "u32" %a, %b : (i32, i32) -> (i32, i1)
  %high = ptx.addc "u32" 0, 0 with %carry : (i1) -> i32
  llvm.return %high : i32
}

//--- separate.mlir
llvm.func @high(%a: i32, %b: i32) -> i32 {
  %low = llvm.inline_asm {ptx.memory = "none"} "add.cc.u32 $0, $1, $2;", "=r,r,r" %a, %b : (i32, i32) -> i32
  %high = llvm.inline_asm {ptx.memory = "none"} "addc.u32 $0, 0, 0;", "=r" : () -> i32
  llvm.return %high : i32
}
