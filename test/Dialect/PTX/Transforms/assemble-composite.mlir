// REQUIRES: ptxas
// RUN: ptx-opt %s --emit=ptx -o %t.ptx && ptxas -arch=sm_80 %t.ptx -o %t.cubin
// RUN: FileCheck %s --input-file=%t.ptx
// RUN: ptx-opt %root/examples/classify.mlir --emit=ptx -o %t.ptx && ptxas -arch=sm_80 %t.ptx -o %t.cubin
// RUN: ptx-opt %root/test/Interpreter/Inputs/elements.mlir --emit=ptx -o %t.ptx && ptxas -arch=sm_100 %t.ptx -o %t.cubin

// A chain keeps its carry in the flag.
// CHECK: add.cc.u64
// CHECK-NEXT: addc.cc.u64
// CHECK-NEXT: addc.cc.u64
ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.kernel visible @k(%out: !llvm.ptr<1>, %a: i64, %b: i64) {
    %p:4 = ptx.mul_wide [%a, %b], [%b, %a] : i64
    %s:3, %carry = ptx.add_with_carry [%p#0, %p#1, %p#2], [%p#3, %a, %b] : i64
    %d:2, %borrow = ptx.sub_with_borrow [%s#0, %s#1], [%s#2, %a] with %carry : i64
    %flag = ptx.pred_to_int %borrow : i8
    ptx.store_at_global_index %flag, %out[x] : i8, !llvm.ptr<1>
    ptx.store_element %d#0, %out[%d#1] : i64, !llvm.ptr<1>
    ptx.end
  }
}
