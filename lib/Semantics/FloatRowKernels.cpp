//===- FloatRowKernels.cpp - Row kernels for floating point ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RowLoops.h"

#include <cmath>

namespace mlir::ptx::semantics {

using llvm::bit_cast;

constexpr uint32_t signBit = 0x80000000, infinityBits = 0x7f800000;

template <bool Flushes>
PTX_LANE_FUNCTION float read(float a) {
  auto bits = bit_cast<uint32_t>(a);
  return Flushes && !(bits & infinityBits) ? bit_cast<float>(bits & signBit)
                                           : a;
}
template <bool Flushes>
PTX_LANE_FUNCTION float write(float a) {
  return std::isnan(a) ? bit_cast<float>(~signBit) : read<Flushes>(a);
}
template <bool>
PTX_LANE_FUNCTION double read(double a) {
  return a;
}
template <bool>
PTX_LANE_FUNCTION double write(double a) {
  return a;
}

namespace {
template <typename T, bool Flushes>
struct Real {
  template <typename Operation>
  PTX_LANE_FUNCTION T apply(T a, T b) {
    return write<Flushes>(Operation()(read<Flushes>(a), read<Flushes>(b)));
  }
  PTX_LANE_FUNCTION T multiplyAdd(T a, T b, T c) {
    return write<Flushes>(
        std::fma(read<Flushes>(a), read<Flushes>(b), read<Flushes>(c)));
  }
  PTX_LANE_FUNCTION T exponentiate(T a) {
    return write<Flushes>(T(std::exp2(double(read<Flushes>(a)))));
  }
  PTX_LANE_FUNCTION T negate(T a) { return -read<Flushes>(a); }
};

template <bool IsMin>
struct Extremum {
  template <typename T>
  LLVM_ATTRIBUTE_ALWAYS_INLINE T operator()(T a, T b) const {
    bool isLess = a == b ? std::signbit(a) : a < b;
    return std::isnan(b) || (!std::isnan(a) && isLess == IsMin) ? a : b;
  }
};
} // namespace

template <typename T, bool Flushes>
static RowKernel findArithmetic(const RowRequest &request) {
  using R = Real<T, Flushes>;
  ModifierReader &modifiers = request.modifiers;
  modifiers.take("rn");
  switch (request.opcode) {
  case Opcode::Add:
    return request.use<R::template apply<std::plus<>>>();
  case Opcode::Sub:
    return request.use<R::template apply<std::minus<>>>();
  case Opcode::Mul:
    return request.use<R::template apply<std::multiplies<>>>();
  case Opcode::Div:
    modifiers.take("full");
    return request.use<R::template apply<std::divides<>>>();
  case Opcode::Fma:
  case Opcode::Mad:
    return request.use<R::multiplyAdd>();
  case Opcode::Min:
    return request.use<R::template apply<Extremum<true>>>();
  case Opcode::Max:
    return request.use<R::template apply<Extremum<false>>>();
  case Opcode::Neg:
    return request.use<R::negate>();
  case Opcode::Ex2:
    modifiers.take("approx");
    return request.use<R::exponentiate>();
  default:
    return nullptr;
  }
}

RowKernel findFloatRowKernel(const RowRequest &request, DataType type) {
  if (type != DataType::F32 && type != DataType::F64)
    return nullptr;
  if (request.opcode == Opcode::Setp) {
    auto orders = std::make_integer_sequence<unsigned, 15>();
    return type == DataType::F32 ? findComparison<float>(request, orders)
                                 : findComparison<double>(request, orders);
  }
  if (type == DataType::F64)
    return findArithmetic<double, false>(request);
  return request.modifiers.take("ftz") ? findArithmetic<float, true>(request)
                                       : findArithmetic<float, false>(request);
}

/// Drops this many low bits, rounding to the nearest even.
PTX_LANE_FUNCTION uint32_t roundOff(uint32_t bits, unsigned count) {
  return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

/// The difference of the two formats' exponent biases, in a single's bits.
constexpr uint32_t halfRebias = (127 - 15) << 23;

PTX_LANE_FUNCTION uint32_t toHalf(float a) {
  float magnitude = std::fabs(a);
  uint32_t half = roundOff(bit_cast<uint32_t>(magnitude) - halfRebias, 13);
  // The last place of 0.5 is that of a subnormal half, so the sum rounds to it.
  uint32_t tiny = bit_cast<uint32_t>(magnitude + 0.5F) & 0x7ff;
  half = magnitude < 0x1p-14F ? tiny : std::min(half, 0x7c00U);
  return std::isnan(a) ? 0x7fff
                       : half | (bit_cast<uint32_t>(a) & signBit) >> 16;
}

PTX_LANE_FUNCTION float fromHalf(uint32_t half) {
  uint32_t magnitude = half & 0x7fff;
  uint32_t bits = magnitude < 0x400
                      ? bit_cast<uint32_t>(float(int32_t(magnitude)) * 0x1p-24F)
                      : (magnitude << 13) + halfRebias;
  bits = magnitude == 0x7c00 ? infinityBits : bits;
  return bit_cast<float>(magnitude > 0x7c00 ? ~signBit
                                            : bits | (half << 16 & signBit));
}

PTX_LANE_FUNCTION uint32_t toBfloat(float a) {
  return std::isnan(a) ? 0x7fff : roundOff(bit_cast<uint32_t>(a), 16);
}

PTX_LANE_FUNCTION float fromBfloat(uint32_t bits) {
  return write<false>(bit_cast<float>(bits << 16));
}

template <auto Convert>
PTX_LANE_FUNCTION uint32_t toPair(float high, float low) {
  return Convert(high) << 16 | Convert(low);
}

template <typename To, typename From>
PTX_LANE_FUNCTION To toReal(From a) {
  return write<false>(To(a));
}

PTX_LANE_FUNCTION int32_t truncate(float a) {
  bool fits = std::fabs(a) < 0x1p31F;
  int32_t limit = a < 0 ? INT32_MIN : INT32_MAX;
  auto whole = int32_t(fits ? a : 0);
  return fits || std::isnan(a) ? whole : limit;
}

RowKernel findFloatConversion(const RowRequest &request, DataType to,
                              DataType from) {
  auto converts = [&](DataType wantedTo, DataType wantedFrom) {
    return to == wantedTo && from == wantedFrom;
  };
  if (converts(DataType::S32, DataType::F32) && request.modifiers.take("rzi"))
    return request.use<truncate>();
  request.modifiers.take("rn");
  if (converts(DataType::F16, DataType::F32))
    return request.use<toHalf>();
  if (converts(DataType::F16x2, DataType::F32))
    return request.use<toPair<toHalf>>();
  if (converts(DataType::F32, DataType::F16))
    return request.use<fromHalf>();
  if (converts(DataType::Bf16, DataType::F32))
    return request.use<toBfloat>();
  if (converts(DataType::Bf16x2, DataType::F32))
    return request.use<toPair<toBfloat>>();
  if (converts(DataType::F32, DataType::Bf16))
    return request.use<fromBfloat>();
  if (converts(DataType::F32, DataType::S32))
    return request.use<toReal<float, int32_t>>();
  if (converts(DataType::F32, DataType::U32))
    return request.use<toReal<float, uint32_t>>();
  if (converts(DataType::F32, DataType::F64))
    return request.use<toReal<float, double>>();
  if (converts(DataType::F64, DataType::F32))
    return request.use<toReal<double, float>>();
  return nullptr;
}

} // namespace mlir::ptx::semantics
