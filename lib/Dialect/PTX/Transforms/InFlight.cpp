//===- InFlight.cpp - Keeps copies away from results in flight ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ties, block arguments and copies link the values that an allocator tries to
// keep in one register. Linked values form a web. If no two values of a web are
// live at once, it gets one register and needs nothing. Otherwise its values in
// flight are cut off from the rest.
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/InFlight.h"

#include "Rewriting.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;

namespace {
/// `destination` starts out in the register of `source`.
struct Link {
  OpOperand *source;
  Value destination;
};

class Webs {
public:
  Webs(ArrayRef<Link> links, const AsyncAnalysis &analysis);

  /// One value that stands for the web, or null if none of it is in flight.
  Value getLeader(Value value) const { return leaders.lookup(value); }
  /// Finds the webs that have two values live at once.
  void findConflicts(Region &body);
  bool hasConflict(Value value) const {
    return conflicts.contains(getLeader(value));
  }

private:
  /// The web whose register holds the value, or null. A part of a vector stays
  /// in the vector's registers.
  Value getHolder(Value value) const;
  void findConflicts(Block &block, const Liveness &liveness);

  /// For the values of those webs that have one in flight.
  DenseMap<Value, Value> leaders;
  DenseSet<Value> conflicts;
};
} // namespace

/// Such a value is made anew for each use, and so competes for no register.
static bool isConstant(Value value) {
  while (auto op = value.getDefiningOp<InstructionOpInterface>()) {
    if (op.getOpcode() != ISA::Opcode::Mov || op.getGuard())
      return false;
    value = getCopySource(op);
    if (!value)
      return op->getNumOperands() == 0 &&
             op.getSyntaxAttr().getTerms().back().isLiteral();
  }
  return matchPattern(value, m_Constant()) || value.getDefiningOp<UndefOp>();
}

static void forEachLink(Region &body,
                        function_ref<void(OpOperand &, Value)> add) {
  body.walk([&](Operation *op) {
    if (auto branch = dyn_cast<BranchOpInterface>(op))
      for (OpOperand &passed : op->getOpOperands())
        if (std::optional<BlockArgument> argument =
                branch.getSuccessorBlockArgument(passed.getOperandNumber()))
          add(passed, *argument);
    auto instruction = dyn_cast<InstructionOpInterface>(op);
    if (!instruction || op->getNumResults() == 0)
      return;
    for (const Tie &tie : getTies(instruction))
      add(*tie.operand, tie.result);
    if (getCopySource(instruction) && !instruction.getGuard())
      add(op->getOpOperand(0), op->getResult(0));
  });
}

static SmallVector<Link> findLinks(Region &body) {
  SmallVector<Link> links;
  forEachLink(body, [&](OpOperand &source, Value destination) {
    if (!isConstant(source.get()))
      links.push_back({&source, destination});
  });
  return links;
}

Webs::Webs(ArrayRef<Link> links, const AsyncAnalysis &analysis) {
  llvm::EquivalenceClasses<Value> classes;
  for (auto [source, destination] : links)
    classes.unionSets(source->get(), destination);
  for (auto [source, destination] : links) {
    if (leaders.contains(destination) ||
        !(analysis.mayBeInFlight(source->get()) ||
          analysis.mayBeInFlight(destination)))
      continue;
    Value leader = classes.getLeaderValue(destination);
    for (Value member : classes.members(leader))
      leaders[member] = leader;
  }
}

Value Webs::getHolder(Value value) const {
  Operation *op = value.getDefiningOp();
  if (!leaders.contains(value) && op && op->getNumOperands() > 0 &&
      !isa<InstructionOpInterface>(op) &&
      isWideVectorType(op->getOperand(0).getType()) &&
      !isWideVectorType(value.getType()))
    value = op->getOperand(0);
  return leaders.lookup(value);
}

void Webs::findConflicts(Block &block, const Liveness &liveness) {
  DenseMap<Value, SmallPtrSet<Value, 2>> liveByWeb;
  auto use = [&](Value value) {
    if (Value web = getHolder(value))
      liveByWeb[web].insert(value);
  };
  auto define = [&](Value value) {
    Value web = getHolder(value);
    if (!web)
      return;
    SmallPtrSetImpl<Value> &live = liveByWeb[web];
    live.erase(value);
    if (!live.empty() && leaders.contains(value))
      conflicts.insert(web);
  };
  llvm::for_each(liveness.getLiveOut(&block), use);
  for (Operation &op : llvm::reverse(block)) {
    llvm::for_each(op.getResults(), define);
    llvm::for_each(op.getOperands(), use);
  }
  llvm::for_each(block.getArguments(), define);
}

void Webs::findConflicts(Region &body) {
  if (leaders.empty())
    return;
  Liveness liveness(body.getParentOp());
  body.walk([&](Block *block) { findConflicts(*block, liveness); });
}

static Value copyRegisters(OpBuilder &builder, Location loc, Value value,
                           CopyBuilder createCopy) {
  unsigned count = countDefaultRegisters(value.getType());
  if (count <= 1)
    return createCopy(builder, loc, value);
  SmallVector<Value> parts;
  for (Value part : UnpackOp::create(builder, loc, value, count).getParts())
    parts.push_back(createCopy(builder, loc, part));
  return PackOp::create(builder, loc, value.getType(), parts);
}

/// LLVM keeps equal constants in one register, where they compete like other
/// values. So a web gets its own copy of them, unless it has no block argument.
static void copyConstants(Region &body, const Webs &webs,
                          CopyBuilder createCopy) {
  DenseSet<Value> merging;
  SmallVector<std::pair<OpOperand *, Value>> constants;
  forEachLink(body, [&](OpOperand &source, Value destination) {
    Value web = webs.getLeader(destination);
    if (web && isa<BlockArgument>(destination))
      merging.insert(web);
    if (web && isConstant(source.get()))
      constants.emplace_back(&source, web);
  });
  // A branch may pass one constant to the same web in both of its successors.
  DenseMap<std::tuple<Operation *, Value, Value>, Value> copies;
  for (auto [source, web] : constants) {
    if (!merging.contains(web))
      continue;
    OpBuilder builder(source->getOwner());
    Value &copy = copies[{source->getOwner(), web, source->get()}];
    if (!copy)
      copy = copyRegisters(builder, source->getOwner()->getLoc(), source->get(),
                           createCopy);
    source->set(copy);
  }
}

/// Where a value that goes into flight is best copied: before its fences, which
/// must follow the writes to its register.
static OpOperand *findEntry(OpOperand *operand) {
  Value value = operand->get();
  auto fence = value.getDefiningOp<InstructionOpInterface>();
  if (value.hasOneUse() && mayHaveEffect(fence, Effects::FencesRegisters))
    for (const Tie &tie : getTies(fence))
      if (tie.result == value)
        return findEntry(tie.operand);
  return operand;
}

static bool isStart(Operation &op) {
  return mayHaveEffect(dyn_cast<InstructionOpInterface>(op),
                       Effects::AsyncResult);
}

/// Whether `op` waits for all groups of the family of `start`.
static bool isFullWait(Operation &op, InstructionOpInterface start) {
  auto getFamily = [](InstructionOpInterface instruction) {
    return ISA::Instruction::get(instruction.getOpcode()).asyncFamily;
  };
  auto wait = dyn_cast<InstructionOpInterface>(op);
  if (!mayHaveEffect(wait, Effects::AwaitsResults) || wait.getGuard() ||
      getFamily(wait) != getFamily(start))
    return false;
  ArrayRef<ISA::Term> count = wait.getSyntaxAttr().getTerms();
  return count.empty() || count.front().value == 0;
}

/// Whether one of the values may be defined anew between `start` and its wait.
static bool isRedefinedInFlight(InstructionOpInterface start,
                                const DenseSet<Value> &values) {
  auto defines = [&](ValueRange defined) {
    return llvm::any_of(defined, [&](Value v) { return values.contains(v); });
  };
  SetVector<Operation *> entries;
  entries.insert(start->getNextNode());
  for (size_t i = 0; i < entries.size(); ++i) {
    for (Operation *op = entries[i]; op && !isFullWait(*op, start);
         op = op->getNextNode()) {
      if (defines(op->getResults()))
        return true;
      for (Block *successor : op->getSuccessors()) {
        if (defines(successor->getArguments()))
          return true;
        entries.insert(&successor->front());
      }
      // The end of a region of a loop leads to all that the loop defines.
      Operation *parent = op->getParentOp();
      if (!op->getNextNode() && !isa<FunctionOpInterface>(parent)) {
        if (isa<LoopLikeOpInterface>(parent) &&
            llvm::any_of(values, [&](Value value) {
              return parent->isAncestor(value.getParentBlock()->getParentOp());
            }))
          return true;
        entries.insert(parent->getNextNode());
      }
    }
  }
  return false;
}

/// In a loop, the next value of an operand may be written to its register while
/// the last is still being read. Such an operand gets registers of its own.
static void copyOperandsReadInFlight(Region &body, CopyBuilder createCopy) {
  llvm::EquivalenceClasses<Value> webs;
  DenseSet<Value> renamed;
  forEachLink(body, [&](OpOperand &source, Value destination) {
    webs.unionSets(source.get(), destination);
    if (!isStart(*source.getOwner()))
      renamed.insert(destination);
  });
  // A web with one origin holds the same bits under all of its names.
  auto findOverwriters = [&](Value value) {
    webs.insert(value);
    DenseSet<Value> members(llvm::from_range, webs.members(value));
    DenseSet<Value> origins = llvm::set_difference(members, renamed);
    return origins.size() > 1 ? members : origins;
  };
  body.walk([&](InstructionOpInterface op) {
    if (!isStart(*op))
      return;
    for (OpOperand *operand : AsyncAnalysis::getOperandsReadInFlight(op)) {
      if (!isRedefinedInFlight(op, findOverwriters(operand->get())))
        continue;
      OpOperand *entry = findEntry(operand);
      if (entry->getOwner()->getBlock() != op->getBlock())
        entry = operand;
      OpBuilder builder(entry->getOwner());
      entry->set(copyRegisters(builder, op.getLoc(), entry->get(), createCopy));
    }
  });
}

/// The blocks of `body` from whose end an asynchronous start may be reached.
static DenseSet<Block *> findBlocksBeforeStarts(Region &body) {
  SmallVector<Block *> worklist;
  body.walk([&](Operation *op) {
    if (isStart(*op))
      worklist.push_back(body.findAncestorBlockInRegion(*op->getBlock()));
  });
  DenseSet<Block *> blocks;
  while (!worklist.empty())
    for (Block *predecessor : worklist.pop_back_val()->getPredecessors())
      if (blocks.insert(predecessor).second)
        worklist.push_back(predecessor);
  return blocks;
}

/// LLVM may sink an op without effects below the next start, and must then keep
/// its operand in a second register. So such an op reads a copy, which stays.
static void copyForMovableUsers(Region &body, ArrayRef<Link> links,
                                const Webs &webs, const AsyncAnalysis &analysis,
                                CopyBuilder createCopy) {
  DenseSet<Block *> beforeStarts = findBlocksBeforeStarts(body);
  auto precedesStart = [&](Operation *op) {
    return op->getParentRegion() != &body ||
           beforeStarts.contains(op->getBlock()) ||
           std::any_of(op->getIterator(), op->getBlock()->end(), isStart);
  };
  DenseSet<OpOperand *> linked;
  SetVector<Value> values;
  for (auto [source, destination] : links) {
    linked.insert(source);
    if (webs.getLeader(destination) && !analysis.mayBeInFlight(destination))
      values.insert(destination);
  }
  for (Value value : values) {
    for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
      Operation *user = use.getOwner();
      if (linked.contains(&use) || user->hasTrait<OpTrait::IsTerminator>() ||
          !isMemoryEffectFree(user) || !precedesStart(user))
        continue;
      OpBuilder builder(user);
      use.set(copyRegisters(builder, user->getLoc(), value, createCopy));
    }
  }
}

/// The operand that passes the same on from a block on the edge of `passed`.
/// `made` has the blocks of this kind that exist already.
static OpOperand *moveToOwnBlock(OpOperand *passed, DenseSet<Block *> &made,
                                 BranchBuilder createBranch) {
  auto branch = cast<BranchOpInterface>(passed->getOwner());
  unsigned number = passed->getOperandNumber();
  BlockArgument argument = *branch.getSuccessorBlockArgument(number);
  Block *block = argument.getOwner();
  if (!made.contains(block)) {
    unsigned edge = 0;
    while (!llvm::is_contained(
        llvm::make_pointer_range(
            branch.getSuccessorOperands(edge).getMutableForwardedOperands()),
        passed))
      ++edge;
    OpBuilder builder(branch.getContext());
    Block *target = std::exchange(
        block, builder.createBlock(
                   block, block->getArgumentTypes(),
                   SmallVector(block->getNumArguments(), branch.getLoc())));
    createBranch(builder, branch, target, block->getArguments());
    branch->setSuccessor(block, edge);
    made.insert(block);
  }
  return &block->getTerminator()->getOpOperand(argument.getArgNumber());
}

void ptx::pinValuesInFlight(Region &body, const AsyncAnalysis &analysis,
                            CopyBuilder createCopy) {
  if (analysis.getWaits().empty())
    return;
  SmallVector<Link> links = findLinks(body);
  Webs webs(links, analysis);
  copyForMovableUsers(body, links, webs, analysis, createCopy);
  copyConstants(body, webs, createCopy);
}

void ptx::isolateValuesInFlight(Region &body, const AsyncAnalysis &analysis,
                                CopyBuilder createCopy,
                                BranchBuilder createBranch) {
  if (analysis.getWaits().empty())
    return;
  copyOperandsReadInFlight(body, createCopy);
  SmallVector<Link> links = findLinks(body);
  Webs webs(links, analysis);
  webs.findConflicts(body);

  SmallVector<OpOperand *> entries;
  SmallVector<Value> awaited;
  for (auto [source, destination] : links) {
    bool wasInFlight = analysis.mayBeInFlight(source->get());
    if (!webs.hasConflict(destination) ||
        wasInFlight == analysis.mayBeInFlight(destination))
      continue;
    if (!wasInFlight)
      entries.push_back(findEntry(source));
    else if (isa<OpResult>(destination) && !destination.use_empty())
      awaited.push_back(destination);
  }

  OpBuilder builder(body.getContext());
  for (Value value : awaited) {
    auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
    builder.setInsertionPointAfterValue(value);
    Value copy = copyRegisters(builder, value.getLoc(), value, createCopy);
    for (OpOperand *use : uses)
      use->set(copy);
  }
  DenseSet<Block *> edgeBlocks;
  for (OpOperand *entry : entries) {
    if (createBranch && entry->getOwner()->getNumSuccessors() > 1)
      entry = moveToOwnBlock(entry, edgeBlocks, createBranch);
    builder.setInsertionPoint(entry->getOwner());
    entry->set(copyRegisters(builder, entry->getOwner()->getLoc(), entry->get(),
                             createCopy));
  }
}
