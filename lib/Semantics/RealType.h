//===- RealType.h - Elements that are not integers ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_SEMANTICS_REALTYPE_H
#define PTX_LIB_SEMANTICS_REALTYPE_H

#include "Decoders.h"

#include <cmath>

namespace mlir::ptx::semantics {

inline double roundToInteger(double value, RoundingMode mode) {
  switch (mode) {
  case RoundingMode::TowardZero:
    return std::trunc(value);
  case RoundingMode::TowardNegative:
    return std::floor(value);
  case RoundingMode::TowardPositive:
    return std::ceil(value);
  default:
    return std::nearbyint(value);
  }
}

/// The value of a `.ue8m0`, which is nothing but an exponent.
inline double decodeScale(uint8_t bits) {
  return bits == 0xff ? std::nan("") : std::ldexp(1.0, bits - 127);
}

/// Reads and writes the elements of any type that is not an integer.
class RealType {
public:
  RealType(ModifierReader &modifiers, DataType type) : packing(type) {
    if (packing.element == "ue8m0")
      kind = Kind::Scale;
    else if (type == DataType::S2f6x2)
      kind = Kind::FixedPoint;
    else if (type == DataType::Ue5m3x2)
      kind = Kind::Unsigned;
    else
      format = getFloatFormat(modifiers, type);
    flushes = type == DataType::F32 && modifiers.take("ftz");
  }

  double read(Word word) const {
    if (kind == Kind::Scale)
      return decodeScale(word);
    if (kind == Kind::FixedPoint)
      return int8_t(word) / 64.0;
    if (kind == Kind::Unsigned)
      return format.decode(uint8_t(word));
    return format.decode(flushes ? format.flush(word) : word);
  }

  Word write(double value, RoundingMode rounding, bool staysFinite) const {
    if (kind == Kind::Scale)
      return writeScale(std::fabs(value), rounding, staysFinite);
    if (kind == Kind::FixedPoint)
      return std::isnan(value)
                 ? 127
                 : uint8_t(int(std::clamp(roundToInteger(value * 64, rounding),
                                          -128.0, 127.0)));
    if (kind == Kind::Unsigned)
      value = std::fabs(value);
    if (staysFinite) {
      double largest = format.decode(format.getLargest());
      value = std::clamp(value, -largest, largest);
    }
    Word word = format.encode(value, rounding);
    return flushes ? format.flush(word) : word;
  }

  Packing packing;
  /// The default is the format of `.ue5m3`, whose sign lies beyond its 8 bits.
  FloatFormat format{5, 3, FloatFormat::Specials::OnlyNaN};
  bool flushes;

private:
  static Word writeScale(double value, RoundingMode rounding,
                         bool staysFinite) {
    if (std::isnan(value))
      return 0xff;
    value = std::clamp(value, 0x1p-127, 0x1p128);
    int biased = std::ilogb(value) + 127;
    if (rounding == RoundingMode::TowardPositive && value > decodeScale(biased))
      ++biased;
    return staysFinite ? std::min(biased, 0xfe) : biased;
  }

  enum class Kind : uint8_t {
    Float,
    Unsigned,
    Scale,
    FixedPoint
  } kind = Kind::Float;
};

} // namespace mlir::ptx::semantics

#endif // PTX_LIB_SEMANTICS_REALTYPE_H
