//===- Coalescer.cpp - Which values share a register ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Coalescer.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_registers;
using ISA::Effects;

SmallVector<Tie, 2> to_registers::getCopiedTies(InstructionOpInterface op) {
  if (op->getNumResults() == 0 || mayHaveEffect(op, Effects::AwaitsResults))
    return {};
  return getTies(op);
}

DenseMap<Value, Value> to_registers::getTiedResults(ArrayRef<Tie> ties) {
  DenseMap<Value, Value> results;
  for (const Tie &tie : ties)
    results.try_emplace(tie.operand->get(), tie.result);
  return results;
}

Value to_registers::getValueRead(Value operand,
                                 const DenseMap<Value, Value> &tiedResults) {
  if (auto address = operand.getDefiningOp<AddressOp>())
    operand = address.getBase();
  return operand ? tiedResults.lookup_or(operand, operand) : operand;
}

Coalescer::Coalescer(Region &body) {
  AsyncAnalysis analysis(body.getParentOp());
  SmallVector<std::pair<unsigned, unsigned>> wishes =
      findWishes(body, analysis);
  findUses(body, analysis);
  LiveBlocks liveBlocks(body);
  for (Member &member : members)
    computeRange(member, liveBlocks);
  for (auto [first, second] : wishes)
    tryToJoin(find(first), find(second));
}

/// The pairs that would best share a register, the most important first.
SmallVector<std::pair<unsigned, unsigned>>
Coalescer::findWishes(Region &body, const AsyncAnalysis &analysis) {
  SmallVector<std::pair<unsigned, unsigned>> inFlight, asyncTies, others,
      arguments, copies;
  auto add = [&](Value value) {
    auto [entry, isNew] = indices.try_emplace(value, members.size());
    if (isNew)
      members.push_back({value, entry->second, 0, {}, {}});
    return entry->second;
  };
  auto wish = [&](auto &list, Value destination, Value source) {
    // A copy that follows a wait reads the value that was in flight.
    if (isValueType(source.getType()) && !source.getDefiningOp<UndefOp>() &&
        !getConstantBits(source))
      (analysis.mayBeInFlight(source) && &list != &copies ? inFlight : list)
          .push_back({add(destination), add(source)});
  };
  for (Operation &op : body.getOps()) {
    if (op.hasSuccessors())
      for (auto [block, passed] :
           llvm::zip(op.getSuccessors(), getAllSuccessorOperands(&op)))
        for (auto [argument, value] : llvm::zip(block->getArguments(), passed))
          wish(arguments, argument, value);
    auto instruction = dyn_cast<InstructionOpInterface>(op);
    if (!instruction || op.getNumResults() == 0)
      continue;
    bool isAsync = mayHaveEffect(instruction, Effects::AsyncResult |
                                                  Effects::FencesRegisters);
    for (const Tie &tie : getCopiedTies(instruction))
      wish(isAsync ? asyncTies : others, tie.result, tie.operand->get());
    if (Value source = getCopySource(instruction);
        source && !instruction.getGuard())
      wish(copies, op.getResult(0), source);
  }
  return llvm::to_vector(llvm::concat<std::pair<unsigned, unsigned>>(
      inFlight, asyncTies, others, arguments, copies));
}

Coalescer::Member *Coalescer::lookup(Value value) {
  auto found = indices.find(value);
  return found == indices.end() ? nullptr : &members[found->second];
}

void Coalescer::findUses(Region &body, const AsyncAnalysis &inFlight) {
  DominanceInfo dominance;
  Position position = 0;
  auto define = [&](Value value, Position at) {
    if (Member *member = lookup(value))
      member->definition = at;
  };
  for (Block &block : body) {
    auto use = [&](Value value, Position end) {
      if (Member *member = lookup(value))
        member->uses.emplace_back(blockStarts.size() - 1, end);
    };
    Position start = blockStarts.emplace_back(position++);
    startOfBlock[&block] = start;
    for (Value argument : block.getArguments())
      define(argument, start);
    for (auto op : block.getOps<InstructionOpInterface>()) {
      for (Value result : op->getResults())
        define(result, position + Write);
      SmallVector<Tie, 2> ties = getCopiedTies(op);
      for (const Tie &tie : ties) {
        use(tie.operand->get(), position + Copy);
        define(tie.result, position + Copy);
        use(tie.result, position + Write + 1);
      }
      DenseMap<Value, Value> tiedResults = getTiedResults(ties);
      for (Value input :
           op->getOperands().take_front(op.getSyntaxAttr().getNumInputs()))
        use(getValueRead(input, tiedResults), position + Read + 1);
      if (Value guard = op.getGuard())
        use(getValueRead(guard, tiedResults), position + Read + 1);
      // Registers stay in use until the wait that completes their instruction.
      if (mayHaveEffect(op, Effects::AwaitsResults)) {
        SetVector<Value> kept = inFlight.getValuesToKeep(op, dominance);
        kept.insert_range(op.getImplicitOperands());
        for (Value value : kept)
          use(value, position + Read + 1);
      }
      position += NumPhases;
    }
    for (OperandRange passed : getAllSuccessorOperands(block.getTerminator()))
      for (Value value : passed)
        use(value, position);
  }
  blockStarts.push_back(position);
}

void Coalescer::computeRange(Member &member, const LiveBlocks &liveBlocks) {
  Position definition = member.definition;
  unsigned home =
      llvm::upper_bound(blockStarts, definition) - blockStarts.begin() - 1;
  SmallVector<std::pair<Position, Position>> intervals = {
      {definition, definition + 1}};
  SmallVector<unsigned> readers;
  for (auto [block, end] : member.uses) {
    bool isDefinedAbove = block == home && definition < end;
    intervals.emplace_back(isDefinedAbove ? definition : blockStarts[block],
                           end);
    if (!isDefinedAbove && (readers.empty() || readers.back() != block))
      readers.push_back(block);
  }
  if (!readers.empty())
    liveBlocks.find(home, readers, [&](unsigned first, unsigned last) {
      intervals.emplace_back(first == home ? definition : blockStarts[first],
                             blockStarts[last + 1]);
    });
  llvm::sort(intervals);
  for (auto [start, end] : intervals) {
    auto last = member.range.rbegin();
    if (last != member.range.rend() && start <= last->second)
      last->second = std::max(last->second, end);
    else
      member.range.emplace_hint(member.range.end(), start, end);
  }
}

void Coalescer::tryToJoin(unsigned first, unsigned second) {
  if (first == second)
    return;
  if (members[first].range.size() < members[second].range.size())
    std::swap(first, second);
  LiveRange &large = members[first].range, &small = members[second].range;
  for (auto [start, end] : small)
    if (auto next = large.lower_bound(end);
        next != large.begin() && std::prev(next)->second > start)
      return;
  large.merge(small);
  members[second].parent = first;
}

unsigned Coalescer::find(unsigned member) {
  while (members[member].parent != member)
    member = members[member].parent = members[members[member].parent].parent;
  return member;
}

Value Coalescer::getLeader(Value value) {
  Member *member = lookup(value);
  return member ? members[find(member->parent)].value : value;
}

bool Coalescer::mayBeLiveAt(Value value, Block *block) {
  Member *member = lookup(value);
  if (!member)
    return true;
  const LiveRange &range = members[find(member->parent)].range;
  Position start = startOfBlock.at(block);
  auto next = range.upper_bound(start);
  return next != range.begin() && std::prev(next)->second > start;
}
