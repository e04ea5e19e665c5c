//===- Slots.cpp - Assigning modifiers to a form's slots ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

namespace {
/// A backtracking search; few modifiers fit more than one slot.
struct SlotSearch {
  const Form &form;
  ArrayRef<Modifier> written;
  SlotValues values;
  std::optional<SlotValues> best;
  size_t fewestMissing;

  bool fits(unsigned position, unsigned slotIndex) const;
  void run(unsigned position);
};
} // namespace

bool SlotSearch::fits(unsigned position, unsigned slotIndex) const {
  const Slot &slot = form.slots[slotIndex];
  Modifier modifier = written[position];
  if (values[slotIndex] != Modifier::None ||
      !llvm::is_contained(slot.members, modifier))
    return false;

  // Only the earlier slots, which are attached too, may stand before it.
  auto isFilled = [](Modifier value) { return value != Modifier::None; };
  if (slot.attached && llvm::count_if(ArrayRef(values).take_front(slotIndex),
                                      isFilled) != position)
    return false;

  unsigned orderClass = ptx::ISA::detail::getOrderClass(modifier);
  return !orderClass ||
         llvm::none_of(
             llvm::drop_begin(values, slotIndex), [&](Modifier later) {
               return ptx::ISA::detail::getOrderClass(later) == orderClass;
             });
}

void SlotSearch::run(unsigned position) {
  if (position == written.size()) {
    size_t missing = getMissingSlots(form, values).size();
    if (missing < fewestMissing) {
      fewestMissing = missing;
      best = values;
    }
    return;
  }
  for (unsigned slot = 0; slot < values.size() && fewestMissing > 0; ++slot) {
    if (!fits(position, slot))
      continue;
    values[slot] = written[position];
    run(position + 1);
    values[slot] = Modifier::None;
  }
}

std::optional<SlotValues> ptx::ISA::fillSlots(const Form &form,
                                              ArrayRef<Modifier> written,
                                              bool partial) {
  SlotSearch search{form, written, SlotValues(form.slots.size()), std::nullopt,
                    partial ? form.slots.size() + 1 : 1};
  search.run(0);
  return search.best;
}

SmallVector<const Slot *> ptx::ISA::getMissingSlots(const Form &form,
                                                    ArrayRef<Modifier> values) {
  SmallVector<const Slot *> missing;
  for (auto [slot, value] : llvm::zip_equal(form.slots, values))
    if (!slot.optional && value == Modifier::None)
      missing.push_back(&slot);
  return missing;
}
