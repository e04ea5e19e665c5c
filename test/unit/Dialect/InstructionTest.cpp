//===- InstructionTest.cpp - Tests of the ops that the table makes --------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/OwningOpRef.h"
#include "mlir/IR/Verifier.h"
#include "ptx/Dialect/PTX/IR/InstructionOps.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "gtest/gtest.h"

#include <thread>

using namespace mlir;
using namespace mlir::ptx;

using ISA::Term;

namespace {
struct Instructions : testing::Test {
  Instructions() { context.loadDialect<PTXDialect>(); }

  MLIRContext context;
};
} // namespace

TEST_F(Instructions, EachMnemonicHasItsOp) {
  EXPECT_EQ(ISA::Instruction::all().size(), 214u);
  for (const ISA::Instruction &instruction : ISA::Instruction::all()) {
    OperationState state(UnknownLoc::get(&context), getOpName(instruction));
    OwningOpRef<Operation *> op = Operation::create(state);
    auto interface = dyn_cast<InstructionOpInterface>(*op);
    ASSERT_TRUE(interface) << instruction.mnemonic.str();
    EXPECT_EQ(interface.getOpcode(), instruction.opcode);
  }
}

TEST_F(Instructions, BuiltOpsAreChecked) {
  OpBuilder builder(&context);
  auto syntax = SyntaxAttr::get(
      &context,
      {Term::get(Term::Kind::Result), Term::get(Term::Kind::Integer, 7)},
      Guard::None);
  auto build = [&](Type result) -> OwningOpRef<PopcOp> {
    return PopcOp::create(builder, builder.getUnknownLoc(), result,
                          ModifiersAttr::get(&context, "b64"), syntax,
                          ValueRange());
  };
  std::string message;
  ScopedDiagnosticHandler handler(
      &context, [&](Diagnostic &diagnostic) { message = diagnostic.str(); });

  OwningOpRef<PopcOp> valid = build(builder.getI32Type());
  EXPECT_TRUE(succeeded(verify(*valid)));
  EXPECT_TRUE(isPure(*valid));
  EXPECT_TRUE(failed(verify(*build(builder.getI64Type()))));
  EXPECT_TRUE(StringRef(message).starts_with("operand 'd' of 'popc.b64'"))
      << message;
}

TEST_F(Instructions, ThreadsShareTheMatchesOfAChain) {
  auto modifiers = ModifiersAttr::get(&context, "b32");
  auto matchAll = [&] {
    for (const ISA::Instruction &instruction : ISA::Instruction::all())
      EXPECT_EQ(&modifiers.match(instruction.opcode).getInstruction(),
                &instruction);
  };
  std::thread other(matchAll);
  matchAll();
  other.join();
  EXPECT_EQ(&modifiers.match(ISA::Opcode::And),
            &modifiers.match(ISA::Opcode::And));
}

TEST_F(Instructions, BindingsAreSharedAndFollowChanges) {
  OpBuilder builder(&context);
  Block block;
  Value source =
      block.addArgument(builder.getI64Type(), builder.getUnknownLoc());
  auto syntax = SyntaxAttr::get(
      &context, {Term::get(Term::Kind::Result), Term::get(Term::Kind::Input)},
      Guard::None);
  builder.setInsertionPointToEnd(&block);
  auto build = [&]() -> InstructionOpInterface {
    return PopcOp::create(builder, source.getLoc(), builder.getI32Type(),
                          ModifiersAttr::get(&context, "b64"), syntax, source);
  };
  InstructionOpInterface op = build(), twin = build();
  const ISA::Binding *elsewhere = nullptr;
  std::thread other([&] { elsewhere = twin.findBinding(); });
  const ISA::Binding *first = op.findBinding();
  other.join();
  ASSERT_TRUE(first);
  EXPECT_EQ(first, elsewhere);

  source.setType(builder.getI32Type());
  EXPECT_FALSE(op.findBinding());
  op.setModifiersAttr(ModifiersAttr::get(&context, "b32"));
  EXPECT_TRUE(op.getBinding().variant->has("b32"));
  op->getResult(0).setType(builder.getI64Type());
  EXPECT_FALSE(op.findBinding());
}

TEST_F(Instructions, TheAdaptorOfAnAddressGivesItsBase) {
  Block block;
  OpBuilder builder(&context);
  Value base = block.addArgument(builder.getI64Type(), builder.getUnknownLoc());
  EXPECT_EQ(AddressOp::Adaptor(ValueRange(base)).getBase(), base);
  EXPECT_FALSE(AddressOp::Adaptor(ValueRange()).getBase());
}
