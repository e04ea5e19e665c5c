//===- Libraries.cpp - Linking libdevice and other bitcode ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Libraries.h"

#include "Ptxas.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "ptx/Dialect/PTX/IR/NVVMTarget.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace mlir;
using namespace mlir::ptx;
namespace fs = llvm::sys::fs;

//===----------------------------------------------------------------------===//
// Linking
//===----------------------------------------------------------------------===//

/// Links the definitions that `module` uses, and takes their linkage away.
static LogicalResult link(llvm::Module &module,
                          std::unique_ptr<llvm::MemoryBuffer> contents,
                          Location loc) {
  std::string name = contents->getBufferIdentifier().str();
  llvm::SMDiagnostic why;
  std::unique_ptr<llvm::Module> library =
      llvm::getLazyIRModule(std::move(contents), why, module.getContext());
  if (!library)
    return emitError(loc) << "cannot read '" << name
                          << "' as LLVM IR: " << why.getMessage();
  // libdevice has another triple and data layout, about which LLVM would warn.
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  auto internalize = [](llvm::Module &all, const llvm::StringSet<> &linked) {
    llvm::internalizeModule(all, [&](const llvm::GlobalValue &symbol) {
      return !linked.contains(symbol.getName());
    });
  };
  if (llvm::Linker::linkModules(module, std::move(library),
                                llvm::Linker::LinkOnlyNeeded, internalize))
    return emitError(loc) << "cannot link '" << name << "'";
  return success();
}

static LogicalResult linkFile(llvm::Module &module, StringRef path,
                              Location loc) {
  auto contents = llvm::MemoryBuffer::getFile(path);
  if (!contents)
    return emitError(loc) << "cannot read the library '" << path
                          << "': " << contents.getError().message();
  return link(module, std::move(*contents), loc);
}

/// An entry of a `link` list is a path, or holds the bytes themselves.
static LogicalResult linkEntry(llvm::Module &module, Attribute entry,
                               Location loc) {
  if (auto path = dyn_cast<StringAttr>(entry))
    return linkFile(module, path, loc);
  auto blob = dyn_cast<BlobAttr>(entry);
  if (!blob)
    return emitError(loc, "an entry of 'link' must be a path or a resource");
  ArrayRef<char> bytes = blob.getData();
  return link(module,
              llvm::MemoryBuffer::getMemBufferCopy(
                  StringRef(bytes.data(), bytes.size()), "resource"),
              loc);
}

/// Empty if there is none. NVIDIA's wheels are laid out like the toolkit.
static std::string findLibdevice(const CompileOptions &options) {
  if (!options.libdevice.empty())
    return options.libdevice;
  SmallVector<std::string> toolkits;
  for (StringRef variable : {"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"})
    if (std::optional<std::string> path = llvm::sys::Process::GetEnv(variable))
      toolkits.push_back(*path);
  if (SmallString<128> ptxas; !fs::real_path(findPtxas(options), ptxas))
    toolkits.emplace_back(
        llvm::sys::path::parent_path(llvm::sys::path::parent_path(ptxas)));
  for (const std::string &toolkit : toolkits)
    if (std::string path = toolkit + "/nvvm/libdevice/libdevice.10.bc";
        fs::exists(path))
      return path;
  return "";
}

/// The place of the first use of a symbol, or else that of the module.
static Location findUse(Operation *device, StringRef name) {
  auto uses = SymbolTable::getSymbolUses(
      StringAttr::get(device->getContext(), name), &device->getRegion(0));
  return uses && !uses->empty() ? uses->begin()->getUser()->getLoc()
                                : device->getLoc();
}

LogicalResult ptx::linkLibraries(llvm::Module &module, Operation *device,
                                 const CompileOptions &options) {
  if (NVVM::NVVMTargetAttr target = findNVVMTarget(device);
      target && target.getLink())
    for (Attribute entry : target.getLink())
      if (failed(linkEntry(module, entry, device->getLoc())))
        return failure();

  auto wanted = llvm::find_if(module, [](const llvm::Function &function) {
    return function.isDeclaration() && !function.use_empty() &&
           function.getName().starts_with("__nv_");
  });
  if (wanted == module.end())
    return success();
  Location loc = findUse(device, wanted->getName());
  std::string path = findLibdevice(options);
  if (path.empty())
    return emitError(loc)
           << "this needs '" << wanted->getName()
           << "' of NVIDIA's libdevice, which was not found. Install it with "
              "'pip install nvidia-nvvm nvidia-cuda-nvcc', set CUDA_HOME to a "
              "CUDA toolkit, or name 'libdevice.10.bc' with '--libdevice'";
  return linkFile(module, path, loc);
}

//===----------------------------------------------------------------------===//
// Flags
//===----------------------------------------------------------------------===//

/// LLVM would answer 0 to the questions about precision, and libdevice would
/// then approximate. The questions about the chip are left to LLVM.
static void answerReflection(llvm::Function &reflect, bool flushes,
                             bool isFast) {
  for (llvm::User *user : llvm::make_early_inc_range(reflect.users())) {
    auto *call = dyn_cast<llvm::CallInst>(user);
    StringRef question;
    if (!call || call->arg_size() != 1 || !call->getType()->isIntegerTy() ||
        !llvm::getConstantStringInfo(
            call->getArgOperand(0)->stripPointerCasts(), question))
      continue;
    auto answer = llvm::StringSwitch<std::optional<bool>>(question)
                      .Case("__CUDA_FTZ", flushes)
                      .Case("__CUDA_PREC_DIV", !isFast)
                      .Case("__CUDA_PREC_SQRT", !isFast)
                      .Default(std::nullopt);
    if (!answer)
      continue;
    call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), *answer));
    call->eraseFromParent();
  }
}

void ptx::applyMathFlags(llvm::Module &module, NVVM::NVVMTargetAttr target) {
  bool isFast = target && target.hasFastMath();
  bool flushes = isFast || (target && target.hasFtz());
  // Imported IR may ask for flushing by a module flag of its own.
  auto *flag = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(
      module.getModuleFlag("nvvm-reflect-ftz"));
  for (StringRef name : {"__nvvm_reflect", "llvm.nvvm.reflect"})
    if (llvm::Function *reflect = module.getFunction(name))
      answerReflection(*reflect, flushes || (flag && !flag->isZero()), isFast);
  if (!flushes)
    return;
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (isFast && isa<llvm::FPMathOperator>(instruction)) {
        instruction.setHasApproxFunc(true);
        instruction.setHasAllowContract(true);
      }
  }
}
