//===- Importer.h - Asking the importer about probes ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_CONFORMANCE_IMPORTER_H
#define PTX_TEST_TOOLS_PTX_CONFORMANCE_IMPORTER_H

#include "Assembler.h"

namespace mlir::ptx::conformance {

/// Imports probes that share a platform, as `ptx-opt` would. It is an error if
/// those that it accepts do not export as the same text.
llvm::Expected<Verdicts> askImporter(ArrayRef<const Probe *> probes);

} // namespace mlir::ptx::conformance

#endif // PTX_TEST_TOOLS_PTX_CONFORMANCE_IMPORTER_H
