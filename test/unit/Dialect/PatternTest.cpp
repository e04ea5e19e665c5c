//===- PatternTest.cpp - Patterns in DRR and PDLL -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ParsedBody.h"
#include "mlir/Dialect/PDL/IR/PDL.h"
#include "mlir/Dialect/PDLInterp/IR/PDLInterp.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "ptx/Dialect/PTX/IR/InstructionOps.h"
#include "ptx/Dialect/PTX/IR/PatternSupport.h"

using namespace mlir;
using namespace mlir::ptx;

using testing::Contains;
using testing::HasSubstr;

namespace {
namespace drr {
#include "TestPatterns.drr.inc"
} // namespace drr
namespace pdll {
#include "TestPatterns.pdll.inc"
} // namespace pdll

enum class Language { DRR, PDLL };

struct Patterns : ParsedBody {
  /// Rewrites a body that ends by defining `%r`, of type i32.
  void rewrite(Language language, StringRef body, StringRef target = "sm_90") {
    context.loadDialect<pdl::PDLDialect, pdl_interp::PDLInterpDialect>();
    parse((body + R"(
           ptx.st "global.b32" %at, %r : (!ptx.addr<global>, i32))")
              .str(),
          target);
    RewritePatternSet patterns(&context);
    if (language == Language::DRR)
      drr::populateWithGenerated(patterns);
    else
      pdll::populateGeneratedPDLLPatterns(patterns);
    EXPECT_TRUE(succeeded(applyPatternsGreedily(*module, std::move(patterns))));
  }
};

/// For the patterns that both files have.
struct BothLanguages : Patterns, testing::WithParamInterface<Language> {
  std::string rewritten(StringRef body) {
    rewrite(GetParam(), body);
    return print();
  }
};
} // namespace

INSTANTIATE_TEST_SUITE_P(Patterns, BothLanguages,
                         testing::Values(Language::DRR, Language::PDLL));

TEST_P(BothLanguages, KeepLiteralsAndGuards) {
  EXPECT_THAT(rewritten(R"(%r = ptx.mad "hi.s32" 5, %n, 0 if not %p else %n
                             : (i32, i1, i32) -> i32)"),
              HasSubstr(R"(ptx.mul "hi.s32" 5, %n if not %1 else %n)"));
  EXPECT_THAT(
      rewritten(R"(%r = ptx.mad "hi.s32" %n, %n, 1 : (i32, i32) -> i32)"),
      HasSubstr("ptx.mad"));
}

TEST_P(BothLanguages, RewriteOpsWithoutResults) {
  EXPECT_THAT(rewritten(R"(
                ptx.st "global.wb.u32" %at, 7 if %p : (!ptx.addr<global>, i1)
                %r = ptx.constant 1 : i32)"),
              HasSubstr(R"(ptx.st "global.cs.u32" %0, 7 if %1)"));
}

TEST_P(BothLanguages, MindTheirConstraints) {
  EXPECT_THAT(rewritten(R"(%r = ptx.sub "ftz.f32" %x, %y : (f32, f32) -> i32)"),
              HasSubstr(R"(ptx.sub "f32" %x, %y)"));
  EXPECT_THAT(
      rewritten(R"(%r = ptx.sub "ftz.sat.f32" %x, %y : (f32, f32) -> i32)"),
      HasSubstr("ftz"));
  EXPECT_THAT(
      rewritten(
          R"(%r = ptx.sub "ftz.f32" %x, %y if %p : (f32, f32, i1) -> i32)"),
      HasSubstr("ftz"));
}

TEST_P(BothLanguages, BindOnlyPlainOperandsByPosition) {
  EXPECT_THAT(rewritten(R"(%t = ptx.sreg "tid.x" : i32
                           %d = ptx.sub "s32" %t, %n : (i32, i32) -> i32
                           %r = ptx.neg "s32" %d : (i32) -> i32)"),
              HasSubstr(R"(ptx.sub "s32" %n, %)"));
  // The op has two SSA operands here too.
  EXPECT_THAT(rewritten(R"(%d = ptx.sub "s32" 1, %n if %p : (i32, i1) -> i32
                           %r = ptx.neg "s32" %d : (i32) -> i32)"),
              HasSubstr("ptx.neg"));
}

TEST_P(BothLanguages, LeaveAnInvalidOpAfterAnError) {
  rewrite(GetParam(), R"(%r = ptx.brev "b32" %n : (i32) -> i32)");
  EXPECT_THAT(errors, Contains(HasSubstr(".sat")));
  EXPECT_TRUE(failed(verify(*module)));
}

TEST_F(Patterns, CreateOpsByTheirClasses) {
  rewrite(Language::DRR, R"(%c = ptx.not "b32" %n : (i32) -> i32
                            %r = ptx.popc "b32" %c : (i32) -> i32)");
  EXPECT_THAT(print(), HasSubstr(R"(ptx.popc "b32" %n : (i32) -> i32)"));
  EXPECT_THAT(print(), HasSubstr(R"(ptx.sub "s32" 32, %)"));

  rewrite(Language::PDLL, R"(%t = ptx.sreg "tid.x" : i32
                             %r = ptx.min "s32" %n, %t : (i32, i32) -> i32)");
  EXPECT_THAT(print(), HasSubstr(R"(ptx.max "s32" %n, %)"));
}

TEST_F(Patterns, RewriteCollectives) {
  rewrite(Language::DRR, R"(
    %r, %ok = ptx.shfl.sync "bfly.b32" %n, 0, 31, -1 : (i32) -> (i32, i1))");
  EXPECT_THAT(print(), HasSubstr(R"(ptx.shfl.sync "idx.b32" %n, %)"));
}

TEST_F(Patterns, MindTheTarget) {
  StringRef load =
      R"(%r = ptx.ld "global.b32" %at : (!ptx.addr<global>) -> i32)";
  rewrite(Language::PDLL, load, "sm_80");
  EXPECT_THAT(print(), HasSubstr(R"("global.L2::256B.b32")"));
  rewrite(Language::PDLL, load, "sm_75");
  EXPECT_THAT(print(), HasSubstr(R"(ptx.ld "global.b32")"));
}

TEST_F(Patterns, ReportAMisspeltModifier) {
  rewrite(Language::PDLL, R"(%r = ptx.clz "b32" %n : (i32) -> i32)");
  EXPECT_THAT(errors, Contains(HasSubstr("\"gobal\", which is no modifier")));
}
