//===- TensorBox.cpp - The layout of a tensor copy ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/TensorBox.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

namespace mlir::ptx::interpreter {

using Mode = TensorRequest::Mode;
using Swizzle = TensorMap::Swizzle;

/// A swizzle moves data within lines of this size.
constexpr unsigned lineBytes = 128;

Word swizzleAddress(Swizzle swizzle, Word address) {
  Word line = address / lineBytes;
  switch (swizzle) {
  case Swizzle::None:
    return address;
  case Swizzle::Bytes32:
  case Swizzle::Bytes96:
    return address ^ (line % 2 * 16);
  case Swizzle::Bytes64:
    return address ^ (line % 4 * 16);
  case Swizzle::Bytes128:
    return address ^ (line % 8 * 16);
  case Swizzle::Bytes128Atom32:
    return address ^ (line % 4 * 32);
  case Swizzle::Bytes128Atom32Flip8:
    return address ^ (line % 4 * 32) ^ (line % 2 * 8);
  case Swizzle::Bytes128Atom64:
    return address ^ (line % 2 * 64);
  }
  llvm_unreachable("the map is valid");
}

static uint64_t countRows(const TensorMap &map, const TensorRequest &request) {
  if (request.mode == Mode::FourRows)
    return 4;
  if (request.mode == Mode::Im2colWide128)
    return 128;
  if (request.mode != Mode::Tile)
    return map.pixelsPerColumn + request.getHalo();
  uint64_t rows = 1;
  for (unsigned i = 1; i < map.rank; ++i)
    rows *= llvm::divideCeil(map.boxDim[i], map.elementStrides[i]);
  return rows;
}

TensorBox::TensorBox(const TensorMap &map, const TensorRequest &request)
    : map(map), request(request), numRows(countRows(map, request)) {
  unsigned sliceBytes = map.getInterleaveBytes();
  unitBits = sliceBytes ? 8 * sliceBytes : map.getElementBits();
  unitStep = sliceBytes ? map.elementStrides[0] : 1;
  unitsPerRow = map.mode == TensorMap::Mode::Tiled
                    ? llvm::divideCeil(map.boxDim[0], unitStep)
                    : map.channelsPerPixel;
  rowBytes = unitsPerRow * unitBits / 8;
  sharedRowBytes = map.isPadded() ? unitsPerRow : rowBytes;
  // A row that is narrower than its swizzle still takes up the whole span.
  pitch = std::max(sharedRowBytes, sliceBytes ? 0 : map.getSwizzleSpan());
}

//===----------------------------------------------------------------------===//
// Global memory
//===----------------------------------------------------------------------===//

void TensorBox::advance(Position &position, uint64_t nextRow) const {
  if (request.mode == Mode::FourRows) {
    position[1] = request.coordinates[1 + nextRow];
    return;
  }
  // Like an odometer: a dimension that runs out starts again, and carries.
  bool isTile = request.mode == Mode::Tile;
  for (unsigned i = 1; i <= (isTile ? map.rank - 1 : map.getNumCorners());
       ++i) {
    int64_t first = isTile ? request.coordinates[i] : map.lowerCorner[i - 1];
    int64_t end = isTile ? first + map.boxDim[i]
                         : int64_t(map.globalDim[i]) + map.upperCorner[i - 1];
    position[i] += map.elementStrides[i];
    if (position[i] < end)
      return;
    position[i] = first;
  }
  // The pixels go on in the next image of the batch.
  ++position[map.rank - 1];
}

void TensorBox::appendRow(Runs &runs, const Position &position,
                          uint32_t offset) const {
  Word address = map.globalAddress;
  for (unsigned i = 1; i < map.rank; ++i) {
    int64_t at = position[i];
    if (i <= map.getNumCorners())
      at += request.im2colInfo[request.isWide() ? 1 : i - 1];
    if (uint64_t(at) >= map.globalDim[i])
      return;
    address += at * map.globalStrides[i - 1];
  }

  unsigned unitsPerRun = unitStep == 1 ? unitsPerRow : 1;
  for (int64_t unit = 0; unit < unitsPerRow; unit += unitsPerRun) {
    int64_t wanted = position[0] + unit * unitStep;
    int64_t first = std::max<int64_t>(wanted, 0);
    int64_t end = std::min<int64_t>(wanted + unitsPerRun, map.globalDim[0]);
    if (first < end)
      appendRun(runs,
                {address + first * unitBits / 8,
                 uint32_t(offset + (unit + first - wanted) * unitBits / 8),
                 uint32_t((end - first) * unitBits / 8)});
  }
}

Runs TensorBox::getGlobalRuns() const {
  Runs runs;
  Position position;
  llvm::copy(request.coordinates, position.begin());
  for (uint64_t row = 0; row < numRows; ++row) {
    if (row != 0)
      advance(position, row);
    appendRow(runs, position, row * rowBytes);
  }
  return runs;
}

//===----------------------------------------------------------------------===//
// Shared memory
//===----------------------------------------------------------------------===//

uint64_t TensorBox::getImageBytes() const {
  return llvm::alignTo(numRows * pitch, lineBytes);
}

template <typename Visitor>
void TensorBox::forEachChunk(Word start, Visitor visit) const {
  assert(start % lineBytes == 0 && "the swizzle would leave the image");
  unsigned packedChunkBytes = chunkBytes * rowBytes / sharedRowBytes;
  size_t packed = 0;
  for (uint64_t row = 0; row < numRows; ++row)
    for (unsigned column = 0; column < sharedRowBytes;
         column += chunkBytes, packed += packedChunkBytes)
      visit(packed,
            swizzleAddress(map.swizzle, start + row * pitch + column) - start);
}

Runs TensorBox::getSharedRuns(Word start) const {
  uint32_t size = numRows * pitch;
  if (pitch == sharedRowBytes &&
      (map.swizzle == Swizzle::None || size % lineBytes == 0))
    return {{start, 0, size}};

  std::vector<bool> isUsed(getImageBytes() / chunkBytes);
  forEachChunk(start,
               [&](size_t, size_t at) { isUsed[at / chunkBytes] = true; });
  Runs runs;
  for (uint32_t at = 0; at < getImageBytes(); at += chunkBytes)
    if (isUsed[at / chunkBytes])
      appendRun(runs, {start + at, at, chunkBytes});
  return runs;
}

Buffer TensorBox::makeImage(ArrayRef<uint8_t> packed, Word start) const {
  Buffer image(getImageBytes());
  // Sixteen padded elements fill 8 or 12 bytes of their chunk.
  unsigned upperBytes = map.isPadded() ? 2 * unitBits - 8 : 8;
  forEachChunk(start, [&](size_t from, size_t to) {
    std::memcpy(&image[to], &packed[from], 8);
    if (upperBytes == 8)
      std::memcpy(&image[to ^ 8], &packed[from + 8], 8);
    else if (upperBytes == 4)
      std::memcpy(&image[to ^ 8], &packed[from + 8], 4);
  });
  return image;
}

/// Packs the low 6 bits of each of four bytes into three.
static void packSixBits(const uint8_t *from, uint8_t *to) {
  uint32_t bits = 0;
  for (unsigned i = 0; i < 4; ++i)
    bits |= (from[i] & 63) << 6 * i;
  for (unsigned i = 0; i < 3; ++i)
    to[i] = bits >> 8 * i;
}

Buffer TensorBox::pack(ArrayRef<uint8_t> image, Word start) const {
  assert(map.dataType != TensorMap::DataType::U4Align16 &&
         map.swizzle != Swizzle::Bytes128Atom32Flip8 && "only for loads");
  Buffer packed(getPackedBytes());
  forEachChunk(start, [&](size_t to, size_t from) {
    if (!map.isPadded())
      return (void)std::memcpy(&packed[to], &image[from], chunkBytes);
    for (size_t i = 0; i < 4; ++i)
      packSixBits(&image[from + 4 * i], &packed[to + 3 * i]);
  });
  return packed;
}

} // namespace mlir::ptx::interpreter
