//===- ptx-run.cpp - Runs a kernel on the CPU -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"
#include "ptx/Interpreter/Kernel.h"
#include "ptx/Tools/Driver.h"
#include "ptx/Tools/LinkFiles.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

#include <chrono>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::interpreter;

namespace cl = llvm::cl;

namespace {
struct Flags {
  cl::OptionCategory category{"ptx-run options"};
  cl::opt<std::string> input{cl::Positional, cl::desc("<PTX or MLIR file>"),
                             cl::cat(category)};
  cl::opt<bool> importPTX{
      "import-ptx", cl::desc("The input is PTX (implied by the ending .ptx)"),
      cl::cat(category)};
  cl::list<std::string> links{
      "link", cl::desc("Link this PTX or MLIR file into the input; repeatable"),
      cl::value_desc("file"), cl::cat(category)};
  cl::opt<std::string> kernel{
      "kernel", cl::desc("The kernel to run, if the module has several"),
      cl::value_desc("name"), cl::cat(category)};
  cl::opt<std::string> grid{"grid", cl::desc("Blocks in the grid (default 1)"),
                            cl::value_desc("x[,y,z]"), cl::init("1"),
                            cl::cat(category)};
  cl::opt<std::string> block{
      "block", cl::desc("Threads in a block (default 1)"),
      cl::value_desc("x[,y,z]"), cl::init("1"), cl::cat(category)};
  cl::opt<uint64_t> shared{"shared",
                           cl::desc("Dynamic shared memory of a block"),
                           cl::value_desc("bytes"), cl::cat(category)};
  cl::list<std::string> arguments{
      "arg",
      cl::desc("One for each parameter: u32:5, f32:1.5 and so on, bytes:HEX, "
               "buf:IN[:OUT] or zeros:BYTES[:OUT]"),
      cl::value_desc("kind:value"), cl::cat(category)};
  cl::opt<uint64_t> maxSteps{
      "max-steps",
      cl::desc(
          "Instructions that the warps of one block may issue (default 10^9)"),
      cl::init(LaunchOptions::defaultMaxSteps), cl::cat(category)};
  cl::opt<std::string> trace{
      "trace",
      cl::desc("Print the instructions and values of one thread (default 0:0)"),
      cl::value_desc("[block:]thread"), cl::ValueOptional, cl::cat(category)};
  cl::opt<bool> printSpeed{"print-speed",
                           cl::desc("Print how much ran, and how fast"),
                           cl::cat(category)};
  cl::opt<bool> listInstructions{
      "list-instructions", cl::desc("Print which instructions run, and exit"),
      cl::cat(category)};
};

using Clock = std::chrono::steady_clock;

/// A line on a terminal that says how far a long run has come.
class ProgressLine {
public:
  void show(const Progress &progress) {
    if (Clock::now() < due)
      return;
    due = Clock::now() + std::chrono::milliseconds(200);
    isShown = true;
    llvm::errs() << llvm::formatv(
        "\r{0} of {1} blocks, {2:N} thread-instructions",
        progress.finishedBlocks, progress.totalBlocks,
        progress.threadInstructions);
  }
  void erase() {
    if (std::exchange(isShown, false))
      llvm::errs() << "\r\033[K";
  }

private:
  Clock::time_point due = Clock::now() + std::chrono::seconds(1);
  bool isShown = false;
};
} // namespace

static LogicalResult report(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "ptx-run") << message << "\n";
  return failure();
}

/// Leaves the dimensions that the text omits as they are.
static LogicalResult parseDim3(StringRef flag, StringRef text, Dim3 &dim) {
  SmallVector<StringRef> parts;
  text.split(parts, ',');
  for (auto [i, part] : llvm::enumerate(parts))
    if (i >= dim.size() || part.getAsInteger(10, dim[i]))
      return report("--" + flag + " needs X[,Y,Z]; found '" + text + "'");
  return success();
}

static LogicalResult parseOptions(const Flags &flags, LaunchOptions &options) {
  options.dynamicSharedBytes = flags.shared;
  options.maxSteps = flags.maxSteps;
  StringRef thread = flags.trace;
  if (thread.contains(':')) {
    auto [block, rest] = thread.split(':');
    thread = rest;
    if (failed(parseDim3("trace", block, options.tracedBlock)))
      return failure();
  }
  if (!thread.empty() &&
      failed(parseDim3("trace", thread, options.tracedThread)))
    return failure();
  return success(succeeded(parseDim3("grid", flags.grid, options.grid)) &&
                 succeeded(parseDim3("block", flags.block, options.block)));
}

static LogicalResult launch(const Flags &flags, const Kernel &kernel,
                            MLIRContext &context, LaunchOptions options,
                            ArrayRef<KernelArgument> arguments) {
  ProgressLine line;
  if (llvm::errs().is_displayed())
    options.onProgress = [&](const Progress &progress) {
      line.show(progress);
      return true;
    };
  options.onPrint = [&](StringRef text) {
    line.erase();
    llvm::outs() << text;
  };
  if (flags.trace.getNumOccurrences() != 0)
    options.onTrace = [&](StringRef text) {
      line.erase();
      llvm::outs() << text << "\n";
    };
  // Clears the way for a fault's message, which another handler prints.
  ScopedDiagnosticHandler beforeFault(&context, [&](Diagnostic &) {
    line.erase();
    llvm::outs().flush();
    return failure();
  });

  Clock::time_point start = Clock::now();
  FailureOr<Progress> done = kernel.launch(
      options,
      llvm::map_to_vector(arguments, [](const KernelArgument &argument) {
        return argument.get();
      }));
  std::chrono::duration<double> seconds = Clock::now() - start;
  line.erase();
  if (succeeded(done) && flags.printSpeed)
    llvm::errs() << llvm::formatv(
        "{0} thread-instructions in {1:F3} s: {2:F0} million a second\n",
        done->threadInstructions, seconds.count(),
        double(done->threadInstructions) / seconds.count() / 1e6);
  return done;
}

static LogicalResult run(const Flags &flags) {
  if (flags.input.empty())
    return report("name the file that holds the kernel; see --help");
  LaunchOptions options;
  if (failed(parseOptions(flags, options)))
    return failure();
  std::vector<KernelArgument> arguments;
  for (const std::string &text : flags.arguments)
    if (llvm::Error error =
            KernelArgument::parse(text).moveInto(arguments.emplace_back()))
      return report("--arg=" + text + ": " + toString(std::move(error)));

  auto file = llvm::MemoryBuffer::getFileOrSTDIN(flags.input);
  if (!file)
    return report("cannot read '" + flags.input +
                  "': " + file.getError().message());
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), SMLoc());
  // Value form may use `!llvm.ptr`. That dialect is loaded only if it does.
  DialectRegistry registry;
  registry.insert<LLVM::LLVMDialect>();
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadDialect<PTXDialect>();
  DiagnosticPrinter printer(sources, &context);
  auto module = loadModule(
      sources, &context,
      flags.importPTX || StringRef(flags.input).ends_with(".ptx"), {});
  if (!module || failed(linkFiles(*module, flags.links, sources)))
    return failure();
  FailureOr<Kernel> kernel = Kernel::load(module.get(), flags.kernel);
  if (failed(kernel) ||
      failed(launch(flags, *kernel, context, options, arguments)))
    return failure();

  for (const KernelArgument &argument : arguments)
    if (StringRef path = argument.getOutputPath(); !path.empty())
      if (llvm::Error error = writeFile(path, argument.getOutput()))
        return report(toString(std::move(error)));
  return success();
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  handleFatalErrors();
  Flags flags;
  cl::HideUnrelatedOptions(flags.category);
  cl::ParseCommandLineOptions(argc, argv, "Runs a PTX kernel on the CPU\n");
  LogicalResult result = success();
  if (flags.listInstructions)
    printSupportTable(llvm::outs());
  else
    result = run(flags);
  llvm::outs().flush();
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    result = report("cannot write to standard output: " + error.message());
  }
  return failed(result) ? 1 : 0;
}
