//===- Types.cpp - The types of values in a module ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "ptx/Dialect/PTX/Transforms/Vectors.h"

using namespace mlir;
using namespace mlir::ptx;

/// A signless integer suits every operand, so it can stand for each type that
/// LLVM lacks. A vector keeps its shape, since it may be made of parts.
static Type getLLVMType(Type type) {
  if (type.isSignlessInteger() || !isValueType(type) ||
      LLVM::isCompatibleType(type))
    return type;
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.clone(
        IntegerType::get(type.getContext(), vector.getElementTypeBitWidth()));
  return IntegerType::get(type.getContext(), getBitWidth(type));
}

static bool isPTX(Operation *op) {
  return isa_and_nonnull<PTXDialect>(op->getDialect());
}

void lowering::useLLVMTypes(FunctionOpInterface function) {
  spellOutVectors(function.getFunctionBody());

  // Each use that may need a cast, and the type that it needs.
  SmallVector<std::pair<OpOperand *, Type>> uses;
  function.walk([&](Operation *op) {
    // Any dialect's branch must pass the types that its successor takes.
    bool takesLLVMTypes =
        isPTX(op) || (op->hasSuccessors() && isPTX(op->getParentOp()));
    for (OpOperand &use : op->getOpOperands())
      if (Type type = use.get().getType(); getLLVMType(type) != type)
        uses.emplace_back(&use, takesLLVMTypes ? getLLVMType(type) : type);
  });

  auto convert = [](Value value) {
    value.setType(getLLVMType(value.getType()));
  };
  function.walk([&](Block *block) {
    if (isPTX(block->getParentOp()))
      llvm::for_each(block->getArguments(), convert);
    for (Operation &op : *block)
      if (isPTX(&op))
        llvm::for_each(op.getResults(), convert);
  });

  for (auto [use, type] : uses) {
    if (use->get().getType() == type)
      continue;
    OpBuilder builder(use->getOwner());
    use->set(UnrealizedConversionCastOp::create(
                 builder, use->getOwner()->getLoc(), type, use->get())
                 .getResult(0));
  }
}
