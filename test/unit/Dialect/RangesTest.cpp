//===- RangesTest.cpp - Ranges against the arithmetic ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Semantics/Arithmetic.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;
using semantics::Word;

namespace {
struct Ranges : testing::Test {
  Ranges() { context.loadDialect<PTXDialect>(); }

  APInt pick(unsigned width);
  void check(InstructionOpInterface op);
  void check(const ISA::Instruction &instruction, const std::string &spelling,
             ArrayRef<ISA::Slot> slots);

  MLIRContext context;
  std::mt19937_64 random{1};
  unsigned numChecked = 0, numNeverNarrowed = 0;
};
} // namespace

/// Mostly numbers near zero and near powers of two, where ranges go wrong.
APInt Ranges::pick(unsigned width) {
  Word near = random() % 2 ? 0 : Word(1) << (width - 1 - random() % width / 2);
  Word word = random() % 4 ? near + random() % 70 - 3 : random();
  return APInt(64, random() % 4 ? word : -word).zextOrTrunc(width);
}

/// The results for sources within ranges lie within the inferred ranges.
void Ranges::check(InstructionOpInterface op) {
  auto arithmetic = llvm::cantFail(semantics::Arithmetic::decode(
      op.getOpcode(), *op.getBinding().variant, {}));
  bool isNarrowed = false;
  for (unsigned round = 0; round < 200; ++round) {
    SmallVector<ConstantIntRanges> ranges;
    SmallVector<std::array<APInt, 3>> samples;
    for (Type type : op->getOperandTypes()) {
      unsigned width = getBitWidth(type);
      std::array<APInt, 3> three = {pick(width), pick(width), pick(width)};
      if (random() % 3 == 0)
        three[1] = three[2] = three[0];
      bool isSigned = random() % 2;
      llvm::sort(three, [&](const APInt &a, const APInt &b) {
        return isSigned ? a.slt(b) : a.ult(b);
      });
      ranges.push_back(ConstantIntRanges::range(three[0], three[2], isSigned));
      samples.push_back(three);
    }
    auto checkResult = [&](Value result, const ConstantIntRanges &range) {
      unsigned width = getBitWidth(result.getType());
      isNarrowed |= !(range == ConstantIntRanges::maxRange(width));
      for (unsigned draw = 0; draw < 6; ++draw) {
        auto sources = llvm::map_to_vector(samples, [&](auto &three) -> Word {
          return three[random() % 3].getZExtValue();
        });
        APInt value =
            APInt(64, arithmetic.evaluate(
                          sources)[cast<OpResult>(result).getResultNumber()])
                .zextOrTrunc(width);
        ASSERT_TRUE(value.uge(range.umin()) && value.ule(range.umax()) &&
                    value.sge(range.smin()) && value.sle(range.smax()))
            << testing::PrintToString(sources);
      }
    };
    cast<InferIntRangeInterface>(*op).inferResultRanges(ranges, checkResult);
    if (HasFatalFailure())
      return;
  }
  ++numChecked;
  numNeverNarrowed += !isNarrowed;
}

/// Checks each way to fill the remaining slots.
void Ranges::check(const ISA::Instruction &instruction,
                   const std::string &spelling, ArrayRef<ISA::Slot> slots) {
  if (!slots.empty()) {
    if (slots.front().optional)
      check(instruction, spelling, slots.drop_front());
    for (ISA::Modifier member : slots.front().members)
      check(instruction, spelling + "." + ISA::getName(member).str(),
            slots.drop_front());
    return;
  }
  SCOPED_TRACE(spelling);
  InstructionParts parts(&context, spelling);
  const ISA::Match &match = parts.modifiers.match(instruction.opcode);
  if (match.getFault())
    return;
  Block block;
  OpBuilder builder(&context);
  builder.setInsertionPointToEnd(&block);
  Location loc = builder.getUnknownLoc();
  for (const ISA::Operand &operand :
       match.getVariants().front().getOperands()) {
    if (!operand.parts.empty()) {
      parts.addResult(builder.getI1Type()).addResult(builder.getI1Type());
      parts.group(ISA::Term::Kind::Pair, 2);
      continue;
    }
    unsigned width = ISA::getBitWidth(operand.types.front());
    if (width > 64 || operand.spec->shape != ISA::OperandSpec::Shape::Scalar)
      return;
    if (operand.spec->has(ISA::Allows::WiderRegister) && random() % 2)
      width = 64;
    if (operand.isWritten())
      parts.addResult(builder.getIntegerType(width));
    else
      parts.add(block.addArgument(builder.getIntegerType(width), loc));
  }
  InstructionOpInterface op = parts.create(builder, loc);
  ASSERT_TRUE(op.findBinding());
  check(op);
}

TEST_F(Ranges, HoldWhatTheArithmeticGives) {
  using ISA::Primitive;
  for (const ISA::Instruction &instruction : ISA::Instruction::all())
    for (const ISA::Form &form : instruction.forms)
      if (form.maxResult ||
          !llvm::is_contained({Primitive::None, Primitive::Load,
                               Primitive::Store, Primitive::Allocate},
                              form.primitive))
        check(instruction, instruction.stem.str(), form.slots);
  EXPECT_GT(numChecked, 400U);
  // `mov` and `selp` of `.f32` and `.f64`.
  EXPECT_EQ(numNeverNarrowed, 4U);
}
