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
#include "llvm/Support/Allocator.h"

namespace mlir::ptx::to_ssa {

/// Most instructions are plain: each register is one scalar, which is either
/// read or written, and nothing is hidden. Those with one binding all convert
/// alike.
struct PlainForm {
  /// The syntax in value form; null if the instructions are not plain.
  SyntaxAttr syntax;
  /// A bit for each operand that is written.
  uint32_t written = 0;

  static PlainForm of(InstructionOpInterface op, const ISA::Binding &binding);
  explicit operator bool() const { return bool(syntax); }
  bool writes(size_t operand) const {
    return operand < 32 && written >> operand & 1;
  }
};

struct BoundInstruction {
  InstructionOpInterface op;
  const ISA::Binding *binding;
  PlainForm plain;
  /// If it is plain, the slot of each operand, or `Slots::none`.
  ArrayRef<Slot> operandSlots;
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
  BoundInstruction bind(InstructionOpInterface op,
                        const ISA::Platform &platform);
  void findInstructions();
  std::vector<SlotBlocks> findAccesses();
  void convertArguments();
  LogicalResult convertBlock(Block &block);
  Value convertAddress(AddressOp address, Slot base);
  LogicalResult convert(InstructionOpInterface op, const ISA::Binding &binding);
  void convertPlain(const BoundInstruction &instruction);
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
  DenseMap<Block *, ArrayRef<BoundInstruction>> instructions;
  llvm::BumpPtrAllocator allocator;
  bool hasAsync = false;
  PassedSlots passed;
  DenseMap<const ISA::Binding *, PlainForm> plainForms;
  DenseMap<Block *, SmallVector<Slot, 2>> arguments;
  DenseMap<Type, Value> undefs;
  /// The value of each slot at the op that is being converted.
  std::vector<Value> current;
  std::vector<std::pair<Slot, Value>> undo;
};

} // namespace mlir::ptx::to_ssa

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_BODYCONVERTER_H
