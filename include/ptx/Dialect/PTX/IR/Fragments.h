//===- Fragments.h - Vectors that stand for registers -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A fragment is a vector that stands for all registers in a pair of braces, or
// that passes through a fence or wait as several registers.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_FRAGMENTS_H
#define PTX_DIALECT_PTX_IR_FRAGMENTS_H

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

/// Whether it is a vector that registers can hold, in one or several.
bool isFragmentType(Type type);

/// Whether it is such a vector, but no single register holds it.
inline bool isWideVectorType(Type type) {
  return isFragmentType(type) && !isValueType(type);
}

/// How many registers hold a vector if no operand of a form decides it, as in a
/// wait: one for each 32 bits, or for each element. It is 0 for a type that is
/// no vector, or that is best left in one register.
unsigned countDefaultRegisters(Type type);

/// The type of each of `numParts` equal parts: the element, or a vector of one
/// dimension.
Type getPartType(VectorType vector, unsigned numParts);

/// The bits of a constant vector of any size; the first element is the least
/// significant.
std::optional<APInt> getVectorBits(Attribute constant);

/// For each operand and result of an instruction, the number of registers that
/// it stands for if it is a fragment, and 0 if not.
struct FragmentSizes {
  FragmentSizes(InstructionOpInterface op, const ISA::Binding &binding);

  SmallVector<unsigned> operands, results;
};

/// Whether some operand or result of a valid op is a fragment. Code that takes
/// each term for one register must leave such an op alone.
bool hasFragments(InstructionOpInterface op);

/// The unit attribute that lowering gives a function which had fragments. With
/// it, the translation to LLVM IR splits the vectors that blocks pass on.
constexpr StringLiteral fragmentsAttrName = "ptx.fragments";

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_FRAGMENTS_H
