//===- FuseMultiplyAdd.h - A rewrite in C++ ---------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FUSEMULTIPLYADD_H
#define FUSEMULTIPLYADD_H

#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/InstructionEdit.h"
#include "ptx/Dialect/PTX/IR/InstructionOps.h"
#include "ptx/Dialect/PTX/IR/Matchers.h"

namespace mlir::ptx {

struct FuseMultiplyAdd : OpRewritePattern<AddOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(AddOp add,
                                PatternRewriter &rewriter) const override {
    MulOp mul;
    InstructionOperand a, b, c;
    auto product = m_Instruction<MulOp>(m_Operand(&a), m_Operand(&b));
    auto sum = m_Instruction<AddOp>(
        product.without(ISA::Modifier::Sat).withOneUse().bind(&mul),
        m_Operand(&c));
    if (!matchPattern(add, sum.inEitherOrder().withAnyGuard()))
      return failure();
    // A rounding modifier asks for each step to be rounded by itself.
    if (mul.getRounding() != ISA::RoundingModifier::None ||
        add.getRounding() != ISA::RoundingModifier::None ||
        mul.has(ISA::Modifier::Ftz) != add.has(ISA::Modifier::Ftz) ||
        mul.getDataTypes() != add.getDataTypes())
      return failure();
    // This fails where PTX has no such `fma`, as for integers.
    return replaceInstruction(rewriter, add,
                              Chain("fma.rn") + add.getModifiers(), {a, b, c});
  }
};

} // namespace mlir::ptx

#endif // FUSEMULTIPLYADD_H
