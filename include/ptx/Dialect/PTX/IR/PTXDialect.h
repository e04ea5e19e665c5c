//===- PTXDialect.h - The dialect, its types and attributes ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXDIALECT_H
#define PTX_DIALECT_PTX_IR_PTXDIALECT_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "ptx/ISA/Check.h"

namespace mlir::ptx {

/// When an instruction is executed.
enum class Guard : uint8_t { None, IfTrue, IfFalse };

namespace detail {
struct ModifiersAttrStorage;
} // namespace detail

} // namespace mlir::ptx

#include "ptx/Dialect/PTX/IR/PTXDialect.h.inc"
#include "ptx/Dialect/PTX/IR/PTXEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "ptx/Dialect/PTX/IR/PTXAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "ptx/Dialect/PTX/IR/PTXTypes.h.inc"

namespace mlir::ptx {

/// What a value of this type is to an instruction. For an address, the base is
/// known only from the value.
ISA::ValueInfo getValueInfo(Type type);
ISA::ValueInfo getValueInfo(Value value);

/// Whether it is a type of values: one that a register could hold.
bool isValueType(Type type);

/// Whether blocks and functions can pass values of this type.
inline bool isValueOrAddressType(Type type) {
  return isa<AddressType>(type) || isValueType(type);
}

/// The bits that a value of this type has; 1 for a predicate.
unsigned getBitWidth(Type type);

/// The type that values of a PTX type usually have, such as i32 for `.u32`.
/// Formats that MLIR has no type for are integers.
Type getValueType(MLIRContext *context, ISA::DataType type);

/// The bits of an integer, floating-point or vector constant; the first element
/// is the least significant.
std::optional<APInt> getConstantBits(Attribute constant);
/// The same for a value, if an op of any dialect defines it as a constant.
std::optional<APInt> getConstantBits(Value value);
/// The constant of this type that has these bits; null if there is none.
TypedAttr getConstantAttr(Type type, const APInt &bits);

/// The state space of an NVVM address space, and the reverse.
std::optional<ISA::StateSpace> getStateSpace(unsigned addressSpace);
std::optional<unsigned> getAddressSpace(ISA::StateSpace space);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_PTXDIALECT_H
