//===- FormWording.h - The parts of a form in words -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_ISA_FORMWORDING_H
#define PTX_LIB_ISA_FORMWORDING_H

#include "PartialForm.h"

namespace mlir::ptx::ISA {

/// Words the parts of a form, leaving out what its written modifiers rule out.
class FormWording {
public:
  explicit FormWording(const PartialForm &partial) : partial(partial) {}

  /// The modifiers that can fill the slot.
  SmallVector<Modifier> getMembers(unsigned slot) const;
  /// As in "<type>". Empty if the syntax line lists the slot's members itself.
  std::string getPlaceholder(unsigned slot) const;
  /// The slot's part of the syntax line, as in "{.ftz}" or ".<type>".
  std::string getSyntax(unsigned slot) const;

  /// Whether some chain has the operand.
  bool mayHave(const OperandSpec &operand) const;
  /// As in "d, [a]{, b}".
  std::string getSyntax(ArrayRef<const OperandSpec *> operands,
                        bool inBrackets = false) const;
  /// What may stand for an operand that has no parts.
  std::string describe(const OperandSpec &operand) const;

  /// A clause that can follow "if".
  std::string describeCondition(const Expr &condition, bool holds = true) const;

private:
  std::string getSyntax(const OperandSpec &operand, bool inBrackets) const;
  std::string describeSlot(unsigned slot) const;
  std::string describeValue(const Expr &expr, bool isModifier) const;
  std::string describeQuery(const Expr &query, bool holds) const;
  std::string describeDependence(ArrayRef<const Expr *> exprs) const;
  std::string describeTypes(const OperandSpec &operand) const;
  std::string describeLengths(const OperandSpec &operand) const;
  std::string describeScalar(const OperandSpec &operand) const;
  std::string describeAddress(const OperandSpec &operand) const;
  SmallVector<DataType> getTypes(const OperandSpec &operand) const;

  const PartialForm &partial;
};

/// The modifiers with their dots. A long list is cut short in the middle.
SmallVector<std::string> abbreviate(ArrayRef<Modifier> modifiers);

} // namespace mlir::ptx::ISA

#endif // PTX_LIB_ISA_FORMWORDING_H
