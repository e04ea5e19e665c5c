//===- MatrixLayoutsTest.cpp - Layouts beside the manual ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Layouts.h"

#include "gtest/gtest.h"

#include <vector>

using namespace mlir::ptx::interpreter::matrix;

/// Compares each lane's elements with a formula of its quad `g`, its place `t`
/// in the quad, and the element's number `i`.
template <typename Layout, typename Formula>
static void compare(unsigned numElements, Layout layout,
                    const Formula &formula) {
  for (unsigned lane = 0; lane < 32; ++lane)
    for (unsigned i = 0; i < numElements; ++i)
      ASSERT_EQ(layout(lane, i), formula(lane / 4, lane % 4, i))
          << "lane " << lane << ", element " << i;
}

static auto ofA(Shape shape, unsigned perRegister) {
  return [=](unsigned lane, unsigned i) {
    return locateInA(shape, perRegister, lane, i);
  };
}
static auto ofB(Shape shape, unsigned perRegister) {
  return [=](unsigned lane, unsigned i) {
    return locateInB(shape, perRegister, lane, i);
  };
}
static auto ofAccumulator(Shape shape) {
  return [=](unsigned lane, unsigned i) {
    return locateInAccumulator(shape, lane, i);
  };
}

TEST(MatrixLayouts, FollowTheManualForHalves) {
  compare(8, ofA({16, 8, 16}, 2), [](unsigned g, unsigned t, unsigned i) {
    bool isUpper = i < 2 || (i >= 4 && i < 6);
    return Coordinate{isUpper ? g : g + 8, t * 2 + (i & 1) + (i >= 4 ? 8 : 0)};
  });
  compare(4, ofB({16, 8, 16}, 2), [](unsigned g, unsigned t, unsigned i) {
    return Coordinate{t * 2 + (i & 1) + (i >= 2 ? 8 : 0), g};
  });
  compare(4, ofAccumulator({16, 8, 16}),
          [](unsigned g, unsigned t, unsigned i) {
            return Coordinate{i < 2 ? g : g + 8, t * 2 + (i & 1)};
          });
}

TEST(MatrixLayouts, FollowTheManualForWordsAndBytes) {
  compare(4, ofA({16, 8, 8}, 1), [](unsigned g, unsigned t, unsigned i) {
    return Coordinate{i % 2 ? g + 8 : g, i < 2 ? t : t + 4};
  });
  compare(16, ofA({16, 8, 32}, 4), [](unsigned g, unsigned t, unsigned i) {
    bool isUpper = i < 4 || (i >= 8 && i < 12);
    return Coordinate{isUpper ? g : g + 8, t * 4 + (i & 3) + (i >= 8 ? 16 : 0)};
  });
  compare(8, ofA({8, 8, 32}, 8), [](unsigned g, unsigned t, unsigned i) {
    return Coordinate{g, t * 8 + i};
  });
}

// The offsets are those of the loads that ptxas writes for `wmma.load`.
TEST(MatrixLayouts, FollowPtxasForWmma) {
  auto pairsAt = [](const std::vector<Coordinate> &offsets, bool isTransposed) {
    return [=](unsigned g, unsigned t, unsigned i) {
      Coordinate place{offsets[i / 2].row + g,
                       offsets[i / 2].column + 2 * t + i % 2};
      return isTransposed ? place.transposed() : place;
    };
  };
  std::vector<Coordinate> tall = {{0, 0},  {8, 0},  {0, 8},  {8, 8},
                                  {16, 0}, {24, 0}, {16, 8}, {24, 8}};
  std::vector<Coordinate> column = {{0, 0}, {8, 0}, {16, 0}, {24, 0}};
  compare(16, ofA({32, 8, 16}, 2), pairsAt(tall, false));
  compare(16, ofB({8, 32, 16}, 2), pairsAt(tall, true));
  compare(8, ofB({16, 16, 16}, 2),
          pairsAt({{0, 0}, {0, 8}, {8, 0}, {8, 8}}, true));
  compare(8, ofAccumulator({16, 16, 16}), pairsAt(tall, false));
  compare(8, ofAccumulator({32, 8, 16}), pairsAt(column, false));
  compare(8, ofAccumulator({8, 32, 16}), pairsAt(column, true));
}

TEST(MatrixLayouts, PlaceMetadata) {
  // The arguments end with the selector, the row and the chunk.
  EXPECT_EQ(locateSparseCode(true, 4, 3, 9, 2), (FieldPlace{7, 24}));
  EXPECT_EQ(locateSparseCode(true, 8, 0, 0, 4), (FieldPlace{1, 0}));
  EXPECT_EQ(locateSparseCode(true, 8, 1, 15, 3), (FieldPlace{30, 28}));
  EXPECT_EQ(locateSparseCode(false, 8, 1, 8, 7), (FieldPlace{3, 28}));
  EXPECT_EQ(locateSparseCode(false, 16, 0, 1, 9), (FieldPlace{6, 4}));
}

TEST(MatrixLayouts, PlaceScaleFactors) {
  // The arguments are the byte-id, the thread-id, the row or column, and i.
  EXPECT_EQ(locateScaleOfA(0, 0, 8, 0), (FieldPlace{1, 0}));
  EXPECT_EQ(locateScaleOfA(2, 1, 7, 1), (FieldPlace{30, 24}));
  EXPECT_EQ(locateScaleOfB(1, 3, 2, 0), (FieldPlace{11, 8}));
}
