//===- Behaviors.h - What each instruction does ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_BEHAVIORS_H
#define PTX_LIB_INTERPRETER_BEHAVIORS_H

#include "Machine.h"

namespace mlir::ptx::interpreter {

using ISA::Access;
using ISA::DataType;
using ISA::Opcode;
using semantics::ModifierReader;

/// The instruction runs if the result is not Unsupported, and the reader then
/// has no unsupported modifier.
Behavior decodeBehavior(Opcode opcode, ModifierReader &modifiers,
                        ArrayRef<ISA::Term> terms);

// Each gives Unsupported for an instruction of another family.
Behavior decodeMemory(Opcode opcode, ModifierReader &modifiers);
Behavior decodeControl(Opcode opcode, ModifierReader &modifiers);
Behavior decodeCollective(Opcode opcode, ModifierReader &modifiers);
Behavior decodeBarrier(Opcode opcode, ModifierReader &modifiers);
Behavior decodeMatrix(Opcode opcode, ModifierReader &modifiers);

/// What `ret`, and the end of a body, do.
Behavior makeReturn();

/// Accepts the state spaces, which the address operands carry, and all that
/// only orders accesses or tunes caches: here every access is seen at once.
void skipAccessModifiers(ModifierReader &modifiers);

/// The rows that a value of this type takes.
inline unsigned countWords(DataType type) {
  return llvm::divideCeil(ISA::getBitWidth(type), 64);
}

inline Behavior makeCompute(semantics::Arithmetic arithmetic) {
  return {Behavior::Kind::Compute, {}, std::move(arithmetic), nullptr};
}

inline Behavior makeCollective(Behavior::Members members, Action action) {
  return {Behavior::Kind::Collective, members, {}, std::move(action)};
}

/// A behavior that calls `function(warp, instruction, lane)` for each lane.
template <typename Function>
Behavior makeForEachLane(Function function,
                         Behavior::Kind kind = Behavior::Kind::Effect) {
  return {kind,
          {},
          {},
          [=](Warp &warp, const Instruction &instruction, LaneMask lanes) {
            forEachLane(lanes, [&](unsigned lane) {
              if (!warp.machine.fault)
                function(warp, instruction, lane);
            });
          }};
}

/// A computation with one result and one source.
template <typename Function>
Behavior makeUnary(Function function) {
  return makeCompute(
      {1, 1, [=](Row *file, const RowIndex *rows, LaneMask lanes) {
         forEachLane(lanes, [&](unsigned lane) {
           file[rows[0]][lane] = function(file[rows[1]][lane]);
         });
       }});
}

inline Behavior makeNoEffect() {
  return {Behavior::Kind::Effect,
          {},
          {},
          [](Warp &, const Instruction &, LaneMask) {}};
}

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_BEHAVIORS_H
