//===- Prototypes.h - Writing prototypes that LLVM cannot -------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_NVPTX_PROTOTYPES_H
#define PTX_LIB_TARGET_NVPTX_PROTOTYPES_H

#include <string>

namespace mlir::ptx {

/// Gives the functions and calls in LLVM's output the parameter types that the
/// lowering has stated in comments; see PrototypeComment.h.
void restorePrototypes(std::string &ptx);

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_NVPTX_PROTOTYPES_H
