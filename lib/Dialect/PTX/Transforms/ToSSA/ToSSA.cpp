//===- ToSSA.cpp - From registers to values -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "mlir/IR/Threading.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::ptx;

Signature to_ssa::withValueParameters(const Signature &signature) {
  Signature converted = signature;
  converted.parameters.clear();
  for (Parameter parameter : signature.parameters) {
    auto type = dyn_cast<RegisterType>(parameter.type);
    if (type) {
      parameter.type = getValueType(type.getContext(), type.getDataType());
      parameter.lanes = type.getLanes();
    }
    converted.parameters.push_back(parameter);
    parameter.name = "";
    parameter.lanes = 1;
    converted.parameters.append(type ? type.getLanes() - 1 : 0, parameter);
  }
  return converted;
}

void to_ssa::dropText(Region &body, const DenseSet<StringAttr> &debugNames) {
  auto layoutName = StringAttr::get(body.getContext(),
                                    PTXDialect::LayoutAttrHelper::getNameStr());
  // Each open scope, and whether it declares something.
  SmallVector<std::pair<Operation *, bool>> scopes;
  for (Operation &op : llvm::make_early_inc_range(body.getOps())) {
    // The layout attribute would keep equal ops from being merged.
    if (!op.getRawDictionaryAttrs().empty())
      op.removeDiscardableAttr(layoutName);
    auto label = dyn_cast<LabelOp>(op);
    auto marker = dyn_cast<DeclaredHereOp>(op);
    if (isa<BranchTargetsOp>(op) ||
        (label && !debugNames.contains(label.getNameAttr())) ||
        (marker && isa<RegisterType>(marker.getDeclared().getType()))) {
      op.erase();
    } else if (auto branch = dyn_cast<BrxIdxOp>(op)) {
      branch.removeTableAttr();
    } else if (isa<ScopeBeginOp>(op)) {
      scopes.emplace_back(&op, false);
    } else if (isa<ScopeEndOp>(op) && !scopes.empty()) {
      if (auto [begin, declares] = scopes.pop_back_val(); !declares) {
        begin->erase();
        op.erase();
      }
    } else if (!scopes.empty() && isa<VarOp, DeclaredHereOp, CallPrototypeOp,
                                      CallTargetsOp, ForwardFuncOp>(op)) {
      scopes.back().second = true;
    }
  }
}

static DenseSet<StringAttr> getDebugNames(ptx::ModuleOp module) {
  DenseSet<StringAttr> names;
  for (auto section : module.getOps<SectionOp>()) {
    for (auto reference : section.getOps<DataRefOp>()) {
      names.insert(reference.getNameAttr());
      if (StringAttr minus = reference.getMinusAttr())
        names.insert(minus);
    }
  }
  return names;
}

static void convertSignature(Operation *op) {
  std::optional<Signature> signature = Signature::of(op);
  if (signature &&
      llvm::any_of(signature->parameters, [](const Parameter &parameter) {
        return isa<RegisterType>(parameter.type);
      }))
    setParameters(op, to_ssa::withValueParameters(*signature));
}

LogicalResult ptx::convertToSSA(ptx::ModuleOp module) {
  to_ssa::demoteGlobalRegisters(module);

  SymbolTable symbols(module);
  DenseSet<StringAttr> debugNames = getDebugNames(module);
  auto functions = llvm::filter_to_vector(
      module.getOps<FunctionOpInterface>(), [](FunctionOpInterface function) {
        return isa<FuncOp, KernelOp>(*function) && !function.isExternal();
      });
  auto convert = [&](FunctionOpInterface function) {
    Region &body = function.getFunctionBody();
    for (CallOp call : llvm::to_vector(body.getOps<CallOp>()))
      to_ssa::matchParameters(call,
                              *getCalleeSignature(call, [&](StringAttr name) {
                                return symbols.lookup(name);
                              }));
    to_ssa::dropText(body, debugNames);
    if (failed(to_ssa::convertBody(function)))
      return failure();
    body.walk([](Operation *op) {
      if (isa<CallPrototypeOp, ForwardFuncOp>(op))
        convertSignature(op);
    });
    return success();
  };
  if (failed(failableParallelForEach(module.getContext(), functions, convert)))
    return failure();

  // Signatures change last, since the parallel step reads those of callees.
  module.walk<WalkOrder::PreOrder>([](Operation *op) {
    convertSignature(op);
    return isa<FuncOp, KernelOp>(op) ? WalkResult::skip()
                                     : WalkResult::advance();
  });
  return success();
}
