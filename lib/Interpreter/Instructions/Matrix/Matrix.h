//===- Matrix.h - Instructions on the matrices of a warp ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_MATRIX_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_MATRIX_H

#include "Instructions/Instructions.h"
#include "Instructions/Matrix/Layouts.h"

namespace mlir::ptx::interpreter::matrix {

/// `mma`, `mma.sp` and `wmma.mma`.
Behavior decodeProduct(Opcode opcode, ModifierReader &modifiers);
/// `wmma.load` and `wmma.store`.
Behavior decodeFragmentTransfer(Access access, ModifierReader &modifiers);
/// `ldmatrix` and `stmatrix`.
Behavior decodeRowTransfer(Access access, ModifierReader &modifiers);
Behavior decodeTranspose(ModifierReader &modifiers);
Behavior decodeCompression(ModifierReader &modifiers);
Behavior decodeDecompression(ModifierReader &modifiers);

Shape takeShape(ModifierReader &modifiers);

/// The value of a register in which all lanes must agree. Nothing after a
/// fault, whose message calls the value `what`.
std::optional<Word> getUniform(Warp &warp, Register reg, Word mask,
                               StringRef what);

} // namespace mlir::ptx::interpreter::matrix

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_MATRIX_H
