//===- RegisterLiveness.h - Where registers and values are live -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_ANALYSIS_REGISTERLIVENESS_H
#define PTX_DIALECT_PTX_ANALYSIS_REGISTERLIVENESS_H

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/IntervalTree.h"

namespace mlir::ptx {

/// Says which registers and SSA values of a verified function are live: some
/// path goes on to read them before it overwrites them (see RegisterUses.h).
/// Those of an asynchronous instruction stay live until its wait.
///
/// Queries take the blocks of the function's body, and the ops directly in
/// them. Answers are in the order in which the text first names the registers.
class RegisterLiveness {
public:
  explicit RegisterLiveness(FunctionOpInterface function);

  SmallVector<Value> getLiveIn(Operation *op) const;
  SmallVector<Value> getLiveOut(Operation *op) const;
  /// The block's own arguments count.
  SmallVector<Value> getLiveIn(Block *block) const;
  SmallVector<Value> getLiveOut(Block *block) const;

private:
  SmallVector<Value> getLiveAt(unsigned point) const;

  /// A block has a point before each op, and one more after the last.
  DenseMap<Operation *, unsigned> pointBefore;
  std::vector<Value> values;
  llvm::BumpPtrAllocator allocator;
  /// Ranges of points, each with an index into `values`.
  llvm::IntervalTree<unsigned, unsigned> ranges{allocator};
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_ANALYSIS_REGISTERLIVENESS_H
