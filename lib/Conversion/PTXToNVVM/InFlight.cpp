//===- InFlight.cpp - Keeps copies away from accumulators -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InFlight.h"

#include "InlineAsm.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;

/// What LLVM will see in the place of `value`, or null for a constant, which it
/// makes anew on each edge.
static Value lookThroughCopies(Value value) {
  while (auto op = value.getDefiningOp<InstructionOpInterface>()) {
    if (op.getOpcode() != ISA::Opcode::Mov || op.getGuard())
      break;
    if (op.getSyntaxAttr().getTerms().back().isLiteral() &&
        op->getNumOperands() == 0)
      return {};
    Value source = getCopySource(op);
    if (!source)
      break;
    value = source;
  }
  return matchPattern(value, m_Constant()) || value.getDefiningOp<UndefOp>()
             ? Value()
             : value;
}

static void copyOpaquely(OpOperand &passed) {
  OpBuilder builder(passed.getOwner());
  InlineAsmBuilder assembly(builder, passed.getOwner()->getLoc());
  std::string result = assembly.addResult(passed.get().getType());
  std::string source = assembly.addInput(passed.get());
  // LLVM would otherwise merge the copies of one value.
  AsmEffects effects;
  effects.isVolatile = true;
  passed.set(assembly.create("mov.b32 " + result + ", " + source + ";", effects)
                 .front());
}

void ptx::isolateValuesInFlight(Operation *root,
                                const AsyncAnalysis &analysis) {
  // The values that must share a register.
  llvm::EquivalenceClasses<Value> classes;
  SmallVector<Value> argumentsInFlight;
  SmallVector<std::pair<OpOperand *, Value>> otherEdges;
  root->walk([&](Operation *op) {
    if (auto instruction = dyn_cast<InstructionOpInterface>(op); mayHaveEffect(
            instruction, Effects::AsyncResult | Effects::AwaitsResults |
                             Effects::FencesRegisters))
      for (const Tie &tie : getTies(instruction))
        classes.unionSets(tie.result, tie.operand->get());
    auto branch = dyn_cast<BranchOpInterface>(op);
    if (!branch)
      return;
    for (OpOperand &passed : op->getOpOperands()) {
      std::optional<BlockArgument> argument =
          branch.getSuccessorBlockArgument(passed.getOperandNumber());
      Type type = passed.get().getType();
      if (!argument || !(type.isInteger(32) || type.isF32()))
        continue;
      if (analysis.isPassedInFlight(op, passed.get())) {
        classes.unionSets(*argument, passed.get());
        argumentsInFlight.push_back(*argument);
      } else {
        otherEdges.emplace_back(&passed, *argument);
      }
    }
  });

  DenseSet<Value> inFlight;
  for (Value argument : argumentsInFlight)
    inFlight.insert(classes.getLeaderValue(argument));
  for (auto [passed, argument] : otherEdges) {
    Value source = lookThroughCopies(passed->get());
    if (!source)
      continue;
    Value from = classes.getOrInsertLeaderValue(source);
    Value to = classes.getOrInsertLeaderValue(argument);
    if (from != to && (inFlight.contains(from) || inFlight.contains(to)))
      copyOpaquely(*passed);
  }
}
