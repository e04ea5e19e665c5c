//===- Analysis.h - One statement, read and checked -------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_INLINEASMTOPTX_ANALYSIS_H
#define PTX_LIB_CONVERSION_INLINEASMTOPTX_ANALYSIS_H

#include "Operands.h"
#include "ptx/Conversion/PTXToNVVM/AsmEffects.h"

namespace mlir::ptx::inline_asm {

/// What a statement may rely on that stands outside of it.
struct Surroundings {
  /// Whether the module or another statement declares the name. May be null.
  function_ref<bool(StringRef)> declares;
  /// Statements of the function open braces that others close.
  bool sharesBraces = false;
};

/// A read or write of an operand's register.
struct Access {
  unsigned operand;
  bool reads, writes;
  /// The low bits that count, if the instruction takes a wider register.
  std::optional<unsigned> width;
};

/// A statement with its text read into ops in register form.
class Analysis {
public:
  Analysis(AsmStatement statement, MLIRContext *context);

  /// Finds what is wrong. Call it once, and before the functions below.
  void check(const Surroundings &surroundings);

  const AsmStatement &getStatement() const { return statement; }
  const Findings &getFindings() const { return findings; }
  bool has(AsmFinding::Kind kind) const;
  bool hasErrors() const;
  /// Whether all of the text has been read, and is valid.
  bool isUnderstood() const { return understood; }

  /// What the statement leaves in scope for others, and how many more braces
  /// it opens than it closes. These may be called before `check`.
  SmallVector<StringRef> getVisibleNames() const;
  int getBraceBalance() const;

  // The rest is for a statement that is understood.

  const Operands &getOperands() const { return *operands; }
  /// The number of the operand that each argument of a snippet stands for.
  ArrayRef<unsigned> getArgumentOperands() const { return argumentOperands; }
  /// Whether a guessed number stands in for an immediate that is not known.
  bool hasGuess() const { return expansion->hasGuess(); }
  /// The text read anew, if possible with registers of their values' types.
  Snippet parseWithTypes() const;

  /// What the instructions need, and what LLVM takes the statement to do.
  const AsmEffects &getNeededEffects() const { return needed; }
  AsmEffects getDeclaredEffects() const;
  /// The outputs that need an early clobber and lack it.
  ArrayRef<unsigned> getEarlyOutputs() const { return earlyOutputs; }
  bool writesCarry() const { return hasCarryWriter; }

private:
  class DataFlow;

  void parse();
  Snippet parse(StringRef text, bool usesTypes) const;
  void checkText(const Surroundings &surroundings);
  std::string getHint(const Snippet::Problem &problem) const;
  void checkNarrowValues();
  void checkEffects();
  /// In DataFlow.cpp.
  void checkDataFlow();

  SmallVector<Access> getAccesses(InstructionOpInterface op) const;
  std::optional<unsigned> getOperandNumber(Value value) const;
  /// These give places in the statement's own text.
  TextRange findSpelling(Operation *op) const;
  TextRange findOperand(Operation *op, unsigned number, bool isLast) const;
  /// Adds the finding, unless there is one of its kind already.
  void warn(AsmFinding::Kind kind, TextRange place, const Twine &message,
            const Twine &hint);

  AsmStatement statement;
  MLIRContext *context;
  Findings findings;
  std::optional<Operands> operands;
  SmallVector<unsigned> argumentOperands;
  std::optional<Expansion> expansion;
  Snippet snippet;
  bool understood = false;
  AsmEffects needed;
  SmallVector<unsigned, 0> earlyOutputs;
  bool hasCarryWriter = false;
};

} // namespace mlir::ptx::inline_asm

#endif // PTX_LIB_CONVERSION_INLINEASMTOPTX_ANALYSIS_H
