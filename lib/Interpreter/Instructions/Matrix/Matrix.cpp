//===- Matrix.cpp - Instructions on the matrices of a warp ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Matrix.h"

#include "Wording.h"

namespace mlir::ptx::interpreter {

matrix::Shape matrix::takeShape(ModifierReader &modifiers) {
  ISA::Modifier shape = modifiers.takeSlot("shape");
  auto getSize = [&](unsigned i) {
    return ISA::getNumber(shape, i).value_or(0);
  };
  return {getSize(0), getSize(1), getSize(2)};
}

std::optional<Word> matrix::getUniform(Warp &warp, Register reg, Word mask,
                                       StringRef what) {
  Words values = warp.registers.read(reg);
  for (auto [lane, value] : llvm::enumerate(values)) {
    if ((value ^ values[0]) & mask) {
      warp.fail(lane, "all threads of a warp must give the same " + what +
                          "; found " + formatHex(value & mask) + " here and " +
                          formatHex(values[0] & mask) + " in lane 0");
      return std::nullopt;
    }
  }
  return values[0] & mask;
}

Behavior decodeMatrix(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Mma:
  case Opcode::MmaSp:
  case Opcode::MmaSpOrderedMetadata:
  case Opcode::WmmaMma:
    return matrix::decodeProduct(opcode, modifiers);
  case Opcode::WmmaLoad:
    return matrix::decodeFragmentTransfer(Access::Read, modifiers);
  case Opcode::WmmaStore:
    return matrix::decodeFragmentTransfer(Access::Write, modifiers);
  case Opcode::Ldmatrix:
    return matrix::decodeRowTransfer(Access::Read, modifiers);
  case Opcode::Stmatrix:
    return matrix::decodeRowTransfer(Access::Write, modifiers);
  case Opcode::Movmatrix:
    return matrix::decodeTranspose(modifiers);
  case Opcode::Spcompress:
    return matrix::decodeCompression(modifiers);
  case Opcode::Spdecompress:
    return matrix::decodeDecompression(modifiers);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
