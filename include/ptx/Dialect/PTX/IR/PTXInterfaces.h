//===- PTXInterfaces.h - The interface of instructions --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXINTERFACES_H
#define PTX_DIALECT_PTX_IR_PTXINTERFACES_H

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "ptx/Dialect/PTX/IR/Convergence.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"

namespace mlir::ptx {

/// Defined in InstructionOperand.h.
class InstructionOperand;

/// Emits the fault that `checkOp` finds on the op's platform.
LogicalResult verifyOp(Operation *op);

/// The name of the op for a mnemonic, as in "ptx.cp.async".
std::string getOpName(const ISA::Instruction &instruction);

/// Whether two mnemonics have the same first segment. To pair an asynchronous
/// instruction with its wait, compare `ISA::Instruction::asyncFamily`.
bool haveSameFamily(ISA::Opcode first, ISA::Opcode second);

namespace detail {
void buildInstruction(OperationState &state, TypeRange resultTypes,
                      ModifiersAttr modifiers, SyntaxAttr syntax,
                      ValueRange inputs);
/// `ptx.unknown` has no opcode.
ParseResult parseInstruction(OpAsmParser &parser, OperationState &state,
                             std::optional<ISA::Opcode> opcode);
void printInstruction(OpAsmPrinter &printer, Operation *op);
void getInstructionEffects(
    Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects);
Speculation::Speculatability getInstructionSpeculatability(Operation *op);
} // namespace detail

/// The registers of register form, and the carry flag.
struct RegisterResource : SideEffects::Resource::Base<RegisterResource> {
  StringRef getName() final { return "ptx.registers"; }
};

} // namespace mlir::ptx

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h.inc"

#endif // PTX_DIALECT_PTX_IR_PTXINTERFACES_H
