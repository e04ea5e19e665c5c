//===- Layout.h - The format of the layout attribute ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A layout is a statement with its tokens taken out. It keeps white space and
// comments as they were, and has a mark for each token; export fills the marks
// from the IR. docs/design.md has the reasons.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_LAYOUT_H
#define PTX_LIB_TARGET_PTX_SYNTAX_LAYOUT_H

namespace mlir::ptx::layout {

/// A token, or a phrase such as a number, in its usual spelling.
constexpr char tokenMark = '_';
/// Encloses another spelling of a phrase, which export uses only as long as it
/// means the same as the IR.
constexpr char spellingMark = '`';
/// Separates the parts of an op that encloses others.
constexpr char partMark = '|';
/// Starts the layout of a declaration that continues the one before it.
constexpr char continuationMark = ',';
/// Starts the layout of a module whose lines end in carriage returns alone.
constexpr char carriageReturnMark = '<';

} // namespace mlir::ptx::layout

#endif // PTX_LIB_TARGET_PTX_SYNTAX_LAYOUT_H
