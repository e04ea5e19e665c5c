//===- Steps.h - The steps of linking ---------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each works on copies of the modules, in the order of the command line, and
// prepares them for being put one after another.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_LINKER_STEPS_H
#define PTX_LIB_LINKER_STEPS_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include <map>

namespace mlir::ptx::linker {

using Modules = MutableArrayRef<ModuleOp>;

/// Gives the first module the version, target and options that suit all.
LogicalResult mergeHeaders(Modules modules);

/// A symbol that other modules can name.
struct PublicSymbol {
  /// Of two symbols with one name, the stronger is chosen.
  enum class Strength : uint8_t { Reference, Weak, Common, Visible };

  /// Those of a module, in the order of its text.
  static std::vector<PublicSymbol> collect(ModuleOp module);

  Operation *op;
  StringAttr name;
  std::optional<Linkage> linkage;
  Strength strength;
};

/// Renames private symbols that clash, and the labels, variables and parameters
/// that debug data could confuse with those of another module.
void renameClashes(Modules modules);

/// Gives registers to the modules in value form if a call across modules needs
/// that.
LogicalResult reconcileForms(Modules modules);

/// Leaves one op for each public name.
LogicalResult resolveSymbols(Modules modules);

/// The names that a module declares at any depth, registers aside.
DenseSet<StringAttr> getDeclaredNames(ModuleOp module);

/// Leaves one numbering of files, and one section of each name, at the end of
/// the last module. `lostNames` has, for each module, the names that went with
/// the definitions that were not chosen.
void mergeDebugInfo(Modules modules, ArrayRef<DenseSet<StringAttr>> lostNames);

/// From old to new indices of `.file`. Any integer is an index.
using FileNumbers = std::map<int64_t, int64_t>;

/// The bytes that a line of a section stands for.
uint64_t getSizeInSection(Operation *line);

/// Makes the units in `info` use the new file numbers, and `table` in place of
/// their own abbreviations, which it gets. Fails, and changes nothing, if the
/// data cannot be decoded or the new codes do not fit. `table` may be `own`.
LogicalResult adaptDwarf(SectionOp info, SectionOp own, SectionOp table,
                         const FileNumbers &numbers);

} // namespace mlir::ptx::linker

#endif // PTX_LIB_LINKER_STEPS_H
