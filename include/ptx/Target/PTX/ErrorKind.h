//===- ErrorKind.h - What an error of import is about -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_ERRORKIND_H
#define PTX_TARGET_PTX_ERRORKIND_H

#include "mlir/IR/Diagnostics.h"

namespace mlir::ptx {

enum class ErrorKind : uint8_t {
  /// The text holds something that is no token.
  Lexical,
  /// The tokens do not make a statement.
  Syntax,
  /// The statement is well formed, but breaks a rule.
  Verification
};

/// An error that is not the importer's counts as one of verification.
ErrorKind getErrorKind(Diagnostic &error);

} // namespace mlir::ptx

#endif // PTX_TARGET_PTX_ERRORKIND_H
