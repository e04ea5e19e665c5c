//===- Slots.h - Assigning modifiers to a form's slots --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_ISA_SLOTS_H
#define PTX_LIB_ISA_SLOTS_H

#include "ptx/ISA/Instruction.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::ptx::ISA {

using SlotValues = SmallVector<Modifier, 8>;

/// Puts each written modifier into a slot of `form`. Unless `partial`, every
/// required slot must be filled; if so, as many as possible are.
std::optional<SlotValues> fillSlots(const Form &form,
                                    ArrayRef<Modifier> written, bool partial);

/// The required slots that `values` leaves empty.
SmallVector<const Slot *> getMissingSlots(const Form &form,
                                          ArrayRef<Modifier> values);

/// Says why no form of `instruction` takes `segments`, which follow the stem.
/// The fault's index counts from the first of them.
Fault explainModifiers(const Instruction &instruction,
                       ArrayRef<StringRef> segments);

} // namespace mlir::ptx::ISA

#endif // PTX_LIB_ISA_SLOTS_H
