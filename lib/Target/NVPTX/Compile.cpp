//===- Compile.cpp - Compiling lowered modules with LLVM ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/NVPTX/Compile.h"

#include "Assembly.h"
#include "Libraries.h"
#include "Problems.h"
#include "Prototypes.h"
#include "Ptxas.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "ptx/Conversion/PTXToNVVM/BackEnd.h"
#include "ptx/Conversion/PTXToNVVM/DeviceModules.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/NVVMTarget.h"
#include "ptx/Target/NVPTX/CompileAndImport.h"
#include "ptx/Target/PTX/Import.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Target;
using ISA::Version;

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

/// Declarations are checked only here, since a library may have defined them.
static LogicalResult checkDeclaredNames(const llvm::Module &module,
                                        Operation *device) {
  for (const llvm::Function &function : module) {
    StringRef name = function.getName();
    if (!function.isDeclaration() || function.isIntrinsic() ||
        function.use_empty() || isIdentifier(name))
      continue;
    Operation *symbol = SymbolTable::lookupSymbolIn(device, name);
    return emitBadName((symbol ? symbol : device)->getLoc(), name);
  }
  return success();
}

namespace {
/// One module of device code on its way through LLVM.
struct Compilation {
  /// Gives LLVM IR or PTX. What LLVM objects to goes to `problems`; other
  /// errors are emitted. `marksOps` places the problems, but spoils the output.
  FailureOr<std::string> runLLVM(Problems &problems, bool marksOps) const;
  std::unique_ptr<llvm::Module> translate(Operation *copy,
                                          llvm::LLVMContext &context) const;
  std::string generate(llvm::Module &module) const;

  Operation *device;
  const CompileOptions &options;
  ISA::Platform platform;
  llvm::TargetMachine &machine;
};
} // namespace

std::unique_ptr<llvm::Module>
Compilation::translate(Operation *copy, llvm::LLVMContext &context) const {
  // Translation already needs the layout, for alignments and constant offsets.
  copy->setDiscardableAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      StringAttr::get(copy->getContext(),
                      machine.createDataLayout().getStringRepresentation()));
  std::unique_ptr<llvm::Module> module = translateModuleToLLVMIR(
      copy, context, "LLVMDialectModule", /*disableVerification=*/true);
  if (module)
    module->setTargetTriple(machine.getTargetTriple());
  return module;
}

std::string Compilation::generate(llvm::Module &module) const {
  // Copies of accumulators would make ptxas serialize their instructions.
  if (options.optLevel == 0 && hasAccumulators(module))
    machine.setOptLevel(llvm::CodeGenOptLevel::Less);
  std::string text = generatePTX(module, machine);
  restorePrototypes(text);
  // LLVM wrote the nearest version and target that it knows; restore ours.
  setHeader(text, ".version", platform.version->str());
  setHeader(text, ".target",
            (platform.target->name +
             (platform.independentTextures ? ", texmode_independent" : ""))
                .str());
  return text;
}

FailureOr<std::string> Compilation::runLLVM(Problems &problems,
                                            bool marksOps) const {
  llvm::LLVMContext context;
  problems.listenTo(context);
  OwningOpRef<Operation *> copy = device->clone();
  if (marksOps)
    problems.markOps(*copy);
  std::unique_ptr<llvm::Module> module = translate(*copy, context);
  if (!module || failed(linkLibraries(*module, device, options)) ||
      failed(checkDeclaredNames(*module, device)) ||
      failed(problems.checkIR(*module)))
    return failure();
  applyMathFlags(*module, findNVVMTarget(device));
  // Otherwise the optimizer assumes more alignment than the back end declares.
  for (llvm::GlobalVariable &global : module->globals())
    if (!global.getAlign() && !global.isDeclaration())
      global.setAlignment(module->getDataLayout().getPreferredAlign(&global));
  optimize(*module, machine, options.optLevel);

  std::string text;
  if (options.output == CompileOptions::Output::LLVM) {
    llvm::raw_string_ostream(text) << *module;
  } else {
    text = generate(*module);
    if (options.verifyOutput && !problems.hasErrors())
      (void)problems.checkPTX(text);
  }
  if (problems.hasErrors())
    return failure();
  return text;
}

/// LLVM cannot name ops without line numbers, which would change its output. So
/// it gets them only in a second run, after the first has failed.
static FailureOr<std::string> runAndReport(const Compilation &compilation) {
  Location loc = compilation.device->getLoc();
  Problems problems(loc), placed(loc);
  FailureOr<std::string> text =
      compilation.runLLVM(problems, /*marksOps=*/false);
  if (problems.hasErrors())
    (void)compilation.runLLVM(placed, /*marksOps=*/true);
  (placed.hasErrors() ? placed : problems).emit();
  return text;
}

/// The caller's options, with the arguments that the target has for ptxas.
static CompileOptions addTargetArguments(CompileOptions options,
                                         NVVM::NVVMTargetAttr target) {
  if (!target || !target.hasCmdOptions())
    return options;
  if (auto list = dyn_cast<ArrayAttr>(target.getCmdOptions()->getValue()))
    for (Attribute argument : list)
      if (auto text = dyn_cast<StringAttr>(argument))
        options.ptxasArguments.push_back(text.str());
  return options;
}

/// Checks the module, and calls `use` with all that LLVM needs to compile it.
static LogicalResult
prepare(mlir::ModuleOp module, const CompileOptions &options,
        function_ref<LogicalResult(const Compilation &)> use) {
  FailureOr<Operation *> device = findDeviceModule(module, options.gpuModule);
  if (failed(device) || failed(checkLowered(*device)) ||
      failed(checkAssembly(*device,
                           options.output != CompileOptions::Output::LLVM)))
    return failure();
  Location loc = (*device)->getLoc();
  if (options.optLevel > 3)
    return emitError(loc, "the optimization level must be from 0 to 3");
  NVVM::NVVMTargetAttr attribute = findNVVMTarget(*device);
  if (attribute && !attribute.getTriple().starts_with("nvptx64"))
    return emitError(loc) << "cannot compile for '" << attribute.getTriple()
                          << "'; only 'nvptx64' is supported";
  ISA::Platform platform = getPlatform(*device);
  if (!platform.target)
    platform.target = Target::lookup("sm_" + std::to_string(ISA::oldestChip));
  const Target &target = *platform.target;
  Version version = platform.version.value_or(target.since);
  platform.version = version;
  if (ISA::MaybeFault fault = ISA::checkTarget(target.name, version))
    return emitError(loc, fault->message);
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(version, target, options.optLevel);
  if (!machine)
    return emitError(loc) << "LLVM cannot generate PTX " << version.str()
                          << " for " << target.name;
  return use({*device, options, platform, *machine});
}

LogicalResult ptx::compile(mlir::ModuleOp module, raw_ostream &os,
                           const CompileOptions &options) {
  return prepare(module, options, [&](const Compilation &compilation) {
    Operation *device = compilation.device;
    FailureOr<std::string> text = runAndReport(compilation);
    if (succeeded(text) && options.output == CompileOptions::Output::Cubin)
      text = runPtxas(device->getLoc(), *text, *compilation.platform.target,
                      addTargetArguments(options, findNVVMTarget(device)));
    if (succeeded(text))
      os << *text;
    return success(succeeded(text));
  });
}

OwningOpRef<mlir::ModuleOp> ptx::compileAndImport(mlir::ModuleOp module,
                                                  CompileOptions options) {
  options.output = CompileOptions::Output::PTX;
  OwningOpRef<mlir::ModuleOp> imported;
  (void)prepare(module, options, [&](const Compilation &compilation) {
    Problems problems(compilation.device->getLoc());
    FailureOr<std::string> text =
        compilation.runLLVM(problems, /*marksOps=*/true);
    problems.emit();
    if (succeeded(text))
      imported = importPTX(*text, "<LLVM's output>", module.getContext());
    if (imported)
      problems.restoreLocations(*imported, compilation.device);
    return success(static_cast<bool>(imported));
  });
  return imported;
}
