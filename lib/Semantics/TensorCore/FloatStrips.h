//===- FloatStrips.h - Decoding and rounding in vectors -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_SEMANTICS_TENSORCORE_FLOATSTRIPS_H
#define PTX_LIB_SEMANTICS_TENSORCORE_FLOATSTRIPS_H

#include "Kernels.h"

#include <cmath>

namespace mlir::ptx::semantics::tensor {

/// Stand-in exponents. That of zero is never the largest of a group; that of an
/// infinity or NaN always is, even in a product with zero.
constexpr int zeroExponent = -4096, nonFiniteExponent = 16384;

/// A subnormal number has the exponent of the least normal one.
struct alignas(64) DecodedStrip {
  Floats values;
  Ints exponents;
};

LLVM_ATTRIBUTE_ALWAYS_INLINE Ints splat(int value) { return Ints{} + value; }
LLVM_ATTRIBUTE_ALWAYS_INLINE Ints max(Ints a, Ints b) { return a > b ? a : b; }
LLVM_ATTRIBUTE_ALWAYS_INLINE Ints min(Ints a, Ints b) { return a < b ? a : b; }

/// Whether a comparison holds in any lane.
LLVM_ATTRIBUTE_ALWAYS_INLINE bool holdsAnywhere(Ints comparison) {
  int any = 0;
  for (unsigned lane = 0; lane < stripWidth; ++lane)
    any |= comparison[lane];
  return any;
}

template <typename Vector>
LLVM_ATTRIBUTE_ALWAYS_INLINE Doubles toDoubles(Vector values) {
  return __builtin_convertvector(values, Doubles);
}

/// The exponents must be those of normal numbers.
LLVM_ATTRIBUTE_ALWAYS_INLINE Floats getFloatPowers(Ints exponents) {
  return Floats(Bits(exponents + 127) << 23);
}
LLVM_ATTRIBUTE_ALWAYS_INLINE Doubles getDoublePowers(Ints exponents) {
  return Doubles(__builtin_convertvector(exponents + 1023, Longs) << 52);
}

LLVM_ATTRIBUTE_ALWAYS_INLINE Doubles truncate(Doubles values) {
  for (unsigned lane = 0; lane < stripWidth; ++lane)
    values[lane] = std::trunc(values[lane]);
  return values;
}

/// Decodes any format of which a float holds every value.
class StripDecoder {
public:
  explicit StripDecoder(const FloatFormat &format)
      : fractionWidth(format.fractionWidth), padding(format.padding),
        signPosition(format.exponentWidth + fractionWidth + padding),
        bias((1 << (format.exponentWidth - 1)) - 1),
        largest(int(format.getLargest() >> padding)),
        infinity(format.specials == FloatFormat::Specials::InfinityAndNaN
                     ? largest + 1
                     : -1) {}

  LLVM_ATTRIBUTE_ALWAYS_INLINE DecodedStrip decode(Bits bits) const {
    auto magnitude = Ints((bits & ((1U << signPosition) - 1)) >> padding);
    Ints field = max(magnitude >> fractionWidth, splat(1));
    Ints significand = magnitude - ((field - 1) << fractionWidth);
    Floats values = __builtin_convertvector(significand, Floats) *
                    getFloatPowers(splat(-int(fractionWidth))) *
                    getFloatPowers(field - bias);
    Ints special =
        magnitude == infinity ? splat(0x7f800000) : splat(0x7fc00000);
    Ints exponents = magnitude == 0 ? splat(zeroExponent) : field - bias;
    return {Floats(Bits(magnitude > largest ? special : Ints(values)) |
                   bits >> signPosition << 31),
            magnitude > largest ? splat(nonFiniteExponent) : exponents};
  }

private:
  unsigned fractionWidth, padding, signPosition;
  /// `largest` and `infinity` are bit patterns without the sign and padding.
  int bias, largest, infinity;
};

/// The exponents of sums that are held as floats. `least` is that of the least
/// normal number of their own type.
LLVM_ATTRIBUTE_ALWAYS_INLINE Ints getExponents(Floats values, int least) {
  Ints magnitude = Ints(values) & INT32_MAX;
  Ints exponents = max((magnitude >> 23) - 127, splat(least));
  exponents = magnitude >= 0x7f800000 ? splat(nonFiniteExponent) : exponents;
  return magnitude == 0 ? splat(zeroExponent) : exponents;
}

/// Rounds towards zero, keeping `fractionBits`. The results must be zero or in
/// the range of normal floats.
LLVM_ATTRIBUTE_ALWAYS_INLINE Floats cutNormalSums(Doubles sums,
                                                  int fractionBits) {
  auto kept = int64_t(~uint64_t(0) << (52 - fractionBits));
  return __builtin_convertvector(Doubles(Longs(sums) & kept), Floats);
}

/// The same for any sums. Those beyond the range of floats become infinite.
LLVM_ATTRIBUTE_ALWAYS_INLINE Floats cutSums(Doubles sums, int fractionBits) {
  Doubles subnormal =
      truncate(sums * getDoublePowers(splat(126 + fractionBits))) *
      getDoublePowers(splat(-126 - fractionBits));
  Doubles magnitude = Doubles(Longs(sums) & INT64_MAX);
  return cutNormalSums(magnitude < 0x1p-126 ? subnormal : sums, fractionBits);
}

/// Rounds to the nearest `.f16` values.
LLVM_ATTRIBUTE_ALWAYS_INLINE Floats roundSumsToHalves(Doubles sums) {
  auto power = Doubles(Longs(sums) & int64_t(0x7ff) << 52);
  power = power < 0x1p-14 ? Doubles{} + 0x1p-14 : power;
  power = power > 0x1p16 ? Doubles{} + 0x1p16 : power;
  // Adding a number whose last bit is that of the result makes the host round.
  Doubles shifter = power * 0x1.8p42;
  Floats rounded = __builtin_convertvector(sums + shifter - shifter, Floats);
  Ints sign = Ints(__builtin_convertvector(sums, Floats)) & INT32_MIN;
  // Values from 2^16 on overflow on the way up.
  return Floats(Ints(rounded * 0x1p112F * 0x1p-112F) | sign);
}

/// A NaN becomes the canonical one.
LLVM_ATTRIBUTE_ALWAYS_INLINE Bits encodeSingles(Floats values) {
  return Bits((Ints(values) & INT32_MAX) > 0x7f800000 ? splat(INT32_MAX)
                                                      : Ints(values));
}

/// The same for values that `.f16` holds exactly.
LLVM_ATTRIBUTE_ALWAYS_INLINE Bits encodeHalves(Floats values) {
  Ints magnitude = Ints(values) & INT32_MAX;
  Ints normal = min((magnitude >> 13) - (112 << 10), splat(0x7c00));
  // The last bit of a float between 0.5 and 1 is that of a subnormal `.f16`.
  Ints subnormal = Ints(Floats(magnitude) + 0.5F) & 0x3ff;
  Ints half =
      (normal < 0x400 ? subnormal : normal) | (Ints(values) >> 16 & 0x8000);
  return Bits(magnitude > 0x7f800000 ? splat(0x7fff) : half);
}

} // namespace mlir::ptx::semantics::tensor

#endif // PTX_LIB_SEMANTICS_TENSORCORE_FLOATSTRIPS_H
