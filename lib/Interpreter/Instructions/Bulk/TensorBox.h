//===- TensorBox.h - The layout of a tensor copy --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_TENSORBOX_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_TENSORBOX_H

#include "Instructions/Bulk/Runs.h"
#include "ptx/Interpreter/TensorMap.h"

namespace mlir::ptx::interpreter {

/// Where a swizzle puts the byte that would be at this shared address.
Word swizzleAddress(TensorMap::Swizzle swizzle, Word address);

/// What an instruction says of a tensor copy, beside its map.
struct TensorRequest {
  enum class Direction : uint8_t { Load, Store, Reduce };
  enum class Mode : uint8_t {
    Tile,
    /// `.tile::gather4` and `.tile::scatter4`.
    FourRows,
    Im2col,
    Im2colWide,
    Im2colWide128
  };

  bool isWide() const { return mode >= Mode::Im2colWide; }
  unsigned getHalo() const { return isWide() ? im2colInfo[0] : 0; }

  Direction direction = Direction::Load;
  Mode mode = Mode::Tile;
  unsigned rank = 0;
  /// For FourRows, the column and then the rows.
  std::array<int32_t, TensorMap::maxRank> coordinates = {};
  /// The offsets in W, H and D; in the wide modes, wHalo and wOffset.
  std::array<uint16_t, 3> im2colInfo = {};
  /// The chip clips scattered rows that lie before the tensor.
  bool allowsNegativeRows = false;
};

/// Fails, naming the field or operand, unless the request suits the map, which
/// must be valid.
llvm::Error checkRequest(const TensorMap &map, const TensorRequest &request);

/// The part of a tensor that a copy moves, as rows along dimension 0.
///
/// Its bytes have two forms. *Packed*, the rows follow each other as global
/// memory stores them. An *image* is shared memory from the copy's address on,
/// with the rows padded and swizzled.
class TensorBox {
public:
  /// The request must have passed `checkRequest`.
  TensorBox(const TensorMap &map, const TensorRequest &request);

  /// This is also what the mbarrier counts.
  uint64_t getPackedBytes() const { return numRows * rowBytes; }
  /// Whole lines of shared memory, since a swizzle moves data within them.
  uint64_t getImageBytes() const;

  /// The packed bytes that lie inside the tensor.
  Runs getGlobalRuns() const;
  // `start` is a shared address, and a multiple of 128.
  /// The bytes of the image that belong to a row.
  Runs getSharedRuns(Word start) const;
  Buffer makeImage(ArrayRef<uint8_t> packed, Word start) const;
  Buffer pack(ArrayRef<uint8_t> image, Word start) const;

private:
  using Position = std::array<int64_t, TensorMap::maxRank>;

  /// Moves from the first element of a row to that of the next.
  void advance(Position &position, uint64_t nextRow) const;
  void appendRow(Runs &runs, const Position &position, uint32_t offset) const;
  /// Calls `visit(packedOffset, imageOffset)` for each 16 bytes of a row in
  /// shared memory. Bit 3 of the second says that its halves change places.
  template <typename Visitor>
  void forEachChunk(Word start, Visitor visit) const;

  TensorMap map;
  TensorRequest request;
  /// What dimension 0 counts: an element, or with an interleave a slice.
  unsigned unitBits, unitsPerRow, unitStep;
  uint64_t numRows;
  /// A packed row, a row of the image, and the distance between two of those.
  unsigned rowBytes, sharedRowBytes, pitch;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_TENSORBOX_H
