//===- DeviceModules.cpp - Modules of device code -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/PTXToNVVM/DeviceModules.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

SmallVector<Operation *> ptx::getDeviceModules(mlir::ModuleOp root) {
  SmallVector<Operation *> found;
  for (Operation &op : root.getOps()) {
    if (isa<gpu::GPUModuleOp, ptx::ModuleOp>(op))
      found.push_back(&op);
    else if (auto inner = dyn_cast<mlir::ModuleOp>(op))
      llvm::append_range(found, getDeviceModules(inner));
  }
  if (found.empty() &&
      !root->hasAttr(gpu::GPUDialect::getContainerModuleAttrName()))
    found.push_back(root);
  return found;
}

static StringRef getName(Operation *module) {
  auto name =
      module->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return name ? name.getValue() : "";
}

FailureOr<Operation *> ptx::findDeviceModule(mlir::ModuleOp root,
                                             StringRef name) {
  SmallVector<Operation *> all = getDeviceModules(root);
  auto matches = llvm::filter_to_vector(all, [&](Operation *module) {
    return name.empty() || getName(module) == name;
  });
  if (matches.size() == 1)
    return matches.front();

  InFlightDiagnostic error =
      emitError(matches.empty() ? root.getLoc() : matches[1]->getLoc());
  if (!matches.empty())
    error << "one run compiles one module of device code; this is a second. "
             "Pick one by its name with '--gpu-module'";
  else if (name.empty())
    error << "there is no module of device code";
  else
    error << "there is no module of device code named '" << name << "'";
  for (Operation *module : all)
    if (!getName(module).empty())
      error.attachNote(module->getLoc())
          << "this module is named '" << getName(module) << "'";
  return error;
}

InFlightDiagnostic ptx::emitBadName(Location loc, StringRef name) {
  return emitError(loc) << "PTX cannot spell the name '" << name
                        << "', and a symbol with linkage cannot be renamed; "
                           "use letters, digits, '_' and '$'";
}

/// LLVM renames the symbols that have no linkage.
static bool definesLinkedName(Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<LLVM::LLVMFuncOp, LLVM::GlobalOp, LLVM::AliasOp>([](auto symbol) {
        auto function = dyn_cast<LLVM::LLVMFuncOp>(*symbol);
        return !(function && function.isExternal()) &&
               !symbol.getSymName().starts_with("llvm.") &&
               symbol.getLinkage() != LLVM::Linkage::Internal &&
               symbol.getLinkage() != LLVM::Linkage::Private;
      })
      .Default(false);
}

/// The type of more than 64 bits on which the op does floating-point
/// arithmetic, if any. LLVM would stop with a fatal error that names no place.
static FloatType findWideArithmetic(Operation *op) {
  using namespace LLVM;
  if (!isa<FastmathFlagsInterface, FPExtOp, FPTruncOp, FPToSIOp, FPToUIOp,
           SIToFPOp, UIToFPOp>(op) ||
      isa<LLVM::CallOp, CopySignOp, FAbsOp, FNegOp, SelectOp>(op))
    return nullptr;
  for (Type type :
       llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
    if (auto element = dyn_cast<FloatType>(getElementTypeOrSelf(type));
        element && element.getWidth() > 64)
      return element;
  return nullptr;
}

/// Whether the op gives a new buffer in a space where it does not lie. LLVM
/// would use the address of the stack or the heap as one of that space.
static bool allocatesInWrongSpace(Operation *op) {
  auto isOutside = [&](ISA::StateSpace space) {
    auto type = dyn_cast<LLVM::LLVMPointerType>(op->getResult(0).getType());
    return type && type.getAddressSpace() != 0 &&
           type.getAddressSpace() != getAddressSpace(space);
  };
  if (isa<LLVM::AllocaOp>(op))
    return isOutside(ISA::StateSpace::Local);
  if (!isa<LLVM::AddrSpaceCastOp>(op))
    return false;
  auto call = op->getOperand(0).getDefiningOp<LLVM::CallOp>();
  return call && call.getCallee() == "malloc" &&
         isOutside(ISA::StateSpace::Global);
}

/// Checks what LLVM would not, of one op of its own dialect.
static LogicalResult checkLLVMOp(Operation *op) {
  if (definesLinkedName(op) && !isIdentifier(getName(op)))
    return emitBadName(op->getLoc(), getName(op));
  if (auto global = dyn_cast<LLVM::GlobalOp>(op);
      global && global.getValueOrNull() &&
      global.getAddrSpace() == getAddressSpace(ISA::StateSpace::Shared))
    return emitError(
        op->getLoc(),
        "a variable in shared memory cannot have an initial value");
  if (allocatesInWrongSpace(op))
    return emitError(op->getLoc(),
                     "cannot allocate in this memory space: the stack is local "
                     "memory, and the heap is global; for shared memory, use a "
                     "global or a 'workgroup' attribution");
  if (FloatType type = findWideArithmetic(op))
    return emitError(op->getLoc()) << "a GPU has no arithmetic on " << type;
  return success();
}

static void reportCast(UnrealizedConversionCastOp cast) {
  SmallVector<Type> types(cast.getOperandTypes());
  llvm::append_range(types, cast.getResultTypes());
  const Type *foreign = llvm::find_if_not(
      types, [](Type type) { return LLVM::isCompatibleType(type); });
  InFlightDiagnostic error =
      emitError(cast.getLoc(), "cannot lower this value");
  if (foreign != types.end())
    error << " of type " << *foreign;
  error << " to LLVM";
}

LogicalResult ptx::checkLowered(Operation *module,
                                function_ref<bool(Operation *)> mayRemain) {
  bool isValid = true, hasForeignOps = false;
  UnrealizedConversionCastOp firstCast;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == module)
      return WalkResult::advance();
    isValid &= succeeded(checkLLVMOp(op));
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op)) {
      firstCast = firstCast ? firstCast : cast;
      return WalkResult::advance();
    }
    if (isa_and_nonnull<LLVM::LLVMDialect, NVVM::NVVMDialect>(op->getDialect()))
      return WalkResult::advance();
    // The dialect of a downstream compiler may translate its own ops.
    if (isa_and_nonnull<LLVMTranslationDialectInterface>(op->getDialect()) &&
        !isa<gpu::GPUDialect, PTXDialect>(op->getDialect()))
      return WalkResult::advance();
    hasForeignOps = true;
    if (mayRemain && mayRemain(op))
      return WalkResult::advance();
    InFlightDiagnostic error = emitError(op->getLoc())
                               << "cannot lower '" << op->getName()
                               << "' to NVVM";
    if (op->getNumOperands() + op->getNumResults() > 0)
      error.attachNote() << "its type is "
                         << FunctionType::get(op->getContext(),
                                              op->getOperandTypes(),
                                              op->getResultTypes());
    isValid = false;
    return WalkResult::skip();
  });
  if (firstCast && !hasForeignOps) {
    reportCast(firstCast);
    return failure();
  }
  return success(isValid);
}
