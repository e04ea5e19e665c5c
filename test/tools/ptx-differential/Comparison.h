//===- Comparison.h - Runs before and after a pipeline ----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_COMPARISON_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_COMPARISON_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::ptx::differential {

struct Pipeline {
  std::string getName() const;

  /// In MLIR's syntax.
  std::string passes;
  /// If set, the PTX comes from LLVM at this level, and not from export.
  std::optional<unsigned> optLevel;
};

/// How a pipeline went wrong.
struct Difference {
  /// As in "export fails".
  StringRef kind;
  std::string details;
  /// The PTX that the pipeline gave, if it came so far.
  std::string output;
};

/// Runs the kernels of a module as they are, and again after each pipeline.
class Comparison {
public:
  Comparison(const DialectRegistry &registry, unsigned threads);

  /// Pipelines are numbered in the order of these calls.
  LogicalResult addPipeline(const Pipeline &pipeline, raw_ostream &errors);

  /// Imports and runs the original. Launches that fault are not compared, and
  /// it fails if none is left.
  LogicalResult setOriginal(StringRef text, StringRef name);
  std::optional<Difference> compare(size_t pipeline);

  /// The errors since the last call of `setOriginal` or `compare`.
  StringRef getErrors() const { return errors; }

private:
  /// What a launch leaves behind.
  struct Outcome {
    std::vector<std::vector<uint8_t>> buffers;
    std::string printed;
  };
  struct Launch {
    std::string kernel;
    /// In bytes; a parameter of 8 gets a buffer.
    SmallVector<uint64_t> parameterSizes;
    Outcome expected;
  };

  FailureOr<Outcome> run(Operation *module, const Launch &launch);

  MLIRContext context;
  std::string errors;
  ScopedDiagnosticHandler handler;
  unsigned threads;
  std::vector<std::pair<Pipeline, std::unique_ptr<PassManager>>> pipelines;
  OwningOpRef<mlir::ModuleOp> original;
  std::vector<Launch> launches;
  /// Pipelines often agree, and then their text need run only once.
  SmallVector<std::string> goodOutputs;
};

} // namespace mlir::ptx::differential

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_COMPARISON_H
