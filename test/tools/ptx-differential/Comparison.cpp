//===- Comparison.cpp - Runs before and after a pipeline ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Comparison.h"

#include "mlir/Pass/PassRegistry.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Interpreter/Kernel.h"
#include "ptx/Target/NVPTX/Compile.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::differential;
using interpreter::Argument;

constexpr size_t bufferBytes = 16384;
constexpr uint64_t maxSteps = 1'000'000;

std::string Pipeline::getName() const {
  return optLevel ? llvm::formatv("{0} and LLVM -O{1}", passes, *optLevel).str()
                  : passes;
}

/// Random words, many of them at the edges where carries and comparisons turn.
static const std::vector<uint8_t> &getInput() {
  static const std::vector<uint8_t> input = [] {
    std::vector<uint8_t> bytes(bufferBytes);
    std::mt19937 random(1);
    for (size_t at = 0; at < bytes.size(); at += 4) {
      uint32_t any = random();
      uint32_t words[] = {0, ~0U, 1U << 31, any % 40, any, any, any, any};
      llvm::support::endian::write32le(&bytes[at],
                                       words[random() % std::size(words)]);
    }
    return bytes;
  }();
  return input;
}

Comparison::Comparison(const DialectRegistry &registry, unsigned threads)
    : context(registry, MLIRContext::Threading::DISABLED),
      handler(&context,
              [this](Diagnostic &diagnostic) {
                if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
                  llvm::raw_string_ostream(errors)
                      << diagnostic.getLocation() << ": " << diagnostic << "\n";
                return success();
              }),
      threads(threads) {}

LogicalResult Comparison::addPipeline(const Pipeline &pipeline,
                                      raw_ostream &errors) {
  auto manager = std::make_unique<PassManager>(
      &context, mlir::ModuleOp::getOperationName(),
      PassManager::Nesting::Implicit);
  if (failed(parsePassPipeline(pipeline.passes, *manager, errors)))
    return failure();
  if (pipeline.optLevel)
    buildLowerToNVVMPipeline(*manager);
  pipelines.emplace_back(pipeline, std::move(manager));
  return success();
}

FailureOr<Comparison::Outcome> Comparison::run(Operation *module,
                                               const Launch &launch) {
  FailureOr<interpreter::Kernel> kernel =
      interpreter::Kernel::load(module, launch.kernel);
  if (failed(kernel))
    return failure();
  Outcome outcome;
  outcome.buffers.reserve(launch.parameterSizes.size());
  SmallVector<Argument> arguments;
  for (uint64_t size : launch.parameterSizes) {
    // Any other is likely to be a count.
    SmallVector<uint8_t> small = {4};
    small.resize(size);
    arguments.push_back(
        size == 8
            ? Argument::getBuffer(outcome.buffers.emplace_back(getInput()))
            : Argument::getBytes(small));
  }
  interpreter::LaunchOptions options;
  options.block = {threads, 1, 1};
  options.dynamicSharedBytes = bufferBytes;
  options.maxSteps = maxSteps;
  options.onPrint = [&](StringRef text) { outcome.printed += text; };
  if (failed(kernel->launch(options, arguments)))
    return failure();
  return outcome;
}

LogicalResult Comparison::setOriginal(StringRef text, StringRef name) {
  errors.clear();
  launches.clear();
  goodOutputs.clear();
  original = importPTX(text, name, &context);
  if (!original)
    return failure();
  for (KernelOp kernel :
       cast<ptx::ModuleOp>(original->front()).getOps<KernelOp>()) {
    Launch launch = {kernel.getSymName().str(), {}, {}};
    for (Type type : kernel.getArgumentTypes())
      launch.parameterSizes.push_back(cast<VariableType>(type).getSize());
    if (FailureOr<Outcome> outcome = run(*original, launch);
        succeeded(outcome)) {
      launch.expected = std::move(*outcome);
      launches.push_back(std::move(launch));
    }
  }
  return success(!launches.empty());
}

std::optional<Difference> Comparison::compare(size_t index) {
  errors.clear();
  auto &[pipeline, manager] = pipelines[index];
  OwningOpRef<mlir::ModuleOp> module = original->clone();
  if (failed(manager->run(*module)))
    return Difference{"a pass fails", errors, ""};

  std::string text;
  llvm::raw_string_ostream os(text);
  CompileOptions options;
  options.optLevel = pipeline.optLevel.value_or(0);
  if (failed(pipeline.optLevel ? compile(*module, os, options)
                               : exportPTX(*module, os)))
    return Difference{"writing PTX fails", errors, ""};
  if (llvm::is_contained(goodOutputs, text))
    return std::nullopt;
  module = importPTX(text, "output", &context);
  if (!module)
    return Difference{"the output is invalid", errors, text};

  for (const Launch &launch : launches) {
    FailureOr<Outcome> found = run(*module, launch);
    if (failed(found))
      return Difference{"the output does not run", errors, text};
    if (found->printed != launch.expected.printed)
      return Difference{"it prints other text", found->printed, text};
    for (auto [number, after, before] :
         llvm::enumerate(found->buffers, launch.expected.buffers)) {
      if (after == before)
        continue;
      auto [got, wanted] = llvm::mismatch(after, before);
      return Difference{
          "the results differ",
          llvm::formatv(
              "byte {0} of buffer {1} of '{2}' is {3:x} instead of {4:x}\n",
              got - after.begin(), number, launch.kernel, *got, *wanted),
          text};
    }
  }
  goodOutputs.push_back(std::move(text));
  return std::nullopt;
}
