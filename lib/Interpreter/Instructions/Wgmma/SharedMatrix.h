//===- SharedMatrix.h - Factors in shared memory --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The layouts that `wgmma` and `tcgen05` read through a descriptor, from the
// manual's section "Canonical Layouts".
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_SHAREDMATRIX_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_SHAREDMATRIX_H

#include "Memory/Access.h"
#include "ptx/ISA/DecodeDescriptors.h"

namespace mlir::ptx::interpreter {

/// Swizzling moves whole chunks of this size.
constexpr unsigned chunkBytes = 16;

/// How the elements of a matrix fill a chunk.
struct ChunkFormat {
  unsigned getElementsPerChunk() const { return 8 * chunkBytes / room; }

  /// The bits of an element.
  unsigned width;
  /// The bits that it takes up. What is to spare lies at the end of the chunk.
  unsigned room;
};

/// Some rows of a matrix, and where their elements go, each into a word.
struct MatrixWindow {
  unsigned firstRow, numRows, numColumns;
  uint32_t *elements;
  size_t rowStride, columnStride;
};

/// A matrix whose rows are the M of A or the N of B, and whose columns are K.
struct SharedMatrix {
  /// Faults if the descriptor is invalid, and then calls the matrix `name`.
  static std::optional<SharedMatrix> decode(Warp &warp, unsigned lane,
                                            ISA::DescriptorFamily family,
                                            Word bits, StringRef name,
                                            bool isTransposed);

  /// The address of a chunk. A line is a row, or a column if the matrix is
  /// transposed, and its chunks are numbered from 0.
  uint32_t locate(unsigned line, unsigned chunk) const;

  /// Fills the window from the block with this rank. The lanes share the
  /// accesses. Returns false after a fault.
  bool read(Warp &warp, LaneMask lanes, unsigned rank, ChunkFormat format,
            const MatrixWindow &window) const;

  ISA::MatrixDescriptor descriptor;
  /// The manual calls it MN-major, and otherwise K-major.
  bool isTransposed = false;
};

/// Splits bytes into elements of up to 32 bits, and puts those from `begin` to
/// `end` into every `stride`th word of `elements`.
void unpackElements(const uint8_t *bytes, unsigned width, unsigned begin,
                    unsigned end, uint32_t *elements, size_t stride = 1);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_SHAREDMATRIX_H
