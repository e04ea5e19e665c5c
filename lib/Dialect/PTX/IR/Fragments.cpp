//===- Fragments.cpp - Vectors that stand for registers -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Fragments.h"

#include "Verify/OpChecker.h"
#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "ptx/ISA/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Term;

//===----------------------------------------------------------------------===//
// Types and instructions
//===----------------------------------------------------------------------===//

unsigned ptx::countDefaultRegisters(Type type) {
  constexpr unsigned registerWidth = 32;
  if (!isa<VectorType>(type))
    return 0;
  ISA::ValueInfo info = getValueInfo(type);
  unsigned width = info.numElements * info.elementWidth;
  if (info.isRegisterOrValue() && width <= registerWidth)
    return 0;
  if (width % registerWidth == 0 &&
      ISA::getPartInfo(info, width / registerWidth))
    return width / registerWidth;
  return ISA::getPartInfo(info, info.numElements) ? info.numElements : 0;
}

bool ptx::isFragmentType(Type type) {
  return isa<VectorType>(type) &&
         (isValueType(type) || countDefaultRegisters(type) > 0);
}

Type ptx::getPartType(VectorType vector, unsigned numParts) {
  assert(numParts > 0 && vector.getNumElements() % numParts == 0 &&
         "expected equal parts");
  int64_t length = vector.getNumElements() / numParts;
  return length == 1 ? vector.getElementType()
                     : VectorType::get(length, vector.getElementType());
}

FragmentSizes::FragmentSizes(InstructionOpInterface op,
                             const ISA::Binding &binding)
    : operands(op->getNumOperands()), results(op->getNumResults()) {
  if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<VectorType>) &&
      llvm::none_of(op->getResultTypes(), llvm::IsaPred<VectorType>))
    return;
  SyntaxAttr syntax = op.getSyntaxAttr();
  OperandInfos infos(op, syntax);
  for (auto [at, term] : llvm::enumerate(syntax.getTerms()))
    if (unsigned count =
            ISA::countFragmentRegisters(infos.getList(), binding.operands, at))
      (term.kind == Term::Kind::Input ? operands : results)[term.index] = count;

  for (const Tie &tie : getTies(op)) {
    unsigned number = tie.operand->getOperandNumber();
    unsigned &result = results[tie.result.getResultNumber()];
    if (number < syntax.getNumInputs())
      result = operands[number];
    else if (number < syntax.getGuardIndex())
      result = countDefaultRegisters(tie.result.getType());
    operands[number] = result;
  }
}

bool ptx::hasFragments(InstructionOpInterface op) {
  if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<VectorType>) &&
      llvm::none_of(op->getResultTypes(), llvm::IsaPred<VectorType>))
    return false;
  FailureOr<ISA::Binding> binding = op.bind();
  if (failed(binding))
    return false;
  FragmentSizes sizes(op, *binding);
  return llvm::any_of(llvm::concat<unsigned>(sizes.operands, sizes.results),
                      [](unsigned count) { return count > 0; });
}

//===----------------------------------------------------------------------===//
// PackOp and UnpackOp
//===----------------------------------------------------------------------===//

static LogicalResult verifyParts(Operation *op, VectorType vector,
                                 TypeRange parts) {
  if (!isFragmentType(vector))
    return op->emitError() << "no registers can hold a " << vector;
  if (!ISA::getPartInfo(getValueInfo(vector), parts.size()))
    return op->emitError() << vector << " has no " << parts.size()
                           << " equal parts that each fit one register and lie "
                              "in one row";
  Type wanted = getPartType(vector, parts.size());
  for (Type part : parts)
    if (part != wanted)
      return op->emitError()
             << "each of " << parts.size() << " parts of " << vector << " is a "
             << wanted << "; found " << part;
  return success();
}

LogicalResult PackOp::verify() {
  return verifyParts(*this, getType(), getParts().getTypes());
}

LogicalResult UnpackOp::verify() {
  return verifyParts(*this, getVector().getType(), getParts().getTypes());
}

void UnpackOp::build(OpBuilder &, OperationState &state, Value vector,
                     unsigned numParts) {
  state.addOperands(vector);
  state.types.assign(numParts,
                     getPartType(cast<VectorType>(vector.getType()), numParts));
}

ParseResult PackOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> parts;
  Type part;
  return failure(parser.parseOperandList(parts) ||
                 parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(part) || parser.parseArrow() ||
                 parser.parseType(state.types.emplace_back()) ||
                 parser.resolveOperands(parts, part, state.operands));
}

void PackOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getParts();
  printer.printOptionalAttrDict((*this)->getAttrs());
  printer << " : " << getParts().front().getType() << " -> " << getType();
}

ParseResult UnpackOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand vector;
  VectorType type;
  Type part;
  if (parser.parseOperand(vector) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(type) || parser.parseArrow() ||
      parser.parseType(part))
    return failure();
  // The verifier says what is wrong with types that do not pair up.
  unsigned length = std::max<unsigned>(getValueInfo(part).numElements, 1);
  state.types.assign(std::max(getValueInfo(type).numElements / length, 1U),
                     part);
  return parser.resolveOperand(vector, type, state.operands);
}

void UnpackOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getVector();
  printer.printOptionalAttrDict((*this)->getAttrs());
  printer << " : " << getVector().getType() << " -> "
          << getParts().front().getType();
}

// These two are patterns, since `--sccp` lets a folder give only the op's own
// operands. In an unreachable block, a pack and an unpack may use each other.

LogicalResult PackOp::canonicalize(PackOp op, PatternRewriter &rewriter) {
  auto source = op.getParts().front().getDefiningOp<UnpackOp>();
  if (!source || source.getVector().getType() != op.getType() ||
      source.getVector() == op.getVector() ||
      !llvm::equal(source.getParts(), op.getParts()))
    return failure();
  rewriter.replaceOp(op, source.getVector());
  return success();
}

LogicalResult UnpackOp::canonicalize(UnpackOp op, PatternRewriter &rewriter) {
  auto source = op.getVector().getDefiningOp<PackOp>();
  if (!source || source.getParts().size() != op.getParts().size() ||
      llvm::any_of(source.getParts(),
                   [&](Value part) { return part.getDefiningOp() == op; }))
    return failure();
  rewriter.replaceOp(op, source.getParts());
  return success();
}
