//===- Convergence.cpp - Keeping collectives apart ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Convergence.h"

#include "Simplify/Optimization.h"
#include "mlir/IR/DialectInterface.h"

#include <mutex>

using namespace mlir;
using namespace mlir::ptx;

namespace {
/// Knows which op each `ptx.identity` belongs to. Any other op that has the
/// attribute is a clone.
struct IdentityOwners : DialectInterface::Base<IdentityOwners> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(IdentityOwners)
  explicit IdentityOwners(Dialect *dialect) : Base(dialect) {}

  /// Whether `op` owns the identity, or is the first to ask for it.
  bool claim(DistinctAttr identity, Operation *op) {
    std::lock_guard<std::mutex> lock(mutex);
    return owners.try_emplace(identity, op).first->second == op;
  }

private:
  std::mutex mutex;
  /// The ops are only compared, and may be gone.
  DenseMap<DistinctAttr, Operation *> owners;
};
} // namespace

bool ptx::ensureIdentity(Operation *op) {
  auto *dialect = op->getContext()->getLoadedDialect<PTXDialect>();
  assert(dialect && "expected the ptx dialect to be loaded");
  auto *owners = dialect->getRegisteredInterface<IdentityOwners>();
  PTXDialect::IdentityAttrHelper attribute = dialect->getIdentityAttrHelper();
  if (DistinctAttr old = attribute.getAttr(op); old && owners->claim(old, op))
    return false;
  auto fresh = DistinctAttr::create(UnitAttr::get(op->getContext()));
  owners->claim(fresh, op);
  attribute.setAttr(op, fresh);
  return true;
}

/// Whether a block could take the value as an argument.
static bool canBePassed(Value value) {
  if (auto address = value.getDefiningOp<AddressOp>())
    return !address.getBase() || address.getMemRef() ||
           isValueType(address.getBase().getType());
  return !isa<RegisterType, VariableType, FunctionNameType, CalleesType>(
      value.getType());
}

bool ptx::keepNamedOperands(Operation *op) {
  // A terminator of this dialect has an identity, and so protects its block.
  return isInMergeableBlock(op) &&
         op->getBlock()->back().getDialect() != op->getDialect() &&
         !llvm::all_of(op->getOperands(), canBePassed) && ensureIdentity(op);
}

void ptx::addIdentityInterface(PTXDialect &dialect) {
  dialect.addInterfaces<IdentityOwners>();
}
