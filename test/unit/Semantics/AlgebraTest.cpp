//===- AlgebraTest.cpp - Tests of what folding relies on ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Semantics/Arithmetic.h"

#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::semantics;

/// The form with each valid choice of modifiers.
static std::vector<ISA::Variant> getVariants(const ISA::Form &form) {
  std::vector<SmallVector<ISA::Modifier>> chains(1);
  for (const ISA::Slot &slot : form.slots) {
    SmallVector<ISA::Modifier> choices(slot.members);
    if (slot.optional)
      choices.push_back(ISA::Modifier::None);
    for (const auto &chain : std::exchange(chains, {}))
      for (ISA::Modifier choice : choices)
        chains.emplace_back(chain).push_back(choice);
  }
  std::vector<ISA::Variant> variants;
  for (const auto &chain : chains)
    if (ISA::Variant variant(form, chain); !variant.getBrokenRule())
      variants.push_back(std::move(variant));
  return variants;
}

static void checkLaws(ISA::Opcode opcode, const ISA::Variant &variant) {
  Arithmetic arithmetic =
      llvm::cantFail(Arithmetic::decode(opcode, variant, {}));
  unsigned width =
      ISA::getBitWidth(variant.getOperands().front().types.front());
  auto evaluate = [&](ArrayRef<Word> sources) {
    return lowBits(arithmetic.evaluate(sources).front(), width);
  };
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 50; ++round) {
    SmallVector<Word> sources(arithmetic.getNumSources());
    std::generate(sources.begin(), sources.end(), std::ref(random));
    if (variant.getForm().isCommutative) {
      Word result = evaluate(sources);
      std::swap(sources[0], sources[1]);
      ASSERT_EQ(evaluate(sources), result);
    }
    if (std::optional<int64_t> neutral = variant.getNeutralElement()) {
      sources[1] = *neutral;
      ASSERT_EQ(evaluate(sources), lowBits(sources[0], width));
    }
  }
}

TEST(Algebra, TheTableAgreesWithTheArithmetic) {
  unsigned numChecked = 0;
  for (const ISA::Instruction &instruction : ISA::Instruction::all()) {
    SCOPED_TRACE(instruction.mnemonic.str());
    for (const ISA::Form &form : instruction.forms) {
      if (!form.isCommutative && !form.neutral)
        continue;
      for (const ISA::Variant &variant : getVariants(form)) {
        checkLaws(instruction.opcode, variant);
        ++numChecked;
      }
    }
  }
  EXPECT_GT(numChecked, 100U);
}

static bool isSpecified(StringRef spelling, ArrayRef<Word> sources) {
  const ISA::Instruction &instruction = *ISA::Instruction::resolve(spelling);
  ISA::Match match(instruction, instruction.getChain(spelling));
  return llvm::cantFail(Arithmetic::decode(instruction.opcode,
                                           match.getVariants().front(), {}))
      .isSpecified(sources);
}

TEST(Algebra, OnlyCertainResultsAreSpecified) {
  EXPECT_TRUE(isSpecified("div.s32", {0x80000000, 1}));
  EXPECT_TRUE(isSpecified("div.u32", {0x80000000, 0xffffffff}));
  EXPECT_FALSE(isSpecified("div.s32", {0x80000000, 0xffffffff}));
  EXPECT_FALSE(isSpecified("div.u16", {1, 0x10000}));
  EXPECT_TRUE(isSpecified("rem.u32", {0xffffffff, 2}));
  EXPECT_FALSE(isSpecified("rem.s32", {0xffffffff, 2}));
  EXPECT_TRUE(isSpecified("bfe.u32", {1, 255, 255}));
  EXPECT_FALSE(isSpecified("bfe.u32", {1, 256, 1}));
  EXPECT_FALSE(isSpecified("fns.b32", {1, 32, 1}));
  EXPECT_TRUE(isSpecified("selp.f32", {1, 2, 0}));
  EXPECT_FALSE(isSpecified("setp.lt.f32", {1, 2}));
  EXPECT_FALSE(isSpecified("add.f32", {1, 2}));
  EXPECT_FALSE(isSpecified("vadd.u32.u32.u32", {1, 2}));
}
