//===- PartialForm.h - A form with some of its slots filled ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_ISA_PARTIALFORM_H
#define PTX_LIB_ISA_PARTIALFORM_H

#include "Expr.h"
#include "Slots.h"

namespace mlir::ptx::ISA {

/// A form, and the values that some written modifiers leave to each slot.
class PartialForm {
public:
  /// Fails unless more modifiers can make `written` a valid chain of the form.
  /// If `appendOnly`, they must all come after the written ones.
  static std::optional<PartialForm>
  get(const Form &form, ArrayRef<Modifier> written, bool appendOnly);

  const Form &getForm() const { return *form; }
  /// None is among them if the slot may stay empty.
  ArrayRef<Modifier> getChoices(unsigned slot) const { return choices[slot]; }

  /// The slots that `expr` looks at and that still have several choices.
  SmallVector<unsigned> getOpenSlots(const Expr &expr) const;
  /// The values that an expression about modifiers can take.
  SmallVector<int64_t> getValues(const Expr &expr) const;
  /// Whether a condition holds, if no further modifier or operand can change
  /// it.
  std::optional<bool> decide(const Expr &condition) const;

private:
  explicit PartialForm(const Form &form) : form(&form) {}

  bool canMeetRules() const;
  void dropHopelessChoices();
  SlotValues getFirstChoices() const;

  const Form *form;
  SmallVector<SmallVector<Modifier>, 0> choices;
};

} // namespace mlir::ptx::ISA

#endif // PTX_LIB_ISA_PARTIALFORM_H
