//===- AsyncStores.cpp - st.async, red.async and st.bulk ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/Bulk.h"
#include "Instructions/Bulk/Transfer.h"
#include "Instructions/ValueLayout.h"
#include "Schedule/Mbarrier.h"

namespace mlir::ptx::interpreter {

namespace {
/// Stores or reduces registers later, in the generic proxy.
class AsyncStore {
public:
  AsyncStore(ModifierReader &modifiers, Access kind)
      : layout(modifiers, {kind}), signalling(modifiers) {
    if (kind == Access::Update)
      reduction = {semantics::decodeCombiner(modifiers, layout.type,
                                             /*flushesSubnormals=*/false),
                   layout.wordSize};
  }

  bool isGlobal() const { return !signalling.hasMbarrier(); }
  void operator()(Warp &warp, const Instruction &store, unsigned lane) const;

private:
  Transfer makeTransfer(Warp &warp, const Operand &value, unsigned lane,
                        StateSpace space, Word address) const;

  ValueLayout layout;
  Signalling signalling;
  Reduction reduction;
};
} // namespace

Transfer AsyncStore::makeTransfer(Warp &warp, const Operand &value,
                                  unsigned lane, StateSpace space,
                                  Word address) const {
  auto size = uint32_t(layout.access.size);
  Buffer bytes(size);
  for (auto [i, reg] : llvm::enumerate(value.registers))
    writeBytes(&bytes[i * layout.wordSize], layout.wordSize,
               warp.registers.get(reg, lane));
  MemoryAccess access = layout.access;
  access.space = space;
  return {{},
          {access, {{address, 0, size}}},
          size,
          0,
          [bytes = std::move(bytes)](Buffer &data) { data = bytes; },
          reduction};
}

void AsyncStore::operator()(Warp &warp, const Instruction &store,
                            unsigned lane) const {
  const Operand &address = store.operands[0], &value = store.operands[1];
  if (isGlobal()) {
    if (checkGlobal(warp, lane, address))
      issueUntracked(warp, lane,
                     makeTransfer(warp, value, lane, StateSpace::Global,
                                  warp.getAddress(address, lane)));
    return;
  }

  // ptxas takes these two forms, which the manual lacks.
  if (!store.operands[2].isPresent())
    return warp.fail(lane, "no source says what this does without an mbarrier");
  if (value.registers.size() * layout.wordSize != layout.access.size)
    return warp.fail(lane, "no source says what a vector store does with a "
                           "scalar");
  std::optional<Word> target =
      getSharedAddress(warp, lane, address, "the destination");
  if (target)
    signalling.issue(
        warp, store, lane, *target,
        makeTransfer(warp, value, lane, StateSpace::SharedCluster, *target));
}

static void clearShared(Warp &warp, const Instruction &store, unsigned lane) {
  constexpr Word unit = 8;
  Word size = warp.get(store.operands[1], lane) & store.operands[1].baseMask;
  if (size % unit != 0)
    return warp.fail(lane, "size is " + Twine(size) +
                               ", but must be a multiple of " + Twine(unit));
  std::optional<Word> address =
      getSharedAddress(warp, lane, store.operands[0], "the destination");
  if (!address)
    return;
  if (uint8_t *bytes =
          accessMemory(warp, {Access::Write, StateSpace::Shared, size, unit},
                       *address, lane))
    std::fill_n(bytes, size, 0);
}

static Behavior decodeStore(ModifierReader &modifiers, Access kind) {
  AsyncStore store(modifiers, kind);
  return showingOrder(makeForEachLane(store), store.isGlobal());
}

Behavior decodeAsyncStore(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  // On one device, a multimem address stands for one location.
  case Opcode::StAsync:
  case Opcode::MultimemStAsync:
    return decodeStore(modifiers, Access::Write);
  case Opcode::RedAsync:
  case Opcode::MultimemRedAsync:
    return decodeStore(modifiers, Access::Update);
  case Opcode::StBulk:
    takeAccess(modifiers);
    return makeForEachLane(clearShared);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
