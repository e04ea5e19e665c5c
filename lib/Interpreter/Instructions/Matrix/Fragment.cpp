//===- Fragment.cpp - A matrix in the registers of a warp -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Fragment.h"

namespace mlir::ptx::interpreter::matrix {

using ISA::warpSize;

/// A run is the elements that every fourth lane holds in one place. If they are
/// neighbours in the tile, they move as one vector.
constexpr unsigned runLength = warpSize / 4;
using Run [[gnu::vector_size(4 * runLength)]] = uint32_t;
using Lanes [[gnu::vector_size(4 * warpSize)]] = uint32_t;

template <bool HasRuns>
LLVM_ATTRIBUTE_ALWAYS_INLINE void
Fragment::readRegisters(const Fragment &fragment, const RegisterFile &file,
                        ArrayRef<Register> registers, uint32_t *tile) {
  const uint16_t *positions = fragment.positions.data();
  unsigned width = fragment.width, padding = fragment.padding;
  for (Register reg : registers.take_front(fragment.numRegisters)) {
    Lanes words;
    std::memcpy(&words, file.readNarrow(reg).data(), sizeof(words));
    for (unsigned shift = padding; shift < 32; shift += width) {
      Lanes elements = words >> shift;
      if constexpr (HasRuns) {
#pragma GCC unroll 4
        for (unsigned member = 0; member < 4; ++member) {
          Run run;
          for (unsigned quad = 0; quad < runLength; ++quad)
            run[quad] = elements[quad * 4 + member];
          std::memcpy(tile + positions[member], &run, sizeof(run));
        }
      } else {
        for (unsigned lane = 0; lane < warpSize; ++lane)
          tile[positions[lane]] = elements[lane];
      }
      positions += warpSize;
    }
  }
}

template <bool HasRuns>
LLVM_ATTRIBUTE_ALWAYS_INLINE void
Fragment::writeRegisters(const Fragment &fragment, RegisterFile &file,
                         ArrayRef<Register> registers, const uint32_t *tile) {
  const uint16_t *positions = fragment.positions.data();
  for (Register reg : registers) {
    if (positions == fragment.positions.data() + fragment.positions.size())
      positions = fragment.positions.data();
    Lanes words = {};
    for (unsigned shift = 0; shift < 32; shift += fragment.width) {
      Lanes elements;
      if constexpr (HasRuns) {
#pragma GCC unroll 4
        for (unsigned member = 0; member < 4; ++member) {
          Run run;
          std::memcpy(&run, tile + positions[member], sizeof(run));
          for (unsigned quad = 0; quad < runLength; ++quad)
            elements[quad * 4 + member] = run[quad];
        }
      } else {
        for (unsigned lane = 0; lane < warpSize; ++lane)
          elements[lane] = tile[positions[lane]];
      }
      words |= elements << shift;
      positions += warpSize;
    }
    NarrowWords row;
    std::memcpy(row.data(), &words, sizeof(words));
    file.writeNarrow(reg, row);
  }
}

Fragment::Fragment(unsigned numElements, unsigned width, unsigned padding,
                   function_ref<unsigned(unsigned, unsigned)> locate)
    : width(width), padding(padding),
      numRegisters(numElements / warpSize / countPerRegister(width)) {
  assert(numElements <= Tile<uint32_t>().size() && "the tile is too small");
  bool hasRuns = true;
  for (unsigned i = 0; i < numElements / warpSize; ++i) {
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      positions.push_back(locate(lane, i));
      hasRuns &=
          positions.back() == positions[i * warpSize + lane % 4] + lane / 4;
    }
  }
  using semantics::vectorize;
  readNarrow = hasRuns ? vectorize<readRegisters<true>>()
                       : vectorize<readRegisters<false>>();
  writeNarrow = hasRuns ? vectorize<writeRegisters<true>>()
                        : vectorize<writeRegisters<false>>();
}

void Fragment::read(const RegisterFile &file, ArrayRef<Register> registers,
                    Word *tile) const {
  for (auto [index, position] : llvm::enumerate(positions))
    tile[position] = file.get(registers[index / warpSize], index % warpSize);
}

void Fragment::write(RegisterFile &file, ArrayRef<Register> registers,
                     const Word *tile) const {
  for (auto [index, position] : llvm::enumerate(positions))
    file.set(registers[index / warpSize], index % warpSize, tile[position]);
}

} // namespace mlir::ptx::interpreter::matrix
