//===- Fragment.h - A matrix in the registers of a warp -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_FRAGMENT_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_FRAGMENT_H

#include "Instructions/Matrix/Layouts.h"
#include "Memory/RegisterFile.h"

namespace mlir::ptx::interpreter::matrix {

/// The largest tile is the B of a sparse product, with 128 by 8 elements.
constexpr unsigned maxTileSize = 1024;

/// A matrix with one word for each element, as the tensor core takes it.
template <typename Element>
struct alignas(64) Tile : std::array<Element, maxTileSize> {};

/// Moves a matrix between a tile and the registers that hold it.
class Fragment {
public:
  /// `locate(lane, i)` is the index in the tile of the lane's `i`th element.
  /// Elements are `width` bits apart in a register, and start `padding` bits
  /// into their place.
  Fragment(unsigned numElements, unsigned width, unsigned padding,
           function_ref<unsigned(unsigned lane, unsigned i)> locate);

  unsigned getNumElements() const { return layout.positions.size(); }

  /// The bits above each element in the tile are arbitrary. Registers beyond
  /// those that the matrix needs are ignored.
  void read(const RegisterFile &file, ArrayRef<Register> registers,
            uint32_t *tile) const {
    readNarrow(layout, file, registers, tile);
  }
  /// The bits above each element must be zero. Any further registers get
  /// copies.
  void write(RegisterFile &file, ArrayRef<Register> registers,
             const uint32_t *tile) const {
    writeNarrow(layout, file, registers, tile);
  }

  // The same for `.f64`.
  void read(const RegisterFile &file, ArrayRef<Register> registers,
            Word *tile) const;
  void write(RegisterFile &file, ArrayRef<Register> registers,
             const Word *tile) const;

  /// What the loops that move elements need to know.
  struct Layout {
    unsigned width, padding, numRegisters;
    /// For each `i` and then each lane, the index in the tile.
    std::vector<uint16_t> positions;
  };

private:
  Layout layout;
  void (*readNarrow)(const Layout &, const RegisterFile &, ArrayRef<Register>,
                     uint32_t *);
  void (*writeNarrow)(const Layout &, RegisterFile &, ArrayRef<Register>,
                      const uint32_t *);
};

inline unsigned countPerRegister(unsigned width) {
  return std::max(32 / width, 1U);
}

} // namespace mlir::ptx::interpreter::matrix

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_FRAGMENT_H
