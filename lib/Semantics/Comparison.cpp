//===- Comparison.cpp - Comparison and selection --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Decoders.h"

namespace mlir::ptx::semantics {

unsigned takeComparison(ModifierReader &modifiers) {
  return modifiers.takeOneOf<unsigned>({{"eq", Equal},
                                        {"ne", Less | Greater},
                                        {"lt", Less},
                                        {"le", Less | Equal},
                                        {"gt", Greater},
                                        {"ge", Greater | Equal},
                                        {"lo", Less},
                                        {"ls", Less | Equal},
                                        {"hi", Greater},
                                        {"hs", Greater | Equal},
                                        {"equ", Unordered | Equal},
                                        {"neu", Unordered | Less | Greater},
                                        {"ltu", Unordered | Less},
                                        {"leu", Unordered | Less | Equal},
                                        {"gtu", Unordered | Greater},
                                        {"geu", Unordered | Greater | Equal},
                                        {"num", Less | Equal | Greater},
                                        {"nan", Unordered}},
                                       0);
}

namespace {
/// Compares two elements of a type.
class Comparator {
public:
  Comparator(ModifierReader &modifiers, DataType type, unsigned accepted)
      : accepted(accepted), flushes(modifiers.take("ftz")) {
    if (std::optional<IntegerFormat> format = IntegerFormat::of(type))
      integer = *format;
    else
      real = getFloatFormat(modifiers, type);
  }

  bool operator()(Word a, Word b) const {
    if (real)
      return accepted & compare(read(a), read(b));
    // Flipping the top bit makes the signed order an unsigned one.
    Word bias = Word(integer.isSigned) << 63;
    return accepted &
           compare(integer.extend(a) ^ bias, integer.extend(b) ^ bias);
  }

private:
  double read(Word word) const {
    return real->decode(flushes ? real->flush(word) : word);
  }

  IntegerFormat integer{};
  std::optional<FloatFormat> real;
  unsigned accepted;
  bool flushes;
};

/// The `.and`, `.or` or `.xor` that joins a comparison with a predicate.
class BoolOperation {
public:
  explicit BoolOperation(ModifierReader &modifiers)
      : table(modifiers.takeOneOf(
            {{"and", 0b1000U}, {"or", 0b1110U}, {"xor", 0b0110U}}, absent)) {}

  bool isWritten() const { return table != absent; }
  Word operator()(bool test, Word predicate) const {
    return (table >> (2 * Word(test) + (predicate & 1))) & 1;
  }

private:
  static constexpr unsigned absent = 0b1100;
  unsigned table;
};
} // namespace

static Arithmetic decodeSetp(ModifierReader &modifiers) {
  DataType type = modifiers.takeType("t");
  Comparator test(modifiers, type, takeComparison(modifiers));
  BoolOperation join(modifiers);
  if (modifiers.getVariant().getOperands().front().parts.empty())
    return liftWithOptionalThird(join.isWritten(), [=](Word a, Word b, Word c) {
      return join(test(a, b), c);
    });
  bool isPacked = Packing(type).count == 2;
  return liftWithOptionalThird(join.isWritten(), [=](Word a, Word b, Word c) {
    bool first = test(a, b);
    bool second = isPacked ? test(a >> 16, b >> 16) : !first;
    return WordPair{join(first, c), join(second, c)};
  });
}

static Arithmetic decodeSet(ModifierReader &modifiers) {
  DataType source = modifiers.takeType("stype");
  // The forms for packed integers have one type.
  if (source == DataType::None)
    source = modifiers.takeType("t");
  Comparator test(modifiers, source, takeComparison(modifiers));
  BoolOperation join(modifiers);
  std::optional<FloatFormat> real =
      FloatFormat::of(modifiers.takeType("dtype"));
  Word truth = real ? real->encode(1) : ~Word(0);
  Packing packing(source);
  return liftWithOptionalThird(join.isWritten(), [=](Word a, Word b, Word c) {
    auto set = [&](Word x, Word y) { return join(test(x, y), c) ? truth : 0; };
    return packing.count == 1 ? set(a, b) : mapElements(packing, set, a, b);
  });
}

/// Whether all types among the modifiers are integers or bit sizes.
static bool isOnIntegers(const ModifierReader &modifiers) {
  return llvm::all_of(
      modifiers.getVariant().getSlots(), [](ISA::Modifier modifier) {
        DataType type = ISA::getDataType(modifier);
        return type == DataType::None || IntegerFormat::of(type);
      });
}

Arithmetic decodeComparison(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Setp:
    return specifiedIf(isOnIntegers(modifiers), decodeSetp(modifiers));
  case Opcode::Set:
    return specifiedIf(isOnIntegers(modifiers), decodeSet(modifiers));
  case Opcode::Selp:
    modifiers.takeType("t");
    return specified(
        lift([](Word a, Word b, Word c) { return c & 1 ? a : b; }));
  case Opcode::Slct: {
    modifiers.takeType("dtype");
    Comparator test(modifiers, modifiers.takeType("ctype"), Greater | Equal);
    return specifiedIf(
        isOnIntegers(modifiers),
        lift([=](Word a, Word b, Word c) { return test(c, 0) ? a : b; }));
  }
  default:
    return {};
  }
}

} // namespace mlir::ptx::semantics
