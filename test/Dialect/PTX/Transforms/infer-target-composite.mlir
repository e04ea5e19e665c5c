// A composite op needs what its instructions need.
// RUN: ptx-opt %s --split-input-file --ptx-infer-target --emit=none 2>&1 | FileCheck %s
// RUN: ptx-opt %s --split-input-file --ptx-expand --ptx-infer-target --emit=none 2>&1 | FileCheck %s

// CHECK: needs at least PTX 8.8 and sm_100
func.func @masked(%at: !llvm.ptr<1>) {
  %0 = ptx.masked_load "global.v4.b64" %at [true, false, false, false] : !llvm.ptr<1> -> i64
  return
}

// -----

// CHECK: needs at least PTX 4.3 and sm_20
func.func @long_limbs(%a: i64) {
  %0:2 = ptx.add_with_carry [%a], [%a] : i64
  return
}

// -----

// CHECK: needs at least PTX 3.0 and sm_20
func.func @product(%a: i32) {
  %0:4 = ptx.mul_wide [%a, %a], [%a, %a] : i32
  return
}

// -----

// CHECK: needs at least PTX 7.8 and sm_90
func.func @cluster(%at: !llvm.ptr<7>, %i: i64) {
  %0 = ptx.load_element %at[%i] : !llvm.ptr<7> -> i32
  return
}
