//===- Snippet.h - Reading statements without a module ----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_SNIPPET_H
#define PTX_TARGET_PTX_SNIPPET_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include <vector>

namespace mlir::ptx {

/// Some bytes of a text.
struct TextRange {
  size_t offset = 0, length = 0;

  size_t getEnd() const { return offset + length; }
  StringRef in(StringRef text) const { return text.substr(offset, length); }
};

/// A register or variable that the text of a snippet uses without declaring.
struct SnippetName {
  std::string name;
  /// A RegisterType or VariableType.
  Type type;
};

/// Statements of a function's body, such as inline assembly holds.
struct Snippet {
  struct Problem {
    TextRange place;
    std::string message;
    /// How to mend it, if the message does not say.
    std::string hint;
    bool isWarning;
  };

  /// The file that the locations of the ops name.
  static constexpr StringLiteral fileName = "<snippet>";

  size_t countErrors() const {
    return llvm::count_if(
        problems, [](const Problem &problem) { return !problem.isWarning; });
  }

  /// Holds `function`, and a global for each variable that was given.
  OwningOpRef<ptx::ModuleOp> module;
  /// In register form, with an argument for each register that was given. It is
  /// valid only if there is no error and the braces pair up.
  FuncOp function;
  std::vector<Problem> problems;
  /// What the text declares, and is still in scope at its end.
  SmallVector<TextRange, 0> visibleNames;
  /// Braces without a partner. They are no problem here, since another snippet
  /// may hold the partner.
  SmallVector<TextRange, 0> unclosedBraces, unopenedBraces;
};

/// Reads statements as the importer reads a body. It emits no diagnostics. The
/// `ptx` dialect must be loaded.
Snippet parseSnippet(StringRef text, ArrayRef<SnippetName> names,
                     const ISA::Platform &platform, MLIRContext *context);

/// Where the statement of a snippet's op starts in its text.
size_t getOffsetInSnippet(Operation *op, StringRef text);

} // namespace mlir::ptx

#endif // PTX_TARGET_PTX_SNIPPET_H
