//===- AsmStrings.h - Assembly as strings -----------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// For front ends that build `llvm.inline_asm` with an MLIR of their own. These
// functions emit no diagnostics, and load the dialects that they need. An empty
// version or target rules nothing out.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_INLINEASMTOPTX_ASMSTRINGS_H
#define PTX_CONVERSION_INLINEASMTOPTX_ASMSTRINGS_H

#include "ptx/Target/PTX/Snippet.h"
#include "llvm/Support/Error.h"

namespace mlir::ptx {

/// A statement of inline assembly, in LLVM's notation.
struct AsmRequest {
  StringRef text, constraints;
  /// Lists of MLIR types, such as "i32, f32". An operand may have a constant,
  /// as in "i32 = 16". A missing list is taken to fit the constraints.
  std::optional<StringRef> resultTypes, operandTypes;
  bool hasSideEffects = false;
  bool isConvergent = false;
  /// The value of `ptx.memory`, or empty.
  StringRef memory;
  StringRef version, target;
};

struct AsmFinding {
  enum class Kind : uint8_t {
    // Errors.
    Text,
    Operand,
    Clash,
    // Warnings.
    Spelling,
    SideEffects,
    Memory,
    Convergence,
    EarlyClobber,
    OutputRead,
    OutputUnwritten,
    InputWritten,
    Carry
  };

  bool isError() const { return kind <= Kind::Clash; }
  /// The kind as in "early-clobber".
  StringRef getKindName() const;

  Kind kind;
  std::string message;
  /// How to mend the statement; empty if the message says so already.
  std::string hint;
  /// In the statement's text. Empty if the constraints alone are at fault.
  std::optional<TextRange> place;
};

/// What `--ptx-check-asm` finds in a statement that stands alone. It gives an
/// error only if the request's types, memory or platform cannot be read.
llvm::Expected<std::vector<AsmFinding>> checkAsm(const AsmRequest &request,
                                                 MLIRContext *context);

struct InstructionRequest {
  StringRef spelling;
  /// As in PTX, with an MLIR type in place of each register:
  /// "{f32, f32}, [!llvm.ptr<1> + 8]".
  StringRef operands;
  /// "", "i1" or "!i1".
  StringRef guard;
  StringRef version, target;
};

/// One instruction as the lowering writes it, and as an op. Operands are
/// numbered in the order of their types in the request, with the guard last.
struct AsmInstruction {
  /// An operand of the op. With `addressType`, it is a `ptx.address` of that
  /// type, whose base is the operand.
  struct OpOperand {
    unsigned number;
    std::string addressType;
    int64_t offset;
  };

  std::string text, constraints;
  bool hasSideEffects = false;
  bool isConvergent = false;
  /// The value of `ptx.memory`, or empty.
  std::string memory;
  /// The operand that each result of the statement or op is, and that each
  /// input of the statement is. An operand that is updated, or written under a
  /// guard, is both.
  std::vector<unsigned> results, inputs;

  /// The parts of the op's generic form, as text.
  std::string opName, modifiersAttr, syntaxAttr;
  std::vector<OpOperand> opOperands;
};

llvm::Expected<AsmInstruction>
lowerInstruction(const InstructionRequest &request, MLIRContext *context);

} // namespace mlir::ptx

#endif // PTX_CONVERSION_INLINEASMTOPTX_ASMSTRINGS_H
