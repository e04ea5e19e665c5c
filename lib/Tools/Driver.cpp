//===- Driver.cpp - What the command-line tools share ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Tools/Driver.h"

#include "mlir/Parser/Parser.h"
#include "ptx/Target/PTX/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::ptx;
namespace fs = llvm::sys::fs;

DiagnosticPrinter::DiagnosticPrinter(llvm::SourceMgr &sourceMgr,
                                     MLIRContext *context)
    : SourceMgrDiagnosticHandler(sourceMgr, context) {
  setHandler([this](Diagnostic &diagnostic) { print(diagnostic); });
}

void DiagnosticPrinter::print(Diagnostic &diagnostic) {
  if (!getUnderlinedRange(diagnostic.getLocation()))
    return emitDiagnostic(diagnostic);
  Location previous = diagnostic.getLocation();
  print(previous, diagnostic.str(), diagnostic.getSeverity(), true);
  for (Diagnostic &note : diagnostic.getNotes()) {
    print(note.getLocation(), note.str(), note.getSeverity(),
          note.getLocation() != previous);
    previous = note.getLocation();
  }
}

void DiagnosticPrinter::print(Location loc, const Twine &message,
                              DiagnosticSeverity severity, bool showsLine) {
  FileLineColRange range = getUnderlinedRange(loc);
  SMLoc start, end;
  for (unsigned buffer = 1; range && showsLine && buffer <= mgr.getNumBuffers();
       ++buffer) {
    if (mgr.getMemoryBuffer(buffer)->getBufferIdentifier() !=
        range.getFilename())
      continue;
    unsigned line = range.getStartLine();
    start = mgr.FindLocForLineAndColumn(buffer, line, range.getStartColumn());
    end = mgr.FindLocForLineAndColumn(buffer, line, range.getEndColumn());
  }
  if (!start.isValid() || !end.isValid())
    return emitDiagnostic(loc, message, severity, showsLine);
  mgr.PrintMessage(
      os, start,
      severity == DiagnosticSeverity::Error     ? llvm::SourceMgr::DK_Error
      : severity == DiagnosticSeverity::Warning ? llvm::SourceMgr::DK_Warning
                                                : llvm::SourceMgr::DK_Note,
      message, llvm::SMRange(start, end));
}

bool ptx::looksLikePTX(StringRef text) {
  return Lexer(text).next().is(".version");
}

OwningOpRef<mlir::ModuleOp> ptx::loadModule(llvm::SourceMgr &sourceMgr,
                                            MLIRContext *context, bool isPTX,
                                            const ImportOptions &options) {
  if (isPTX)
    return importPTX(sourceMgr, context, options);
  const llvm::MemoryBuffer *buffer =
      sourceMgr.getMemoryBuffer(sourceMgr.getMainFileID());
  if (!looksLikePTX(buffer->getBuffer()))
    return parseSourceFile<mlir::ModuleOp>(sourceMgr, context);
  emitError(FileLineColLoc::get(context, buffer->getBufferIdentifier(), 1, 1),
            "this file is PTX, not MLIR; give it the ending '.ptx', or pass "
            "'--import-ptx'");
  return nullptr;
}

llvm::Error ptx::writeFile(StringRef path, StringRef contents) {
  // Replace what a link points to, and not the link.
  SmallString<128> real;
  if (path == "-" || fs::real_path(path, real))
    real = path;
  if (path != "-" && (!fs::exists(real) || fs::is_regular_file(real))) {
    llvm::Expected<fs::TempFile> file =
        fs::TempFile::create(real + ".%%%%%%.tmp");
    if (!file)
      return llvm::createFileError(path, file.takeError());
    llvm::raw_fd_ostream os(file->FD, /*shouldClose=*/false);
    os << contents;
    os.flush();
    std::error_code error = os.error();
    os.clear_error();
    if (llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(real);
        permissions && !error)
      error = fs::setPermissions(file->FD, *permissions);
    llvm::Error outcome =
        error ? llvm::joinErrors(llvm::errorCodeToError(error), file->discard())
              : file->keep(real);
    return outcome ? llvm::createFileError(path, std::move(outcome))
                   : llvm::Error::success();
  }

  // Devices and pipes cannot be replaced.
  std::error_code error;
  llvm::raw_fd_ostream os(real, error);
  if (!error) {
    os << contents;
    os.flush();
    error = os.error();
    os.clear_error();
  }
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}
