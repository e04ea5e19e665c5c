//===- Import.cpp - From PTX text to ops ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Import.h"
#include "BodyParser.h"
#include "Encoding.h"
#include "mlir/IR/Threading.h"
#include "ptx/Target/PTX/ErrorKind.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::ptx;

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

/// A message quotes tokens, which can be as long as the file.
static std::string shorten(StringRef message) {
  constexpr size_t keptAtEachEnd = 1000;
  if (message.size() <= 2 * keptAtEachEnd)
    return message.str();
  return (message.take_front(keptAtEachEnd) + "..." +
          message.take_back(keptAtEachEnd))
      .str();
}

static void setErrorKind(InFlightDiagnostic &error, ErrorKind kind) {
  error.getUnderlyingDiagnostic()->getMetadata().emplace_back(
      static_cast<unsigned>(kind));
}

ErrorKind ptx::getErrorKind(Diagnostic &error) {
  ArrayRef<DiagnosticArgument> metadata = error.getMetadata();
  if (metadata.empty() ||
      metadata.front().getKind() !=
          DiagnosticArgument::DiagnosticArgumentKind::Unsigned)
    return ErrorKind::Verification;
  return static_cast<ErrorKind>(metadata.front().getAsUnsigned());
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
    if (problem.isWarning && ++warnings > limit)
      continue;
    Location loc = getProblemLoc(state.fileName, problem.place);
    if (!problem.isWarning && ++errors > std::max(limit, 1u)) {
      emitError(loc) << "too many errors; stopping here";
      break;
    }
    InFlightDiagnostic diagnostic =
        problem.isWarning ? emitWarning(loc) : emitError(loc);
    diagnostic << shorten(problem.message);
    setErrorKind(diagnostic, problem.isWellFormed ? ErrorKind::Verification
                             : problem.place.is(Token::Kind::Error)
                                 ? ErrorKind::Lexical
                                 : ErrorKind::Syntax);
    for (const Problem::Note &note : problem.notes)
      diagnostic.attachNote(
          note.place ? getProblemLoc(state.fileName, *note.place) : loc)
          << shorten(note.message);
  }
  return success(errors == 0);
}

static void parse(ImportState &state, StringRef text, Block &parent,
                  std::vector<Problem> &problems) {
  ModuleParser outline(state, text);
  outline.parse(parent);

  // Bodies start in order, so stopping at the error limit loses no early error.
  std::vector<ParsedBody> bodies(outline.bodies.size());
  std::atomic<uint64_t> numErrors = 0;
  (void)failableParallelForEachN(
      state.context, 0, bodies.size(), [&](size_t index) {
        bodies[index] = BodyParser(state, outline.bodies[index]).parse();
        numErrors += countErrors(bodies[index].problems);
        return success(numErrors <= std::max(state.options.errorLimit, 1u));
      });

  for (auto [body, deferred] : llvm::zip_equal(bodies, outline.bodies)) {
    if (body.layout)
      deferred.function->setDiscardableAttr(
          PTXDialect::LayoutAttrHelper::getNameStr(), body.layout);
    for (auto &[forward, name] : body.forwards)
      outline.addHiddenDeclaration(forward, name);
    llvm::move(body.problems, std::back_inserter(outline.getProblems()));
  }
  llvm::move(outline.getProblems(), std::back_inserter(problems));
}

OwningOpRef<mlir::ModuleOp> ptx::importPTX(StringRef text, StringRef fileName,
                                           MLIRContext *context,
                                           const ImportOptions &options) {
  context->getOrLoadDialect<PTXDialect>();
  ImportState state(context, fileName, options);
  std::vector<Problem> problems;
  auto refuse = [&](const Twine &why) {
    InFlightDiagnostic error = emitError(state.fileStart, "this file " + why);
    setErrorKind(error, ErrorKind::Syntax);
    return nullptr;
  };
  if (text.size() > limits::maxFileBytes)
    return refuse("has " + Twine(text.size()) + " bytes; at most " +
                  Twine(limits::maxFileBytes >> 30) + " GiB can be read");

  std::string withLineFeeds;
  if ((state.hasOnlyCarriageReturns = hasOnlyCarriageReturns(text))) {
    withLineFeeds = text;
    llvm::replace(withLineFeeds, '\r', '\n');
    text = withLineFeeds;
    problems.push_back({Token(),
                        "the lines end in carriage returns alone, which ptxas "
                        "does not take for line ends",
                        /*isWarning=*/true,
                        {}});
  }
  if (std::string why = findReasonToRefuse(text); !why.empty())
    return refuse(why);
  warnAboutEncoding(text, problems);

  OwningOpRef<mlir::ModuleOp> module = mlir::ModuleOp::create(state.fileStart);
  parse(state, text, *module->getBody(), problems);
  // This names no statement, as the one that passes the limit varies by run.
  if (state.numImpliedNames > limits::maxImpliedNames)
    return refuse("has ranges, or tables used again, that stand for too many "
                  "variables and labels; there can be at most " +
                  Twine(limits::maxImpliedNames));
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
