//===- Descriptors.cpp - Descriptors of matrices and products -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The formats are those of the manual's sections "Matrix Descriptor Format",
// for `wgmma`, and "Matrix Descriptors" and "Matrix Shape", for `tcgen05`.
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Descriptors.h"

#include "ptx/ISA/DecodeDescriptors.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

namespace {
/// Keeps the first rule that the fields break.
struct FieldChecker {
  void require(bool holds, const Twine &message) {
    if (!holds && !fault)
      fault.emplace(message);
  }
  void requireOneOf(StringRef name, int64_t value, ArrayRef<int64_t> allowed,
                    const Twine &where = "") {
    if (llvm::is_contained(allowed, value))
      return;
    auto texts = llvm::map_to_vector(
        allowed, [](int64_t number) { return std::to_string(number); });
    require(false, "'" + name + "' must be " + joinAlternatives(texts) + where +
                       "; found " + Twine(value));
  }
  void requireMultiple(StringRef name, int64_t value, int64_t step,
                       int64_t least, int64_t most, const Twine &where = "") {
    require(value % step == 0 && value >= least && value <= most,
            "'" + name + "' must be a multiple of " + Twine(step) + " from " +
                Twine(least) + " to " + Twine(most) + where + "; found " +
                Twine(value));
  }

  MaybeFault fault;
};
} // namespace

static uint32_t getField(uint64_t bits, unsigned position, unsigned width) {
  return bits >> position & llvm::maskTrailingOnes<uint32_t>(width);
}

//===----------------------------------------------------------------------===//
// Matrices in shared memory
//===----------------------------------------------------------------------===//

static constexpr int64_t addressUnit = 1 << MatrixLayout::firstKeptBit;

MaybeFault MatrixLayout::check(DescriptorFamily family,
                               bool hasLeadingAddress) const {
  constexpr int64_t most = ((1 << numKeptBits) - 1) * addressUnit;
  bool isTcgen05 = family == DescriptorFamily::Tcgen05;
  FieldChecker fields;
  fields.requireOneOf("swizzle", swizzle, {0, 32, 64, 128});
  if (isTcgen05 && swizzle == 128)
    fields.requireOneOf("atomicity", atomicity, {16, 32});
  else
    fields.requireOneOf("atomicity", atomicity, {16},
                        isTcgen05 ? " unless 'swizzle' is 128" : "");
  if (hasLeadingAddress) {
    fields.require(isTcgen05, "only 'tcgen05' takes a leading address");
    fields.require(!leadingOffset,
                   "'leading_address' takes the place of 'leading_offset'");
    fields.require(swizzle == 128 && atomicity == 16 && baseOffset == 0,
                   "'leading_address' needs a 'swizzle' of 128, an 'atomicity' "
                   "of 16 and a 'base_offset' of 0");
  }
  fields.require(leadingOffset || swizzle != 0,
                 "a matrix without 'swizzle' needs a 'leading_offset'");
  fields.requireMultiple("leading_offset", leadingOffset.value_or(0),
                         addressUnit, 0, most);
  fields.requireMultiple("stride_offset", strideOffset, addressUnit, 0, most);
  fields.require(baseOffset >= 0 && baseOffset <= 7,
                 "'base_offset' must be 0 to 7; found " + Twine(baseOffset));
  fields.require(baseOffset == 0 || swizzle != 0,
                 "'base_offset' needs a 'swizzle'");
  return fields.fault;
}

uint64_t MatrixLayout::encode(DescriptorFamily family,
                              bool hasLeadingAddress) const {
  // The modes are numbered from the widest swizzle down.
  uint64_t mode = swizzle == 0 ? 0 : llvm::Log2_64(256 / swizzle);
  uint64_t bits = encodeAddress(strideOffset) << 32 |
                  static_cast<uint64_t>(baseOffset) << 49;
  if (hasLeadingAddress)
    bits |= 1ULL << 52;
  else
    bits |= encodeAddress(leadingOffset.value_or(addressUnit))
            << leadingPosition;
  if (family == DescriptorFamily::Tcgen05)
    bits |= 1ULL << 46;
  return bits | (atomicity == 32 ? 1ULL << 61 : mode << 62);
}

MaybeFault MatrixDescriptor::decode(DescriptorFamily family, uint64_t bits) {
  auto getAddress = [&](unsigned position) {
    return getField(bits, position, MatrixLayout::numKeptBits)
           << MatrixLayout::firstKeptBit;
  };
  unsigned mode = getField(bits, 62, 2);
  *this = {{getAddress(MatrixLayout::leadingPosition), getAddress(32),
            mode == 0 ? 0 : 256 >> mode, 16, getField(bits, 49, 3)},
           getAddress(0),
           std::nullopt};
  if (family == DescriptorFamily::Wgmma)
    return layout.check(family, false);

  FieldChecker fields;
  fields.require(getField(bits, 46, 3) == 1, "bits 46 to 48 must hold 1");
  fields.require(getField(bits, 53, 8) == 0, "bits 53 to 60 must hold 0");
  unsigned wholeMode = getField(bits, 61, 3);
  fields.require(wholeMode == 1 || wholeMode % 2 == 0,
                 "the code of 'swizzle' must be 0, 1, 2, 4 or 6; found " +
                     Twine(wholeMode));
  if (wholeMode == 1) {
    layout.swizzle = 128;
    layout.atomicity = 32;
  }
  if (getField(bits, 52, 1))
    leadingAddress = *std::exchange(layout.leadingOffset, std::nullopt);
  return fields.fault ? fields.fault
                      : layout.check(family, leadingAddress.has_value());
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

namespace {
/// The types that a field takes. The place of each is its code, and None stands
/// for a code that is not used.
using TypeCodes = ArrayRef<DataType>;

struct MmaKind {
  StringLiteral name;
  /// Of a dense product.
  int64_t k;
  TypeCodes factors, sums;
  /// Empty without block scaling.
  TypeCodes scales;

  bool isScaled() const { return !scales.empty(); }
  bool isOnIntegers() const { return isInteger(sums.back()); }
  bool hasFourBits() const { return k == 64; }
};
} // namespace

static ArrayRef<MmaKind> getKinds() {
  using T = DataType;
  static constexpr T halves[] = {T::F16, T::Bf16};
  static constexpr T tf32[] = {T::None, T::None, T::Tf32};
  static constexpr T narrow[] = {T::E4m3, T::E5m2, T::None,
                                 T::E2m3, T::E3m2, T::E2m1};
  static constexpr T bytes[] = {T::U8, T::S8};
  static constexpr T e2m1[] = {T::None, T::E2m1};
  static constexpr T floats[] = {T::F16, T::F32};
  static constexpr T f32[] = {T::None, T::F32};
  static constexpr T s32[] = {T::None, T::None, T::S32};
  static constexpr T ue8m0[] = {T::None, T::Ue8m0};
  static constexpr T scales[] = {T::Ue4m3, T::Ue8m0};
  static constexpr MmaKind kinds[] = {
      {"f16", 16, halves, floats, {}},      {"tf32", 8, tf32, f32, {}},
      {"f8f6f4", 32, narrow, floats, {}},   {"i8", 32, bytes, s32, {}},
      {"mxf8f6f4", 32, narrow, f32, ue8m0}, {"mxf4", 64, e2m1, f32, ue8m0},
      {"mxf4nvf4", 64, e2m1, f32, scales}};
  return kinds;
}

static const MmaKind *findKind(StringRef name) {
  const auto *found = llvm::find_if(
      getKinds(), [&](const MmaKind &kind) { return kind.name == name; });
  return found == getKinds().end() ? nullptr : found;
}

static DataType getScaleType(const MmaDescriptor &mma) {
  return mma.scaleType == DataType::None ? DataType::Ue8m0 : mma.scaleType;
}

static std::string forKind(const MmaKind &kind) {
  return (" for the kind '" + kind.name + "'").str();
}

static void checkTypes(const MmaDescriptor &mma, const MmaKind &kind,
                       FieldChecker &fields) {
  auto requireType = [&](StringRef name, DataType type, TypeCodes codes) {
    SmallVector<std::string> names;
    for (DataType allowed : codes)
      if (allowed != DataType::None)
        names.push_back(getName(allowed).str());
    fields.require(
        type != DataType::None && llvm::is_contained(codes, type),
        "'" + name + "' must be " + joinAlternatives(names) + forKind(kind) +
            (type == DataType::None ? "" : "; found ") + getName(type));
  };
  requireType("d_type", mma.dType, kind.sums);
  requireType("a_type", mma.aType, kind.factors);
  requireType("b_type", mma.bType, kind.factors);
  fields.require(mma.dType != DataType::F16 || (mma.aType != DataType::Bf16 &&
                                                mma.bType != DataType::Bf16),
                 "'d_type' must be f32 for factors of bf16");
  if (!kind.isScaled())
    return fields.require(mma.scaleType == DataType::None &&
                              mma.scaleIdA == 0 && mma.scaleIdB == 0,
                          "there is no block scaling" + forKind(kind));

  requireType("scale_type", getScaleType(mma), kind.scales);
  static constexpr int64_t anyByte[] = {0, 1, 2, 3}, evenByte[] = {0, 2};
  // With K = 96, three scales of a row may start at any byte of a word.
  ArrayRef<int64_t> ids = kind.hasFourBits() && mma.k != 96
                              ? ArrayRef<int64_t>(evenByte)
                              : ArrayRef<int64_t>(anyByte);
  fields.requireOneOf("scale_id_a", mma.scaleIdA, ids, forKind(kind));
  fields.requireOneOf("scale_id_b", mma.scaleIdB, ids, forKind(kind));
}

static void checkStationaryShape(const MmaDescriptor &mma, const MmaKind &kind,
                                 FieldChecker &fields) {
  fields.require(!kind.isScaled(), "there is no 'ws'" + forKind(kind));
  fields.requireOneOf("cta_group", mma.ctaGroup, {1}, " with 'ws'");
  fields.requireOneOf("m", mma.m, {32, 64, 128}, " with 'ws'");
  if (mma.sparse)
    fields.requireOneOf("n", mma.n, {64, 128}, " with 'ws' and 'sparse'");
  fields.requireOneOf("n", mma.n, {64, 128, 256}, " with 'ws'");
  fields.requireOneOf("max_shift", mma.maxShift, {0, 8, 16, 32});
}

static void checkShape(const MmaDescriptor &mma, const MmaKind &kind,
                       FieldChecker &fields) {
  fields.require(mma.maxShift == 0, "'max_shift' needs 'ws'");
  fields.requireOneOf("cta_group", mma.ctaGroup, {1, 2});
  if (fields.fault)
    return;
  bool isPair = mma.ctaGroup == 2;
  std::string where =
      forKind(kind) + " and a 'cta_group' of " + std::to_string(mma.ctaGroup);
  int64_t fullM = 128 * mma.ctaGroup;
  if (kind.isScaled() && (!isPair || mma.sparse))
    fields.requireOneOf("m", mma.m, {fullM}, where);
  else
    fields.requireOneOf("m", mma.m, {fullM / 2, fullM}, where);

  int64_t step = 8 * mma.ctaGroup;
  if (mma.transposeB && getBitWidth(mma.bType) == 8)
    fields.requireMultiple("n", mma.n, 2 * step, 2 * step, 256,
                           " for a transposed B of 8 bits");
  if (kind.isOnIntegers() && (isPair || mma.n > 32))
    step *= 2;
  fields.requireMultiple("n", mma.n, step, step, 256, where);
}

static void checkK(const MmaDescriptor &mma, const MmaKind &kind,
                   FieldChecker &fields) {
  int64_t usual = mma.sparse ? 2 * kind.k : kind.k;
  // The manual has K = 96 only for a pair, but CUTLASS uses it for one block
  // too.
  if (kind.hasFourBits() && !mma.sparse && mma.m == 128 * mma.ctaGroup)
    fields.requireOneOf("k", mma.k.value_or(usual), {usual, 96}, forKind(kind));
  else
    fields.requireOneOf("k", mma.k.value_or(usual), {usual}, " here");
}

static void checkOptions(const MmaDescriptor &mma, const MmaKind &kind,
                         FieldChecker &fields) {
  fields.require(!kind.hasFourBits() || !(mma.transposeA || mma.transposeB),
                 "no matrix can be transposed" + forKind(kind));
  fields.require(!kind.isOnIntegers() || !(mma.negateA || mma.negateB),
                 "no matrix can be negated" + forKind(kind));
  fields.require(kind.isOnIntegers() || !mma.saturate,
                 "there is no 'saturate'" + forKind(kind));
  fields.require(mma.sparse || mma.sparsitySelector == 0,
                 "'sparsity_selector' needs 'sparse'");
  if (kind.isScaled())
    fields.requireOneOf("sparsity_selector", mma.sparsitySelector, {0},
                        forKind(kind));
  fields.requireOneOf("sparsity_selector", mma.sparsitySelector, {0, 1, 2, 3});
}

MaybeFault MmaDescriptor::check() const {
  const MmaKind *found = findKind(kind);
  if (!found)
    return Fault(
        "the kind must be " +
        joinAlternatives(llvm::map_to_vector(
            getKinds(), [](const MmaKind &one) { return one.name.str(); })) +
        "; found '" + kind + "'");
  FieldChecker fields;
  for (auto *checkPart :
       {checkTypes, weightStationary ? checkStationaryShape : checkShape,
        checkK, checkOptions})
    checkPart(*this, *found, fields);
  return fields.fault;
}

uint32_t MmaDescriptor::encode() const {
  assert(!check() && "expected valid fields");
  const MmaKind &found = *findKind(kind);
  uint32_t bits = 0;
  auto put = [&](unsigned position, int64_t value) {
    bits |= static_cast<uint32_t>(value) << position;
  };
  auto getCode = [](DataType type, TypeCodes codes) {
    return llvm::find(codes, type) - codes.begin();
  };
  put(2, sparse);
  put(7, getCode(aType, found.factors));
  put(10, getCode(bType, found.factors));
  put(13, negateA);
  put(14, negateB);
  put(15, transposeA);
  put(16, transposeB);
  put(17, n / 8);
  put(24, m / 16);
  if (found.isScaled()) {
    put(4, scaleIdB);
    put(23, getCode(getScaleType(*this), found.scales));
    put(29, scaleIdA);
    put(31, k == 96);
  } else {
    put(0, sparsitySelector);
    put(3, saturate);
    put(4, getCode(dType, found.sums));
    put(30, maxShift == 0 ? 0 : llvm::Log2_64(maxShift / 4));
  }
  return bits;
}

MaybeFault mlir::ptx::ISA::decodeMmaDescriptor(uint32_t bits,
                                               MmaDescriptor &mma) {
  const MmaKind *found = findKind(mma.kind);
  if (!found)
    return mma.check();
  auto get = [&](unsigned position, unsigned width = 1) {
    return getField(bits, position, width);
  };
  auto getType = [](unsigned code, TypeCodes codes) {
    return code < codes.size() ? codes[code] : DataType::None;
  };
  mma.sparse = get(2);
  mma.aType = getType(get(7, 3), found->factors);
  mma.bType = getType(get(10, 3), found->factors);
  mma.negateA = get(13);
  mma.negateB = get(14);
  mma.transposeA = get(15);
  mma.transposeB = get(16);
  mma.n = int64_t(8) * get(17, 6);
  mma.m = int64_t(16) * get(24, 5);
  mma.k = mma.sparse ? 2 * found->k : found->k;
  if (found->isScaled()) {
    mma.dType = found->sums.back();
    mma.scaleIdB = get(4, 2);
    mma.scaleType = get(23) ? DataType::Ue8m0 : DataType::Ue4m3;
    mma.scaleIdA = get(29, 2);
    mma.k = get(31) ? 96 : mma.k;
  } else {
    mma.sparsitySelector = get(0, 2);
    mma.saturate = get(3);
    mma.dType = getType(get(4, 2), found->sums);
    mma.maxShift = get(30, 2) == 0 ? 0 : 4 << get(30, 2);
  }
  if (MaybeFault fault = mma.check())
    return fault;
  if (uint32_t reserved = bits ^ mma.encode())
    return Fault("the reserved bit " + Twine(llvm::countr_zero(reserved)) +
                 " must be 0");
  return std::nullopt;
}
