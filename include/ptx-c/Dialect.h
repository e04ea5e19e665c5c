//===- Dialect.h - C API of the dialect and its instructions ------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_DIALECT_H
#define PTX_C_DIALECT_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The handle brings the dialect's extensions too, the convergence hook among
/// them, and the upstream dialects and translations that lowering needs.
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(PTX, ptx);

/// Whether the op stands for a mnemonic of the ISA table.
MLIR_CAPI_EXPORTED bool mlirOperationIsAPTXInstruction(MlirOperation op);

/// The mnemonic, as in "ld". The context owns this string and the next.
MLIR_CAPI_EXPORTED MlirStringRef
mlirPTXInstructionGetMnemonic(MlirOperation op);

/// The mnemonic with its modifiers, as in "ld.global.f32".
MLIR_CAPI_EXPORTED MlirStringRef
mlirPTXInstructionGetSpelling(MlirOperation op);

/// The guarding predicate, or null.
MLIR_CAPI_EXPORTED MlirValue mlirPTXInstructionGetGuard(MlirOperation op);

/// What the table says of the instruction's form. Each is true if the op has
/// no valid form.
MLIR_CAPI_EXPORTED bool mlirPTXInstructionReadsMemory(MlirOperation op);
MLIR_CAPI_EXPORTED bool mlirPTXInstructionWritesMemory(MlirOperation op);
MLIR_CAPI_EXPORTED bool mlirPTXInstructionIsConvergent(MlirOperation op);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_DIALECT_H
