//===- MemoryAccess.h - Ordinary loads and stores ---------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_MEMORYACCESS_H
#define PTX_DIALECT_PTX_IR_MEMORYACCESS_H

#include "mlir/IR/Builders.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// The state space that an instruction's effect is confined to. Empty if the
/// effect may reach any memory.
std::optional<ISA::StateSpace>
getAccessedSpace(const MemoryEffects::EffectInstance &effect);

/// What the op's form does; None if the op is null, invalid or no instruction.
ISA::Primitive getPrimitive(Operation *op);

/// Whether the address is a register, variable or value plus its offset.
bool isBasePlusOffset(AddressOp address);

/// The bytes that a load or store moves for one value or literal.
struct AccessLane {
  /// From the access's base, in bytes.
  int64_t offset = 0;
  unsigned size = 0;
  /// How a load extends the bytes; None for a vector of more than 64 bits.
  ISA::DataType type = ISA::DataType::None;
  /// The result or stored value, if its low bits are the bytes.
  Value value;
  std::optional<uint64_t> literal;
  /// The lane is a load's, so the rest of its value follows from `type`.
  bool isLoaded = false;

  /// False for a register, and for a value that the access converts.
  bool isKnown() const { return value || literal; }
  /// Whether there is a value, and it has no bits but those of the bytes.
  bool isExact() const;
};

/// A load or store that is neither volatile nor ordered.
struct PlainAccess {
  /// Empty for any other op.
  static std::optional<PlainAccess> of(Operation *op);
  /// The op must be such an access.
  static PlainAccess get(Operation *op);

  InstructionOpInterface op;
  bool isStore = false;
  OpOperand *address = nullptr;
  ISA::StateSpace space = ISA::StateSpace::Generic;
  /// The base of the `ptx.address`, or else the address itself.
  Value base;
  /// An element that is `_` has no lane.
  SmallVector<AccessLane, 4> lanes;
};

/// Whether `source`, which starts at the same byte, holds all that a lane of
/// `load` reads.
bool canSupply(const AccessLane &source, const AccessLane &lane,
               PlainAccess &load);

/// Creates what a lane of `load` gives if `source` can supply it. That is the
/// lane's old value where the guard fails.
Value createSuppliedValue(OpBuilder &builder, const AccessLane &source,
                          const AccessLane &lane, PlainAccess &load);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_MEMORYACCESS_H
