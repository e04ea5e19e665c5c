//===- OperandChecker.h - Checking operands against one form --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_ISA_OPERANDCHECKER_H
#define PTX_LIB_ISA_OPERANDCHECKER_H

#include "ptx/ISA/Check.h"

namespace mlir::ptx::ISA {

/// Lines terms up with the operands of one variant and checks each of them.
class OperandChecker {
public:
  /// Wording a fault is slow, and most go unused while forms are tried in turn,
  /// so there is only one if `explains`.
  OperandChecker(const Match &match, const OperandList &list,
                 const Platform &platform, bool explains)
      : match(match), list(list), terms(list.terms), platform(platform),
        explains(explains) {}

  bool run(const Variant &variant);

  /// After success: the operand of the form for each term.
  ArrayRef<const Operand *> getBound() const { return bound; }
  /// After failure: the fault that the check got furthest with.
  const MaybeFault &getFault() const { return fault; }

  /// A register or literal in braces.
  struct Element {
    unsigned at;
    DataType type;
    bool isLiteral;
  };

private:
  bool checkList(ArrayRef<Operand> operands, ArrayRef<unsigned> given,
                 std::optional<unsigned> group);
  bool checkSubset(ArrayRef<Operand> operands, ArrayRef<unsigned> given);
  bool checkOperand(const Operand &operand, unsigned at);
  bool checkScalar(const Operand &operand, unsigned at);
  bool checkVector(const Operand &operand, unsigned at);
  bool checkFragment(const Operand &operand, unsigned at);
  bool checkElements(const Operand &operand, unsigned at);
  bool checkMixture(const Operand &operand, ArrayRef<Element> elements);
  bool checkCommonType(const Operand &operand, ArrayRef<Element> elements);
  bool checkAddress(const Operand &operand, unsigned at);
  bool checkAddressBase(const Operand &operand, unsigned at, ValueInfo base);
  bool checkAddressWidth(const Operand &operand, unsigned at, unsigned width);
  bool checkArrayElement(const Operand &operand, unsigned at);
  bool checkLiteral(const Operand &operand, unsigned at);
  bool checkSymbol(const Operand &operand, unsigned at, const ValueInfo &info);
  /// Checks all of a register or special register but its type, which it gives.
  std::optional<ValueInfo> checkRegister(const Operand &operand, unsigned at,
                                         bool inVector);
  /// Checks that the term is a result, or not, as the operand needs.
  bool checkDirection(const Operand &operand, unsigned at, bool isValue);
  bool checkType(const Operand &operand, unsigned at, const ValueInfo &info);
  bool checkSink(const Operand &operand, unsigned at);
  bool checkSelector(const Operand &operand, unsigned at, Modifier selector);

  /// Reports that the operand "must be `wanted()`", and what it is instead.
  bool expected(const Operand &operand, unsigned at,
                function_ref<std::string()> wanted);
  bool expected(const Operand &operand, unsigned at, StringRef wanted) {
    return expected(operand, at, [&] { return wanted.str(); });
  }
  bool fail(const Operand &operand, unsigned at, const Twine &problem);
  bool fail(std::optional<unsigned> at, unsigned reached, const Twine &message);
  std::string describeTerm(unsigned at) const;

  const Match &match;
  const OperandList &list;
  ArrayRef<Term> terms;
  const Platform &platform;
  bool explains;
  bool inBrackets = false;

  SmallVector<const Operand *, 16> bound;
  MaybeFault fault;
  unsigned progress = 0;
};

} // namespace mlir::ptx::ISA

#endif // PTX_LIB_ISA_OPERANDCHECKER_H
