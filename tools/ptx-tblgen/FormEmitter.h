//===- FormEmitter.h - Compiling one form ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_TBLGEN_FORMEMITTER_H
#define PTX_TOOLS_PTX_TBLGEN_FORMEMITTER_H

#include "Vocabulary.h"

namespace mlir::ptx::tblgen {

/// C++ that initializes the ISA::Form for a `Form` record.
std::string emitForm(const llvm::Record *form, Vocabulary &vocabulary,
                     Constants &constants);

} // namespace mlir::ptx::tblgen

#endif // PTX_TOOLS_PTX_TBLGEN_FORMEMITTER_H
