//===- TensorCore.h - Matrix products, exact to the bit -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SEMANTICS_TENSORCORE_H
#define PTX_SEMANTICS_TENSORCORE_H

#include "ptx/Semantics/Numbers.h"
#include "ptx/Semantics/Simd.h"

namespace mlir::ptx::semantics {

/// The instructions that reach a tensor core.
enum class MatrixFamily : uint8_t { Mma, Wmma, Wgmma, Tcgen05 };

/// What an instruction says of `D = A * B + D`, apart from the data.
struct MatrixProduct {
  /// A is `m` by `k` and B is `k` by `n`. For a sparse A, `k` counts the zeros
  /// too. For `.b1`, it counts words of 32 bits.
  unsigned m = 0, n = 0, k = 0;
  ISA::DataType aType = ISA::DataType::None, bType = ISA::DataType::None;
  /// `.f16`, `.f32` or `.s32`.
  ISA::DataType dType = ISA::DataType::None;

  /// Floating point: the product is negated, and D is first multiplied by
  /// `2^addendExponent`.
  bool negates = false;
  int addendExponent = 0;
  /// Integers other than `.b1`: the result is clamped and does not wrap.
  bool saturates = false;
  /// `.b1`: bits are combined by `.xor` and not by `.and`.
  bool usesXor = false;

  /// Only half of the elements of A are stored.
  bool isSparse = false;
  /// The kind is `.mxf4` or `.mxf4nvf4`, in which a byte holds two elements.
  bool isPackedFloat4 = false;
  /// How many scale factors a row of A, and a column of B, has. Each serves an
  /// equal part of `k`.
  unsigned numScales = 0;
  /// `.ue8m0`, `.ue4m3` or `.ue5m3`.
  ISA::DataType scaleType = ISA::DataType::None;

  /// The length of a row of A as it is stored.
  unsigned getStoredDepth() const { return isSparse ? k / 2 : k; }
  /// How many columns of a sparse A one code of the metadata describes: 2 for
  /// `.tf32`, 8 where a byte holds two elements, and otherwise 4.
  unsigned getSparseChunk() const;
  /// Whether four bits of metadata have a meaning. With `mustBeOrdered`, their
  /// two indices must also increase.
  bool isValidSparseCode(unsigned code, bool mustBeOrdered) const;
};

/// The data of a product. Every matrix is row-major without gaps. An element
/// has a word of its own and lies at its low end; the bits above it are
/// ignored, and are zero in results.
struct MatrixTiles {
  /// `m` by `getStoredDepth()`.
  ArrayRef<uint32_t> a;
  /// `k` by `n`.
  ArrayRef<uint32_t> b;
  /// `m` by `n`: the addend, which the result replaces.
  MutableArrayRef<uint32_t> d;
  /// `m` by `k / getSparseChunk()` valid codes, if A is sparse.
  ArrayRef<uint8_t> sparseCodes = {};
  /// `m` by `numScales`, and `numScales` by `n`.
  ArrayRef<uint8_t> aScales = {}, bScales = {};
};

/// The tensor core of one chip, as one family of instructions uses it.
/// docs/tensor-cores.md describes the model.
class TensorCore {
public:
  /// `chip` is 90 for sm_90 and sm_90a.
  TensorCore(unsigned chip, MatrixFamily family,
             SimdLevel level = getHostSimdLevel())
      : chip(chip), family(family), level(level) {}

  /// Needs the DefaultFloatEnvironment. The columns of D are computed 16 at a
  /// time, so a narrow product is faster if the caller transposes it.
  void multiply(const MatrixProduct &product, const MatrixTiles &tiles) const;

private:
  unsigned chip;
  MatrixFamily family;
  SimdLevel level;
};

/// One of the four products of an `mma.m8n8k4` of `.f16`. From sm_80 on, the
/// tensor cores lack this shape, and ordinary arithmetic stands in.
void multiplyQuadPair(unsigned chip, const MatrixProduct &product,
                      const MatrixTiles &tiles);

/// `D = A * B + D` for `.f64`, which every chip computes as a chain of fused
/// multiply-adds. The matrices hold bits, and only the product's sizes are
/// read.
void multiplyDoubles(const MatrixProduct &product, ArrayRef<Word> a,
                     ArrayRef<Word> b, MutableArrayRef<Word> d,
                     RoundingMode mode);

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_TENSORCORE_H
