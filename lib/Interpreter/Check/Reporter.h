//===- Reporter.h - How observers report findings -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_REPORTER_H
#define PTX_LIB_INTERPRETER_CHECK_REPORTER_H

#include "Program.h"
#include "ptx/Interpreter/Check.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir::ptx::interpreter {

struct Grid;

/// Words the findings of one launch, and hands them to the checker.
class Reporter {
public:
  Reporter(const Grid &grid, Checker &checker) : grid(grid), checker(checker) {}

  bool wants(FindingKind kind) const {
    return checker.getOptions().wants(kind);
  }
  /// Whether the kind is wanted and this launch has not yet asked about it for
  /// the two places, which are any numbers that stand for instructions. Asking
  /// first saves wording a finding that the checker would drop.
  bool isNew(FindingKind kind, uint32_t place, uint32_t otherPlace = 0) {
    return wants(kind) &&
           asked.insert({unsigned(kind), place, otherPlace}).second;
  }
  void report(Finding finding) { checker.add(std::move(finding)); }

  /// The lane at the instruction, with the calls that it is inside now.
  static Finding::Access describe(const Twine &action, const Warp &warp,
                                  unsigned lane, Pc pc);
  /// Sets the variable and the location. The address is one within the space,
  /// without the rank of a block, as AccessEvent::getAddress gives it.
  void locate(Finding &finding, StateSpace space, Word address) const;
  /// Sets them to a byte of the variable.
  static void locate(Finding &finding, const Variable &variable, int64_t byte);

private:
  const Grid &grid;
  Checker &checker;
  llvm::DenseSet<std::tuple<unsigned, uint32_t, uint32_t>> asked;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_CHECK_REPORTER_H
