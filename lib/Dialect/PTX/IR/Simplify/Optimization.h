//===- Optimization.h - Hooks for MLIR's passes -----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_IR_OPTIMIZATION_H
#define PTX_LIB_DIALECT_PTX_IR_OPTIMIZATION_H

#include "ptx/Dialect/PTX/IR/MemoryAccess.h"

namespace mlir::ptx {

/// In Binding.cpp.
void addBindingCache(PTXDialect &dialect);
/// In Verify/Platform.cpp.
void addPlatformCache(PTXDialect &dialect);
/// In Fold.cpp.
void addFoldInterface(PTXDialect &dialect);
/// In Convergence.cpp.
void addIdentityInterface(PTXDialect &dialect);
/// In Inliner.cpp.
void addInlinerInterface(PTXDialect &dialect);
/// In LocalVariables.cpp.
void populateVariablePatterns(RewritePatternSet &patterns);
/// In Promotion.cpp.
void attachPromotionModels(MLIRContext &context);
/// In Ranges.cpp.
void attachRangeModels(MLIRContext &context);
/// In Splitting.cpp.
void attachSplittingModels(MLIRContext &context);

/// Gives an interface to the instructions that have a form which `wants` it.
/// One model serves them all, where an `ExternalModel` would be compiled for
/// each op class.
template <typename Model>
void attachToInstructions(MLIRContext &context,
                          function_ref<bool(const ISA::Form &)> wants) {
  for (const ISA::Instruction &instruction : ISA::Instruction::all())
    if (llvm::any_of(instruction.forms, wants))
      OperationName(getOpName(instruction), &context).attachInterface<Model>();
}

inline bool isLoadOrStore(ISA::Primitive primitive) {
  return primitive == ISA::Primitive::Load ||
         primitive == ISA::Primitive::Store;
}

/// The accesses of a `.local` variable. Empty if anything else uses it.
std::optional<SmallVector<PlainAccess>> getAllAccesses(VarOp variable);

/// Creates what a load of the type `loaded` makes of the first bytes of
/// `source`, as a value of `type`.
Value createLoadedBits(OpBuilder &builder, Location loc,
                       const AccessLane &source, ISA::DataType loaded,
                       Type type);

/// Creates `value` where the guard of `guarded` holds, and `old` elsewhere.
Value createGuardedCopy(OpBuilder &builder, InstructionOpInterface guarded,
                        Value value, Value old);

/// Gives an op an identity if merging its block could turn a register or
/// variable among its operands into a block argument. Says whether it did.
bool keepNamedOperands(Operation *op);

/// Whether a term has no prefix, offset or selector.
inline bool isPlain(const ISA::Term &term) {
  return term.prefix == ISA::Term::Prefix::None && !term.hasOffset &&
         term.selector == ISA::Modifier::None;
}

/// Whether the guard holds, if the constant operands tell.
std::optional<bool> evaluateGuard(SyntaxAttr syntax,
                                  ArrayRef<Attribute> operands);

/// The bits of a literal in an operand of this type. Empty if the term is no
/// literal, or would have to be converted.
std::optional<uint64_t> getExactLiteral(const ISA::Term &term,
                                        ISA::DataType type);

/// Whether the instruction starts, fences or awaits asynchronous results.
bool isAsynchronous(InstructionOpInterface op);

/// Whether an asynchronous instruction gives the value, or needs it in its own
/// register. Where the value is written matters, so its writer must stay.
bool isAsynchronousRegister(Value value);

/// Whether a `.pragma` before the load says which of its bytes are used.
bool hasUsedBytesPragma(Operation *load);

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_IR_OPTIMIZATION_H
