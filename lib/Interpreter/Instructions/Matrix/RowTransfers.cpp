//===- RowTransfers.cpp - ldmatrix, stmatrix and movmatrix ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Matrix.h"
#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter::matrix {

namespace endian = llvm::support::endian;

constexpr unsigned rowBytes = 16, registerBytes = 4 * ISA::warpSize;
constexpr unsigned rowsPerRegister = registerBytes / rowBytes;

using ByteLayout = Coordinate (*)(unsigned lane, unsigned byte);

/// The offset in the rows of the byte at this offset in the registers.
static constexpr unsigned findInRows(ByteLayout layout, unsigned offset) {
  Coordinate place = layout(offset % registerBytes / 4,
                            offset / registerBytes * 4 + offset % 4);
  return place.row * rowBytes + place.column;
}

static constexpr unsigned findInRegisters(ByteLayout layout, unsigned offset) {
  unsigned candidate = 0;
  while (findInRows(layout, candidate) != offset)
    ++candidate;
  return candidate;
}

template <ByteLayout Layout, Access Direction, size_t... Offsets>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
shuffleBytes(uint8_t *bytes, std::index_sequence<Offsets...>) {
  using Bytes [[gnu::vector_size(sizeof...(Offsets))]] = uint8_t;
  Bytes matrix;
  std::memcpy(&matrix, bytes, sizeof(matrix));
  matrix = __builtin_shufflevector(matrix, matrix,
                                   Direction == Access::Read
                                       ? findInRows(Layout, Offsets)
                                       : findInRegisters(Layout, Offsets)...);
  std::memcpy(bytes, &matrix, sizeof(matrix));
}

/// Turns the rows of one matrix into its registers, or the other way round.
template <ByteLayout Layout, Access Direction, unsigned NumRegisters = 1>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void rearrange(uint8_t *bytes) {
  shuffleBytes<Layout, Direction>(
      bytes, std::make_index_sequence<size_t(NumRegisters) * registerBytes>());
}

static void readRegister(const Warp &warp, Register reg, uint8_t *bytes) {
  NarrowWords words = warp.registers.readNarrow(reg);
  for (auto [lane, word] : llvm::enumerate(words))
    endian::write32le(bytes + 4 * lane, word);
}

static void writeRegister(Warp &warp, Register reg, const uint8_t *bytes) {
  NarrowWords words;
  for (auto [lane, word] : llvm::enumerate(words))
    word = endian::read32le(bytes + 4 * lane);
  warp.registers.writeNarrow(reg, words);
}

/// Gives each of the 16 narrow elements of a row a byte.
static void widenRow(const uint8_t *row, semantics::IntegerFormat format,
                     uint8_t *bytes) {
  // Four elements take a whole number of bytes.
  unsigned groupBytes = format.width / 2;
  for (unsigned group = 0; group < 4; ++group, row += groupBytes) {
    Word packed = readBytes(row, groupBytes);
    for (unsigned i = 0; i < 4; ++i)
      *bytes++ = format.extend(packed >> (i * format.width));
  }
}

namespace {
struct RowTransfer {
  /// Each lane addresses one row.
  bool accessRows(Warp &warp, const Operand &address, size_t numRows,
                  HostAddresses &rows) const;
  void load(Warp &warp, const Instruction &instruction) const;
  void store(Warp &warp, const Instruction &instruction) const;

  MemoryAccess access;
  void (*rearrangeMatrix)(uint8_t *bytes) = nullptr;
  size_t registersPerMatrix = 1;
  /// That of the elements in memory, if they are narrower than a byte.
  std::optional<semantics::IntegerFormat> narrowFormat = std::nullopt;
};
} // namespace

bool RowTransfer::accessRows(Warp &warp, const Operand &address, size_t numRows,
                             HostAddresses &rows) const {
  Words addresses = warp.getAddresses(address);
  for (size_t i = 0; address.space == StateSpace::Generic && i < numRows; ++i) {
    if (warp.program.addressMap.getSpaceOf(addresses[i]) !=
        StateSpace::Shared) {
      warp.fail(i, "the row of a matrix must be in shared memory",
                Fault::Kind::IllegalAddress);
      return false;
    }
  }
  MemoryAccess rowAccess = access;
  rowAccess.space = address.space;
  return accessMemory(warp, rowAccess, addresses, lowBits(allLanes, numRows),
                      rows);
}

void RowTransfer::load(Warp &warp, const Instruction &instruction) const {
  ArrayRef<Register> registers = instruction.operands[0].registers;
  size_t numRows = registers.size() * rowsPerRegister;
  HostAddresses rows;
  if (!accessRows(warp, instruction.operands[1], numRows, rows))
    return;
  alignas(64) uint8_t bytes[ISA::warpSize * rowBytes];
  for (size_t i = 0; i < numRows; ++i) {
    if (narrowFormat)
      widenRow(rows[i], *narrowFormat, bytes + i * rowBytes);
    else
      std::memcpy(bytes + i * rowBytes, rows[i], rowBytes);
  }
  for (size_t i = 0; i < registers.size(); i += registersPerMatrix)
    rearrangeMatrix(bytes + i * registerBytes);
  for (auto [i, reg] : llvm::enumerate(registers))
    writeRegister(warp, reg, bytes + i * registerBytes);
}

void RowTransfer::store(Warp &warp, const Instruction &instruction) const {
  ArrayRef<Register> registers = instruction.operands[1].registers;
  HostAddresses rows;
  if (!accessRows(warp, instruction.operands[0],
                  registers.size() * rowsPerRegister, rows))
    return;
  for (auto [matrix, reg] : llvm::enumerate(registers)) {
    alignas(64) uint8_t bytes[registerBytes];
    readRegister(warp, reg, bytes);
    rearrangeMatrix(bytes);
    for (size_t i = 0; i < rowsPerRegister; ++i)
      std::memcpy(rows[matrix * rowsPerRegister + i], bytes + i * rowBytes,
                  rowBytes);
  }
}

template <Access Direction>
static auto chooseRearrangement(Shape shape, bool transposes) {
  using semantics::vectorize;
  if (!transposes)
    return vectorize<rearrange<locateByteOfRows, Direction>>();
  if (shape.m == 8)
    return vectorize<rearrange<locateByteOfTransposed8x8, Direction>>();
  // Only ldmatrix has `.m16n16`, and only stmatrix `.m16n8`.
  if constexpr (Direction == Access::Read)
    return vectorize<rearrange<locateByteOfTransposed16x16, Direction, 2>>();
  else
    return vectorize<rearrange<locateByteOfTransposed16x8, Direction>>();
}

Behavior decodeRowTransfer(Access access, ModifierReader &modifiers) {
  RowTransfer transfer{
      takeAccess(modifiers, {access, StateSpace::Generic, rowBytes, rowBytes})};
  Shape shape = takeShape(modifiers);
  bool transposes = modifiers.take("trans");
  modifiers.takeSlot("num");
  modifiers.skip({"b16", "b8", "b8x16", "s8"});
  if (access == Access::Write) {
    transfer.rearrangeMatrix =
        chooseRearrangement<Access::Write>(shape, transposes);
    return makeAligned(modifiers,
                       [=](Warp &warp, const Instruction &store, LaneMask) {
                         transfer.store(warp, store);
                       });
  }

  transfer.rearrangeMatrix =
      chooseRearrangement<Access::Read>(shape, transposes);
  transfer.registersPerMatrix = shape.m / rowsPerRegister;
  if (modifiers.take("b6x16_p32")) {
    transfer.narrowFormat = {6, false};
  } else if (modifiers.take("b4x16_p64")) {
    transfer.narrowFormat = {4, false};
  } else if (modifiers.take("s4")) {
    // These rows have no padding.
    transfer.narrowFormat = {4, true};
    transfer.access.size = transfer.access.alignment = rowBytes / 2;
  }
  return makeAligned(modifiers, [=](Warp &warp, const Instruction &load,
                                    LaneMask) { transfer.load(warp, load); });
}

Behavior decodeTranspose(ModifierReader &modifiers) {
  modifiers.skip({"m8n8", "trans", "b16"});
  auto transpose = chooseRearrangement<Access::Read>({8, 8, 0}, true);
  return makeAligned(
      modifiers, [=](Warp &warp, const Instruction &move, LaneMask) {
        // The lanes of a register, in order, are the rows of its matrix.
        alignas(64) uint8_t bytes[registerBytes];
        readRegister(warp, move.operands[1].registers.front(), bytes);
        transpose(bytes);
        writeRegister(warp, move.operands[0].registers.front(), bytes);
      });
}

} // namespace mlir::ptx::interpreter::matrix
