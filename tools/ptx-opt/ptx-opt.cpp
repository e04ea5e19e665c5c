//===- ptx-opt.cpp - Imports, transforms and exports PTX ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTXOpt.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Debug/CLOptionsSetup.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Support/Timing.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/ISA/Describe.h"
#include "ptx/Registration.h"
#include "ptx/Target/NVPTX/Compile.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Listing.h"
#include "ptx/Tools/Driver.h"
#include "ptx/Tools/LLVMInput.h"
#include "ptx/Tools/LinkFiles.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/Support/WithColor.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace mlir;
using namespace mlir::ptx;
namespace cl = llvm::cl;

namespace {
enum class Emit : uint8_t { MLIR, PTX, LLVM, NVPTX, Cubin, Dot, None };
enum class Input : uint8_t { MLIR, PTX, LLVM };
} // namespace

static cl::OptionCategory category("PTX options");
static cl::opt<bool>
    importFlag("import-ptx", cl::cat(category),
               cl::desc("The input is PTX; implied by the ending .ptx"));
static cl::opt<bool> importLLVM(
    "import-llvm", cl::cat(category),
    cl::desc("The input is LLVM IR; implied by the endings .ll and .bc"));
static cl::opt<Emit> emit(
    "emit", cl::cat(category), cl::desc("What to write"), cl::init(Emit::MLIR),
    cl::values(clEnumValN(Emit::MLIR, "mlir", "MLIR (the default)"),
               clEnumValN(Emit::PTX, "ptx", "PTX, directly"),
               clEnumValN(Emit::LLVM, "llvm", "LLVM IR"),
               clEnumValN(Emit::NVPTX, "nvptx", "PTX from LLVM's back end"),
               clEnumValN(Emit::Cubin, "cubin", "A cubin from ptxas"),
               clEnumValN(Emit::Dot, "dot", "Control-flow graphs for Graphviz"),
               clEnumValN(Emit::None, "none", "Nothing; only check")));
static cl::opt<cl::boolOrDefault>
    keepLayout("keep-layout", cl::cat(category),
               cl::desc("Keep comments, spacing and spellings; on by default "
                        "from PTX to PTX"));
static cl::opt<bool>
    allowUnknown("allow-unknown", cl::cat(category),
                 cl::desc("Keep unknown instructions as opaque ops, and warn"));
static cl::opt<unsigned>
    errorLimit("error-limit", cl::cat(category),
               cl::init(ImportOptions().errorLimit),
               cl::desc("How many errors to show for PTX input"));
static cl::list<std::string> linkPaths(
    "link", cl::cat(category), cl::value_desc("file"),
    cl::desc("Link this PTX or MLIR file into the input; repeatable"));
static cl::opt<std::string>
    describeFlag("describe", cl::cat(category), cl::value_desc("mnemonic"),
                 cl::desc("Print an instruction's forms and what each needs"));
static cl::opt<unsigned>
    optLevel("O", cl::cat(category), cl::Prefix, cl::init(3),
             cl::desc("Optimization level of LLVM and ptxas"));
static cl::opt<std::string>
    ptxasFlag("ptxas", cl::cat(category), cl::value_desc("path"),
              cl::desc("The assembler for --emit=cubin"));

static cl::list<std::string>
    ptxasArguments("ptxas-arg", cl::cat(category), cl::value_desc("argument"),
                   cl::desc("A further argument for the assembler"));

static cl::opt<std::string> gpuModule(
    "gpu-module", cl::cat(category), cl::value_desc("name"),
    cl::desc("The module of device code to compile, if there are several"));
static cl::opt<std::string>
    libdevice("libdevice", cl::cat(category), cl::value_desc("path"),
              cl::desc("NVIDIA's libdevice.10.bc, for math functions"));
static cl::opt<bool>
    verifyOutput("verify-output", cl::cat(category), cl::init(true),
                 cl::desc("Check the PTX that LLVM writes; on by default"));

static LogicalResult reportError(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "ptx-opt") << message << '\n';
  return failure();
}

static CompileOptions getCompileOptions(const char *argv0) {
  using Output = CompileOptions::Output;
  CompileOptions options;
  options.output = emit == Emit::LLVM    ? Output::LLVM
                   : emit == Emit::NVPTX ? Output::PTX
                                         : Output::Cubin;
  options.optLevel = optLevel;
  options.ptxas = findToolFile(ptxasFlag, "PTXAS", "ptxas", argv0);
  options.ptxasArguments = ptxasArguments;
  options.gpuModule = gpuModule;
  options.libdevice =
      findToolFile(libdevice, "LIBDEVICE", "libdevice.10.bc", argv0);
  options.verifyOutput = verifyOutput;
  return options;
}

namespace {
/// One run with PTX or LLVM IR on either side. `MlirOptMain` does the others.
struct Job {
  LogicalResult process(std::unique_ptr<llvm::MemoryBuffer> buffer,
                        raw_ostream &os);
  LogicalResult run(llvm::SourceMgr &sourceMgr, MLIRContext &context,
                    raw_ostream &os);
  LogicalResult write(mlir::ModuleOp module, raw_ostream &os);
  LogicalResult tryWithoutLocations(PassManager &passes, mlir::ModuleOp module,
                                    raw_ostream &os);

  /// If so, the process ends after this job, and the IR need not be freed.
  bool isOnlyJob() const { return config.inputSplitMarker().empty(); }

  DialectRegistry &registry;
  const MlirOptMainConfig &config;
  Input format;
  const char *argv0;
  llvm::ThreadPoolInterface &threads;
  /// Whether only a diagnostic could show a location.
  bool hidesLocations;
};
} // namespace

static bool usesLLVM() {
  return emit == Emit::LLVM || emit == Emit::NVPTX || emit == Emit::Cubin;
}

LogicalResult Job::write(mlir::ModuleOp module, raw_ostream &os) {
  if (emit == Emit::None)
    return success();
  if (emit == Emit::PTX)
    return exportPTX(module, os, {/*useLayout=*/keepLayout != cl::BOU_FALSE});
  if (emit == Emit::Dot)
    return writeGraphs(module, os);
  if (usesLLVM())
    return compile(module, os, getCompileOptions(argv0));
  if (config.shouldEmitBytecode()) {
    BytecodeWriterConfig writer;
    if (std::optional<int64_t> version = config.bytecodeVersionToEmit())
      writer.setDesiredBytecodeVersion(*version);
    return writeBytecodeToFile(module, os, writer);
  }
  module->print(os,
                OpPrintingFlags().assumeVerified(config.shouldVerifyPasses()));
  os << '\n';
  return success();
}

/// Fails, and prints nothing, if a diagnostic would have needed a location that
/// the module lacks.
LogicalResult Job::tryWithoutLocations(PassManager &passes,
                                       mlir::ModuleOp module, raw_ostream &os) {
  std::vector<Diagnostic> diagnostics;
  std::string output;
  {
    ScopedDiagnosticHandler holder(module.getContext(), [&](Diagnostic &held) {
      diagnostics.push_back(std::move(held));
    });
    llvm::raw_string_ostream buffer(output);
    if (failed(passes.run(module)) || failed(write(module, buffer)))
      return failure();
  }
  if (!llvm::all_of(diagnostics, [&](Diagnostic &diagnostic) {
        return isa<FileLineColLoc>(diagnostic.getLocation()) &&
               diagnostic.getLocation() != module.getLoc() &&
               diagnostic.getNotes().empty();
      }))
    return failure();
  for (Diagnostic &diagnostic : diagnostics)
    module.getContext()->getDiagEngine().emit(std::move(diagnostic));
  os << output;
  return success();
}

LogicalResult Job::run(llvm::SourceMgr &sourceMgr, MLIRContext &context,
                       raw_ostream &os) {
  DefaultTimingManager timers;
  applyDefaultTimingManagerCLOptions(timers);
  TimingScope timing = timers.getRootScope();

  PassManager passes(&context, mlir::ModuleOp::getOperationName(),
                     PassManager::Nesting::Implicit);
  passes.enableVerifier(config.shouldVerifyPasses());
  passes.enableTiming(timing);
  if (failed(applyPassManagerCLOptions(passes)) ||
      failed(config.setupPassPipeline(passes)))
    return failure();
  llvm::MemoryBufferRef buffer =
      *sourceMgr.getMemoryBuffer(sourceMgr.getMainFileID());
  if (format == Input::LLVM && (emit == Emit::LLVM || emit == Emit::None) &&
      linkPaths.empty() && !passes.empty() && onlyChecksOrRepairsAsm(passes))
    return runOnLLVMIR(passes, buffer, emit == Emit::LLVM ? &os : nullptr);
  if (usesLLVM())
    passes.addPass(createPTXLowerToNVVM({/*deviceOnly=*/true, gpuModule}));
  TimingScope input = timing.nest(format == Input::MLIR ? "Parser" : "Import");
  ImportOptions options;
  options.keepLayout = keepLayout == cl::BOU_TRUE ||
                       (keepLayout == cl::BOU_UNSET && emit == Emit::PTX);
  options.allowUnknown = allowUnknown;
  options.errorLimit = errorLimit;
  // Locations are a third of import, so they are made only if they are read.
  bool defersLocations = hidesLocations && format == Input::PTX &&
                         !passes.empty() && linkPaths.empty() && !usesLLVM();
  options.keepLocations =
      !defersLocations &&
      (!passes.empty() || emit == Emit::MLIR || !linkPaths.empty() ||
       !config.getReproducerFilename().empty());
  OwningOpRef<mlir::ModuleOp> module =
      format == Input::LLVM
          ? importLLVMIR(buffer, &context)
          : loadModule(sourceMgr, &context, format == Input::PTX, options);
  if (!module || failed(linkFiles(*module, linkPaths, sourceMgr, options)))
    return failure();
  input.stop();

  if (defersLocations) {
    if (succeeded(tryWithoutLocations(passes, *module, os))) {
      llvm::BuryPointer(module.release().getOperation());
      return success();
    }
    ScopedDiagnosticHandler shownBefore(&context, [](Diagnostic &) {});
    options.keepLocations = true;
    module = loadModule(sourceMgr, &context, /*isPTX=*/true, options);
  }

  if (!passes.empty() && failed(passes.run(*module)))
    return failure();
  if (!config.getReproducerFilename().empty())
    makeReproducer(passes.getOpAnchorName(), passes.getPasses(), *module,
                   config.getReproducerFilename());

  TimingScope output = timing.nest("Output");
  LogicalResult written = write(*module, os);
  if (isOnlyJob())
    llvm::BuryPointer(module.release().getOperation());
  return written;
}

LogicalResult Job::process(std::unique_ptr<llvm::MemoryBuffer> buffer,
                           raw_ostream &os) {
  llvm::SourceMgr sourceMgr;
  sourceMgr.AddNewSourceBuffer(std::move(buffer), SMLoc());
  auto owner =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  MLIRContext &context = *owner;
  if (isOnlyJob())
    llvm::BuryPointer(std::move(owner));
  if (threads.getMaxConcurrency() > 1)
    context.setThreadPool(threads);
  context.allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
  context.printOpOnDiagnostic(false);
  tracing::InstallDebugHandler debugHandler(context, config.getDebugConfig());
  if (!config.shouldVerifyDiagnostics()) {
    DiagnosticPrinter printer(sourceMgr, &context);
    return run(sourceMgr, context, os);
  }
  SourceMgrDiagnosticVerifierHandler verifier(sourceMgr, &context,
                                              config.verifyDiagnosticsLevel());
  (void)run(sourceMgr, context, os);
  return verifier.verify();
}

void ptx::registerPTXOptPasses() {
  registerPTXPasses();
  registerUpstreamPasses();
}

static StringRef getFlagName(StringRef argument) {
  return argument.ltrim('-').split('=').first;
}

/// Whether the argument is a file, or a flag of this tool's own.
static bool isOwnArgument(StringRef argument) {
  if (!argument.starts_with("-"))
    return !argument.starts_with("@");
  StringRef name = getFlagName(argument);
  cl::Option *flag = cl::getRegisteredOptions().lookup(name);
  return (flag && llvm::is_contained(flag->Categories, &category)) ||
         name.empty() || name == "o";
}

/// Registering upstream's passes takes as long as checking a small file, so it
/// is left out if every argument is a file, or a flag or pass of our own.
static bool mayNameUpstreamPass(StringRef argument) {
  return !isOwnArgument(argument) && !getFlagName(argument).starts_with("ptx-");
}

/// The passes listed here give only a module and diagnostics, and so can be run
/// a second time unseen.
static bool mayShowLocations(StringRef argument) {
  static constexpr StringLiteral passes[] = {
      "ptx-lower-to-nvvm", "ptx-optimize", "ptx-to-registers", "ptx-to-ssa"};
  return !isOwnArgument(argument) &&
         !llvm::is_contained(passes, getFlagName(argument));
}

static Input getInputFormat(StringRef path) {
  if (importFlag || importLLVM)
    return importFlag ? Input::PTX : Input::LLVM;
  if (path.ends_with(".ll") || path.ends_with(".bc"))
    return Input::LLVM;
  return path.ends_with_insensitive(".ptx") ? Input::PTX : Input::MLIR;
}

static LogicalResult runTool(int argc, char **argv) {
  DialectRegistry registry;
  registerPTX(registry);
  registerPTXPasses();
  if (std::any_of(argv + 1, argv + argc, mayNameUpstreamPass))
    registerUpstreamPasses();
  auto [inputPath, outputPath] = registerAndParseCLIOptions(
      argc, argv, "PTX optimizer driver\n", registry);
  const MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return MlirOptMain(argc, argv, inputPath, outputPath, registry);

  // Nothing is written until all has gone well.
  std::string output;
  llvm::raw_string_ostream os(output);
  if (describeFlag.getNumOccurrences() > 0) {
    if (ISA::MaybeFault fault = ISA::describe(describeFlag, os))
      return reportError(fault->message + (fault->hint.empty() ? "" : "; ") +
                         fault->hint);
  } else {
    std::string why;
    std::unique_ptr<llvm::MemoryBuffer> input = openInputFile(inputPath, &why);
    if (!input)
      return reportError(why);
    Input format = getInputFormat(inputPath);
    // Each thread takes 72 MiB of address space, for its stack and its heap.
    llvm::ThreadPoolStrategy strategy = llvm::hardware_concurrency(16);
    strategy.Limit = true;
    llvm::DefaultThreadPool threads(strategy);
    Job job{registry, config,
            format,   argv[0],
            threads,  std::none_of(argv + 1, argv + argc, mayShowLocations)};
    auto process = [&](std::unique_ptr<llvm::MemoryBuffer> chunk,
                       raw_ostream &to) {
      return job.process(std::move(chunk), to);
    };
    bool isPlainMLIR = format == Input::MLIR && emit == Emit::MLIR &&
                       linkPaths.empty() &&
                       isFitForMLIRReader(input->getBuffer());
    if (failed(isPlainMLIR
                   ? MlirOptMain(os, std::move(input), registry, config)
                   : splitAndProcessBuffer(std::move(input), process, os,
                                           config.inputSplitMarker(),
                                           config.outputSplitMarker())))
      return failure();
    if (emit == Emit::None)
      return success();
  }
  if (llvm::Error error = writeFile(outputPath, output))
    return reportError("cannot write " + llvm::toString(std::move(error)));
  return success();
}

int ptx::runPTXOpt(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  handleFatalErrors();
#ifdef __GLIBC__
  // Otherwise each thread grows its heap by a system call for every page.
  mallopt(M_TOP_PAD, 16 << 20);
#endif
  return asMainReturnCode(runTool(argc, argv));
}
