//===- ArithmeticTest.cpp - Tests of what instructions compute ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Semantics/Arithmetic.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::semantics;
using llvm::APFloat;
using llvm::APInt;

/// Decodes the spelling's first form, or its last.
static llvm::Expected<Arithmetic> tryDecode(StringRef spelling,
                                            ArrayRef<ISA::Term> terms = {},
                                            bool takesLastForm = false) {
  const ISA::Instruction *instruction = ISA::Instruction::resolve(spelling);
  if (!instruction)
    return llvm::createStringError("no such instruction");
  ISA::Match match(*instruction, instruction->getChain(spelling));
  ArrayRef<ISA::Variant> variants = match.getVariants();
  if (variants.empty())
    return llvm::createStringError("no such form");
  return Arithmetic::decode(instruction->opcode,
                            takesLastForm ? variants.back() : variants.front(),
                            terms);
}

static Arithmetic decode(const Twine &spelling, ArrayRef<ISA::Term> terms = {},
                         bool takesLastForm = false) {
  llvm::Expected<Arithmetic> arithmetic =
      tryDecode(spelling.str(), terms, takesLastForm);
  if (arithmetic)
    return *arithmetic;
  ADD_FAILURE() << spelling.str() << ": " << toString(arithmetic.takeError());
  return {1, 0, [](Row *, const RowIndex *, LaneMask) {}};
}

static Word evaluate(const Arithmetic &arithmetic, ArrayRef<Word> sources,
                     unsigned width) {
  EXPECT_EQ(arithmetic.getNumSources(), sources.size());
  if (arithmetic.getNumSources() != sources.size())
    return 0;
  return lowBits(arithmetic.evaluate(sources).front(), width);
}

namespace {
struct Case {
  const char *spelling;
  std::vector<Word> sources;
  Word result;
  unsigned width = 32;
};

/// Random bits, often with long runs, so that ties and limits come up.
class Bits {
public:
  Word operator()() {
    Word word = engine();
    for (unsigned runs = engine() % 3; runs != 0; --runs) {
      Word run = lowBits(~Word(0), engine() % 64)
                 << (engine() % 2 * (engine() % 64));
      word = engine() % 2 ? word | run : word & ~run;
    }
    return word;
  }

private:
  std::mt19937_64 engine{1};
};

struct Format {
  const char *name;
  const llvm::fltSemantics &semantics;

  unsigned getWidth() const { return APFloat::getSizeInBits(semantics); }
  APFloat read(Word word) const {
    return {semantics, APInt(getWidth(), lowBits(word, getWidth()))};
  }
};
} // namespace

static void check(std::initializer_list<Case> cases) {
  for (const Case &c : cases) {
    SCOPED_TRACE(c.spelling);
    EXPECT_EQ(evaluate(decode(c.spelling), c.sources, c.width), c.result);
  }
}

static const Format half{"f16", APFloat::IEEEhalf()},
    brain{"bf16", APFloat::BFloat()}, single{"f32", APFloat::IEEEsingle()},
    full{"f64", APFloat::IEEEdouble()};

constexpr std::pair<const char *, RoundingMode> roundings[] = {
    {"rn", RoundingMode::NearestTiesToEven},
    {"rz", RoundingMode::TowardZero},
    {"rm", RoundingMode::TowardNegative},
    {"rp", RoundingMode::TowardPositive}};

constexpr unsigned numSamples = 20000;

static testing::AssertionResult gives(const Arithmetic &arithmetic,
                                      ArrayRef<Word> sources,
                                      const Format &format,
                                      const APFloat &expected) {
  APFloat found = format.read(evaluate(arithmetic, sources, 64));
  if (expected.isNaN() ? found.isNaN() : found.bitwiseIsEqual(expected))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << testing::PrintToString(sources.vec()) << " gives "
         << found.bitcastToAPInt().getZExtValue() << ", not "
         << expected.bitcastToAPInt().getZExtValue();
}

TEST(Arithmetic, RoundsAsAPFloatDoes) {
  Bits bits;
  for (const Format &format : {half, brain, single, full}) {
    for (auto [name, mode] :
         ArrayRef(roundings).take_front(format.getWidth() > 16 ? 4 : 1)) {
      std::string suffix = std::string(".") + name + "." + format.name;
      SCOPED_TRACE(suffix);
      Arithmetic add = decode("add" + suffix), sub = decode("sub" + suffix),
                 mul = decode("mul" + suffix), fma = decode("fma" + suffix);
      Arithmetic div =
          format.getWidth() > 16 ? decode("div" + suffix) : Arithmetic();
      for (unsigned i = 0; i < numSamples; ++i) {
        Word a = bits(), b = i % 2 ? bits() : a ^ lowBits(bits(), 12),
             c = bits();
        APFloat x = format.read(a), y = format.read(b);
        APFloat sum = x, difference = x, product = x, fused = x, quotient = x;
        sum.add(y, mode);
        difference.subtract(y, mode);
        product.multiply(y, mode);
        quotient.divide(y, mode);
        if (i % 4 == 0)
          c = (-product).bitcastToAPInt().getZExtValue();
        fused.fusedMultiplyAdd(y, format.read(c), mode);
        ASSERT_TRUE(gives(add, {a, b}, format, sum));
        ASSERT_TRUE(gives(sub, {a, b}, format, difference));
        ASSERT_TRUE(gives(mul, {a, b}, format, product));
        ASSERT_TRUE(gives(fma, {a, b, c}, format, fused));
        ASSERT_TRUE(!div || gives(div, {a, b}, format, quotient));
      }
    }
  }
}

TEST(Arithmetic, SquareRootsBracketTheExactOne) {
  Bits bits;
  for (const Format &format : {single, full}) {
    Arithmetic down = decode(Twine("sqrt.rz.") + format.name);
    Arithmetic up = decode(Twine("sqrt.rp.") + format.name);
    auto widen = [&](Word word) {
      APFloat value = format.read(word);
      bool isInexact = false;
      value.convert(APFloat::IEEEquad(), RoundingMode::TowardZero, &isInexact);
      return value;
    };
    for (unsigned i = 0; i < numSamples; ++i) {
      Word a = lowBits(bits(), format.getWidth() - 1);
      if (!format.read(a).isFinite())
        continue;
      Word low = evaluate(down, a, 64), high = evaluate(up, a, 64);
      ASSERT_TRUE(widen(low) * widen(low) <= widen(a)) << a;
      ASSERT_TRUE(widen(high) * widen(high) >= widen(a)) << a;
      ASSERT_EQ(high - low, Word(widen(low) * widen(low) != widen(a))) << a;
    }
  }
}

TEST(Arithmetic, ConvertsAsAPFloatDoes) {
  Bits bits;
  for (auto [name, mode] : roundings) {
    for (const Format &format : {half, brain, single, full}) {
      std::string cvt = std::string("cvt.") + name;
      SCOPED_TRACE(cvt + " " + format.name);
      Arithmetic fromSigned = decode(cvt + "." + format.name + ".s64");
      Arithmetic toSigned = decode(cvt + "i.s32." + format.name);
      Arithmetic narrow = format.getWidth() < 64
                              ? decode(cvt + "." + format.name + ".f64")
                              : Arithmetic();
      for (unsigned i = 0; i < numSamples; ++i) {
        Word a = bits(), integer = int64_t(a) >> (i % 64);
        APFloat value(format.semantics);
        value.convertFromAPInt(APInt(64, integer), true, mode);
        ASSERT_TRUE(gives(fromSigned, integer, format, value));

        bool isExact = false;
        llvm::APSInt whole(32, false);
        format.read(a).convertToInteger(whole, mode, &isExact);
        ASSERT_TRUE(format.read(a).isNaN() ||
                    evaluate(toSigned, a, 64) == Word(whole.getSExtValue()))
            << a;

        // Doubles within and just outside the narrow format's range.
        Word wide =
            llvm::bit_cast<Word>(format.read(bits()).convertToDouble()) ^
            lowBits(a, i % 56);
        value = full.read(wide);
        value.convert(format.semantics, mode, &isExact);
        ASSERT_TRUE(!narrow || gives(narrow, wide, format, value));
      }
    }
  }
}

TEST(Arithmetic, ConvertsEveryHalfToTheNarrowFormats) {
  for (const Format &format : {Format{"e4m3x2", APFloat::Float8E4M3FN()},
                               Format{"e5m2x2", APFloat::Float8E5M2()},
                               Format{"e3m2x2", APFloat::Float6E3M2FN()},
                               Format{"e2m3x2", APFloat::Float6E2M3FN()},
                               Format{"e2m1x2", APFloat::Float4E2M1FN()}}) {
    SCOPED_TRACE(format.name);
    Arithmetic down =
        decode(Twine("cvt.rn.satfinite.") + format.name + ".f16x2");
    Arithmetic up = decode(Twine("cvt.rn.f16x2.") + format.name);
    double largest = APFloat::getLargest(format.semantics).convertToDouble();
    bool isInexact = false;
    for (Word a = 0; a < 0x10000; ++a) {
      if (half.read(a).isNaN())
        continue;
      APFloat value(
          std::clamp(half.read(a).convertToDouble(), -largest, largest));
      value.convert(format.semantics, RoundingMode::NearestTiesToEven,
                    &isInexact);
      ASSERT_TRUE(gives(down, a, format, value));
      Word narrow = value.bitcastToAPInt().getZExtValue();
      value.convert(half.semantics, RoundingMode::NearestTiesToEven,
                    &isInexact);
      ASSERT_TRUE(gives(up, narrow, half, value));
    }
  }
}

TEST(Arithmetic, IntegersAgreeWithAPInt) {
  Bits bits;
  for (StringRef type : {"u16", "s16", "u32", "s32", "u64", "s64"}) {
    SCOPED_TRACE(type.str());
    unsigned width = ISA::getBitWidth(ISA::lookupDataType(type));
    Arithmetic high = decode("mul.hi." + type), div = decode("div." + type),
               rem = decode("rem." + type), shr = decode("shr." + type),
               min = decode("min." + type);
    auto widen = [&](Word word) {
      return llvm::APSInt(APInt(width, lowBits(word, width)),
                          type.front() == 'u')
          .extend(130);
    };
    auto cut = [&](const APInt &value) {
      return value.trunc(width).getZExtValue();
    };
    for (unsigned i = 0; i < numSamples; ++i) {
      Word a = bits(), b = bits();
      llvm::APSInt x = widen(a), y = widen(b);
      ASSERT_EQ(evaluate(high, {a, b}, width), cut((x * y) >> width));
      ASSERT_EQ(evaluate(shr, {a, i % 100}, width), cut(x >> i % 100));
      ASSERT_EQ(evaluate(min, {a, b}, width), cut(std::min(x, y)));
      if (y.isZero())
        continue;
      ASSERT_EQ(evaluate(div, {a, b}, width), cut(x / y));
      ASSERT_EQ(evaluate(rem, {a, b}, width), cut(x % y));
    }
  }
}

TEST(Arithmetic, IntegerCorners) {
  check({{"add.sat.s32", {0x7fffffff, 1}, 0x7fffffff},
         {"sub.sat.s32", {0x80000000, 1}, 0x80000000},
         {"add.u16x2", {0x0001ffff, 0x00010001}, 0x00020000},
         {"max.relu.s16x2", {0xfffe0003, 0xffff0002}, 0x00000003},
         {"mul.wide.s16", {0xffff, 2}, 0xfffffffe},
         {"mul24.hi.s32", {0x800000, 0x10000}, 0xff800000},
         {"mad24.lo.u32", {0x1000002, 3, 4}, 10},
         {"mad.hi.sat.s32", {0x40000000, 8, 0x7ffffffe}, 0x7fffffff},
         {"sad.s32", {0xffffffff, 2, 10}, 13},
         {"div.s64", {Word(1) << 63, ~Word(0)}, Word(1) << 63, 64},
         {"clmad.lo.u64", {3, 3, 8}, 13, 64},
         {"dp4a.s32.u32", {0x000002ff, 0x000003ff, 1000}, 751},
         {"dp2a.hi.u32.s32", {0x00020003, 0xff040000, 1}, 11},
         {"subc.u32", {5, 1, 0}, 3},
         {"addc.u64", {5, 1, 1}, 7, 64}});
  EXPECT_EQ(decode("add.cc.u64").evaluate({~Word(0), 1})[1], 1U);
  EXPECT_EQ(decode("sub.cc.u32").evaluate({0, 1})[1], 0U);
  EXPECT_EQ(
      decode("madc.hi.cc.u32").evaluate({0xffffffff, 0xffffffff, 1, 1})[1], 1U);
}

TEST(Arithmetic, BitCorners) {
  check({{"shl.b32", {1, 32}, 0},
         {"clz.b32", {Word(1) << 40}, 32},
         {"popc.b64", {~Word(0)}, 64},
         {"brev.b32", {1}, 0x80000000},
         {"bfind.s32", {0xffffffff}, 0xffffffff},
         {"bfind.shiftamt.u64", {2}, 62},
         {"bfe.s32", {0x80000000, 28, 8}, 0xfffffff8},
         {"bfe.s32", {0x80000000, 40, 1}, 0xffffffff},
         {"bfe.u32", {0xabcd, 0x104, 8}, 0xbc},
         {"bfi.b32", {0xff, 0x1, 28, 8}, 0xf0000001},
         {"fns.b32", {0xaaaaaaaa, 3, 1}, 3},
         {"fns.b32", {0xaaaaaaaa, 2, 0xffffffff}, 1},
         {"fns.b32", {0xaaaaaaaa, 2, 0}, 0xffffffff},
         {"szext.wrap.s32", {0xf8, 36}, 0xfffffff8},
         {"szext.clamp.u32", {0xf8, 36}, 0xf8},
         {"bmsk.clamp.b32", {4, 40}, 0xfffffff0},
         {"bmsk.wrap.b32", {33, 2}, 6},
         {"shf.l.wrap.b32", {0x80000000, 1, 33}, 3},
         {"shf.r.clamp.b32", {1, 2, 33}, 2},
         {"lop3.b32", {0xf0, 0xcc, 0xaa, 0x1a}, 0x1a},
         {"prmt.b32", {0x83020100, 0x07060504, 0xb740}, 0xff070400},
         {"prmt.b32.b4e", {0x03020100, 0x07060504, 1}, 0x06070001},
         {"prmt.b32.ecr", {0x03020100, 0x07060504, 2}, 0x02020100}});
}

TEST(Arithmetic, FloatCorners) {
  constexpr Word one = 0x3f800000, nan = 0x7fffffff, infinity = 0x7f800000,
                 minus = 0x80000000;
  check({{"add.f32", {infinity, infinity | minus}, nan},
         {"add.ftz.f32", {1 | minus, minus}, minus},
         {"mul.ftz.f32", {0x00800000, 0x3f000000}, 0},
         {"add.sat.f32", {one, one}, one},
         {"mul.sat.f32", {nan, one}, 0},
         {"fma.rn.relu.f16x2", {0x3c003c00, 0xbc003c00, 0}, 0x00003c00},
         {"fma.rn.oob.f16x2", {0x7ff74000, 0x40004000, 0x3c003c00}, 0x00004500},
         {"fma.rn.oob.bf16x2", {0x3f803f80, 0x7ff67ff7, 0}, 0x7fff0000},
         {"add.f32.bf16", {0x3f80, one}, 0x40000000},
         {"add.f32x2", {one << 32, one}, one << 32 | one, 64},
         {"min.f32", {0, minus}, minus},
         {"max.f32", {minus, 0}, 0},
         {"min.f32", {nan, one}, one},
         {"min.NaN.f32", {0xffc00001, one}, nan},
         {"max.xorsign.abs.f16", {0xc000, 0x3c00}, 0xc000, 16},
         {"neg.bf16x2", {0x80000001}, 0x00008001},
         {"div.approx.f32", {one, 0x7f000000}, 0},
         {"ex2.approx.f16", {0x4200}, 0x4800, 16},
         {"rcp.approx.ftz.f64", {0x4008000000000001}, 0x3fd5555500000000, 64},
         {"testp.subnormal.f32", {1}, 1, 1},
         {"setp.ltu.f32", {nan, 0}, 1, 1},
         {"setp.ne.f32", {nan, 0}, 0, 1},
         {"setp.lt.xor.s32", {minus, 0, 1}, 0, 1},
         {"set.gt.f16x2.f16x2", {0x3c000000, 0}, 0x3c000000},
         {"set.eq.u32.f16", {0x8000, 0}, 0xffffffff},
         {"slct.ftz.u32.f32", {5, 6, minus | 1}, 5}});
  EXPECT_TRUE(decode("sin.approx.f32").isApproximate());
  EXPECT_FALSE(decode("sqrt.rn.f32").isApproximate());
}

TEST(Arithmetic, ConversionCorners) {
  check(
      {{"cvt.rzi.s32.f32", {0x7fffffff}, 0},
       {"cvt.rzi.u64.f32", {0x7fffffff}, Word(1) << 63, 64},
       {"cvt.rni.u8.f32", {0xbf800000}, 0},
       {"cvt.sat.s8.u64", {~Word(0)}, 127},
       {"cvt.s8.u32", {0x80}, 0xffffff80},
       {"cvt.rna.tf32.f32", {0x3f801000}, 0x3f802000},
       {"cvt.rn.tf32.f32", {0x3f801000}, 0x3f800000},
       {"cvt.rn.satfinite.f16.f32", {0x7f800000}, 0x7bff, 16},
       {"cvt.rn.satfinite.e4m3x2.f32", {0xffffffff, 0xff800000}, 0x7ffe, 16},
       {"cvt.rn.satfinite.e2m1x2.f32", {0xffffffff, 0xbf800000}, 0x7a, 8},
       {"cvt.rp.ue8m0x2.f32", {0x3f800001, 0x7f7fffff}, 0x80ff, 16},
       {"cvt.rz.satfinite.ue8m0x2.f32", {0x7f800000, 0}, 0xfe00, 16},
       {"cvt.rn.pzo.f16x2.f32", {0x80000001, 0xbf800000}, 0x0000bc00},
       {"cvt.rn.satfinite.scaled::n1::ue8m0.e4m3x2.f32",
        {0x00400000, 0x00800000, 0},
        0x0040,
        16},
       {"cvt.rn.satfinite.ue5m3x2.f32", {0xbf800000, 0x7f800000}, 0x78fe, 16},
       {"cvt.rn.f16x2.ue5m3x2", {0x7901}, 0x3c800080},
       {"cvt.rn.bf16x2.ue8m0x2", {0x7f00}, 0x3f800040},
       {"cvt.rn.scaled::n2::ue8m0.bf16x2.s2f6x2", {0x40c0, 0x807f}, 0x4000bf80},
       {"cvt.rs.bf16x2.f32", {0x3f804000, 0x3f804000, 0xc000bfff}, 0x3f813f80},
       // Each source is halfway, so it goes up if its top random bit is set.
       {"cvt.rs.satfinite.e4m3x4.f32",
        {0x3f880000, 0x3f880000, 0x3f880000, 0xbf880000, 0x7fff8000},
        0x393838b9},
       {"cvt.rs.satfinite.e2m1x4.f32",
        {0x3fa00000, 0x3fa00000, 0x3fa00000, 0x3fa00000, 0x00800100},
        0x3223,
        16},
       {"cvt.pack.sat.s4.s32.b32", {100, 0xffffff00, 0xabc}, 0xabc78}});
}

TEST(Arithmetic, SignsOfNaNs) {
  check({{"abs.f64", {0xfff8000000000001}, 0xfff8000000000001, 64},
         {"abs.f64", {0xfff0000000000000}, 0x7ff0000000000000, 64},
         {"min.xorsign.abs.f16", {0xfe00, 0x3c00}, 0xbc00, 16},
         {"max.xorsign.abs.bf16x2", {0xffc0ffc0, 0xbf803f80}, 0x3f80bf80}});
}

TEST(Arithmetic, ComparesPackedIntegers) {
  check({{"set.lt.s8x4", {0x80017f00, 0x00018001}, 0xff0000ff},
         {"set.lo.u8x4", {0x80017f00, 0x00018001}, 0x0000ffff},
         {"set.ge.s16x2", {0xffff0005, 0x00000005}, 0x0000ffff},
         {"set.hi.u16x2", {0xffff0005, 0x00000005}, 0xffff0000}});
}

TEST(Arithmetic, MixesPairsOfFormats) {
  constexpr Word ones = 0x3f8000003f800000;
  check(
      {// (2, -1) + (1, 1), where rounding down makes the zero negative.
       {"add.rm.f32x2.f16x2.f32x2", {0x4000bc00, ones}, 0x4040000080000000, 64},
       // (4, 0.5) - (1, 1)
       {"sub.f32x2.bf16x2.f32x2", {0x40803f00, ones}, 0x40400000bf000000, 64},
       // (2, 1) * (3, 2^-30) + (1, 1)
       {"fma.rp.f32x2.f16x2.f32x2.f32x2",
        {0x40003c00, 0x4040000030800000, ones},
        0x40e000003f800001,
        64},
       // (1, 1) - (2^-30, -1)
       {"sub.rz.bf16x2.f32x2.f32x2", {ones, 0x30800000bf800000}, 0x3f7f4000},
       // (2^16, -2^-15) * (1, 1): too large, and subnormal.
       {"mul.ftz.rz.f16x2.f32x2.f32x2", {0x47800000b8000000, ones}, 0x7bff8000},
       // 2^16 is infinite as a half, even if the product would fit.
       {"mul.f16x2.f16x2.bf16x2", {0x38004000, 0x47804040}, 0x7c004600},
       // (3, 2) * (1 + 2^-8, 3), where the factor ties down to 1.
       {"mul.bf16x2.bf16x2.f16x2", {0x40404000, 0x3c044200}, 0x404040c0}});
}

TEST(Arithmetic, MixesQuadsOfNarrowFormats) {
  check({// (448, 448, -448, 1) + (16, 18, -448, 1): 464 ties down.
         {"add.e4m3x4.e4m3x4", {0x7e7efe38, 0x5859fe38}, 0x7e7f7f40},
         {"add.satfinite.e4m3x4.e4m3x4", {0x7e7efe38, 0x5859fe38}, 0x7e7efe40},
         // (6, -1, 0.5, 1) - (1, 1, 1, 1)
         {"sub.e4m3x4.e2m1x4", {0x7a12, 0x38383838}, 0x4ac0b000},
         {"sub.e4m3x4.e2m1p4x4", {0x070a0102, 0x38383838}, 0x4ac0b000},
         // (2^127, NaN, 2, 2^-127) * (-1, 1, 28, 1)
         {"mul.e5m2x4.ue8m0x4.e3m2x4", {0xfeff8000, 0x2c0c1f0c}, 0xfc7f5300},
         {"mul.satfinite.e5m2x4.ue8m0x4.e3m2x4",
          {0xfeff8000, 0x2c0c1f0c},
          0xfb7f5300},
         // 1.125 * 1 + (0, 2^-16, -1, -2^-16): the addend breaks the tie.
         {"fma.e5m2x4.e2m3x4.e2m1x4",
          {0x09090909, 0x2222, 0x0001bc81},
          0x3c3d303c}});
}

static ISA::Term select(StringRef selector, bool isNegated = false) {
  ISA::Term term;
  term.selector = ISA::lookupModifier(selector);
  term.prefix = isNegated ? ISA::Term::Prefix::Minus : ISA::Term::Prefix::None;
  return term;
}

TEST(Arithmetic, Video) {
  check({{"vadd.u32.u32.u32.sat", {0xffffffff, 1}, 0xffffffff},
         {"vabsdiff.s32.s32.u32.add", {0xffffffff, 4, 10}, 15},
         {"vset.s32.u32.lt", {0xffffffff, 0}, 1},
         {"vadd4.u32.u32.u32.sat", {0xff010203, 0x01010101, 0}, 0xff020304},
         {"vabsdiff4.u32.u32.u32.add", {0x01020304, 0x04030201, 100}, 108},
         {"vavrg2.s32.s32.s32", {0xfffd0001, 0x00000002, 0}, 0xfffe0002},
         {"vmad.u32.u32.u32.po.shr7", {16, 16, 127}, 3}});
  Arithmetic merge =
      decode("vsub.s32.s32.u32.sat",
             {select("b2"), select("h1"), select("b0"), {}}, true);
  EXPECT_EQ(evaluate(merge, {0xff000000, 1, 0x11223344}, 32), 0x11803344U);
  Arithmetic masked = decode("vmax2.u32.u32.u32",
                             {select("h1"), select("h00"), select("h22"), {}});
  EXPECT_EQ(evaluate(masked, {0x00090005, 0x00090007, 0x1234}, 32),
            0x00071234U);
  Arithmetic negated =
      decode("vmad.s32.u32.u32.sat", {{}, select("", true), {}, {}});
  EXPECT_EQ(evaluate(negated, {0xffffffff, 0xffffffff, 0}, 32), 0x80000000U);
}

TEST(Arithmetic, IgnoresAndKeepsTheHostsRounding) {
  std::fesetround(FE_UPWARD);
  Word sum = evaluate(decode("add.f32"), {0x3f800000, 1}, 32);
  int after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(sum, 0x3f800000U);
  EXPECT_EQ(after, FE_UPWARD);
}

TEST(Arithmetic, RefusesByName) {
  EXPECT_EQ(toString(tryDecode("add.bf16x2.f32x2.f32x2").takeError()),
            "'add' cannot be evaluated with '.bf16x2'");
  EXPECT_EQ(toString(tryDecode("ld.u32").takeError()),
            "'ld' cannot be evaluated");
}
