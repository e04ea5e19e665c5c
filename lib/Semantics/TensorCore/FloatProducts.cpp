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

struct alignas(64) SumStrip {
  Floats values;
  /// The exponents to which the current group is aligned.
  Ints largest;
};

/// The factors of one row of A and one strip of B.
template <bool IsSparse>
struct Factors {
  LLVM_ATTRIBUTE_ALWAYS_INLINE const DecodedStrip &getB(size_t i) const {
    return b[IsSparse ? columns[i] : i];
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE Floats getProducts(size_t i) const {
    return getB(i).values * aValues[i];
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE Ints getExponents(size_t i) const {
    return getB(i).exponents + aExponents[i];
  }

  /// Those of the row that is `count` rows further down.
  LLVM_ATTRIBUTE_ALWAYS_INLINE Factors skipRows(size_t count) const {
    Factors later = *this;
    later.aValues += count * depth;
    later.aExponents += count * depth;
    later.columns += IsSparse ? count * depth : 0;
    later.aScales += count * numScales;
    return later;
  }

  unsigned depth, numScales;
  const float *aValues;
  const int32_t *aExponents;
  const uint16_t *columns;
  const DecodedStrip *b;
  const Scale *aScales;
  const ScaleStrip *bScales;
};

/// How the groups of one product are added.
struct Summation : Accumulation {
  int getLeastSumExponent() const { return hasHalfSums ? -14 : -126; }

  bool hasHalfSums;
  /// The whole depth if there are no scale factors.
  unsigned productsPerScale;
  SimdLevel level;
};
} // namespace

/// The largest exponents of the group of products that starts at `first`, and
/// of `sums`. A group of zeros may be aligned to any exponent, and gets 0.
template <unsigned GroupSize, bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static Ints
findLargestExponents(const Summation &rule, const Factors<IsSparse> &factors,
                     size_t first, Floats sums) {
  Ints largest = getExponents(sums, rule.getLeastSumExponent());
#pragma GCC unroll 32
  for (size_t i = 0; i < GroupSize; ++i)
    largest = max(largest, factors.getExponents(first + i));
  return largest < zeroExponent / 2 ? splat(0) : largest;
}

/// While the largest exponent is within this of zero, no product overflows a
/// float, and one that underflows is cut off whole anyway.
constexpr int floatExponentLimit = 100;

template <unsigned GroupSize, bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static Floats
addInFloats(const Summation &rule, const Factors<IsSparse> &factors,
            size_t first, Floats sums, Ints largest) {
  Floats toUnits = getFloatPowers(rule.alignedBits - largest);
  Doubles total = toDoubles(__builtin_convertvector(sums * toUnits, Ints));
  // A product is less than 2^27 units, so an integer holds 16 of them.
  constexpr unsigned batch = std::min(GroupSize, 16U);
#pragma GCC unroll 2
  for (size_t start = 0; start < GroupSize; start += batch) {
    Ints units = {};
#pragma GCC unroll 16
    for (size_t i = 0; i < batch; ++i)
      units += __builtin_convertvector(
          factors.getProducts(first + start + i) * toUnits, Ints);
    total += toDoubles(units);
  }
  Floats fromUnits = getFloatPowers(largest - rule.alignedBits);
  return rule.hasHalfSums ? roundSumsToHalves(total * toDoubles(fromUnits))
                          : cutNormalSums(total, rule.sumBits) * fromUnits;
}

template <bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static ScaleStrip
getScales(const Summation &rule, const Factors<IsSparse> &factors, unsigned i) {
  if (factors.numScales == 0)
    return {Doubles{} + 1.0, splat(0)};
  const Scale &a = factors.aScales[i / rule.productsPerScale];
  const ScaleStrip &b = factors.bScales[i / rule.productsPerScale];
  return {b.values * a.value, b.exponents + a.exponent};
}

template <bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static Doubles
getTerms(const Summation &rule, const Factors<IsSparse> &factors,
         size_t first) {
  if (rule.termSize == 1)
    return toDoubles(factors.getB(first).values) *
           double(factors.aValues[first]);
  // Only `.e2m1` comes here, and a float holds its sums exactly.
  Floats terms = {};
  for (size_t i = first; i < first + rule.termSize; ++i)
    terms += factors.getProducts(i);
  return toDoubles(terms);
}

/// Adds any group. Infinities and NaN pass through the host's arithmetic.
template <bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
addInDoubles(const Summation &rule, const Factors<IsSparse> &factors,
             unsigned begin, unsigned end, SumStrip &strip) {
  Floats sums = strip.values;
  Ints largest = max(getExponents(sums, rule.getLeastSumExponent()),
                     splat(rule.leastExponent));
  unsigned run = std::min(rule.productsPerScale, end - begin);
  for (unsigned first = begin; first < end; first += run) {
    // Terms of several products have only their scale factors' exponents.
    Ints exponents = splat(rule.termSize == 1 ? zeroExponent : 0);
    for (size_t i = first; rule.termSize == 1 && i < first + run; ++i)
      exponents = max(exponents, factors.getExponents(i));
    largest =
        max(largest, exponents + getScales(rule, factors, first).exponents);
  }
  // Only a group that is not finite goes beyond this.
  largest = min(largest, splat(512));

  Doubles toUnits = getDoublePowers(rule.alignedBits - largest);
  // Adding zero makes a sum of zeros positive.
  Doubles total = truncate(toDoubles(sums) * toUnits) + 0.0;
  for (unsigned first = begin; first < end; first += run) {
    Doubles scales = getScales(rule, factors, first).values * toUnits;
    for (size_t i = first; i < first + run; i += rule.termSize)
      total += truncate(getTerms(rule, factors, i) * scales);
  }
  total *= getDoublePowers(largest - rule.alignedBits);
  strip.values = rule.hasHalfSums ? roundSumsToHalves(total)
                                  : cutSums(total, rule.sumBits);
}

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

/// Adds the group that starts at `first` to the sums of several rows. Each step
/// of one sum waits for the last, so the host overlaps those of different rows.
/// With a `GroupSize` of 0, the group is added in doubles.
template <unsigned GroupSize, bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
addGroup(const Summation &rule, const Factors<IsSparse> &factors,
         unsigned first, MutableArrayRef<SumStrip> rows) {
  if constexpr (GroupSize != 0) {
    Ints extreme = {};
    for (auto [i, row] : llvm::enumerate(rows)) {
      row.largest = findLargestExponents<GroupSize>(rule, factors.skipRows(i),
                                                    first, row.values);
      extreme = max(extreme, max(row.largest, -row.largest));
    }
    if (LLVM_LIKELY(!holdsAnywhere(extreme > floatExponentLimit))) {
      for (auto [i, row] : llvm::enumerate(rows))
        row.values = addInFloats<GroupSize>(rule, factors.skipRows(i), first,
                                            row.values, row.largest);
      return;
    }
  }
  auto add = vectorize<addInDoubles<IsSparse>>(rule.level);
  unsigned end = std::min(first + rule.groupSize, factors.depth);
  // Passing a copy lets the compiler keep the rule in registers.
  for (auto [i, row] : llvm::enumerate(rows))
    add(Summation(rule), factors.skipRows(i), first, end, row);
}

template <unsigned GroupSize, bool IsSparse>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
multiplyStrips(const MatrixProduct &product, const MatrixTiles &tiles,
               ArrayRef<uint16_t> columns, Summation rule) {
  size_t m = product.m, n = product.n;
  StripDecoder bDecoder(*FloatFormat::of(product.bType));
  StripDecoder halfDecoder(FloatFormat{5, 10});
  Floats addendScale = getFloatPowers(splat(product.addendExponent));

  DecodedA a(product, tiles);
  SmallVector<DecodedStrip, 128> b;
  SmallVector<ScaleStrip, 8> bScales;
  b.resize_for_overwrite(product.k);
  for (size_t first = 0; first < n; first += stripWidth) {
    const uint32_t *bRow = &tiles.b[first];
    for (auto [i, strip] : llvm::enumerate(b))
      strip = bDecoder.decode(loadStrip(bRow + i * n, n - first));
    if (product.numScales)
      decodeScaleStrips(product, tiles.bScales, first, bScales);
    Factors<IsSparse> factors{product.getStoredDepth(), product.numScales,
                              a.values.data(),          a.exponents.data(),
                              columns.data(),           b.data(),
                              a.scales.data(),          bScales.data()};

    std::array<SumStrip, 8> storage;
    for (size_t top = 0; top < m; top += storage.size()) {
      MutableArrayRef<SumStrip> rows(storage.data(),
                                     std::min(storage.size(), m - top));
      uint32_t *d = &tiles.d[top * n + first];
      for (auto [i, row] : llvm::enumerate(rows)) {
        Bits addends = loadStrip(d + i * n, n - first);
        row.values =
            addendScale * (rule.hasHalfSums ? halfDecoder.decode(addends).values
                                            : Floats(addends));
      }
      for (unsigned i = 0; i < factors.depth; i += rule.groupSize)
        addGroup<GroupSize>(rule, factors.skipRows(top), i, rows);
      for (auto [i, row] : llvm::enumerate(rows))
        storeStrip(d + i * n, n - first,
                   rule.hasHalfSums ? encodeHalves(row.values)
                                    : encodeSingles(row.values));
    }
  }
}

template <bool IsSparse>
static auto chooseKernel(unsigned groupSize, SimdLevel level) {
  switch (groupSize) {
  case 4:
    return vectorize<multiplyStrips<4, IsSparse>>(level);
  case 8:
    return vectorize<multiplyStrips<8, IsSparse>>(level);
  case 16:
    return vectorize<multiplyStrips<16, IsSparse>>(level);
  case 32:
    return vectorize<multiplyStrips<32, IsSparse>>(level);
  default:
    return vectorize<multiplyStrips<0, IsSparse>>(level);
  }
}

void multiplyFloats(const MatrixProduct &product, const MatrixTiles &tiles,
                    ArrayRef<uint16_t> columns, const Accumulation &rule,
                    SimdLevel level) {
  assert((product.numScales || rule.termSize == 1) &&
         "packed 4-bit factors need scale factors");
  unsigned depth = product.getStoredDepth();
  assert(depth != 0 && "a product needs factors");
  Summation summation{rule, product.dType == DataType::F16,
                      depth / std::max(product.numScales, 1U), level};
  summation.groupSize = std::min(rule.groupSize, depth);
  bool isRegular = !product.numScales && depth % summation.groupSize == 0;
  unsigned groupSize = isRegular ? summation.groupSize : 0;
  auto multiply = product.isSparse ? chooseKernel<true>(groupSize, level)
                                   : chooseKernel<false>(groupSize, level);
  multiply(product, tiles, columns, summation);
}

} // namespace mlir::ptx::semantics::tensor
