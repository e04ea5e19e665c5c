//===- Instructions.h - What each instruction does ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_INSTRUCTIONS_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_INSTRUCTIONS_H

#include "Schedule/Cluster.h"

namespace mlir::ptx::interpreter {

using ISA::DataType;
using ISA::Opcode;
using semantics::ModifierReader;

/// Decodes an instruction that is no Arithmetic. The device can run it unless
/// the result is Unsupported, or the reader is left with an unknown modifier.
Behavior decodeBehavior(Opcode opcode, ModifierReader &modifiers);

// Each gives Unsupported for an instruction of another family.
Behavior decodeLoadOrStore(Opcode opcode, ModifierReader &modifiers);
Behavior decodeAtomic(Opcode opcode, ModifierReader &modifiers);
Behavior decodeAddressing(Opcode opcode, ModifierReader &modifiers);
Behavior decodeAsyncCopy(Opcode opcode, ModifierReader &modifiers);
Behavior decodeControl(Opcode opcode, ModifierReader &modifiers);
Behavior decodeCollective(Opcode opcode, ModifierReader &modifiers);
Behavior decodeBarrier(Opcode opcode, ModifierReader &modifiers);
Behavior decodeWgmma(Opcode opcode, ModifierReader &modifiers);
Behavior decodeTcgen05(Opcode opcode, ModifierReader &modifiers);
Behavior decodeMbarrier(Opcode opcode, ModifierReader &modifiers);
Behavior decodeMatrix(Opcode opcode, ModifierReader &modifiers);
Behavior decodeTextureOrSurface(Opcode opcode, ModifierReader &modifiers);

/// What `ret`, and the end of a body, do.
Behavior makeReturn();
Behavior makeArithmetic(const semantics::Arithmetic &arithmetic);
/// The `!` of a predicate.
Behavior makeComplement();
/// Joins the operands of a computation into its results and its sources, and
/// gives it a row kernel if there is one. Fails if they do not fit
/// `arithmetic`, which may be null.
LogicalResult bindComputation(Instruction &instruction, Opcode opcode,
                              const ISA::Variant &variant,
                              const semantics::Arithmetic &arithmetic);

/// Takes the modifiers of an access: its order and scope; its state spaces,
/// which the address operands carry; and those that only tune caches. The order
/// and scope of `access` are the defaults.
MemoryAccess takeAccess(ModifierReader &modifiers, MemoryAccess access = {});

/// The index into Instruction::operands of the form's operand with this name.
std::optional<unsigned> findOperand(const ISA::Variant &variant,
                                    StringRef name);

inline bool mayBeGlobal(const Operand &address) {
  return address.space == StateSpace::Global ||
         address.space == StateSpace::Generic;
}

/// The registers that a value of this type takes, and their kind.
inline unsigned countWords(DataType type) {
  return llvm::divideCeil(ISA::getBitWidth(type), 64);
}
inline RowKind getRowKind(DataType type) {
  return type == DataType::Pred
             ? RowKind::Predicate
             : semantics::getRowKind(std::max(ISA::getBitWidth(type), 8U));
}

inline Behavior makeCompute(Action action) {
  return {Behavior::Kind::Compute, {}, false, std::move(action)};
}
inline Behavior makeEffect(Action action) {
  return {Behavior::Kind::Effect, {}, false, std::move(action)};
}
inline Behavior makeCollective(Behavior::Members members, Action action) {
  return {Behavior::Kind::Collective, members, false, std::move(action)};
}
inline Behavior makeNoEffect() {
  return makeEffect([](Warp &, const Instruction &, LaneMask) {});
}
/// For `.sync.aligned`: faults unless all 32 threads of the warp take part.
Behavior makeAligned(ModifierReader &modifiers, Action action);

inline Behavior showingOrder(Behavior behavior, bool showsOrder = true) {
  behavior.showsOrder = showsOrder;
  return behavior;
}

/// A behavior that calls `function(warp, instruction, lane)` for each lane.
template <typename Function>
Behavior makeForEachLane(Function function,
                         Behavior::Kind kind = Behavior::Kind::Effect) {
  return {kind,
          {},
          false,
          [=](Warp &warp, const Instruction &instruction, LaneMask lanes) {
            forEachLane(lanes, [&](unsigned lane) {
              if (!warp.hasFaulted())
                function(warp, instruction, lane);
            });
          }};
}

/// Gives the one result of a computation the function of its one source.
template <typename Function>
void mapLanes(Warp &warp, const Instruction &instruction, LaneMask lanes,
              Function function) {
  Words values = warp.registers.read(instruction.operands[1].registers[0]);
  for (Word &value : values)
    value = function(value);
  warp.registers.write(instruction.operands[0].registers[0], values, lanes);
}

template <typename Function>
Behavior makeUnary(Function function) {
  return makeCompute(
      [=](Warp &warp, const Instruction &instruction, LaneMask lanes) {
        mapLanes(warp, instruction, lanes, function);
      });
}

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_INSTRUCTIONS_H
