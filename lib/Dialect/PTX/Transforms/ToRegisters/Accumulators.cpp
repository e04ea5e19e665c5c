//===- Accumulators.cpp - Values that meet results in flight --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ptx/Dialect/PTX/Transforms/InFlight.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;

static bool isAccumulator(BlockArgument argument) {
  return llvm::any_of(argument.getUsers(), [](Operation *user) {
    auto op = dyn_cast<InstructionOpInterface>(user);
    return op &&
           mayHaveEffect(op, Effects::AwaitsResults | Effects::FencesRegisters);
  });
}

/// Whether it is a constant, or has other uses and is surely not in flight.
static bool needsCopy(Value value) {
  auto source = value.getDefiningOp<InstructionOpInterface>();
  if (!source)
    return getConstantBits(value).has_value();
  return !value.hasOneUse() &&
         !mayHaveEffect(source, Effects::AsyncResult | Effects::AwaitsResults |
                                    Effects::FencesRegisters);
}

static Value createPlainCopy(OpBuilder &builder, Location loc, Value value) {
  return createMove(builder, loc, value, value.getType());
}

/// Where a branch passes a constant or shared value to a fence or wait, copies
/// it before the branch.
static void initializeAccumulators(Region &body) {
  for (Block &block : body) {
    Operation *branch = block.getTerminator();

    OpBuilder builder(branch);
    for (auto [target, passed] :
         llvm::zip(branch->getSuccessors(), getAllSuccessorOperands(branch))) {
      for (auto [index, value] : llvm::enumerate(passed)) {
        if (!isAccumulator(target->getArgument(index)) || !needsCopy(value))
          continue;
        branch->setOperand(passed.getBeginOperandIndex() + index,
                           createPlainCopy(builder, branch->getLoc(), value));
      }
    }
  }
}

void to_registers::prepareAccumulators(Region &body) {
  isolateValuesInFlight(body, AsyncAnalysis(body.getParentOp()),
                        createPlainCopy);
  initializeAccumulators(body);
}
