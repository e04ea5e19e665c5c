//===- Parameters.cpp - Adding a parameter to a function ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Utils/Editing.h"

using namespace mlir;
using namespace mlir::ptx;

/// The signature of a function or forward declaration, with one more parameter.
static Signature getExtendedSignature(Operation *op,
                                      const Parameter &parameter) {
  std::optional<Signature> signature = Signature::of(op);
  assert(signature && "expected the declaration of a function");
  signature->parameters.push_back(parameter);
  return std::move(*signature);
}

template <typename OpT>
static void extend(OpT op, const Parameter &parameter) {
  Signature signature = getExtendedSignature(op, parameter);
  op.setFunctionTypeAttr(TypeAttr::get(signature.getFunctionType()));
  op.setArgAttrsAttr(signature.getArgAttrs());
}

static LogicalResult checkUnused(FunctionOpInterface function) {
  if (auto uses = SymbolTable::getSymbolUses(function, function->getParentOp());
      uses && !uses->empty())
    return emitError(uses->begin()->getUser()->getLoc())
           << "cannot add a parameter to '" << function.getName()
           << "', which is used here";
  return success();
}

/// Changes the function alone, and only if it stays valid.
template <typename OpT>
static LogicalResult tryToExtend(RewriterBase &rewriter, OpT function,
                                 const Parameter &parameter) {
  typename OpT::Properties before = function.getProperties();
  Block &entry = function.getBody().front();
  rewriter.startOpModification(function);
  extend(function, parameter);
  entry.addArgument(parameter.type, function.getLoc());
  if (succeeded(function->getName().verifyInvariants(function))) {
    rewriter.finalizeOpModification(function);
    return success();
  }
  entry.eraseArgument(entry.getNumArguments() - 1);
  function.getProperties() = before;
  rewriter.cancelOpModification(function);
  return failure();
}

FailureOr<BlockArgument> ptx::addParameter(RewriterBase &rewriter,
                                           FunctionOpInterface function,
                                           const Parameter &parameter) {
  assert((isa<KernelOp, FuncOp>(*function)) && parameter.type &&
         !parameter.isResult && "expected an input of a PTX function");
  if (function.isExternal())
    return emitError(function.getLoc())
           << "cannot add a parameter to '" << function.getName()
           << "', which has no body";
  auto kernel = dyn_cast<KernelOp>(*function);
  if (kernel ? failed(tryToExtend(rewriter, kernel, parameter))
             : failed(checkUnused(function)) ||
                   failed(tryToExtend(rewriter, cast<FuncOp>(*function),
                                      parameter)))
    return failure();

  auto update = [&](ForwardFuncOp forward) {
    if (forward.getNameAttr() == function.getNameAttr())
      rewriter.modifyOpInPlace(forward, [&] { extend(forward, parameter); });
  };
  // Only a device function can be declared in a body.
  if (kernel)
    llvm::for_each(function->getBlock()->getOps<ForwardFuncOp>(), update);
  else
    function->getParentOp()->walk(update);
  return function.getArguments().back();
}
