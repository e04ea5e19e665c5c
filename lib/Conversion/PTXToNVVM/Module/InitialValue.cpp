//===- InitialValue.cpp - The memory that an initializer fills ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InitialValue.h"

#include "ptx/Semantics/Numbers.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::Term;

namespace {
struct Flattener {
  /// `extent` is the size of all that `value` stands for.
  void add(Attribute value, uint64_t offset, uint64_t extent, unsigned depth);
  void addNumber(Term::Kind kind, int64_t bits, uint64_t offset,
                 uint64_t extent);
  void addAddress(AddressOfAttr address, uint64_t offset, uint64_t extent);

  ISA::DataType dataType;
  /// The dimensions, and then the lanes.
  SmallVector<uint64_t> shape;
  InitialValue result;
  /// The bytes that the last address still lacks.
  unsigned missing = 0;
  bool isExpressible = true;
};
} // namespace

static uint64_t getLength(Attribute list) {
  auto integers = dyn_cast<DenseI64ArrayAttr>(list);
  return integers ? integers.size() : cast<ArrayAttr>(list).size();
}

void Flattener::addNumber(Term::Kind kind, int64_t bits, uint64_t offset,
                          uint64_t extent) {
  APInt value =
      APInt(64, semantics::getLiteralBits(Term::get(kind, bits), dataType))
          .sextOrTrunc(8 * extent);
  // Here the meaning is the assembler's to say.
  isExpressible &= kind == Term::Kind::Integer
                       ? extent <= 8
                       : dataType == ISA::DataType::F32 ||
                             extent == (kind == Term::Kind::Single ? 4 : 8);
  result.bytes.resize(offset);
  for (unsigned byte : llvm::seq(extent))
    result.bytes +=
        static_cast<char>(value.extractBitsAsZExtValue(8, 8 * byte));
}

/// LLVM takes an address whole, but PTX may give it as eight masked bytes.
void Flattener::addAddress(AddressOfAttr address, uint64_t offset,
                           uint64_t extent) {
  auto whole =
      AddressOfAttr::get(address.getContext(), address.getSymbol(),
                         address.getGeneric(), address.getOffset(), /*mask=*/0);
  if (missing == 0) {
    result.addresses.emplace_back(offset, whole);
    missing = 8;
  }
  unsigned byte = 8 - missing;
  isExpressible &=
      result.addresses.back() == std::pair(offset - byte, whole) &&
      (address.getMask()
           ? extent == 1 && address.getMask() == uint64_t(0xff) << 8 * byte
           : extent == missing);
  missing -= std::min<uint64_t>(missing, extent);
  result.bytes.resize(offset + extent);
}

void Flattener::add(Attribute value, uint64_t offset, uint64_t extent,
                    unsigned depth) {
  uint64_t stride = depth < shape.size() ? extent / shape[depth] : 0;
  if (auto integers = dyn_cast<DenseI64ArrayAttr>(value)) {
    for (auto [index, bits] : llvm::enumerate(integers.asArrayRef()))
      addNumber(Term::Kind::Integer, bits, offset + index * stride, stride);
  } else if (auto list = dyn_cast<ArrayAttr>(value)) {
    for (auto [index, element] : llvm::enumerate(list))
      add(element, offset + index * stride, stride, depth + 1);
  } else if (auto address = dyn_cast<AddressOfAttr>(value)) {
    addAddress(address, offset, extent);
  } else {
    APInt bits = *getConstantBits(value);
    addNumber(isa<IntegerAttr>(value)    ? Term::Kind::Integer
              : bits.getBitWidth() == 32 ? Term::Kind::Single
                                         : Term::Kind::Double,
              static_cast<int64_t>(bits.getZExtValue()), offset, extent);
  }
}

std::optional<InitialValue> InitialValue::of(VariableType type,
                                             Attribute initializer) {
  // LLVM's printer holds the whole variable in memory, with its zeros.
  constexpr uint64_t maxBytes = 16 << 20;
  Flattener flattener{
      type.getDataType(), SmallVector<uint64_t>(type.getShape()), {}};
  if (initializer && type.isUnsized())
    flattener.shape.front() = getLength(initializer);
  uint64_t size = type.getElementSize();
  for (uint64_t dimension : flattener.shape)
    size = llvm::SaturatingMultiply(size, dimension);
  if (size > (initializer ? maxBytes : UINT32_MAX))
    return std::nullopt;
  if (type.getLanes() > 1)
    flattener.shape.push_back(type.getLanes());
  flattener.result.size = size;
  if (initializer)
    flattener.add(initializer, 0, size, 0);
  if (!flattener.isExpressible || flattener.missing > 0)
    return std::nullopt;
  return std::move(flattener.result);
}
