//===- TensorMap.h - What a tensor copy knows of its tensor ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_TENSORMAP_H
#define PTX_INTERPRETER_TENSORMAP_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

#include <array>
#include <cstdint>

namespace mlir::ptx::interpreter {

/// The fields of a `CUtensorMap`. They have the names, and the enumerations
/// have the numbers, that `cuTensorMapEncodeTiled` gives them. Arrays start
/// with the innermost dimension, and entries beyond the rank are ignored.
struct TensorMap {
  static constexpr unsigned maxRank = 5;
  /// What the address of an encoded map is a multiple of.
  static constexpr unsigned alignment = 64;
  using Bytes = std::array<uint8_t, 128>;

  enum class Mode : uint8_t { Tiled, Im2col, Im2colWide, Im2colWide128 };
  // These are as wide as the driver's, so that `verify` sees any wrong number.
  // NOLINTBEGIN(performance-enum-size)
  enum class DataType : uint32_t {
    U8,
    U16,
    U32,
    S32,
    U64,
    S64,
    F16,
    F32,
    F64,
    BF16,
    F32Ftz,
    TF32,
    TF32Ftz,
    /// 4 bits, as dense in shared memory as in global memory.
    U4Align8,
    /// 4 or 6 bits. In shared memory, 16 elements are padded to 16 bytes.
    U4Align16,
    U6Align16
  };
  enum class Interleave : uint32_t { None, Bytes16, Bytes32 };
  enum class Swizzle : uint32_t {
    None,
    Bytes32,
    Bytes64,
    Bytes128,
    Bytes128Atom32,
    Bytes128Atom32Flip8,
    Bytes128Atom64,
    Bytes96
  };
  enum class L2Promotion : uint32_t { None, Bytes64, Bytes128, Bytes256 };
  enum class OobFill : uint32_t { Zero, NaN };
  // NOLINTEND(performance-enum-size)

  /// Applies the rules of the driver's manual. The error is a fault of the kind
  /// InvalidValue that names the field.
  llvm::Error verify() const;
  /// The bytes that the hardware reads, if the map is valid.
  llvm::Expected<Bytes> encode() const;
  /// The map in `bytes`, if it is valid. Like the hardware, this needs only the
  /// first 64 of them, and ignores the hints that libraries set and clear.
  static llvm::Expected<TensorMap> decode(ArrayRef<uint8_t> bytes);

  /// The size of an element in global memory.
  unsigned getElementBits() const;
  /// Whether shared memory has a byte for each element of 4 or 6 bits.
  bool isPadded() const {
    return dataType == DataType::U4Align16 || dataType == DataType::U6Align16;
  }
  bool isWide() const {
    return mode == Mode::Im2colWide || mode == Mode::Im2colWide128;
  }
  /// How many of each corner's offsets the mode uses.
  unsigned getNumCorners() const;
  /// The bytes within which the swizzle moves data; 0 if there is none.
  unsigned getSwizzleSpan() const;
  /// 0, 16 or 32.
  unsigned getInterleaveBytes() const {
    return 16 * static_cast<unsigned>(interleave);
  }

  Mode mode = Mode::Tiled;
  DataType dataType = DataType::U8;
  uint32_t rank = 0;
  uint64_t globalAddress = 0;
  /// In elements.
  std::array<uint64_t, maxRank> globalDim = {};
  /// In bytes. Entry `i` is that of dimension `i + 1`.
  std::array<uint64_t, maxRank - 1> globalStrides = {};
  std::array<uint32_t, maxRank> elementStrides = {1, 1, 1, 1, 1};
  Interleave interleave = Interleave::None;
  Swizzle swizzle = Swizzle::None;
  L2Promotion l2Promotion = L2Promotion::None;
  OobFill oobFill = OobFill::Zero;

  /// For the tiled mode only.
  std::array<uint32_t, maxRank> boxDim = {};

  /// For the im2col modes only. The corners are in the order W, H, D, and the
  /// wide modes use W alone.
  std::array<int32_t, maxRank - 2> lowerCorner = {}, upperCorner = {};
  uint32_t channelsPerPixel = 0, pixelsPerColumn = 0;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_TENSORMAP_H
