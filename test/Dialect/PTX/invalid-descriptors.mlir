// RUN: ptx-opt %s --split-input-file --verify-diagnostics

func.func @f(%a: i32) {
  // expected-error @below {{'stride_offset' must be a multiple of 16 from 0 to 262128; found 1000}}
  %d = ptx.wgmma_descriptor %a stride_offset(1000) swizzle(128) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'leading_offset' must be a multiple of 16 from 0 to 262128; found 262144}}
  %d = ptx.wgmma_descriptor %a stride_offset(128) leading_offset(262144) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{a matrix without 'swizzle' needs a 'leading_offset'}}
  %d = ptx.wgmma_descriptor %a stride_offset(128) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'swizzle' must be 0, 32, 64 or 128; found 16}}
  %d = ptx.wgmma_descriptor %a stride_offset(128) swizzle(16) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'atomicity' must be 16; found 32}}
  %d = ptx.wgmma_descriptor %a stride_offset(128) swizzle(128) atomicity(32) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'base_offset' must be 0 to 7; found 8}}
  %d = ptx.wgmma_descriptor %a stride_offset(128) swizzle(32) base_offset(8) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'base_offset' needs a 'swizzle'}}
  %d = ptx.wgmma_descriptor %a stride_offset(128) leading_offset(16) base_offset(1) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'atomicity' must be 16 unless 'swizzle' is 128}}
  %d = ptx.tcgen05_descriptor %a stride_offset(128) swizzle(64) atomicity(32) : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'leading_address' needs a 'swizzle' of 128}}
  %d = ptx.tcgen05_descriptor %a stride_offset(128) swizzle(64) leading_address(%a : i32) : i32
  return
}

// -----

func.func @f(%p: !llvm.ptr<1>) {
  // expected-error @below {{expected a shared address, pointer or variable, or an i32 or i64; found '!llvm.ptr<1>'}}
  %d = ptx.wgmma_descriptor %p stride_offset(256) swizzle(32) : !llvm.ptr<1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{the kind must be f16, tf32, f8f6f4, i8, mxf8f6f4, mxf4 or mxf4nvf4; found 'f61'}}
  %d = ptx.tcgen05_instruction_descriptor "f61" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16")
  return
}

// -----

func.func @f() {
  // expected-error @below {{unknown PTX type 'half'}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f32") a_type("half") b_type("f16")
  return
}

// -----

func.func @f() {
  // expected-error @below {{'a_type' must be tf32 for the kind 'tf32'; found f16}}
  %d = ptx.tcgen05_instruction_descriptor "tf32" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16")
  return
}

// -----

func.func @f() {
  // expected-error @below {{'d_type' must be f32 for factors of bf16}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f16") a_type("bf16") b_type("bf16")
  return
}

// -----

func.func @f() {
  // expected-error @below {{'m' must be 64 or 128 for the kind 'f16' and a 'cta_group' of 1; found 256}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(256) n(64)
      d_type("f32") a_type("f16") b_type("f16")
  return
}

// -----

func.func @f() {
  // expected-error @below {{'n' must be a multiple of 16 from 16 to 256}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(256) n(8)
      d_type("f32") a_type("f16") b_type("f16") cta_group(2)
  return
}

// -----

func.func @f() {
  // expected-error @below {{'n' must be 64, 128 or 256 with 'ws'; found 32}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(32) n(32)
      d_type("f32") a_type("f16") b_type("f16") ws
  return
}

// -----

func.func @f() {
  // expected-error @below {{'k' must be 16 here; found 32}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64) k(32)
      d_type("f32") a_type("f16") b_type("f16")
  return
}

// -----

func.func @f() {
  // expected-error @below {{'max_shift' needs 'ws'}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16") max_shift(8)
  return
}

// -----

func.func @f() {
  // expected-error @below {{there is no 'saturate' for the kind 'f16'}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16") saturate
  return
}

// -----

func.func @f() {
  // expected-error @below {{'sparsity_selector' needs 'sparse'}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16") sparsity_selector(1)
  return
}

// -----

func.func @f() {
  // expected-error @below {{there is no block scaling for the kind 'f16'}}
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16") scale_id_a(1)
  return
}

// -----

func.func @f() {
  // expected-error @below {{'n' must be a multiple of 16}}
  %d = ptx.tcgen05_instruction_descriptor "i8" m(128) n(40)
      d_type("s32") a_type("s8") b_type("u8")
  return
}

// -----

func.func @f() {
  // expected-error @below {{for a transposed B of 8 bits}}
  %d = ptx.tcgen05_instruction_descriptor "i8" m(128) n(8)
      d_type("s32") a_type("s8") b_type("u8") transpose_b
  return
}

// -----

func.func @f() {
  // expected-error @below {{no matrix can be negated for the kind 'i8'}}
  %d = ptx.tcgen05_instruction_descriptor "i8" m(128) n(64)
      d_type("s32") a_type("s8") b_type("u8") negate_a
  return
}

// -----

func.func @f() {
  // expected-error @below {{no matrix can be transposed for the kind 'mxf4'}}
  %d = ptx.tcgen05_instruction_descriptor "mxf4" m(128) n(64)
      d_type("f32") a_type("e2m1") b_type("e2m1") transpose_a
  return
}

// -----

func.func @f() {
  // expected-error @below {{'scale_type' must be ue8m0 for the kind 'mxf4'; found ue4m3}}
  %d = ptx.tcgen05_instruction_descriptor "mxf4" m(128) n(64)
      d_type("f32") a_type("e2m1") b_type("e2m1") scale_type("ue4m3")
  return
}

// -----

func.func @f() {
  // expected-error @below {{'scale_id_b' must be 0 or 2}}
  %d = ptx.tcgen05_instruction_descriptor "mxf4" m(128) n(64)
      d_type("f32") a_type("e2m1") b_type("e2m1") scale_id_b(1)
  return
}

// -----

func.func @f() {
  // expected-error @below {{'m' must be 128}}
  %d = ptx.tcgen05_instruction_descriptor "mxf4" m(64) n(64)
      d_type("f32") a_type("e2m1") b_type("e2m1")
  return
}
