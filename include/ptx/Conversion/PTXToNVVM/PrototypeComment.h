//===- PrototypeComment.h - Prototypes that LLVM cannot write ---*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM declares each parameter of a device function as `.b32`, `.b64` or an
// array of `.b8`, but nvlink also tells `.f32`, `.b16` and others apart. The
// lowering states such a prototype in a comment, and `compile` writes it into
// LLVM's output:
//
//   // ptx.prototype scale;.f32 _;.b16 _;.align 4 .b32 _[2]
//
// The function's name is followed by the return parameter, if there is one, and
// the parameters. The name `_` stands for the next call through a pointer.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_PTXTONVVM_PROTOTYPECOMMENT_H
#define PTX_CONVERSION_PTXTONVVM_PROTOTYPECOMMENT_H

#include "llvm/ADT/StringRef.h"

namespace mlir::ptx::prototype_comment {

constexpr llvm::StringLiteral prefix = "// ptx.prototype ";
constexpr llvm::StringLiteral separator = ";";
/// The placeholder for the name of a parameter or callee.
constexpr llvm::StringLiteral anyName = "_";

} // namespace mlir::ptx::prototype_comment

#endif // PTX_CONVERSION_PTXTONVVM_PROTOTYPECOMMENT_H
