//===- InstructionAccessors.cpp - What op classes share -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/InstructionAccessors.h"

#include "Draft.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::detail;

using ISA::Term;
using Kind = Term::Kind;

Operation *ptx::detail::createInstruction(OpBuilder &builder, Location loc,
                                          ISA::Opcode opcode,
                                          const Chain &modifiers,
                                          ArrayRef<BuilderOperand> sources) {
  PTXBuilder checked(loc, builder);
  return InstructionBuilder(checked, opcode, modifiers).create(sources).getOp();
}

bool CompatibleResults::isCompatibleReturnTypes(TypeRange first,
                                                TypeRange second) {
  return llvm::equal(first, second, [](Type one, Type other) {
    return one.isSignlessInteger(1) == other.isSignlessInteger(1);
  });
}

/// The nodes of an op's terms. A result has the type of its old value, if any.
static SmallVector<Node> getNodes(SyntaxAttr syntax, ValueRange operands) {
  ValueRange oldValues =
      operands.drop_front(syntax.getGuardIndex() + syntax.isGuarded());
  SmallVector<Node> nodes;
  for (const Term &term : syntax.getTerms()) {
    Node &node = nodes.emplace_back();
    node.term = term;
    if (term.kind == Kind::Input)
      node.value = operands[term.index];
    else if (term.kind == Kind::Result && term.index < oldValues.size())
      node.type = oldValues[term.index].getType();
  }
  return nodes;
}

/// How many terms the operands up to the last result have.
static size_t countDestinationTerms(ArrayRef<Term> terms) {
  size_t count = 0;
  for (unsigned at : ISA::getOperandTerms(terms))
    if (llvm::any_of(terms.slice(at, terms[at].getSpan()),
                     [](const Term &one) { return one.kind == Kind::Result; }))
      count = at + terms[at].getSpan();
  return count;
}

LogicalResult ptx::detail::inferResultTypes(ISA::Opcode opcode,
                                            ModifiersAttr modifiers,
                                            SyntaxAttr syntax,
                                            ValueRange operands,
                                            std::optional<Location> location,
                                            SmallVectorImpl<Type> &types) {
  if (!modifiers || !syntax)
    return emitOptionalError(location, "expected modifiers and a syntax");
  if (operands.size() < syntax.getGuardIndex() + syntax.isGuarded())
    return emitOptionalError(location, "the syntax needs more operands");
  const ISA::Match &match = modifiers.match(opcode);
  if (match.getFault())
    return emitOptionalError(location, describe(*match.getFault()));

  MLIRContext *context = syntax.getContext();
  SmallVector<Node> nodes = getNodes(syntax, operands);
  size_t count = countDestinationTerms(syntax.getTerms());
  ISA::Platform platform;
  if (!operands.empty())
    if (Region *region = operands.front().getParentRegion())
      if (Operation *parent = region->getParentOp())
        platform = getPlatform(parent);
  // The rules for kernels only forbid more, and do not concern types.
  platform.inKernel = false;
  Inference inference(context, match, platform);
  Draft draft;
  if (count > 0) {
    draft = inference.run(ArrayRef(nodes).take_front(count),
                          ArrayRef(nodes).drop_front(count));
  } else {
    draft.nodes.assign(nodes);
    inference.bind(draft);
  }
  if (!draft.binding.variant)
    return emitOptionalError(location, "'", match.getSpelling(),
                             "' does not take these operands");
  types.assign(draft.getResultTypes(
      context, operands.slice(syntax.getNumInputs(), syntax.getNumImplicit())));
  return success();
}
