//===- MemoryBehaviors.cpp - Loads, stores, atomics and copies ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Behaviors.h"

namespace mlir::ptx::interpreter {

namespace {
/// How the words of an operand lie in memory.
struct Layout {
  explicit Layout(ModifierReader &modifiers)
      : type(modifiers.takeType("t")),
        wordSize(std::min(ISA::getBitWidth(type) / 8, 8U)),
        size(ISA::getBitWidth(type) / 8 * modifiers.takeCount("vec")) {
    skipAccessModifiers(modifiers);
  }

  DataType type;
  unsigned wordSize, size;
};
} // namespace

static Behavior decodeLoad(ModifierReader &modifiers) {
  Layout layout(modifiers);
  semantics::IntegerFormat format{
      8 * layout.wordSize, ISA::getKind(layout.type) == ISA::TypeKind::Signed};
  bool polls = modifiers.getVariant().hasEffect(ISA::Effects::Volatile);
  return makeForEachLane([=](Warp &warp, const Instruction &load,
                             unsigned lane) {
    const Operand &address = load.operands[1];
    Word start = warp.getAddress(address, lane);
    // An element that is `_` is not read, and need not exist.
    ArrayRef<RowIndex> rows = load.operands[0].rows;
    while (!rows.empty() && rows.back() == SinkRow)
      rows = rows.drop_back();
    const uint8_t *bytes =
        warp.access(lane, address.space, start, rows.size() * layout.wordSize,
                    Access::Read, layout.size);
    if (!bytes)
      return;
    for (RowIndex row : rows) {
      warp.at(row, lane) = format.extend(readBytes(bytes, layout.wordSize));
      bytes += layout.wordSize;
    }
    if (polls)
      warp.notePoll();
  });
}

static Behavior decodeStore(ModifierReader &modifiers) {
  Layout layout(modifiers);
  return makeForEachLane(
      [=](Warp &warp, const Instruction &store, unsigned lane) {
        uint8_t *bytes =
            warp.access(lane, store.operands[0], layout.size, Access::Write);
        if (!bytes)
          return;
        for (RowIndex row : store.operands[1].rows) {
          if (row != SinkRow)
            writeBytes(bytes, layout.wordSize, warp.at(row, lane));
          bytes += layout.wordSize;
        }
      });
}

namespace {
/// `atom` and `red`.
class Atomic {
public:
  Atomic(Opcode opcode, ModifierReader &modifiers)
      : layout(modifiers), hasResult(opcode == Opcode::Atom),
        compares(modifiers.take("cas")) {
    // Only a single in global memory is flushed.
    bool flushes = !modifiers.take("noftz") && layout.type == DataType::F32;
    DataType word = layout.type == DataType::B128 ? DataType::B64 : layout.type;
    inShared = semantics::decodeCombiner(modifiers, word, false);
    inGlobal = semantics::decodeCombiner(modifiers, word, flushes);
  }

  void operator()(Warp &warp, const Instruction &atomic, unsigned lane) const {
    ArrayRef<Operand> operands =
        ArrayRef(atomic.operands).drop_front(hasResult);
    StateSpace space = operands[0].space;
    if (space == StateSpace::Generic)
      space = getSpaceOf(warp.getAddress(operands[0], lane));
    if (space != StateSpace::Global && space != StateSpace::Shared)
      return warp.fail(lane, "an atomic needs global or shared memory; found " +
                                 ISA::getName(space));
    uint8_t *bytes =
        warp.access(lane, operands[0], layout.size, Access::Update);
    if (!bytes)
      return;

    unsigned count = layout.size / layout.wordSize, width = 8 * layout.wordSize;
    std::array<Word, 8> old{};
    auto getSource = [&](unsigned operand, unsigned i) {
      return lowBits(warp.at(operands[operand].rows[i], lane), width);
    };
    bool isEqual = true, changed = false;
    for (size_t i = 0; i < count; ++i) {
      old[i] = readBytes(bytes + i * layout.wordSize, layout.wordSize);
      isEqual &= old[i] == getSource(1, i);
    }
    const auto &combine = space == StateSpace::Global ? inGlobal : inShared;
    for (size_t i = 0; i < count && (!compares || isEqual); ++i) {
      Word next = compares ? getSource(2, i) : combine(old[i], getSource(1, i));
      changed |= lowBits(next, width) != old[i];
      writeBytes(bytes + i * layout.wordSize, layout.wordSize, next);
    }
    if (hasResult)
      for (auto [row, word] : llvm::zip(atomic.operands[0].rows, old))
        warp.at(row, lane) = word;
    if (changed)
      ++warp.machine.events;
    else
      warp.notePoll();
  }

private:
  Layout layout;
  bool hasResult, compares;
  semantics::Combiner inShared, inGlobal;
};
} // namespace

static Behavior decodeAsyncCopy(ModifierReader &modifiers) {
  skipAccessModifiers(modifiers);
  bool hasPredicate = llvm::is_contained(
      modifiers.getVariant().getOperands()[3].types, DataType::Pred);
  return makeForEachLane([=](Warp &warp, const Instruction &copy,
                             unsigned lane) {
    const Operand &from = copy.operands[1], &limit = copy.operands[3];
    uint32_t size = warp.at(copy.operands[2], lane), filled = size;
    if (hasPredicate)
      filled = warp.at(limit, lane) & 1 ? 0 : size;
    else if (!limit.rows.empty())
      filled = warp.at(limit, lane);
    if (filled > size)
      return warp.fail(lane, "the source size " + Twine(filled) +
                                 " is more than the copy size " + Twine(size));

    Thread &thread = warp.threads[lane];
    PendingCopy pending{
        warp.access(lane, copy.operands[0], size, Access::Write),
        {},
        size,
        thread.committedGroups};
    if (filled != 0)
      if (const uint8_t *bytes =
              warp.access(lane, from.space, warp.getAddress(from, lane), filled,
                          Access::Read, size))
        std::copy_n(bytes, filled, pending.bytes.begin());
    if (warp.machine.fault)
      return;
    // A copy may finish at any time, so this bounds the memory that they take.
    constexpr size_t maxPendingCopies = 4096;
    if (thread.copies.size() == maxPendingCopies)
      warp.finishCopies(lane);
    thread.copies.push_back(pending);
  });
}

static StateSpace takeWindow(ModifierReader &modifiers) {
  skipAccessModifiers(modifiers);
  return ISA::getStateSpace(modifiers.getVariant().get("space"))
      .value_or(StateSpace::Global);
}

static Behavior decodeAddressConversion(ModifierReader &modifiers) {
  unsigned width = ISA::getBitWidth(modifiers.takeType("t"));
  Word base = getWindowBase(takeWindow(modifiers));
  if (modifiers.take("to"))
    return makeUnary([=](Word address) { return address - base; });
  return makeUnary(
      [=](Word address) { return lowBits(address, base ? 32 : width) + base; });
}

static void allocateOnStack(Warp &warp, const Instruction &alloca,
                            unsigned lane, unsigned width) {
  const Operand &alignment = alloca.operands[2];
  if (auto address = warp.growStack(
          lane, lowBits(warp.at(alloca.operands[1], lane), width),
          std::max<Word>(alignment.rows.empty() ? 0 : warp.at(alignment, lane),
                         8)))
    warp.at(alloca.operands[0], lane) = *address;
}

static void restoreStack(Warp &warp, const Instruction &restore,
                         unsigned lane) {
  std::vector<uint8_t> &stack = warp.threads[lane].stack;
  Word size = uint32_t(warp.at(restore.operands[0], lane)) - segmentStart;
  if (size > stack.size())
    return warp.fail(lane, "the stack pointer to restore is not in the stack");
  stack.resize(size);
}

Behavior decodeMemory(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Ld:
  case Opcode::LdGlobalNc:
  case Opcode::Ldu:
    return decodeLoad(modifiers);
  case Opcode::St:
    return decodeStore(modifiers);
  case Opcode::Atom:
  case Opcode::Red:
    return makeForEachLane(Atomic(opcode, modifiers));
  case Opcode::Cvta:
    return decodeAddressConversion(modifiers);
  case Opcode::Isspacep:
    return makeForEachLane([space = takeWindow(modifiers)](
                               Warp &warp, const Instruction &test,
                               unsigned lane) {
      const Operand &address = test.operands[1];
      StateSpace found = getSpaceOf(warp.at(address, lane) & address.baseMask);
      // The window of a kernel's parameters lies in that of global memory.
      warp.at(test.operands[0], lane) =
          found == space ||
          (found == StateSpace::Param && space == StateSpace::Global);
    });

  case Opcode::CpAsync:
    return decodeAsyncCopy(modifiers);
  case Opcode::CpAsyncCommitGroup:
    return makeForEachLane([](Warp &warp, const Instruction &, unsigned lane) {
      ++warp.threads[lane].committedGroups;
    });
  case Opcode::CpAsyncWaitGroup:
    return makeForEachLane(
        [](Warp &warp, const Instruction &wait, unsigned lane) {
          uint64_t groups = warp.threads[lane].committedGroups;
          Word pending = uint32_t(warp.at(wait.operands[0], lane));
          warp.finishCopies(lane, groups - std::min(groups, pending));
        });
  case Opcode::CpAsyncWaitAll:
    return makeForEachLane([](Warp &warp, const Instruction &, unsigned lane) {
      warp.finishCopies(lane);
    });

  case Opcode::Alloca:
    return makeForEachLane(
        [width = ISA::getBitWidth(modifiers.takeType("t"))](
            Warp &warp, const Instruction &alloca, unsigned lane) {
          allocateOnStack(warp, alloca, lane, width);
        });
  case Opcode::Stacksave:
    modifiers.takeType("t");
    return makeForEachLane(
        [](Warp &warp, const Instruction &save, unsigned lane) {
          warp.at(save.operands[0], lane) =
              segmentStart + warp.threads[lane].stack.size();
        });
  case Opcode::Stackrestore:
    modifiers.takeType("t");
    return makeForEachLane(restoreStack);

  // There are no caches, and accesses are in order already.
  case Opcode::Createpolicy:
  case Opcode::Prefetch:
  case Opcode::Prefetchu:
  case Opcode::Applypriority:
  case Opcode::Discard:
  case Opcode::Membar:
  case Opcode::Fence:
    modifiers.skipAll();
    return makeNoEffect();
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
