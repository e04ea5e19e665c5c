//===- Keywords.h - Types and spaces in MLIR text -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_IR_KEYWORDS_H
#define PTX_LIB_DIALECT_PTX_IR_KEYWORDS_H

#include "mlir/IR/OpImplementation.h"
#include "ptx/ISA/Modifier.h"

namespace mlir::ptx {

ParseResult parseStateSpace(AsmParser &parser, ISA::StateSpace &space);

/// `align N`, if it is there.
ParseResult parseOptionalAlignment(AsmParser &parser, uint64_t &alignment);

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_IR_KEYWORDS_H
