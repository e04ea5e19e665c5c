//===- Link.cpp - Merging modules -----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Linker/Link.h"

#include "Steps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::linker;

OwningOpRef<ptx::ModuleOp> ptx::linkModules(ArrayRef<ptx::ModuleOp> modules) {
  assert(!modules.empty() && "expected a module");
  SmallVector<OwningOpRef<ptx::ModuleOp>> owners;
  SmallVector<ptx::ModuleOp> copies;
  for (ptx::ModuleOp module : modules)
    copies.push_back(*owners.emplace_back(module.clone()));
  if (copies.size() == 1)
    return std::move(owners.front());

  renameClashes(copies);
  if (failed(reconcileForms(copies)) || failed(mergeHeaders(copies)))
    return nullptr;

  auto lostNames = llvm::map_to_vector(copies, getDeclaredNames);
  DenseSet<StringAttr> publicNames;
  for (ptx::ModuleOp module : copies)
    for (const PublicSymbol &symbol : PublicSymbol::collect(module))
      publicNames.insert(symbol.name);
  if (failed(resolveSymbols(copies)))
    return nullptr;
  for (auto [module, lost] : llvm::zip_equal(copies, lostNames)) {
    llvm::set_subtract(lost, getDeclaredNames(module));
    llvm::set_subtract(lost, publicNames);
  }
  mergeDebugInfo(copies, lostNames);

  Block::OpListType &ops = copies.front().getBody()->getOperations();
  for (ptx::ModuleOp module : llvm::drop_begin(copies))
    ops.splice(ops.end(), module.getBody()->getOperations());
  if (failed(verify(copies.front())))
    return nullptr;
  return std::move(owners.front());
}
