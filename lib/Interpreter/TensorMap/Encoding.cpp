//===- Encoding.cpp - Tensor maps to and from bytes -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TensorMap/Fields.h"
#include "ptx/Interpreter/Fault.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLForwardCompat.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using llvm::to_underlying;

using DataType = TensorMap::DataType;
using Mode = TensorMap::Mode;
using Swizzle = TensorMap::Swizzle;

namespace {
struct TypeEncoding {
  DataType type;
  uint8_t code;
  bool isTF32;
};

struct SwizzleEncoding {
  uint8_t span, atom;
  bool is96;
};
} // namespace

/// In the order in which `tensormap.replace` numbers the types.
static constexpr TypeEncoding typeEncodings[] = {
    {DataType::U8, 0, false},         {DataType::U16, 1, false},
    {DataType::U32, 2, false},        {DataType::S32, 3, false},
    {DataType::U64, 4, false},        {DataType::S64, 5, false},
    {DataType::F16, 6, false},        {DataType::F32, 7, false},
    {DataType::F32Ftz, 8, false},     {DataType::F64, 9, false},
    {DataType::BF16, 10, false},      {DataType::TF32, 7, true},
    {DataType::TF32Ftz, 8, true},     {DataType::U4Align8, 11, false},
    {DataType::U4Align16, 12, false}, {DataType::U6Align16, 13, false}};

/// In the order of TensorMap::Swizzle.
static constexpr SwizzleEncoding swizzleEncodings[] = {
    {0, 0, false}, {1, 0, false}, {2, 0, false}, {3, 0, false},
    {3, 1, false}, {3, 2, false}, {3, 3, false}, {0, 0, true}};

void tensormap::setGlobalStride(MutableArrayRef<uint8_t> map, unsigned i,
                                uint64_t bytes) {
  strideLow(i).set(map, bytes >> 4);
  strideHigh(i).set(map, bytes >> 36);
}

void tensormap::setElementType(MutableArrayRef<uint8_t> map, unsigned number) {
  const TypeEncoding &encoding = ArrayRef(typeEncodings)[number];
  typeCode.set(map, encoding.code);
  isTF32.set(map, encoding.isTF32);
}

void tensormap::setSwizzleMode(MutableArrayRef<uint8_t> map, unsigned number) {
  swizzleSpan.set(map, number % 4);
  isSwizzle96.set(map, number / 4);
}

//===----------------------------------------------------------------------===//
// Encoding
//===----------------------------------------------------------------------===//

static void encodeBox(const TensorMap &map, TensorMap::Bytes &bytes) {
  if (map.mode == Mode::Tiled) {
    for (unsigned i = 0; i < map.rank; ++i)
      tensormap::boxDimLessOne(i).set(bytes, map.boxDim[i] - 1);
    return;
  }
  tensormap::isIm2col.set(bytes, 1);
  tensormap::wideMode.set(bytes, to_underlying(map.mode) -
                                     to_underlying(Mode::Im2col));
  tensormap::channelsLessOne.set(bytes, map.channelsPerPixel - 1);
  tensormap::pixelsLessOne.set(
      bytes, map.mode == Mode::Im2colWide128 ? 127 : map.pixelsPerColumn - 1);
  for (unsigned i = 0, count = map.getNumCorners(); i < count; ++i) {
    tensormap::lowerCorner(i, count).set(bytes, map.lowerCorner[i]);
    tensormap::upperCorner(i, count).set(bytes, map.upperCorner[i]);
  }
}

/// Sets what the driver computes from the other fields. No copy reads it.
static void encodeDerived(const TensorMap &map, TensorMap::Bytes &bytes) {
  uint64_t unit = map.getInterleaveBytes() ? map.getInterleaveBytes()
                                           : map.getElementBits() / 8;
  uint64_t tensorBytes = unit, boxBytes = unit;
  for (unsigned i = 0; i < map.rank; ++i) {
    tensorBytes *= map.globalDim[i];
    boxBytes *= map.boxDim[i] / map.elementStrides[i];
  }
  if (map.mode != Mode::Tiled)
    boxBytes =
        unit * map.channelsPerPixel * (tensormap::pixelsLessOne.get(bytes) + 1);
  tensormap::isLarge.set(bytes, tensorBytes >= 128 << 10);
  tensormap::boxBytes.set(bytes, boxBytes);
  tensormap::swizzleRepeat.set(bytes, std::max(16u, 8 * map.getSwizzleSpan()));
}

llvm::Expected<TensorMap::Bytes> TensorMap::encode() const {
  if (llvm::Error error = verify())
    return error;
  Bytes bytes = {};
  tensormap::globalAddress.set(bytes, globalAddress);
  tensormap::rankLessOne.set(bytes, rank - 1);
  const TypeEncoding *type =
      llvm::find_if(typeEncodings, [&](const TypeEncoding &encoding) {
        return encoding.type == dataType;
      });
  tensormap::setElementType(bytes, type - typeEncodings);
  tensormap::interleave.set(bytes, to_underlying(interleave));
  const SwizzleEncoding &pattern = swizzleEncodings[to_underlying(swizzle)];
  tensormap::swizzleSpan.set(bytes, pattern.span);
  tensormap::swizzleAtom.set(bytes, pattern.atom);
  tensormap::isSwizzle96.set(bytes, pattern.is96);
  tensormap::oobFill.set(bytes, to_underlying(oobFill));
  tensormap::l2Promotion.set(bytes, to_underlying(l2Promotion));
  for (unsigned i = 0; i < rank; ++i) {
    tensormap::globalDimLessOne(i).set(bytes, globalDim[i] - 1);
    tensormap::elementStrideLessOne(i).set(bytes, elementStrides[i] - 1);
    if (i + 1 < rank)
      tensormap::setGlobalStride(bytes, i, globalStrides[i]);
  }
  encodeBox(*this, bytes);
  encodeDerived(*this, bytes);
  return bytes;
}

//===----------------------------------------------------------------------===//
// Decoding
//===----------------------------------------------------------------------===//

static llvm::Error makeUnknown(StringRef field) {
  return makeError(Fault::Kind::InvalidValue,
                   "the bits of " + field + " have no meaning");
}

static void decodeBox(ArrayRef<uint8_t> bytes, TensorMap &map) {
  if (!tensormap::isIm2col.get(bytes)) {
    for (unsigned i = 0; i < map.rank; ++i)
      map.boxDim[i] = tensormap::boxDimLessOne(i).get(bytes) + 1;
    return;
  }
  map.mode = Mode(to_underlying(Mode::Im2col) + tensormap::wideMode.get(bytes));
  map.channelsPerPixel = tensormap::channelsLessOne.get(bytes) + 1;
  map.pixelsPerColumn = tensormap::pixelsLessOne.get(bytes) + 1;
  auto getSigned = [&](tensormap::Field field) {
    return llvm::SignExtend32(field.get(bytes), field.width);
  };
  for (unsigned i = 0, count = map.getNumCorners(); i < count; ++i) {
    map.lowerCorner[i] = getSigned(tensormap::lowerCorner(i, count));
    map.upperCorner[i] = getSigned(tensormap::upperCorner(i, count));
  }
}

llvm::Expected<TensorMap> TensorMap::decode(ArrayRef<uint8_t> bytes) {
  if (bytes.size() < tensormap::significantBytes)
    return makeError(Fault::Kind::InvalidValue,
                     Twine(bytes.size()) + " bytes are too few for a map");
  if (tensormap::reserved.get(bytes))
    return makeError(Fault::Kind::InvalidValue,
                     "bits 87 to 95 are reserved, and must be 0");

  const TypeEncoding *type =
      llvm::find_if(typeEncodings, [&](const TypeEncoding &encoding) {
        return encoding.code == tensormap::typeCode.get(bytes) &&
               encoding.isTF32 == tensormap::isTF32.get(bytes);
      });
  if (type == std::end(typeEncodings))
    return makeUnknown("dataType");
  const SwizzleEncoding *pattern =
      llvm::find_if(swizzleEncodings, [&](const SwizzleEncoding &encoding) {
        return encoding.span == tensormap::swizzleSpan.get(bytes) &&
               encoding.atom == tensormap::swizzleAtom.get(bytes) &&
               encoding.is96 == tensormap::isSwizzle96.get(bytes);
      });
  if (pattern == std::end(swizzleEncodings))
    return makeUnknown("swizzle");

  TensorMap map;
  map.dataType = type->type;
  map.swizzle = Swizzle(pattern - swizzleEncodings);
  map.globalAddress = tensormap::globalAddress.get(bytes);
  map.interleave = Interleave(tensormap::interleave.get(bytes));
  map.oobFill = OobFill(tensormap::oobFill.get(bytes));
  map.l2Promotion = L2Promotion(tensormap::l2Promotion.get(bytes));
  map.rank = tensormap::rankLessOne.get(bytes) + 1;
  if (map.rank > maxRank)
    return map.verify();
  for (unsigned i = 0; i < map.rank; ++i) {
    map.globalDim[i] = tensormap::globalDimLessOne(i).get(bytes) + 1;
    map.elementStrides[i] = tensormap::elementStrideLessOne(i).get(bytes) + 1;
    if (i + 1 < map.rank)
      map.globalStrides[i] = tensormap::strideHigh(i).get(bytes) << 36 |
                             tensormap::strideLow(i).get(bytes) << 4;
  }
  decodeBox(bytes, map);
  if (llvm::Error error = map.verify())
    return error;
  return map;
}
