//===- PartialForm.cpp - A form with some of its slots filled -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PartialForm.h"

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

/// Whether `modifier` can still fill a slot if it is written after `values`.
static bool canAppend(const Form &form, ArrayRef<Modifier> values,
                      unsigned slot, Modifier modifier) {
  unsigned orderClass = ptx::ISA::detail::getOrderClass(modifier);
  return llvm::none_of(values.drop_front(slot), [&](Modifier later) {
    return later != Modifier::None &&
           (form.slots[slot].attached ||
            (orderClass &&
             ptx::ISA::detail::getOrderClass(later) == orderClass));
  });
}

std::optional<PartialForm> PartialForm::get(const Form &form,
                                            ArrayRef<Modifier> written,
                                            bool appendOnly) {
  std::optional<SlotValues> values = fillSlots(form, written, /*partial=*/true);
  if (!values)
    return std::nullopt;
  PartialForm partial(form);
  for (auto [index, slot, value] : llvm::enumerate(form.slots, *values)) {
    SmallVector<Modifier> &open = partial.choices.emplace_back();
    if (value != Modifier::None) {
      open.push_back(value);
      continue;
    }
    if (slot.optional)
      open.push_back(Modifier::None);
    for (Modifier member : slot.members)
      if (!appendOnly || canAppend(form, *values, index, member))
        open.push_back(member);
    if (open.empty())
      return std::nullopt;
  }
  if (!partial.canMeetRules())
    return std::nullopt;
  if (!appendOnly)
    partial.dropHopelessChoices();
  return partial;
}

SlotValues PartialForm::getFirstChoices() const {
  return SlotValues(llvm::map_range(
      choices, [](ArrayRef<Modifier> open) { return open.front(); }));
}

/// Whether `expr`, or a part of it, satisfies `predicate`.
static bool anyPart(const Expr &expr,
                    function_ref<bool(const Expr &)> predicate) {
  return predicate(expr) || llvm::any_of(expr.operands, [&](const Expr *part) {
           return anyPart(*part, predicate);
         });
}

SmallVector<unsigned> PartialForm::getOpenSlots(const Expr &expr) const {
  SmallVector<unsigned> slots;
  for (unsigned slot = 0; slot < choices.size(); ++slot) {
    auto looksAtSlot = [&](const Expr &part) {
      if (part.op == Expr::SlotValue)
        return part.value == slot;
      return part.op == Expr::Written &&
             llvm::any_of(choices[slot], [&](Modifier choice) {
               return llvm::is_contained(part.set, choice);
             });
    };
    if (choices[slot].size() > 1 && anyPart(expr, looksAtSlot))
      slots.push_back(slot);
  }
  return slots;
}

/// A backtracking search, which checks each rule once its slots are filled.
bool PartialForm::canMeetRules() const {
  SmallVector<const Expr *> conditions;
  for (const Rule &rule : form->rules)
    if (rule.kind == Rule::Kind::Requires && !rule.readsOperands)
      conditions.push_back(rule.condition);

  llvm::SetVector<unsigned> order;
  SmallVector<size_t> readyAt;
  for (const Expr *condition : conditions) {
    size_t depth = 0;
    for (unsigned slot : getOpenSlots(*condition)) {
      order.insert(slot);
      depth =
          std::max<size_t>(depth, llvm::find(order, slot) - order.begin() + 1);
    }
    readyAt.push_back(depth);
  }

  SlotValues values = getFirstChoices();
  auto search = [&](auto &self, size_t depth) -> bool {
    for (auto [condition, ready] : llvm::zip_equal(conditions, readyAt))
      if (ready == depth && !evaluate(*condition, values))
        return false;
    if (depth == order.size())
      return true;
    for (Modifier choice : choices[order[depth]]) {
      values[order[depth]] = choice;
      if (self(self, depth + 1))
        return true;
    }
    return false;
  };
  return search(search, 0);
}

void PartialForm::dropHopelessChoices() {
  for (SmallVector<Modifier> &open : choices) {
    SmallVector<Modifier> all = open, kept;
    for (Modifier choice : all) {
      open = {choice};
      if (canMeetRules())
        kept.push_back(choice);
    }
    open = kept;
  }
}

SmallVector<int64_t> PartialForm::getValues(const Expr &expr) const {
  SmallVector<unsigned> slots = getOpenSlots(expr);
  SlotValues values = getFirstChoices();
  llvm::SetVector<int64_t, SmallVector<int64_t>> results;
  auto visit = [&](auto &self, ArrayRef<unsigned> rest) -> void {
    if (rest.empty()) {
      results.insert(evaluate(expr, values));
      return;
    }
    for (Modifier choice : choices[rest.front()]) {
      values[rest.front()] = choice;
      self(self, rest.drop_front());
    }
  };
  visit(visit, slots);
  return results.takeVector();
}

std::optional<bool> PartialForm::decide(const Expr &condition) const {
  if (!anyPart(condition, [](const Expr &part) { return part.isQuery(); })) {
    SmallVector<int64_t> values = getValues(condition);
    bool canFail = llvm::is_contained(values, 0);
    return canFail && values.size() > 1 ? std::nullopt
                                        : std::optional(!canFail);
  }
  if (condition.op == Expr::Not) {
    std::optional<bool> inner = decide(*condition.operands.front());
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  if (condition.op != Expr::And && condition.op != Expr::Or)
    return std::nullopt;
  bool decisive = condition.op == Expr::Or;
  std::optional<bool> left = decide(*condition.operands[0]),
                      right = decide(*condition.operands[1]);
  if (left == decisive || right == decisive)
    return decisive;
  return left && right ? left : std::nullopt;
}
