//===- Numbers.cpp - The number formats of PTX ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Semantics/Numbers.h"

#include "ptx/ISA/NumberFormat.h"
#include "llvm/ADT/APFloat.h"

#include <cmath>

namespace mlir::ptx::semantics {

using ISA::DataType;
using ISA::Elements;
using ISA::NumberFormat;
using llvm::bit_cast;

Word getLiteralBits(const ISA::Term &literal, DataType type) {
  if (type == DataType::Pred)
    return literal.value != 0;
  if (literal.kind == ISA::Term::Kind::Double && type == DataType::F32)
    return FloatFormat::of(type)->encode(bit_cast<double>(literal.value));
  return literal.value;
}

Packing::Packing(DataType type)
    : element(Elements::of(type).name), count(Elements::of(type).count),
      stride(ISA::getBitWidth(type) / count) {}

std::optional<IntegerFormat> IntegerFormat::of(DataType type) {
  const NumberFormat &format = Elements::of(type).format;
  bool isSigned = format.kind == NumberFormat::Kind::Signed;
  if (!isSigned && format.kind != NumberFormat::Kind::Unsigned)
    return std::nullopt;
  return IntegerFormat{format.integerWidth, isSigned};
}

std::optional<FloatFormat> FloatFormat::of(DataType type) {
  const NumberFormat &format = Elements::of(type).format;
  if (format.kind != NumberFormat::Kind::Float)
    return std::nullopt;
  Specials specials = format.hasInfinity ? Specials::InfinityAndNaN
                      : format.hasNaN    ? Specials::OnlyNaN
                                         : Specials::None;
  return FloatFormat{format.exponentWidth, format.fractionWidth, specials,
                     format.padding};
}

/// The exponent of the smallest subnormal value.
static int getMinExponent(const FloatFormat &format) {
  return 2 - (1 << (format.exponentWidth - 1)) - int(format.fractionWidth);
}

Word FloatFormat::getLargest() const {
  Word reserved = specials == Specials::InfinityAndNaN
                      ? Word(1) << fractionWidth
                      : Word(specials == Specials::OnlyNaN);
  return getNaN() - (reserved << padding);
}

/// Infinity, or the largest value if the format has none.
static Word getOverflow(const FloatFormat &format) {
  bool hasInfinity = format.specials == FloatFormat::Specials::InfinityAndNaN;
  return format.getLargest() + (Word(hasInfinity) << format.padding);
}

double FloatFormat::decode(Word word) const {
  if (isSingle())
    return bit_cast<float>(uint32_t(word));
  if (isDouble())
    return bit_cast<double>(word);

  Word magnitude = word & getNaN();
  double sign = word & getSignBit() ? -1 : 1;
  if (magnitude > getLargest())
    return magnitude == getOverflow(*this) ? sign * HUGE_VAL : std::nan("");
  int exponent = int(magnitude >> (fractionWidth + padding));
  Word significand = lowBits(magnitude >> padding, fractionWidth);
  if (exponent != 0) {
    significand |= Word(1) << fractionWidth;
    --exponent;
  }
  auto unit =
      bit_cast<double>(Word(1023 + getMinExponent(*this) + exponent) << 52);
  return sign * double(significand) * unit;
}

Word FloatFormat::encode(double value, RoundingMode mode) const {
  auto bits = bit_cast<Word>(value);
  if (isDouble())
    return bits;
  if (std::isnan(value))
    return getNaN();
  bool isNegative = std::signbit(value);
  if (std::isinf(value))
    return getOverflow(*this) | (isNegative ? getSignBit() : 0);
  int exponent = int(lowBits(bits >> 52, 11));
  return encode(isNegative, lowBits(bits, 52) | Word(exponent != 0) << 52,
                std::max(exponent, 1) - 1075, mode);
}

/// `rest` is the part that is cut off, as a fraction of 2^64.
static bool roundsAway(RoundingMode mode, bool isNegative, bool isOdd,
                       uint64_t rest) {
  constexpr uint64_t half = uint64_t(1) << 63;
  switch (mode) {
  case RoundingMode::NearestTiesToEven:
    return rest > half || (rest == half && isOdd);
  case RoundingMode::NearestTiesToAway:
    return rest >= half;
  case RoundingMode::TowardPositive:
    return rest != 0 && !isNegative;
  case RoundingMode::TowardNegative:
    return rest != 0 && isNegative;
  default:
    return false;
  }
}

Word FloatFormat::encode(bool isNegative, uint64_t significand, int exponent,
                         RoundingMode mode) const {
  Word sign = isNegative ? getSignBit() : 0;
  if (significand == 0)
    return sign;
  int minExponent = getMinExponent(*this);
  int top = exponent + int(llvm::Log2_64(significand));
  int unit = std::max(top - int(fractionWidth), minExponent);
  int cut = unit - exponent;

  uint64_t kept = 0, rest = 0;
  if (cut <= 0) {
    kept = significand << -cut;
  } else if (cut < 64) {
    kept = significand >> cut;
    rest = significand << (64 - cut);
  } else {
    rest = cut == 64 ? significand : 1;
  }
  kept += roundsAway(mode, isNegative, kept & 1, rest);

  // The implicit bit, and a carry out of the fraction, add to the exponent.
  Word magnitude = ((Word(unit - minExponent) << fractionWidth) + kept)
                   << padding;
  if (magnitude > getLargest())
    magnitude = roundsAway(mode, isNegative, true, ~uint64_t(0))
                    ? getOverflow(*this)
                    : getLargest();
  return sign | magnitude;
}

double fusedMultiplyAdd(double a, double b, double c, RoundingMode mode) {
  if (mode == RoundingMode::NearestTiesToEven)
    return std::fma(a, b, c);
  llvm::APFloat result(a);
  result.fusedMultiplyAdd(llvm::APFloat(b), llvm::APFloat(c), mode);
  return result.convertToDouble();
}

} // namespace mlir::ptx::semantics
