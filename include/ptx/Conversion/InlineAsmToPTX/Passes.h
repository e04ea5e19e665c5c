//===- Passes.h - Passes on inline assembly ---------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_INLINEASMTOPTX_PASSES_H
#define PTX_CONVERSION_INLINEASMTOPTX_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::ptx {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "ptx/Conversion/InlineAsmToPTX/Passes.h.inc"

} // namespace mlir::ptx

#endif // PTX_CONVERSION_INLINEASMTOPTX_PASSES_H
