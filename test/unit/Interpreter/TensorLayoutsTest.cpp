//===- TensorLayoutsTest.cpp - The layouts of wgmma and tcgen05 -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Tcgen05/Layouts.h"
#include "Instructions/Wgmma/SharedMatrix.h"
#include "gtest/gtest.h"

using namespace mlir::ptx;
using namespace mlir::ptx::interpreter;

static SharedMatrix describe(ISA::MatrixLayout layout, bool isTransposed,
                             uint32_t start = 0) {
  return {{layout, start, std::nullopt}, isTransposed};
}

// The first three follow the examples under "Canonical Layouts".
TEST(SharedMatrixTest, KMajorWithoutSwizzle) {
  SharedMatrix matrix = describe({256, 128}, false);
  EXPECT_EQ(matrix.locate(1, 0), 16U);
  EXPECT_EQ(matrix.locate(8, 0), 128U);
  EXPECT_EQ(matrix.locate(15, 3), 7U * 16 + 128 + 3 * 256);
}

TEST(SharedMatrixTest, TransposedWithoutSwizzle) {
  SharedMatrix matrix = describe({256, 128}, true);
  EXPECT_EQ(matrix.locate(1, 0), 16U);
  EXPECT_EQ(matrix.locate(0, 1), 128U);
  EXPECT_EQ(matrix.locate(8, 0), 256U);
}

TEST(SharedMatrixTest, TransposedWith64Bytes) {
  SharedMatrix matrix = describe({512, 1024, 64}, true);
  EXPECT_EQ(matrix.locate(1, 3), 64U + 48);
  EXPECT_EQ(matrix.locate(2, 0), 128U + 16);
  EXPECT_EQ(matrix.locate(7, 1), 448U + 32);
  EXPECT_EQ(matrix.locate(8, 4), 1024U + 512);
}

TEST(SharedMatrixTest, SwizzlesTheAbsoluteAddress) {
  SharedMatrix matrix = describe({16, 1024, 128}, false, 1024 + 3 * 128 + 32);
  EXPECT_EQ(matrix.locate(0, 0), 1024U + 3 * 128 + (2 ^ 3) * 16);
  matrix.descriptor.layout.baseOffset = 3;
  EXPECT_EQ(matrix.locate(0, 0), 1024U + 3 * 128 + 2 * 16);
  EXPECT_EQ(matrix.locate(5, 1), 2048U + (3 ^ 5) * 16);
}

TEST(SharedMatrixTest, AtomsOf32Bytes) {
  SharedMatrix matrix = describe({2048, 512, 128, 32}, true);
  EXPECT_EQ(matrix.locate(1, 1), 128U + 48);
  EXPECT_EQ(matrix.locate(3, 6), 384U);
  EXPECT_EQ(matrix.locate(4, 8), 512U + 2048);
}

TEST(SharedMatrixTest, RowGoesOnAtTheLeadingAddress) {
  SharedMatrix matrix = describe({std::nullopt, 1024, 128}, false, 96);
  matrix.descriptor.leadingAddress = 8192;
  EXPECT_EQ(matrix.locate(0, 1), 112U);
  EXPECT_EQ(matrix.locate(0, 2), 8192U);
  EXPECT_EQ(matrix.locate(9, 2), 8192U + 1024 + 128 + 16);
}

TEST(TensorLayoutsTest, RegistersOfLoadsAndStores) {
  using Shape = TransferShape;
  EXPECT_EQ(locateRegister(Shape::Lanes32x32b, 21, 3), (Cell{21, 3}));
  EXPECT_EQ(locateRegister(Shape::Lanes16x32bx2, 21, 3), (Cell{5, 3}));
  EXPECT_EQ(locateRegister(Shape::Lanes16x64b, 21, 3), (Cell{13, 6}));
  EXPECT_EQ(locateRegister(Shape::Lanes16x128b, 21, 3), (Cell{13, 5}));
  EXPECT_EQ(locateRegister(Shape::Lanes16x256b, 21, 5), (Cell{5, 11}));
}

/// The first row, the rows, the first column and the columns of the last
/// quarter, for 64 columns.
static std::array<unsigned, 4> getLastQuarter(int64_t m, int64_t blocks,
                                              bool isSparse, bool isWs) {
  ISA::MmaDescriptor mma;
  mma.m = m;
  mma.n = 64;
  mma.ctaGroup = blocks;
  mma.sparse = isSparse;
  mma.weightStationary = isWs;
  Quarter last(mma, 3);
  return {last.firstRow, last.numRows, last.firstColumn, last.numColumns};
}

TEST(TensorLayoutsTest, LayoutsAToG) {
  using Part = std::array<unsigned, 4>;
  EXPECT_EQ(getLastQuarter(256, 2, false, false), (Part{96, 32, 0, 64}));
  EXPECT_EQ(getLastQuarter(128, 2, false, false), (Part{32, 32, 32, 32}));
  EXPECT_EQ(getLastQuarter(128, 2, true, false), (Part{48, 16, 0, 64}));
  EXPECT_EQ(getLastQuarter(128, 1, false, true), (Part{96, 32, 0, 64}));
  EXPECT_EQ(getLastQuarter(64, 1, true, true), (Part{32, 32, 32, 32}));
  EXPECT_EQ(getLastQuarter(64, 1, false, false), (Part{48, 16, 0, 64}));
  EXPECT_EQ(getLastQuarter(32, 1, false, true), (Part{0, 32, 48, 16}));
}

TEST(TensorLayoutsTest, ZeroColumnMaskOfTheManualsFourthExample) {
  ColumnMask mask{0x0203'0283'0102'0100};
  auto getSubMask = [&](unsigned index) {
    unsigned bits = 0;
    for (unsigned column = 0; column < 12; ++column)
      bits |= unsigned(mask.isZero(index * 32 + column, 32)) << column;
    return bits;
  };
  EXPECT_EQ(getSubMask(0), 0b00'111'0000'111U);
  EXPECT_EQ(getSubMask(1), 0b000'111'0000'11U);
  EXPECT_EQ(getSubMask(2), 0b111'0000'111'00U);
  EXPECT_EQ(getSubMask(3), 0b11'0000'111'000U);
  EXPECT_EQ(mask.getShift(), 2U);
}
