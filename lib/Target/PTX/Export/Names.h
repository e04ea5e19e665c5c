//===- Names.h - Choosing the names in a function -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_EXPORT_NAMES_H
#define PTX_LIB_TARGET_PTX_EXPORT_NAMES_H

#include "../Syntax/NameScopes.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/StringSaver.h"

#include <deque>

namespace mlir::ptx {

/// The IR says what each operand and branch refers to; its names, scopes and
/// places of declarations are only preferences. This keeps those with which the
/// text resolves as the IR does, and changes the others.
class FunctionNames {
public:
  FunctionNames(FunctionOpInterface function, const SymbolTable &symbols);

  /// The name of a declaration or label; for a range, its stem.
  StringRef getName(Operation *op) const { return declared.lookup(op)->name; }
  /// The name of an input that is no address or special register. Empty if it
  /// has none, as in value form.
  StringRef getName(Value value, SmallVectorImpl<char> &storage) const;
  /// Whether anything in the function or module asks for this name.
  bool isTaken(StringRef name) const;

  /// The label that a branch to the block uses.
  StringRef getLabel(Block *block) const {
    return blockLabels.lookup(block)->name;
  }
  bool isBranchedTo(Block *block) const { return blockLabels.contains(block); }
  /// Whether a block needs a label that no op gives it.
  bool needsNewLabel(Block *block) const;
  /// The names of a table's labels; empty if one of them is gone.
  SmallVector<StringRef> getLabels(BranchTargetsOp table) const;
  /// The name of the table to use, and whether it has yet to be written.
  std::pair<StringRef, bool> getTable(BrxIdxOp branch) const {
    auto [table, isNew] = branchTables.lookup(branch);
    return {table->name, isNew};
  }

  bool keepsScopes() const { return hasScopes; }
  /// The declarations to write at the top instead of in their places.
  ArrayRef<Operation *> getHoisted() const { return hoisted; }
  /// The declaration to write in place of `op`, or null.
  Operation *getDeclarationAt(Operation *op) const;
  /// The symbols that must be declared before the function.
  ArrayRef<StringAttr> getUsedSymbols() const {
    return usedSymbols.getArrayRef();
  }

private:
  struct Name {
    StringRef name;
    /// Null for a parameter, and for a label or table that no op declares.
    Operation *op = nullptr;
    /// The op in whose place it is written.
    Operation *place = nullptr;
    bool isLabel = false, isVisible = false, isRenamed = false;
    /// Whether another declaration could capture its uses.
    bool hasRival = false;
    SmallVector<Name *, 0> labels;
    /// For a range: the number of each result.
    ArrayRef<int64_t> indices;

    bool isHidden() const { return isRenamed; }
  };
  struct Scope {
    unsigned parent = 0;
    /// One more than the number of the last scope inside it.
    unsigned end = ~0u;
    std::vector<Name *> labels, others;
  };

  void collect();
  bool assignScopes();
  void resolve();
  void enter(unsigned scope);
  void visit(Operation *op, unsigned scope);
  void declare(Name &name, unsigned scope);
  void use(Value value);
  void useGlobalName(StringRef name);
  void useSymbol(StringAttr symbol);
  Name *useLabel(Block *block);
  void useTable(BrxIdxOp branch);
  Name *find(Value value) const;
  void rename(Name &name);
  Name &add(StringRef wish, Operation *op);

  Region &body;
  const SymbolTable &symbols;
  std::deque<Name> all;
  SmallVector<Name *> parameters;
  DenseMap<Operation *, Name *> declared;
  DenseMap<Block *, Name *> blockLabels;
  DenseMap<Operation *, std::pair<Name *, bool>> branchTables;
  std::vector<Scope> scopes;
  bool hasScopes = true;
  NameScopes<Name> visible, visibleLabels;
  std::vector<Operation *> hoisted;
  llvm::SetVector<StringAttr> usedSymbols;
  /// Every name that the IR asks for, also without its last digits, and the
  /// first declaration that asks for it.
  DenseMap<StringRef, Name *> taken;
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver{allocator};
  unsigned nextSuffix = 0;
};

/// The successors that export writes a branch to.
SmallVector<Block *, 2> getWrittenSuccessors(Operation *op);

/// The symbols that the op's attributes name.
SmallVector<StringAttr, 1> getNamedSymbols(Operation *op);

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_EXPORT_NAMES_H
