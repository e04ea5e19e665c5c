//===- SharedMatrix.cpp - Factors in shared memory ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Wgmma/SharedMatrix.h"

#include "Schedule/Cluster.h"
#include "Wording.h"
#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter {

namespace endian = llvm::support::endian;

std::optional<SharedMatrix> SharedMatrix::decode(Warp &warp, unsigned lane,
                                                 ISA::DescriptorFamily family,
                                                 Word bits, StringRef name,
                                                 bool isTransposed) {
  SharedMatrix matrix{{}, isTransposed};
  ISA::MaybeFault fault = matrix.descriptor.decode(family, bits);
  if (!fault && isTransposed && matrix.descriptor.leadingAddress)
    fault.emplace("a transposed matrix cannot have a 'leading_address'");
  if (!fault)
    return matrix;
  warp.fail(lane, "invalid descriptor " + formatHex(bits) + " of " + name +
                      ": " + fault->message);
  return std::nullopt;
}

/// The pattern follows the absolute address, and not the offset in the matrix.
static uint32_t swizzle(const ISA::MatrixLayout &layout, uint32_t address) {
  if (layout.swizzle == 0)
    return address;
  uint32_t turn = address / 128 - layout.baseOffset;
  return address ^ (turn * layout.atomicity & (layout.swizzle - 1));
}

uint32_t SharedMatrix::locate(unsigned line, unsigned chunk) const {
  const ISA::MatrixLayout &layout = descriptor.layout;
  uint32_t leading = layout.leadingOffset.value_or(0);
  uint32_t stride = layout.strideOffset, start = descriptor.start;
  if (layout.swizzle == 0) {
    if (isTransposed)
      std::swap(leading, stride);
    return start + line % 8 * chunkBytes + line / 8 * stride + chunk * leading;
  }

  // An atom is a few lines, each as wide as the swizzle.
  uint32_t width = layout.swizzle, along = chunk * chunkBytes;
  uint32_t across = isTransposed && layout.atomicity == 32
                        ? line % 4 * width + line / 4 * stride
                        : line % 8 * width + line / 8 * stride;
  if (isTransposed)
    along = (along & (width - 1)) + (along >> llvm::Log2_32(width)) * leading;
  else if (descriptor.leadingAddress && start % width + along >= width)
    start = *descriptor.leadingAddress + start % width - width;
  return swizzle(layout, start + across + along);
}

void unpackElements(const uint8_t *bytes, unsigned width, unsigned begin,
                    unsigned end, uint32_t *elements, size_t stride) {
  auto fill = [&](auto getElement) {
    for (size_t i = begin; i < end; ++i)
      elements[(i - begin) * stride] = getElement(i);
  };
  if (width == 32)
    return fill([&](size_t i) { return endian::read32le(bytes + 4 * i); });
  if (width == 16)
    return fill([&](size_t i) { return endian::read16le(bytes + 2 * i); });
  if (width == 8)
    return fill([&](size_t i) { return bytes[i]; });
  fill([&](size_t i) {
    size_t first = i * width, last = first + width - 1;
    return lowBits((bytes[first / 8] | bytes[last / 8] << 8) >> first % 8,
                   width);
  });
}

namespace {
/// Collects chunks, and reads one for each lane at a time.
class ChunkReader {
public:
  /// The elements of a chunk that are wanted, and where they go.
  struct Piece {
    unsigned begin, end;
    uint32_t *elements;
  };

  ChunkReader(Warp &warp, LaneMask lanes, ChunkFormat format, size_t stride)
      : warp(warp), lanes(lanes), idle(lanes), format(format), stride(stride) {}

  // Both return false after a fault.
  bool add(Word address, const Piece &piece) {
    unsigned lane = getFirstLane(idle);
    addresses[lane] = address;
    pieces[lane] = piece;
    idle &= idle - 1;
    return idle != 0 || flush();
  }
  bool flush();

private:
  Warp &warp;
  LaneMask lanes, idle;
  ChunkFormat format;
  size_t stride;
  Words addresses{};
  std::array<Piece, ISA::warpSize> pieces{};
};
} // namespace

bool ChunkReader::flush() {
  MemoryAccess access{Access::Read, StateSpace::SharedCluster,
                      format.getElementsPerChunk() * format.width / 8,
                      chunkBytes, Proxy::Async};
  HostAddresses bytes;
  LaneMask busy = lanes & ~std::exchange(idle, lanes);
  if (!accessMemory(warp, access, addresses, busy, bytes))
    return false;
  forEachLane(busy, [&](unsigned lane) {
    auto [begin, end, elements] = pieces[lane];
    unpackElements(bytes[lane], format.width, begin, end, elements, stride);
  });
  return true;
}

bool SharedMatrix::read(Warp &warp, LaneMask lanes, unsigned rank,
                        ChunkFormat format, const MatrixWindow &window) const {
  struct Axis {
    unsigned begin, end;
    size_t stride;
  };
  Axis across{window.firstRow, window.firstRow + window.numRows,
              window.rowStride};
  Axis along{0, window.numColumns, window.columnStride};
  if (isTransposed)
    std::swap(across, along);

  ChunkReader reader(warp, lanes, format, along.stride);
  unsigned perChunk = format.getElementsPerChunk();
  for (unsigned chunk = along.begin / perChunk; chunk * perChunk < along.end;
       ++chunk) {
    unsigned start = chunk * perChunk, begin = std::max(start, along.begin);
    ChunkReader::Piece piece{
        begin - start, std::min(perChunk, along.end - start),
        window.elements + (begin - along.begin) * along.stride};
    for (unsigned line = across.begin; line < across.end; ++line) {
      if (!reader.add((Word(rank) << rankShift) + locate(line, chunk), piece))
        return false;
      piece.elements += across.stride;
    }
  }
  return reader.flush();
}

} // namespace mlir::ptx::interpreter
