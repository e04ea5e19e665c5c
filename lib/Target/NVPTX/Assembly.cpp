//===- Assembly.cpp - Checking inline assembly for LLVM -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assembly.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Support/AsmConstraints.h"

using namespace mlir;

/// Whether each `$` of the assembly starts an escape, or names an operand.
static bool hasValidEscapes(StringRef text, size_t numOperands) {
  while (text.contains('$')) {
    text = text.split('$').second;
    if (!text.empty() && StringRef("$(|)").contains(text.front())) {
      text = text.drop_front();
      continue;
    }
    bool hasBraces = text.consume_front("{");
    size_t index = 0;
    if (!(hasBraces && text.starts_with(":")) &&
        (text.consumeInteger(10, index) || index >= numOperands))
      return false;
    if (hasBraces && !text.contains('}'))
      return false;
  }
  return true;
}

static LogicalResult checkOne(LLVM::InlineAsmOp op, bool checksText) {
  size_t numInputs = 0, numOutputs = 0;
  auto constraints = ptx::parseAsmConstraints(op.getConstraints());
  for (const llvm::InlineAsm::ConstraintInfo &constraint : constraints) {
    numInputs += constraint.hasArg();
    numOutputs +=
        constraint.Type == llvm::InlineAsm::isOutput && !constraint.isIndirect;
  }
  Type result = op.getRes() ? op.getRes().getType() : Type();
  size_t numResults = result && !isa<LLVM::LLVMVoidType>(result);
  if (auto fields = dyn_cast_or_null<LLVM::LLVMStructType>(result))
    numResults = fields.getBody().size();
  if (constraints.empty() && !op.getConstraints().empty())
    return emitError(op.getLoc())
           << "cannot read the constraints '" << op.getConstraints() << "'";
  if (numInputs != op.getNumOperands() || numOutputs != numResults)
    return emitError(op.getLoc())
           << "the constraints are for " << numInputs << " inputs and "
           << numOutputs << " outputs, but the assembly has "
           << op.getNumOperands() << " and " << numResults;
  if (checksText && !hasValidEscapes(op.getAsmString(), numInputs + numOutputs))
    return emitError(op.getLoc(), "a '$' in this assembly names no operand; "
                                  "write '$$' for the sign itself");
  return success();
}

LogicalResult ptx::checkAssembly(Operation *module, bool checksText) {
  bool isValid = true;
  module->walk([&](LLVM::InlineAsmOp op) {
    isValid &= succeeded(checkOne(op, checksText));
  });
  return success(isValid);
}
