//===- NameEmitter.h - C++ names for the table's words ----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_TBLGEN_NAMEEMITTER_H
#define PTX_TOOLS_PTX_TBLGEN_NAMEEMITTER_H

#include "Vocabulary.h"

namespace mlir::ptx::tblgen {

/// The enumerations of `ptx/ISA/Modifier.h`.
void emitEnums(const llvm::RecordKeeper &records, llvm::raw_ostream &os);

/// For each op class, a getter for each operand that its forms name.
void emitAccessors(const llvm::RecordKeeper &records, llvm::raw_ostream &os);

/// The functions that give the words of those enumerations. `vocabulary` must
/// have seen every form.
void emitNameTables(const llvm::RecordKeeper &records, Vocabulary &vocabulary,
                    llvm::raw_ostream &os);

} // namespace mlir::ptx::tblgen

#endif // PTX_TOOLS_PTX_TBLGEN_NAMEEMITTER_H
