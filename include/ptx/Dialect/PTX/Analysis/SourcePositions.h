//===- SourcePositions.h - What `.loc` says of each instruction -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_ANALYSIS_SOURCEPOSITIONS_H
#define PTX_DIALECT_PTX_ANALYSIS_SOURCEPOSITIONS_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/StringMap.h"

#include <deque>
#include <map>

namespace mlir::ptx {

/// A place in the program from which the PTX was compiled.
struct SourcePosition {
  /// Empty if no `.file` has the index.
  StringRef file;
  int64_t line = 0, column = 0;
  /// For inlined code: the function's name, if `.debug_str` holds it, and the
  /// position of the call.
  StringRef function;
  const SourcePosition *inlinedAt = nullptr;
};

/// Resolves the `.loc` directives of a module. Each function is read when it is
/// first asked about.
class SourcePositions {
public:
  explicit SourcePositions(ModuleOp module);

  /// The position of the last `.loc` above an op in its function, or null.
  const SourcePosition *lookup(Operation *op);

private:
  void readStrings(SectionOp section);
  void readFunction(Operation *function);
  SourcePosition &addPosition(ArrayRef<int64_t> numbers);
  StringRef getFunctionName(LocOp loc) const;

  std::map<int64_t, StringRef> files;
  /// The bytes of `.debug_str`, and the offset of each of its labels.
  std::string strings;
  llvm::StringMap<size_t> labels;
  std::deque<SourcePosition> positions;
  DenseMap<Operation *, const SourcePosition *> positionOf;
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_ANALYSIS_SOURCEPOSITIONS_H
