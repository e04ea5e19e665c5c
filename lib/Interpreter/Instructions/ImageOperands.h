//===- ImageOperands.h - What texture and surface instructions share ------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_IMAGEOPERANDS_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_IMAGEOPERANDS_H

#include "Instructions/Instructions.h"
#include "Texture/ImageObject.h"

namespace mlir::ptx::interpreter {

/// What a modifier such as `.a2d` says of an instruction's coordinates.
struct Geometry {
  /// Refuses those of multi-sample textures, which CUDA cannot create.
  explicit Geometry(ModifierReader &modifiers);

  /// The object that the lane's `handle` names. Null after a fault, if there is
  /// none of this kind that these coordinates can address.
  const ImageObject *findObject(Warp &warp, const Operand &handle,
                                unsigned lane, ImageObject::Kind kind) const;

  ISA::Modifier modifier;
  /// Of a line, plane or volume; 2 for a cube.
  unsigned axes = 1;
  /// The first coordinate picks a layer.
  bool isLayered = false;
  bool isCube = false;
};

/// The operand with this name, which every form of the instruction has.
inline unsigned getOperandIndex(const ModifierReader &modifiers,
                                StringRef name) {
  std::optional<unsigned> index = findOperand(modifiers.getVariant(), name);
  assert(index && "the form lacks this operand");
  return *index;
}

/// `txq`, `suq` and `istypep`.
Behavior decodeImageQuery(Opcode opcode, ModifierReader &modifiers);
/// `suld`, `sust` and `sured`.
Behavior decodeSurfaceAccess(Opcode opcode, ModifierReader &modifiers);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_IMAGEOPERANDS_H
