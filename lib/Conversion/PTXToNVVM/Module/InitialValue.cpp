//===- InitialValue.cpp - The memory that an initializer fills ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InitialValue.h"

#include "ptx/Dialect/PTX/IR/Variables.h"
#include "ptx/Semantics/Numbers.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::Term;

namespace {
/// Unlike the manual, ptxas does not pad a short row, so values just follow
/// each other.
struct Flattener {
  void add(Attribute value);
  void addNumber(Term::Kind kind, int64_t bits);
  void addAddress(AddressOfAttr address);

  ISA::DataType dataType;
  /// The bytes of one value.
  unsigned size;
  InitialValue result;
  /// The bytes that the last address still lacks.
  unsigned missing = 0;
  bool isExpressible = true;
};
} // namespace

void Flattener::addNumber(Term::Kind kind, int64_t bits) {
  // For any other pair of literal and type, only the assembler knows the bits.
  isExpressible &= kind == Term::Kind::Integer
                       ? size <= 8
                       : dataType == ISA::DataType::F32 ||
                             size == (kind == Term::Kind::Single ? 4 : 8);
  uint64_t value = semantics::getLiteralBits(Term::get(kind, bits), dataType);
  for (unsigned byte = 0; byte < size; ++byte, value >>= 8)
    result.bytes += static_cast<char>(value);
}

/// LLVM takes an address whole, but PTX may give it as eight masked bytes.
void Flattener::addAddress(AddressOfAttr address) {
  auto whole =
      AddressOfAttr::get(address.getContext(), address.getSymbol(),
                         address.getGeneric(), address.getOffset(), /*mask=*/0);
  uint64_t offset = result.bytes.size();
  if (missing == 0) {
    result.addresses.emplace_back(offset, whole);
    missing = 8;
  }
  unsigned byte = 8 - missing;
  isExpressible &=
      result.addresses.back() == std::pair(offset - byte, whole) &&
      (address.getMask()
           ? size == 1 && address.getMask() == uint64_t(0xff) << 8 * byte
           : size == missing);
  // LLVM would write `a-4`, which ptxas refuses.
  isExpressible &= !address.getOffset() || address.getOffset().getInt() >= 0;
  missing -= std::min(missing, size);
  result.bytes.resize(offset + size);
}

void Flattener::add(Attribute value) {
  if (auto integers = dyn_cast<DenseI64ArrayAttr>(value)) {
    for (int64_t bits : integers.asArrayRef())
      addNumber(Term::Kind::Integer, bits);
  } else if (auto list = dyn_cast<ArrayAttr>(value)) {
    for (Attribute element : list)
      add(element);
  } else if (auto address = dyn_cast<AddressOfAttr>(value)) {
    addAddress(address);
  } else {
    APInt bits = *getConstantBits(value);
    addNumber(isa<IntegerAttr>(value)    ? Term::Kind::Integer
              : bits.getBitWidth() == 32 ? Term::Kind::Single
                                         : Term::Kind::Double,
              static_cast<int64_t>(bits.getZExtValue()));
  }
}

std::optional<InitialValue> InitialValue::of(VariableType type,
                                             Attribute initializer) {
  // LLVM's printer holds the whole variable in memory, with its zeros.
  constexpr uint64_t maxBytes = 16 << 20;
  uint64_t size = getInitializedSize(type, initializer);
  if (size > (initializer ? maxBytes : UINT32_MAX))
    return std::nullopt;
  Flattener flattener{type.getDataType(), getBitWidth(type) / 8, {}};
  flattener.result.size = size;
  if (initializer)
    flattener.add(initializer);
  if (!flattener.isExpressible || flattener.missing > 0)
    return std::nullopt;
  return std::move(flattener.result);
}
