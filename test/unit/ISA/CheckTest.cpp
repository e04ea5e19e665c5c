//===- CheckTest.cpp - Operands, versions and targets ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Check.h"

#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

namespace {
/// An instruction whose operands are added one by one.
class Line {
public:
  explicit Line(StringRef spelling)
      : match(*Instruction::resolve(spelling),
              Instruction::resolve(spelling)->getChain(spelling)) {}

  Line &reg(DataType type) { return input({ValueInfo::Kind::Register, type}); }
  Line &value(DataType type) { return input({ValueInfo::Kind::Value, type}); }
  Line &address(DataType type, StateSpace space) {
    return input({ValueInfo::Kind::Register, type, 1, false, true, space});
  }
  Line &literal(int64_t number) { return add(Term::Kind::Integer, number); }
  Line &braces(int64_t length) { return add(Term::Kind::Vector, length); }
  Line &sink() { return add(Term::Kind::Sink, 0); }

  /// The fault's message; empty if there is none.
  std::string check(const Platform &platform = {}) const {
    return ptx::ISA::check(match, {terms, inputs, {}}, platform)
        .value_or(Fault(""))
        .message;
  }
  std::string check(Version version, StringRef target) const {
    return check({version, Target::lookup(target)});
  }
  Support getSupport() const {
    return ptx::ISA::getSupport(match, {terms, inputs, {}}, {});
  }

private:
  Line &add(Term::Kind kind, int64_t number) {
    terms.push_back(Term::get(kind, number));
    numberTerms(terms);
    return *this;
  }
  Line &input(ValueInfo info) {
    inputs.push_back(info);
    return add(Term::Kind::Input, 0);
  }

  Match match;
  SmallVector<Term> terms;
  SmallVector<ValueInfo> inputs;
};
} // namespace

using T = DataType;

static Line storePair(StringRef spelling) {
  return Line(spelling).address(T::B64, StateSpace::Generic).braces(2);
}

TEST(Check, RegistersMustSuitTheType) {
  EXPECT_EQ(Line("neg.f32").reg(T::B32).reg(T::F32).check(), "");
  EXPECT_EQ(Line("neg.f32").reg(T::B32).reg(T::U32).check(),
            "operand 'a' of 'neg.f32' must be .f32; found a .u32 register");
}

TEST(Check, BracesAreTypedAsAWhole) {
  EXPECT_EQ(storePair("st.v2.f32").reg(T::B32).reg(T::U32).check(), "");
  EXPECT_EQ(storePair("st.v2.f32").reg(T::U32).reg(T::U32).check(), "");
  EXPECT_NE(storePair("st.v2.u32").reg(T::F32).reg(T::F32).check(), "");
  EXPECT_EQ(storePair("st.v2.b32").reg(T::F32).literal(1).check(),
            "operand 'b' of 'st.v2.b32' mixes a .f32 register and the "
            "integer 1");
}

TEST(Check, ValuesAreTypedOneByOne) {
  EXPECT_EQ(storePair("st.v2.b32").value(T::F32).value(T::F16x2).check(), "");
  EXPECT_NE(storePair("st.v2.f32").value(T::U32).value(T::U32).check(), "");
  EXPECT_TRUE(fitsType({ValueInfo::Kind::Value, T::F32}, T::Tf32));
  EXPECT_FALSE(fitsType({ValueInfo::Kind::Register, T::F32}, T::Tf32));
}

TEST(Check, ALoadNeedsARegister) {
  EXPECT_EQ(Line("ld.u32").sink().address(T::B64, StateSpace::Generic).check(),
            "operand 'd' of 'ld.u32' cannot be discarded with '_'");
}

TEST(Check, NarrowAddressesDependOnTheAddressSize) {
  Line load =
      Line("ld.global.u32").reg(T::B32).address(T::B32, StateSpace::Global);
  Line convert = Line("cvta.global.u32").reg(T::B32).reg(T::B32);
  for (unsigned addressSize : {0, 32, 64}) {
    Platform platform;
    platform.addressSize = addressSize;
    EXPECT_EQ(load.check(platform).empty(), addressSize != 64);
    EXPECT_EQ(convert.check(platform).empty(), addressSize != 64);
  }
}

TEST(Targets, SpecificTargetsStandAlone) {
  Line fence("wgmma.fence.sync.aligned");
  EXPECT_EQ(fence.check({8, 0}, "sm_90a"), "");
  EXPECT_NE(fence.check({8, 0}, "sm_90"), "");
  EXPECT_EQ(fence.check({8, 6}, "sm_100a"),
            "'wgmma.fence' needs sm_90a; this module targets sm_100a");
}

TEST(Targets, FamiliesCoverTheirLaterChips) {
  Line fence("tcgen05.fence::after_thread_sync");
  for (const char *target : {"sm_100f", "sm_100a", "sm_103f", "sm_103a"})
    EXPECT_EQ(fence.check({9, 0}, target), "") << target;
  for (const char *target : {"sm_100", "sm_103", "sm_120f", "sm_90a"})
    EXPECT_NE(fence.check({9, 0}, target), "") << target;
}

TEST(Targets, HaveALeastVersion) {
  EXPECT_EQ(Target::lookup("compute_90a"), Target::lookup("sm_90a"));
  EXPECT_FALSE(checkTarget("sm_90a", Version(8, 0)));
  EXPECT_TRUE(checkTarget("sm_90a", Version(7, 8)));
  EXPECT_TRUE(checkTarget("sm_91", std::nullopt));
  EXPECT_FALSE(Version::parse("5.1"));
}

TEST(Support, HasBothBounds) {
  Support support =
      Line("vote.all.pred").reg(T::Pred).reg(T::Pred).getSupport();
  const Target &pascal = *Target::lookup("sm_60");
  const Target &volta = *Target::lookup("sm_70");
  EXPECT_EQ(support.getLeastVersion(pascal), Version(5, 0));
  EXPECT_TRUE(support.contains(Version::latest(), pascal));
  EXPECT_TRUE(support.contains({6, 3}, volta));
  EXPECT_FALSE(support.contains({6, 4}, volta));
}

TEST(Support, IntersectsAndUnites) {
  Support hopper = Line("wgmma.fence.sync.aligned").getSupport();
  Support blackwell = Line("tcgen05.fence::after_thread_sync").getSupport();
  Support both = hopper, either = hopper;
  both &= blackwell;
  either |= blackwell;
  EXPECT_TRUE(both.empty());
  EXPECT_EQ(either.getLeastVersion(*Target::lookup("sm_90a")), Version(8, 0));
  EXPECT_EQ(either.getLeastVersion(*Target::lookup("sm_100f")), Version(8, 8));
}
