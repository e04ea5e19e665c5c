//===- Import.h - Reading PTX text ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_IMPORT_H
#define PTX_TARGET_PTX_IMPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace mlir::ptx {

struct ImportOptions {
  /// Keep spacing, comments and spellings, so that export gives the same bytes.
  bool keepLayout = false;
  /// Keep an unknown instruction as `ptx.unknown`, with a warning.
  bool allowUnknown = false;
  /// How many errors, and how many warnings, to report.
  unsigned errorLimit = 20;
  /// Give each op its line and column. Without them import is faster, and its
  /// own diagnostics are the same, but later ones can name only the file.
  bool keepLocations = true;
};

/// Reads the main buffer into a builtin module that holds one `ptx.module` in
/// register form. The result is verified. If the text is invalid, this emits
/// diagnostics in the order of the text and gives null.
///
/// Function bodies are read in parallel if the context allows.
OwningOpRef<mlir::ModuleOp> importPTX(llvm::SourceMgr &sourceMgr,
                                      MLIRContext *context,
                                      const ImportOptions &options = {});
OwningOpRef<mlir::ModuleOp> importPTX(StringRef text, StringRef fileName,
                                      MLIRContext *context,
                                      const ImportOptions &options = {});

/// The columns that a diagnostic of the importer is about, if `loc` has them.
FileLineColRange getUnderlinedRange(Location loc);

} // namespace mlir::ptx

#endif // PTX_TARGET_PTX_IMPORT_H
