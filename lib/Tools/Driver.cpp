//===- Driver.cpp - What the command-line tools share ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Tools/Driver.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "ptx/Target/PTX/ForeignFiles.h"
#include "ptx/Target/PTX/Lexer.h"
#include "ptx/Target/PTX/Limits.h"
#include "ptx/Tools/OutputFiles.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/SourceMgr.h"

#include <csignal>

using namespace mlir;
using namespace mlir::ptx;

DiagnosticPrinter::DiagnosticPrinter(llvm::SourceMgr &sourceMgr,
                                     MLIRContext *context)
    : SourceMgrDiagnosticHandler(sourceMgr, context) {
  setHandler([this](Diagnostic &diagnostic) { print(diagnostic); });
}

/// Null for other kinds of location, such as call sites.
static FileLineColRange getPlace(Location loc) {
  FileLineColRange underlined = getUnderlinedRange(loc);
  return underlined ? underlined : dyn_cast<FileLineColLoc>(loc);
}

void DiagnosticPrinter::print(Diagnostic &diagnostic) {
  if (!getPlace(diagnostic.getLocation()))
    return emitDiagnostic(diagnostic);
  Location previous = diagnostic.getLocation();
  print(previous, diagnostic.str(), diagnostic.getSeverity(), true);
  for (Diagnostic &note : diagnostic.getNotes()) {
    print(note.getLocation(), note.str(), note.getSeverity(),
          note.getLocation() != previous);
    previous = note.getLocation();
  }
}

StringRef DiagnosticPrinter::getLine(StringRef fileName, unsigned number) {
  const llvm::MemoryBuffer *buffer = getBufferForFile(fileName);
  if (!buffer || buffer->getBufferSize() > limits::maxFileBytes ||
      isBytecode(*buffer) || !describeForeignFile(buffer->getBuffer()).empty())
    return "";
  StringRef text = buffer->getBuffer();
  if (text.contains('\n')) {
    unsigned id =
        mgr.FindBufferContainingLoc(SMLoc::getFromPointer(text.begin()));
    SMLoc start = mgr.FindLocForLineAndColumn(id, number, 1);
    if (!start.isValid())
      return "";
    return text.substr(start.getPointer() - text.begin()).split('\n').first;
  }
  // The source manager does not count carriage returns.
  for (; number > 1 && !text.empty(); --number)
    text = text.split('\r').second;
  return text.split('\r').first;
}

void DiagnosticPrinter::print(Location loc, const Twine &message,
                              DiagnosticSeverity severity, bool showsLine) {
  FileLineColRange place = getPlace(loc);
  if (!place || !showsLine || place.getStartLine() == 0 ||
      place.getStartColumn() == 0)
    return emitDiagnostic(loc, message, severity, showsLine);

  StringRef line = getLine(place.getFilename(), place.getStartLine());
  size_t start = place.getStartColumn() - 1, end = place.getEndColumn() - 1;
  if (line.empty() || start > line.size())
    return emitDiagnostic(loc, message, severity, /*displaySourceLine=*/false);

  constexpr size_t longestShown = 1000, shownAround = 60;
  if (line.size() > longestShown) {
    emitDiagnostic(loc, message, severity, /*displaySourceLine=*/false);
    size_t before = std::min(start, shownAround);
    os << line.substr(start - before, before + shownAround) << '\n';
    os.indent(before) << "^\n";
    return;
  }
  auto kind =
      severity == DiagnosticSeverity::Error     ? llvm::SourceMgr::DK_Error
      : severity == DiagnosticSeverity::Warning ? llvm::SourceMgr::DK_Warning
      : severity == DiagnosticSeverity::Remark  ? llvm::SourceMgr::DK_Remark
                                                : llvm::SourceMgr::DK_Note;
  line.consume_back("\r");
  std::pair<unsigned, unsigned> underlined(std::min(start, line.size()),
                                           std::min(end, line.size()));
  llvm::SMDiagnostic(mgr, SMLoc(), place.getFilename(), place.getStartLine(),
                     start, kind, message.str(), line, underlined)
      .print(nullptr, os);
}

bool ptx::looksLikePTX(StringRef text) {
  return Lexer(text).next().is(".version");
}

/// Where a bracket opens that is nested too deep, if one does.
static size_t findDeepNesting(StringRef text) {
  SmallVector<char> awaited;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at)
        at += text[at] == '\\';
    } else if (c == '/' && text.substr(at).starts_with("//")) {
      at = std::min(text.find_first_of("\r\n", at), text.size());
    } else if (c == '-' && text.substr(at).starts_with("->")) {
      ++at;
    } else if (c == '(' || c == '[' || c == '{' ||
               (c == '<' && !text.substr(at).starts_with("<="))) {
      if (awaited.size() == maxMLIRNesting)
        return at;
      awaited.push_back(c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : '>');
    } else if (!awaited.empty() && c == awaited.back()) {
      awaited.pop_back();
    }
  }
  return StringRef::npos;
}

/// Why the bytes are not for MLIR's readers, and where; else an empty message.
static std::pair<std::string, size_t> findMLIRObjection(StringRef contents) {
  if (isBytecode(llvm::MemoryBufferRef(contents, "")))
    return {};
  if (StringRef what = describeForeignFile(contents); !what.empty())
    return {("this file " + what).str(), 0};
  if (looksLikePTX(contents))
    return {"this file is PTX, not MLIR; give it the ending '.ptx', or pass "
            "'--import-ptx'",
            0};
  if (size_t at = findDeepNesting(contents); at != StringRef::npos)
    return {"brackets can be nested at most " + std::to_string(maxMLIRNesting) +
                " deep",
            at};
  return {};
}

bool ptx::isFitForMLIRReader(StringRef contents) {
  return findMLIRObjection(contents).first.empty();
}

/// Fails after any error. MLIR's parser alone would report a malformed token
/// after a type, skip it, and succeed.
static OwningOpRef<mlir::ModuleOp> parseMLIR(llvm::SourceMgr &sourceMgr,
                                             MLIRContext *context) {
  bool hasError = false;
  ScopedDiagnosticHandler watcher(context, [&](Diagnostic &diagnostic) {
    hasError |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
    return failure();
  });
  auto module = parseSourceFile<mlir::ModuleOp>(sourceMgr, context);
  return hasError ? nullptr : std::move(module);
}

OwningOpRef<mlir::ModuleOp> ptx::loadModule(llvm::SourceMgr &sourceMgr,
                                            MLIRContext *context, bool isPTX,
                                            const ImportOptions &options) {
  if (isPTX)
    return importPTX(sourceMgr, context, options);
  const llvm::MemoryBuffer *buffer =
      sourceMgr.getMemoryBuffer(sourceMgr.getMainFileID());
  auto [objection, offset] = findMLIRObjection(buffer->getBuffer());
  if (objection.empty())
    return parseMLIR(sourceMgr, context);
  auto [line, column] = sourceMgr.getLineAndColumn(
      SMLoc::getFromPointer(buffer->getBufferStart() + offset));
  emitError(
      FileLineColLoc::get(context, buffer->getBufferIdentifier(), line, column),
      objection);
  return nullptr;
}

void ptx::handleFatalErrors() {
  static constexpr auto exitWith = [](const char *source, const char *reason) {
    llvm::errs() << "error: " << source << reason << '\n';
    llvm::sys::RunInterruptHandlers();
    std::_Exit(1);
  };
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exitWith("", "out of memory"); });
  llvm::install_fatal_error_handler(
      [](void *, const char *reason, bool) { exitWith("LLVM: ", reason); });
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

std::string ptx::findToolFile(StringRef given, StringRef variable,
                              StringRef name, const char *argv0) {
  if (!given.empty())
    return given.str();
  if (std::optional<std::string> named = llvm::sys::Process::GetEnv(variable))
    return *named;
  SmallString<128> path(llvm::sys::fs::getMainExecutable(
      argv0, reinterpret_cast<void *>(&findToolFile)));
  llvm::sys::path::remove_filename(path);
  llvm::sys::path::append(path, name);
  return llvm::sys::fs::exists(path) ? path.str().str() : "";
}

llvm::Error ptx::writeFile(StringRef path, StringRef contents) {
  return writeOutputFiles(OutputFile{path, {contents}});
}
