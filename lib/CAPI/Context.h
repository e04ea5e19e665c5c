//===- Context.h - Loading the dialect on behalf of C callers ---*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CAPI_CONTEXT_H
#define PTX_LIB_CAPI_CONTEXT_H

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"

namespace mlir::ptx::capi {

/// Loads the dialect with its extensions, unless it is there already. MLIR
/// aborts if a type or attribute is made without its dialect.
MLIRContext *withDialect(MLIRContext *context);

inline MLIRContext *withDialect(MlirContext context) {
  return withDialect(unwrap(context));
}

inline MLIRContext *withDialect(MlirLocation loc) {
  return withDialect(unwrap(loc).getContext());
}

/// What `getChecked` reports through.
inline auto errorsAt(MlirLocation loc) {
  return [loc] { return emitError(unwrap(loc)); };
}

} // namespace mlir::ptx::capi

#endif // PTX_LIB_CAPI_CONTEXT_H
