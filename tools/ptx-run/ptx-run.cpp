//===- ptx-run.cpp - Runs a kernel on the CPU -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "PTXRun.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"
#include "ptx/Execution/DeviceCode.h"
#include "ptx/Interpreter/Profile.h"
#include "ptx/Registration.h"
#include "ptx/Tools/CheckFlags.h"
#include "ptx/Tools/Driver.h"
#include "ptx/Tools/LinkFiles.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

#include <chrono>
#include <mutex>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::execution;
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
  cl::opt<std::string> gpuModule{
      "gpu-module", cl::desc("The 'gpu.module' to lower, if there are several"),
      cl::value_desc("name"), cl::cat(category)};
  cl::opt<unsigned> optLevel{
      "O", cl::desc("LLVM's optimization level for a 'gpu.module' (default 3)"),
      cl::Prefix, cl::init(3), cl::cat(category)};
  cl::opt<std::string> libdevice{
      "libdevice", cl::desc("NVIDIA's libdevice.10.bc, for a 'gpu.module'"),
      cl::value_desc("path"), cl::cat(category)};
  cl::opt<std::string> chip{
      "chip", cl::desc("The GPU to model (default: the module's target)"),
      cl::value_desc("sm_XX"), cl::cat(category)};
  cl::opt<std::string> kernel{
      "kernel", cl::desc("The kernel to run, if the module has several"),
      cl::value_desc("name"), cl::cat(category)};
  cl::opt<std::string> grid{"grid", cl::desc("Blocks in the grid (default 1)"),
                            cl::value_desc("x[,y,z]"), cl::init("1"),
                            cl::cat(category)};
  cl::opt<std::string> block{
      "block", cl::desc("Threads in a block (default: '.reqntid', or 1)"),
      cl::value_desc("x[,y,z]"), cl::init("1"), cl::cat(category)};
  cl::opt<std::string> cluster{
      "cluster",
      cl::desc("Blocks in a cluster (default: '.reqnctapercluster')"),
      cl::value_desc("x[,y,z]"), cl::cat(category)};
  cl::opt<bool> cooperative{
      "cooperative", cl::desc("Launch cooperatively, as 'grid.sync()' needs"),
      cl::cat(category)};
  cl::opt<unsigned> threads{
      "threads",
      cl::desc("Host threads (default: all cores, unless the order of blocks "
               "could show)"),
      cl::cat(category)};
  cl::opt<uint64_t> shared{"shared",
                           cl::desc("Dynamic shared memory of a block"),
                           cl::value_desc("bytes"), cl::cat(category)};
  cl::list<std::string> arguments{
      "arg",
      cl::desc("One for each parameter: u32:5, f32:1.5 and so on, bytes:HEX, "
               "buf:IN[:OUT], zeros:BYTES[:OUT] or tensormap:FIELDS:BUFFER"),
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
  cl::opt<bool> profile{"profile",
                        cl::desc("Print exact counts for each source line"),
                        cl::cat(category)};
  cl::opt<bool> listKernels{
      "list-kernels",
      cl::desc("Print the kernels and what they take, and exit"),
      cl::cat(category)};
  cl::opt<bool> printSpeed{"print-speed",
                           cl::desc("Print how much ran, and how fast"),
                           cl::cat(category)};
  CheckFlags check{category};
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

static LogicalResult report(llvm::Error error) {
  return error ? report(toString(std::move(error))) : success();
}

static LogicalResult emit(MLIRContext *context, llvm::Error error) {
  Fault fault = takeFault(std::move(error));
  if (fault.stack.empty())
    return report(fault.getSummary());
  emitFault(context, fault);
  return failure();
}

//===----------------------------------------------------------------------===//
// The flags
//===----------------------------------------------------------------------===//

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
  options.isCooperative = flags.cooperative;
  options.threads = flags.threads;
  if (flags.cluster.getNumOccurrences() != 0 &&
      failed(parseDim3("cluster", flags.cluster,
                       options.cluster.emplace(Dim3{1, 1, 1}))))
    return failure();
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

static std::vector<OutputFile>
getOutputs(MutableArrayRef<KernelArgument> arguments) {
  std::vector<OutputFile> outputs;
  for (KernelArgument &argument : arguments)
    if (std::optional<OutputFile> output = argument.getOutput())
      outputs.push_back(*output);
  return outputs;
}

//===----------------------------------------------------------------------===//
// The run
//===----------------------------------------------------------------------===//

static llvm::Error launch(const Flags &flags, const LoadedKernel &kernel,
                          LaunchOptions options, ArrayRef<Argument> arguments) {
  if (flags.block.getNumOccurrences() == 0)
    options.block = kernel.getInfo().requiredBlock.value_or(options.block);
  // Any host thread may print.
  std::mutex terminal;
  ProgressLine line;
  if (llvm::errs().is_displayed())
    options.onProgress = [&](const Progress &progress) {
      std::lock_guard lock(terminal);
      line.show(progress);
      return true;
    };
  options.onPrint = [&](StringRef text) {
    std::lock_guard lock(terminal);
    line.erase();
    llvm::outs() << text;
  };
  if (flags.trace.getNumOccurrences() != 0)
    options.onTrace = [&](StringRef text) {
      options.onPrint(text.str() + "\n");
    };
  Profile profile;
  if (flags.profile)
    options.profile = &profile;

  Clock::time_point start = Clock::now();
  llvm::Expected<Progress> done = kernel.launch(options, arguments);
  std::chrono::duration<double> seconds = Clock::now() - start;
  line.erase();
  llvm::outs().flush();
  if (done && flags.profile)
    profile.print(llvm::errs());
  if (done && flags.printSpeed)
    llvm::errs() << llvm::formatv(
        "{0} thread-instructions in {1:F3} s: {2:F0} million a second\n",
        done->threadInstructions, seconds.count(),
        double(done->threadInstructions) / seconds.count() / 1e6);
  return done.takeError();
}

static llvm::Expected<SmallVector<Argument>>
bindArguments(Device &device, const KernelInfo &kernel,
              const SourceSignature &source,
              MutableArrayRef<KernelArgument> arguments) {
  SmallVector<HostArgument> given;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    if (source && source->size() == arguments.size())
      argument.adaptTo((*source)[index]);
    if (llvm::Error error =
            argument.bind(device).moveInto(given.emplace_back()))
      return makeError(Fault::Kind::InvalidValue,
                       "argument " + Twine(index + 1) + ": " +
                           takeFault(std::move(error)).message);
  }
  return expandArguments(kernel, source, given);
}

static llvm::Error runOnDevice(const Flags &flags, const DeviceCode &code,
                               const LaunchOptions &options,
                               MutableArrayRef<KernelArgument> arguments) {
  llvm::Expected<DeviceOptions> deviceOptions =
      getDeviceOptionsFor(code.getModule());
  if (!deviceOptions)
    return deviceOptions.takeError();
  deviceOptions->chip = Chip::lookup(flags.chip).value_or(deviceOptions->chip);
  Device device(*deviceOptions);
  llvm::Expected<LoadedModule> module = device.load(code.getModule());
  if (!module)
    return module.takeError();
  if (flags.listKernels && !module->getKernels().empty()) {
    for (const KernelInfo &info : module->getKernels())
      llvm::outs() << formatSignature(info, code.getSourceSignature(info.name))
                   << "\n";
    return llvm::Error::success();
  }

  llvm::Expected<LoadedKernel> kernel = module->getKernel(flags.kernel);
  if (!kernel)
    return kernel.takeError();
  const KernelInfo &info = kernel->getInfo();
  llvm::Expected<SmallVector<Argument>> bound = bindArguments(
      device, info, code.getSourceSignature(info.name), arguments);
  return bound ? launch(flags, *kernel, options, *bound) : bound.takeError();
}

static LogicalResult loadAndRun(const Flags &flags,
                                const LaunchOptions &options,
                                MutableArrayRef<KernelArgument> arguments) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(flags.input);
  if (!file)
    return report("cannot read '" + flags.input +
                  "': " + file.getError().message());
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), SMLoc());
  DialectRegistry registry;
  registerPTX(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadDialect<PTXDialect>();
  context.printOpOnDiagnostic(false);
  DiagnosticPrinter printer(sources, &context);
  auto module = loadModule(
      sources, &context,
      flags.importPTX || StringRef(flags.input).ends_with_insensitive(".ptx"));
  if (!module || failed(linkFiles(*module, flags.links, sources)))
    return failure();

  CompileOptions compileOptions;
  compileOptions.optLevel = flags.optLevel;
  compileOptions.gpuModule = flags.gpuModule;
  compileOptions.libdevice =
      findToolFile(flags.libdevice, "LIBDEVICE", "libdevice.10.bc", "ptx-run");
  FailureOr<DeviceCode> code =
      DeviceCode::get(*module, compileOptions, flags.kernel);
  if (failed(code))
    return failure();
  if (llvm::Error error = runOnDevice(flags, *code, options, arguments))
    return emit(&context, std::move(error));
  return success();
}

static LogicalResult runAndWrite(const Flags &flags,
                                 const LaunchOptions &options,
                                 MutableArrayRef<KernelArgument> arguments) {
  if (failed(report(checkOutputFiles(getOutputs(arguments)))) ||
      failed(loadAndRun(flags, options, arguments)) || llvm::outs().has_error())
    return failure();
  return report(writeOutputFiles(getOutputs(arguments)));
}

/// A finding does not stop the kernel, so its outputs are written all the same.
static LogicalResult runChecked(Flags &flags, LaunchOptions options,
                                MutableArrayRef<KernelArgument> arguments) {
  llvm::Expected<CheckOptions> checkOptions = flags.check.getOptions();
  if (!checkOptions)
    return report(checkOptions.takeError());
  checkOptions->onFinding = [](const Finding &finding) {
    llvm::outs().flush();
    // On a terminal, this replaces the line of progress.
    llvm::errs() << (llvm::errs().is_displayed() ? "\r\033[K" : "")
                 << "ptx-run: ";
    printFinding(llvm::errs(), finding);
    llvm::errs() << "\n";
  };
  Checker checker(std::move(*checkOptions));
  options.checker = &checker;
  LogicalResult result = runAndWrite(flags, options, arguments);
  if (failed(report(flags.check.finish(checker, "ptx-run", llvm::errs()))))
    return failure();
  return success(succeeded(result) && checker.getSummary().errors == 0);
}

static LogicalResult run(Flags &flags) {
  if (flags.input.empty())
    return report("name the file that holds the kernel; see --help");
  if (flags.chip.getNumOccurrences() != 0 && !Chip::lookup(flags.chip))
    return report("--chip needs a target such as 'sm_90'; found '" +
                  flags.chip + "'");
  LaunchOptions options;
  if (failed(parseOptions(flags, options)))
    return failure();
  std::vector<KernelArgument> arguments;
  if (flags.listKernels)
    return loadAndRun(flags, options, arguments);
  for (const std::string &text : flags.arguments)
    if (llvm::Error error =
            KernelArgument::parse(text).moveInto(arguments.emplace_back()))
      return report("--arg=" + text + ": " + toString(std::move(error)));

  return flags.check.isEnabled() ? runChecked(flags, options, arguments)
                                 : runAndWrite(flags, options, arguments);
}

int ptx::runPTXRun(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  handleFatalErrors();
  // The Python package also has the flags of ptx-opt, some by the same names.
  for (cl::Option *option :
       llvm::to_vector(llvm::make_second_range(cl::getRegisteredOptions())))
    if (option->Categories.front()->getName() == "PTX options")
      option->removeArgument();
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
