//===- TensorRequest.cpp - Which tensor copies a map allows ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/TensorBox.h"
#include "ptx/Interpreter/Fault.h"
#include "llvm/ADT/STLExtras.h"

namespace mlir::ptx::interpreter {

using DataType = TensorMap::DataType;
using Direction = TensorRequest::Direction;
using Mode = TensorRequest::Mode;
using Swizzle = TensorMap::Swizzle;

static llvm::Error refuse(const Twine &message) {
  return makeError(Fault::Kind::IllegalInstruction, message);
}

static StringRef getModeName(bool isIm2col, bool isWide) {
  if (isWide)
    return "wide im2col";
  return isIm2col ? "im2col" : "tiled";
}

static llvm::Error checkMode(const TensorMap &map,
                             const TensorRequest &request) {
  if (map.rank != request.rank)
    return refuse("the tensor map's rank is " + Twine(map.rank) +
                  ", but the instruction says '." + Twine(request.rank) + "d'");
  StringRef own = getModeName(map.mode != TensorMap::Mode::Tiled, map.isWide());
  StringRef wanted =
      getModeName(request.mode >= Mode::Im2col, request.isWide());
  if (own != wanted)
    return refuse("the tensor map's mode is " + own +
                  ", but the instruction's is " + wanted);
  if (request.mode == Mode::FourRows && map.boxDim[1] != 1)
    return refuse("the tensor map's boxDim[1] is " + Twine(map.boxDim[1]) +
                  ", but must be 1 to gather or scatter rows");
  if (map.getInterleaveBytes() &&
      (request.mode != Mode::Tile || map.isPadded()))
    return refuse("the tensor map has an interleave, for which no source gives "
                  "the layout with im2col or padded elements");
  return llvm::Error::success();
}

static llvm::Error checkDirection(const TensorMap &map,
                                  const TensorRequest &request) {
  if (request.direction == Direction::Load) {
    if (map.isPadded() && map.swizzle == Swizzle::Bytes128Atom64)
      return refuse("with this dataType, the tensor map's swizzle is only for "
                    "stores");
    return llvm::Error::success();
  }
  if (map.dataType == DataType::U4Align16)
    return refuse("the tensor map's dataType is only for loads");
  if (map.swizzle == Swizzle::Bytes128Atom32Flip8)
    return refuse("the tensor map's swizzle is only for loads");
  for (unsigned i = 0; i < map.getNumCorners(); ++i)
    if (map.lowerCorner[i] < 0 || map.upperCorner[i] > 0)
      return refuse("the tensor map's lowerCorner[" + Twine(i) +
                    "] or upperCorner[" + Twine(i) +
                    "] is outside the tensor, which only a load allows");
  if (request.mode == Mode::FourRows && request.allowsNegativeRows)
    return llvm::Error::success();
  for (auto [i, coordinate] : llvm::enumerate(request.coordinates))
    if (coordinate < 0)
      return refuse("tensorCoords[" + Twine(i) + "] is " + Twine(coordinate) +
                    ", but only a load may start before the tensor");
  return llvm::Error::success();
}

static llvm::Error checkColumn(const TensorMap &map,
                               const TensorRequest &request) {
  unsigned bits = map.getElementBits();
  // The manual's examples of im2col start at any channel.
  if (map.getInterleaveBytes() || (request.mode >= Mode::Im2col && bits >= 8))
    return llvm::Error::success();
  int32_t unit = map.isPadded() ? 128 : 8 * chunkBytes / bits;
  if (request.coordinates[0] % unit == 0)
    return llvm::Error::success();
  return refuse("tensorCoords[0] is " + Twine(request.coordinates[0]) +
                ", but must be a multiple of " + Twine(unit) +
                " for elements of " + Twine(bits) + " bits");
}

static llvm::Error checkPixels(const TensorMap &map,
                               const TensorRequest &request) {
  unsigned count = map.getNumCorners();
  for (unsigned i = 0; i < count; ++i) {
    int64_t at = request.coordinates[i + 1];
    int64_t last = int64_t(map.globalDim[i + 1]) - 1 + map.upperCorner[i];
    // A wide mode may start to the left of the box.
    if (at > last || (at < map.lowerCorner[i] && !request.isWide()))
      return refuse("tensorCoords[" + Twine(i + 1) + "] is " + Twine(at) +
                    ", but the tensor map's corners are " +
                    Twine(map.lowerCorner[i]) + " and " + Twine(last));
    if (request.im2colInfo[i] >> 16 / count)
      return refuse("im2colInfo[" + Twine(i) + "] is " +
                    Twine(request.im2colInfo[i]) + ", but must be below " +
                    Twine(1 << 16 / count));
  }
  if (!request.isWide())
    return llvm::Error::success();
  if (request.getHalo() >= 512 || request.im2colInfo[1] >= 32)
    return refuse("wHalo and wOffset are " + Twine(request.getHalo()) +
                  " and " + Twine(request.im2colInfo[1]) +
                  ", but must be below 512 and 32");
  if (request.mode != Mode::Im2colWide128)
    return llvm::Error::success();
  if (map.swizzle == Swizzle::Bytes96)
    return refuse("the tensor map's swizzle is not for '.im2col::w::128'");
  if (request.getHalo() != 0)
    return refuse("wHalo must be 0 here: the manual's text does not say where "
                  "'.im2col::w::128' puts the halo");
  return llvm::Error::success();
}

llvm::Error checkRequest(const TensorMap &map, const TensorRequest &request) {
  for (auto check : {checkMode, checkDirection, checkColumn, checkPixels})
    if (llvm::Error error = check(map, request))
      return error;
  return llvm::Error::success();
}

} // namespace mlir::ptx::interpreter
