//===- FragmentTransfers.cpp - wmma.load and wmma.store -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Fragment.h"
#include "Instructions/Matrix/Matrix.h"
#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter::matrix {

namespace endian = llvm::support::endian;

namespace {
/// A line is a row of a row-major matrix, or a column of a column-major one.
/// The tile holds the lines one after another.
struct Lines {
  /// Each lane accesses one line.
  bool reach(Warp &warp, const Operand &address, const Operand &stride,
             HostAddresses &bytes) const;

  MemoryAccess access;
  unsigned count;
  /// In bits, of the elements that a stride counts.
  unsigned elementWidth;
};
} // namespace

bool Lines::reach(Warp &warp, const Operand &address, const Operand &stride,
                  HostAddresses &bytes) const {
  if (!getUniform(warp, address.registers.front(), address.baseMask, "address"))
    return false;
  Word strideBits = access.size * 8;
  if (stride.isPresent()) {
    std::optional<Word> elements =
        getUniform(warp, stride.registers.front(), UINT32_MAX, "stride");
    if (!elements)
      return false;
    strideBits = *elements * elementWidth;
    if (strideBits % (access.alignment * 8)) {
      warp.fail(0,
                "the stride must be a multiple of " +
                    Twine(access.alignment * 8 / elementWidth) +
                    " elements; found " + Twine(*elements),
                Fault::Kind::MisalignedAddress);
      return false;
    }
  }

  Word start = warp.getAddress(address, 0);
  StateSpace space = address.space == StateSpace::Generic
                         ? warp.program.addressMap.getSpaceOf(start)
                         : address.space;
  if (space != StateSpace::Global && space != StateSpace::Shared) {
    warp.fail(0, "the matrix must be in global or shared memory",
              Fault::Kind::IllegalAddress);
    return false;
  }
  Words addresses;
  for (auto [line, lineStart] : llvm::enumerate(addresses))
    lineStart = start + line * (strideBits / 8);
  MemoryAccess lineAccess = access;
  lineAccess.space = address.space;
  return accessMemory(warp, lineAccess, addresses, lowBits(allLanes, count),
                      bytes);
}

/// `Stored` is an element in memory. Those below a byte move as whole words.
template <typename Stored>
static Action makeTransfer(const Lines &lines, const Fragment &fragment) {
  using Element = std::conditional_t<sizeof(Stored) == 8, Word, uint32_t>;
  constexpr auto order = llvm::endianness::little;
  return [=](Warp &warp, const Instruction &transfer, LaneMask) {
    bool loads = lines.access.kind == Access::Read;
    HostAddresses bytes;
    if (!lines.reach(warp, transfer.operands[loads ? 1 : 0],
                     transfer.operands[2], bytes))
      return;
    ArrayRef<Register> registers = transfer.operands[loads ? 0 : 1].registers;
    size_t length = lines.access.size / sizeof(Stored);
    Tile<Element> tile;
    if (!loads)
      fragment.read(warp.registers, registers, tile.data());
    for (size_t line = 0; line < lines.count; ++line) {
      Element *elements = &tile[line * length];
      uint8_t *memory = bytes[line];
      for (size_t i = 0; i < length; ++i, memory += sizeof(Stored)) {
        if (loads)
          elements[i] = endian::read<Stored>(memory, order);
        else
          endian::write<Stored>(memory, elements[i], order);
      }
    }
    if (loads)
      fragment.write(warp.registers, registers, tile.data());
  };
}

Behavior decodeFragmentTransfer(Access kind, ModifierReader &modifiers) {
  Shape shape = takeShape(modifiers);
  char role = modifiers.takeOneOf(
      {{"a", 'a'}, {"b", 'b'}, {"c", 'c'}, {"d", 'd'}}, 'c');
  unsigned elementWidth =
      ISA::getBitWidth(modifiers.takeType(role + std::string("type")));
  unsigned width = elementWidth < 8 ? 32 : elementWidth;
  shape.k /= width / elementWidth;

  bool isRowMajor = ISA::getName(modifiers.takeSlot("layout")) == "row";
  auto orient = [&](Coordinate place) {
    return isRowMajor ? place : place.transposed();
  };
  Coordinate size = orient(
      {role == 'b' ? shape.k : shape.m, role == 'a' ? shape.k : shape.n});
  Fragment fragment(
      size.row * size.column, width, 0, [&](unsigned lane, unsigned i) {
        unsigned perRegister = countPerRegister(width);
        Coordinate place =
            orient(role == 'a'   ? locateInA(shape, perRegister, lane, i)
                   : role == 'b' ? locateInB(shape, perRegister, lane, i)
                                 : locateInAccumulator(shape, lane, i));
        return place.row * size.column + place.column;
      });

  // The manual asks for up to 32 bytes, but CUDA allows strides of 16.
  Word lineBytes = size.column * width / 8;
  Lines lines{takeAccess(modifiers, {kind, StateSpace::Generic, lineBytes,
                                     std::min<Word>(lineBytes, 16)}),
              size.row, elementWidth};
  auto make = width == 8    ? makeTransfer<uint8_t>
              : width == 16 ? makeTransfer<uint16_t>
              : width == 32 ? makeTransfer<uint32_t>
                            : makeTransfer<uint64_t>;
  return makeAligned(modifiers, make(lines, fragment));
}

} // namespace mlir::ptx::interpreter::matrix
