//===- CompositeOpsTest.cpp - Limbs against APInt -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/CompositeOps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Interpreter/Kernel.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;

constexpr StringLiteral emptyKernel = R"(
ptx.module version "8.0" target "sm_80" address_size 64 {
  ptx.kernel @k(%in: !llvm.ptr<1>, %out: !llvm.ptr<1>) {
    ptx.end
  }
})";

namespace {
/// The limbs of both operands, and then a carry of 0 or 1.
using Inputs = SmallVector<uint64_t>;
/// Builds the op under test. The carry may be null.
using Build = function_ref<Operation *(ValueRange, ValueRange, Value carry)>;
/// Gives the limbs of the result, and above them the carry out.
using Expect = function_ref<APInt(const APInt &, const APInt &, bool carry)>;

/// The parameter is the width of a limb.
class LimbsTest : public testing::TestWithParam<unsigned> {
protected:
  LimbsTest() { context.loadDialect<PTXDialect, LLVM::LLVMDialect>(); }

  /// Most limbs are those at which carries start and stop.
  Inputs makeInputs(unsigned count, bool hasCarry) {
    uint64_t most = llvm::maxUIntN(GetParam());
    Inputs inputs;
    for (unsigned limb = 0; limb < 2 * count; ++limb) {
      uint64_t choices[] = {0, 1, most, most, most - 1, random() & most};
      inputs.push_back(choices[random() % std::size(choices)]);
    }
    inputs.push_back(hasCarry && random() % 2);
    return inputs;
  }

  APInt join(ArrayRef<uint64_t> limbs) {
    APInt joined(1024, 0);
    for (auto [index, limb] : llvm::enumerate(limbs))
      joined.insertBits(limb, index * GetParam(), GetParam());
    return joined;
  }

  Value getConstant(uint64_t value, unsigned width) {
    return ConstantOp::create(
        builder, loc,
        builder.getIntegerAttr(builder.getIntegerType(width),
                               APInt(width, value)));
  }

  /// A kernel that stores the op's results in 64-bit words. It loads its inputs
  /// in the same way, unless they are given.
  OwningOpRef<mlir::ModuleOp> buildKernel(unsigned count, bool hasCarry,
                                          Build build, const Inputs *known) {
    auto module = parseSourceString<mlir::ModuleOp>(emptyKernel, &context);
    Block *body = nullptr;
    module->walk([&](EndOp end) { body = end->getBlock(); });
    builder.setInsertionPointToStart(body);
    Type limb = builder.getIntegerType(GetParam());
    auto getIndex = [&](unsigned word) {
      return getConstant(word * 64 / GetParam(), 64);
    };
    SmallVector<Value> inputs;
    for (unsigned word = 0; word <= 2 * count; ++word)
      inputs.push_back(known ? getConstant((*known)[word], GetParam())
                             : LoadElementOp::create(builder, loc, limb,
                                                     body->getArgument(0),
                                                     getIndex(word)));
    Value carry =
        InstructionParts(&context, ("setp.ne.u" + Twine(GetParam())).str())
            .addResult(builder.getI1Type())
            .add(inputs.pop_back_val())
            .addInteger(0)
            .create(builder, loc)
            ->getResult(0);
    Operation *op =
        build(ArrayRef(inputs).take_front(count),
              ArrayRef(inputs).drop_front(count), hasCarry ? carry : Value());
    for (OpResult result : op->getResults()) {
      Value value = result;
      if (value.getType() != limb)
        value = PredToIntOp::create(builder, loc, limb, value);
      StoreElementOp::create(builder, loc, value, body->getArgument(1),
                             getIndex(result.getResultNumber()));
    }
    EXPECT_TRUE(succeeded(verify(*module)));
    return module;
  }

  APInt run(const interpreter::Kernel &kernel, Inputs inputs) {
    Inputs outputs(16, 0);
    auto asBuffer = [](Inputs &words) {
      return interpreter::Argument::getBuffer(
          {reinterpret_cast<uint8_t *>(words.data()), words.size_in_bytes()});
    };
    EXPECT_TRUE(
        succeeded(kernel.launch({}, {asBuffer(inputs), asBuffer(outputs)})));
    return join(outputs);
  }

  /// Leaves only addresses and stores of literals.
  void fold(mlir::ModuleOp module) {
    RewritePatternSet patterns(&context);
    context.getLoadedDialect<PTXDialect>()->getCanonicalizationPatterns(
        patterns);
    ASSERT_TRUE(succeeded(expandCompositeOps(module)));
    ASSERT_TRUE(succeeded(applyPatternsGreedily(module, std::move(patterns))));
    module.walk([](InstructionOpInterface op) {
      if (op.getOpcode() == ISA::Opcode::St) {
        EXPECT_TRUE(op.getSyntaxAttr().getTerms().back().isLiteral());
      }
    });
  }

  void check(unsigned count, bool hasCarry, Build build, Expect expect) {
    auto compare = [&](Operation *module, ArrayRef<Inputs> cases) {
      FailureOr<interpreter::Kernel> kernel = interpreter::Kernel::load(module);
      ASSERT_TRUE(succeeded(kernel));
      for (ArrayRef<uint64_t> inputs : cases) {
        APInt expected =
            expect(join(inputs.take_front(count)),
                   join(inputs.slice(count, count)), inputs.back());
        ASSERT_EQ(llvm::toString(run(*kernel, Inputs(inputs)), 16, false),
                  llvm::toString(expected, 16, false));
      }
    };
    std::vector<Inputs> cases(400);
    for (Inputs &inputs : cases)
      inputs = makeInputs(count, hasCarry);
    compare(*buildKernel(count, hasCarry, build, nullptr), cases);
    for (const Inputs &inputs : ArrayRef(cases).take_front(10)) {
      OwningOpRef<mlir::ModuleOp> module =
          buildKernel(count, hasCarry, build, &inputs);
      fold(*module);
      compare(*module, inputs);
    }
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OpBuilder builder{&context};
  Location loc = builder.getUnknownLoc();
  std::mt19937_64 random{GetParam()};
};
} // namespace

TEST_P(LimbsTest, AddWithCarry) {
  for (unsigned count : {1, 2, 3, 8})
    for (bool hasCarry : {false, true})
      check(
          count, hasCarry,
          [&](ValueRange a, ValueRange b, Value carry) {
            return AddWithCarryOp::create(builder, loc, a, b, carry);
          },
          [](const APInt &a, const APInt &b, bool carry) {
            return a + b + carry;
          });
}

TEST_P(LimbsTest, SubWithBorrow) {
  for (unsigned count : {1, 2, 3, 8})
    for (bool hasBorrow : {false, true})
      check(
          count, hasBorrow,
          [&](ValueRange a, ValueRange b, Value borrow) {
            return SubWithBorrowOp::create(builder, loc, a, b, borrow);
          },
          [&](const APInt &a, const APInt &b, bool borrow) {
            return (a - b - borrow).getLoBits(count * GetParam() + 1);
          });
}

TEST_P(LimbsTest, MulWide) {
  check(
      2, /*hasCarry=*/false,
      [&](ValueRange a, ValueRange b, Value) {
        return MulWideOp::create(builder, loc, a, b);
      },
      [](const APInt &a, const APInt &b, bool) { return a * b; });
}

INSTANTIATE_TEST_SUITE_P(Widths, LimbsTest, testing::Values(32U, 64U));
