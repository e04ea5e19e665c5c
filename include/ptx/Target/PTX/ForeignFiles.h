//===- ForeignFiles.h - Files mistaken for PTX ------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_FOREIGNFILES_H
#define PTX_TARGET_PTX_FOREIGNFILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::ptx {

/// If a file is neither PTX nor MLIR, but something that people mix up with
/// them, this says what it is and what to do: "is in UTF-16; save it as ...".
/// Otherwise it is empty.
StringRef describeForeignFile(StringRef contents);

} // namespace mlir::ptx

#endif // PTX_TARGET_PTX_FOREIGNFILES_H
