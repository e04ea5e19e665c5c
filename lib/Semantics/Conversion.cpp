//===- Conversion.cpp - cvt and cvt.pack ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RealType.h"

#include <cmath>

namespace mlir::ptx::semantics {

static std::optional<RoundingMode>
takeIntegerRounding(ModifierReader &modifiers) {
  return modifiers.takeOneOf<std::optional<RoundingMode>>(
      {{"rni", RoundingMode::NearestTiesToEven},
       {"rzi", RoundingMode::TowardZero},
       {"rmi", RoundingMode::TowardNegative},
       {"rpi", RoundingMode::TowardPositive}},
      std::nullopt);
}

namespace {
/// Converts one element between two such types.
struct RealConversion {
  RealConversion(ModifierReader &modifiers, DataType toType, DataType fromType)
      : to(modifiers, toType), from(modifiers, fromType),
        integerRounding(takeIntegerRounding(modifiers)),
        rounding(modifiers.take("rna") ? RoundingMode::NearestTiesToAway
                                       : takeRounding(modifiers)),
        saturates(modifiers.take("sat")), relu(modifiers.take("relu")),
        staysFinite(modifiers.take("satfinite")),
        hasOneZero(modifiers.take("pzo")) {
    // The manual does not say what an overflow then gives.
    if (toType == DataType::Ue5m3x2 && !staysFinite)
      modifiers.refuse(toType);
  }

  Word write(double value, RoundingMode mode) const {
    if (integerRounding)
      value = roundToInteger(value, *integerRounding);
    if (saturates)
      value = clampToUnit(value);
    if (relu && value <= 0)
      value = 0;
    Word word = to.write(value, mode, staysFinite);
    return hasOneZero && word == to.format.getSignBit() ? 0 : word;
  }
  Word operator()(Word word, double scale = 1) const {
    return write(from.read(word) * scale, rounding);
  }

  /// `.rs`: rounds away from zero if adding the random bits to those that are
  /// cut off gives a carry.
  Word roundStochastically(Word word, Word random) const {
    unsigned width =
        std::min(from.format.fractionWidth - to.format.fractionWidth, 16U);
    double value = from.read(word);
    Word inner = write(value, RoundingMode::TowardZero);
    double low = to.read(inner);
    double smallestNormal = to.read(Word(1) << to.format.fractionWidth);
    int exponent = std::ilogb(std::max(smallestNormal, std::fabs(low)));
    double cut = std::ldexp(std::fabs(value - low),
                            int(to.format.fractionWidth + width) - exponent);
    if (!std::isfinite(value) ||
        cut < double((Word(1) << width) - lowBits(random, width)))
      return inner;
    return write(value, value < 0 ? RoundingMode::TowardNegative
                                  : RoundingMode::TowardPositive);
  }

  RealType to, from;
  std::optional<RoundingMode> integerRounding;
  RoundingMode rounding;
  bool saturates, relu, staysFinite, hasOneZero;
};
} // namespace

/// `cvt.rs` to four elements. The manual does not say how two elements share
/// 16 random bits; this is what meta-pytorch/ptxv measured on a GB300.
static Arithmetic decodeStochasticQuad(const RealConversion &convert) {
  unsigned stride = convert.to.packing.stride;
  auto convertPair = [=](Word high, Word low, uint16_t random) {
    return convert.roundStochastically(high, llvm::reverseBits(random))
               << stride |
           convert.roundStochastically(low, random);
  };
  return lift([=](Word a, Word b, Word e, Word f, Word random) {
    // With elements of 4 bits, the two pairs take alternate bytes.
    if (stride == 4)
      random = (random & 0xff0000ff) | (random & 0xff00) << 8 |
               (random >> 8 & 0xff00);
    return convertPair(a, b, random >> 16) << 2 * stride |
           convertPair(e, f, random);
  });
}

static Arithmetic decodeRealToReal(ModifierReader &modifiers, DataType toType,
                                   DataType fromType) {
  RealConversion convert(modifiers, toType, fromType);
  unsigned stride = convert.to.packing.stride;
  if (convert.to.packing.count == 4 && modifiers.take("rs"))
    return decodeStochasticQuad(convert);
  if (convert.to.packing.count != 2)
    return lift([=](Word a) { return convert(a); });
  if (modifiers.take("rs"))
    return lift([=](Word a, Word b, Word random) {
      return convert.roundStochastically(a, random >> 16) << stride |
             convert.roundStochastically(b, random);
    });

  bool sharesScale = modifiers.take("scaled::n1::ue8m0");
  bool isScaled = sharesScale || modifiers.take("scaled::n2::ue8m0");
  bool divides = stride < convert.from.packing.stride;
  auto convertScaled = [=](Word word, Word scale) {
    if (!isScaled)
      return convert(word);
    if (sharesScale && convert.from.format.isSubnormal(word))
      word = 0;
    return convert(word, divides ? 1 / decodeScale(scale) : decodeScale(scale));
  };
  auto convertPair = [=](Word high, Word low, Word scales) {
    return convertScaled(high, sharesScale ? scales : scales >> 8) << stride |
           convertScaled(low, scales);
  };
  if (convert.from.packing.count == 1)
    return liftWithOptionalThird(isScaled, convertPair);
  auto convertPacked = [=](Word a, Word scales) {
    return convertPair(a >> convert.from.packing.stride, a, scales);
  };
  return isScaled ? lift(convertPacked)
                  : lift([=](Word a) { return convertPacked(a, 0); });
}

static Arithmetic decodeRealToInteger(ModifierReader &modifiers,
                                      IntegerFormat to, DataType fromType) {
  RealType from(modifiers, fromType);
  RoundingMode rounding =
      takeIntegerRounding(modifiers).value_or(RoundingMode::TowardZero);
  // The result is clamped in any case.
  modifiers.take("sat");
  Word ofNaN = fromType == DataType::F64 || to.width == 64
                   ? to.extend(Word(1) << (to.width - 1))
                   : 0;
  double limit = std::ldexp(1.0, int(to.width - to.isSigned));
  return lift([=](Word a) -> Word {
    double value = roundToInteger(from.read(a), rounding);
    if (std::isnan(value))
      return ofNaN;
    if (value >= limit)
      return to.getMax();
    return value < 0 ? Word(int64_t(std::max(value, double(to.getMin()))))
                     : Word(value);
  });
}

static Arithmetic decodeIntegerToReal(ModifierReader &modifiers,
                                      DataType toType, IntegerFormat from) {
  FloatFormat to = getFloatFormat(modifiers, toType);
  RoundingMode rounding = takeRounding(modifiers);
  bool saturates = modifiers.take("sat");
  // No integer is subnormal.
  modifiers.take("ftz");
  return lift([=](Word a) {
    bool isNegative = from.isNegative(a);
    Word magnitude = isNegative ? -from.extend(a) : from.extend(a);
    if (saturates)
      return to.encode(!isNegative && magnitude != 0 ? 1 : 0);
    return to.encode(isNegative, magnitude, 0, rounding);
  });
}

static Arithmetic decodeIntegerToInteger(ModifierReader &modifiers,
                                         IntegerFormat to, IntegerFormat from) {
  if (!modifiers.take("sat"))
    return lift([=](Word a) { return to.extend(from.extend(a)); });
  return lift([=](Word a) {
    return from.isSigned ? to.clamp(int64_t(from.extend(a)))
                         : std::min(from.extend(a), to.getMax());
  });
}

static Arithmetic decodePack(ModifierReader &modifiers) {
  IntegerFormat to = takeIntegerFormat(modifiers, "dtype");
  IntegerFormat from = takeIntegerFormat(modifiers, "atype");
  modifiers.take("sat");
  bool hasRest = modifiers.takeType("ctype") != DataType::None;
  return liftWithOptionalThird(hasRest, [=](Word a, Word b, Word c) {
    for (Word source : {a, b})
      c = c << to.width |
          lowBits(to.clamp(int64_t(from.extend(source))), to.width);
    return uint32_t(c);
  });
}

Arithmetic decodeConversion(Opcode opcode, ModifierReader &modifiers) {
  if (opcode == Opcode::CvtPack)
    return specified(decodePack(modifiers));
  if (opcode != Opcode::Cvt)
    return {};
  DataType toType = modifiers.takeType("dtype");
  DataType fromType = modifiers.takeType("atype");
  std::optional<IntegerFormat> to = IntegerFormat::of(toType);
  std::optional<IntegerFormat> from = IntegerFormat::of(fromType);
  if (to && from)
    return specified(decodeIntegerToInteger(modifiers, *to, *from));
  if (to)
    return decodeRealToInteger(modifiers, *to, fromType);
  if (from)
    return decodeIntegerToReal(modifiers, toType, *from);
  return decodeRealToReal(modifiers, toType, fromType);
}

} // namespace mlir::ptx::semantics
