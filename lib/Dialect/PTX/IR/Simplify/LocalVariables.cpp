//===- LocalVariables.cpp - Simplifying private variables -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An inlined call passes its `.param` arguments through `.local` variables.
// These patterns turn most of them into values.
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/Variables.h"
#include "llvm/ADT/MapVector.h"

#include <map>

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;
using ISA::Term;

/// Makes a `.param` variable `.local` once no call names it, as when the call
/// was in a dead block or had a guard that always fails.
static LogicalResult releaseParameter(VarOp variable,
                                      PatternRewriter &rewriter) {
  if (variable.getType().getSpace() != StateSpace::Param ||
      llvm::any_of(variable->getUsers(), llvm::IsaPred<CallOp, UnknownOp>))
    return failure();
  rewriter.modifyOpInPlace(variable, [&] { moveToLocal(variable); });
  return success();
}

/// Lets an address name the `.local` variable whose address a `mov` takes, as
/// compilers do for their frames. The variable may then become a value.
static LogicalResult addressVariableDirectly(AddressOp address,
                                             PatternRewriter &rewriter) {
  if (address.getType().getSpace() != StateSpace::Local ||
      !isBasePlusOffset(address))
    return failure();
  auto copy = address.getBase().getDefiningOp<InstructionOpInterface>();
  if (getPrimitive(copy) != ISA::Primitive::Copy ||
      copy->getNumOperands() != 1 ||
      getBitWidth(address.getBase().getType()) < 32)
    return failure();
  ArrayRef<Term> terms = copy.getSyntaxAttr().getTerms();
  auto variable = copy->getOperand(0).getDefiningOp<VarOp>();
  auto offset = static_cast<int64_t>(address.getOffset().value_or(0) +
                                     terms.back().value);
  if (!variable || variable.getType().getSpace() != StateSpace::Local ||
      terms.size() != 2 || terms.back().selector != ISA::Modifier::None ||
      !llvm::isInt<32>(offset))
    return failure();
  rewriter.replaceOpWithNewOp<AddressOp>(
      address, address.getType(), variable,
      offset ? rewriter.getI64IntegerAttr(offset) : IntegerAttr());
  return success();
}

std::optional<SmallVector<PlainAccess>> ptx::getAllAccesses(VarOp variable) {
  if (variable.getType().getSpace() != StateSpace::Local)
    return std::nullopt;
  SmallVector<PlainAccess> accesses;
  for (Operation *address : variable->getUsers()) {
    if (!isa<AddressOp, DeclaredHereOp>(address))
      return std::nullopt;
    for (Operation *user : address->getUsers()) {
      std::optional<PlainAccess> access = PlainAccess::of(user);
      if (!access || access->base != variable)
        return std::nullopt;
      accesses.push_back(std::move(*access));
    }
  }
  return accesses;
}

namespace {
/// The lanes that a block has stored so far, by offset.
class Contents {
public:
  void store(PlainAccess &access);
  /// Replaces the load, if all that it reads is known.
  LogicalResult forward(PlainAccess &load, PatternRewriter &rewriter);

private:
  std::map<int64_t, AccessLane> lanes;
};
} // namespace

void Contents::store(PlainAccess &access) {
  for (const AccessLane &lane : access.lanes) {
    auto first = lanes.lower_bound(lane.offset);
    if (first != lanes.begin() &&
        std::prev(first)->first + std::prev(first)->second.size > lane.offset)
      --first;
    lanes.erase(first, lanes.lower_bound(lane.offset + lane.size));
    if (!access.op.getGuard())
      lanes[lane.offset] = lane;
  }
}

LogicalResult Contents::forward(PlainAccess &load, PatternRewriter &rewriter) {
  if (load.op.getGuard() ||
      !llvm::all_of(load.lanes, [&](const AccessLane &lane) {
        auto found = lanes.find(lane.offset);
        return found != lanes.end() && canSupply(found->second, lane, load);
      }))
    return failure();
  rewriter.setInsertionPoint(load.op);
  SmallVector<Value, 4> values;
  for (const AccessLane &lane : load.lanes)
    values.push_back(
        createSuppliedValue(rewriter, lanes[lane.offset], lane, load));
  rewriter.replaceOp(load.op, values);
  return success();
}

/// If only ordinary accesses reach a `.local` variable, loads take what their
/// block has stored, and the stores go once there is no load.
static LogicalResult forwardStores(VarOp variable, PatternRewriter &rewriter) {
  std::optional<SmallVector<PlainAccess>> accesses = getAllAccesses(variable);
  if (!accesses)
    return failure();
  llvm::MapVector<Block *, SmallVector<Operation *, 2>> blocks;
  for (PlainAccess &access : *accesses) {
    if (access.op->getParentOp() != variable->getParentOp())
      return failure();
    blocks[access.op->getBlock()].push_back(access.op);
  }

  bool hasChanged = false, isRead = false;
  SmallVector<Operation *> stores;
  for (auto &[block, ops] : blocks) {
    llvm::sort(ops, std::mem_fn(&Operation::isBeforeInBlock));
    Contents contents;
    for (Operation *op : ops) {
      // A store is read anew, since its value may have been a replaced load.
      PlainAccess access = PlainAccess::get(op);
      if (access.isStore) {
        contents.store(access);
        stores.push_back(op);
      } else if (succeeded(contents.forward(access, rewriter))) {
        hasChanged = true;
      } else {
        isRead = true;
      }
    }
  }
  if (isRead)
    return success(hasChanged);
  for (Operation *store : stores)
    rewriter.eraseOp(store);
  return success(hasChanged || !stores.empty());
}

void ptx::populateVariablePatterns(RewritePatternSet &patterns) {
  patterns.add(releaseParameter);
  patterns.add(addressVariableDirectly);
  patterns.add(forwardStores);
}
