//===- Driver.h - What the command-line tools share -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_DRIVER_H
#define PTX_TOOLS_DRIVER_H

#include "mlir/IR/Diagnostics.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/Error.h"

namespace mlir::ptx {

/// Prints diagnostics to standard error with their source line, and underlines
/// the tokens at fault.
class DiagnosticPrinter : public SourceMgrDiagnosticHandler {
public:
  DiagnosticPrinter(llvm::SourceMgr &sourceMgr, MLIRContext *context);

private:
  void print(Diagnostic &diagnostic);
  void print(Location loc, const Twine &message, DiagnosticSeverity severity,
             bool showsLine);
  /// Empty if there is no such line of text.
  StringRef getLine(StringRef fileName, unsigned number);
};

/// Reads the main buffer as PTX, or as MLIR text or bytecode. Null on failure.
OwningOpRef<mlir::ModuleOp> loadModule(llvm::SourceMgr &sourceMgr,
                                       MLIRContext *context, bool isPTX,
                                       const ImportOptions &options = {});

/// Whether text that was given as MLIR is PTX.
bool looksLikePTX(StringRef text);

/// How deep brackets of any kind may be nested in MLIR text. MLIR's parser
/// recurses for each.
constexpr unsigned maxMLIRNesting = 512;

/// Whether `loadModule` would hand these bytes to MLIR's readers.
bool isFitForMLIRReader(StringRef contents);

/// For `main`, after `InitLLVM`. A lack of memory or a fatal error of LLVM then
/// ends the process with a message and the status 1, and a limit on file size
/// is an error of writing.
void handleFatalErrors();

/// The path of a file that a tool needs, such as ptxas: `given` unless that is
/// empty, or else the value of the environment variable, or else the file
/// `name` beside the running tool. Empty if there is none of these.
std::string findToolFile(StringRef given, StringRef variable, StringRef name,
                         const char *argv0);

/// Replaces a file all at once, or leaves it as it was. "-" is standard output.
llvm::Error writeFile(StringRef path, StringRef contents);

} // namespace mlir::ptx

#endif // PTX_TOOLS_DRIVER_H
