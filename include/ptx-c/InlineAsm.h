//===- InlineAsm.h - Inline assembly as strings -------------------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For front ends that build `llvm.inline_asm` with an MLIR of their own. The
// context only holds what the functions work with, and gets no diagnostics. The
// strings that a callback receives are valid until it returns.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_INLINEASM_H
#define PTX_C_INLINEASM_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A statement in LLVM's notation.
typedef struct MlirPTXAsmStatement {
  MlirStringRef text;
  MlirStringRef constraints;
  bool hasSideEffects;
  bool isConvergent;
  /// "none", "read" or "inaccessible"; empty if the call does not say.
  MlirStringRef memory;
} MlirPTXAsmStatement;

/// Such as "8.0" and "sm_90a". An empty one rules nothing out.
typedef struct MlirPTXPlatform {
  MlirStringRef version;
  MlirStringRef target;
} MlirPTXPlatform;

typedef struct MlirPTXAsmFinding {
  bool isError;
  /// Such as "early-clobber".
  MlirStringRef kind;
  MlirStringRef message;
  /// How to mend the statement; may be empty.
  MlirStringRef hint;
  /// The bytes of the text that are at fault. The offset is -1 if only the
  /// constraints are.
  intptr_t offset, length;
} MlirPTXAsmFinding;

typedef void (*MlirPTXAsmFindingCallback)(const MlirPTXAsmFinding *finding,
                                          void *userData);

/// Passes each finding of `--ptx-check-asm` to `onFinding`, and fails if one is
/// an error. The types are lists such as "i32, f32", and an operand may have a
/// constant, as in "i32 = 16". A list whose `data` is null is not checked. A
/// type or platform that cannot be read is a finding of the kind "request".
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirPTXCheckAsm(MlirContext context, MlirPTXAsmStatement statement,
                MlirStringRef resultTypes, MlirStringRef operandTypes,
                MlirPTXPlatform platform, MlirPTXAsmFindingCallback onFinding,
                void *userData);

/// One instruction as the lowering writes it. Its operands are numbered in the
/// order of their types in the request, with the guard last.
typedef struct MlirPTXAsmInstruction {
  MlirPTXAsmStatement statement;
  /// The number of the operand behind each output, and behind each input.
  intptr_t numResults, numInputs;
  const unsigned *results, *inputs;
} MlirPTXAsmInstruction;

typedef void (*MlirPTXAsmInstructionCallback)(
    const MlirPTXAsmInstruction *instruction, void *userData);

/// Calls `onInstruction` with the statement for a spelling, or `onError` with
/// the reason that there is none. `operands` are written as in PTX, with a type
/// for each register: "{f32, f32}, [i64 + 8]". `guard` is "", "i1" or "!i1".
MLIR_CAPI_EXPORTED MlirLogicalResult mlirPTXLowerInstruction(
    MlirContext context, MlirStringRef spelling, MlirStringRef operands,
    MlirStringRef guard, MlirPTXPlatform platform,
    MlirPTXAsmInstructionCallback onInstruction, MlirStringCallback onError,
    void *userData);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_INLINEASM_H
