//===- Layouts.h - Where matrices lie in tensor memory --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_LAYOUTS_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_LAYOUTS_H

#include "ptx/ISA/Descriptors.h"

namespace mlir::ptx::interpreter {

/// Each warp of a warpgroup, and each tensor core, has a quarter of the lanes.
constexpr unsigned numQuarters = 4, lanesPerQuarter = 32;

/// A place in tensor memory, or the distance between two.
struct Cell {
  /// Ignores the two highest bits, in which CUTLASS keeps a byte's number.
  static Cell fromAddress(uint32_t address) {
    return {address >> 16 & 0x3fff, address & 0xffff};
  }
  Cell operator+(Cell other) const {
    return {lane + other.lane, column + other.column};
  }
  bool operator==(Cell other) const {
    return lane == other.lane && column == other.column;
  }

  unsigned lane = 0, column = 0;
};

/// A field that starts at a bit of a cell.
struct CellField {
  Cell cell;
  unsigned bit;
};

/// The shapes of `tcgen05.ld` and `tcgen05.st`.
enum class TransferShape : uint8_t {
  Lanes32x32b,
  Lanes16x32bx2,
  Lanes16x64b,
  Lanes16x128b,
  Lanes16x256b
};

/// The cell of a thread's register, without packing, and without the offset of
/// the second half of `.16x32bx2`.
Cell locateRegister(TransferShape shape, unsigned thread, unsigned reg);

/// The shapes of `tcgen05.cp`, by the rows that they read.
enum class CopyShape : uint8_t {
  Rows128,
  /// `.warpx2::02_13` and `.warpx2::01_23`.
  Rows64Alternating,
  Rows64Adjacent,
  Rows32,
  Rows4
};

unsigned countRows(CopyShape shape);
/// The row that a copy puts into a lane, if any.
std::optional<unsigned> findCopiedRow(CopyShape shape, unsigned lane);

/// The part of a block's product that one quarter of the lanes holds, with a
/// row in each lane. These are the manual's layouts A to G.
struct Quarter {
  Quarter(const ISA::MmaDescriptor &mma, unsigned index);

  /// Whether D takes only 16 lanes of each quarter, which may be the upper
  /// ones.
  bool isHalfUsed() const { return numRows < lanesPerQuarter; }

  unsigned firstLane;
  /// Rows are counted within the block.
  unsigned firstRow, numRows;
  unsigned firstColumn, numColumns;
};

/// The `index`th group of four bits in the sparsity metadata of the row in this
/// lane. `width` is that of an element of A.
CellField locateMetadata(unsigned width, unsigned lane, unsigned index);

/// The `byte`th scale of one of the `numRows` rows of A or columns of B, within
/// a quarter.
CellField locateScale(unsigned row, unsigned numRows, unsigned byte);

/// The zero-column mask descriptor of `tcgen05.mma.ws`.
struct ColumnMask {
  /// The first column of B that the product reads.
  unsigned getShift() const { return bits >> 56 & 63; }
  /// Whether a column counts as zero. Each `span` columns have their own mask.
  bool isZero(unsigned column, unsigned span) const;

  uint64_t bits = 0;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_LAYOUTS_H
