//===- Builder.h - C API of the builder ---------------------------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is `PTXBuilder` (ptx/Dialect/PTX/IR/Builder.h) for C. A call that is
// wrong emits a diagnostic, adds nothing and gives null. A call with a null
// operand then fails without a further diagnostic, so one look at
// `mlirPTXBuilderGetStatus` after many calls is enough.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_BUILDER_H
#define PTX_C_BUILDER_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MlirPTXBuilder {
  void *ptr;
} MlirPTXBuilder;

/// One operand of an instruction. Its builder owns it, and it may be used many
/// times.
typedef struct MlirPTXOperand {
  const void *ptr;
} MlirPTXOperand;

/// A new module that holds an empty `ptx.module` with 64-bit addresses, or
/// null. The caller owns it.
MLIR_CAPI_EXPORTED MlirModule mlirPTXModuleCreate(MlirLocation loc,
                                                  MlirStringRef version,
                                                  MlirStringRef target);

/// A builder at the end of the module's `ptx.module`, or of the module if its
/// first op is none. New ops get the module's location.
MLIR_CAPI_EXPORTED MlirPTXBuilder mlirPTXBuilderCreate(MlirModule module);
/// The same before an op, with that op's location.
MLIR_CAPI_EXPORTED MlirPTXBuilder mlirPTXBuilderCreateBefore(MlirOperation op);
/// Frees the builder and its operands. What it built stays.
MLIR_CAPI_EXPORTED void mlirPTXBuilderDestroy(MlirPTXBuilder builder);

/// Whether all calls so far have succeeded.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirPTXBuilderGetStatus(MlirPTXBuilder builder);
MLIR_CAPI_EXPORTED void mlirPTXBuilderSetLocation(MlirPTXBuilder builder,
                                                  MlirLocation loc);
/// Goes on before `op`, or at the end of `block` if `op` is null.
MLIR_CAPI_EXPORTED void mlirPTXBuilderSetInsertionPoint(MlirPTXBuilder builder,
                                                        MlirBlock block,
                                                        MlirOperation op);
/// Destinations that a call does not give are results, or with this setting new
/// registers.
MLIR_CAPI_EXPORTED void mlirPTXBuilderSetRegisterForm(MlirPTXBuilder builder,
                                                      bool enable);

//===----------------------------------------------------------------------===//
// Declarations
//===----------------------------------------------------------------------===//

typedef struct MlirPTXParameter {
  /// A type of values, a `!ptx.var` in `param`, or a `!ptx.reg`.
  MlirType type;
  /// It may be empty.
  MlirStringRef name;
  /// A `#ptx.pointer`, or null.
  MlirAttribute pointer;
} MlirPTXParameter;

/// Fields that are zero mean a device function with a body and nothing else.
typedef struct MlirPTXSignature {
  MlirStringRef name;
  bool isKernel;
  bool isDeclaration;
  /// "visible", "extern", "weak", or empty.
  MlirStringRef linkage;
  intptr_t numParameters;
  const MlirPTXParameter *parameters;
  intptr_t numResults;
  const MlirPTXParameter *results;
  /// Each is a `#ptx.directive`.
  intptr_t numDirectives;
  const MlirAttribute *directives;
} MlirPTXSignature;

/// Adds a function to the module, and goes on in its body if it has one. If it
/// returns values, the body must end with a `ret` that has them as implicit
/// operands.
MLIR_CAPI_EXPORTED MlirOperation
mlirPTXBuildFunction(MlirPTXBuilder builder, const MlirPTXSignature *signature);
/// An argument of the function being built.
MLIR_CAPI_EXPORTED MlirValue mlirPTXBuilderGetArgument(MlirPTXBuilder builder,
                                                       unsigned index);
/// Adds a variable to the module. The linkage may be empty, and the initializer
/// null.
MLIR_CAPI_EXPORTED MlirOperation mlirPTXBuildGlobal(MlirPTXBuilder builder,
                                                    MlirStringRef name,
                                                    MlirType type,
                                                    MlirStringRef linkage,
                                                    MlirAttribute initializer);
/// The name of a global, function or kernel as a value.
MLIR_CAPI_EXPORTED MlirValue mlirPTXBuildSymbol(MlirPTXBuilder builder,
                                                MlirOperation declaration);
/// Declares a `!ptx.reg`, whose name may be empty, or a `!ptx.var` in the
/// function.
MLIR_CAPI_EXPORTED MlirValue mlirPTXBuildDeclaration(MlirPTXBuilder builder,
                                                     MlirType type,
                                                     MlirStringRef name);
/// Reads a special register such as "tid.x".
MLIR_CAPI_EXPORTED MlirValue mlirPTXBuildSreg(MlirPTXBuilder builder,
                                              MlirStringRef name);

/// A block to branch to, which must be placed once.
MLIR_CAPI_EXPORTED MlirBlock mlirPTXBuildLabel(MlirPTXBuilder builder,
                                               intptr_t numArguments,
                                               const MlirType *types);
/// Puts the label here. Control that runs into it passes `arguments`.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirPTXBuilderPlaceLabel(MlirPTXBuilder builder, MlirBlock label,
                         intptr_t numArguments, const MlirValue *arguments);

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandValue(MlirPTXBuilder builder,
                                                      MlirValue value);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandInteger(MlirPTXBuilder builder,
                                                        int64_t number);
/// A literal that gets the precision of the operand which it is used as.
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandFloat(MlirPTXBuilder builder,
                                                      double number);
/// A special register in the instruction itself, as in `mov.u32 d, %tid.x`.
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandSpecial(MlirPTXBuilder builder,
                                                        MlirStringRef name);
/// A destination that is a new result; if `type` is null, of the usual type.
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandResult(MlirPTXBuilder builder,
                                                       MlirType type);
/// `_`
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandSink(MlirPTXBuilder builder);
/// The target of a branch, with the values of its arguments.
MLIR_CAPI_EXPORTED MlirPTXOperand
mlirPTXOperandLabel(MlirPTXBuilder builder, MlirBlock label,
                    intptr_t numArguments, const MlirValue *arguments);
/// The `ptx.func` of a direct call.
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandCallee(MlirPTXBuilder builder,
                                                       MlirOperation function);

/// `[base+offset]`, `a+offset`, `!p`, `-a` and `a.selector`.
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandAddress(MlirPTXBuilder builder,
                                                        MlirPTXOperand base,
                                                        int64_t offset);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandPlus(MlirPTXBuilder builder,
                                                     MlirPTXOperand operand,
                                                     int64_t offset);
MLIR_CAPI_EXPORTED MlirPTXOperand
mlirPTXOperandInverted(MlirPTXBuilder builder, MlirPTXOperand predicate);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandNegated(MlirPTXBuilder builder,
                                                        MlirPTXOperand operand);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandSelect(MlirPTXBuilder builder,
                                                       MlirPTXOperand operand,
                                                       MlirStringRef selector);

/// `d|p` and `array[index]`.
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandPair(MlirPTXBuilder builder,
                                                     MlirPTXOperand first,
                                                     MlirPTXOperand second);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandElement(MlirPTXBuilder builder,
                                                        MlirPTXOperand array,
                                                        MlirPTXOperand index);

/// `{a, b}`, `[map, {x, y}]`, a call's `(a, b)`, and the labels of `brx.idx`.
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandVector(
    MlirPTXBuilder builder, intptr_t numMembers, const MlirPTXOperand *members);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandBrackets(
    MlirPTXBuilder builder, intptr_t numMembers, const MlirPTXOperand *members);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandList(
    MlirPTXBuilder builder, intptr_t numMembers, const MlirPTXOperand *members);
MLIR_CAPI_EXPORTED MlirPTXOperand mlirPTXOperandTargets(
    MlirPTXBuilder builder, intptr_t numMembers, const MlirPTXOperand *members);

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

/// Builds an instruction such as "mad.lo.u32" from the operands after its
/// destinations. Gives its first result or new register, or null if it has
/// none.
MLIR_CAPI_EXPORTED MlirValue mlirPTXBuild(MlirPTXBuilder builder,
                                          MlirStringRef spelling,
                                          intptr_t numSources,
                                          const MlirPTXOperand *sources);

typedef enum MlirPTXBuildGuard {
  /// `@p` if the predicate is not null, and otherwise no guard.
  MlirPTXBuildDefault,
  /// `@p`. A null predicate is an error.
  MlirPTXBuildWhen,
  /// `@!p`
  MlirPTXBuildUnless
} MlirPTXBuildGuard;

/// All but `spelling` may be zero.
typedef struct MlirPTXInstructionState {
  MlirStringRef spelling;
  intptr_t numSources;
  const MlirPTXOperand *sources;
  /// If there are none, the instruction has the usual ones.
  intptr_t numDestinations;
  const MlirPTXOperand *destinations;
  MlirPTXBuildGuard guard;
  MlirValue predicate;
  /// In value form, what the results are if the guard fails.
  intptr_t numOldValues;
  const MlirValue *oldValues;
  /// In value form, the operands that PTX does not write: the carry flag, the
  /// values that pass through a wait or fence, or those that `ret` returns.
  intptr_t numImplicit;
  const MlirValue *implicit;
} MlirPTXInstructionState;

/// Builds any instruction.
MLIR_CAPI_EXPORTED MlirOperation mlirPTXBuildInstruction(
    MlirPTXBuilder builder, const MlirPTXInstructionState *state);
/// A result of the last instruction, or else a register that it writes; null if
/// there are not as many.
MLIR_CAPI_EXPORTED MlirValue mlirPTXBuilderGetWritten(MlirPTXBuilder builder,
                                                      intptr_t index);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_BUILDER_H
