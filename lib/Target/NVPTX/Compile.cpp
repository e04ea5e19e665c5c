//===- Compile.cpp - Compiling lowered modules with LLVM ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/NVPTX/Compile.h"

#include "Ptxas.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace mlir;
using namespace mlir::ptx;

using ISA::Target;
using ISA::Version;

/// LLVM may not know the newest chips and versions, so this asks it for the
/// nearest that it has. `setHeader` then says what the code really needs.
static std::unique_ptr<llvm::TargetMachine>
createTargetMachine(Version version, const Target &target, unsigned optLevel) {
  static std::once_flag initialized;
  std::call_once(initialized, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  llvm::Triple triple("nvptx64-nvidia-cuda");
  std::string unused;
  const llvm::Target *backEnd =
      llvm::TargetRegistry::lookupTarget(triple, unused);
  std::unique_ptr<llvm::MCSubtargetInfo> known(
      backEnd->createMCSubtargetInfo(triple, "", ""));

  const Target *chip = nullptr;
  for (const Target &older : Target::all().take_front(target.getIndex() + 1))
    if (known->isCPUStringValid(older.name) && version >= older.since &&
        (!older.suffix || &older == &target))
      chip = &older;
  std::string feature;
  for (Version older : Version::all()) {
    std::string name = "ptx" + std::to_string(older.getCode());
    if (version >= older &&
        llvm::any_of(known->getAllProcessorFeatures(),
                     [&](const auto &entry) { return entry.Key == name; }))
      feature = "+" + name;
  }
  if (!chip || feature.empty())
    return nullptr;
  return std::unique_ptr<llvm::TargetMachine>(backEnd->createTargetMachine(
      triple, chip->name, feature, llvm::TargetOptions(), std::nullopt,
      std::nullopt,
      llvm::CodeGenOpt::getLevel(static_cast<int>(optLevel))
          .value_or(llvm::CodeGenOptLevel::Aggressive)));
}

static void optimize(llvm::Module &module, llvm::TargetMachine &machine,
                     unsigned optLevel) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder passes(&machine);
  passes.registerModuleAnalyses(modules);
  passes.registerCGSCCAnalyses(components);
  passes.registerFunctionAnalyses(functions);
  passes.registerLoopAnalyses(loops);
  passes.crossRegisterProxies(loops, functions, components, modules);
  using Level = llvm::OptimizationLevel;
  const Level levels[] = {Level::O0, Level::O1, Level::O2, Level::O3};
  passes.buildPerModuleDefaultPipeline(levels[optLevel]).run(module, modules);
}

/// Whether a collective updates registers in place, as `wgmma` does.
static bool hasAccumulators(const llvm::Module &module) {
  for (const llvm::Function &function : module)
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (const auto *call = dyn_cast<llvm::CallInst>(&instruction);
          call && call->isInlineAsm() && call->isConvergent())
        for (const auto &constraint :
             cast<llvm::InlineAsm>(call->getCalledOperand())
                 ->ParseConstraints())
          if (constraint.hasMatchingInput())
            return true;
  return false;
}

/// Replaces the first word after a directive of the header.
static void setHeader(std::string &ptx, StringRef directive, StringRef value) {
  size_t start = ptx.find(("\n" + directive + " ").str());
  if (start == std::string::npos)
    return;
  start += directive.size() + 2;
  ptx.replace(start, ptx.find_first_of(",\n", start) - start, value);
}

namespace {
/// Without a handler, LLVM prints its errors and exits.
struct DiagnosticForwarder : llvm::DiagnosticHandler {
  explicit DiagnosticForwarder(Location loc) : loc(loc) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (info.getSeverity() != llvm::DS_Error &&
        info.getSeverity() != llvm::DS_Warning)
      return true;
    std::string message = "LLVM: ";
    llvm::raw_string_ostream os(message);
    llvm::DiagnosticPrinterRawOStream printer(os);
    info.print(printer);
    if (info.getSeverity() == llvm::DS_Error)
      emitError(loc, StringRef(message).rtrim());
    else
      emitWarning(loc, StringRef(message).rtrim());
    return true;
  }

  Location loc;
};
} // namespace

static FailureOr<Operation *> findDeviceModule(mlir::ModuleOp module) {
  SmallVector<Operation *> found;
  for (Operation &op : module.getOps())
    if (isa<mlir::ModuleOp>(op) || op.getName().getStringRef() == "gpu.module")
      found.push_back(&op);
  if (found.size() > 1)
    return emitError(
        found[1]->getLoc(),
        "one run compiles one module of device code; this is a second");
  return found.empty() ? module.getOperation() : found.front();
}

LogicalResult ptx::compile(mlir::ModuleOp module, raw_ostream &os,
                           const CompileOptions &options) {
  FailureOr<Operation *> device = findDeviceModule(module);
  if (failed(device))
    return failure();
  Location loc = (*device)->getLoc();
  if (options.optLevel > 3)
    return emitError(loc, "the optimization level must be from 0 to 3");
  ISA::Platform platform = getPlatform(*device);
  const Target &target =
      platform.target
          ? *platform.target
          : *Target::lookup("sm_" + std::to_string(ISA::oldestChip));
  Version version = platform.version.value_or(target.since);
  if (ISA::MaybeFault fault = ISA::checkTarget(target.name, version))
    return emitError(loc, fault->message);
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(version, target, options.optLevel);
  if (!machine)
    return emitError(loc) << "LLVM cannot generate PTX " << version.str()
                          << " for " << target.name;

  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<DiagnosticForwarder>(loc));
  // Translation already needs the layout, for alignments and constant offsets.
  OwningOpRef<Operation *> copy = (*device)->clone();
  copy.get()->setDiscardableAttr(
      "llvm.data_layout",
      StringAttr::get(module.getContext(),
                      machine->createDataLayout().getStringRepresentation()));
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(*copy, context);
  if (!translated)
    return failure();
  translated->setTargetTriple(machine->getTargetTriple());
  optimize(*translated, *machine, options.optLevel);

  std::string text;
  if (options.output == CompileOptions::Output::LLVM) {
    llvm::raw_string_ostream(text) << *translated;
  } else {
    // Copies of accumulators would make ptxas serialize their instructions.
    if (options.optLevel == 0 && hasAccumulators(*translated))
      machine->setOptLevel(llvm::CodeGenOptLevel::Less);
    SmallString<0> buffer;
    llvm::raw_svector_ostream stream(buffer);
    llvm::legacy::PassManager codeGenerator;
    machine->addPassesToEmitFile(codeGenerator, stream, nullptr,
                                 llvm::CodeGenFileType::AssemblyFile);
    codeGenerator.run(*translated);
    text = buffer.str();
    setHeader(text, ".version", version.str());
    setHeader(text, ".target",
              (target.name +
               (platform.independentTextures ? ", texmode_independent" : ""))
                  .str());
  }
  if (context.getDiagHandlerPtr()->HasErrors)
    return failure();

  if (options.output == CompileOptions::Output::Cubin) {
    FailureOr<std::string> cubin = runPtxas(loc, text, target, options);
    if (failed(cubin))
      return failure();
    text = *cubin;
  }
  os << text;
  return success();
}
