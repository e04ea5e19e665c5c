//===- Attributes.h - C API of the dialect's attributes -----------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `GetChecked` function emits a diagnostic at its location and gives null if
// an argument is invalid. The context owns the strings that are returned.
// ptx/Dialect/PTX/IR/PTXAttrs.td describes each attribute.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_ATTRIBUTES_H
#define PTX_C_ATTRIBUTES_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// `#ptx.modifiers`. The chain has no first dot: "global.v4.f32".
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXModifiers(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute
mlirPTXModifiersAttrGetChecked(MlirLocation loc, MlirStringRef chain);
MLIR_CAPI_EXPORTED MlirStringRef
mlirPTXModifiersAttrGetChain(MlirAttribute attr);

/// `#ptx.syntax`. `mlirAttributeParseGet` makes one from text such as
/// "#ptx.syntax<out, in, 4 if>".
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXSyntax(MlirAttribute attr);
MLIR_CAPI_EXPORTED intptr_t mlirPTXSyntaxAttrGetNumInputs(MlirAttribute attr);
MLIR_CAPI_EXPORTED intptr_t mlirPTXSyntaxAttrGetNumResults(MlirAttribute attr);
MLIR_CAPI_EXPORTED intptr_t mlirPTXSyntaxAttrGetNumImplicit(MlirAttribute attr);
MLIR_CAPI_EXPORTED bool mlirPTXSyntaxAttrIsGuarded(MlirAttribute attr);
/// Whether the instruction runs when its guard is false.
MLIR_CAPI_EXPORTED bool mlirPTXSyntaxAttrIsGuardNegated(MlirAttribute attr);

/// `#ptx.linkage`: "extern", "visible", "weak" or "common".
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXLinkage(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute
mlirPTXLinkageAttrGetChecked(MlirLocation loc, MlirStringRef name);
MLIR_CAPI_EXPORTED MlirStringRef mlirPTXLinkageAttrGetName(MlirAttribute attr);

/// `#ptx.directive`. Its arguments are integer or string attributes, and come
/// back as an array attribute.
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXDirective(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute
mlirPTXDirectiveAttrGet(MlirContext context, MlirStringRef name,
                        intptr_t numArguments, const MlirAttribute *arguments);
MLIR_CAPI_EXPORTED MlirStringRef
mlirPTXDirectiveAttrGetName(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute
mlirPTXDirectiveAttrGetArguments(MlirAttribute attr);

/// `#ptx.pointer`. The pointee may be empty, and the alignment 0.
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXPointer(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute
mlirPTXPointerAttrGetChecked(MlirLocation loc, bool isPointer,
                             MlirStringRef pointee, uint64_t alignment);
MLIR_CAPI_EXPORTED bool mlirPTXPointerAttrIsPointer(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirStringRef
mlirPTXPointerAttrGetPointee(MlirAttribute attr);
MLIR_CAPI_EXPORTED uint64_t mlirPTXPointerAttrGetAlignment(MlirAttribute attr);

/// `#ptx.address_of`. An offset or mask of 0 is none.
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXAddressOf(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute mlirPTXAddressOfAttrGet(MlirAttribute symbol,
                                                         bool isGeneric,
                                                         int64_t offset,
                                                         uint64_t mask);
MLIR_CAPI_EXPORTED MlirAttribute
mlirPTXAddressOfAttrGetSymbol(MlirAttribute attr);
MLIR_CAPI_EXPORTED bool mlirPTXAddressOfAttrIsGeneric(MlirAttribute attr);
MLIR_CAPI_EXPORTED int64_t mlirPTXAddressOfAttrGetOffset(MlirAttribute attr);
MLIR_CAPI_EXPORTED uint64_t mlirPTXAddressOfAttrGetMask(MlirAttribute attr);

/// `#ptx.field`.
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXField(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute mlirPTXFieldAttrGet(MlirStringRef name,
                                                     MlirAttribute value);
MLIR_CAPI_EXPORTED MlirStringRef mlirPTXFieldAttrGetName(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute mlirPTXFieldAttrGetValue(MlirAttribute attr);

/// `#ptx.code_block`.
MLIR_CAPI_EXPORTED bool mlirAttributeIsAPTXCodeBlock(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirAttribute mlirPTXCodeBlockAttrGet(MlirContext context,
                                                         MlirStringRef language,
                                                         uint64_t file,
                                                         MlirStringRef text);
MLIR_CAPI_EXPORTED MlirStringRef
mlirPTXCodeBlockAttrGetLanguage(MlirAttribute attr);
MLIR_CAPI_EXPORTED uint64_t mlirPTXCodeBlockAttrGetFile(MlirAttribute attr);
MLIR_CAPI_EXPORTED MlirStringRef
mlirPTXCodeBlockAttrGetText(MlirAttribute attr);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_ATTRIBUTES_H
