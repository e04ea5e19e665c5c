//===- Float.cpp - Floating-point arithmetic ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Formats narrower than a double are computed in doubles, in such a way that
// rounding that result is the same as rounding the exact one.
//
//===----------------------------------------------------------------------===//

#include "Decoders.h"

#include "ptx/Semantics/OutOfBounds.h"
#include "llvm/ADT/APFloat.h"

#include <cmath>

namespace mlir::ptx::semantics {

using llvm::bit_cast;

constexpr RoundingMode toNearest = RoundingMode::NearestTiesToEven;

namespace {
/// How an instruction reads its sources and writes its result.
struct FloatMode {
  FloatMode(ModifierReader &modifiers, DataType type)
      : format(getFloatFormat(modifiers, type)), packing(type),
        rounding(takeRounding(modifiers)), flushes(modifiers.take("ftz")),
        saturates(modifiers.take("sat")), relu(modifiers.take("relu")) {}
  explicit FloatMode(ModifierReader &modifiers)
      : FloatMode(modifiers, modifiers.takeType("t")) {}

  /// Whether the host's own arithmetic gives the result.
  bool isNative() const {
    return (format.isSingle() || format.isDouble()) && packing.count == 1 &&
           rounding == toNearest && !flushes && !saturates;
  }
  Word flush(Word word) const { return flushes ? format.flush(word) : word; }
  double read(Word word) const { return format.decode(flush(word)); }
  Word write(double value) const {
    if (saturates)
      value = clampToUnit(value);
    if (relu && value <= 0)
      value = 0;
    return flush(format.encode(value, rounding));
  }

  /// Applies a function of doubles to each element.
  template <typename Function, typename... Words>
  Word apply(const Function &function, Words... words) const {
    return mapElements(
        packing,
        [&](Words... elements) { return write(function(read(elements)...)); },
        words...);
  }

  /// `a * b + c`, ready for `write`.
  double multiplyAdd(double a, double b, double c) const;
  double add(double a, double b) const { return multiplyAdd(a, 1, b); }
  double multiply(double a, double b) const {
    // Adding this zero changes nothing, not even the sign of a zero.
    return multiplyAdd(a, b,
                       rounding == RoundingMode::TowardNegative ? 0.0 : -0.0);
  }
  double divide(double a, double b) const;
  double squareRoot(double a) const;

  FloatFormat format;
  Packing packing;
  RoundingMode rounding;
  bool flushes, saturates, relu;
};

/// `min` and `max` of two elements.
struct Extremum {
  Extremum(ModifierReader &modifiers, DataType type, bool isMin)
      : mode(modifiers, type), isMin(isMin), keepsNaN(modifiers.take("NaN")),
        absolute(modifiers.take("abs")), xorsSigns(modifiers.take("xorsign")) {}

  Word operator()(Word a, Word b) const {
    double x = mode.read(a), y = mode.read(b);
    bool negates = xorsSigns && ((a ^ b) & mode.format.getSignBit());
    if (absolute) {
      x = std::fabs(x);
      y = std::fabs(y);
    }
    if (keepsNaN && std::isunordered(x, y))
      return mode.format.getNaN();
    bool isLess = x == y ? std::signbit(x) : x < y;
    double result =
        std::isnan(y) || (!std::isnan(x) && isLess == isMin) ? x : y;
    return mode.write(negates ? -result : result);
  }

  FloatMode mode;
  bool isMin, keepsNaN, absolute, xorsSigns;
};
} // namespace

double multiplyAddToOdd(double a, double b, double c, RoundingMode rounding) {
  double product = a * b, sum = product + c;
  if (sum == 0 && rounding == RoundingMode::TowardNegative)
    return -(-product - c);
  double part = sum - product;
  double error = (product - (sum - part)) + (c - part);
  if (!std::isfinite(sum) || error == 0 || bit_cast<Word>(sum) & 1)
    return sum;
  return std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

double FloatMode::multiplyAdd(double a, double b, double c) const {
  if (format.isDouble())
    return fusedMultiplyAdd(a, b, c, rounding);
  return multiplyAddToOdd(a, b, c, rounding);
}

double FloatMode::divide(double a, double b) const {
  if (!format.isDouble() || rounding == toNearest)
    return a / b;
  llvm::APFloat quotient(a);
  quotient.divide(llvm::APFloat(b), rounding);
  return quotient.convertToDouble();
}

double FloatMode::squareRoot(double a) const {
  double root = std::sqrt(a);
  if (!format.isDouble() || rounding == toNearest || !std::isnormal(root))
    return root;
  // Scaled, so that the residue cannot underflow.
  double scale = a < 1 ? 0x1p200 : 1;
  double excess = std::fma(root * scale, root * scale, -a * scale * scale);
  if (rounding == RoundingMode::TowardPositive)
    return excess < 0 ? std::nextafter(root, HUGE_VAL) : root;
  return excess > 0 ? std::nextafter(root, 0.0) : root;
}

template <typename Host, typename Bits>
static Arithmetic decodeNative(Opcode opcode) {
  auto read = [](Word word) { return bit_cast<Host>(Bits(word)); };
  auto write = [](Host value) -> Word {
    // Only doubles keep the payload of a NaN.
    return sizeof(Host) == 4 && std::isnan(value) ? 0x7fffffff
                                                  : bit_cast<Bits>(value);
  };
  if (opcode == Opcode::Add)
    return lift([=](Word a, Word b) { return write(read(a) + read(b)); });
  if (opcode == Opcode::Sub)
    return lift([=](Word a, Word b) { return write(read(a) - read(b)); });
  if (opcode == Opcode::Mul)
    return lift([=](Word a, Word b) { return write(read(a) * read(b)); });
  return lift([=](Word a, Word b, Word c) {
    return write(std::fma(read(a), read(b), read(c)));
  });
}

/// `fma.oob` gives 0 if a factor is the NaN with which tensor copies fill.
static Arithmetic decodeOutOfBounds(const FloatMode &mode) {
  auto compute = [=](Word a, Word b, Word c) -> Word {
    if (uint16_t(a) == outOfBoundsNaN || uint16_t(b) == outOfBoundsNaN)
      return 0;
    return mode.write(
        mode.multiplyAdd(mode.read(a), mode.read(b), mode.read(c)));
  };
  return lift([=](Word a, Word b, Word c) {
    return mapElements(mode.packing, compute, a, b, c);
  });
}

static Arithmetic decodeSumOrProduct(Opcode opcode, ModifierReader &modifiers) {
  if (modifiers.getVariant().get("t") == ISA::Modifier::None)
    return decodeMixedPrecision(opcode, modifiers);
  FloatMode mode(modifiers);
  if (modifiers.take("oob"))
    return decodeOutOfBounds(mode);
  if (mode.isNative())
    return mode.format.isSingle() ? decodeNative<float, uint32_t>(opcode)
                                  : decodeNative<double, uint64_t>(opcode);
  auto compute = [=](double a, double b, double c) {
    if (opcode == Opcode::Add || opcode == Opcode::Sub)
      return mode.add(a, opcode == Opcode::Sub ? -b : b);
    return opcode == Opcode::Mul ? mode.multiply(a, b)
                                 : mode.multiplyAdd(a, b, c);
  };
  return liftWithOptionalThird(
      opcode == Opcode::Fma || opcode == Opcode::Mad,
      [=](Word a, Word b, Word c) { return mode.apply(compute, a, b, c); });
}

static Arithmetic markApproximate(Arithmetic arithmetic, bool isApproximate) {
  if (isApproximate)
    arithmetic.setApproximate();
  return arithmetic;
}

static bool hasRounding(const ModifierReader &modifiers) {
  return modifiers.getVariant().get("Rounding") != ISA::Modifier::None;
}

static Arithmetic decodeDivision(ModifierReader &modifiers) {
  FloatMode mode(modifiers);
  modifiers.take("full");
  bool viaReciprocal = modifiers.take("approx");
  auto divide = [=](double a, double b) {
    // So large a divisor has a subnormal reciprocal, which is flushed to 0.
    if (viaReciprocal && std::fabs(b) > 0x1p126)
      return a * std::copysign(0.0, b);
    return mode.divide(a, b);
  };
  return markApproximate(
      lift([=](Word a, Word b) { return mode.apply(divide, a, b); }),
      !hasRounding(modifiers));
}

using UnaryFunction = double (*)(const FloatMode &, double);

static Arithmetic decodeUnary(ModifierReader &modifiers,
                              UnaryFunction function) {
  FloatMode mode(modifiers);
  modifiers.take("approx");
  auto compute = [=](double a) { return function(mode, a); };
  return markApproximate(lift([=](Word a) { return mode.apply(compute, a); }),
                         !hasRounding(modifiers));
}

/// The approximations that read and write only the upper half of a double.
static Arithmetic decodeCoarse(Opcode opcode, ModifierReader &modifiers) {
  FloatMode mode(modifiers);
  modifiers.take("approx");
  bool isRoot = opcode == Opcode::RsqrtApproxFtzF64;
  return markApproximate(lift([=](Word a) {
                           double x = mode.read(a >> 32 << 32);
                           double y = 1 / (isRoot ? std::sqrt(x) : x);
                           Word result = std::isnan(y) ? mode.format.getNaN()
                                                       : mode.write(y);
                           return result >> 32 << 32;
                         }),
                         true);
}

static Arithmetic decodeSignChange(Opcode opcode, ModifierReader &modifiers) {
  FloatMode mode(modifiers);
  Word sign = mode.format.getSignBit();
  if (opcode == Opcode::Copysign)
    return lift([=](Word a, Word b) { return (a & sign) | (b & ~sign); });
  if (opcode == Opcode::Abs && mode.format.isDouble())
    return lift(
        [=](Word a) { return std::isnan(mode.read(a)) ? a : a & ~sign; });
  auto change = [=](Word a) {
    return opcode == Opcode::Neg ? mode.flush(a) ^ sign : mode.flush(a) & ~sign;
  };
  return lift([=](Word a) { return mapElements(mode.packing, change, a); });
}

static Arithmetic decodeExtremum(Opcode opcode, ModifierReader &modifiers) {
  Extremum pick(modifiers, modifiers.takeType("t"), opcode == Opcode::Min);
  if (modifiers.getVariant().getOperands().size() == 4)
    return lift([=](Word a, Word b, Word c) { return pick(pick(a, b), c); });
  return lift([=](Word a, Word b) {
    return mapElements(pick.mode.packing, pick, a, b);
  });
}

static Arithmetic decodeClassTest(ModifierReader &modifiers) {
  FloatFormat format = getFloatFormat(modifiers, modifiers.takeType("t"));
  // Zero counts as normal.
  llvm::FPClassTest wanted =
      modifiers.takeOneOf({{"finite", llvm::fcFinite},
                           {"infinite", llvm::fcInf},
                           {"number", ~llvm::fcNan},
                           {"notanumber", llvm::fcNan},
                           {"normal", llvm::fcNormal | llvm::fcZero},
                           {"subnormal", llvm::fcSubnormal}},
                          llvm::fcFinite);
  return lift([=](Word a) {
    llvm::APFloat value = format.isSingle()
                              ? llvm::APFloat(bit_cast<float>(uint32_t(a)))
                              : llvm::APFloat(bit_cast<double>(a));
    return (value.classify() & wanted) != llvm::fcNone;
  });
}

static UnaryFunction getUnaryFunction(Opcode opcode) {
  switch (opcode) {
  case Opcode::Rcp:
    return [](const FloatMode &mode, double a) { return mode.divide(1, a); };
  case Opcode::Sqrt:
    return [](const FloatMode &mode, double a) { return mode.squareRoot(a); };
  case Opcode::Rsqrt:
    return [](const FloatMode &, double a) { return 1 / std::sqrt(a); };
  case Opcode::Sin:
    return [](const FloatMode &, double a) { return std::sin(a); };
  case Opcode::Cos:
    return [](const FloatMode &, double a) { return std::cos(a); };
  case Opcode::Lg2:
    return [](const FloatMode &, double a) { return std::log2(a); };
  case Opcode::Ex2:
    return [](const FloatMode &, double a) { return std::exp2(a); };
  case Opcode::Tanh:
    return [](const FloatMode &, double a) { return std::tanh(a); };
  default:
    return nullptr;
  }
}

Arithmetic decodeFloat(Opcode opcode, ModifierReader &modifiers) {
  if (UnaryFunction function = getUnaryFunction(opcode))
    return decodeUnary(modifiers, function);
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::Fma:
  case Opcode::Mad:
    return decodeSumOrProduct(opcode, modifiers);
  case Opcode::Div:
    return decodeDivision(modifiers);
  case Opcode::RcpApproxFtzF64:
  case Opcode::RsqrtApproxFtzF64:
    return decodeCoarse(opcode, modifiers);
  case Opcode::Abs:
  case Opcode::Neg:
  case Opcode::Copysign:
    return decodeSignChange(opcode, modifiers);
  case Opcode::Min:
  case Opcode::Max:
    return decodeExtremum(opcode, modifiers);
  case Opcode::Testp:
    return decodeClassTest(modifiers);
  default:
    return {};
  }
}

Combiner decodeFloatCombiner(ModifierReader &modifiers, DataType type,
                             bool flushesSubnormals) {
  if (modifiers.take("add")) {
    FloatMode mode(modifiers, type);
    mode.flushes = flushesSubnormals;
    return [=](Word a, Word b) {
      return mode.apply([&](double x, double y) { return mode.add(x, y); }, a,
                        b);
    };
  }
  bool isMin = modifiers.take("min");
  if (!isMin && !modifiers.take("max"))
    return nullptr;
  return [pick = Extremum(modifiers, type, isMin)](Word a, Word b) {
    return mapElements(pick.mode.packing, pick, a, b);
  };
}

} // namespace mlir::ptx::semantics
