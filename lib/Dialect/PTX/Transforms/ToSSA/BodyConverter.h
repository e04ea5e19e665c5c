//===- BodyConverter.h - Renaming a function's registers ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_BODYCONVERTER_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_BODYCONVERTER_H

#include "BlockArguments.h"
#include "Steps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::ptx::to_ssa {

struct BoundInstruction {
  InstructionOpInterface op;
  const ISA::Binding *binding;
};

class BodyConverter {
public:
  explicit BodyConverter(FunctionOpInterface function)
      : function(function), body(function.getFunctionBody()),
        builder(function.getContext()),
        signature(withValueParameters(*Signature::of(function))),
        slots(function), current(slots.size()) {}

  LogicalResult run();

private:
  LogicalResult checkConvertible();
  void makeReturnsPlain();
  void findInstructions();
  std::vector<SlotBlocks> findAccesses();
  void convertArguments();
  LogicalResult convertBlock(Block &block);
  Value convertAddress(AddressOp address, Slot base);
  LogicalResult convert(InstructionOpInterface op, const ISA::Binding &binding);
  void convertLike(InstructionOpInterface op, const ISA::Binding &binding,
                   SyntaxAttr syntax);
  LogicalResult finish(InstructionParts &parts, InstructionOpInterface old,
                       const ISA::Binding &binding, ArrayRef<Slot> written);
  LogicalResult passArguments(Operation *terminator);
  void eraseRegisters();

  Value read(Slot slot);
  void write(Slot slot, Value value) {
    undo.emplace_back(slot, std::exchange(current[slot], value));
  }
  void undoTo(size_t size) {
    for (; undo.size() > size; undo.pop_back())
      current[undo.back().first] = undo.back().second;
  }

  FunctionOpInterface function;
  Region &body;
  OpBuilder builder;
  Signature signature;
  Slots slots;
  /// The instructions that the body had at the start, by block.
  llvm::MapVector<Block *, SmallVector<BoundInstruction, 8>> instructions;
  PassedSlots passed;
  /// The syntax that plain instructions with this binding have in value form.
  DenseMap<const ISA::Binding *, SyntaxAttr> plainSyntaxes;
  DenseMap<Block *, SmallVector<Slot, 2>> arguments;
  DenseMap<Type, Value> undefs;
  /// The value of each slot at the op that is being converted.
  std::vector<Value> current;
  std::vector<std::pair<Slot, Value>> undo;
};

} // namespace mlir::ptx::to_ssa

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_BODYCONVERTER_H
