//===- RegisterUses.h - What reads and writes each register ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_ANALYSIS_REGISTERUSES_H
#define PTX_DIALECT_PTX_ANALYSIS_REGISTERUSES_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::ptx {

/// The registers, SSA values and variables that one op names, each once. An op
/// reads before it writes. The base of an address is read by the address's
/// users, and a variable counts as read wherever it is named.
struct RegisterAccesses {
  /// The ops in the regions of `op` do not count.
  static RegisterAccesses of(Operation *op);

  llvm::SmallSetVector<Value, 4> reads, writes;
  /// Those of `writes` of which nothing old remains. A write that has a guard,
  /// or is to one lane of a vector, is not among them.
  SmallVector<Value, 2> overwrites;
};

/// Whether the value takes a register of its function. Variables, symbols and
/// constants do not.
bool needsRegister(Value value);

/// The ops that read and write each register, value and variable of a function,
/// in the order of the text. It works on both forms.
class RegisterUses {
public:
  explicit RegisterUses(FunctionOpInterface function);

  ArrayRef<Operation *> getReaders(Value value) const;
  ArrayRef<Operation *> getWriters(Value value) const;

private:
  DenseMap<Value, SmallVector<Operation *, 2>> readers, writers;
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_ANALYSIS_REGISTERUSES_H
