//===- Fragments.h - Vectors that stand for braces --------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A fragment is an SSA vector that stands for all registers in a pair of
// braces. Its equal parts, from the first element on, are those registers.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_FRAGMENTS_H
#define PTX_ISA_FRAGMENTS_H

#include "ptx/ISA/Check.h"

namespace mlir::ptx::ISA {

/// What each of `numParts` equal parts of a vector is. Empty unless a register
/// can hold a part, and each part lies in one row.
std::optional<ValueInfo> getPartInfo(const ValueInfo &vector,
                                     unsigned numParts);

/// The number of registers that `value` stands for as the whole of `operand`.
/// It is 0 if the value does not fit, or fits as one register without braces.
unsigned countFragmentRegisters(const ValueInfo &value, const Operand &operand);

/// The same for the term `at`, where `bound` is as `Binding::operands`.
unsigned countFragmentRegisters(const OperandList &list,
                                ArrayRef<const Operand *> bound, unsigned at);

/// `inferDestinations` for results of which some may be fragments.
SmallVector<Term> inferDestinations(const Match &match, ArrayRef<Term> sources,
                                    ArrayRef<ValueInfo> results);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_FRAGMENTS_H
