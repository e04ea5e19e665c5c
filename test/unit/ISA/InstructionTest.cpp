//===- InstructionTest.cpp - Spellings and chains -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Match.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

static Match match(StringRef spelling) {
  const Instruction &instruction = *Instruction::resolve(spelling);
  return Match(instruction, instruction.getChain(spelling));
}

static std::string getMessage(StringRef spelling) {
  return match(spelling).getFault().value_or(Fault("")).message;
}

TEST(Instruction, EveryMnemonicIsFoundAndHasForms) {
  for (const Instruction &instruction : Instruction::all()) {
    EXPECT_EQ(Instruction::lookup(instruction.mnemonic), &instruction);
    EXPECT_EQ(&Instruction::get(instruction.opcode), &instruction);
    EXPECT_FALSE(instruction.forms.empty()) << instruction.mnemonic.data();
  }
}

TEST(Instruction, SpellingsSplitIntoMnemonicAndChain) {
  struct Case {
    const char *spelling, *mnemonic, *chain;
  };
  for (auto [spelling, mnemonic, chain] : {
           Case{"add.s32", "add", "s32"},
           Case{"mad.lo.cc.u32", "mad.cc", "lo.u32"},
           Case{"ld.global.nc.f32", "ld.global.nc", "f32"},
           Case{"ld.global.ca.nc.f32", "ld.global.nc", "global.ca.nc.f32"},
           Case{"tcgen05.wait::ld.sync.aligned", "tcgen05.wait",
                "ld.sync.aligned"},
           Case{"mbarrier.arrive.expect_tx.b64", "mbarrier.arrive",
                "expect_tx.b64"},
       }) {
    const Instruction *instruction = Instruction::resolve(spelling);
    ASSERT_NE(instruction, nullptr) << spelling;
    EXPECT_EQ(instruction->mnemonic.str(), mnemonic);
    EXPECT_EQ(instruction->getChain(spelling), chain);
    EXPECT_EQ(instruction->getSpelling(chain), spelling);
  }
}

TEST(Instruction, UnknownNamesGetSuggestions) {
  EXPECT_EQ(Instruction::resolve("shlf.sync.up.b32"), nullptr);
  EXPECT_EQ(explainUnknownInstruction("shlf.sync.up.b32").message,
            "unknown instruction 'shlf.sync'; did you mean 'shfl.sync'?");
}

TEST(Match, MostModifiersMayMove) {
  EXPECT_EQ(getMessage("ld.u32.global"), "");
  EXPECT_EQ(getMessage("mul.s32.lo"),
            "in 'mul', '.lo' must come before '.s32'");
}

TEST(Match, SlotsAreReadByName) {
  Match cvt = match("cvt.rn.f16.f32");
  ASSERT_FALSE(cvt.getFault());
  EXPECT_EQ(getName(cvt.getVariants().front().get("dtype")), "f16");
  EXPECT_EQ(getName(cvt.getVariants().front().get("atype")), "f32");
}

TEST(Match, FaultsPointAtTheirSegment) {
  Fault fault = match("ld.glbal.u32").getFault().value_or(Fault(""));
  EXPECT_EQ(fault.message,
            "'ld' has no modifier '.glbal'; did you mean '.global'?");
  EXPECT_EQ(fault.place, Fault::Place::Segment);
  EXPECT_EQ(fault.index, 1u);
}

TEST(Match, StrayModifiersAreIgnoredButCannotSplitAToken) {
  EXPECT_EQ(match("mul.lo.finite.s32").getIgnored().size(), 1u);
  EXPECT_EQ(getMessage("mul.lo.finite.s32"), "");
  EXPECT_EQ(getMessage("mul.finite.lo.s32"), "'mul' has no modifier '.finite'");
}

TEST(Match, EffectsDependOnTheChain) {
  EXPECT_TRUE(match("add.s32").getVariants().front().isPure());
  EXPECT_FALSE(match("ld.u32").getVariants().front().writesMemory());
  EXPECT_TRUE(match("ld.acquire.gpu.u32")
                  .getVariants()
                  .front()
                  .hasEffect(Effects::Ordering));
}
