//===- Transfers.cpp - tcgen05.ld and tcgen05.st --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Selection.h"
#include "Instructions/Tcgen05/Tcgen05.h"
#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter {

namespace endian = llvm::support::endian;

namespace {
/// The cells that a transfer touches: a run of equal length for each of some
/// threads.
struct Runs {
  bool check(Warp &warp) const;
  bool access(Warp &warp, Access kind, HostAddresses &bytes) const;

  std::array<Cell, ISA::warpSize> starts;
  unsigned count, length;
};

/// What the modifiers of a load or store say.
class Transfer {
public:
  Transfer(bool loads, ModifierReader &modifiers);

  void load(Warp &warp, const Instruction &instruction) const;
  void store(Warp &warp, const Instruction &instruction) const;

private:
  /// Nothing after a fault.
  std::optional<Runs> findRuns(Warp &warp,
                               const Instruction &instruction) const;
  /// Where a register is among the runs, each of which starts at `bytes`.
  uint8_t *locate(const HostAddresses &bytes, unsigned thread,
                  unsigned reg) const {
    Cell cell = locateRegister(shape, thread, reg);
    return bytes[hasRunPerThread() ? thread : cell.lane] +
           size_t(cell.column) * getCellsPerRegister() * cellBytes;
  }
  bool hasRunPerThread() const { return shape <= TransferShape::Lanes16x32bx2; }
  unsigned getCellsPerRegister() const { return isPacked ? 2 : 1; }
  NarrowWords reduce(ArrayRef<NarrowWords> rows) const;
  /// Gives the rows of the metadata, and then those that are kept.
  std::vector<NarrowWords> compress(ArrayRef<NarrowWords> rows) const;

  TransferShape shape;
  /// A register holds the low halves of two cells.
  bool isPacked;
  /// The registers of a thread, before any compression.
  unsigned numRows;
  /// The results of a load come before its address, and the sources of a store
  /// are the last operand.
  unsigned addressOperand;
  std::optional<unsigned> splitOperand;
  /// Null without `.red`.
  semantics::Combiner combine;
  /// Clears the sign for `.abs`.
  uint32_t reducedBits;
  std::optional<matrix::Selection> compression;
};
} // namespace

bool Runs::check(Warp &warp) const {
  for (unsigned thread = 0; thread < count; ++thread)
    if (!checkCells(warp, thread, warp.block.rank, starts[thread], length))
      return false;
  return true;
}

bool Runs::access(Warp &warp, Access kind, HostAddresses &bytes) const {
  Words addresses{};
  for (unsigned thread = 0; thread < count; ++thread)
    addresses[thread] = getTensorOffset(warp.block.rank, starts[thread]);
  return accessMemory(
      warp, {kind, StateSpace::Tensor, Word(length) * cellBytes, cellBytes},
      addresses, lowBits(allLanes, count), bytes);
}

TransferShape takeTransferShape(ModifierReader &modifiers) {
  return modifiers.takeOneOf<TransferShape>(
      {{"32x32b", TransferShape::Lanes32x32b},
       {"16x32bx2", TransferShape::Lanes16x32bx2},
       {"16x64b", TransferShape::Lanes16x64b},
       {"16x128b", TransferShape::Lanes16x128b},
       {"16x256b", TransferShape::Lanes16x256b}},
      TransferShape::Lanes32x32b);
}

Transfer::Transfer(bool loads, ModifierReader &modifiers)
    : shape(takeTransferShape(modifiers)),
      isPacked(modifiers.take(loads ? "pack::16b" : "unpack::16b")),
      addressOperand(*findOperand(modifiers.getVariant(), "taddr")),
      splitOperand(findOperand(modifiers.getVariant(), "immHalfSplitoff")),
      reducedBits(modifiers.take("abs") ? INT32_MAX : UINT32_MAX) {
  numRows =
      modifiers.takeCount("num") * (shape == TransferShape::Lanes16x256b   ? 4
                                    : shape == TransferShape::Lanes16x128b ? 2
                                                                           : 1);
  modifiers.skip({"b32", "sp::2:4", "b2", "max"});
  if (modifiers.take("spcompress"))
    compression = {modifiers.takeType("dtype"), modifiers.take("min"),
                   modifiers.take("abs")};
  if (modifiers.take("red"))
    combine = semantics::decodeCombiner(modifiers, modifiers.takeType("dtype"),
                                        /*flushesSubnormals=*/false);
}

std::optional<Runs> Transfer::findRuns(Warp &warp,
                                       const Instruction &instruction) const {
  Words addresses = warp.getAddresses(instruction.operands[addressOperand]);
  if (!llvm::all_equal(addresses)) {
    warp.fail(0, "all threads of the warp must give the same address in tensor "
                 "memory");
    return std::nullopt;
  }
  Cell base = Cell::fromAddress(addresses[0]);
  unsigned numLanes = shape == TransferShape::Lanes32x32b ? 32 : 16;
  unsigned firstOwn = warp.index % numQuarters * lanesPerQuarter;
  // The hardware ignores which quarter an address names. Programs that rely on
  // that name quarter 0, or count on past the last; any other quarter than the
  // warp's own is taken for a mistake.
  unsigned withinQuarter = base.lane % lanesPerQuarter;
  unsigned firstNamed = base.lane % tensorLanes - withinQuarter;
  if ((firstNamed != 0 && firstNamed != firstOwn) ||
      withinQuarter + numLanes > lanesPerQuarter) {
    warp.fail(0,
              "warp " + Twine(warp.index) + " reaches only lanes " +
                  Twine(firstOwn) + " to " +
                  Twine(firstOwn + lanesPerQuarter - 1) +
                  " of tensor memory; found lanes " + Twine(base.lane) +
                  " to " + Twine(base.lane + numLanes - 1),
              Fault::Kind::IllegalAddress);
    return std::nullopt;
  }
  base.lane = firstOwn + withinQuarter;

  Runs runs{{}, hasRunPerThread() ? ISA::warpSize : numLanes, 0};
  runs.length = numRows * getCellsPerRegister() * (ISA::warpSize / runs.count);
  uint32_t split =
      splitOperand ? warp.get(instruction.operands[*splitOperand], 0) : 0;
  for (unsigned run = 0; run < runs.count; ++run)
    runs.starts[run] = base + Cell{run % numLanes, run / numLanes * split};
  return runs.check(warp) ? std::optional(runs) : std::nullopt;
}

NarrowWords Transfer::reduce(ArrayRef<NarrowWords> rows) const {
  NarrowWords results;
  for (auto [thread, result] : llvm::enumerate(results)) {
    result = rows.front()[thread] & reducedBits;
    for (const NarrowWords &row : rows.drop_front())
      result = combine(result, row[thread] & reducedBits);
  }
  return results;
}

std::vector<NarrowWords> Transfer::compress(ArrayRef<NarrowWords> rows) const {
  constexpr unsigned indicesPerWord = 16;
  size_t numKept = rows.size() / 2;
  size_t numWords = llvm::divideCeil(numKept, indicesPerWord);
  std::vector<NarrowWords> results(numWords + numKept);
  for (unsigned thread = 0; thread < ISA::warpSize; ++thread) {
    for (size_t first = 0, kept = 0; first < rows.size(); first += 4) {
      std::array<uint32_t, 4> group;
      for (auto [index, element] : llvm::enumerate(group))
        element = rows[first + index][thread];
      for (unsigned index : compression->select(group)) {
        results[kept / indicesPerWord][thread] |= index
                                                  << kept % indicesPerWord * 2;
        results[numWords + kept++][thread] = group[index];
      }
    }
  }
  return results;
}

void Transfer::load(Warp &warp, const Instruction &instruction) const {
  std::optional<Runs> runs = findRuns(warp, instruction);
  if (!runs)
    return;
  // A use of the registers waits for the load by itself, so they get their
  // values now. The access to memory still lasts until `tcgen05.wait::ld`.
  HostAddresses bytes;
  for (unsigned run = 0; run < runs->count; ++run)
    bytes[run] =
        &warp.block.tensorMemory[getTensorOffset(0, runs->starts[run])];
  std::vector<NarrowWords> rows(numRows);
  for (auto [index, values] : llvm::enumerate(rows)) {
    for (unsigned thread = 0; thread < ISA::warpSize; ++thread) {
      const uint8_t *cell = locate(bytes, thread, index);
      values[thread] =
          isPacked ? endian::read16le(cell) |
                         uint32_t(endian::read16le(cell + cellBytes)) << 16
                   : endian::read32le(cell);
    }
  }
  NarrowWords reduced = combine ? reduce(rows) : NarrowWords();
  if (compression)
    rows = compress(rows);
  if (combine)
    rows.push_back(reduced);
  const NarrowWords *next = rows.data();
  for (const Operand &result :
       ArrayRef(instruction.operands).take_front(addressOperand))
    for (Register reg : result.registers)
      warp.registers.writeNarrow(reg, *next++);
  warp.cluster.async.issue(warp, {AsyncStream::TensorLoad, allLanes,
                                  [runs = *runs](Warp &warp, LaneMask) {
                                    HostAddresses unused;
                                    runs.access(warp, Access::Read, unused);
                                  }});
}

void Transfer::store(Warp &warp, const Instruction &instruction) const {
  std::optional<Runs> runs = findRuns(warp, instruction);
  if (!runs)
    return;
  std::vector<NarrowWords> rows;
  for (Register reg : instruction.operands.back().registers)
    rows.push_back(warp.registers.readNarrow(reg));
  auto write = [this, runs = *runs, rows = std::move(rows)](Warp &warp,
                                                            LaneMask) {
    HostAddresses bytes;
    if (!runs.check(warp) || !runs.access(warp, Access::Write, bytes))
      return;
    for (auto [index, values] : llvm::enumerate(rows)) {
      for (auto [thread, value] : llvm::enumerate(values)) {
        uint8_t *cell = locate(bytes, thread, index);
        endian::write32le(cell, isPacked ? uint16_t(value) : value);
        if (isPacked)
          endian::write32le(cell + cellBytes, value >> 16);
      }
    }
  };
  warp.cluster.async.issue(
      warp, {AsyncStream::TensorStore, allLanes, std::move(write)});
}

Behavior decodeTcgen05Transfer(Opcode opcode, ModifierReader &modifiers) {
  bool loads = opcode == Opcode::Tcgen05Ld;
  return makeAligned(modifiers,
                     [loads, transfer = Transfer(loads, modifiers)](
                         Warp &warp, const Instruction &instruction, LaneMask) {
                       if (loads)
                         transfer.load(warp, instruction);
                       else
                         transfer.store(warp, instruction);
                     });
}

} // namespace mlir::ptx::interpreter
