//===- AsyncAnalysis.h - What is in flight at a wait ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_ANALYSIS_ASYNCANALYSIS_H
#define PTX_DIALECT_PTX_ANALYSIS_ASYNCANALYSIS_H

#include "mlir/IR/Dominance.h"
#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::ptx {

/// Follows the registers of asynchronous instructions, such as
/// `wgmma.mma_async` and `tcgen05.ld`, from their start to the waits that
/// complete them. It works on both forms, across blocks and regions, and counts
/// the groups that a wait leaves pending. All answers are for some path, not
/// for every one.
class AsyncAnalysis {
public:
  /// An SSA value, or one lane of a register.
  using Carrier = std::pair<Value, unsigned>;

  /// What may be in flight when a wait is reached.
  struct Pending {
    /// What the instructions write, and what they only read, such as the matrix
    /// A of a `wgmma`.
    SmallVector<Carrier, 0> carriers;
    /// The values that are only read, and that this wait may release.
    SmallVector<Value, 0> released;
  };

  /// A use of a result that is below its wait, but does not take the value from
  /// that wait. Nothing keeps a compiler from moving such a use above the wait.
  struct Bypass {
    Operation *start;
    Operation *wait;
    Operation *user;
  };

  /// Follows every asynchronous instruction in `root`, also through the calls
  /// and returns of the functions in it.
  explicit AsyncAnalysis(Operation *root);

  /// Follows one instruction within its function. During a dialect conversion,
  /// `resolve` gives the block argument that has taken the place of another.
  AsyncAnalysis(InstructionOpInterface start,
                function_ref<Value(Value)> resolve);

  /// The waits that anything in flight reaches.
  const llvm::MapVector<Operation *, Pending> &getWaits() const {
    return waits;
  }
  /// At most one for each asynchronous instruction.
  ArrayRef<Bypass> getBypasses() const { return bypasses; }

  /// Whether an instruction may still be writing the value where it is defined.
  bool mayBeInFlight(Value value) const { return inFlight.contains(value); }

  /// The operands that `start` goes on reading until its wait.
  static SmallVector<OpOperand *>
  getOperandsReadInFlight(InstructionOpInterface start);

  /// The values whose registers nothing may overwrite before `wait`, since an
  /// instruction still reads them. Each is available at the wait.
  SetVector<Value> getValuesToKeep(Operation *wait,
                                   const DominanceInfo &dominance) const;

private:
  class Solver;

  llvm::MapVector<Operation *, Pending> waits;
  SmallVector<Bypass, 0> bypasses;
  DenseSet<Value> inFlight;
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_ANALYSIS_ASYNCANALYSIS_H
