//===- DescribeTest.cpp - The table in words ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Describe.h"

#include "llvm/Support/raw_ostream.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::ptx::ISA;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// The description, or "fault: " and the message.
static std::string getText(StringRef spelling) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (MaybeFault fault = describe(spelling, os))
    os << "fault: " << fault->message;
  return text;
}

static std::vector<std::string> getNext(StringRef spelling) {
  SmallVector<StringRef> next = getContinuations(spelling);
  return {next.begin(), next.end()};
}

TEST(Describe, ShowsAWholeMnemonic) {
  EXPECT_EQ(getText("wgmma.wait_group"),
            R"(wgmma.wait_group: Waits for older groups of warpgroup operations

wgmma.wait_group.sync{.aligned} N;
  N = .s32 literal
  Needs PTX 8.0 and sm_90a
  Rule: the number of groups may not be negative
  Effects: threads execute it together; orders memory accesses; waits for asynchronous results
  Unlike the manual: ptxas does not insist on '.aligned'.
)");
}

TEST(Describe, AbbreviatesLongGroups) {
  EXPECT_THAT(getText("vadd4"), HasSubstr(".b0005 ... .b7777 (4096"));
}

TEST(Describe, APartialChainLeavesOutWhatItRulesOut) {
  std::string text = getText("ld.shared");
  EXPECT_THAT(text, HasSubstr("a = shared address, read"));
  EXPECT_THAT(text, HasSubstr("May follow: .weak"));
  EXPECT_THAT(text, Not(HasSubstr(".mmio")));
  EXPECT_THAT(text, Not(HasSubstr("cache_policy")));
}

TEST(Describe, ACompleteChainHasExactOperands) {
  std::string text =
      getText("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32");
  EXPECT_THAT(text, HasSubstr("b = 2 in braces, each a .f16x2 register"));
  EXPECT_THAT(text, HasSubstr("is complete."));
}

TEST(Describe, PrintsNothingButTheFault) {
  EXPECT_EQ(getText("ldmatrx"),
            "fault: unknown instruction 'ldmatrx'; did you mean 'ldmatrix'?");
  EXPECT_EQ(getText("ld.glbal"),
            "fault: 'ld' has no modifier '.glbal'; did you mean '.global'?");
  for (const char *spelling : {"", ".", "ld.", "ld..u32", "ld.shared.v8.u32"})
    EXPECT_EQ(getText(spelling).rfind("fault: ", 0), 0u) << spelling;
}

TEST(Continuations, LeadToLongerMnemonics) {
  EXPECT_THAT(getNext("ld.global"), Contains("nc"));
  EXPECT_THAT(getNext("ld.shared"), Not(Contains("nc")));
  EXPECT_THAT(getNext("cp"), ElementsAre("async", "reduce"));
}

TEST(Continuations, ObeyTheRules) {
  EXPECT_THAT(getNext("ld.global"), Contains("v8"));
  EXPECT_THAT(getNext("ld.shared"), Not(Contains("v8")));
  EXPECT_THAT(getNext("ld.global.v8"), Not(Contains("u64")));
}

TEST(Continuations, ObeyTheOrder) {
  EXPECT_THAT(getNext("mul"), Contains("lo"));
  EXPECT_THAT(getNext("mul.f32"), Not(Contains("lo")));
  EXPECT_TRUE(getNext("not.b32").empty());
  EXPECT_TRUE(getNext("nothing").empty());
}
