//===- Access.cpp - How instructions reach memory -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/Access.h"

#include "Schedule/Cluster.h"
#include "Wording.h"
#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter {

Word readBytes(const uint8_t *bytes, unsigned size) {
  if (size == 4)
    return llvm::support::endian::read32le(bytes);
  Word word = 0;
  for (unsigned i = 0; i < size; ++i)
    word |= Word(bytes[i]) << (8 * i);
  return word;
}

void writeBytes(uint8_t *bytes, unsigned size, Word word) {
  if (size == 4)
    return llvm::support::endian::write32le(bytes, word);
  for (unsigned i = 0; i < size; ++i)
    bytes[i] = word >> (8 * i);
}

namespace {
/// The piece of memory that an address points into, or is meant to.
struct Segment {
  Word getAddress(Word given) const { return (given & mask) - bias; }
  Word getOffset(Word given) const { return getAddress(given) - start; }
  bool allows(const MemoryAccess &access, Word given) const {
    return !(getAddress(given) & (access.alignment - 1)) &&
           access.size <= size && getOffset(given) <= size - access.size &&
           !(isReadOnly() && ISA::writes(access.kind)) && bytes;
  }
  bool isReadOnly() const {
    return space == StateSpace::Const || space == StateSpace::Param;
  }
  void cover(MutableArrayRef<uint8_t> memory, Word firstAddress) {
    // Empty memory needs a pointer too, since an access of no bytes is valid.
    static uint8_t nothing;
    bytes = memory.empty() ? &nothing : memory.data();
    start = firstAddress;
    size = memory.size();
  }

  StateSpace space;
  /// These turn an address as it is given into one of the space.
  Word mask = ~Word(0), bias = 0;
  Word start = 0, size = 0;
  /// Null if there is no such piece.
  uint8_t *bytes = nullptr;
  ThreadBlock *owner = nullptr;
  const Allocation *allocation = nullptr;
};
} // namespace

static void findBlockSegment(Warp &warp, Segment &segment, Word address,
                             bool mayBeRemote) {
  Word rank = address >> rankShift;
  if (rank >= warp.cluster.blocks.size() ||
      (!mayBeRemote && rank != warp.block.rank))
    return;
  segment.owner = &warp.cluster.blocks[rank];
  segment.bias += rank << rankShift;
  if (segment.space == StateSpace::Shared)
    segment.cover(segment.owner->shared, segmentStart);
  else
    segment.cover(segment.owner->tensorMemory, 0);
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static Segment
findSegment(Warp &warp, StateSpace space, Word given, unsigned lane) {
  Segment segment{space};
  if (space == StateSpace::Generic) {
    segment.space = warp.program.addressMap.getSpaceOf(given);
    segment.bias = warp.program.addressMap.getWindowBase(segment.space);
  } else if (space != StateSpace::Global) {
    segment.mask = UINT32_MAX;
  }
  Word address = segment.getAddress(given);
  if (segment.space == StateSpace::SharedCluster)
    segment.space = StateSpace::Shared;
  if (segment.space == StateSpace::Param && address < kernelParameterStart)
    segment.space = StateSpace::Local;

  switch (segment.space) {
  case StateSpace::Global:
    segment.allocation =
        warp.cluster.allocations.find(warp.grid.device.memory, address);
    if (const Allocation *allocation = segment.allocation)
      segment.cover({allocation->bytes, allocation->size}, allocation->address);
    ++warp.cluster.globalAccesses;
    break;
  case StateSpace::Local:
    segment.cover(warp.threads[lane].stack, segmentStart);
    break;
  case StateSpace::Const:
    segment.cover(warp.grid.constants, segmentStart);
    break;
  case StateSpace::Param:
    segment.cover(warp.grid.parameters, kernelParameterStart);
    break;
  default:
    findBlockSegment(warp, segment, address, space != StateSpace::Shared);
  }
  return segment;
}

static std::string explainMiss(Warp &warp, const Segment &segment,
                               Word address) {
  if (segment.space == StateSpace::Global)
    return warp.grid.device.memory.explainMiss(address);
  if (segment.bytes)
    return "that memory is " + formatRange(segment.start, segment.size);
  if (address >> rankShift < warp.cluster.blocks.size())
    return "that is in another block, which only '.shared::cluster' reaches";
  if (warp.grid.hasExplicitClusters)
    return "the cluster has no block of rank " +
           std::to_string(address >> rankShift);
  return "that memory is " +
         formatRange(segmentStart, warp.block.shared.size());
}

LLVM_ATTRIBUTE_NOINLINE static void
refuse(Warp &warp, const MemoryAccess &access, Word given, unsigned lane) {
  Segment segment = findSegment(warp, access.space, given, lane);
  Word address = segment.getAddress(given);
  std::string what = (ISA::getName(segment.space) +
                      (ISA::writes(access.kind) ? " write of " : " read of ") +
                      formatRange(address, access.size) + ": ")
                         .str();
  if (address & (access.alignment - 1))
    warp.fail(lane,
              "misaligned " + what + "the address must be a multiple of " +
                  Twine(access.alignment),
              Fault::Kind::MisalignedAddress);
  else if (segment.isReadOnly() && ISA::writes(access.kind))
    warp.fail(lane, "illegal " + what + "that memory is read-only",
              Fault::Kind::IllegalAddress);
  else
    warp.fail(lane,
              "out-of-bounds " + what + explainMiss(warp, segment, address),
              Fault::Kind::IllegalAddress);
}

/// Gives the host's address to each of the lanes that the segment allows, and
/// says which those are.
LLVM_ATTRIBUTE_ALWAYS_INLINE static LaneMask
translate(const Segment &segment, const MemoryAccess &access,
          const Words &__restrict addresses, LaneMask lanes,
          HostAddresses &__restrict bytes) {
  Word mask = segment.mask, start = segment.bias + segment.start;
  Word last = segment.size - access.size, misalignment = access.alignment - 1;
  uint8_t *base = segment.bytes;
  LaneMask inside = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
    Word offset = (addresses[lane] & mask) - start;
    Word objections =
        (addresses[lane] & misalignment) | (~lanes & getLaneBit(lane));
    bool isInside = objections == 0 && offset <= last;
    inside |= isInside ? getLaneBit(lane) : 0;
    if (isInside)
      bytes[lane] = base + offset;
  }
  return inside;
}

static void report(Warp &warp, const MemoryAccess &access,
                   const Segment &segment, const Words &addresses,
                   LaneMask lanes, const HostAddresses &bytes) {
  warp.grid.notify(&Observer::onAccess, warp,
                   AccessEvent{access, segment.space, segment.owner,
                               segment.allocation, lanes, bytes, addresses,
                               segment.mask, segment.bias});
}

bool accessMemory(Warp &warp, const MemoryAccess &access,
                  const Words &addresses, LaneMask lanes,
                  HostAddresses &bytes) {
  static const auto translateLanes = semantics::vectorize<translate>();
  warp.cluster.events += access.kind == Access::Write;
  // Usually one segment holds all the lanes.
  while (lanes != 0) {
    unsigned lane = getFirstLane(lanes);
    Segment segment = findSegment(warp, access.space, addresses[lane], lane);
    if (!segment.allows(access, addresses[lane])) {
      refuse(warp, access, addresses[lane], lane);
      return false;
    }
    LaneMask inside = getLaneBit(lane);
    if (segment.space == StateSpace::Local || lanes == inside)
      bytes[lane] = segment.bytes + segment.getOffset(addresses[lane]);
    else
      inside = translateLanes(segment, access, addresses, lanes, bytes);
    if (warp.grid.isObserved())
      report(warp, access, segment, addresses, inside, bytes);
    lanes &= ~inside;
  }
  return true;
}

uint8_t *accessMemory(Warp &warp, const MemoryAccess &access, Word address,
                      unsigned lane) {
  Words addresses;
  HostAddresses bytes;
  addresses[lane] = address;
  return accessMemory(warp, access, addresses, getLaneBit(lane), bytes)
             ? bytes[lane]
             : nullptr;
}

} // namespace mlir::ptx::interpreter
