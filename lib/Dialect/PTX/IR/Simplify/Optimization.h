//===- Optimization.h - Hooks for MLIR's passes -----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_IR_OPTIMIZATION_H
#define PTX_LIB_DIALECT_PTX_IR_OPTIMIZATION_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// In Fold.cpp.
void addFoldInterface(PTXDialect &dialect);
/// In Convergence.cpp.
void addIdentityInterface(PTXDialect &dialect);
/// In Inliner.cpp.
void addInlinerInterface(PTXDialect &dialect);
/// In LocalVariables.cpp.
void populateVariablePatterns(RewritePatternSet &patterns);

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

/// Whether such an instruction gives the value or holds it in a register of its
/// own. Where that register is written matters, so the op that writes it stays.
bool isAsynchronousRegister(Value value);

/// Whether a `.pragma` before the load says which of its bytes are used.
bool hasUsedBytesPragma(Operation *load);

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_IR_OPTIMIZATION_H
