//===- Slots.h - The scalars that registers hold ----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_SLOTS_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_SLOTS_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx::to_ssa {

/// One lane of a register, or the carry flag.
using Slot = unsigned;
using SlotRange = llvm::iota_range<Slot>;

/// An op reads all that it reads before it writes.
struct Accesses {
  SmallVector<Slot, 8> reads, writes;
};

/// Numbers the slots of a function, and gives each the one type of its values.
class Slots {
public:
  static constexpr Slot carry = 0, none = ~Slot(0);

  explicit Slots(FunctionOpInterface function);

  size_t size() const { return types.size(); }
  Type getType(Slot slot) const { return types[slot]; }

  /// The slots of a register, of its selected lane, or of the base of an
  /// address. Empty for all else.
  SlotRange get(Value value,
                ISA::Modifier selector = ISA::Modifier::None) const;
  /// The first of those, or `none`.
  Slot getFirst(Value value) const;
  /// The slots of the return parameters.
  ArrayRef<Slot> getReturned() const { return returned; }

  Accesses getAccesses(InstructionOpInterface op,
                       const ISA::Binding &binding) const;

  /// Makes integers of the floating-point slots that `op` reads or writes in a
  /// way that suits a register, but no value, of their type.
  void relaxTypes(InstructionOpInterface op, const ISA::Binding &binding);

private:
  void add(Value first, unsigned count);

  /// By each parameter, and by the first register of each declaration.
  DenseMap<Value, Slot> firstSlots;
  std::vector<Type> types;
  SmallVector<Slot> returned;
};

/// Whether the op uses the carry flag without a value for it.
bool hasHiddenCarry(InstructionOpInterface op, const ISA::Variant &variant);

/// The slots that must pass through each wait and fence, so that no use of an
/// asynchronous result can move above its wait, and the registers of an operand
/// stay reserved from its fence to that wait.
using PassedSlots = DenseMap<Operation *, SmallVector<Slot, 0>>;
PassedSlots findPassedSlots(Region &body, const Slots &slots);

} // namespace mlir::ptx::to_ssa

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_SLOTS_H
