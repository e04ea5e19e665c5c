//===- ValueForm.h - A statement as ops in value form -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_INLINEASMTOPTX_VALUEFORM_H
#define PTX_LIB_CONVERSION_INLINEASMTOPTX_VALUEFORM_H

#include "Analysis.h"

namespace mlir::ptx::inline_asm {

/// A statement in value form, in a function of its own.
struct ValueForm {
  /// The statement must be understood. An error says why it has no value form.
  static llvm::Expected<ValueForm> get(const Analysis &analysis);

  Region &getBody() { return snippet.function.getBody(); }

  Snippet snippet;
  /// For each argument of the body, the statement's input that it takes. An
  /// argument without one has no uses.
  SmallVector<std::optional<unsigned>> inputs;
  /// The op at which control leaves the statement, and the outputs there.
  EndOp end;
  SmallVector<Value> outputs;
};

/// Puts a snippet without errors into value form, and emits nothing.
llvm::Error convertQuietly(Snippet &snippet);

/// Replaces a wait or fence by one through which `values` pass too. Their new
/// names are its last results.
Operation *passThrough(InstructionOpInterface wait, ValueRange values);

} // namespace mlir::ptx::inline_asm

#endif // PTX_LIB_CONVERSION_INLINEASMTOPTX_VALUEFORM_H
