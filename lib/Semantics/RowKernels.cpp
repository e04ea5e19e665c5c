//===- RowKernels.cpp - Finds row kernels; moves and predicates -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RowLoops.h"

namespace mlir::ptx::semantics {

template <typename T>
PTX_LANE_FUNCTION T copy(T a) {
  return a;
}
template <typename T>
PTX_LANE_FUNCTION T select(T a, T b, bool takesFirst) {
  return takesFirst ? a : b;
}
template <typename Whole, typename Half>
PTX_LANE_FUNCTION Whole pack(Half low, Half high) {
  return Whole(high) << 8 * sizeof(Half) | low;
}
template <typename Whole, typename Half, unsigned Index>
PTX_LANE_FUNCTION Half unpack(Whole a) {
  return Half(a >> 8 * sizeof(Half) * Index);
}

template <typename Whole, typename Half>
static RowKernel findMove(const RowRequest &request) {
  if (request.sources.size() == 2)
    return request.use<pack<Whole, Half>>();
  if (request.results.size() == 2)
    return request.usePair<unpack<Whole, Half, 0>, unpack<Whole, Half, 1>>();
  return request.use<copy<Whole>>();
}

/// The instructions to which only the width of their type matters.
static RowKernel findCopy(const RowRequest &request, unsigned width) {
  if (request.opcode == Opcode::Selp)
    return width == 64 ? request.use<select<uint64_t>>()
                       : request.use<select<uint32_t>>();
  if (width == 64)
    return findMove<uint64_t, uint32_t>(request);
  if (width == 32)
    return findMove<uint32_t, uint16_t>(request);
  return width == 16 ? request.use<copy<uint32_t>>() : nullptr;
}

template <typename Operation, unsigned NumSources>
static void combineMasks(uint8_t *file, const uint32_t *offsets,
                         LaneMask lanes) {
  detail::Lanes<bool> first(file + offsets[1]);
  if constexpr (NumSources == 1)
    first.mask = Operation()(first.mask);
  else
    first.mask =
        Operation()(first.mask, detail::Lanes<bool>(file + offsets[2]).mask);
  first.store(file + offsets[0], lanes);
}

static RowKernel findPredicateKernel(const RowRequest &request) {
  if (llvm::any_of(
          llvm::concat<const RowKind>(request.results, request.sources),
          [](RowKind kind) { return kind != RowKind::Predicate; }))
    return nullptr;
  switch (request.opcode) {
  case Opcode::And:
    return combineMasks<std::bit_and<>, 2>;
  case Opcode::Or:
    return combineMasks<std::bit_or<>, 2>;
  case Opcode::Xor:
    return combineMasks<std::bit_xor<>, 2>;
  case Opcode::Not:
    return combineMasks<std::bit_not<>, 1>;
  case Opcode::Mov:
    return request.use<copy<bool>>();
  default:
    return nullptr;
  }
}

static RowKernel findByType(const RowRequest &request) {
  if (request.opcode == Opcode::Cvt) {
    DataType to = request.modifiers.takeType("dtype");
    DataType from = request.modifiers.takeType("atype");
    return ISA::isInteger(to) && ISA::isInteger(from)
               ? findIntegerConversion(request, to, from)
               : findFloatConversion(request, to, from);
  }
  DataType type = request.modifiers.takeType("t");
  if (type == DataType::Pred)
    return findPredicateKernel(request);
  if (request.opcode == Opcode::Mov || request.opcode == Opcode::Selp)
    return findCopy(request, ISA::getBitWidth(type));
  return ISA::isIntegerOrBits(type) ? findIntegerRowKernel(request, type)
                                    : findFloatRowKernel(request, type);
}

RowKernel findRowKernel(Opcode opcode, const ISA::Variant &variant,
                        ArrayRef<RowKind> results, ArrayRef<RowKind> sources,
                        SimdLevel level) {
  ModifierReader modifiers(variant);
  RowKernel kernel = findByType({opcode, modifiers, results, sources, level});
  return modifiers.getUnsupported() == ISA::Modifier::None ? kernel : nullptr;
}

} // namespace mlir::ptx::semantics
