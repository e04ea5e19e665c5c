//===- Sites.h - The statements of a module ---------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_INLINEASMTOPTX_SITES_H
#define PTX_LIB_CONVERSION_INLINEASMTOPTX_SITES_H

#include "Analysis.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::ptx::inline_asm {

/// An `llvm.inline_asm` or `nvvm.inline_ptx`, checked in its surroundings.
struct Site {
  Operation *op;
  Analysis analysis;
  /// Another statement may use its names, its braces or its carry flag.
  bool sharesNames = false, sharesCarry = false;
};

/// The statements of device code in `root`, in order. `version` and `target`
/// count where the IR states none. It fails only after an error.
FailureOr<std::vector<Site>> readSites(Operation *root, StringRef version,
                                       StringRef target);

/// The site's op, after an `nvvm.inline_ptx` has been replaced by its lowering.
LLVM::InlineAsmOp getOrCreateInlineAsm(Site &site);

/// The types of the outputs, which LLVM packs into a struct.
SmallVector<Type> getOutputTypes(LLVM::InlineAsmOp op);

/// Drops what `functions`, and the functions and calls in `root` that reach
/// them, claim about their memory effects.
void dropMemoryClaims(Operation *root, ArrayRef<Operation *> functions);

} // namespace mlir::ptx::inline_asm

#endif // PTX_LIB_CONVERSION_INLINEASMTOPTX_SITES_H
