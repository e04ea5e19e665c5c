//===- Probe.h - One instruction to put to ptxas --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_CONFORMANCE_PROBE_H
#define PTX_TEST_TOOLS_PTX_CONFORMANCE_PROBE_H

#include "ptx/ISA/Check.h"

namespace mlir::ptx::conformance {

/// An operand as a tree, which is easier to change than a list of terms.
struct Node {
  ISA::Term term;
  /// What an input is.
  ISA::ValueInfo info;
  std::vector<Node> children;
};

struct Probe {
  std::string spelling;
  std::vector<Node> operands;
  ISA::Platform platform;

  /// The instruction as one line of PTX. Its operands are named after their
  /// types, as in `%f32_0`.
  std::string getText() const;
  /// The declarations that the line needs: in a kernel, and before it.
  void addDeclarations(std::vector<std::string> &local,
                       std::vector<std::string> &global) const;

  /// Where the table says that it is valid.
  ISA::Support getSupport() const;
};

} // namespace mlir::ptx::conformance

#endif // PTX_TEST_TOOLS_PTX_CONFORMANCE_PROBE_H
