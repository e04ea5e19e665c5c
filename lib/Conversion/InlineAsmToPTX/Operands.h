//===- Operands.h - Constraints and templates -------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_INLINEASMTOPTX_OPERANDS_H
#define PTX_LIB_CONVERSION_INLINEASMTOPTX_OPERANDS_H

#include "ptx/Conversion/InlineAsmToPTX/AsmStrings.h"

namespace mlir::ptx::inline_asm {

using Findings = std::vector<AsmFinding>;

/// What is known of a value that a statement takes.
struct AsmInput {
  /// Null if it is not known.
  Type type;
  std::optional<APInt> constant = std::nullopt;
  /// Where the variable is, if the value is the address of one.
  std::optional<ISA::StateSpace> variable = std::nullopt;
  /// Folding or inlining may still make a constant of it.
  bool mayBecomeConstant = false;
};

/// A statement of inline assembly, whatever holds it.
struct AsmStatement {
  std::string text, constraints;
  /// Where these are not given, they are taken to fit the constraints.
  std::optional<SmallVector<Type>> resultTypes;
  std::optional<SmallVector<AsmInput>> inputs;
  bool hasSideEffects = false;
  bool isConvergent = false;
  /// The value of `ptx.memory`, or empty.
  std::string memory;
  ISA::Platform platform;
};

/// Each name may be empty, and then rules nothing out.
llvm::Expected<ISA::Platform> parsePlatform(StringRef version,
                                            StringRef target);

/// What `$N` stands for.
struct Operand {
  enum class Kind : uint8_t { Register, Immediate, Variable };

  Kind kind = Kind::Register;
  bool isOutput = false;
  bool isEarlyClobber = false;
  /// The input that is tied to this output, or the output of this input.
  std::optional<unsigned> tie;
  /// For a register: its constraint, and its bits.
  char letter = 0;
  unsigned width = 0;
  /// An output has only a type.
  AsmInput value;
};

/// The constraints of a statement, joined with its values. Outputs come first.
struct Operands {
  /// Empty if there is an error, or a valid constraint that PTX has no use for.
  static std::optional<Operands> read(const AsmStatement &statement,
                                      Findings &findings);

  /// Whether `$number` has a register, which a tied input has not.
  bool ownsRegister(unsigned number) const {
    const Operand &operand = all[number];
    return operand.kind == Operand::Kind::Register &&
           (operand.isOutput || !operand.tie);
  }

  SmallVector<Operand> all;
  unsigned numOutputs = 0;
  bool clobbersMemory = false;
};

/// "$3", which is an identifier of PTX too.
inline std::string getOperandName(unsigned number) {
  return "$" + std::to_string(number);
}

/// The bits of an integer, a floating-point number or a vector; else 0.
unsigned getPlainWidth(Type type);

/// The register that LLVM declares for this many bits.
RegisterType getBitsRegister(MLIRContext *context, unsigned width);

/// The error for a value whose width is not that of its register.
AsmFinding describeMisfit(unsigned number, const Operand &operand);

/// The PTX that LLVM would print for a template, with `$N` for a register.
class Expansion {
public:
  /// `guess` stands for each immediate that is not known. Empty after an error.
  static std::optional<Expansion> get(StringRef source,
                                      const Operands &operands, int64_t guess,
                                      Findings &findings);

  /// Where a part of `text` comes from.
  TextRange getSource(TextRange range) const;
  bool overlapsGuess(TextRange range) const;
  /// Whether the range holds a `${:uid}`, which differs in each copy.
  bool isUnique(TextRange range) const;
  bool hasGuess() const { return !guesses.empty(); }

  std::string text;

private:
  void append(StringRef piece, TextRange source);
  LogicalResult appendEscape(StringRef source, TextRange place,
                             const Operands &operands, int64_t guess,
                             Findings &findings);

  /// For each byte of `text`.
  std::vector<TextRange> sources;
  SmallVector<TextRange, 0> guesses, uniqueIds;
};

} // namespace mlir::ptx::inline_asm

#endif // PTX_LIB_CONVERSION_INLINEASMTOPTX_OPERANDS_H
