//===- Runner.h - Compiles, runs and judges a tree --------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_RUNNER_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_RUNNER_H

#include "Route.h"
#include "Tree.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"

#include <memory>

namespace mlir::ptx::differential::mixed {

/// How a program went wrong on its route.
struct Finding {
  /// As in "cse fails". Reduction keeps it.
  std::string kind;
  std::string details;
  /// The PTX that the route gave, if it came so far.
  std::string output;
  bool isWrongResult = false;
};

class Runner {
public:
  explicit Runner(const DialectRegistry &registry) : registry(registry) {}

  /// Takes the tree down the route, runs the PTX, and compares its result with
  /// the model's. A crash is a finding, if `CrashRecoveryContext` is enabled.
  std::optional<Finding> check(const Tree &tree, const Route &route);

private:
  LogicalResult compile(const Tree &tree, const Route &route);
  LogicalResult run(const Tree &tree, std::vector<uint32_t> &buffer);
  void renewContext();

  const DialectRegistry &registry;
  std::unique_ptr<MLIRContext> context;
  unsigned usesOfContext = 0;
  /// The step that is running, as in "cse".
  std::string stage;
  std::string errors, output;
};

} // namespace mlir::ptx::differential::mixed

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_RUNNER_H
