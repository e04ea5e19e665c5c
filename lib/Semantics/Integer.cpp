//===- Integer.cpp - Integer and extended-precision arithmetic ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Decoders.h"

namespace mlir::ptx::semantics {

/// The upper half of the product at twice the format's width.
static Word multiplyHigh(IntegerFormat t, Word a, Word b) {
  if (t.width < 64)
    return t.extend(a) * t.extend(b) >> t.width;
  Word low = lowBits(a, 32) * lowBits(b, 32);
  Word first = (a >> 32) * lowBits(b, 32) + (low >> 32);
  Word second = lowBits(a, 32) * (b >> 32) + lowBits(first, 32);
  Word high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
  return high - (t.isNegative(a) ? b : 0) - (t.isNegative(b) ? a : 0);
}

/// Lifts a function of two elements, or applies it to each of a packed type.
template <typename Function>
static Arithmetic liftElementwise(ModifierReader &modifiers,
                                  Function function) {
  Packing packing(modifiers.takeType("t"));
  if (packing.count == 1)
    return lift(function);
  return lift(
      [=](Word a, Word b) { return mapElements(packing, function, a, b); });
}

static Arithmetic decodeSum(Opcode opcode, ModifierReader &modifiers) {
  IntegerFormat t = takeIntegerFormat(modifiers, "t");
  Word sign = opcode == Opcode::Sub ? -1 : 1;
  if (modifiers.take("sat"))
    return liftElementwise(modifiers, [=](Word a, Word b) {
      return t.clamp(int64_t(t.extend(a) + sign * t.extend(b)));
    });
  return liftElementwise(modifiers,
                         [=](Word a, Word b) { return a + sign * b; });
}

static Arithmetic decodeProduct(Opcode opcode, ModifierReader &modifiers) {
  IntegerFormat t = takeIntegerFormat(modifiers, "t");
  bool adds = opcode == Opcode::Mad || opcode == Opcode::Mad24;
  bool is24 = opcode == Opcode::Mul24 || opcode == Opcode::Mad24;
  IntegerFormat factor{is24 ? 24 : t.width, t.isSigned};
  if (!modifiers.take("hi")) {
    modifiers.skip({"lo", "wide"});
    return liftWithOptionalThird(adds, [=](Word a, Word b, Word c) {
      return factor.extend(a) * factor.extend(b) + c;
    });
  }
  bool saturates = modifiers.take("sat");
  return liftWithOptionalThird(adds, [=](Word a, Word b, Word c) {
    Word high = is24 ? factor.extend(a) * factor.extend(b) >> 16
                     : multiplyHigh(t, a, b);
    return saturates ? t.clamp(int64_t(t.extend(high) + t.extend(c)))
                     : high + c;
  });
}

static Arithmetic decodeCarrylessProduct(ModifierReader &modifiers) {
  modifiers.takeType("t");
  bool isHigh = modifiers.takeOneOf({{"hi", true}, {"lo", false}}, false);
  return lift([=](Word a, Word b, Word c) {
    for (unsigned i = isHigh; i < 64; ++i)
      if ((b >> i) & 1)
        c ^= isHigh ? a >> (64 - i) : a << i;
    return c;
  });
}

/// The sum and the carry out.
static WordPair addWithCarry(unsigned width, Word a, Word b, Word carry) {
  Word sum = a + b + (carry & 1);
  return {sum, (((a & b) | ((a | b) & ~sum)) >> (width - 1)) & 1};
}

static Arithmetic decodeCarryChain(Opcode opcode, ModifierReader &modifiers) {
  IntegerFormat t = takeIntegerFormat(modifiers, "t");
  bool setsCarry = modifiers.take("cc");
  bool isHigh = modifiers.takeOneOf({{"hi", true}, {"lo", false}}, false);
  // A subtraction adds the complement, as the hardware does.
  bool subtracts = opcode == Opcode::SubCc || opcode == Opcode::Subc;
  auto add = [=](Word a, Word b, Word carry) {
    return addWithCarry(t.width, a, subtracts ? ~b : b, carry);
  };
  auto multiplyAdd = [=](Word a, Word b, Word c, Word carry) {
    return add(isHigh ? multiplyHigh(t, a, b) : a * b, c, carry);
  };

  if (opcode == Opcode::MadCc)
    return lift(
        [=](Word a, Word b, Word c) { return multiplyAdd(a, b, c, 0); });
  if (opcode == Opcode::Madc)
    return setsCarry ? lift(multiplyAdd)
                     : lift([=](Word a, Word b, Word c, Word carry) {
                         return multiplyAdd(a, b, c, carry)[0];
                       });
  if (opcode == Opcode::AddCc || opcode == Opcode::SubCc)
    return lift([=](Word a, Word b) { return add(a, b, subtracts); });
  return setsCarry ? lift(add) : lift([=](Word a, Word b, Word carry) {
    return add(a, b, carry)[0];
  });
}

static Word getMagnitude(IntegerFormat t, Word a) {
  return t.isNegative(a) ? -t.extend(a) : t.extend(a);
}

static Arithmetic decodeDivision(Opcode opcode, ModifierReader &modifiers) {
  IntegerFormat t = takeIntegerFormat(modifiers, "t");
  bool isRemainder = opcode == Opcode::Rem;
  // The manual leaves to the machine a division by zero, one that overflows,
  // and the sign of a remainder.
  auto domain = [=](ArrayRef<Word> sources) {
    auto a = int64_t(t.extend(sources[0])), b = int64_t(t.extend(sources[1]));
    return b != 0 && (isRemainder ? !t.isNegative(a | b)
                                  : !t.isSigned || a != t.getMin() || b != -1);
  };
  return specifiedWhere(
      domain, lift([=](Word a, Word b) {
        Word dividend = getMagnitude(t, a), divisor = getMagnitude(t, b);
        if (divisor == 0)
          return ~Word(0);
        Word result = isRemainder ? dividend % divisor : dividend / divisor;
        return t.isNegative(isRemainder ? a : a ^ b) ? -result : result;
      }));
}

static Arithmetic decodeExtremum(Opcode opcode, ModifierReader &modifiers) {
  IntegerFormat t = takeIntegerFormat(modifiers, "t");
  bool isMin = opcode == Opcode::Min, relu = modifiers.take("relu");
  return liftElementwise(modifiers, [=](Word a, Word b) {
    Word result = t.isLess(a, b) == isMin ? a : b;
    return relu && t.isNegative(result) ? 0 : result;
  });
}

Arithmetic decodeInteger(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Sub:
    return specified(decodeSum(opcode, modifiers));
  case Opcode::Mul:
  case Opcode::Mad:
  case Opcode::Mul24:
  case Opcode::Mad24:
    return specified(decodeProduct(opcode, modifiers));
  case Opcode::Clmad:
    return specified(decodeCarrylessProduct(modifiers));
  case Opcode::AddCc:
  case Opcode::Addc:
  case Opcode::SubCc:
  case Opcode::Subc:
  case Opcode::MadCc:
  case Opcode::Madc:
    return specified(decodeCarryChain(opcode, modifiers));
  case Opcode::Div:
  case Opcode::Rem:
    return decodeDivision(opcode, modifiers);
  case Opcode::Min:
  case Opcode::Max:
    return specified(decodeExtremum(opcode, modifiers));
  case Opcode::Sad:
    return specified(
        lift([t = takeIntegerFormat(modifiers, "t")](Word a, Word b, Word c) {
          return c + (t.isLess(a, b) ? b - a : a - b);
        }));
  case Opcode::Abs:
    return specified(lift([t = takeIntegerFormat(modifiers, "t")](Word a) {
      return getMagnitude(t, a);
    }));
  case Opcode::Neg:
    return specified(lift([packing = Packing(modifiers.takeType("t"))](Word a) {
      return mapElements(packing, std::negate<>(), a);
    }));
  default:
    return {};
  }
}

} // namespace mlir::ptx::semantics
