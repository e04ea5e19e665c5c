//===- CompositeOps.h - Ops of several instructions -------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_COMPOSITEOPS_H
#define PTX_DIALECT_PTX_IR_COMPOSITEOPS_H

#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/ISA/Descriptors.h"

#include "ptx/Dialect/PTX/IR/CompositeEnums.h.inc"

namespace mlir::ptx {

/// An op that `--ptx-expand` replaces. It is verified by `checkOp`.
template <typename ConcreteType>
class Composite : public OpTrait::TraitBase<ConcreteType, Composite> {
public:
  static LogicalResult verifyTrait(Operation *op) { return verifyOp(op); }
};

/// The instruction, such as "ld.global.u8", with which `ld` or `st` reaches an
/// element of an array. `base` is the type of a verified op's base.
std::string getElementAccessSpelling(ISA::Opcode opcode, Type base,
                                     Type element);

} // namespace mlir::ptx

#define GET_OP_CLASSES
#include "ptx/Dialect/PTX/IR/CompositeOps.h.inc"

#endif // PTX_DIALECT_PTX_IR_COMPOSITEOPS_H
