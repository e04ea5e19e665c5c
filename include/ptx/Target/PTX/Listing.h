//===- Listing.h - The PTX text of parts of a module ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_LISTING_H
#define PTX_TARGET_PTX_LISTING_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// Gives the parts of one `ptx.kernel` or `ptx.func` as canonical PTX, with the
/// names that export would give them. Changing the function invalidates it.
///
/// Value form is shown as it is, for people to read: SSA values have their
/// names in MLIR, and what PTX cannot say stands in comments.
class Listing {
public:
  /// `symbols` is the table of the function's module. The function may still
  /// have labels that are not placed.
  Listing(FunctionOpInterface function, const SymbolTable &symbols);
  ~Listing();

  std::string getName(Value value);
  /// Empty if the block has no label, and needs none.
  StringRef getLabel(Block *block) const;
  /// The place of a block of the body in the text, from 0.
  unsigned getNumber(Block *block) const;

  /// None of these ends with a line feed. An op's text is not indented.
  std::string getText(Operation *op);
  std::string getText(Block *block);
  std::string getText();

  /// Writes the control-flow graph for Graphviz, with the PTX in its boxes.
  void writeGraph(raw_ostream &os);

private:
  class Impl;
  FunctionOpInterface function;
  std::unique_ptr<Impl> impl;
};

/// Writes one graph for Graphviz, with a cluster for each function that the
/// `ptx.module`s in `root` define. It fails with a diagnostic if there is none.
LogicalResult writeGraphs(Operation *root, raw_ostream &os);

/// The canonical declaration of a variable.
std::string getDeclarationText(GlobalOp variable);

} // namespace mlir::ptx

#endif // PTX_TARGET_PTX_LISTING_H
