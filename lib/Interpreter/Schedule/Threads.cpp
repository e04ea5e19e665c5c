//===- Threads.cpp - The state of a warp's threads ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"

namespace mlir::ptx::interpreter {

Warp::Warp(ThreadBlock &block, unsigned index)
    : block(block), cluster(block.cluster), grid(cluster.grid),
      program(grid.program), index(index), fault(cluster.fault) {}

void Warp::start() {
  const Function &kernel = program.functions.front();
  unsigned numThreads = getVolume(grid.options.block);
  live = lowBits(allLanes,
                 std::min(numThreads - index * ISA::warpSize, ISA::warpSize));
  atCollective = atBarrier = arrivedAtCluster = mayPassCluster = yielded = 0;
  divergedSlices = 0;
  failedWait.reset();
  currentPc = kernel.entry.value_or(0);
  pcs.fill(currentPc);
  depths.fill(0);
  callers.assign(program.functions.size(), 0);

  registers = program.initialRegisters;
  for (const auto &[reg, special] : program.specialRegisters) {
    if (special.isUniform)
      registers.fill(reg, special.read(*this, 0));
    else
      for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
        registers.set(reg, lane, special.read(*this, lane));
  }
  std::optional<Word> frame;
  forEachLane(live, [&](unsigned lane) {
    Thread &thread = threads[lane];
    thread.stack.assign(program.staticLocalBytes, 0);
    thread.frames.clear();
    thread.savedRegisters.clear();
    frame = growStack(lane, kernel.frameSize, kernel.frameAlignment);
  });
  registers.fill(kernel.registers.front(), frame.value_or(0));
}

template <typename Base>
LLVM_ATTRIBUTE_ALWAYS_INLINE static Words addOffset(const uint8_t *row,
                                                    Word mask, Word offset) {
  std::array<Base, ISA::warpSize> bases;
  std::memcpy(bases.data(), row, sizeof(bases));
  Words addresses;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    addresses[lane] = (bases[lane] & mask) + offset;
  return addresses;
}

Words Warp::getAddresses(const Operand &operand) const {
  static const auto fromWide = semantics::vectorize<addOffset<uint64_t>>();
  static const auto fromNarrow = semantics::vectorize<addOffset<uint32_t>>();
  Register base = operand.registers.front();
  return (base.kind == RowKind::Wide ? fromWide : fromNarrow)(
      registers.data() + base.getOffset(), operand.baseMask, operand.offset);
}

std::optional<Word> Warp::growStack(unsigned lane, Word size, Word alignment) {
  std::vector<uint8_t> &stack = threads[lane].stack;
  Word address = llvm::alignTo(segmentStart + stack.size(), alignment);
  if (size > maxStackBytes || address - segmentStart + size > maxStackBytes) {
    fail(lane,
         "stack overflow: a thread has " + Twine(maxStackBytes) +
             " bytes of local memory",
         Fault::Kind::StackOverflow);
    return std::nullopt;
  }
  stack.resize(address - segmentStart + size);
  return address;
}

ThreadId Warp::getThreadId(unsigned lane) const {
  return {block.index,
          unflatten(index * ISA::warpSize + lane, grid.options.block)};
}

std::vector<StackFrame> Warp::getStack(unsigned lane, Pc pc) const {
  // Deep recursion would fill a screen with its callers.
  constexpr size_t maxCallers = 32;
  std::vector<StackFrame> stack = {program.describe(program.code[pc].source)};
  for (const CallFrame &frame :
       llvm::reverse(ArrayRef(threads[lane].frames).take_back(maxCallers)))
    stack.push_back(program.describe(program.code[frame.returnPc - 1].source));
  return stack;
}

void Warp::fail(unsigned lane, const Twine &message, Fault::Kind kind) {
  if (fault)
    return;
  fault.emplace(kind, message);
  fault->thread = getThreadId(lane);
  fault->stack = getStack(lane, currentPc);
}

} // namespace mlir::ptx::interpreter
