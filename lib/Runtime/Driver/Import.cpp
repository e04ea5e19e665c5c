//===- Import.cpp - From PTX text to a loaded module ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Import.h"
#include "Support/Report.h"
#include "Support/Settings.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Linker/Link.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Tools/Driver.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/StringSaver.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace fs = llvm::sys::fs;

/// Loaded modules point into it, so it is never destroyed.
static MLIRContext &getContext() {
  static MLIRContext *context = [] {
    // Value form may use `!llvm.ptr`.
    DialectRegistry registry;
    registry.insert<LLVM::LLVMDialect>();
    auto *created = new MLIRContext(registry, MLIRContext::Threading::DISABLED);
    // The constructor leaves the uniquers' locks on.
    created->disableMultithreading();
    created->loadDialect<ptx::PTXDialect>();
    return created;
  }();
  return *context;
}

/// Adds a `.loc` wherever the source line changes. A statement whose source
/// line is unknown gets its own place in the PTX, as it would otherwise be
/// taken for part of the line before.
static void addSourceLines(ptx::ModuleOp module, const Source &source) {
  const SourceLines &lines = source.lines;
  if (lines.positions.empty() || !module.getOps<ptx::FileOp>().empty())
    return;
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  // The indices of `.file` start at 1, and the PTX itself comes last.
  int64_t numFiles = 0;
  auto addFile = [&](StringRef path) {
    ptx::FileOp::create(builder, module.getLoc(), ++numFiles,
                        builder.getStringAttr(path), IntegerAttr(),
                        IntegerAttr());
  };
  llvm::for_each(lines.files, addFile);
  addFile(source.name);

  for (auto function : module.getOps<FunctionOpInterface>()) {
    std::array<int64_t, 3> current = {};
    for (Operation &op : function.getFunctionBody().getOps()) {
      auto place = op.getLoc()->findInstanceOf<FileLineColLoc>();
      if (!place ||
          isa<ptx::LabelOp, ptx::RegOp, ptx::SymbolOp, ptx::VarOp>(op))
        continue;
      std::array<int64_t, 3> position = {numFiles, place.getLine(), 0};
      if (auto known = lines.positions.find(place.getLine());
          known != lines.positions.end())
        position = {known->second.file + 1, known->second.line, 0};
      if (std::exchange(current, position) == position)
        continue;
      builder.setInsertionPoint(&op);
      ptx::LocOp::create(builder, op.getLoc(),
                         builder.getDenseI64ArrayAttr(position), StringAttr(),
                         IntegerAttr(), DenseI64ArrayAttr());
    }
  }
}

namespace {
/// Reads modules, and gathers the errors about them with their lines.
class Reader {
public:
  OwningOpRef<mlir::ModuleOp> read(const Source &source, bool isPTX = true) {
    llvm::SourceMgr main;
    unsigned id = sources.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBufferCopy(source.ptx, source.name), SMLoc());
    main.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBuffer(*sources.getMemoryBuffer(id)),
        SMLoc());
    OwningOpRef<mlir::ModuleOp> root =
        ptx::loadModule(main, &getContext(), isPTX);
    if (root)
      for (auto module : root->getOps<ptx::ModuleOp>())
        addSourceLines(module, source);
    return root;
  }
  llvm::Error takeError() {
    return llvm::createStringError(StringRef(log).rtrim());
  }

private:
  llvm::SourceMgr sources;
  std::string log;
  llvm::raw_string_ostream os{log};
  SourceMgrDiagnosticHandler printer{sources, &getContext(), os};
  // Like NVIDIA's driver, this keeps quiet about code that loads.
  ScopedDiagnosticHandler filter{&getContext(), [](Diagnostic &diagnostic) {
                                   return success(diagnostic.getSeverity() !=
                                                  DiagnosticSeverity::Error);
                                 }};
};
} // namespace

llvm::Expected<std::string>
ptx::runtime::linkSources(ArrayRef<Source> sources) {
  Reader reader;
  std::vector<OwningOpRef<mlir::ModuleOp>> roots;
  SmallVector<ptx::ModuleOp> modules;
  for (const Source &source : sources) {
    if (!roots.emplace_back(reader.read(source)))
      return reader.takeError();
    llvm::append_range(modules, roots.back()->getOps<ptx::ModuleOp>());
  }
  OwningOpRef<ptx::ModuleOp> linked = linkModules(modules);
  std::string text;
  llvm::raw_string_ostream os(text);
  if (!linked || failed(exportPTX(*linked, os)))
    return reader.takeError();
  return text;
}

/// Runs the command on a file with the PTX, and gives what it prints.
static llvm::Expected<std::string> rewrite(StringRef command, StringRef text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  StringRef name = words.empty() ? command : words.front();
  auto program = llvm::sys::findProgramByName(name, {getSettings().toolDir});
  if (!program)
    program = llvm::sys::findProgramByName(name);
  if (!program)
    return llvm::createFileError(name, program.getError());

  SmallString<128> input, output;
  std::error_code error = fs::createTemporaryFile("module", "ptx", input);
  llvm::FileRemover removeInput(input);
  if (!error)
    error = fs::createTemporaryFile("rewritten", "", output);
  llvm::FileRemover removeOutput(output);
  if (error)
    return llvm::createFileError("a temporary file", error);
  if (llvm::Error failure = ptx::writeFile(input, text))
    return failure;

  SmallVector<StringRef> arguments(words.begin(), words.end());
  arguments.push_back(input);
  std::string reason;
  if (int status = llvm::sys::ExecuteAndWait(
          *program, arguments, std::nullopt,
          {StringRef(), StringRef(output), std::nullopt}, 0, 0, &reason))
    return llvm::createStringError(
        "'" + command + "' has failed: " +
        (status > 0 ? "status " + std::to_string(status) : reason));
  auto result = llvm::MemoryBuffer::getFile(output);
  if (!result)
    return llvm::createFileError(output, result.getError());
  return (*result)->getBuffer().str();
}

static llvm::Expected<ImportedModule> load(const Source &source, bool isPTX,
                                           Device &device) {
  Reader reader;
  OwningOpRef<mlir::ModuleOp> root = reader.read(source, isPTX);
  if (!root)
    return reader.takeError();
  llvm::Expected<DeviceOptions> options = getDeviceOptionsFor(*root);
  if (!options)
    return options.takeError();
  llvm::Expected<LoadedModule> loaded = device.load(*root);
  if (!loaded)
    return loaded.takeError();
  return ImportedModule{std::move(*loaded), options->chip.number};
}

static llvm::Expected<ImportedModule> loadRewritten(const Source &source,
                                                    Device &device) {
  // Only the text reaches the command, so source lines are written into it.
  llvm::Expected<std::string> text =
      source.lines.positions.empty() ? source.ptx : linkSources(source);
  if (text)
    text = rewrite(getSettings().rewrite, *text);
  if (!text)
    return text.takeError();
  bool isPTX = ptx::looksLikePTX(*text);
  return load({source.name + " (rewritten)", std::move(*text)}, isPTX, device);
}

llvm::Expected<ImportedModule> ptx::runtime::importModule(const Source &source,
                                                          Device &device) {
  if (getSettings().rewrite.empty())
    return load(source, /*isPTX=*/true, device);
  llvm::Expected<ImportedModule> module = loadRewritten(source, device);
  // The program is not at fault, and may well ignore the error.
  if (!module)
    markRunAsFailed();
  return module;
}
