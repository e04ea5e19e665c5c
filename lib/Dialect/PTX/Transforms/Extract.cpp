//===- Extract.cpp - Keeping one kernel of a module -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/Extract.h"

#include "ToRegisters/Steps.h"
#include "ptx/Dialect/PTX/Transforms/Passes.h"

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXEXTRACT
#include "ptx/Dialect/PTX/Transforms/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;

/// The symbol that a module-scope op declares or defines; null for an op such
/// as `ptx.file`.
static StringAttr getSubject(Operation *op) {
  if (auto alias = dyn_cast<AliasOp>(op))
    return alias.getAliasAttr().getAttr();
  if (isa<ForwardFuncOp, ForwardGlobalOp>(op))
    return op->getAttrOfType<StringAttr>("name");
  auto symbol = dyn_cast<SymbolOpInterface>(op);
  return symbol ? symbol.getNameAttr() : nullptr;
}

static SetVector<StringAttr> findNeeded(ptx::ModuleOp module, StringAttr root) {
  DenseMap<StringAttr, SmallVector<Operation *, 1>> declarations;
  for (Operation &op : *module.getBody())
    if (StringAttr name = getSubject(&op))
      declarations[name].push_back(&op);

  SetVector<StringAttr> needed;
  needed.insert(root);
  AttrTypeWalker walker;
  walker.addWalk(
      [&](SymbolRefAttr name) { needed.insert(name.getRootReference()); });
  for (size_t index = 0; index < needed.size(); ++index)
    for (Operation *declaration : declarations.lookup(needed[index]))
      declaration->walk([&](Operation *op) {
        walker.walk(op->getAttrDictionary());
        // A declaration in a body is exported, so its function must remain.
        if (auto forward = dyn_cast<ForwardFuncOp>(op))
          needed.insert(forward.getNameAttr());
      });
  return needed;
}

static LogicalResult reportMissing(ptx::ModuleOp module, StringRef name) {
  constexpr size_t maxNotes = 10;
  InFlightDiagnostic error = emitError(module.getLoc())
                             << "the module defines no kernel or function '"
                             << name << "'";
  size_t numNotes = 0;
  for (auto kernel : module.getOps<KernelOp>())
    if (!kernel.isExternal() && numNotes++ < maxNotes)
      error.attachNote(kernel.getLoc())
          << "it has the kernel '" << kernel.getName() << "'";
  return error;
}

LogicalResult ptx::extractFunction(ptx::ModuleOp module, StringRef name) {
  auto root = dyn_cast_or_null<FunctionOpInterface>(
      SymbolTable::lookupSymbolIn(module, name));
  if (!root || root.isExternal())
    return reportMissing(module, name);
  SetVector<StringAttr> needed = findNeeded(module, root.getNameAttr());
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (StringAttr subject = getSubject(&op);
        subject && !needed.contains(subject))
      op.erase();
  to_registers::clearDanglingReferences(module);
  return success();
}

namespace {
struct ExtractPass : ptx::impl::PTXExtractBase<ExtractPass> {
  using Base::Base;

  LogicalResult initializeOptions(
      StringRef options,
      function_ref<LogicalResult(const Twine &)> errorHandler) override {
    if (options.contains('='))
      return Base::initializeOptions(options, errorHandler);
    symbol = options.trim().str();
    return success();
  }

  LogicalResult extract() {
    auto modules = getOperation().getOps<ptx::ModuleOp>();
    if (symbol.empty())
      return emitError(getOperation().getLoc(),
                       "name what to keep, as in --ptx-extract=NAME");
    if (!llvm::hasSingleElement(modules))
      return emitError(getOperation().getLoc(),
                       "--ptx-extract needs exactly one 'ptx.module'");
    return extractFunction(*modules.begin(), symbol);
  }

  void runOnOperation() override {
    if (failed(extract()))
      signalPassFailure();
  }
};
} // namespace
