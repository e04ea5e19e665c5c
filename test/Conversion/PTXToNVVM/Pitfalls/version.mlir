// RUN: ptx-opt %s --emit=nvptx -O3 | FileCheck %s
// RUN: %lower %s | %optimize | llc -mcpu=sm_120f -mattr=+ptx92 -o %t.ptx
// RUN: not FileCheck %s < %t.ptx

// LLVM does not know the version that this instruction needs.
// CHECK: .version 9.2
// CHECK: add.u8x4
module attributes {ptx.target = "sm_120f"} {
llvm.func @newer(%a: i32) -> i32 {
  %0 = ptx.add "u8x4" %a, %a : (i32, i32) -> i32
  llvm.return %0 : i32
}
}
