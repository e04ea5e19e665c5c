//===- Reducer.cpp - Shrinking a tree -------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tree.h"
#include "llvm/ADT/STLExtras.h"

namespace mlir::ptx::differential::mixed {

namespace {
class Reducer {
public:
  Reducer(Tree &tree, function_ref<bool()> isInteresting)
      : tree(tree), isInteresting(isInteresting) {}
  /// Whether anything has become simpler.
  bool runOnce();

private:
  /// Keeps the new value only if the tree stays interesting with it.
  template <typename T>
  bool tryValue(T &part, T simpler) {
    std::swap(part, simpler);
    if (isInteresting())
      return hasShrunk = true;
    std::swap(part, simpler);
    return false;
  }
  bool tryReplacing(Statements &statements, size_t index,
                    const Statements &replacement);
  void reduce(VariableSet &set);
  void reduce(Statements &statements);

  Tree &tree;
  function_ref<bool()> isInteresting;
  bool hasShrunk = false;
};
} // namespace

bool Reducer::tryReplacing(Statements &statements, size_t index,
                           const Statements &replacement) {
  Statements simpler = statements;
  simpler.insert(simpler.erase(simpler.begin() + index), replacement.begin(),
                 replacement.end());
  return tryValue(statements, std::move(simpler));
}

void Reducer::reduce(VariableSet &set) {
  for (Variable variable : list(set))
    tryValue(set, VariableSet(set).reset(variable));
}

void Reducer::reduce(Statements &statements) {
  for (size_t index = statements.size(); index-- > 0;) {
    // The place of a statement allows all that its regions do, except what
    // needs the lanes to be together.
    std::vector<Statements> regions = statements[index].regions;
    if (tryReplacing(statements, index, {}) ||
        llvm::any_of(regions, [&](const Statements &region) {
          return !region.empty() && !tree.needsTogether(region) &&
                 tryReplacing(statements, index, region);
        }))
      continue;
    Statement &statement = statements[index];
    reduce(statement.passengers);
    if (statement.isWrapped)
      tryValue(statement.isWrapped, false);
    for (Statements &region : statement.regions)
      reduce(region);
  }
}

static bool calls(const Statements &statements, size_t helper) {
  return llvm::any_of(statements, [&](const Statement &statement) {
    return (statement.kind == Statement::Kind::Call &&
            statement.callee == helper) ||
           llvm::any_of(statement.regions, [&](const Statements &region) {
             return calls(region, helper);
           });
  });
}

bool Reducer::runOnce() {
  hasShrunk = false;
  reduce(tree.kernel);
  if (!tree.helpers.empty() && !calls(tree.kernel, tree.helpers.size() - 1))
    tryValue(tree.helpers, ArrayRef(tree.helpers).drop_back().vec());
  for (Function &helper : llvm::reverse(tree.helpers)) {
    reduce(helper.body);
    reduce(helper.returned);
    reduce(helper.passengers);
  }
  return hasShrunk;
}

void reduce(Tree &tree, function_ref<bool()> isInteresting) {
  for (Reducer reducer(tree, isInteresting); reducer.runOnce();) {
  }
}

} // namespace mlir::ptx::differential::mixed
