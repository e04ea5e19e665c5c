//===- Operators.h - The simple statements ----------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_OPERATORS_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_OPERATORS_H

#include "Tree.h"
#include "llvm/ADT/ArrayRef.h"

#include <array>

namespace mlir::ptx::differential::mixed {

/// A value for each lane. A vector has element 0 in its low half; an address
/// and a view are the number of a word in the lane's row.
using Row = std::array<uint64_t, numLanes>;

/// The memory of one lane.
struct Memory {
  std::array<uint32_t, globalWords> global;
  std::array<uint32_t, scratchWords> shared, array, cells;
};

/// One lane's view of a statement that is being evaluated.
struct Step {
  uint64_t operator[](size_t operand) const { return operands[operand][lane]; }
  bool isMember(uint64_t other) const { return members >> other & 1; }

  ArrayRef<Row> operands;
  unsigned lane;
  uint32_t members;
  Memory &own;
  ArrayRef<Memory> memories;
};

/// A few ops, as MLIR text and as a function of the host.
struct Operator {
  StringRef getResults() const { return signature.split('=').first; }
  StringRef getOperands() const { return signature.split('=').second; }

  /// "RESULTS=OPERANDS", with the letters of variables. An operand may also be
  /// a literal: '#' is any word, a digit N is a number below 2^N, and 'o' and
  /// 'r' are the byte offsets of a scratch word and of a result.
  StringLiteral signature;
  /// Ops separated by "; ". "$0" is the first operand, and "$a" and "$b" are
  /// the results. Names that start with '%' are private to one use.
  StringLiteral text;
  /// Gives the result, which the model cuts to its width. A second result
  /// starts at bit 32.
  uint64_t (*evaluate)(const Step &);
  Convergence need = {};
};

ArrayRef<Operator> getArithmeticOperators();
ArrayRef<Operator> getMemoryOperators();
ArrayRef<Operator> getCollectiveOperators();
/// One for each letter of the variables that are no arguments. It gives them
/// their first values.
ArrayRef<Operator> getInitializers();
/// One for each letter of the variables that statements assign to. It adds its
/// last operand, or what that points at, to a result.
ArrayRef<Operator> getRecorders();

/// The function of an operator, from an expression in the step `s`.
#define EVALUATE(...) [](const Step &s) -> uint64_t { return __VA_ARGS__; }

} // namespace mlir::ptx::differential::mixed

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_OPERATORS_H
