//===- Fragment.cpp - A matrix in the registers of a warp -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Fragment.h"

#include "llvm/ADT/Sequence.h"

namespace mlir::ptx::interpreter::matrix {

using ISA::warpSize;
using Layout = Fragment::Layout;
using semantics::vectorize;

// Most layouts have runs of elements that are neighbours in the tile, and move
// as one vector. A column is what every fourth lane holds in one place of a
// register, and a row is all that one quad of lanes holds in it.

constexpr unsigned numQuads = warpSize / 4;
using Column [[gnu::vector_size(4 * numQuads)]] = uint32_t;
using Lanes [[gnu::vector_size(4 * warpSize)]] = uint32_t;

static bool hasColumns(const Layout &layout) {
  ArrayRef<uint16_t> positions = layout.positions;
  return llvm::all_of(llvm::seq(positions.size()), [&](size_t at) {
    size_t quad = at % warpSize / 4;
    return positions[at] == positions[at - 4 * quad] + quad;
  });
}

static bool hasRows(const Layout &layout) {
  ArrayRef<uint16_t> positions = layout.positions;
  size_t perRegister = countPerRegister(layout.width);
  return llvm::all_of(llvm::seq(positions.size()), [&](size_t at) {
    size_t i = at / warpSize % perRegister, member = at % 4;
    return positions[at] ==
           positions[at - i * warpSize - member] + member * perRegister + i;
  });
}

// These copy rows directly; RegisterFile's accessors would double the time.
LLVM_ATTRIBUTE_ALWAYS_INLINE static void load(const RegisterFile &file,
                                              Register reg, Lanes &words) {
  if (reg.kind == RowKind::Narrow)
    std::memcpy(&words, file.data() + reg.getOffset(), sizeof(words));
  else
    std::memcpy(&words, file.readNarrow(reg).data(), sizeof(words));
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static void store(RegisterFile &file, Register reg,
                                               const Lanes &words) {
  if (reg.kind == RowKind::Narrow)
    std::memcpy(file.data() + reg.getOffset(), &words, sizeof(words));
  else
    file.writeNarrow(reg, llvm::bit_cast<NarrowWords>(words));
}

template <bool HasColumns>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
readElements(const Layout &layout, const RegisterFile &file,
             ArrayRef<Register> registers, uint32_t *tile) {
  const uint16_t *positions = layout.positions.data();
  unsigned width = layout.width, padding = layout.padding;
  for (Register reg : registers.take_front(layout.numRegisters)) {
    Lanes words;
    load(file, reg, words);
    for (unsigned shift = padding; shift < 32; shift += width) {
      Lanes elements = words >> shift;
      if constexpr (HasColumns) {
#pragma GCC unroll 4
        for (unsigned member = 0; member < 4; ++member) {
          Column column;
          for (unsigned quad = 0; quad < numQuads; ++quad)
            column[quad] = elements[quad * 4 + member];
          std::memcpy(tile + positions[member], &column, sizeof(column));
        }
      } else {
#pragma GCC unroll 32
        for (unsigned lane = 0; lane < warpSize; ++lane)
          tile[positions[lane]] = elements[lane];
      }
      positions += warpSize;
    }
  }
}

template <unsigned PerRegister>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
readRows(const Layout &layout, const RegisterFile &file,
         ArrayRef<Register> registers, uint32_t *tile) {
  using Row [[gnu::vector_size(16 * PerRegister)]] = uint32_t;
  Row shifts;
  for (unsigned i = 0; i < 4 * PerRegister; ++i)
    shifts[i] = i % PerRegister * layout.width + layout.padding;
  const uint16_t *positions = layout.positions.data();
  for (Register reg : registers.take_front(layout.numRegisters)) {
    Lanes words;
    load(file, reg, words);
#pragma GCC unroll 8
    for (size_t quad = 0; quad < numQuads; ++quad) {
      Row row;
      for (unsigned i = 0; i < 4 * PerRegister; ++i)
        row[i] = words[quad * 4 + i / PerRegister];
      row >>= shifts;
      std::memcpy(tile + positions[quad * 4], &row, sizeof(row));
    }
    positions += size_t(PerRegister) * warpSize;
  }
}

template <bool HasColumns>
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
writeElements(const Layout &layout, RegisterFile &file,
              ArrayRef<Register> registers, const uint32_t *tile) {
  ArrayRef<uint16_t> positions;
  for (Register reg : registers) {
    if (positions.empty())
      positions = layout.positions;
    Lanes words = {};
    for (unsigned shift = 0; shift < 32; shift += layout.width) {
      Lanes elements;
      if constexpr (HasColumns) {
#pragma GCC unroll 4
        for (unsigned member = 0; member < 4; ++member) {
          Column column;
          std::memcpy(&column, tile + positions[member], sizeof(column));
          for (unsigned quad = 0; quad < numQuads; ++quad)
            elements[quad * 4 + member] = column[quad];
        }
      } else {
#pragma GCC unroll 32
        for (unsigned lane = 0; lane < warpSize; ++lane)
          elements[lane] = tile[positions[lane]];
      }
      words |= elements << shift;
      positions = positions.drop_front(warpSize);
    }
    store(file, reg, words);
  }
}

static auto chooseReader(const Layout &layout) {
  if (hasColumns(layout))
    return vectorize<readElements<true>>();
  switch (hasRows(layout) ? countPerRegister(layout.width) : 0) {
  case 1:
    return vectorize<readRows<1>>();
  case 2:
    return vectorize<readRows<2>>();
  case 4:
    return vectorize<readRows<4>>();
  default:
    return vectorize<readElements<false>>();
  }
}

Fragment::Fragment(unsigned numElements, unsigned width, unsigned padding,
                   function_ref<unsigned(unsigned, unsigned)> locate)
    : layout{width,
             padding,
             numElements / warpSize / countPerRegister(width),
             {}} {
  assert(numElements <= maxTileSize && "the tile is too small");
  for (unsigned i = 0; i < numElements / warpSize; ++i)
    for (unsigned lane = 0; lane < warpSize; ++lane)
      layout.positions.push_back(locate(lane, i));
  readNarrow = chooseReader(layout);
  writeNarrow = hasColumns(layout) ? vectorize<writeElements<true>>()
                                   : vectorize<writeElements<false>>();
}

void Fragment::read(const RegisterFile &file, ArrayRef<Register> registers,
                    Word *tile) const {
  for (auto [index, position] : llvm::enumerate(layout.positions))
    tile[position] = file.get(registers[index / warpSize], index % warpSize);
}

void Fragment::write(RegisterFile &file, ArrayRef<Register> registers,
                     const Word *tile) const {
  for (auto [index, position] : llvm::enumerate(layout.positions))
    file.set(registers[index / warpSize], index % warpSize, tile[position]);
}

} // namespace mlir::ptx::interpreter::matrix
