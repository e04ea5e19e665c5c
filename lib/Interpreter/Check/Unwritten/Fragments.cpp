//===- Fragments.cpp - Taint in the fragments of matrices -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Tracker.h"
#include "Instructions/Matrix/Layouts.h"
#include "Instructions/Tcgen05/Tcgen05.h"

namespace mlir::ptx::interpreter::unwritten {

using matrix::Coordinate;

static unsigned getWidth(Register reg) {
  return reg.kind == RowKind::Wide ? 8 : 4;
}

/// For `ldmatrix` and `stmatrix`, where each lane accesses a row.
static Coordinate locateInRows(const ISA::Variant &variant, unsigned reg,
                               unsigned lane, unsigned byte) {
  constexpr unsigned rowsPerRegister = 8;
  Coordinate place = matrix::locateByteOfRows(lane, byte);
  if (variant.has("m16n16")) {
    place = matrix::locateByteOfTransposed16x16(lane, reg % 2 * 4 + byte);
    reg -= reg % 2;
  } else if (variant.has("trans")) {
    place = variant.has("m8n8")
                ? matrix::locateByteOfTransposed8x8(lane, byte)
                : matrix::locateByteOfTransposed16x8(lane, byte);
  }
  return {reg * rowsPerRegister + place.row, place.column};
}

/// For `wmma`, where each lane accesses a line. `byte` counts through all of
/// the lane's registers.
static Coordinate locateInLines(const ISA::Variant &variant, unsigned lane,
                                unsigned byte) {
  ISA::Modifier name = variant.get("shape");
  matrix::Shape shape{*ISA::getNumber(name, 0), *ISA::getNumber(name, 1),
                      *ISA::getNumber(name, 2)};
  bool isA = variant.has("a"), isB = variant.has("b");
  unsigned width = ISA::getBitWidth(
      ISA::getDataType(variant.get(isA                ? "atype"
                                   : isB              ? "btype"
                                   : variant.has("d") ? "dtype"
                                                      : "ctype")));
  // Elements below a byte move as whole words.
  if (width < 8)
    shape.k /= 32 / std::exchange(width, 32);
  unsigned size = width / 8, perRegister = std::max(4 / size, 1U);
  // A fragment may hold its elements more than once.
  unsigned count = (isB ? shape.k : shape.m) * (isA ? shape.k : shape.n);
  unsigned i = byte / size % (count / ISA::warpSize);
  Coordinate place = isA   ? matrix::locateInA(shape, perRegister, lane, i)
                     : isB ? matrix::locateInB(shape, perRegister, lane, i)
                           : matrix::locateInAccumulator(shape, lane, i);
  if (!variant.has("row"))
    place = place.transposed();
  return {place.row, place.column * size + byte % size};
}

std::vector<BytePlace> mapFragment(const Program &program,
                                   const Instruction &instruction,
                                   ArrayRef<Register> registers) {
  const ISA::Variant &variant = *getVariant(program, instruction);
  bool hasRows =
      isOneOf(program, instruction, {Opcode::Ldmatrix, Opcode::Stmatrix});
  std::vector<BytePlace> places;
  if (hasRows && (variant.has("b8x16") || variant.has("s4")))
    return places;
  for (auto [index, reg] : llvm::enumerate(registers)) {
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
      for (unsigned byte = 0; byte < getWidth(reg); ++byte) {
        Coordinate place =
            hasRows
                ? locateInRows(variant, index, lane, byte)
                : locateInLines(variant, lane, index * getWidth(reg) + byte);
        places.push_back({uint8_t(place.row), uint16_t(place.column)});
      }
    }
  }
  return places;
}

void Tracker::moveFragment(Warp &warp, const AccessEvent &event,
                           Region region) {
  const Instruction &instruction = program.code[warp.currentPc];
  bool loads = event.access.kind == Access::Read;
  ArrayRef<Register> fragment = instruction.operands[!loads].registers;
  ShadowRegisters &registers = getRegisters(warp);
  if (!loads)
    markWritten(event, region);
  if (!(loads ? region.shadow->findTainted(event, region.start)
              : registers.getLanes(fragment)))
    return;

  auto [map, isNew] = fragmentMaps.try_emplace(warp.currentPc);
  if (isNew)
    map->second = mapFragment(program, instruction, fragment);
  unsigned width = getWidth(fragment.front());
  for (auto [index, place] : llvm::enumerate(map->second)) {
    if (!(event.lanes & getLaneBit(place.lane)))
      continue;
    Register reg = fragment[index / width / ISA::warpSize];
    unsigned lane = index / width % ISA::warpSize, shift = index % width * 8;
    Word offset = region.getOffset(event, place.lane) + place.offset;
    if (!loads) {
      Taint taint = readRegister(warp, instruction, reg, lane);
      taint.bits = uint8_t(taint.bits >> shift);
      if (!taint)
        continue;
      taint.label.store = makeStore(warp, event, lane);
      region.shadow->write(offset, 1, taint);
    } else if (Taint taint = region.shadow->read(offset, 1)) {
      noteRead(warp, event, place.lane, taint);
      taint.bits = taint.bits << shift | registers.get(reg, lane).bits;
      registers.set(reg, lane, taint);
    }
  }
}

namespace {
/// Where the registers of a `tcgen05.ld` or `tcgen05.st` lie.
struct TensorFragment {
  TensorFragment(const Warp &warp, const Instruction &instruction);

  /// Nothing if that is outside tensor memory, which is a fault.
  std::optional<Word> getOffset(unsigned thread, unsigned reg) const;

  TransferShape shape = TransferShape::Lanes32x32b;
  /// A packed register has its halves in two cells.
  unsigned numParts;
  Cell base;
  unsigned split = 0;
};
} // namespace

TensorFragment::TensorFragment(const Warp &warp,
                               const Instruction &instruction) {
  const ISA::Variant &variant = *getVariant(warp.program, instruction);
  ModifierReader modifiers(variant);
  shape = takeTransferShape(modifiers);
  numParts = variant.has("pack::16b") || variant.has("unpack::16b") ? 2 : 1;
  base = Cell::fromAddress(
      warp.getAddress(instruction.operands[*findOperand(variant, "taddr")], 0));
  if (std::optional<unsigned> index = findOperand(variant, "immHalfSplitoff"))
    split = warp.get(instruction.operands[*index], 0);
}

std::optional<Word> TensorFragment::getOffset(unsigned thread,
                                              unsigned reg) const {
  Cell cell = locateRegister(shape, thread, reg);
  cell = base + Cell{cell.lane, cell.column * numParts + thread / 16 * split};
  if (cell.lane >= tensorLanes || cell.column > tensorColumns - numParts)
    return std::nullopt;
  return getTensorOffset(0, cell);
}

void Tracker::moveTensorFragment(Warp &warp, const Instruction &instruction,
                                 bool loads) {
  TensorFragment layout(warp, instruction);
  ShadowMemory &shadow = blocks[warp.block].tensor;
  ShadowRegisters &registers = getRegisters(warp);
  ArrayRef<Register> fragment =
      (loads ? instruction.operands.front() : instruction.operands.back())
          .registers;
  unsigned partBytes = cellBytes / layout.numParts;
  for (unsigned thread = 0; thread < ISA::warpSize; ++thread) {
    // A thread's cells lie in order, so that one look usually settles them all.
    std::optional<Word> first = layout.getOffset(thread, 0);
    Word span = fragment.size() * layout.numParts * cellBytes;
    if (first && layout.shape <= TransferShape::Lanes16x32bx2 &&
        (loads ? shadow.isWritten(*first, span)
               : !(registers.getLanes(fragment) & getLaneBit(thread)))) {
      shadow.markWritten(*first, span);
      continue;
    }
    for (auto [index, reg] : llvm::enumerate(fragment)) {
      std::optional<Word> offset = layout.getOffset(thread, index);
      for (unsigned part = 0; offset && part < layout.numParts; ++part) {
        Word at = *offset + Word(part) * cellBytes;
        if (!loads) {
          Taint taint = readRegister(warp, instruction, reg, thread);
          taint.bits = lowBits(taint.bits >> 16 * part, 8 * partBytes);
          shadow.write(at, cellBytes, taint);
        } else if (Taint taint = shadow.read(at, partBytes)) {
          if (!taint.label.origin)
            taint.label.origin = makeRead(warp, thread, StateSpace::Tensor, at);
          taint.bits =
              taint.bits << 16 * part | registers.get(reg, thread).bits;
          registers.set(reg, thread, taint);
        }
      }
    }
  }
}

} // namespace mlir::ptx::interpreter::unwritten
