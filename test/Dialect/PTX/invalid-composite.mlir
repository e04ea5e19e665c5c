// RUN: ptx-opt %s --split-input-file --verify-diagnostics=only-expected

func.func @f(%i: i32) {
  // expected-error @below {{the operands must have the same number of limbs; found 2 and 1}}
  %0:3 = ptx.add_with_carry [%i, %i], [%i] : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected at least one limb}}
  %0 = ptx.sub_with_borrow [], [] : i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{a limb is an i32 or i64; found f32}}
  %0:2 = ptx.add_with_carry [%f], [%f] : f32
  return
}

// -----

func.func @f(%i: i32, %l: i64) {
  // expected-error @below {{all limbs must have the same type}}
  %0:2 = "ptx.add_with_carry"(%i, %l) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i32, i64) -> (i32, i1)
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{the result has 4 limbs; found 1}}
  %0 = "ptx.mul_wide"(%i, %i, %i, %i) : (i32, i32, i32, i32) -> i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{each factor must have two limbs}}
  %0:2 = ptx.mul_wide [%i], [%i] : i32
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{the mask must have at least one true lane}}
  ptx.masked_load "global.v4.b64" %p [false, false, false, false] : !llvm.ptr<1> -> i64
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{the mask must have at least one true lane}}
  "ptx.masked_load"(%p) <{modifiers = "global.v4.b64", mask = array<i1: false, false, false, false>}> : (!llvm.ptr<1>) -> ()
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{8 lanes of 32 bits or 4 of 64; found 4 of i32}}
  %0 = ptx.masked_load "global.v4.b32" %p [true, false, false, false] : !llvm.ptr<1> -> i32
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{'ld.global.v4.b32' has fewer}}
  %0 = ptx.masked_load "global.v4.b32" %p [true, false, false, false] : !llvm.ptr<1> -> i64
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{expected the modifiers of a load}}
  %0 = ptx.masked_load "v4.b64; trap" %p [true, false, false, false] : !llvm.ptr<1> -> i64
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{must be a generic address; found a global address}}
  %0 = ptx.masked_load "v4.b64" %p [true, false, false, false] : !llvm.ptr<1> -> i64
  return
}

// -----

func.func @f(%l: i64) {
  // expected-error @below {{in an address space of NVVM; found i64}}
  %0 = ptx.reinterpret_pointer %l : i64 to !llvm.ptr
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{the pointers must have the same width; found 64 and 32 bits}}
  %0 = ptx.reinterpret_pointer %p : !llvm.ptr<1> to !llvm.ptr<6>
  return
}

// -----

func.func @f(%i: i32, %l: i64) {
  // expected-error @below {{the base must be an '!llvm.ptr' or an i64; found i32}}
  %0 = ptx.load_element %i[%l] : i32 -> i32
  return
}

// -----

func.func @f(%l: i64, %p: !llvm.ptr<1>) {
  // expected-error @below {{expected a type of 8, 16, 32 or 64 bits; found i1}}
  %0 = ptx.load_element %p[%l] : !llvm.ptr<1> -> i1
  return
}

// -----

func.func @f(%l: i64, %f: f32, %p: !llvm.ptr<1>) {
  // expected-error @below {{narrower than the value; found i16 for f32}}
  ptx.store_element %f, %p[%l] as i16 : f32, !llvm.ptr<1>
  return
}

// -----

func.func @f(%i: i32, %p: !llvm.ptr<1>) {
  // expected-error @below {{narrower than the value; found i64 for i32}}
  ptx.store_at_global_index %i, %p[x] as i64 : i32, !llvm.ptr<1>
  return
}

// -----

func.func @f(%i: i32, %l: i64, %c: !llvm.ptr<4>) {
  // expected-error @below {{the const space cannot be written}}
  ptx.store_element %i, %c[%l] : i32, !llvm.ptr<4>
  return
}

// -----

gpu.module @old [#nvvm.target<chip = "sm_90">] {
  gpu.func @f(%p: !llvm.ptr<1>) {
    // expected-error @below {{a 256-bit access}}
    %0 = ptx.masked_load "global.v4.b64" %p [true, false, false, false] : !llvm.ptr<1> -> i64
    gpu.return
  }
}
