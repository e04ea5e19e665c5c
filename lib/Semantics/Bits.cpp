//===- Bits.cpp - Logic, shifts, bit fields and moves ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Decoders.h"

namespace mlir::ptx::semantics {

/// Shifts by any amount, filling with the sign if the format has one.
static Word shiftRight(IntegerFormat t, Word a, uint32_t amount) {
  if (t.isSigned)
    return int64_t(t.extend(a)) >> std::min(amount, 63U);
  return amount < 64 ? t.extend(a) >> amount : 0;
}

/// Reads `.clamp` or `.wrap`, and gives what that does to a count of bits.
static auto takeLimit(ModifierReader &modifiers) {
  bool clamps = modifiers.takeOneOf({{"clamp", true}, {"wrap", false}}, false);
  return [clamps](uint32_t count) {
    return clamps ? std::min(count, 32U) : count % 32;
  };
}

static Word lookUpBits(Word a, Word b, Word c, Word table) {
  Word result = 0;
  for (unsigned row = 0; row < 8; ++row)
    if ((table >> row) & 1)
      result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

static Arithmetic decodeLop3(ModifierReader &modifiers) {
  bool isOr = modifiers.take("or");
  if (!isOr && !modifiers.take("and"))
    return lift([](Word a, Word b, Word c, Word table) {
      return lookUpBits(a, b, c, table);
    });
  return lift([=](Word a, Word b, Word c, Word table, Word q) {
    Word d = lookUpBits(a, b, c, table), isSet = uint32_t(d) != 0;
    return WordPair{d, isOr ? isSet | q : isSet & q};
  });
}

static Word join(Word high, Word low) { return high << 32 | uint32_t(low); }

static Arithmetic decodeFunnelShift(ModifierReader &modifiers) {
  bool isLeft = modifiers.takeOneOf({{"l", true}, {"r", false}}, false);
  return lift([=, limit = takeLimit(modifiers)](Word a, Word b, Word c) {
    return join(b, a) >> (isLeft ? 32 - limit(c) : limit(c));
  });
}

static Arithmetic decodePermute(ModifierReader &modifiers) {
  // Each mode is four selectors of the plain form, of which `c` picks one.
  Word selectors = modifiers.takeOneOf<Word>({{"f4e", 0x6543'5432'4321'3210},
                                              {"b4e", 0x0123'7012'6701'5670},
                                              {"rc8", 0x3333'2222'1111'0000},
                                              {"ecl", 0x3333'3222'3211'3210},
                                              {"ecr", 0x3210'2210'1110'0000},
                                              {"rc16", 0x3232'1010'3232'1010}},
                                             0);
  return lift([=](Word a, Word b, Word c) {
    Word selector = selectors ? selectors >> (c % 4 * 16) : c, result = 0;
    for (unsigned i = 0; i < 4; ++i, selector >>= 4) {
      Word byte = lowBits(join(b, a) >> (selector % 8 * 8), 8);
      result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
    }
    return result;
  });
}

static Word findNthSet(Word mask, uint32_t base, int32_t offset) {
  int64_t left = std::max<int64_t>(std::abs(int64_t(offset)), 1);
  for (uint32_t at = base; at < 32; at += offset > 0 ? 1 : -1) {
    if ((mask >> at) & 1 && --left == 0)
      return at;
    if (offset == 0)
      break;
  }
  return ~Word(0);
}

static Word extractField(IntegerFormat t, Word a, uint8_t start,
                         uint8_t length) {
  if (length == 0)
    return 0;
  IntegerFormat field{std::min<unsigned>(length, 64), t.isSigned};
  return field.extend(shiftRight(t, a, start));
}

static Word insertField(Word a, Word b, uint8_t start, uint8_t length) {
  if (start >= 64)
    return b;
  Word mask = lowBits(~Word(0), std::min<unsigned>(length, 64)) << start;
  return (b & ~mask) | ((a << start) & mask);
}

/// Whether the last two sources, a field's start and length, are in the range
/// that the manual allows.
static bool endsWithValidField(ArrayRef<Word> sources) {
  return llvm::all_of(sources.take_back(2),
                      [](Word word) { return uint32_t(word) < 256; });
}

/// The instructions whose operands all have the type in the slot `t`.
static Arithmetic decodeTyped(Opcode opcode, ModifierReader &modifiers,
                              IntegerFormat t) {
  switch (opcode) {
  case Opcode::And:
    return specified(lift([](Word a, Word b) { return a & b; }));
  case Opcode::Or:
    return specified(lift([](Word a, Word b) { return a | b; }));
  case Opcode::Xor:
    return specified(lift([](Word a, Word b) { return a ^ b; }));
  case Opcode::Not:
    return specified(lift([](Word a) { return ~a; }));
  case Opcode::Cnot:
    return specified(lift([t](Word a) { return t.extend(a) == 0; }));
  case Opcode::Lop3:
    return specified(decodeLop3(modifiers));
  case Opcode::Shf:
    return specified(decodeFunnelShift(modifiers));
  case Opcode::Shl:
    return specified(lift([](Word a, Word b) {
      return uint32_t(b) < 64 ? a << uint32_t(b) : 0;
    }));
  case Opcode::Shr:
    return specified(lift([t](Word a, Word b) { return shiftRight(t, a, b); }));
  case Opcode::Prmt:
    return specified(decodePermute(modifiers));
  case Opcode::Popc:
    return specified(lift([t](Word a) { return llvm::popcount(t.extend(a)); }));
  case Opcode::Clz:
    return specified(
        lift([t](Word a) { return t.width - llvm::bit_width(t.extend(a)); }));
  case Opcode::Brev:
    return specified(
        lift([t](Word a) { return llvm::reverseBits(a) >> (64 - t.width); }));
  case Opcode::Bfind:
    return specified(lift([t, isShift = modifiers.take("shiftamt")](Word a) {
      int at = llvm::bit_width(t.extend(t.isNegative(a) ? ~a : a)) - 1;
      return isShift && at >= 0 ? int(t.width) - 1 - at : at;
    }));
  case Opcode::Fns:
    return specifiedWhere(
        [](ArrayRef<Word> sources) { return uint32_t(sources[1]) < 32; },
        lift([](Word mask, Word base, Word offset) {
          return findNthSet(mask, base, int32_t(offset));
        }));
  case Opcode::Bfe:
    return specifiedWhere(endsWithValidField, lift([t](Word a, Word b, Word c) {
                            return extractField(t, a, b, c);
                          }));
  case Opcode::Bfi:
    return specifiedWhere(endsWithValidField,
                          lift([](Word a, Word b, Word c, Word d) {
                            return insertField(a, b, c, d);
                          }));
  case Opcode::Szext:
    return specified(lift([t, limit = takeLimit(modifiers)](Word a, Word b) {
      return extractField(t, a, 0, limit(b));
    }));
  case Opcode::Bmsk:
    return specified(lift([limit = takeLimit(modifiers)](Word a, Word b) {
      return lowBits(~Word(0), limit(b)) << limit(a);
    }));
  default:
    return {};
  }
}

static Arithmetic decodeDotProduct(Opcode opcode, ModifierReader &modifiers) {
  unsigned count = opcode == Opcode::Dp4a ? 4 : 2;
  IntegerFormat first{32 / count,
                      takeIntegerFormat(modifiers, "atype").isSigned};
  IntegerFormat second{8, takeIntegerFormat(modifiers, "btype").isSigned};
  unsigned skipped = modifiers.takeOneOf({{"hi", 16U}, {"lo", 0U}}, 0U);
  return lift([=](Word a, Word b, Word c) {
    for (unsigned i = 0; i < count; ++i)
      c += first.extend(a >> (i * first.width)) *
           second.extend(b >> (skipped + i * 8));
    return c;
  });
}

/// Any `mov` joins the bits of its sources, and cuts them up among its results.
static Arithmetic decodeMove(ModifierReader &modifiers) {
  unsigned width = ISA::getBitWidth(modifiers.takeType("t"));
  unsigned lanes = modifiers.takeCount("vec");
  auto countWords = [&](const ISA::Operand &operand) {
    if (!operand.lengths.empty())
      return operand.lengths.front();
    return width > 64 ? 2 : lanes;
  };
  ArrayRef<ISA::Operand> operands = modifiers.getVariant().getOperands();
  unsigned numResults = countWords(operands[0]);
  unsigned numSources = countWords(operands[1]);
  if (numResults == 1 && numSources == 1)
    return lift([](Word a) { return a; });

  unsigned sourceWidth = width * lanes / numSources;
  unsigned resultWidth = width * lanes / numResults;
  return {
      numResults, numSources,
      [=](Row *file, const RowIndex *rows, LaneMask lanes) {
        forEachLane(lanes, [&](unsigned lane) {
          std::array<Word, 4> bits{};
          for (unsigned i = 0, at = 0; i < numSources; ++i, at += sourceWidth)
            bits[at / 64] |=
                lowBits(file[rows[numResults + i]][lane], sourceWidth)
                << at % 64;
          for (unsigned i = 0, at = 0; i < numResults; ++i, at += resultWidth)
            file[rows[i]][lane] = bits[at / 64] >> at % 64;
        });
      }};
}

Arithmetic decodeBits(Opcode opcode, ModifierReader &modifiers) {
  if (opcode == Opcode::Mov)
    return specified(decodeMove(modifiers));
  if (opcode == Opcode::Dp4a || opcode == Opcode::Dp2a)
    return specified(decodeDotProduct(opcode, modifiers));
  std::optional<IntegerFormat> format =
      IntegerFormat::of(ISA::getDataType(modifiers.getVariant().get("t")));
  if (!format)
    return {};
  Arithmetic arithmetic = decodeTyped(opcode, modifiers, *format);
  if (arithmetic)
    modifiers.takeType("t");
  return arithmetic;
}

} // namespace mlir::ptx::semantics
