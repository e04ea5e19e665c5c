//===- Copies.cpp - Bulk copies and reductions of a range -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/Bulk.h"
#include "Instructions/Bulk/Transfer.h"

namespace mlir::ptx::interpreter {

/// Nothing after a fault.
static std::optional<uint32_t> getSize(Warp &warp, unsigned lane,
                                       const Operand &operand) {
  uint32_t size = warp.get(operand, lane);
  if (size % chunkBytes == 0)
    return size;
  warp.fail(lane, "size is " + Twine(size) + ", but must be a multiple of " +
                      Twine(chunkBytes));
  return std::nullopt;
}

/// The bytes of each chunk whose bit is set in `mask`.
static Runs getMaskedRuns(Word address, uint32_t size, uint16_t mask) {
  Runs runs;
  for (uint32_t offset = 0; offset < size; ++offset)
    if (mask >> offset % chunkBytes & 1)
      appendRun(runs, {address + offset, offset, 1});
  return runs;
}

namespace {
class BulkCopy {
public:
  BulkCopy(ModifierReader &modifiers, bool reduces);

  bool isStrong() const { return ordering.isStrong(); }
  void operator()(Warp &warp, const Instruction &copy, unsigned lane) const;

private:
  MemoryAccess getAccess(Access kind, const Operand &address) const;
  /// Leaves out the bytes that `.ignore_oob` names. False after a fault.
  bool trimSource(Warp &warp, const Instruction &copy, unsigned lane,
                  Run &source) const;

  Signalling signalling;
  /// Only its order and scope count.
  MemoryAccess ordering;
  Reduction reduction;
  std::optional<unsigned> byteMask, ignoredLeft;
};
} // namespace

BulkCopy::BulkCopy(ModifierReader &modifiers, bool reduces)
    : signalling(modifiers),
      byteMask(findOperand(modifiers.getVariant(), "byteMask")),
      ignoredLeft(findOperand(modifiers.getVariant(), "ignoreBytesLeft")) {
  modifiers.skip({"cp_mask", "ignore_oob", "b128", "noftz"});
  if (reduces) {
    ordering.order = MemoryOrder::Relaxed;
    ISA::Modifier type = modifiers.getVariant().getSlots().back();
    modifiers.take(ISA::getName(type));
    reduction = {semantics::decodeCombiner(modifiers, ISA::getDataType(type),
                                           /*flushesSubnormals=*/false),
                 ISA::getBitWidth(ISA::getDataType(type)) / 8};
  }
  ordering = takeAccess(modifiers, ordering);
}

MemoryAccess BulkCopy::getAccess(Access kind, const Operand &address) const {
  MemoryAccess access = getAsyncAccess(kind, address.space);
  if (kind == Access::Read && reduction.combine)
    return access;
  access.order = ordering.order;
  access.scope = ordering.scope;
  if (reduction.combine) {
    access.kind = Access::Update;
    access.alignment = reduction.elementBytes;
  }
  return access;
}

bool BulkCopy::trimSource(Warp &warp, const Instruction &copy, unsigned lane,
                          Run &source) const {
  uint32_t left = warp.get(copy.operands[*ignoredLeft], lane);
  uint32_t right = warp.get(copy.operands[*ignoredLeft + 1], lane);
  if (left >= chunkBytes || right >= chunkBytes) {
    warp.fail(lane, "ignoreBytesLeft and ignoreBytesRight are " + Twine(left) +
                        " and " + Twine(right) + ", but must be below 16");
    return false;
  }
  source = {source.address + left, left,
            source.size - std::min(source.size, left + right)};
  return true;
}

void BulkCopy::operator()(Warp &warp, const Instruction &copy,
                          unsigned lane) const {
  const Operand &target = copy.operands[0], &source = copy.operands[1];
  auto getAddress = [&](const Operand &operand) {
    Word address = warp.getAddress(operand, lane);
    return operand.space == StateSpace::Global ? address : uint32_t(address);
  };
  Word to = getAddress(target), from = getAddress(source);
  std::optional<uint32_t> size = getSize(warp, lane, copy.operands[2]);
  if (!size || !checkAlignment(warp, lane, "dstMem", to, chunkBytes) ||
      !checkAlignment(warp, lane, "srcMem", from, chunkBytes))
    return;
  // One side is shared memory. This also bounds the size of the buffer.
  if (*size > warp.block.shared.size())
    return warp.fail(lane,
                     "size is " + Twine(*size) + ", but the block has " +
                         Twine(warp.block.shared.size()) +
                         " bytes of shared memory",
                     Fault::Kind::IllegalAddress);

  Run read{from, 0, *size};
  if (ignoredLeft && !trimSource(warp, copy, lane, read))
    return;
  Transfer transfer{{getAccess(Access::Read, source), {}},
                    {getAccess(Access::Write, target), {}},
                    *size,
                    0,
                    nullptr,
                    reduction};
  appendRun(transfer.source.runs, read);
  if (byteMask)
    transfer.target.runs =
        getMaskedRuns(to, *size, warp.get(copy.operands[*byteMask], lane));
  else
    appendRun(transfer.target.runs, {to, 0, *size});

  if (signalling.hasMbarrier())
    signalling.issue(warp, copy, lane, to, std::move(transfer));
  else
    issueToGroup(warp, lane, std::move(transfer));
}

/// There is no cache, so only the operands are checked.
static void checkHint(Warp &warp, const Instruction &hint, unsigned lane) {
  if (getSize(warp, lane, hint.operands[1]))
    checkAlignment(warp, lane, "the address",
                   warp.getAddress(hint.operands[0], lane), chunkBytes);
}

static Behavior decodeCopy(ModifierReader &modifiers, bool reduces) {
  BulkCopy copy(modifiers, reduces);
  return showingOrder(makeForEachLane(copy), copy.isStrong());
}

Behavior decodeBulkCopy(Opcode opcode, ModifierReader &modifiers) {
  constexpr AsyncStream stream = AsyncStream::BulkGroup;
  switch (opcode) {
  // On one device, a multimem address stands for one location.
  case Opcode::CpAsyncBulk:
  case Opcode::MultimemCpAsyncBulk:
    return decodeCopy(modifiers, /*reduces=*/false);
  case Opcode::CpReduceAsyncBulk:
  case Opcode::MultimemCpReduceAsyncBulk:
    return decodeCopy(modifiers, /*reduces=*/true);
  case Opcode::CpAsyncBulkPrefetch:
  case Opcode::ApplypriorityAsyncBulk:
    modifiers.skipAll();
    return makeForEachLane(checkHint);
  case Opcode::CpAsyncBulkCommitGroup:
    return makeEffect([](Warp &warp, const Instruction &, LaneMask lanes) {
      warp.cluster.async.commitGroup(warp, lanes, stream);
    });
  case Opcode::CpAsyncBulkWaitGroup:
    return makeEffect([onlyReads = modifiers.take("read")](
                          Warp &warp, const Instruction &wait, LaneMask lanes) {
      warp.cluster.async.waitForGroups(
          warp, lanes, stream, warp.get(wait.operands[0], 0), onlyReads);
    });
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
