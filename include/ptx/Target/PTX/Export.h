//===- Export.h - Writing PTX text ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_EXPORT_H
#define PTX_TARGET_PTX_EXPORT_H

#include "mlir/Support/LLVM.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace mlir::ptx {

struct ExportOptions {
  /// Follow the layout attributes that ops have. Otherwise, and for ops without
  /// one, the text is canonical.
  bool useLayout = true;
};

/// Writes a verified `ptx.module` in either form, or an op that holds exactly
/// one, as PTX. On failure, this emits diagnostics and writes nothing.
///
/// Functions are printed in parallel if the context allows.
LogicalResult exportPTX(Operation *op, raw_ostream &os,
                        const ExportOptions &options = {});

} // namespace mlir::ptx

#endif // PTX_TARGET_PTX_EXPORT_H
