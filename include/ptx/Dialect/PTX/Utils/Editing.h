//===- Editing.h - Erasing ops of imported code -----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// On failure, each of these emits an error and changes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_UTILS_EDITING_H
#define PTX_DIALECT_PTX_UTILS_EDITING_H

#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// Erases a function or variable, and its further declarations. It fails if
/// anything else uses the symbol.
LogicalResult eraseSymbol(RewriterBase &rewriter, Operation *symbol);

/// Erases an instruction as if its line were deleted from the text: control
/// goes on below a branch or return. The addresses and symbols that only it
/// used go too. `replacements` stand for its results, if those are used.
LogicalResult eraseInstruction(RewriterBase &rewriter,
                               InstructionOpInterface op,
                               ValueRange replacements = {});

/// The same, and `heir` gets the comments and spacing of the instruction.
LogicalResult replaceInstruction(RewriterBase &rewriter,
                                 InstructionOpInterface op, Operation *heir,
                                 ValueRange replacements = {});

/// Adds a last parameter to a `ptx.kernel` or `ptx.func` with a body, and to
/// its further declarations, and gives its value. It fails if anything uses the
/// device function, since its calls would lack an argument.
FailureOr<BlockArgument> addParameter(RewriterBase &rewriter,
                                      FunctionOpInterface function,
                                      const Parameter &parameter);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_UTILS_EDITING_H
