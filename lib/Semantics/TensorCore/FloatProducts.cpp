//===- FloatProducts.cpp - Floating-point products ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each lane of a vector computes one element of D. Factors have at most 11
// significant bits, so the host multiplies them exactly. Scaling a product so
// that the last kept bit is the unit, and dropping its fraction, then aligns it
// as the hardware does.
//
//===----------------------------------------------------------------------===//

#include "FloatStrips.h"

namespace mlir::ptx::semantics::tensor {

using ISA::DataType;

namespace {
struct Scale {
  double value;
  int exponent;
};

struct ScaleStrip {
  Doubles values;
  Ints exponents;
};

/// The factors of one row of A and one strip of B.
template <bool IsSparse>
struct Factors {
  LLVM_ATTRIBUTE_ALWAYS_INLINE const DecodedStrip &getB(unsigned i) const {
    return b[IsSparse ? columns[i] : i];
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE Ints getExponents(unsigned i) const {
    return getB(i).exponents + aExponents[i];
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE Ints getLargestExponents(unsigned begin,
                                                        unsigned end) const {
    Ints largest = splat(zeroExponent);
#pragma GCC unroll 4
    for (unsigned i = begin; i < end; ++i)
      largest = max(largest, getExponents(i));
    return largest;
  }

  const float *aValues;
  const int32_t *aExponents;
  const uint16_t *columns;
  const DecodedStrip *b;
  /// Null if the product has no scale factors.
  const Scale *aScales;
  const ScaleStrip *bScales;
};

/// Adds groups of products to a strip of sums.
struct Adder {
  template <typename Factors>
  LLVM_ATTRIBUTE_ALWAYS_INLINE Floats addGroup(const Factors &factors,
                                               unsigned begin, unsigned end,
                                               Floats sums) const {
    if (factors.aScales)
      return addInDoubles(factors, begin, end, sums);
    Ints largest = max(factors.getLargestExponents(begin, end),
                       getExponents(sums, leastSumExponent));
    // A group of zeros may be aligned to any exponent.
    largest = largest < zeroExponent / 2 ? splat(0) : largest;
    if (LLVM_UNLIKELY(holdsAnywhere(Bits(largest + 100) > 200)))
      return addInDoubles(factors, begin, end, sums);
    return addInFloats(factors, begin, end, sums, largest);
  }

  /// With a largest exponent from -100 to 100, no product overflows a float,
  /// and one that underflows is cut off whole in any case.
  template <typename Factors>
  LLVM_ATTRIBUTE_ALWAYS_INLINE Floats addInFloats(const Factors &factors,
                                                  unsigned begin, unsigned end,
                                                  Floats sums,
                                                  Ints largest) const {
    Floats toUnits = getFloatPowers(rule.alignedBits - largest);
    Doubles total = toDoubles(__builtin_convertvector(sums * toUnits, Ints));
    // A product is less than 2^27 units, so an integer holds 16 of them.
    for (; begin < end; begin += 16) {
      Ints units = {};
#pragma GCC unroll 4
      for (unsigned i = begin, last = std::min(begin + 16, end); i < last; ++i)
        units += __builtin_convertvector(
            factors.getB(i).values * factors.aValues[i] * toUnits, Ints);
      total += toDoubles(units);
    }
    Floats fromUnits = getFloatPowers(largest - rule.alignedBits);
    if (hasHalfSums)
      return roundSumsToHalves(total * toDoubles(fromUnits));
    return cutNormalSums(total, rule.sumBits) * fromUnits;
  }

  /// The general case. Infinities and NaN pass through the host's arithmetic.
  template <typename Factors>
  LLVM_ATTRIBUTE_ALWAYS_INLINE Floats addInDoubles(const Factors &factors,
                                                   unsigned begin, unsigned end,
                                                   Floats sums) const {
    Ints largest =
        max(getExponents(sums, leastSumExponent), splat(rule.leastExponent));
    unsigned run = std::min(productsPerScale, end - begin);
    for (unsigned i = begin; i < end; i += run) {
      // Terms of several products have only their scale factors' exponents.
      Ints exponents = rule.termSize == 1
                           ? factors.getLargestExponents(i, i + run)
                           : splat(0);
      largest = max(largest, exponents + getScales(factors, i).exponents);
    }
    largest = min(largest, splat(512));

    Doubles toUnits = getDoublePowers(rule.alignedBits - largest);
    Doubles total = truncate(toDoubles(sums) * toUnits) + 0.0;
    for (; begin < end; begin += run) {
      Doubles scales = getScales(factors, begin).values * toUnits;
      for (unsigned i = begin; i < begin + run; i += rule.termSize)
        total += truncate(getTerms(factors, i) * scales);
    }
    total *= getDoublePowers(largest - rule.alignedBits);
    return hasHalfSums ? roundSumsToHalves(total)
                       : cutSums(total, rule.sumBits);
  }

  template <typename Factors>
  LLVM_ATTRIBUTE_ALWAYS_INLINE Doubles getTerms(const Factors &factors,
                                                unsigned first) const {
    if (rule.termSize == 1)
      return toDoubles(factors.getB(first).values) *
             double(factors.aValues[first]);
    // Only `.e2m1` comes here, and a float holds its sums exactly.
    Floats terms = {};
    for (unsigned i = first; i < first + rule.termSize; ++i)
      terms += factors.getB(i).values * factors.aValues[i];
    return toDoubles(terms);
  }

  template <typename Factors>
  LLVM_ATTRIBUTE_ALWAYS_INLINE ScaleStrip getScales(const Factors &factors,
                                                    unsigned i) const {
    if (!factors.aScales)
      return {Doubles{} + 1.0, splat(0)};
    const Scale &a = factors.aScales[i / productsPerScale];
    const ScaleStrip &b = factors.bScales[i / productsPerScale];
    return {b.values * a.value, b.exponents + a.exponent};
  }

  Accumulation rule;
  bool hasHalfSums;
  int leastSumExponent;
  unsigned productsPerScale;
};
} // namespace

static Scale decodeScale(DataType type, uint8_t bits) {
  if (type == DataType::Ue8m0)
    return {bits == 0xff ? std::nan("") : std::ldexp(1.0, bits - 127),
            bits - 127};
  FloatFormat format{type == DataType::Ue4m3 ? 4U : 5U, 3,
                     FloatFormat::Specials::OnlyNaN};
  Word magnitude = bits & format.getNaN();
  int bias = (1 << (format.exponentWidth - 1)) - 1;
  return {format.decode(magnitude),
          magnitude ? std::max(int(magnitude >> 3), 1) - bias : zeroExponent};
}

/// The scale factors of the strip of B that starts at the column `first`.
static void decodeScaleStrips(const MatrixProduct &product,
                              ArrayRef<uint8_t> scales, size_t first,
                              SmallVectorImpl<ScaleStrip> &strips) {
  strips.assign(product.numScales, {});
  size_t width = std::min<size_t>(stripWidth, product.n - first);
  for (auto [i, strip] : llvm::enumerate(strips)) {
    for (size_t lane = 0; lane < width; ++lane) {
      Scale scale =
          decodeScale(product.scaleType, scales[i * product.n + first + lane]);
      strip.values[lane] = scale.value;
      strip.exponents[lane] = scale.exponent;
    }
  }
}

namespace {
/// All of A, decoded once for all strips.
struct DecodedA {
  LLVM_ATTRIBUTE_ALWAYS_INLINE DecodedA(const MatrixProduct &product,
                                        const MatrixTiles &tiles) {
    StripDecoder decoder(*FloatFormat::of(product.aType));
    size_t size = tiles.a.size();
    values.resize_for_overwrite(llvm::alignTo(size, stripWidth));
    exponents.resize_for_overwrite(values.size());
    for (size_t i = 0; i < size; i += stripWidth) {
      DecodedStrip strip = decoder.decode(loadStrip(&tiles.a[i], size - i));
      if (product.negates)
        strip.values = -strip.values;
      std::memcpy(&values[i], &strip.values, sizeof(Floats));
      std::memcpy(&exponents[i], &strip.exponents, sizeof(Ints));
    }
    for (uint8_t bits : tiles.aScales)
      scales.push_back(decodeScale(product.scaleType, bits));
  }

  SmallVector<float, 2048> values;
  SmallVector<int32_t, 2048> exponents;
  SmallVector<Scale, 64> scales;
};
} // namespace

template <bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
multiplyStrips(const MatrixProduct &product, const MatrixTiles &tiles,
               ArrayRef<uint16_t> columns, const Accumulation &rule) {
  size_t n = product.n;
  unsigned depth = product.getStoredDepth();
  bool hasHalfSums = product.dType == DataType::F16;
  Adder adder{rule, hasHalfSums, hasHalfSums ? -14 : -126,
              depth / std::max(product.numScales, 1U)};
  StripDecoder bDecoder(*FloatFormat::of(product.bType));
  StripDecoder halfDecoder(FloatFormat{5, 10});
  Floats addendScale = getFloatPowers(splat(product.addendExponent));

  DecodedA a(product, tiles);
  SmallVector<DecodedStrip, 128> b;
  SmallVector<ScaleStrip, 8> bScales;
  b.resize_for_overwrite(product.k);
  for (size_t first = 0; first < n; first += stripWidth) {
    for (size_t i = 0; i < product.k; ++i)
      b[i] = bDecoder.decode(loadStrip(&tiles.b[i * n + first], n - first));
    if (product.numScales)
      decodeScaleStrips(product, tiles.bScales, first, bScales);

    for (size_t row = 0; row < product.m; ++row) {
      Factors<IsSparse> factors{
          &a.values[row * depth],
          &a.exponents[row * depth],
          IsSparse ? &columns[row * depth] : nullptr,
          b.data(),
          product.numScales ? &a.scales[row * product.numScales] : nullptr,
          bScales.data()};
      uint32_t *d = &tiles.d[row * n + first];
      Bits addends = loadStrip(d, n - first);
      Floats sums =
          hasHalfSums ? halfDecoder.decode(addends).values : Floats(addends);
      sums *= addendScale;
      for (unsigned i = 0; i < depth; i += rule.groupSize)
        sums = adder.addGroup(factors, i, std::min(i + rule.groupSize, depth),
                              sums);
      storeStrip(d, n - first,
                 hasHalfSums ? encodeHalves(sums) : encodeSingles(sums));
    }
  }
}

void multiplyFloats(const MatrixProduct &product, const MatrixTiles &tiles,
                    ArrayRef<uint16_t> columns, const Accumulation &rule,
                    SimdLevel level) {
  assert((product.numScales || rule.termSize == 1) &&
         "packed 4-bit factors need scale factors");
  auto multiply = product.isSparse ? vectorize<multiplyStrips<true>>(level)
                                   : vectorize<multiplyStrips<false>>(level);
  multiply(product, tiles, columns, rule);
}

} // namespace mlir::ptx::semantics::tensor
