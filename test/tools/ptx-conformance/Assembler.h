//===- Assembler.h - Asking ptxas about probes ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_CONFORMANCE_ASSEMBLER_H
#define PTX_TEST_TOOLS_PTX_CONFORMANCE_ASSEMBLER_H

#include "Probe.h"
#include "llvm/Support/Error.h"

namespace mlir::ptx::conformance {

/// A module with one probe on each of some of its lines.
struct Batch {
  /// The probes must share a platform. If `separate`, each gets a kernel.
  Batch(ArrayRef<const Probe *> probes, bool separate);

  /// The index of the probe on a line, counting lines from 1.
  std::optional<size_t> getProbeAt(unsigned line) const;

  std::string text;

private:
  unsigned firstLine;
  size_t size;
};

/// For each probe, the complaint about it; empty if it was accepted.
using Verdicts = std::vector<std::string>;

/// The errors that ptxas printed, or nothing if it succeeded.
llvm::Expected<std::string> runPtxas(StringRef ptxas, StringRef text,
                                     const ISA::Target &target,
                                     bool generateCode);

/// Runs ptxas on probes that share a platform. If `generateCode`, it also
/// compiles those that pass its checks, which is slower and finds a little
/// more.
llvm::Expected<Verdicts>
askPtxas(StringRef ptxas, ArrayRef<const Probe *> probes, bool generateCode);

} // namespace mlir::ptx::conformance

#endif // PTX_TEST_TOOLS_PTX_CONFORMANCE_ASSEMBLER_H
