//===- TensorMap.cpp - The rules for tensor maps --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/TensorMap.h"
#include "ptx/Interpreter/Fault.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;

using DataType = TensorMap::DataType;
using Interleave = TensorMap::Interleave;
using Mode = TensorMap::Mode;
using Swizzle = TensorMap::Swizzle;

unsigned TensorMap::getElementBits() const {
  static constexpr uint8_t bits[] = {8,  16, 32, 32, 64, 64, 16, 32,
                                     64, 16, 32, 32, 32, 4,  4,  6};
  return ArrayRef(bits)[llvm::to_underlying(dataType)];
}

unsigned TensorMap::getNumCorners() const {
  if (mode == Mode::Tiled || rank < 3)
    return 0;
  return isWide() ? 1 : rank - 2;
}

unsigned TensorMap::getSwizzleSpan() const {
  static constexpr uint8_t spans[] = {0, 32, 64, 128, 128, 128, 128, 96};
  return ArrayRef(spans)[llvm::to_underlying(swizzle)];
}

namespace {
/// Applies the rules, and keeps the first that is broken.
class Verifier {
public:
  explicit Verifier(const TensorMap &map) : map(map) {}

  llvm::Error run();

private:
  void checkKinds();
  void checkTensor();
  void checkBox();
  void checkPixelBox();
  void checkInnerExtent(StringRef field, uint32_t elements);
  void checkSwizzle();

  void require(bool holds, const Twine &message) {
    if (!holds && problem.empty())
      problem = message.str();
  }
  template <typename T>
  void requireRange(const Twine &field, T value, int64_t low, int64_t high) {
    require(int64_t(value) >= low && int64_t(value) <= high,
            field + " is " + Twine(value) + ", but must be from " + Twine(low) +
                " to " + Twine(high));
  }
  template <typename Enum>
  void requireKnown(StringRef field, Enum value, Enum last) {
    requireRange(field, uint32_t(value), 0, uint32_t(last));
  }
  void requireMultiple(const Twine &field, uint64_t value, unsigned unit) {
    require(value % unit == 0, field + " is " + Twine(value) +
                                   ", but must be a multiple of " +
                                   Twine(unit));
  }

  const TensorMap &map;
  std::string problem;
};
} // namespace

void Verifier::checkKinds() {
  requireKnown("mode", map.mode, Mode::Im2colWide128);
  requireKnown("dataType", map.dataType, DataType::U6Align16);
  requireKnown("interleave", map.interleave, Interleave::Bytes32);
  requireKnown("swizzle", map.swizzle, Swizzle::Bytes96);
  requireKnown("l2Promotion", map.l2Promotion,
               TensorMap::L2Promotion::Bytes256);
  requireKnown("oobFill", map.oobFill, TensorMap::OobFill::NaN);
  bool hasPixels =
      map.mode != Mode::Tiled || map.interleave != Interleave::None;
  requireRange("rank", map.rank, hasPixels ? 3 : 1, TensorMap::maxRank);
}

void Verifier::checkTensor() {
  unsigned unit =
      map.interleave == Interleave::Bytes32 || map.isPadded() ? 32 : 16;
  require(map.globalAddress % unit == 0,
          "globalAddress is 0x" + Twine::utohexstr(map.globalAddress) +
              ", but must be a multiple of " + Twine(unit));
  require(llvm::isUInt<57>(map.globalAddress),
          "globalAddress has more than 57 bits");
  for (unsigned i = 0; i < map.rank; ++i) {
    requireRange("globalDim[" + Twine(i) + "]", map.globalDim[i], 1, 1LL << 32);
    requireRange("elementStrides[" + Twine(i) + "]", map.elementStrides[i], 1,
                 8);
  }
  for (unsigned i = 0; i + 1 < map.rank; ++i) {
    uint64_t stride = map.globalStrides[i];
    requireMultiple("globalStrides[" + Twine(i) + "]", stride, unit);
    requireRange("globalStrides[" + Twine(i) + "]", stride, 0, (1LL << 40) - 1);
  }
  if (map.getElementBits() < 8)
    requireMultiple("globalDim[0]", map.globalDim[0], map.isPadded() ? 128 : 2);
  bool isFloat =
      map.dataType >= DataType::F16 && map.dataType <= DataType::TF32Ftz;
  require(isFloat || map.oobFill == TensorMap::OobFill::Zero,
          "oobFill is NaN, but dataType is not a floating-point type");
  require(map.interleave == Interleave::None ||
              map.dataType != DataType::U6Align16,
          "interleave must be none for elements of 6 bits");
}

void Verifier::checkInnerExtent(StringRef field, uint32_t elements) {
  requireRange(field, elements, 1, 256);
  require(!map.isPadded() || elements == 128,
          field + " is " + Twine(elements) +
              ", but must be 128 for a padded dataType");
  if (map.interleave != Interleave::None)
    return;
  uint64_t bits =
      uint64_t(elements) * (map.isPadded() ? 8 : map.getElementBits());
  require(bits % 128 == 0, field + " is " + Twine(elements) +
                               ", but must cover a multiple of 16 bytes");
  unsigned span = map.getSwizzleSpan();
  require(!span || bits / 8 <= span, field + " covers " + Twine(bits / 8) +
                                         " bytes, but the swizzle spans " +
                                         Twine(span));
}

void Verifier::checkBox() {
  checkInnerExtent("boxDim[0]", map.boxDim[0]);
  for (unsigned i = 1; i < map.rank; ++i)
    requireRange("boxDim[" + Twine(i) + "]", map.boxDim[i], 1, 256);
}

void Verifier::checkPixelBox() {
  checkInnerExtent("channelsPerPixel", map.channelsPerPixel);
  if (map.mode != Mode::Im2colWide128)
    requireRange("pixelsPerColumn", map.pixelsPerColumn, 1, 1024);
  // With an interleave, the channels' slices come after the pixels.
  unsigned firstPixelDim = map.interleave == Interleave::None ? 1 : 0;
  for (unsigned i = 0, count = map.getNumCorners(); i < count; ++i) {
    int64_t low = llvm::minIntN(16 / count), high = llvm::maxIntN(16 / count);
    requireRange("lowerCorner[" + Twine(i) + "]", map.lowerCorner[i], low,
                 high);
    requireRange("upperCorner[" + Twine(i) + "]", map.upperCorner[i], low,
                 high);
    auto pixels = int64_t(map.globalDim[firstPixelDim + i] +
                          map.upperCorner[i] - map.lowerCorner[i]);
    require(pixels > 0, "lowerCorner[" + Twine(i) + "] and upperCorner[" +
                            Twine(i) + "] leave no pixel between them");
  }
}

void Verifier::checkSwizzle() {
  auto allow = [&](ArrayRef<Swizzle> swizzles, StringRef when) {
    require(llvm::is_contained(swizzles, map.swizzle),
            "swizzle is " + Twine(uint32_t(map.swizzle)) +
                ", which is not allowed with " + when);
  };
  if (map.interleave == Interleave::Bytes32)
    allow({Swizzle::Bytes32}, "an interleave of 32 bytes");
  if (map.dataType == DataType::U4Align16)
    allow({Swizzle::None, Swizzle::Bytes128, Swizzle::Bytes128Atom32},
          "padded elements of 4 bits");
  if (map.dataType == DataType::U6Align16)
    allow({Swizzle::None, Swizzle::Bytes128, Swizzle::Bytes128Atom32,
           Swizzle::Bytes128Atom64},
          "elements of 6 bits");
  if (map.isWide() &&
      (map.mode != Mode::Im2colWide || map.swizzle != Swizzle::Bytes96))
    allow({Swizzle::Bytes64, Swizzle::Bytes128, Swizzle::Bytes128Atom32},
          "a wide im2col mode");
}

llvm::Error Verifier::run() {
  checkKinds();
  // The other rules index tables by these fields.
  if (problem.empty()) {
    checkTensor();
    if (map.mode == Mode::Tiled)
      checkBox();
    else
      checkPixelBox();
    checkSwizzle();
  }
  if (problem.empty())
    return llvm::Error::success();
  return makeError(Fault::Kind::InvalidValue, problem);
}

llvm::Error TensorMap::verify() const { return Verifier(*this).run(); }
