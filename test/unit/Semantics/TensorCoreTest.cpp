//===- TensorCoreTest.cpp - Products beside a plain statement -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Semantics/TensorCore.h"

#include "llvm/ADT/APFloat.h"
#include "gtest/gtest.h"

#include <cmath>
#include <random>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::semantics;
using ISA::DataType;
using llvm::APFloat;

namespace {
/// A subnormal value has the exponent of the least normal one.
struct Number {
  double value;
  int exponent;
};

struct Rule {
  unsigned groupSize;
  int alignedBits, sumBits, leastExponent;
  unsigned termSize = 1;
};

/// A product with random data.
struct Problem {
  Problem(const MatrixProduct &product, unsigned seed);

  std::vector<uint32_t> run(TensorCore core) const {
    std::vector<uint32_t> result = d;
    core.multiply(product, {a, b, result, codes, aScales, bScales});
    return result;
  }
  /// The column in which a stored element of A lies.
  unsigned getColumn(unsigned row, unsigned i) const;
  uint32_t computeFloat(const Rule &rule, unsigned row, unsigned column) const;
  uint32_t computeInteger(unsigned row, unsigned column) const;

  MatrixProduct product;
  std::vector<uint32_t> a, b, d;
  std::vector<uint8_t> codes, aScales, bScales;
};
} // namespace

static const llvm::fltSemantics &getSemantics(DataType type) {
  switch (type) {
  case DataType::F16:
    return APFloat::IEEEhalf();
  case DataType::Bf16:
    return APFloat::BFloat();
  case DataType::Tf32:
    return APFloat::FloatTF32();
  case DataType::E4m3:
  case DataType::Ue4m3:
    return APFloat::Float8E4M3FN();
  case DataType::E5m2:
    return APFloat::Float8E5M2();
  case DataType::E3m2:
    return APFloat::Float6E3M2FN();
  case DataType::E2m3:
    return APFloat::Float6E2M3FN();
  case DataType::E2m1:
    return APFloat::Float4E2M1FN();
  default:
    return APFloat::IEEEsingle();
  }
}

static Number makeNumber(double value, DataType type) {
  int least = APFloat::semanticsMinExponent(getSemantics(type));
  if (value == 0 || !std::isfinite(value))
    return {value, -1000};
  return {value, std::max(std::ilogb(value), least)};
}

static Number decode(uint32_t bits, DataType type) {
  if (type == DataType::Ue8m0)
    return {bits == 255 ? NAN : std::ldexp(1.0, int(bits) - 127),
            int(bits) - 127};
  const llvm::fltSemantics &format = getSemantics(type);
  bits = type == DataType::Tf32    ? bits >> 13
         : type == DataType::Ue4m3 ? bits & 127
                                   : bits;
  APFloat number(format,
                 APInt(32, bits).zextOrTrunc(APFloat::getSizeInBits(format)));
  return makeNumber(number.convertToDouble(), type);
}

static uint32_t encode(double value, DataType type) {
  if (std::isnan(value))
    return type == DataType::F16 ? 0x7fff : 0x7fffffff;
  APFloat number(value);
  bool isInexact = false;
  number.convert(getSemantics(type), APFloat::rmNearestTiesToEven, &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

static double cutOff(double value, int unit) {
  return std::ldexp(std::trunc(std::ldexp(value, -unit)), unit);
}

/// The rule of docs/tensor-cores.md for one group.
static double addGroup(ArrayRef<Number> terms, const Rule &rule,
                       DataType type) {
  int largest = rule.leastExponent;
  for (Number term : terms)
    largest = std::max(largest, term.exponent);
  double sum = 0;
  for (Number term : terms)
    sum += cutOff(term.value, largest - rule.alignedBits);
  if (type == DataType::F32)
    sum = cutOff(sum, makeNumber(sum, type).exponent - rule.sumBits);
  return decode(encode(sum, type), type).value;
}

unsigned Problem::getColumn(unsigned row, unsigned i) const {
  if (!product.isSparse)
    return i;
  if (product.aType == DataType::Tf32)
    return 2 * i + (codes[row * product.k / 2 + i] == 0b1110);
  unsigned size =
      product.isPackedFloat4 || product.aType == DataType::S4 ? 2 : 1;
  unsigned chunk = i / size / 2;
  unsigned code = codes[row * product.k / size / 4 + chunk];
  return (chunk * 4 + (i / size % 2 ? code / 4 : code % 4)) * size + i % size;
}

uint32_t Problem::computeFloat(const Rule &rule, unsigned row,
                               unsigned column) const {
  const MatrixProduct &p = product;
  unsigned depth = p.getStoredDepth();
  double sum = float(std::ldexp(decode(d[row * p.n + column], p.dType).value,
                                p.addendExponent));
  std::vector<Number> terms;
  for (unsigned i = 0; i < depth; ++i) {
    unsigned k = getColumn(row, i);
    Number x = decode(a[row * depth + i], p.aType);
    Number y = decode(b[k * p.n + column], p.bType);
    Number term{(p.negates ? -x.value : x.value) * y.value,
                rule.termSize == 1 ? x.exponent + y.exponent : 0};
    if (p.numScales) {
      unsigned block = k * p.numScales / p.k;
      for (uint8_t bits : {aScales[row * p.numScales + block],
                           bScales[block * p.n + column]}) {
        term.value *= decode(bits, p.scaleType).value;
        term.exponent += decode(bits, p.scaleType).exponent;
      }
    }
    if (i % rule.termSize == 0)
      terms.push_back(term);
    else
      terms.back().value += term.value;
    if ((i + 1) % rule.groupSize == 0 || i + 1 == depth) {
      terms.push_back(makeNumber(sum, p.dType));
      sum = addGroup(terms, rule, p.dType);
      terms.clear();
    }
  }
  return encode(sum, p.dType);
}

uint32_t Problem::computeInteger(unsigned row, unsigned column) const {
  auto extend = [](uint32_t bits, DataType type) -> int64_t {
    unsigned width = ISA::getBitWidth(type);
    return type == DataType::S8 || type == DataType::S4
               ? llvm::SignExtend64(bits, width)
               : bits % (1 << width);
  };
  unsigned depth = product.getStoredDepth();
  int64_t sum = int32_t(d[row * product.n + column]);
  for (unsigned i = 0; i < depth; ++i) {
    uint32_t x = a[row * depth + i];
    uint32_t y = b[getColumn(row, i) * product.n + column];
    if (product.aType != DataType::B1)
      sum += extend(x, product.aType) * extend(y, product.bType);
    else
      sum += llvm::popcount(product.usesXor ? x ^ y : x & y);
  }
  return product.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX)
                           : sum;
}

/// Floats of much the same size, among which are zeros and a few of any bits.
/// Some seeds centre them on the ends of the type's range.
static std::vector<uint32_t> makeElements(DataType type, size_t count,
                                          std::mt19937 &random) {
  std::vector<uint32_t> elements(count);
  std::generate(elements.begin(), elements.end(), std::ref(random));
  if (type == DataType::S32)
    for (uint32_t &element : elements)
      element = element % 2 ? element : INT32_MAX - 200 + element % 400;
  if (!FloatFormat::of(type))
    return elements;

  const llvm::fltSemantics &format = getSemantics(type);
  int least = APFloat::semanticsMinExponent(format);
  int greatest = APFloat::semanticsMaxExponent(format);
  int centres[] = {0, 0, 0, least, least / 2 - 4, greatest / 2, greatest - 4};
  int centre = centres[random() % std::size(centres)];
  bool hasAnyBits = random() % 4 == 0;
  unsigned zeros = random() % 4 == 0 ? 190 : 20;
  for (uint32_t &element : elements) {
    unsigned choice = random() % 200;
    if (choice == 199 && hasAnyBits)
      continue;
    double value = choice < zeros ? 0.0 * int32_t(element) : int32_t(element);
    int exponent = std::min(centre + int(random() % 8) - 4, greatest);
    element = encode(std::ldexp(value, exponent - 31), type)
              << (type == DataType::Tf32 ? 13 : 0);
  }
  return elements;
}

Problem::Problem(const MatrixProduct &product, unsigned seed)
    : product(product) {
  std::mt19937 random(seed);
  size_t m = product.m, n = product.n;
  a = makeElements(product.aType, m * product.getStoredDepth(), random);
  b = makeElements(product.bType, n * product.k, random);
  d = makeElements(product.dType, m * n, random);
  while (product.isSparse &&
         codes.size() < m * product.k / product.getSparseChunk())
    if (unsigned code = random() % 16; product.isValidSparseCode(code, false))
      codes.push_back(code);
  auto makeScale = [&] { return seed % 2 ? random() : 120 + random() % 12; };
  std::generate_n(back_inserter(aScales), m * product.numScales, makeScale);
  std::generate_n(back_inserter(bScales), n * product.numScales, makeScale);
}

/// The sizes leave the last rows and columns in a partly filled vector.
static MatrixProduct makeProduct(unsigned k, DataType a, DataType b,
                                 DataType d = DataType::F32) {
  return {9, 19, k, a, b, d};
}

/// Checks the dense and the sparse product at every level that the host has.
static void check(unsigned chip, MatrixFamily family, MatrixProduct product,
                  Rule rule = {}) {
  unsigned depth = product.k;
  for (unsigned seed = 0; seed < 40; ++seed) {
    product.isSparse = seed % 3 == 0 && product.aType != DataType::B1;
    product.k = product.isSparse ? 2 * depth : depth;
    product.negates = product.usesXor = seed % 5 == 0;
    product.saturates = seed % 2 == 0 && product.aType != DataType::B1;
    product.addendExponent = seed % 7 == 0 ? -3 : 0;
    Problem problem(product, seed);
    std::vector<uint32_t> expected;
    for (unsigned row = 0; row < product.m; ++row)
      for (unsigned column = 0; column < product.n; ++column)
        expected.push_back(product.dType == DataType::S32
                               ? problem.computeInteger(row, column)
                               : problem.computeFloat(rule, row, column));
    for (int level = 0; level <= int(getHostSimdLevel()); ++level) {
      std::vector<uint32_t> found =
          problem.run({chip, family, SimdLevel(level)});
      for (auto [index, bits] : llvm::enumerate(expected))
        ASSERT_EQ(found[index], bits)
            << "sm_" << chip << ", "
            << ISA::getName(ISA::getModifier(product.aType)).str() << ", level "
            << level << ", seed " << seed << ", element " << index;
    }
  }
}

TEST(TensorCore, MultipliesWideFloats) {
  using T = DataType;
  for (auto [chip, rule] : {std::pair(70, Rule{4, 23, 23, -131}),
                            {86, {8, 24, 23, -132}},
                            {100, {16, 25, 23, -133}}}) {
    check(chip, MatrixFamily::Mma, makeProduct(16, T::F16, T::F16), rule);
    check(chip, MatrixFamily::Mma, makeProduct(32, T::Bf16, T::Bf16), rule);
    check(chip, MatrixFamily::Mma, makeProduct(22, T::Bf16, T::Bf16), rule);
    check(chip, MatrixFamily::Mma, makeProduct(16, T::F16, T::F16, T::F16),
          rule);
  }
  MatrixProduct tf32 = makeProduct(8, T::Tf32, T::Tf32);
  check(80, MatrixFamily::Mma, tf32, {4, 24, 23, -132});
  check(90, MatrixFamily::Wgmma, tf32, {8, 25, 23, -133});
  check(90, MatrixFamily::Wmma, tf32, {4, 25, 23, -133});
}

TEST(TensorCore, MultipliesNarrowFloats) {
  using T = DataType;
  for (T sum : {T::F32, T::F16}) {
    MatrixProduct bytes = makeProduct(32, T::E4m3, T::E5m2, sum);
    check(89, MatrixFamily::Mma, bytes, {16, 13, 13, -132});
    check(90, MatrixFamily::Wgmma, bytes, {32, 13, 13, -133});
    Rule blackwell{32, 25, 23, -133};
    check(100, MatrixFamily::Tcgen05, bytes, blackwell);
    check(120, MatrixFamily::Mma, makeProduct(32, T::E3m2, T::E2m3, sum),
          blackwell);
    check(120, MatrixFamily::Mma, makeProduct(32, T::E2m1, T::E4m3, sum),
          blackwell);
  }
}

TEST(TensorCore, ScalesBlocks) {
  MatrixProduct product = makeProduct(32, DataType::E5m2, DataType::E2m1);
  product.numScales = 1;
  product.scaleType = DataType::Ue8m0;
  check(120, MatrixFamily::Mma, product, {32, 25, 23, -133});

  product.k = 64;
  product.aType = DataType::E2m1;
  product.isPackedFloat4 = true;
  product.numScales = 2;
  check(120, MatrixFamily::Mma, product, {64, 35, 23, -139, 16});
  product.numScales = 4;
  product.scaleType = DataType::Ue4m3;
  check(100, MatrixFamily::Tcgen05, product, {64, 35, 23, -139, 16});
}

TEST(TensorCore, MultipliesIntegersAndBits) {
  using T = DataType;
  for (auto [a, b] : {std::pair(T::S8, T::U8), {T::S4, T::U4}, {T::B1, T::B1}})
    check(80, MatrixFamily::Mma, makeProduct(16, a, b, T::S32));
}

static uint32_t dot(TensorCore core, DataType type, ArrayRef<uint32_t> a,
                    ArrayRef<uint32_t> b, uint32_t d,
                    DataType sumType = DataType::F32) {
  MatrixProduct product{1, 1, unsigned(a.size()), type, type, sumType};
  core.multiply(product, {a, b, d});
  return d;
}

TEST(TensorCore, GivesSpecialValues) {
  TensorCore core(90, MatrixFamily::Mma);
  constexpr uint32_t one = 0x3f80, infinity = 0x7f80, minus = 0x8000;
  auto run = [&](uint32_t a, uint32_t b, uint32_t d) {
    return dot(core, DataType::Bf16, {a}, {b}, d << 16);
  };
  EXPECT_EQ(run(infinity, 0, one), 0x7fffffffU);
  EXPECT_EQ(run(infinity, one, infinity | minus), 0x7fffffffU);
  EXPECT_EQ(run(infinity, one | minus, one), 0xff800000U);
  EXPECT_EQ(run(0x7f00, 0x4000, 0), 0x7f800000U);
  EXPECT_EQ(run(1, one, 0), 0x00010000U);
  EXPECT_EQ(run(minus, one, minus), 0U);
  EXPECT_EQ(run(one | minus, one, one), 0U);
  // -2^-150 is within the aligned bits, but below every float.
  EXPECT_EQ(run(0x1a00 | minus, 0x1a00, 0), 0x80000000U);
}

TEST(TensorCore, HoldsTheLargestSumOfAGroup) {
  std::vector<uint32_t> factors(16, 0x3fff);
  double factor = 2 - 0x1p-10, addend = 2 - 0x1p-18;
  EXPECT_EQ(dot({90, MatrixFamily::Mma}, DataType::F16, factors, factors,
                encode(addend, DataType::F32)),
            encode(cutOff(16 * factor * factor + addend, -17), DataType::F32));
}

TEST(TensorCore, AddsTheAddendLastWhereBytesAreEmulated) {
  // A tensor core would cut 2^24 + 3 off; an ordinary addition rounds it.
  constexpr uint32_t one = 0x3c, three = 0x42, large = 0x4b800000;
  std::vector<uint32_t> a = {three, 0, 0, 0}, b = {one, 0, 0, 0};
  EXPECT_EQ(dot({90, MatrixFamily::Mma}, DataType::E5m2, a, b, large),
            large + 2);
  EXPECT_EQ(dot({120, MatrixFamily::Mma}, DataType::E5m2, a, b, large),
            large + 1);

  // 2048 + 1 + 1 is exact in one step, and 2048 if each 1 has its own.
  auto sumHalves = [&](ArrayRef<uint32_t> terms) {
    return dot({100, MatrixFamily::Mma}, DataType::E5m2, terms,
               std::vector<uint32_t>(8, one), 0, DataType::F16);
  };
  EXPECT_EQ(sumHalves({0x68, one, 0, 0, one, 0, 0, 0}), 0x6801U);
  EXPECT_EQ(sumHalves({0x68, one, one, 0, 0, 0, 0, 0}), 0x6800U);
}
