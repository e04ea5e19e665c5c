//===- Refusals.cpp - What cannot be lowered ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Refusals.h"

#include "HostCode.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

InFlightDiagnostic ptx::refuse(Operation *op) {
  return emitError(op->getLoc()) << "cannot lower '" << op->getName() << "': ";
}

LogicalResult ptx::checkBypasses(const AsyncAnalysis &analysis) {
  for (const AsyncAnalysis::Bypass &bypass : analysis.getBypasses()) {
    InFlightDiagnostic error =
        refuse(bypass.start)
        << "a result is used after a wait that it does not pass through, so "
           "LLVM could move the use above the wait; list it after the wait's "
           "'with', and use the wait's result";
    error.attachNote(bypass.wait->getLoc()) << "this wait completes it";
    error.attachNote(bypass.user->getLoc()) << "it is used here";
  }
  return success(analysis.getBypasses().empty());
}

std::string ptx::explainNoLowering(Operation *op) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  if (isa<ptx::ModuleOp>(op))
    return "only '--convert-ptx-to-nvvm' and '--ptx-lower-to-nvvm' take whole "
           "modules";
  if (isa<CallOp>(op))
    return "a call must stand in a function of a 'ptx.module', and in no "
           "regions but those of 'scf' and 'affine' control flow";
  bool hasPattern =
      instruction || op->hasTrait<Composite>() ||
      isa<AddressOp, ConstantOp, PackOp, SregOp, SymbolOp, UndefOp, UnpackOp>(
          op);
  if (!hasPattern || llvm::any_of(op->getOperands(), [](Value operand) {
        return isa<RegisterType, VariableType>(operand.getType()) &&
               !operand.getDefiningOp<SymbolOp>();
      }))
    return "outside a 'ptx.module', only ops in value form can be lowered";
  if ((instruction || isa<SregOp>(op) || op->hasTrait<Composite>()) &&
      isInHostCode(op) && mayRunOnHost(op))
    return "it is device code, but the host can call this function of a "
           "'gpu.container_module'; move it into a 'gpu.module' or "
           "'gpu.launch', or make the function private";
  if (instruction && !instruction.findBinding())
    return instruction.check(getPlatform(op))->message;
  return "";
}

LogicalResult ptx::checkIndexWidth(Operation *op,
                                   function_ref<uint64_t()> getWidth) {
  auto isIndex = [](Value value) {
    if (auto address = value.getDefiningOp<AddressOp>())
      value = address.getBase();
    return value && value.getType().isIndex();
  };
  if ((llvm::none_of(op->getOperands(), isIndex) &&
       llvm::none_of(op->getResults(), isIndex)) ||
      getWidth() == 64)
    return success();
  return refuse(op) << "an 'index' stands for 64 bits, but has " << getWidth()
                    << " here; cast it to an integer";
}

LogicalResult ptx::checkLowerable(Operation *root) {
  bool isLowerable = true;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<ptx::ModuleOp, LocOp>(op))
      return WalkResult::skip();
    std::string why = isa_and_nonnull<PTXDialect>(op->getDialect())
                          ? explainNoLowering(op)
                          : "";
    if (!why.empty())
      isLowerable = succeeded(refuse(op) << why);
    else if (isa<InstructionOpInterface>(op) || op->hasTrait<Composite>())
      isLowerable &= succeeded(checkIndexWidth(op, [&] {
        return DataLayout::closest(op).getTypeSizeInBits(
            IndexType::get(op->getContext()));
      }));
    return WalkResult::advance();
  });
  return success(isLowerable);
}
