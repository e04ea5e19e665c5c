//===- Problems.h - Placing the faults that LLVM finds ----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_NVPTX_PROBLEMS_H
#define PTX_LIB_TARGET_NVPTX_PROBLEMS_H

#include "mlir/IR/Diagnostics.h"

namespace llvm {
class DiagnosticInfo;
class LLVMContext;
class Module;
} // namespace llvm

namespace mlir::ptx {

/// Collects the errors and warnings of one run of LLVM. They stand at the
/// module, unless `markOps` has let LLVM tell the ops apart.
class Problems {
public:
  explicit Problems(Location moduleLoc) : moduleLoc(moduleLoc) {}

  /// Replaces the module's debug information by a line number for each op.
  void markOps(Operation *module);
  /// Turns the `.loc` lines of LLVM's imported output into the locations of the
  /// marked ops. Code without a mark gets that of its symbol in `original`.
  void restoreLocations(Operation *imported, Operation *original) const;

  /// Takes the context's diagnostics, which LLVM would print before it exits.
  void listenTo(llvm::LLVMContext &context);

  /// Runs LLVM's verifier.
  LogicalResult checkIR(const llvm::Module &module);
  /// Reads LLVM's output with our importer.
  LogicalResult checkPTX(StringRef ptx);

  bool hasErrors() const;
  void emit() const;

private:
  struct Problem {
    Location loc;
    bool isError;
    std::string message;
    std::string note = {};
  };

  Location locate(uint64_t mark) const;
  void add(const llvm::DiagnosticInfo &info);

  Location moduleLoc;
  /// The place of the op with each line number, which counts from 1.
  SmallVector<Location, 0> marked;
  SmallVector<Problem, 0> problems;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_NVPTX_PROBLEMS_H
