//===- Import.cpp - Reading PTX text --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Import.h"

#include "BodyParser.h"
#include "mlir/IR/Threading.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::ptx;

/// What the input is instead of PTX, if it is something that people mix up.
static StringRef identifyForeign(StringRef text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
      (text.size() > 3 && (text[0] == '\0') != (text[1] == '\0') &&
       (text[2] == '\0') == (text[0] == '\0') &&
       (text[3] == '\0') == (text[1] == '\0')))
    return "is in UTF-16; save it as ASCII or UTF-8";
  if (text.starts_with("\177ELF"))
    return "is an ELF file, such as a cubin, and not PTX text";
  if (text.starts_with("\x50\xED\x55\xBA"))
    return "is a fat binary; extract its PTX with 'cuobjdump -ptx'";
  if (text.starts_with("ML\xEFR"))
    return "is MLIR bytecode, not PTX";
  if (text.starts_with("BC\xC0\xDE") || text.starts_with("; ModuleID") ||
      text.starts_with("source_filename") || text.starts_with("target "))
    return "is LLVM IR, not PTX";
  Token first = Lexer(text).next();
  if (first.is(Token::Kind::End) && text.contains('\r') && !text.contains('\n'))
    return "ends its lines with carriage returns alone, so its first comment "
           "never ends; save it with line feeds";
  if (first.is(Token::Kind::End))
    return "is empty; PTX starts with '.version'";
  if (llvm::is_contained({"module", "ptx", "gpu", "func", "llvm"}, first.text))
    return "is MLIR, not PTX";
  return "";
}

static Location getProblemLoc(StringAttr fileName, const Token &place) {
  Location start = FileLineColLoc::get(fileName, place.line, place.column);
  size_t width =
      place.text.take_until([](char c) { return c == '\n'; }).rtrim().size();
  if (width < 2)
    return start;
  // Handlers that know nothing of the range still find the line and column.
  return FusedLoc::get(fileName.getContext(), {start},
                       FileLineColRange::get(fileName, place.line, place.column,
                                             place.column + width));
}

FileLineColRange ptx::getUnderlinedRange(Location loc) {
  auto fused = dyn_cast<FusedLoc>(loc);
  return dyn_cast_or_null<FileLineColRange>(fused ? fused.getMetadata()
                                                  : nullptr);
}

/// Emits the problems in the order of the text.
static LogicalResult emitProblems(const ImportState &state,
                                  ArrayRef<Problem> problems) {
  std::multimap<std::pair<unsigned, unsigned>, const Problem *> ordered;
  for (const Problem &problem : problems)
    ordered.emplace(std::pair(problem.place.line, problem.place.column),
                    &problem);
  unsigned limit = state.options.errorLimit, errors = 0, warnings = 0;
  for (const Problem &problem :
       llvm::make_pointee_range(llvm::make_second_range(ordered))) {
    Location loc = getProblemLoc(state.fileName, problem.place);
    if (problem.isWarning && ++warnings > limit)
      continue;
    if (!problem.isWarning && ++errors > std::max(limit, 1u)) {
      emitError(loc) << "too many errors; stopping here";
      break;
    }
    InFlightDiagnostic diagnostic = problem.isWarning
                                        ? emitWarning(loc, problem.message)
                                        : emitError(loc, problem.message);
    for (const Problem::Note &note : problem.notes)
      diagnostic.attachNote(
          note.place ? getProblemLoc(state.fileName, *note.place) : loc)
          << note.message;
  }
  return success(errors == 0);
}

/// ptxas refuses these, but editors and NVRTC add them.
static void warnAboutEncoding(StringRef text, std::vector<Problem> &problems) {
  if (text.starts_with(Lexer::byteOrderMark))
    problems.push_back(
        {Token(), "ptxas does not accept a byte order mark", true, {}});
  if (text.empty() || text.back() != '\0')
    return;
  Token end;
  end.line = text.count('\n') + 1;
  end.column = text.rtrim('\0').size() - text.rfind('\n');
  problems.push_back(
      {end, "ptxas does not accept a NUL byte at the end", true, {}});
}

OwningOpRef<mlir::ModuleOp> ptx::importPTX(StringRef text, StringRef fileName,
                                           MLIRContext *context,
                                           const ImportOptions &options) {
  context->getOrLoadDialect<PTXDialect>();
  ImportState state(context, fileName, options);
  Location start = FileLineColLoc::get(state.fileName, 1, 1);
  if (StringRef what = identifyForeign(text); !what.empty()) {
    emitError(start) << "this file " << what;
    return nullptr;
  }

  OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(start);
  ModuleParser outline(state, text);
  outline.parse(*module->getBody());

  std::vector<ParsedBody> bodies(outline.bodies.size());
  parallelFor(context, 0, bodies.size(), [&](size_t index) {
    bodies[index] = BodyParser(state, outline.bodies[index]).parse();
  });

  std::vector<Problem> &problems = outline.getProblems();
  for (auto [body, deferred] : llvm::zip_equal(bodies, outline.bodies)) {
    if (body.layout)
      deferred.function->setDiscardableAttr(
          PTXDialect::LayoutAttrHelper::getNameStr(), body.layout);
    for (auto &[forward, name] : body.forwards)
      outline.addHiddenDeclaration(forward, name);
    llvm::move(body.problems, std::back_inserter(problems));
  }
  warnAboutEncoding(text, problems);
  if (failed(emitProblems(state, problems)))
    return nullptr;
  return module;
}

OwningOpRef<mlir::ModuleOp> ptx::importPTX(llvm::SourceMgr &sourceMgr,
                                           MLIRContext *context,
                                           const ImportOptions &options) {
  const llvm::MemoryBuffer *buffer =
      sourceMgr.getMemoryBuffer(sourceMgr.getMainFileID());
  return importPTX(buffer->getBuffer(), buffer->getBufferIdentifier(), context,
                   options);
}
