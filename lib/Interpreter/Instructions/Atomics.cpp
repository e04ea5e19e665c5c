//===- Atomics.cpp - atom and red -----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/ValueLayout.h"

namespace mlir::ptx::interpreter {

static MemoryAccess getDefaultAccess() {
  MemoryAccess access{Access::Update};
  access.order = MemoryOrder::Relaxed;
  access.scope = MemoryScope::Gpu;
  return access;
}

namespace {
class Atomic {
public:
  Atomic(Opcode opcode, ModifierReader &modifiers)
      : layout(modifiers, getDefaultAccess()),
        hasResult(opcode == Opcode::Atom), compares(modifiers.take("cas")) {
    // Subnormal numbers are flushed only for `.f32`, and only in global memory.
    bool flushes = !modifiers.take("noftz") && layout.type == DataType::F32;
    DataType word = layout.type == DataType::B128 ? DataType::B64 : layout.type;
    inShared = semantics::decodeCombiner(modifiers, word, false);
    inGlobal = semantics::decodeCombiner(modifiers, word, flushes);
  }

  void operator()(Warp &warp, const Instruction &atomic, LaneMask lanes) const;

private:
  /// Says whether the memory has changed.
  bool update(Warp &warp, const Instruction &atomic, unsigned lane,
              uint8_t *bytes, bool isGlobal) const;

  ValueLayout layout;
  bool hasResult, compares;
  semantics::Combiner inShared, inGlobal;
};
} // namespace

bool Atomic::update(Warp &warp, const Instruction &atomic, unsigned lane,
                    uint8_t *bytes, bool isGlobal) const {
  size_t size = layout.wordSize, count = layout.access.size / size;
  auto getSource = [&](unsigned number, unsigned i) {
    Register source = atomic.operands[hasResult + number].registers[i];
    return lowBits(warp.registers.get(source, lane), 8 * size);
  };
  std::array<Word, 8> old{};
  bool isEqual = true, changed = false;
  for (size_t i = 0; i < count; ++i) {
    old[i] = readBytes(bytes + i * size, size);
    isEqual &= old[i] == getSource(1, i);
  }
  const semantics::Combiner &combine = isGlobal ? inGlobal : inShared;
  for (size_t i = 0; i < count && (!compares || isEqual); ++i) {
    Word next = compares ? getSource(2, i) : combine(old[i], getSource(1, i));
    changed |= lowBits(next, 8 * size) != old[i];
    writeBytes(bytes + i * size, size, next);
  }
  if (hasResult)
    for (auto [result, word] : llvm::zip(atomic.operands[0].registers, old))
      warp.registers.set(result, lane, word);
  return changed;
}

void Atomic::operator()(Warp &warp, const Instruction &atomic,
                        LaneMask lanes) const {
  const Operand &address = atomic.operands[hasResult];
  Words addresses = warp.getAddresses(address);
  LaneMask global = 0;
  forEachLane(lanes, [&](unsigned lane) {
    StateSpace space = address.space;
    if (space == StateSpace::Generic)
      space = warp.program.addressMap.getSpaceOf(addresses[lane]);
    if (space == StateSpace::Global)
      global |= getLaneBit(lane);
    else if (space != StateSpace::Shared && space != StateSpace::SharedCluster)
      warp.fail(lane,
                "an atomic needs global or shared memory; found " +
                    ISA::getName(space),
                Fault::Kind::IllegalAddress);
  });

  HostAddresses bytes;
  auto lock = warp.grid.lockOrder(global != 0);
  if (warp.hasFaulted() ||
      !accessMemory(warp, layout.getAccess(address), addresses, lanes, bytes))
    return;
  LaneMask unchanged = 0;
  forEachLane(lanes, [&](unsigned lane) {
    if (!update(warp, atomic, lane, bytes[lane], global & getLaneBit(lane)))
      unchanged |= getLaneBit(lane);
  });
  warp.cluster.events += unchanged != lanes;
  if (unchanged != 0 && hasResult)
    warp.notePoll(address.space, addresses[getFirstLane(unchanged)]);
}

Behavior decodeAtomic(Opcode opcode, ModifierReader &modifiers) {
  if (opcode != Opcode::Atom && opcode != Opcode::Red)
    return {};
  return showingOrder(makeEffect(Atomic(opcode, modifiers)));
}

} // namespace mlir::ptx::interpreter
