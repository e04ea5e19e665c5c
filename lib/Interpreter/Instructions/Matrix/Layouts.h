//===- Layouts.h - Which lane holds which element -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_LAYOUTS_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_LAYOUTS_H

namespace mlir::ptx::interpreter::matrix {

struct Coordinate {
  constexpr bool operator==(const Coordinate &other) const {
    return row == other.row && column == other.column;
  }
  constexpr Coordinate transposed() const { return {column, row}; }

  unsigned row, column;
};

struct Shape {
  unsigned m, n, k;
};

//===----------------------------------------------------------------------===//
// Fragments of mma and wmma
//===----------------------------------------------------------------------===//

// Each function gives the coordinate of a lane's `i`th element. A register of
// the warp holds eight rows of a factor, and each quad of lanes one of them.

/// An element of a factor, with its K as the column. Registers go down `height`
/// rows, then along the `depth` columns, and then down again.
constexpr Coordinate locateInFactor(unsigned height, unsigned depth,
                                    unsigned perRegister, unsigned lane,
                                    unsigned i) {
  unsigned reg = i / perRegister;
  unsigned down = height / 8, across = depth / (4 * perRegister);
  return {lane / 4 + reg % down * 8 + reg / down / across * height,
          (reg / down % across * 4 + lane % 4) * perRegister + i % perRegister};
}

/// For a sparse A, `shape.k` counts only the stored elements.
constexpr Coordinate locateInA(Shape shape, unsigned perRegister, unsigned lane,
                               unsigned i) {
  return locateInFactor(shape.m == 8 ? 8 : 16, shape.k, perRegister, lane, i);
}

/// The hardware computes `.m8n32k16` as the transpose of `.m32n8k16`.
constexpr Coordinate locateInB(Shape shape, unsigned perRegister, unsigned lane,
                               unsigned i) {
  return locateInFactor(shape.n == 32 ? 16 : 8, shape.k, perRegister, lane, i)
      .transposed();
}

constexpr Coordinate locateInAccumulator(Shape shape, unsigned lane,
                                         unsigned i) {
  if (shape.n == 32)
    return locateInFactor(shape.n, shape.m, 2, lane, i).transposed();
  return locateInFactor(shape.m, shape.n, 2, lane, i);
}

// In `mma.m8n8k4` of `.f16`, the quads q and q + 4 have a product of their own.

constexpr unsigned getQuadPair(unsigned lane) { return lane / 4 % 4; }

/// An element of a factor, with its K as the column, or of an `.f16` sum.
/// `isAlongK` holds for a row-major A and a column-major B.
constexpr Coordinate locateInQuadPair(bool isAlongK, unsigned lane,
                                      unsigned i) {
  unsigned upper = lane / 16 * 4;
  return isAlongK ? Coordinate{upper + lane % 4, i}
                  : Coordinate{upper + i, lane % 4};
}

constexpr Coordinate locateSingleInQuadPair(unsigned lane, unsigned i) {
  return {lane / 16 * 4 + (lane & 1) + (i & 2), (i & 4) + (lane & 2) + (i & 1)};
}

//===----------------------------------------------------------------------===//
// Metadata and scale factors
//===----------------------------------------------------------------------===//

/// Where a field starts in a register of the warp.
struct FieldPlace {
  constexpr bool operator==(const FieldPlace &other) const {
    return lane == other.lane && bit == other.bit;
  }

  unsigned lane, bit;
};

/// How many lanes of a quad supply the metadata of 16 rows of a sparse A.
constexpr unsigned countMetadataLanes(unsigned chunksPerRow) {
  return chunksPerRow / 4;
}

/// The code for one chunk of a row of a sparse A. With elements of 16 bits or
/// more, a register serves two rows; with narrower ones, only one.
constexpr FieldPlace locateSparseCode(bool hasWideElements,
                                      unsigned chunksPerRow, unsigned selector,
                                      unsigned row, unsigned chunk) {
  unsigned first = row % 8 * 4 + selector * countMetadataLanes(chunksPerRow);
  if (hasWideElements)
    return {first + chunk / 4, row / 8 * 16 + chunk % 4 * 4};
  return {first + chunk / 8 * 2 + row / 8, chunk % 8 * 4};
}

/// The `i`th scale factor of a row of A, or of a column of B.
constexpr FieldPlace locateScaleOfA(unsigned byteId, unsigned threadId,
                                    unsigned row, unsigned i) {
  return {row % 8 * 4 + threadId * 2 + row / 8, (byteId + i) * 8};
}
constexpr FieldPlace locateScaleOfB(unsigned byteId, unsigned threadId,
                                    unsigned column, unsigned i) {
  return {column * 4 + threadId, (byteId + i) * 8};
}

//===----------------------------------------------------------------------===//
// ldmatrix, stmatrix and movmatrix
//===----------------------------------------------------------------------===//

// Each function says where a byte of a lane's fragment lies in memory: in which
// of the matrix's rows of 16 bytes, and at which byte of it.

/// `.m8n8`, and `.m8n16` once each element has a byte.
constexpr Coordinate locateByteOfRows(unsigned lane, unsigned byte) {
  return {lane / 4, lane % 4 * 4 + byte};
}
constexpr Coordinate locateByteOfTransposed8x8(unsigned lane, unsigned byte) {
  return {lane % 4 * 2 + byte / 2, lane / 4 * 2 + byte % 2};
}
/// A lane has eight bytes of this shape.
constexpr Coordinate locateByteOfTransposed16x16(unsigned lane, unsigned byte) {
  return {lane % 4 * 4 + byte % 4, lane / 4 + byte / 4 * 8};
}
constexpr Coordinate locateByteOfTransposed16x8(unsigned lane, unsigned byte) {
  return {lane % 4 * 2 + byte % 2, lane / 4 + byte / 2 * 8};
}

} // namespace mlir::ptx::interpreter::matrix

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_LAYOUTS_H
