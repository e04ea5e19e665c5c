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

/// The state space of an NVVM address space.
std::optional<ISA::StateSpace> getStateSpace(unsigned addressSpace);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_PTXDIALECT_H
