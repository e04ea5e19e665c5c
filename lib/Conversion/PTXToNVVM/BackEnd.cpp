//===- BackEnd.cpp - LLVM's NVPTX back end --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/PTXToNVVM/BackEnd.h"

#include "ptx/Support/LLVMVersion.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Target;
using ISA::Version;

namespace {
struct BackEnd {
  BackEnd() {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    std::string unused;
    target = llvm::TargetRegistry::lookupTarget(triple, unused);
    known.reset(target->createMCSubtargetInfo(compat::getTripleArgument(triple),
                                              "", ""));
  }

  static const BackEnd &get() {
    static const BackEnd instance;
    return instance;
  }

  llvm::Triple triple{"nvptx64-nvidia-cuda"};
  const llvm::Target *target;
  /// Lists the chips and features that LLVM has.
  std::unique_ptr<llvm::MCSubtargetInfo> known;
};
} // namespace

static std::string getFeature(Version version) {
  return "ptx" + std::to_string(version.getCode());
}

std::optional<Version> ptx::getNearestLLVMVersion(Version version) {
  for (Version older : llvm::reverse(Version::all()))
    if (version >= older &&
        llvm::any_of(BackEnd::get().known->getAllProcessorFeatures(),
                     [name = getFeature(older)](const auto &entry) {
                       return entry.Key == name;
                     }))
      return older;
  return std::nullopt;
}

std::unique_ptr<llvm::TargetMachine>
ptx::createTargetMachine(Version version, const Target &target,
                         unsigned optLevel) {
  const BackEnd &backEnd = BackEnd::get();
  const Target *chip = nullptr;
  for (const Target &older : Target::all().take_front(target.getIndex() + 1))
    if (backEnd.known->isCPUStringValid(older.name) && version >= older.since &&
        (!older.suffix || &older == &target))
      chip = &older;
  std::optional<Version> nearest = getNearestLLVMVersion(version);
  if (!chip || !nearest)
    return nullptr;
  return std::unique_ptr<llvm::TargetMachine>(
      backEnd.target->createTargetMachine(
          backEnd.triple, chip->name, "+" + getFeature(*nearest),
          llvm::TargetOptions(), std::nullopt, std::nullopt,
          llvm::CodeGenOpt::getLevel(static_cast<int>(optLevel))
              .value_or(llvm::CodeGenOptLevel::Aggressive)));
}

std::string ptx::generatePTX(llvm::Module &module,
                             llvm::TargetMachine &machine) {
  SmallString<0> buffer;
  llvm::raw_svector_ostream stream(buffer);
  llvm::legacy::PassManager codeGenerator;
  machine.addPassesToEmitFile(codeGenerator, stream, nullptr,
                              llvm::CodeGenFileType::AssemblyFile);
  codeGenerator.run(module);
  return std::string(buffer);
}

void ptx::setHeader(std::string &ptx, StringRef directive, StringRef value) {
  size_t start = ptx.find(("\n" + directive + " ").str());
  if (start == std::string::npos)
    return;
  start += directive.size() + 2;
  ptx.replace(start, ptx.find_first_of(",\n", start) - start, value);
}
