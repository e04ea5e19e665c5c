//===- RoundTripTest.cpp - Tests of editing imported PTX ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Verifier.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::ptx;

namespace {
class RoundTrip : public testing::Test {
protected:
  static std::string wrap(StringRef body) {
    return (".version 8.0\n.target sm_80\n.entry k()\n{\n" + body + "}\n")
        .str();
  }

  void import(StringRef body) {
    ImportOptions options;
    options.keepLayout = true;
    module = importPTX(wrap(body), "test.ptx", &context, options);
    ASSERT_TRUE(module);
    ASSERT_TRUE(succeeded(verify(*module)));
  }

  /// Expects this text, and that it is valid PTX again.
  void expectExport(StringRef body) {
    ASSERT_TRUE(succeeded(verify(*module)));
    std::string text;
    llvm::raw_string_ostream os(text);
    ASSERT_TRUE(succeeded(exportPTX(*module, os)));
    EXPECT_EQ(text, wrap(body));
    EXPECT_TRUE(importPTX(text, "again.ptx", &context));
  }

  template <typename OpT = InstructionOpInterface>
  OpT find(unsigned skip = 0) {
    SmallVector<OpT> found;
    module->walk([&](OpT op) { found.push_back(op); });
    return found[skip];
  }

  MLIRContext context;
  OwningOpRef<mlir::ModuleOp> module;
};
} // namespace

TEST_F(RoundTrip, ChangingModifiersChangesOneStatement) {
  import("  .reg .b32 a;\n  add.u32  a,a,0x10; // one\n  add.u32  a,a,0x10;\n");
  find().setModifiersAttr(ModifiersAttr::get(&context, "s32"));
  expectExport(
      "  .reg .b32 a;\n  add.s32  a,a,0x10; // one\n  add.u32  a,a,0x10;\n");
  // With another number of tokens, only the comments around it stay.
  find().setModifiersAttr(ModifiersAttr::get(&context, "sat.s32"));
  expectExport(
      "  .reg .b32 a;\n  add.sat.s32 a, a, 16; // one\n  add.u32  a,a,0x10;\n");
}

TEST_F(RoundTrip, ChangedLiteralLosesItsSpelling) {
  import(".reg .b32 a;\nmov.b32 a, (1 << 4);\n");
  SmallVector<ISA::Term> terms(find().getSyntaxAttr().getTerms());
  terms.back().value = 17;
  find().setSyntaxAttr(SyntaxAttr::get(&context, terms, Guard::None));
  expectExport(".reg .b32 a;\nmov.b32 a, 17;\n");
}

TEST_F(RoundTrip, ErasedOpTakesItsComments) {
  import("  // why\n  trap; // never\n  exit; // always\n");
  find()->erase();
  expectExport("  exit; // always\n");
}

TEST_F(RoundTrip, NewOpGetsItsOwnLine) {
  import("  trap; exit;\n");
  OpBuilder(find(1)).clone(*find())->setDiscardableAttrs(
      ArrayRef<NamedAttribute>());
  expectExport("  trap;\n\ttrap;\n exit;\n");
}

TEST_F(RoundTrip, ErasingOneOfSeveralDeclarators) {
  import(".reg .b32 a, b, c;\n");
  find<RegOp>(1).erase();
  expectExport(".reg .b32 a, c;\n");
  find<RegOp>().erase();
  expectExport(" .reg .b32 c;\n");
}

TEST_F(RoundTrip, RenamesWhatWouldCaptureAName) {
  import(".reg .b32 t;\n{\n.reg .b32 t;\nmov.b32 t, t;\n}\n");
  find()->setOperand(1, find<RegOp>().getResult(0));
  expectExport(".reg .b32 t;\n{\n.reg .b32 t_1_;\nmov.b32 t_1_, t;\n}\n");
}

TEST_F(RoundTrip, HoistsWhatIsUsedOutsideItsScope) {
  import("{\n.reg .b32 t;\nmov.b32 t, 1;\n}\n");
  find()->moveAfter(find<ScopeEndOp>());
  expectExport(".reg .b32 t_1_;\n{\n}\nmov.b32 t_1_, 1;\n");
}

TEST_F(RoundTrip, DropsBracesThatNoLongerPair) {
  import("{\nL: bra L;\n}\n{\nL: bra L;\n}\n");
  find<ScopeEndOp>().erase();
  expectExport("L: bra L;\nL_1_: bra L_1_;\n");
}

TEST_F(RoundTrip, ReorderedBlocksGetBranchesAndLabels) {
  import(".reg .pred p;\n@p bra L;\ntrap;\nL:\nret;\n");
  find<RetOp>()->getBlock()->moveBefore(find(1)->getBlock());
  expectExport(".reg .pred p;\n@p bra L;\n\tbra $L__BB_1_;\nL:\nret;\n"
               "$L__BB_1_:\ntrap;\n\tbra L;\n");
}

TEST_F(RoundTrip, ChangedSuccessorsGetANewTable) {
  import(".reg .b32 i;\nT: .branchtargets A, B;\nbrx.idx i, T;\nA: ret;\nB: "
         "ret;\n");
  auto branch = find<BrxIdxOp>();
  branch->setSuccessor(branch->getSuccessor(1), 0);
  expectExport(".reg .b32 i;\nT: .branchtargets A, B;\n"
               "\t$L__table_1_: .branchtargets B, B;\n"
               "brx.idx i, $L__table_1_;\nA: ret;\nB: ret;\n");
}

TEST_F(RoundTrip, LayoutCannotChangeMeaning) {
  import(".reg .b32 a;\nmul.lo.u32 a, a, 5;\n");
  auto setLayout = [&](StringRef layout) {
    find()->setDiscardableAttr("ptx.layout", StringAttr::get(&context, layout));
  };
  StringRef same = ".reg .b32 a;\nmul.lo.u32 a, a, 5;\n";
  for (StringRef layout :
       {"___ __ __ `6`_\n", "___ __ __ `5; exit`_\n", "_ __ __ __ __\n",
        "___ `b`_ __ __\n", "___ __ __ __// the next line"}) {
    setLayout(layout);
    expectExport(layout.contains("//")
                     ? ".reg .b32 a;\nmul.lo.u32 a, a, 5;// the next line\n"
                     : same);
  }
  for (StringRef layout : {"exit; ___ __ __ __\n", "/* ___ __ __ __\n"}) {
    setLayout(layout);
    expectExport(".reg .b32 a;\n\tmul.lo.u32 a, a, 5;\n");
  }
}

TEST_F(RoundTrip, ErrorsGoToTheContextAndGiveNoModule) {
  std::vector<std::pair<unsigned, unsigned>> columns;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    FileLineColRange range = getUnderlinedRange(diagnostic.getLocation());
    columns.emplace_back(range.getStartColumn(), range.getEndColumn());
  });
  EXPECT_FALSE(importPTX(wrap("ld.globl.u32 a, [b];\n"), "test.ptx", &context));
  EXPECT_EQ(columns, (std::vector<std::pair<unsigned, unsigned>>{{3, 9}}));
}
