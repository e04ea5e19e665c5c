//===- Video.cpp - Scalar and SIMD video instructions ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These follow the manual. For some forms the code of ptxas computes other
// values, so no result here is marked as specified.
//
//===----------------------------------------------------------------------===//

#include "Decoders.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Sequence.h"

namespace mlir::ptx::semantics {

using ISA::Term;

namespace {
enum class Primary : uint8_t {
  Add,
  Subtract,
  Average,
  Distance,
  Min,
  Max,
  ShiftLeft,
  ShiftRight,
  Compare
};

/// The byte, half-word or word that a scalar selector picks.
struct Part {
  Part(const Term &term, bool isSigned) : format{32, isSigned} {
    if (term.selector == ISA::Modifier::None)
      return;
    StringRef name = ISA::getName(term.selector);
    format.width = name.front() == 'b' ? 8 : 16;
    shift = (name.back() - '0') * format.width;
  }

  int64_t read(Word word) const {
    return int64_t(format.extend(word >> shift));
  }
  Word merge(int64_t value, Word into) const {
    Word mask = lowBits(~Word(0), format.width) << shift;
    return (into & ~mask) | ((Word(value) << shift) & mask);
  }

  IntegerFormat format;
  unsigned shift = 0;
};

/// What all video instructions have.
struct VideoOperation {
  VideoOperation(Primary primary, ModifierReader &modifiers)
      : primary(primary), comparison(takeComparison(modifiers)),
        clamps(modifiers.takeOneOf({{"clamp", true}, {"wrap", false}}, false)),
        saturates(modifiers.take("sat")),
        isSigned(modifiers.takeType("dtype") == DataType::S32),
        isFirstSigned(modifiers.takeType("atype") == DataType::S32),
        isSecondSigned(modifiers.takeType("btype") == DataType::S32) {}

  int64_t compute(int64_t a, int64_t b) const {
    int64_t amount = clamps ? std::min<int64_t>(b, 32) : b & 31;
    switch (primary) {
    case Primary::Add:
      return a + b;
    case Primary::Subtract:
      return a - b;
    case Primary::Average:
      return (a + b + (a + b >= 0)) >> 1;
    case Primary::Distance:
      return std::abs(a - b);
    case Primary::Min:
      return std::min(a, b);
    case Primary::Max:
      return std::max(a, b);
    case Primary::ShiftLeft:
      // The intermediate result has 34 bits.
      return llvm::SignExtend64<34>(Word(a) << amount);
    case Primary::ShiftRight:
      return a >> amount;
    case Primary::Compare:
      return (comparison & compare(a, b)) != 0;
    }
    llvm_unreachable("unknown video operation");
  }
  /// The result for a destination of this width.
  int64_t operator()(int64_t a, int64_t b, unsigned width) const {
    int64_t result = compute(a, b);
    return saturates ? int64_t(IntegerFormat{width, isSigned}.clamp(result))
                     : result;
  }

  Primary primary;
  unsigned comparison;
  bool clamps, saturates, isSigned, isFirstSigned, isSecondSigned;
};
} // namespace

/// Each operand of a video instruction is one term.
using VideoTerms = std::array<Term, 4>;

static Arithmetic decodeScalar(Primary primary, ModifierReader &modifiers,
                               const VideoTerms &terms) {
  VideoOperation operation(primary, modifiers);
  Part d(terms[0], operation.isSigned),
      first(terms[1], operation.isFirstSigned),
      second(terms[2], operation.isSecondSigned);
  auto secondary = modifiers.takeOneOf<std::optional<Primary>>(
      {{"add", Primary::Add}, {"min", Primary::Min}, {"max", Primary::Max}},
      std::nullopt);
  VideoOperation then = operation;
  then.primary = secondary.value_or(primary);
  bool hasThird = modifiers.getVariant().getOperands().size() == 4;
  return liftWithOptionalThird(hasThird, [=](Word a, Word b, Word c) {
    int64_t result = operation(first.read(a), second.read(b), d.format.width);
    return secondary ? Word(then.compute(result, d.read(c)))
                     : d.merge(result, c);
  });
}

static Arithmetic decodeMultiplyAdd(ModifierReader &modifiers,
                                    const VideoTerms &terms) {
  VideoOperation operation(Primary::Add, modifiers);
  Part first(terms[1], operation.isFirstSigned);
  Part second(terms[2], operation.isSecondSigned);
  bool negatesProduct = terms[1].prefix != terms[2].prefix;
  bool negatesAddend = terms[3].prefix == Term::Prefix::Minus;
  IntegerFormat result{32, operation.isFirstSigned ||
                               operation.isSecondSigned || negatesProduct ||
                               negatesAddend};
  Word extra = modifiers.take("po") || negatesAddend;
  unsigned scale = modifiers.takeOneOf({{"shr7", 7U}, {"shr15", 15U}}, 0U);
  return lift([=](Word a, Word b, Word c) {
    auto widen = [](Word value) { return llvm::APInt(128, value, true); };
    llvm::APInt sum = widen(first.read(a)) * widen(second.read(b));
    if (negatesProduct)
      sum.negate();
    sum += widen(result.extend(negatesAddend ? ~c : c) + extra);
    sum.ashrInPlace(scale);
    if (operation.saturates)
      return result.clamp(sum.truncSSat(64).getSExtValue());
    return sum.trunc(64).getZExtValue();
  });
}

/// The digits of a selector such as `.b3210`, the last one first.
static SmallVector<unsigned, 4> getLanes(const Term &term, unsigned count,
                                         unsigned firstByDefault) {
  if (term.selector == ISA::Modifier::None)
    return llvm::to_vector<4>(
        llvm::seq(firstByDefault, firstByDefault + count));
  SmallVector<unsigned, 4> lanes;
  for (char digit : llvm::reverse(ISA::getName(term.selector).drop_front()))
    lanes.push_back(digit - '0');
  return lanes;
}

static Arithmetic decodeSimd(Primary primary, unsigned count,
                             ModifierReader &modifiers,
                             const VideoTerms &terms) {
  VideoOperation operation(primary, modifiers);
  bool accumulates = modifiers.take("add");
  unsigned width = 32 / count;
  IntegerFormat first{width, operation.isFirstSigned};
  IntegerFormat second{width, operation.isSecondSigned};
  return lift(
      [=, written = getLanes(terms[0], count, 0),
       firstLanes = getLanes(terms[1], count, 0),
       secondLanes = getLanes(terms[2], count, count)](Word a, Word b, Word c) {
        Word both = b << 32 | uint32_t(a);
        for (unsigned i : written) {
          Word result = operation(
              int64_t(first.extend(both >> (firstLanes[i] * width))),
              int64_t(second.extend(both >> (secondLanes[i] * width))), width);
          unsigned at = i * width;
          c = accumulates ? c + result
                          : c ^ lowBits((c >> at) ^ result, width) << at;
        }
        return c;
      });
}

Arithmetic decodeVideo(Opcode opcode, ModifierReader &modifiers,
                       ArrayRef<Term> terms) {
  struct Family {
    Primary primary;
    std::optional<Opcode> scalar, pairs, quads;
  };
  static constexpr Family families[] = {
      {Primary::Add, Opcode::Vadd, Opcode::Vadd2, Opcode::Vadd4},
      {Primary::Subtract, Opcode::Vsub, Opcode::Vsub2, Opcode::Vsub4},
      {Primary::Average, {}, Opcode::Vavrg2, Opcode::Vavrg4},
      {Primary::Distance, Opcode::Vabsdiff, Opcode::Vabsdiff2,
       Opcode::Vabsdiff4},
      {Primary::Min, Opcode::Vmin, Opcode::Vmin2, Opcode::Vmin4},
      {Primary::Max, Opcode::Vmax, Opcode::Vmax2, Opcode::Vmax4},
      {Primary::ShiftLeft, Opcode::Vshl, {}, {}},
      {Primary::ShiftRight, Opcode::Vshr, {}, {}},
      {Primary::Compare, Opcode::Vset, Opcode::Vset2, Opcode::Vset4}};

  VideoTerms operands;
  llvm::copy(terms.take_front(operands.size()), operands.begin());
  if (opcode == Opcode::Vmad)
    return decodeMultiplyAdd(modifiers, operands);
  for (const Family &family : families) {
    if (opcode == family.scalar)
      return decodeScalar(family.primary, modifiers, operands);
    if (opcode == family.pairs || opcode == family.quads)
      return decodeSimd(family.primary, opcode == family.pairs ? 2 : 4,
                        modifiers, operands);
  }
  return {};
}

} // namespace mlir::ptx::semantics
