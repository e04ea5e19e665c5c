//===- IntegerRowKernels.cpp - Row kernels for integers -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RowLoops.h"

namespace mlir::ptx::semantics {

using U32 = uint32_t;

template <typename T, typename Operation>
PTX_LANE_FUNCTION T applyBinary(T a, T b) {
  return Operation()(a, b);
}
template <typename T, typename Operation>
PTX_LANE_FUNCTION T applyUnary(T a) {
  return Operation()(a);
}
template <typename T>
PTX_LANE_FUNCTION T multiplyAdd(T a, T b, T c) {
  return a * b + c;
}
template <typename T>
PTX_LANE_FUNCTION T shiftLeft(T a, U32 amount) {
  return amount < 8 * sizeof(T) ? a << amount : 0;
}

/// The instructions whose low bits depend on the sources' low bits alone.
template <typename T>
static RowKernel findWrapping(const RowRequest &request) {
  switch (request.opcode) {
  case Opcode::Add:
    return request.use<applyBinary<T, std::plus<>>>();
  case Opcode::Sub:
    return request.use<applyBinary<T, std::minus<>>>();
  case Opcode::Mul:
    return request.modifiers.take("lo")
               ? request.use<applyBinary<T, std::multiplies<>>>()
               : nullptr;
  case Opcode::Mad:
    return request.modifiers.take("lo") ? request.use<multiplyAdd<T>>()
                                        : nullptr;
  case Opcode::And:
    return request.use<applyBinary<T, std::bit_and<>>>();
  case Opcode::Or:
    return request.use<applyBinary<T, std::bit_or<>>>();
  case Opcode::Xor:
    return request.use<applyBinary<T, std::bit_xor<>>>();
  case Opcode::Not:
    return request.use<applyUnary<T, std::bit_not<>>>();
  case Opcode::Neg:
    return request.use<applyUnary<T, std::negate<>>>();
  case Opcode::Shl:
    return request.use<shiftLeft<T>>();
  default:
    return nullptr;
  }
}

template <typename T>
PTX_LANE_FUNCTION T pickLess(T a, T b) {
  return a < b ? a : b;
}
template <typename T>
PTX_LANE_FUNCTION T pickGreater(T a, T b) {
  return a < b ? b : a;
}
template <typename T>
PTX_LANE_FUNCTION T shiftRight(T a, U32 amount) {
  constexpr U32 last = 8 * sizeof(T) - 1;
  if constexpr (std::is_signed_v<T>)
    return a >> pickLess(amount, last);
  return amount <= last ? a >> amount : 0;
}

template <typename T>
using Doubled = std::conditional_t<sizeof(T) == 2, uint32_t, uint64_t>;
template <typename T>
PTX_LANE_FUNCTION Doubled<T> multiplyWide(T a, T b) {
  return Doubled<T>(a) * Doubled<T>(b);
}
template <typename T>
PTX_LANE_FUNCTION Doubled<T> multiplyAddWide(T a, T b, Doubled<T> c) {
  return multiplyWide(a, b) + c;
}
template <typename T>
PTX_LANE_FUNCTION T multiplyHigh(T a, T b) {
  return T(multiplyWide(a, b) >> 8 * sizeof(T));
}

template <typename T>
PTX_LANE_FUNCTION T extractField(T a, U32 start, U32 length) {
  length = pickLess(length & 0xff, 32U);
  T field = T(shiftLeft(U32(shiftRight(a, start & 0xff)), 32 - length));
  return shiftRight(field, 32 - length);
}

/// The instructions that depend on the width and the sign.
template <typename T>
static RowKernel findExact(const RowRequest &request) {
  if (request.opcode == Opcode::Min)
    return request.use<pickLess<T>>();
  if (request.opcode == Opcode::Max)
    return request.use<pickGreater<T>>();
  if (request.opcode == Opcode::Shr)
    return request.use<shiftRight<T>>();
  if (request.opcode == Opcode::Setp)
    return findComparison<T>(
        request, std::integer_sequence<unsigned, 1, 2, 3, 4, 5, 6>());
  if constexpr (sizeof(T) == 4)
    if (request.opcode == Opcode::Bfe)
      return request.use<extractField<T>>();
  if constexpr (sizeof(T) < 8) {
    if (request.opcode == Opcode::Mul && request.modifiers.take("hi"))
      return request.use<multiplyHigh<T>>();
    if (request.opcode == Opcode::Mul && request.modifiers.take("wide"))
      return request.use<multiplyWide<T>>();
    if (request.opcode == Opcode::Mad && request.modifiers.take("wide"))
      return request.use<multiplyAddWide<T>>();
  }
  return nullptr;
}

PTX_LANE_FUNCTION U32 permuteBytes(U32 a, U32 b, U32 selectors) {
  U32 result = 0;
  for (unsigned i = 0; i < 4; ++i, selectors >>= 4) {
    U32 byte = (selectors & 4 ? b : a) >> selectors % 4 * 8 & 0xff;
    result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

/// Calls `find` with a value of the host's type for an integer of the format.
template <typename Find>
static RowKernel withHostType(IntegerFormat format, Find find) {
  if (format.width == 16)
    return format.isSigned ? find(int16_t()) : find(uint16_t());
  if (format.width == 32)
    return format.isSigned ? find(int32_t()) : find(uint32_t());
  if (format.width == 64)
    return format.isSigned ? find(int64_t()) : find(uint64_t());
  return nullptr;
}

RowKernel findIntegerRowKernel(const RowRequest &request, DataType type) {
  std::optional<IntegerFormat> format = IntegerFormat::of(type);
  if (!format || Packing(type).count != 1)
    return nullptr;
  if (request.opcode == Opcode::Prmt)
    return request.use<permuteBytes>();
  if (RowKernel kernel = format->width == 64 ? findWrapping<uint64_t>(request)
                                             : findWrapping<uint32_t>(request))
    return kernel;
  return withHostType(*format, [&](auto sample) {
    return findExact<decltype(sample)>(request);
  });
}

template <typename To, typename From>
PTX_LANE_FUNCTION To convert(From a) {
  return To(a);
}

RowKernel findIntegerConversion(const RowRequest &request, DataType to,
                                DataType from) {
  auto toFormat = IntegerFormat::of(to), fromFormat = IntegerFormat::of(from);
  if (!toFormat || !fromFormat)
    return nullptr;
  return withHostType(*toFormat, [&](auto result) {
    return withHostType(*fromFormat, [&](auto source) {
      return request.use<convert<decltype(result), decltype(source)>>();
    });
  });
}

} // namespace mlir::ptx::semantics
