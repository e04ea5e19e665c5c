//===- Translation.cpp - Attributes that reach LLVM IR --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"

#include "VectorPhis.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"
#include "ptx/Conversion/PTXToNVVM/AsmEffects.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace mlir::ptx;

/// If `--ptx-propagate-convergence` has not run, no caller is convergent yet.
/// Then all functions are marked, as clang marks those of CUDA, and LLVM takes
/// the mark off those that do not need it.
static void setConvergent(llvm::CallBase &call) {
  call.setConvergent();
  if (call.getFunction()->isConvergent())
    return;
  for (llvm::Function &function : *call.getModule())
    if (!function.isIntrinsic())
      function.setConvergent();
}

static void appendModuleAsm(Operation *op, llvm::Module &module) {
  if (auto lines = op->getAttrOfType<ArrayAttr>(compat::moduleAsmAttrName))
    for (Attribute line : lines)
      if (auto text = dyn_cast<StringAttr>(line))
        module.appendModuleInlineAsm(text.getValue());
}

namespace {
struct PTXTranslationInterface : LLVMTranslationDialectInterface {
  using LLVMTranslationDialectInterface::LLVMTranslationDialectInterface;

  LogicalResult
  amendOperation(Operation *op, ArrayRef<llvm::Instruction *> created,
                 NamedAttribute attribute,
                 LLVM::ModuleTranslation &translation) const final {
    // A function is amended once its body is complete.
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
        function && attribute.getName() == fragmentsAttrName)
      splitVectorPhis(*translation.lookupFunction(function.getName()));
    if (!compat::translatesModuleAsm &&
        attribute.getName() == compat::moduleAsmMarkName)
      appendModuleAsm(op, *translation.getLLVMModule());
    for (llvm::Instruction *instruction : created) {
      auto *call = dyn_cast<llvm::CallBase>(instruction);
      if (!call)
        continue;
      if (attribute.getName() ==
              PTXDialect::ConvergentAttrHelper::getNameStr() ||
          attribute.getName() == PTXDialect::IdentityAttrHelper::getNameStr()) {
        setConvergent(*call);
      } else if (attribute.getName() ==
                 PTXDialect::MemoryAttrHelper::getNameStr()) {
        setMemoryEffects(*call, cast<StringAttr>(attribute.getValue()));
      }
    }
    return success();
  }
};
} // namespace

void ptx::registerPTXDialectTranslation(DialectRegistry &registry) {
  registry.insert<PTXDialect>();
  registry.addExtension(+[](MLIRContext *, PTXDialect *dialect) {
    dialect->addInterfaces<PTXTranslationInterface>();
  });
  // Lowered code has only the names of our attributes left, and in bytecode
  // those do not load the dialect, and so the hook.
  registry.addExtension(+[](MLIRContext *context, LLVM::LLVMDialect *) {
    context->loadDialect<PTXDialect>();
  });
}
