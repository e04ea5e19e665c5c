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

/// Moves one word of each lane between memory and a register.
using Mover = void (*)(uint8_t *row, const HostAddresses &bytes, size_t offset,
                       LaneMask lanes);

template <typename Body>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void forLanes(LaneMask lanes, Body body) {
  if (lanes != allLanes)
    return forEachLane(lanes, body);
#pragma GCC unroll 32
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    body(lane);
}

template <typename InMemory, typename InRegister>
static void gather(uint8_t *row, const HostAddresses &bytes, size_t offset,
                   LaneMask lanes) {
  forLanes(lanes, [&](unsigned lane) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): `ld.s8` extends the sign.
    auto value = InRegister(
        endian::read<InMemory>(bytes[lane] + offset, llvm::endianness::little));
    std::memcpy(row + lane * sizeof(value), &value, sizeof(value));
  });
}

template <typename InMemory, typename InRegister>
static void scatter(uint8_t *row, const HostAddresses &bytes, size_t offset,
                    LaneMask lanes) {
  forLanes(lanes, [&](unsigned lane) {
    InRegister value;
    std::memcpy(&value, row + lane * sizeof(value), sizeof(value));
    endian::write(bytes[lane] + offset, InMemory(value),
                  llvm::endianness::little);
  });
}

namespace {
/// A mover for narrow registers, and one for wide ones.
struct Movers {
  template <typename T>
  static Movers of(bool loads) {
    if (loads)
      return {gather<T, uint32_t>, gather<T, uint64_t>};
    return {scatter<T, uint32_t>, scatter<T, uint64_t>};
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

  Words addresses = warp.getAddresses(address);
  HostAddresses bytes;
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
