//===- Describe.h - The table in words ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_DESCRIBE_H
#define PTX_ISA_DESCRIBE_H

#include "ptx/ISA/Instruction.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::ptx::ISA {

/// Prints what the table knows of a mnemonic: its forms with their modifiers,
/// operands, versions, targets, rules and effects. For a spelling with some
/// modifiers, such as "ld.global", it prints the forms that remain and what may
/// follow. Prints nothing if there is a fault.
MaybeFault describe(StringRef spelling, raw_ostream &os);

/// The segments, without their dots, that can be appended to `spelling` on the
/// way to a valid instruction, in the order of the table. They may lead to a
/// longer mnemonic, as "nc" does after "ld.global".
SmallVector<StringRef> getContinuations(StringRef spelling);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_DESCRIBE_H
