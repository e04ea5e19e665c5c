//===- Check.h - Checking an instruction against the table ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_CHECK_H
#define PTX_ISA_CHECK_H

#include "ptx/ISA/Match.h"
#include "ptx/ISA/Term.h"

namespace mlir::ptx::ISA {

/// How the operands of an instruction line up with one of its forms.
struct Binding {
  const Variant *variant = nullptr;
  /// For each term, the operand of the form that it is, or is an element of.
  SmallVector<const Operand *, 8> operands;
};

/// Checks the operands, and that the platform has the instruction. If it is
/// valid, `binding` says which form it is. The terms must be well formed.
MaybeFault check(const Match &match, const OperandList &operands,
                 const Platform &platform, Binding *binding = nullptr);

/// The versions and targets on which the instruction is valid. The version and
/// target of `platform` do not count.
Support getSupport(const Match &match, const OperandList &operands,
                   const Platform &platform);

/// Whether a register or value can stand where `wanted` is expected.
bool fitsType(const ValueInfo &value, DataType wanted, bool mayBeWider = false);
/// Whether a literal can stand where `wanted` is expected.
bool fitsType(Term::Kind literal, DataType wanted);

/// The usual destinations of an instruction in value form that has these
/// sources and this many results: none is `_`, and a vector is in braces. If no
/// form has as many, it is a guess for which `check` will find the fault.
SmallVector<Term> inferDestinations(const Match &match, ArrayRef<Term> sources,
                                    unsigned numResults);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_CHECK_H
