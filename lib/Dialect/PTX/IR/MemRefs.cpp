//===- MemRefs.cpp - Memrefs as the bases of addresses --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/MemRefs.h"

#include "Verify/OpChecker.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "ptx/Support/LLVMVersion.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;

std::optional<StateSpace> ptx::getStateSpace(MemRefType type) {
  Attribute space = type.getMemorySpace();
  if (!space)
    return StateSpace::Generic;
  if (auto number = dyn_cast<IntegerAttr>(space))
    return getStateSpace(number.getValue().getLimitedValue(UINT32_MAX));
  auto named = dyn_cast<gpu::AddressSpaceAttr>(space);
  if (!named)
    return std::nullopt;
  switch (named.getValue()) {
  case gpu::AddressSpace::Global:
    return StateSpace::Global;
  case gpu::AddressSpace::Workgroup:
    return StateSpace::Shared;
  case gpu::AddressSpace::Private:
    return StateSpace::Generic;
  }
  return std::nullopt;
}

/// Whether all compilers agree on how an array of the type lies in memory.
/// Elements of less than a byte may be packed or not.
static bool hasPlainLayout(Type element) {
  if (auto vector = dyn_cast<VectorType>(element))
    return vector.getRank() == 1 && !vector.isScalable() &&
           hasPlainLayout(vector.getElementType());
  return isValueType(element) && getBitWidth(element) >= 8;
}

ISA::MaybeFault ptx::checkAddressable(MemRefType type) {
  std::optional<StateSpace> space = getStateSpace(type);
  if (!space || space == StateSpace::Param || space == StateSpace::Tensor)
    return ISA::Fault(quote(type) + " is in no space that has arrays in PTX");
  if (!type.isStrided())
    return ISA::Fault(quote(type) + " has no strided layout");
  if (!hasPlainLayout(type.getElementType()))
    return ISA::Fault("the elements of " + quote(type) +
                      " must be numbers of 8 to 128 bits, or vectors of them");
  return std::nullopt;
}

void AddressOp::build(OpBuilder &builder, OperationState &state, Value memref,
                      ValueRange indices, int64_t offset) {
  StateSpace space = getStateSpace(cast<MemRefType>(memref.getType()))
                         .value_or(StateSpace::Generic);
  build(builder, state, builder.getType<AddressType>(space), memref,
        offset ? builder.getI64IntegerAttr(offset) : IntegerAttr());
  state.addOperands(indices);
}

// Upstream's passes follow views to find all accesses to a memref. An address
// with any other base is no view, so it names no destination. In MLIR 21 it
// must, and is a view of itself, from which alias analysis learns nothing.
#if PTX_HAS_VIEW_DEST
Value AddressOp::getViewSource() { return getMemRef(); }
Value AddressOp::getViewDest() { return getMemRef() ? getAddress() : Value(); }
#else
Value AddressOp::getViewSource() {
  return getMemRef() ? Value(getMemRef()) : getAddress();
}
#endif
