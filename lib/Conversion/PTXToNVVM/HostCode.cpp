//===- HostCode.cpp - Device code among host functions --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostCode.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ptx;

bool ptx::isInHostCode(Operation *op) {
  for (; op && !isa<ptx::ModuleOp, gpu::GPUModuleOp, gpu::LaunchOp>(op);
       op = op->getParentOp())
    if (op->getNumRegions() > 0 && !isa<LLVM::LLVMFuncOp>(op) &&
        op->hasTrait<OpTrait::SymbolTable>() &&
        op->hasAttr(gpu::GPUDialect::getContainerModuleAttrName()))
      return true;
  return false;
}

/// Whether a program may enter the function from outside of its module.
static bool isEntryPoint(FunctionOpInterface function) {
  return function.isPublic() &&
         llvm::none_of(function->getBlock()->getOps<gpu::GPUModuleOp>(),
                       [&](gpu::GPUModuleOp device) {
                         return device.lookupSymbol(function.getNameAttr());
                       });
}

bool ptx::mayRunOnHost(Operation *op) {
  SetVector<Operation *> functions;
  functions.insert(op->getParentOfType<FunctionOpInterface>());
  for (size_t index = 0; index < functions.size(); ++index) {
    auto function = cast_or_null<FunctionOpInterface>(functions[index]);
    if (!function || isEntryPoint(function))
      return true;
    std::optional<SymbolTable::UseRange> uses =
        SymbolTable::getSymbolUses(function, function->getParentRegion());
    if (!uses)
      return true;
    for (const SymbolTable::SymbolUse &use : *uses)
      if (isInHostCode(use.getUser()))
        functions.insert(use.getUser()->getParentOfType<FunctionOpInterface>());
  }
  return false;
}
