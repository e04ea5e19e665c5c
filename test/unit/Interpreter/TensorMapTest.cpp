//===- TensorMapTest.cpp - Tensor maps ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/TensorMap.h"
#include "llvm/Support/Endian.h"
#include "gmock/gmock.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using testing::ElementsAre;
using testing::HasSubstr;

using DataType = TensorMap::DataType;
using Swizzle = TensorMap::Swizzle;

static TensorMap makeMatrix() {
  TensorMap map;
  map.dataType = DataType::BF16;
  map.rank = 2;
  map.globalAddress = 0x123456789a00;
  map.globalDim = {256, 300};
  map.globalStrides = {0xa000000200};
  map.boxDim = {32, 6};
  return map;
}

static TensorMap makeImages() {
  TensorMap map;
  map.mode = TensorMap::Mode::Im2col;
  map.rank = 5;
  map.globalDim = {64, 9, 24, 40, 6};
  map.lowerCorner = {-16, 0, 15};
  map.upperCorner = {3, -7, -1};
  map.channelsPerPixel = 48;
  map.pixelsPerColumn = 1024;
  return map;
}

static TensorMap roundTrip(const TensorMap &map) {
  return cantFail(TensorMap::decode(cantFail(map.encode())));
}

TEST(TensorMap, HasTheHardwaresLayout) {
  TensorMap map = makeMatrix();
  map.elementStrides = {1, 3};
  map.swizzle = Swizzle::Bytes128Atom32;
  map.l2Promotion = TensorMap::L2Promotion::Bytes256;
  map.oobFill = TensorMap::OobFill::NaN;
  TensorMap::Bytes bytes = cantFail(map.encode());
  std::array<uint32_t, 20> words;
  for (size_t i = 0; i < words.size(); ++i)
    words[i] = llvm::support::endian::read32le(&bytes[4 * i]);
  EXPECT_THAT(words,
              ElementsAre(0x56789a00, 0x1234, 0x2ee510, 0x20, 0, 0, 0, 0xa, 255,
                          299, 0, 0, 0, 0x1f000010, 5, 0, 128, 0, 1024, 0));
}

TEST(TensorMap, DecodesWhatItEncodes) {
  TensorMap map = makeMatrix();
  map.boxDim[0] = 128;
  for (unsigned type = 0; type <= unsigned(DataType::U6Align16); ++type) {
    map.dataType = DataType(type);
    EXPECT_EQ(roundTrip(map).dataType, map.dataType);
  }
  map = makeMatrix();
  map.boxDim[0] = 16;
  for (unsigned swizzle = 0; swizzle <= unsigned(Swizzle::Bytes96); ++swizzle) {
    map.swizzle = Swizzle(swizzle);
    EXPECT_EQ(roundTrip(map).swizzle, map.swizzle);
  }
  map.globalDim[1] = uint64_t(1) << 32;
  EXPECT_EQ(roundTrip(map).globalDim, map.globalDim);
  EXPECT_EQ(roundTrip(map).globalStrides, map.globalStrides);

  map = makeImages();
  EXPECT_EQ(roundTrip(map).lowerCorner, map.lowerCorner);
  EXPECT_EQ(roundTrip(map).upperCorner, map.upperCorner);
  EXPECT_EQ(roundTrip(map).pixelsPerColumn, 1024U);
  map.mode = TensorMap::Mode::Im2colWide128;
  map.swizzle = Swizzle::Bytes64;
  map.lowerCorner = {-32768};
  EXPECT_EQ(roundTrip(map).mode, map.mode);
  EXPECT_EQ(roundTrip(map).lowerCorner, map.lowerCorner);
}

TEST(TensorMap, IgnoresWhatLibrariesChange) {
  TensorMap::Bytes bytes = cantFail(makeMatrix().encode());
  bytes[8] ^= 2;
  bytes[10] ^= 32;
  // The stride of a dimension beyond the rank.
  bytes[17] = 0x55;
  TensorMap map = cantFail(TensorMap::decode(ArrayRef(bytes).take_front(64)));
  EXPECT_EQ(cantFail(map.encode()), cantFail(makeMatrix().encode()));
}

TEST(TensorMap, RefusesBitsWithoutMeaning) {
  auto explain = [](unsigned byte, uint8_t bits) {
    TensorMap::Bytes bytes = cantFail(makeMatrix().encode());
    bytes[byte] |= bits;
    return toString(TensorMap::decode(bytes).takeError());
  };
  EXPECT_THAT(explain(8, 0x70), HasSubstr("rank is 8"));
  EXPECT_THAT(explain(9, 0x07), HasSubstr("dataType"));
  EXPECT_THAT(explain(9, 0x18), HasSubstr("interleave is 3"));
  EXPECT_THAT(explain(10, 0x08), HasSubstr("swizzle"));
  EXPECT_THAT(explain(11, 0x01), HasSubstr("reserved"));
  EXPECT_THAT(toString(TensorMap::decode({}).takeError()),
              HasSubstr("too few"));
}

#define EXPECT_REFUSED(base, change, message)                                  \
  do {                                                                         \
    TensorMap map = base();                                                    \
    map.change;                                                                \
    EXPECT_THAT(toString(map.encode().takeError()), HasSubstr(message));       \
  } while (false)

TEST(TensorMap, NamesTheFieldThatBreaksARule) {
  EXPECT_REFUSED(makeMatrix, rank = 0, "rank is 0");
  EXPECT_REFUSED(makeMatrix, rank = 6, "rank is 6");
  EXPECT_REFUSED(makeMatrix, dataType = DataType(16), "dataType is 16");
  EXPECT_REFUSED(makeMatrix, swizzle = Swizzle(256), "swizzle is 256");
  EXPECT_REFUSED(makeMatrix, globalAddress = 8, "globalAddress is 0x8");
  EXPECT_REFUSED(makeMatrix, globalDim[1] = 0, "globalDim[1] is 0");
  EXPECT_REFUSED(makeMatrix, globalDim[0] = -1, "globalDim[0] is 1844");
  EXPECT_REFUSED(makeMatrix, globalStrides[0] = 24, "globalStrides[0] is 24");
  EXPECT_REFUSED(makeMatrix, globalStrides[0] = 1ULL << 40, "globalStrides[0]");
  EXPECT_REFUSED(makeMatrix, elementStrides[1] = 9, "elementStrides[1] is 9");
  EXPECT_REFUSED(makeMatrix, boxDim[1] = 257, "boxDim[1] is 257");
  EXPECT_REFUSED(makeMatrix, boxDim[0] = 4, "a multiple of 16 bytes");
  EXPECT_REFUSED(makeMatrix, swizzle = Swizzle::Bytes32, "swizzle spans 32");
  EXPECT_REFUSED(makeMatrix, dataType = DataType::U4Align16, "must be 128");
  EXPECT_REFUSED(makeMatrix, interleave = TensorMap::Interleave::Bytes16,
                 "rank is 2, but must be from 3");
  EXPECT_REFUSED(makeImages, interleave = TensorMap::Interleave::Bytes32,
                 "with an interleave of 32");
  EXPECT_REFUSED(makeImages, oobFill = TensorMap::OobFill::NaN, "oobFill");
  EXPECT_REFUSED(makeImages, lowerCorner[1] = -17, "lowerCorner[1] is -17");
  EXPECT_REFUSED(makeImages, globalDim[2] = 7, "leave no pixel");
  EXPECT_REFUSED(makeImages, pixelsPerColumn = 1025, "pixelsPerColumn");
  EXPECT_REFUSED(makeImages, mode = TensorMap::Mode::Im2colWide,
                 "with a wide im2col mode");
}
