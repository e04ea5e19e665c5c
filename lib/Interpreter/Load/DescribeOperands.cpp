//===- DescribeOperands.cpp - The text of an instruction, for reports -----===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/Loader.h"

namespace mlir::ptx::interpreter {

using ISA::Term;

static std::string getName(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    std::optional<Signature> signature =
        Signature::of(argument.getOwner()->getParentOp());
    if (!signature || !argument.getOwner()->isEntryBlock())
      return "_";
    return signature->parameters[argument.getArgNumber()].name.str();
  }
  Operation *op = value.getDefiningOp();
  if (auto address = dyn_cast<AddressOp>(op)) {
    std::string text = address.getBase() ? getName(address.getBase()) : "";
    if (IntegerAttr offset = address.getOffsetAttr())
      text += (text.empty() ? "" : "+") + std::to_string(offset.getInt());
    return "[" + text + "]";
  }
  if (auto symbol = dyn_cast<SymbolOp>(op))
    return symbol.getSymbol().str();
  auto name = op->getAttrOfType<StringAttr>("name");
  std::string text = name ? name.str() : "_";
  if (auto range = dyn_cast<RegOp>(op))
    if (DenseI64ArrayAttr indices = range.getIndicesAttr())
      text += std::to_string(indices[cast<OpResult>(value).getResultNumber()]);
  return text;
}

static StringRef getTargetName(Operation *op) {
  if (auto call = dyn_cast<CallOp>(op))
    return call.getCallee().value_or("_");
  if (auto branch = dyn_cast<BrxIdxOp>(op))
    return branch.getTable().value_or("_");
  auto labels = op->getSuccessor(0)->getOps<LabelOp>();
  return labels.empty() ? "_" : (*labels.begin()).getName();
}

void OperandLoader::describe(Source &source) {
  llvm::raw_string_ostream os(source.text);
  if (Value guard = op.getGuard())
    os << (op.getSyntaxAttr().getGuard() == Guard::IfTrue ? "@" : "@!")
       << getName(guard) << " ";
  os << op.getMatch().getSpelling() << (terms.empty() ? "" : " ");
  ISA::printTerms(os, terms, [&](unsigned at) {
    if (terms[at].kind != Term::Kind::Input) {
      os << getTargetName(op);
      return;
    }
    Value value = getInput(at);
    os << getName(value);
    // A call is traced before the callee runs, so its results are not shown.
    bool isWritten = binding.operands[at]->isWritten();
    if (isWritten && op.getOpcode() == Opcode::Call)
      return;
    if (auto address = value.getDefiningOp<AddressOp>();
        address && address.getBase())
      value = address.getBase();
    if (auto type = dyn_cast<RegisterType>(value.getType())) {
      SmallVector<Register, 2> parts = function.getRegisters(value);
      for (auto [i, part] : llvm::enumerate(parts))
        source.registers.push_back(
            {getName(value) +
                 (parts.size() > 1 ? "[" + std::to_string(i) + "]" : ""),
             part, type.getDataType(), isWritten});
    }
  });
}

} // namespace mlir::ptx::interpreter
