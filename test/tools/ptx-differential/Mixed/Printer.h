//===- Printer.h - Trees as MLIR --------------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The printer knows the SSA name that each variable has at the current place.
// Control flow carries the variables that its regions assign to, as results and
// block arguments.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_PRINTER_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_PRINTER_H

#include "Tree.h"
#include "llvm/ADT/Twine.h"

#include <array>

namespace mlir::ptx::differential::mixed {

/// One item for each variable, separated by commas.
std::string join(VariableSet set, function_ref<std::string(Variable)> spell);
std::string getTypes(VariableSet set);

class Printer {
public:
  explicit Printer(const Tree &tree) : tree(tree) {}
  std::string printModule();

private:
  void line(const Twine &content);
  std::string makeName(char sigil) {
    return sigil + std::to_string(nextName++);
  }
  /// Prints an op with one result, and gives that.
  std::string op(const Twine &content);
  std::string constant(uint32_t value, StringRef type = "i32");
  std::string value(const Operand &operand, StringRef type);
  std::string ballot(const Twine &condition);

  /// Gives new names to the variables.
  void rename(VariableSet set);
  /// "%1, %2", and "%1, %2 : i32, i1".
  std::string getNames(VariableSet set) const;
  std::string getTypedNames(VariableSet set) const;
  /// Renames the variables, and gives "%1: i32, %2: i1".
  std::string declare(VariableSet set);
  /// Renames the variables, and gives "%1, %2 = ".
  std::string define(VariableSet set);
  std::string jumpTo(const std::string &block, VariableSet set) const;
  void startBlock(const std::string &block, VariableSet set);
  /// Indents the ops, and forgets their names afterwards.
  void printRegion(bool isSingleBlock, function_ref<void()> printOps);

  void print(const Statements &statements);
  void print(const Statement &statement);
  void printSimple(const Statement &statement);
  void printCall(const Statement &call);
  void printReturn(const Statement &exit, bool needsMembersLater);
  void printControl(const Statement &statement, VariableSet carried);
  SmallVector<std::string> splitMembers(const Statement &branch,
                                        const std::string &selector);
  void printBranchOp(const Statement &branch, VariableSet carried);
  void printBranchBlocks(const Statement &branch, VariableSet carried);
  std::string getSelector(const Statement &branch);
  void printLoop(const Statement &loop, VariableSet carried);
  void printFor(const Statement &loop, VariableSet carried,
                const std::string &bound);
  void printRound(const Statement &loop, VariableSet carried,
                  const std::string &bound);
  void printGraph(const Statement &graph, VariableSet carried);
  void printBody(const Statements &body);
  void printHelper(size_t number);
  void printKernel();

  const Tree &tree;
  std::string text;
  unsigned depth = 0, nextName = 0;
  std::array<std::string, NumVariables> names;
  /// The function being printed, or null for the kernel.
  const Function *helper = nullptr;
  bool isInSingleBlock = false;
};

} // namespace mlir::ptx::differential::mixed

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_PRINTER_H
