//===- AccessSize.cpp - The bytes that an instruction accesses ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Analysis/AccessSize.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Term;
using Shape = ISA::OperandSpec::Shape;

/// The bytes of the operand in braces that starts at the term `at`.
static uint64_t getVectorSize(InstructionOpInterface op, unsigned at) {
  const ISA::Operand &operand = *op.getBinding().operands[at];
  return uint64_t(operand.lengths.front()) *
         ISA::getBitWidth(operand.types.front()) / 8;
}

std::optional<uint64_t> ptx::getAccessSize(InstructionOpInterface op) {
  const ISA::Binding *binding = op.findBinding();
  if (!binding)
    return std::nullopt;
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  std::optional<unsigned> size, vector;
  bool isAccess = false, hasBrackets = false;
  for (unsigned at : ISA::getOperandTerms(terms)) {
    const ISA::OperandSpec &spec = *binding->operands[at]->spec;
    isAccess |= spec.memoryAccess != ISA::Access::None;
    hasBrackets |= terms[at].kind == Term::Kind::Brackets;
    if (!size && llvm::is_contained<StringRef>({"size", "cp_size", "sizeBytes"},
                                               spec.name))
      size = at;
    if (!vector && spec.shape == Shape::Vector)
      vector = at;
  }
  if (!isAccess)
    return std::nullopt;
  if (size && terms[*size].kind == Term::Kind::Integer)
    return terms[*size].value;
  // Brackets hold a tensor map, texture or surface, which decides the size.
  if (size || hasBrackets)
    return std::nullopt;

  // The type of a collective is that of one element of its matrix. One that
  // reads through descriptors has no matrix in its braces.
  if (binding->variant->hasEffect(ISA::Effects::Convergent)) {
    bool isMatrix =
        vector && !binding->variant->hasEffect(ISA::Effects::ReadsMemory);
    return isMatrix ? std::optional(getVectorSize(op, *vector)) : std::nullopt;
  }
  // The type after `.b1024` is that of the new field, not of the tensor map.
  if (op.has(ISA::Modifier::B1024))
    return 1024 / 8;
  SmallVector<ISA::DataType, 4> types = op.getDataTypes();
  if (types.size() != 1)
    return std::nullopt;
  return uint64_t(op.getVectorLength()) * ISA::getBitWidth(types.front()) / 8;
}
