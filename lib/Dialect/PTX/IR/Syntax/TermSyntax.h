//===- TermSyntax.h - Operands in MLIR text -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The grammar that instructions share with `#ptx.syntax`.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_IR_TERMSYNTAX_H
#define PTX_LIB_DIALECT_PTX_IR_TERMSYNTAX_H

#include "ptx/Dialect/PTX/IR/PTXDialect.h"

namespace mlir::ptx {

class TermParser {
public:
  explicit TermParser(AsmParser &parser) : parser(parser) {}
  virtual ~TermParser() = default;

  /// Parses any number of operands into `terms`, which it does not number.
  ParseResult parseOperands();
  /// `if` or `if not`, if it is there.
  Guard parseGuardKeywords();

  SmallVector<ISA::Term> terms;

protected:
  /// Parses an input, label or callee, if one is next.
  virtual OptionalParseResult parseReference(ISA::Term::Kind &kind) = 0;

  AsmParser &parser;

private:
  OptionalParseResult parseOptionalOperand(unsigned depth);
  OptionalParseResult parseOptionalPrimary(unsigned depth);
  OptionalParseResult parseOptionalLeaf(ISA::Term &term);
  ParseResult parseOperand(unsigned depth);
  ParseResult parseSuffix(ISA::Term &term);
  /// Makes a group of the terms from `start` on.
  void wrap(size_t start, ISA::Term::Kind kind);
};

void printTerms(AsmPrinter &printer, ArrayRef<ISA::Term> terms,
                function_ref<void(const ISA::Term &)> printReference);

inline StringRef getGuardKeywords(Guard guard) {
  return guard == Guard::IfFalse ? "if not" : "if";
}

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_IR_TERMSYNTAX_H
