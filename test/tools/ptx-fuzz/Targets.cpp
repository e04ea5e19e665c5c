//===- Targets.cpp - What the fuzzers try ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Targets.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Interpreter/Kernel.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Tools/Driver.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::ptx;
using fuzz::Session;
using Module = OwningOpRef<mlir::ModuleOp>;

Session::Session() {
  context.loadDialect<PTXDialect, func::FuncDialect>();
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      llvm::raw_string_ostream(errors)
          << diagnostic.getLocation() << ": " << diagnostic << '\n';
  });
}

void Session::require(bool holds, StringRef property, StringRef text) const {
  if (holds)
    return;
  llvm::errs() << text << "\nbroken property: " << property << '\n' << errors;
  std::abort();
}

bool Session::conclude(bool succeeded, StringRef step) {
  require(succeeded == errors.empty(), "errors come only with failure", step);
  errors.clear();
  return succeeded;
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

static Module load(Session &session, StringRef text, bool isPTX) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text),
                             SMLoc());
  ImportOptions options;
  options.keepLayout = options.allowUnknown = true;
  return loadModule(sources, &session.context, isPTX, options);
}

/// Reads what the project itself has written.
static Module reload(Session &session, StringRef text, bool isPTX) {
  Module module = load(session, text, isPTX);
  session.require(bool(module), "what is written can be read", text);
  return module;
}

static std::optional<std::string> tryExport(Session &session, Operation *module,
                                            bool useLayout) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (!session.conclude(succeeded(exportPTX(module, os, {useLayout})),
                        "export"))
    return std::nullopt;
  return text;
}

static std::string canonicalize(Session &session, StringRef text) {
  std::optional<std::string> canonical =
      tryExport(session, *reload(session, text, /*isPTX=*/true), false);
  session.require(canonical.has_value(), "what imports exports", text);
  return *canonical;
}

/// If the module exports, the text imports and means the same without layout.
static void checkExport(Session &session, Operation *module) {
  std::optional<std::string> laidOut = tryExport(session, module, true);
  std::optional<std::string> plain = tryExport(session, module, false);
  session.require(!laidOut == !plain, "layout does not decide about export");
  if (!laidOut)
    return;
  std::string canonical = canonicalize(session, *plain);
  session.require(*laidOut == *plain ||
                      canonicalize(session, *laidOut) == canonical,
                  "layout does not change the meaning", *laidOut + *plain);
}

static void checkValueForm(Session &session, mlir::ModuleOp root) {
  for (auto module : root.getOps<ptx::ModuleOp>())
    if (!session.conclude(succeeded(convertToSSA(module)), "conversion to SSA"))
      return;
  session.require(succeeded(verify(root)), "value form verifies");
  if (std::optional<std::string> text = tryExport(session, root, true))
    reload(session, *text, /*isPTX=*/true);
}

static Module copyThroughMLIR(Session &session, Operation *module,
                              bool asBytecode) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (asBytecode)
    session.require(succeeded(writeBytecodeToFile(module, os)),
                    "bytecode can be written");
  else
    module->print(os, OpPrintingFlags().assumeVerified());
  return reload(session, text, /*isPTX=*/false);
}

//===----------------------------------------------------------------------===//
// Targets
//===----------------------------------------------------------------------===//

void fuzz::fuzzImport(Session &session, StringRef input) {
  Module module = load(session, input, /*isPTX=*/true);
  if (!session.conclude(bool(module), "import"))
    return;
  session.require(succeeded(verify(*module)), "what imports verifies");
  std::optional<std::string> text = tryExport(session, *module, true);
  session.require(text == input, "export gives the same bytes",
                  text.value_or(""));
  checkExport(session, *module);

  // One format for each input halves the time.
  Module copy = copyThroughMLIR(session, *module, input.size() % 2);
  session.require(tryExport(session, *copy, true) == input,
                  "MLIR's formats lose nothing");
  checkValueForm(session, *module);
}

void fuzz::fuzzMLIR(Session &session, StringRef input) {
  Module module = load(session, input, /*isPTX=*/false);
  if (!session.conclude(bool(module), "reading MLIR"))
    return;
  checkExport(session, *module);
  checkValueForm(session, *module);
}

static void run(Session &session, KernelOp op) {
  using namespace interpreter;
  FailureOr<Kernel> kernel = Kernel::load(op->getParentOp(), op.getSymName());
  if (!session.conclude(succeeded(kernel), "loading a kernel"))
    return;

  // What could be a pointer gets this buffer, and all else gets its start.
  std::vector<uint8_t> memory(1024);
  for (size_t at = 0; at < memory.size(); at += 4)
    memory[at] = 40 + at / 4;
  SmallVector<Argument> arguments;
  for (Type type : op.getArgumentTypes()) {
    auto variable = dyn_cast<VariableType>(type);
    uint64_t size = variable ? variable.getElementSize() : 0;
    for (uint64_t extent :
         variable ? variable.getShape() : ArrayRef<uint64_t>())
      size *= extent;
    arguments.push_back(
        size == 8 ? Argument::getBuffer(memory)
                  : Argument::getBytes(ArrayRef(memory).take_front(size)));
  }

  LaunchOptions options;
  options.block = {64, 1, 1};
  options.dynamicSharedBytes = 256;
  options.heapBytes = 1 << 16;
  options.maxSteps = 1000;
  options.onPrint = options.onTrace = [](StringRef) {};
  session.conclude(succeeded(kernel->launch(options, arguments)), "a launch");
}

void fuzz::fuzzRun(Session &session, StringRef input) {
  Module module = load(session, input, /*isPTX=*/true);
  if (session.conclude(bool(module), "import"))
    module->walk([&](KernelOp kernel) { run(session, kernel); });
}
