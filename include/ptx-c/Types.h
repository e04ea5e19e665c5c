//===- Types.h - C API of the dialect's types ---------------------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Data types and state spaces go by their names, such as "f32" and "global".
// A `GetChecked` function emits a diagnostic at its location and gives null if
// an argument is invalid. The context owns the strings that are returned.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_TYPES_H
#define PTX_C_TYPES_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// `!ptx.reg`. `lanes` is 1, 2 or 4.
MLIR_CAPI_EXPORTED bool mlirTypeIsAPTXRegister(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirPTXRegisterTypeGetChecked(
    MlirLocation loc, MlirStringRef dataType, unsigned lanes);
MLIR_CAPI_EXPORTED MlirTypeID mlirPTXRegisterTypeGetTypeID(void);
MLIR_CAPI_EXPORTED MlirStringRef mlirPTXRegisterTypeGetDataType(MlirType type);
MLIR_CAPI_EXPORTED unsigned mlirPTXRegisterTypeGetLanes(MlirType type);

/// `!ptx.var`. An alignment of 0 is the natural one, and a first dimension of 0
/// is left open.
MLIR_CAPI_EXPORTED bool mlirTypeIsAPTXVariable(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirPTXVariableTypeGetChecked(
    MlirLocation loc, MlirStringRef space, uint64_t alignment,
    MlirStringRef dataType, unsigned lanes, intptr_t rank,
    const uint64_t *shape);
MLIR_CAPI_EXPORTED MlirTypeID mlirPTXVariableTypeGetTypeID(void);
MLIR_CAPI_EXPORTED MlirStringRef mlirPTXVariableTypeGetSpace(MlirType type);
MLIR_CAPI_EXPORTED uint64_t mlirPTXVariableTypeGetAlignment(MlirType type);
MLIR_CAPI_EXPORTED MlirStringRef mlirPTXVariableTypeGetDataType(MlirType type);
MLIR_CAPI_EXPORTED unsigned mlirPTXVariableTypeGetLanes(MlirType type);
MLIR_CAPI_EXPORTED intptr_t mlirPTXVariableTypeGetRank(MlirType type);
MLIR_CAPI_EXPORTED uint64_t mlirPTXVariableTypeGetDimSize(MlirType type,
                                                          intptr_t dimension);
/// In bytes; 0 if the first dimension is open.
MLIR_CAPI_EXPORTED uint64_t mlirPTXVariableTypeGetSize(MlirType type);

/// `!ptx.addr`.
MLIR_CAPI_EXPORTED bool mlirTypeIsAPTXAddress(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirPTXAddressTypeGetChecked(MlirLocation loc,
                                                         MlirStringRef space);
MLIR_CAPI_EXPORTED MlirTypeID mlirPTXAddressTypeGetTypeID(void);
MLIR_CAPI_EXPORTED MlirStringRef mlirPTXAddressTypeGetSpace(MlirType type);

/// `!ptx.function`.
MLIR_CAPI_EXPORTED bool mlirTypeIsAPTXFunctionName(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirPTXFunctionNameTypeGet(MlirContext context);
MLIR_CAPI_EXPORTED MlirTypeID mlirPTXFunctionNameTypeGetTypeID(void);

/// `!ptx.callees`.
MLIR_CAPI_EXPORTED bool mlirTypeIsAPTXCallees(MlirType type);
MLIR_CAPI_EXPORTED MlirType mlirPTXCalleesTypeGet(MlirContext context);
MLIR_CAPI_EXPORTED MlirTypeID mlirPTXCalleesTypeGetTypeID(void);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_TYPES_H
