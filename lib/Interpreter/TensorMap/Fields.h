//===- Fields.h - The bits of an encoded tensor map -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// NVIDIA does not document this layout. It is the one that meta-pytorch/ptxv
// measured on the driver, and that ptxas's code for `tensormap.replace` writes.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_TENSORMAP_FIELDS_H
#define PTX_LIB_INTERPRETER_TENSORMAP_FIELDS_H

#include "ptx/Interpreter/TensorMap.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::ptx::interpreter::tensormap {

/// Bits of a map that lie within one of its 64-bit words.
struct Field {
  uint64_t get(ArrayRef<uint8_t> map) const {
    return (readWord(map) >> first % 64) & getMask();
  }
  /// Drops the bits of `value` that do not fit.
  void set(MutableArrayRef<uint8_t> map, uint64_t value) const {
    uint64_t others = readWord(map) & ~(getMask() << first % 64);
    llvm::support::endian::write64le(
        &map[getWordOffset()], others | (value & getMask()) << first % 64);
  }

  unsigned first, width;

private:
  size_t getWordOffset() const { return size_t(first / 64) * 8; }
  uint64_t getMask() const { return llvm::maskTrailingOnes<uint64_t>(width); }
  uint64_t readWord(ArrayRef<uint8_t> map) const {
    return llvm::support::endian::read64le(&map[getWordOffset()]);
  }
};

/// The bytes that a copy reads. The driver derives the others from these.
constexpr unsigned significantBytes = 64;

constexpr Field globalAddress{0, 64};
constexpr Field isIm2col{64, 1};
constexpr Field rankLessOne{68, 3};
constexpr Field typeCode{71, 4};
constexpr Field interleave{75, 2};
constexpr Field swizzleSpan{77, 2};
constexpr Field oobFill{79, 1};
constexpr Field isTF32{80, 1};
constexpr Field l2Promotion{81, 2};
constexpr Field swizzleAtom{83, 2};
/// A hint: the tensor has 128 KiB or more.
constexpr Field isLarge{85, 1};
constexpr Field isSwizzle96{86, 1};
constexpr Field reserved{87, 9};
/// Bits 4 to 35 and 36 to 39 of the stride of dimension `i + 1`.
constexpr Field strideLow(unsigned i) { return {96 + 32 * i, 32}; }
constexpr Field strideHigh(unsigned i) { return {224 + 4 * i, 4}; }
constexpr Field globalDimLessOne(unsigned i) { return {256 + 32 * i, 32}; }
constexpr Field elementStrideLessOne(unsigned i) { return {416 + 3 * i, 3}; }
constexpr Field boxDimLessOne(unsigned i) { return {440 + 8 * i, 8}; }

constexpr Field channelsLessOne = boxDimLessOne(0);
constexpr Field pixelsLessOne{480, 10};
// No source gives the places of these three, so they are our choice. The
// offsets of a corner share 16 bits, as those of the instruction do.
constexpr Field lowerCorner(unsigned i, unsigned count) {
  return {448 + 16 / count * i, 16 / count};
}
constexpr Field upperCorner(unsigned i, unsigned count) {
  return {464 + 16 / count * i, 16 / count};
}
/// 1 for Mode::Im2colWide and 2 for Mode::Im2colWide128.
constexpr Field wideMode{496, 2};

constexpr Field boxBytes{512, 64};
constexpr Field swizzleRepeat{576, 64};

void setGlobalStride(MutableArrayRef<uint8_t> map, unsigned i, uint64_t bytes);
/// These take the numbers of `tensormap.replace`, which differ from the
/// driver's.
void setElementType(MutableArrayRef<uint8_t> map, unsigned number);
void setSwizzleMode(MutableArrayRef<uint8_t> map, unsigned number);

} // namespace mlir::ptx::interpreter::tensormap

#endif // PTX_LIB_INTERPRETER_TENSORMAP_FIELDS_H
