//===- AliasTest.cpp - Tests of effects and aliasing ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Parser/Parser.h"
#include "ptx/Dialect/PTX/Analysis/AddressAliasAnalysis.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::ptx;

static constexpr StringLiteral source = R"(
func.func @f(%any: !llvm.ptr, %global: !llvm.ptr<1>, %shared: !llvm.ptr<3>,
             %cluster: !llvm.ptr<7>) {
  %x = ptx.ld "global.u32" %global : (!llvm.ptr<1>) -> i32
  ptx.st "shared.u32" %shared, %x : (!llvm.ptr<3>, i32)
  ptx.st "release.cta.shared.u32" %shared, %x : (!llvm.ptr<3>, i32)
  %same = ptx.address %global : !llvm.ptr<1> -> !ptx.addr<global>
  %next = ptx.address %global + 4 : !llvm.ptr<1> -> !ptx.addr<global>
  return
})";

namespace {
struct Aliasing : testing::Test {
  void SetUp() override {
    context.loadDialect<PTXDialect, func::FuncDialect, LLVM::LLVMDialect>();
    parsed = parseSourceString(source, &context);
    ASSERT_TRUE(parsed);
    function = cast<func::FuncOp>(*parsed);
    llvm::append_range(ops, llvm::make_pointer_range(function.front()));
    any = function.getArgument(0);
    global = function.getArgument(1);
    shared = function.getArgument(2);
    cluster = function.getArgument(3);
  }

  MLIRContext context;
  OwningOpRef<Operation *> parsed;
  func::FuncOp function;
  SmallVector<Operation *> ops;
  Value any, global, shared, cluster;
};
} // namespace

TEST_F(Aliasing, EffectsNameTheAddressAndSpace) {
  SmallVector<MemoryEffects::EffectInstance> effects;
  cast<MemoryEffectOpInterface>(ops[1]).getEffects(effects);
  ASSERT_EQ(effects.size(), 1U);
  EXPECT_TRUE(isa<MemoryEffects::Write>(effects[0].getEffect()));
  EXPECT_EQ(effects[0].getEffectValue<OpOperand *>(), &ops[1]->getOpOperand(0));
  EXPECT_EQ(getAccessedSpace(effects[0]), ISA::StateSpace::Shared);
  EXPECT_EQ(effects[0].getResource(), SideEffects::DefaultResource::get());
  EXPECT_TRUE(hasEffect<MemoryEffects::Read>(ops[0], global));
}

TEST_F(Aliasing, ServesMLIRsAnalysis) {
  AliasAnalysis analysis(function);
  EXPECT_TRUE(analysis.alias(global, shared).isMay());
  analysis.addAnalysisImplementation(AddressAliasAnalysis());
  EXPECT_TRUE(analysis.alias(global, shared).isNo());
  EXPECT_TRUE(analysis.alias(global, cluster).isNo());
  EXPECT_TRUE(analysis.alias(shared, cluster).isMay());
  EXPECT_TRUE(analysis.alias(any, shared).isMay());
  EXPECT_TRUE(analysis.alias(global, ops[3]->getResult(0)).isMust());
  // The sizes of the accesses are not known.
  EXPECT_TRUE(analysis.alias(global, ops[4]->getResult(0)).isMay());

  EXPECT_EQ(analysis.getModRef(ops[0], any), ModRefResult::getRef());
  EXPECT_EQ(analysis.getModRef(ops[1], cluster), ModRefResult::getMod());
  EXPECT_TRUE(analysis.getModRef(ops[1], global).isNoModRef());
  EXPECT_TRUE(analysis.getModRef(ops[2], global).isModAndRef());
}
