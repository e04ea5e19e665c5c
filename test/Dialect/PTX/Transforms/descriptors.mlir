// Folding and expansion give the same bits, and the text reads back.
// RUN: ptx-opt %s | ptx-opt --canonicalize | FileCheck %s
// RUN: ptx-opt %s --emit-bytecode | ptx-opt --ptx-expand --canonicalize | FileCheck %s

// Constants that Triton 3.6 and CUTLASS write for tiles with a swizzle of 128 bytes.
// CHECK-LABEL: @matrix0(
// CHECK-NEXT: ptx.constant 4611686293305294848 : i64
func.func @matrix0() -> i64 {
  %at = arith.constant 0x0 : i32
  // 0x4000004000000000
  %d = ptx.wgmma_descriptor %at stride_offset(1024) leading_offset(0) swizzle(128)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix1(
// CHECK-NEXT: ptx.constant 4611686293305360384 : i64
func.func @matrix1() -> i64 {
  %at = arith.constant 0x0 : i32
  // 0x4000004000010000
  %d = ptx.wgmma_descriptor %at stride_offset(1024) swizzle(128)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix2(
// CHECK-NEXT: ptx.constant 4611686293305294850 : i64
func.func @matrix2() -> i64 {
  %at = arith.constant 0x20 : i32
  // 0x4000004000000002
  %d = ptx.wgmma_descriptor %at stride_offset(1024) leading_offset(0) swizzle(128)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix3(
// CHECK-NEXT: ptx.constant 4611756662049472512 : i64
func.func @matrix3() -> i64 {
  %at = arith.constant 0x0 : i32
  // 0x4000404000000000
  %d = ptx.tcgen05_descriptor %at stride_offset(1024) leading_offset(0) swizzle(128)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix4(
// CHECK-NEXT: ptx.constant 4611756662083026944 : i64
func.func @matrix4() -> i64 {
  %at = arith.constant 0x0 : i32
  // 0x4000404002000000
  %d = ptx.tcgen05_descriptor %at stride_offset(1024) leading_offset(8192) swizzle(128)
      : i32
  return %d : i64
}

// The rest are put together from the manual's tables.
// CHECK-LABEL: @matrix5(
// CHECK-NEXT: ptx.constant -9220557148575023105 : i64
func.func @matrix5() -> i64 {
  %at = arith.constant 0x7fff0 : i32
  // 0x800a00203fff3fff
  %d = ptx.wgmma_descriptor %at stride_offset(512) leading_offset(262128) swizzle(64) base_offset(5)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix6(
// CHECK-NEXT: ptx.constant -4611685949707845616 : i64
func.func @matrix6() -> i64 {
  %at = arith.constant 0x100 : i32
  // 0xc000001000010010
  %d = ptx.wgmma_descriptor %at stride_offset(256) swizzle(32)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix7(
// CHECK-NEXT: ptx.constant 34368126992 : i64
func.func @matrix7() -> i64 {
  %at = arith.constant 0x100 : i32
  // 0x0000000800800010
  %d = ptx.wgmma_descriptor %at stride_offset(128) leading_offset(2048)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix8(
// CHECK-NEXT: ptx.constant 70403112304656 : i64
func.func @matrix8() -> i64 {
  %at = arith.constant 0x100 : i32
  // 0x0000400800800010
  %d = ptx.tcgen05_descriptor %at stride_offset(128) leading_offset(2048)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix9(
// CHECK-NEXT: ptx.constant -4607674931289718784 : i64
func.func @matrix9() -> i64 {
  %at = arith.constant 0x0 : i32
  // 0xc00e401000010000
  %d = ptx.tcgen05_descriptor %at stride_offset(256) swizzle(32) base_offset(7)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix10(
// CHECK-NEXT: ptx.constant -9223301530671579136 : i64
func.func @matrix10() -> i64 {
  %at = arith.constant 0x0 : i32
  // 0x8000402000010000
  %d = ptx.tcgen05_descriptor %at stride_offset(512) swizzle(64)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix11(
// CHECK-NEXT: ptx.constant 2305913515396890624 : i64
func.func @matrix11() -> i64 {
  %at = arith.constant 0x0 : i32
  // 0x2000402000010000
  %d = ptx.tcgen05_descriptor %at stride_offset(512) swizzle(128) atomicity(32)
      : i32
  return %d : i64
}

// CHECK-LABEL: @matrix12(
// CHECK-NEXT: ptx.constant 4616260261681037376 : i64
func.func @matrix12() -> i64 {
  %at = arith.constant 0x400 : i32
  // 0x4010404000400040
  %d = ptx.tcgen05_descriptor %at stride_offset(1024) leading_address(%at : i32) swizzle(128)
      : i32
  return %d : i64
}

// Triton's, for products of 128 x 64 and 128 x 128.
// CHECK-LABEL: @product0(
// CHECK-NEXT: ptx.constant 135266320 : i32
func.func @product0() -> i32 {
  // 0x08100010
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16")
  return %d : i32
}

// CHECK-LABEL: @product1(
// CHECK-NEXT: ptx.constant 135331856 : i32
func.func @product1() -> i32 {
  // 0x08110010
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
      d_type("f32") a_type("f16") b_type("f16") transpose_b
  return %d : i32
}

// CHECK-LABEL: @product2(
// CHECK-NEXT: ptx.constant 136380432 : i32
func.func @product2() -> i32 {
  // 0x08210010
  %d = ptx.tcgen05_instruction_descriptor "f16" m(128) n(128)
      d_type("f32") a_type("f16") b_type("f16") transpose_b
  return %d : i32
}

// From the manual's tables.
// CHECK-LABEL: @product3(
// CHECK-NEXT: ptx.constant 272639120 : i32
func.func @product3() -> i32 {
  // 0x10402490
  %d = ptx.tcgen05_instruction_descriptor "f16" m(256) n(256)
      d_type("f32") a_type("bf16") b_type("bf16") negate_a cta_group(2)
  return %d : i32
}

// CHECK-LABEL: @product4(
// CHECK-NEXT: ptx.constant 67291408 : i32
func.func @product4() -> i32 {
  // 0x0402c910
  %d = ptx.tcgen05_instruction_descriptor "tf32" m(64) n(8)
      d_type("f32") a_type("tf32") b_type("tf32") transpose_a negate_b
  return %d : i32
}

// CHECK-LABEL: @product5(
// CHECK-NEXT: ptx.constant -1039137152 : i32
func.func @product5() -> i32 {
  // 0xc2100680
  %d = ptx.tcgen05_instruction_descriptor "f8f6f4" m(32) n(64)
      d_type("f16") a_type("e2m1") b_type("e5m2") max_shift(32) ws
  return %d : i32
}

// CHECK-LABEL: @product6(
// CHECK-NEXT: ptx.constant 134611119 : i32
func.func @product6() -> i32 {
  // 0x080600af
  %d = ptx.tcgen05_instruction_descriptor "i8" m(128) n(24) k(64)
      d_type("s32") a_type("s8") b_type("u8") saturate sparse sparsity_selector(3)
  return %d : i32
}

// CHECK-LABEL: @product7(
// CHECK-NEXT: ptx.constant 1753485712 : i32
func.func @product7() -> i32 {
  // 0x68841190
  %d = ptx.tcgen05_instruction_descriptor "mxf8f6f4" m(128) n(16)
      d_type("f32") a_type("e2m3") b_type("e3m2") scale_id_a(3) scale_id_b(1)
  return %d : i32
}

// CHECK-LABEL: @product8(
// CHECK-NEXT: ptx.constant -796392320 : i32
func.func @product8() -> i32 {
  // 0xd0880480
  %d = ptx.tcgen05_instruction_descriptor "mxf4" m(256) n(32) k(96)
      d_type("f32") a_type("e2m1") b_type("e2m1") scale_id_a(2) cta_group(2)
  return %d : i32
}

// CHECK-LABEL: @product9(
// CHECK-NEXT: ptx.constant 134349984 : i32
func.func @product9() -> i32 {
  // 0x080204a0
  %d = ptx.tcgen05_instruction_descriptor "mxf4nvf4" m(128) n(8)
      d_type("f32") a_type("e2m1") b_type("e2m1") scale_type("ue4m3") scale_id_b(2)
  return %d : i32
}
