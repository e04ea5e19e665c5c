//===- EliminateLoads.cpp - Removing redundant loads ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's CSE stops at any write. This pass keeps what is known of memory across
// the writes that cannot reach it.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "ptx/Dialect/PTX/Analysis/AddressAliasAnalysis.h"
#include "ptx/Dialect/PTX/Transforms/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"

#include <deque>

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXELIMINATELOADS
#include "ptx/Dialect/PTX/Transforms/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;

namespace {
/// A place that holds the bytes which an earlier access has moved.
struct Fact {
  MemoryLocation location;
  AccessLane lane;
};

/// The facts that hold at a point, oldest first.
using Facts = SmallVector<const Fact *, 0>;

/// Older facts are forgotten, so that the time stays linear.
constexpr size_t maxFacts = 128;

class LoadEliminator {
public:
  void visitRegions(Operation *op, const Facts &facts);

  unsigned numEliminated = 0;

private:
  void visitRegion(Region &region, const Facts &entryFacts);
  void visit(Operation *op, Facts &facts);
  LogicalResult replace(PlainAccess &load, const Facts &facts);
  void forgetWritten(Operation *op, Facts &facts);
  void learn(PlainAccess &access, Facts &facts);

  AddressAliasAnalysis aliases;
  std::deque<Fact> allFacts;
};
} // namespace

LogicalResult LoadEliminator::replace(PlainAccess &load, const Facts &facts) {
  // Programs poll memory with loads such as `ld.cg`, which bypass a cache.
  if (load.op.getBinding().variant->get("cop") != ISA::Modifier::None)
    return failure();
  SmallVector<const Fact *, 4> sources;
  for (const AccessLane &lane : load.lanes) {
    MemoryLocation location = MemoryLocation::of(load, lane);
    auto found = llvm::find_if(llvm::reverse(facts), [&](const Fact *fact) {
      return aliases.alias(fact->location, location).isMust() &&
             canSupply(fact->lane, lane, load);
    });
    if (found == facts.rend())
      return failure();
    sources.push_back(*found);
  }
  OpBuilder builder(load.op);
  for (auto [source, lane] : llvm::zip_equal(sources, load.lanes))
    lane.value.replaceAllUsesWith(
        createSuppliedValue(builder, source->lane, lane, load));
  load.op->erase();
  ++numEliminated;
  return success();
}

void LoadEliminator::forgetWritten(Operation *op, Facts &facts) {
  if (facts.empty())
    return;
  for (const MemoryLocation &written : Footprint::of(op).writes)
    llvm::erase_if(facts, [&](const Fact *fact) {
      return !aliases.alias(fact->location, written).isNo();
    });
}

void LoadEliminator::learn(PlainAccess &access, Facts &facts) {
  if (access.op.getGuard())
    return;
  for (const AccessLane &lane : access.lanes)
    if (lane.isKnown())
      facts.push_back(
          &allFacts.emplace_back(Fact{MemoryLocation::of(access, lane), lane}));
  if (facts.size() > maxFacts)
    facts.erase(facts.begin(), facts.end() - maxFacts);
}

void LoadEliminator::visit(Operation *op, Facts &facts) {
  std::optional<PlainAccess> access = PlainAccess::of(op);
  if (access && !access->isStore && succeeded(replace(*access, facts)))
    return;
  // What the op's regions never write holds in each of their iterations.
  forgetWritten(op, facts);
  bool inherits = isa<RegionBranchOpInterface>(op) &&
                  op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
                  !op->hasTrait<OpTrait::IsIsolatedFromAbove>();
  visitRegions(op, inherits ? facts : Facts());
  if (access)
    learn(*access, facts);
}

/// The facts that all predecessors have. The access behind such a fact lies on
/// every path, so its value dominates the block. A loop starts with none.
static Facts intersect(Block *block, const DenseMap<Block *, Facts> &atEnd) {
  std::optional<Facts> common;
  for (Block *predecessor : block->getPredecessors()) {
    auto found = atEnd.find(predecessor);
    if (found == atEnd.end())
      return {};
    if (!common)
      common = found->second;
    else
      llvm::erase_if(*common, [&](const Fact *fact) {
        return !llvm::is_contained(found->second, fact);
      });
  }
  return common.value_or(Facts());
}

void LoadEliminator::visitRegion(Region &region, const Facts &entryFacts) {
  DenseMap<Block *, Facts> atEnd;
  for (Block *block : llvm::ReversePostOrderTraversal(&region.front())) {
    Facts facts = block->isEntryBlock() ? entryFacts : intersect(block, atEnd);
    for (Operation &op : llvm::make_early_inc_range(*block))
      visit(&op, facts);
    atEnd[block] = std::move(facts);
  }
}

void LoadEliminator::visitRegions(Operation *op, const Facts &facts) {
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    if (mayHaveSSADominance(region))
      visitRegion(region, facts);
    else
      for (Operation &unordered : region.getOps())
        visitRegions(&unordered, Facts());
  }
}

namespace {
struct EliminateLoadsPass
    : ptx::impl::PTXEliminateLoadsBase<EliminateLoadsPass> {
  void runOnOperation() override {
    LoadEliminator eliminator;
    eliminator.visitRegions(getOperation(), Facts());
    numEliminated += eliminator.numEliminated;
    if (eliminator.numEliminated == 0)
      markAllAnalysesPreserved();
  }
};
} // namespace
