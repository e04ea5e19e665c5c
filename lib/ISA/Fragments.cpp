//===- Fragments.cpp - Vectors that stand for braces ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Fragments.h"

#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

std::optional<ValueInfo> ptx::ISA::getPartInfo(const ValueInfo &vector,
                                               unsigned numParts) {
  if (vector.numElements == 0 || numParts == 0 ||
      vector.numElements % numParts != 0)
    return std::nullopt;
  unsigned length = vector.numElements / numParts;
  ValueInfo part;
  part.kind = ValueInfo::Kind::Value;
  if (length == 1)
    part.type = vector.elementType;
  else if (length == 2 && vector.elementType == DataType::F16)
    part.type = DataType::F16x2;
  else if (length == 2 && vector.elementType == DataType::Bf16)
    part.type = DataType::Bf16x2;
  else
    part.type = findDataType(TypeKind::Bits, length * vector.elementWidth);
  if (part.type == DataType::None || part.type == DataType::Pred ||
      vector.rowLength % length != 0)
    return std::nullopt;
  return part;
}

unsigned ptx::ISA::countFragmentRegisters(const ValueInfo &value,
                                          const Operand &operand) {
  const OperandSpec &spec = *operand.spec;
  if (value.numElements == 0 || spec.shape != OperandSpec::Shape::Vector)
    return 0;
  auto fits = [&](const ValueInfo &info, bool mayBeWider) {
    return llvm::any_of(operand.types, [&](DataType type) {
      return fitsType(info, type, mayBeWider);
    });
  };
  bool takesWider = spec.has(Allows::WiderRegister);
  if (spec.has(Allows::NoBraces) && llvm::is_contained(operand.lengths, 1) &&
      fits(value, takesWider))
    return 0;
  for (unsigned count : operand.lengths) {
    // A value of one register belongs to the scalar operand that may follow.
    if (count == 1 && spec.optional)
      continue;
    // A part may go into a wider register only if it is a single element.
    std::optional<ValueInfo> part = getPartInfo(value, count);
    if (part && fits(*part, takesWider && count == value.numElements))
      return count;
  }
  return 0;
}

unsigned ptx::ISA::countFragmentRegisters(const OperandList &list,
                                          ArrayRef<const Operand *> bound,
                                          unsigned at) {
  const ValueInfo *info = list.getInfo(list.terms[at]);
  bool isInBraces = at > 0 && bound[at - 1] == bound[at];
  return info && !isInBraces ? countFragmentRegisters(*info, *bound[at]) : 0;
}
