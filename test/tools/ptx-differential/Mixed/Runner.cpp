//===- Runner.cpp - Compiles, runs and judges a tree ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "ptx/Interpreter/Kernel.h"
#include "ptx/Target/NVPTX/Compile.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::differential::mixed {

using interpreter::Argument;

/// A context never frees its attributes and locations.
constexpr unsigned maxUsesOfContext = 256;
constexpr uint64_t maxSteps = 1'000'000;

void Runner::renewContext() {
  context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  context->getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      llvm::raw_string_ostream(errors)
          << diagnostic.getLocation() << ": " << diagnostic << "\n";
  });
  usesOfContext = 0;
}

LogicalResult Runner::compile(const Tree &tree, const Route &route) {
  stage = "parsing";
  auto module = parseSourceString<mlir::ModuleOp>(print(tree), context.get());
  if (!module)
    return failure();
  llvm::raw_string_ostream errorStream(errors), outputStream(output);
  for (StringRef pass : route.getPasses()) {
    stage = pass.split('{').first;
    PassManager manager(context.get(), mlir::ModuleOp::getOperationName(),
                        PassManager::Nesting::Implicit);
    if (failed(parsePassPipeline(pass, manager, errorStream)) ||
        failed(manager.run(*module)))
      return failure();
  }
  stage = "writing PTX";
  if (!route.isUpstream) {
    CompileOptions options;
    options.optLevel = route.optLevel;
    return ptx::compile(*module, outputStream, options);
  }
  for (auto binary : module->getOps<gpu::BinaryOp>())
    output = cast<gpu::ObjectAttr>(binary.getObjects()[0]).getObject().str();
  return success(!output.empty());
}

LogicalResult Runner::run(const Tree &tree, std::vector<uint32_t> &buffer) {
  stage = "reading the output";
  OwningOpRef<mlir::ModuleOp> module =
      importPTX(output, "output", context.get());
  if (!module)
    return failure();
  stage = "running the output";
  FailureOr<interpreter::Kernel> kernel = interpreter::Kernel::load(*module);
  if (failed(kernel))
    return failure();
  interpreter::LaunchOptions options;
  options.block = {numLanes, 1, 1};
  options.maxSteps = maxSteps;
  MutableArrayRef bytes(reinterpret_cast<uint8_t *>(buffer.data()),
                        buffer.size() * sizeof(uint32_t));
  return kernel->launch(options, {Argument::getBuffer(bytes),
                                  Argument::getScalar(Argument::Kind::Integer,
                                                      tree.uniformWord, 4)});
}

std::optional<Finding> Runner::check(const Tree &tree, const Route &route) {
  if (!context || ++usesOfContext == maxUsesOfContext)
    renewContext();
  errors.clear();
  output.clear();
  std::vector<uint32_t> found = tree.input;
  bool hasRun = false;
  if (!llvm::CrashRecoveryContext().RunSafely([&] {
        hasRun = succeeded(compile(tree, route)) && succeeded(run(tree, found));
      })) {
    // The crash may have left the context in no state to be destroyed.
    llvm::BuryPointer(std::move(context));
    return Finding{stage + " crashes", errors, output};
  }
  if (!hasRun)
    return Finding{stage + " fails", errors, output};

  std::vector<uint32_t> expected = evaluate(tree);
  auto [got, wanted] = llvm::mismatch(found, expected);
  if (got == found.end())
    return std::nullopt;
  size_t word = got - found.begin();
  return Finding{
      "the results differ",
      llvm::formatv("word {0} of lane {1} is {2:x} instead of {3:x}\n",
                    word % globalWords, word / globalWords, *got, *wanted),
      output, /*isWrongResult=*/true};
}

} // namespace mlir::ptx::differential::mixed
