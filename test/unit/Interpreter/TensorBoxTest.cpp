//===- TensorBoxTest.cpp - The manual's layouts of tensor copies ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/TensorBox.h"
#include "gmock/gmock.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using testing::ElementsAre;

using Mode = TensorRequest::Mode;
using Swizzle = TensorMap::Swizzle;

/// For each of 8 lines, which 16 bytes of the source stand in each place.
static std::string drawPattern(Swizzle swizzle) {
  std::string pattern(size_t(8) * 9, ' ');
  for (Word line = 0; line < 8; ++line)
    for (Word chunk = 0; chunk < 8; ++chunk)
      pattern[9 * line + swizzleAddress(swizzle, 128 * line + 16 * chunk) %
                             128 / 16] = char('0' + chunk);
  return pattern;
}

static std::string repeat(const std::string &text, unsigned times) {
  return times == 0 ? "" : text + repeat(text, times - 1);
}

TEST(TensorBox, SwizzlesAsTheManualsTables) {
  EXPECT_EQ(drawPattern(Swizzle::None), repeat("01234567 ", 8));
  EXPECT_EQ(drawPattern(Swizzle::Bytes32), repeat("01234567 10325476 ", 4));
  EXPECT_EQ(drawPattern(Swizzle::Bytes96), repeat("01234567 10325476 ", 4));
  EXPECT_EQ(drawPattern(Swizzle::Bytes64),
            repeat("01234567 10325476 23016745 32107654 ", 2));
  EXPECT_EQ(drawPattern(Swizzle::Bytes128),
            "01234567 10325476 23016745 32107654 45670123 54761032 67452301 "
            "76543210 ");
  for (Swizzle swizzle :
       {Swizzle::Bytes128Atom32, Swizzle::Bytes128Atom32Flip8})
    EXPECT_EQ(drawPattern(swizzle),
              repeat("01234567 23016745 45670123 67452301 ", 2));
  EXPECT_EQ(drawPattern(Swizzle::Bytes128Atom64),
            repeat("01234567 45670123 ", 4));
}

/// A tensor of bytes whose addresses show the coordinates, a byte for each.
static TensorMap makeMap(std::initializer_list<uint64_t> sizes) {
  TensorMap map;
  map.rank = sizes.size();
  llvm::copy(sizes, map.globalDim.begin());
  map.globalStrides = {1 << 8, 1 << 16, 1 << 24, 1ULL << 32};
  return map;
}

TEST(TensorBox, FlipsHalvesOnAlternateLines) {
  TensorMap map = makeMap({16, 2});
  map.boxDim = {16, 2};
  map.swizzle = Swizzle::Bytes128Atom32Flip8;
  TensorBox box(map, {});
  Buffer packed;
  for (uint8_t half = 1; half <= 4; ++half)
    packed.insert(packed.end(), 8, half);
  Buffer image = box.makeImage(packed, 1024);
  EXPECT_THAT((Buffer{image[0], image[8], image[160], image[168]}),
              ElementsAre(1, 2, 4, 3));
  EXPECT_EQ(box.getSharedRuns(1024), (Runs{{1024, 0, 16}, {1184, 160, 16}}));
}

constexpr Word filled = ~Word(0);

/// Where each row comes from.
static std::vector<Word> listRows(const TensorMap &map, Mode mode,
                                  std::array<int32_t, 5> coordinates,
                                  std::array<uint16_t, 3> im2colInfo = {}) {
  TensorRequest request{TensorRequest::Direction::Load, mode, map.rank,
                        coordinates, im2colInfo};
  cantFail(map.verify());
  cantFail(checkRequest(map, request));
  TensorBox box(map, request);
  std::vector<Word> rows(box.getPackedBytes() / chunkBytes, filled);
  for (const auto &run : box.getGlobalRuns())
    rows[run.offset / chunkBytes] = run.address;
  return rows;
}

TEST(TensorBox, GathersTheManualsRows) {
  TensorMap map = makeMap({64, 10});
  map.boxDim = {16, 1};
  EXPECT_THAT(listRows(map, Mode::FourRows, {16, 2, 5, 0, 9}),
              ElementsAre(0x210, 0x510, 0x010, 0x910));
}

static TensorMap makeImages(uint64_t width, int lower, int upper,
                            unsigned pixels) {
  TensorMap map = makeMap({64, width, 14, 64});
  map.mode = TensorMap::Mode::Im2col;
  map.lowerCorner = {lower, lower};
  map.upperCorner = {upper, upper};
  map.channelsPerPixel = 16;
  map.pixelsPerColumn = pixels;
  return map;
}

TEST(TensorBox, WalksTheManualsIm2colExamples) {
  EXPECT_THAT(listRows(makeImages(9, -1, -1, 4), Mode::Im2col, {7, 7, 4, 0}),
              ElementsAre(0x040707, filled, 0x050007, 0x050107));
  EXPECT_THAT(
      listRows(makeImages(9, 0, -2, 3), Mode::Im2col, {7, 6, 11, 0}, {2, 2}),
      ElementsAre(0x0d0807, 0x01020207, 0x01020307));
  TensorMap strided = makeImages(8, -1, -1, 4);
  strided.elementStrides = {1, 2, 2, 1};
  EXPECT_THAT(listRows(strided, Mode::Im2col, {7, 5, 5, 0}, {1, 1}),
              ElementsAre(0x060607, 0x080007, 0x080207, 0x080407));
}

TEST(TensorBox, WalksAlongWAlone) {
  TensorMap map = makeImages(9, 0, 0, 3);
  map.mode = TensorMap::Mode::Im2colWide;
  map.swizzle = Swizzle::Bytes64;
  EXPECT_THAT(
      listRows(map, Mode::Im2colWide, {7, 7, 3, 0}, {2, 0}),
      ElementsAre(0x030707, 0x030807, 0x01030007, 0x01030107, 0x01030207));
  EXPECT_THAT(listRows(map, Mode::Im2colWide, {7, 7, 3, 0}, {0, 1}),
              ElementsAre(0x030807, filled, 0x01030107));
  std::vector<Word> rows = listRows(map, Mode::Im2colWide128, {0, -1, 3, 0});
  ASSERT_EQ(rows.size(), 128U);
  EXPECT_EQ(rows.front(), filled);
  EXPECT_EQ(rows.back(), 0x0e030000U);
}
