//===- LoadsAndStores.cpp - ld and st -------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/ValueLayout.h"
#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter {

namespace endian = llvm::support::endian;
using semantics::vectorize;

/// Moves one word of each lane between memory and a register.
using Mover = void (*)(uint8_t *row, const HostAddresses &bytes, size_t offset,
                       LaneMask lanes);

template <typename InMemory, typename InRegister>
LLVM_ATTRIBUTE_ALWAYS_INLINE static InRegister readWord(const uint8_t *bytes) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): `ld.s8` extends the sign.
  return InRegister(endian::read<InMemory>(bytes, llvm::endianness::little));
}

/// Whether each lane's address is `step` above that of the lane before.
LLVM_ATTRIBUTE_ALWAYS_INLINE static bool hasStep(const HostAddresses &bytes,
                                                 size_t step) {
  uintptr_t first = reinterpret_cast<uintptr_t>(bytes[0]), differences = 0;
  if (reinterpret_cast<uintptr_t>(bytes[1]) != first + step)
    return false;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    differences |=
        reinterpret_cast<uintptr_t>(bytes[lane]) ^ (first + lane * step);
  return differences == 0;
}

template <typename InMemory, typename InRegister>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void gather(uint8_t *row,
                                                const HostAddresses &bytes,
                                                size_t offset, LaneMask lanes) {
  auto read = readWord<InMemory, InRegister>;
  if (lanes != allLanes)
    return forEachLane(lanes, [&](unsigned lane) {
      InRegister value = read(bytes[lane] + offset);
      std::memcpy(row + lane * sizeof(value), &value, sizeof(value));
    });

  alignas(64) std::array<InRegister, ISA::warpSize> values;
  if (hasStep(bytes, 0))
    values.fill(read(bytes[0] + offset));
  else if (hasStep(bytes, sizeof(InMemory)))
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      values[lane] = read(bytes[0] + offset + lane * sizeof(InMemory));
  else
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      values[lane] = read(bytes[lane] + offset);
  std::memcpy(row, values.data(), sizeof(values));
}

template <typename InMemory, typename InRegister>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
scatter(uint8_t *row, const HostAddresses &bytes, size_t offset,
        LaneMask lanes) {
  std::array<InRegister, ISA::warpSize> values;
  std::memcpy(values.data(), row, sizeof(values));
  auto write = [&](uint8_t *to, unsigned lane) {
    endian::write(to + offset, InMemory(values[lane]),
                  llvm::endianness::little);
  };
  if (uint8_t *first = bytes[getFirstLane(lanes)];
      lanes == allLanes && hasStep(bytes, sizeof(InMemory)))
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      write(first + lane * sizeof(InMemory), lane);
  else
    forEachLane(lanes, [&](unsigned lane) { write(bytes[lane], lane); });
}

namespace {
/// A mover for narrow registers, and one for wide ones.
struct Movers {
  template <typename T>
  static Movers of(bool loads) {
    if (loads)
      return {vectorize<gather<T, uint32_t>>(),
              vectorize<gather<T, uint64_t>>()};
    return {vectorize<scatter<T, uint32_t>>(),
            vectorize<scatter<T, uint64_t>>()};
  }
  static Movers of(const ValueLayout &layout);

  Mover narrow, wide;
};

class Transfer {
public:
  Transfer(ModifierReader &modifiers, Access kind)
      : layout(modifiers, {kind}), movers(Movers::of(layout)),
        loads(kind == Access::Read) {}

  bool isStrong() const { return layout.access.isStrong(); }
  void operator()(Warp &warp, const Instruction &instruction,
                  LaneMask lanes) const;

private:
  ValueLayout layout;
  Movers movers;
  bool loads;
};
} // namespace

Movers Movers::of(const ValueLayout &layout) {
  bool loads = layout.access.kind == Access::Read;
  bool isSigned = ISA::getKind(layout.type) == ISA::TypeKind::Signed;
  if (layout.wordSize == 1)
    return isSigned ? of<int8_t>(loads) : of<uint8_t>(loads);
  if (layout.wordSize == 2)
    return isSigned ? of<int16_t>(loads) : of<uint16_t>(loads);
  if (layout.wordSize == 4)
    return isSigned ? of<int32_t>(loads) : of<uint32_t>(loads);
  return of<uint64_t>(loads);
}

void Transfer::operator()(Warp &warp, const Instruction &instruction,
                          LaneMask lanes) const {
  const Operand &address = instruction.operands[loads];
  ArrayRef<Register> registers = instruction.operands[!loads].registers;
  // An element that is `_` is not read, and need not exist.
  while (loads && !registers.empty() && registers.back().isSink())
    registers = registers.drop_back();
  MemoryAccess access = layout.getAccess(address);
  access.size = registers.size() * layout.wordSize;

  alignas(64) Words addresses = warp.getAddresses(address);
  alignas(64) HostAddresses bytes;
  auto lock = warp.grid.lockOrder(isStrong() && mayBeGlobal(address));
  if (!accessMemory(warp, access, addresses, lanes, bytes))
    return;
  size_t offset = 0;
  for (Register reg : registers) {
    if (!reg.isSink())
      (reg.kind == RowKind::Wide ? movers.wide : movers.narrow)(
          warp.registers.data() + reg.getOffset(), bytes, offset, lanes);
    offset += layout.wordSize;
  }
  if (loads && isStrong())
    warp.notePoll(address.space, addresses[getFirstLane(lanes)]);
}

/// Accesses are in order already. But libcu++'s tests, which pass on GPUs, take
/// `__threadfence` after `cp.async.bulk.wait_group.read` to publish the stores.
static Behavior decodeFence(ModifierReader &modifiers) {
  bool leavesCluster =
      modifiers.take("gl") || modifiers.take("gpu") || modifiers.take("sys");
  modifiers.skipAll();
  if (!leavesCluster)
    return makeNoEffect();
  return makeEffect([](Warp &warp, const Instruction &, LaneMask lanes) {
    warp.cluster.async.waitForStarted(warp, lanes);
  });
}

Behavior decodeLoadOrStore(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Ld:
  case Opcode::LdGlobalNc:
  case Opcode::Ldu:
  case Opcode::St: {
    Transfer transfer(modifiers,
                      opcode == Opcode::St ? Access::Write : Access::Read);
    return showingOrder(makeEffect(transfer), transfer.isStrong());
  }
  case Opcode::Membar:
  case Opcode::Fence:
    return decodeFence(modifiers);
  // There are no caches.
  case Opcode::Createpolicy:
  case Opcode::Prefetch:
  case Opcode::Prefetchu:
  case Opcode::Applypriority:
  case Opcode::Discard:
    modifiers.skipAll();
    return makeNoEffect();
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
