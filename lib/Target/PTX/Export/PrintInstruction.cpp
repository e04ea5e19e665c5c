//===- PrintInstruction.cpp - Printing instructions -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Syntax/Opaque.h"
#include "FunctionPrinter.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Term;
using Kind = Term::Kind;

/// A special register is written in place as a guard or in an address.
void FunctionPrinter::printValue(Operation *op, Value value, Gap gap) {
  StringRef name = names.getName(value, storage);
  if (name.empty()) {
    if (auto special = value.getDefiningOp<SregOp>())
      return writer.token("%" + special.getBareName(), gap);
    name = getValueName(value);
    if (name.empty())
      return fail(op, "an operand of this op has no name in PTX");
  }
  // `%r01` is another way to write `%r1` of a range.
  writer.phrase(name, gap, [&](TokenStream &tokens) {
    StringRef other = tokens.take().text;
    auto range = value.getDefiningOp<RegOp>();
    return range && range.getCount() && splitIndex(other) == splitIndex(name) &&
           !names.isTaken(other);
  });
}

void FunctionPrinter::printOffset(int64_t offset) {
  writer.token("+", Gap::None);
  writer.constant(Kind::Integer, offset, Gap::None);
}

void FunctionPrinter::printInput(Operation *op, Value value, Gap gap,
                                 bool inBrackets) {
  auto address = value.getDefiningOp<AddressOp>();
  if (!address)
    return printValue(op, value, gap);
  if (!inBrackets)
    writer.token("[", std::exchange(gap, Gap::None));
  IntegerAttr offset = address.getOffsetAttr();
  if (Value base = address.getBase()) {
    printValue(op, base, gap);
    if (offset)
      printOffset(offset.getInt());
  } else {
    writer.constant(Kind::Integer, offset.getInt(), gap);
  }
  if (!inBrackets)
    writer.token("]", Gap::None);
}

void FunctionPrinter::printTerm(Operation *op, ArrayRef<Term> terms,
                                unsigned at, Gap gap, bool inBrackets) {
  const Term &term = terms[at];
  if (term.isGroup()) {
    auto [open, separator, close] = ISA::getPunctuation(term.kind);
    if (!open.empty())
      writer.token(open, std::exchange(gap, Gap::None));
    for (unsigned child : ISA::getChildren(terms, at)) {
      if (child != at + 1) {
        writer.token(separator, Gap::None);
        gap = separator == "," ? Gap::Blank : Gap::None;
      }
      printTerm(op, terms, child, gap, term.kind == Kind::Brackets);
    }
    if (!close.empty())
      writer.token(close, Gap::None);
    return;
  }

  if (term.prefix != Term::Prefix::None)
    writer.token(term.prefix == Term::Prefix::Not ? "!" : "-",
                 std::exchange(gap, Gap::None));
  switch (term.kind) {
  case Kind::Input:
    printInput(op, op->getOperand(term.index), gap, inBrackets);
    break;
  case Kind::Result:
    printValue(op, op->getResult(term.index), gap);
    break;
  case Kind::Sink:
    writer.token("_", gap);
    break;
  case Kind::SpecialRegister:
    writer.token("%" + term.getSpecialRegister().name, gap);
    break;
  case Kind::Callee:
    writer.token(cast<CallOp>(op).getCalleeAttr().getValue(), gap);
    break;
  case Kind::Label:
    if (auto branch = dyn_cast<BrxIdxOp>(op))
      writer.token(names.getTable(branch).first, gap);
    else
      writer.token(names.getLabel(op->getSuccessor(0)), gap);
    break;
  default:
    writer.constant(term.kind, term.value, gap);
  }
  if (term.selector != ISA::Modifier::None)
    writer.token("." + ISA::getName(term.selector), Gap::None);
  if (term.hasOffset)
    printOffset(term.value);
}

void FunctionPrinter::printInstruction(Operation *op, StringRef spelling,
                                       unsigned numJoined, SyntaxAttr syntax) {

  statement(op, Margin::Indented, [&] {
    if (syntax.isGuarded()) {
      writer.token("@");
      if (syntax.getGuard() == Guard::IfFalse)
        writer.token("!", Gap::None);
      printValue(op, op->getOperand(syntax.getGuardIndex()), Gap::None);
    }
    unsigned index = 0;
    for (StringRef rest = spelling; !rest.empty(); ++index) {
      StringRef segment = rest.substr(0, rest.find('.', 1));
      writer.token(segment, index == 0          ? Gap::Blank
                            : index < numJoined ? Gap::Joined
                                                : Gap::None);
      rest = rest.drop_front(segment.size());
    }
    for (unsigned at : ISA::getOperandTerms(syntax.getTerms())) {
      if (at > 0)
        writer.token(",", Gap::None);
      printTerm(op, syntax.getTerms(), at, Gap::Blank, /*inBrackets=*/false);
    }
    writer.token(";", Gap::None);
  });
}

/// Whether the text is read as a mnemonic and modifiers. `.2` is a number.
static bool isSpelling(StringRef text) {
  Lexer lexer(text);
  Token token = lexer.next();
  if (!isName(token))
    return false;
  do
    token = lexer.next();
  while (token.is(Token::Kind::DotWord));
  return token.is(Token::Kind::End);
}

void FunctionPrinter::printUnknown(UnknownOp op) {
  StringRef spelling = op.getModifiers().getChain();
  if (!isSpelling(spelling))
    return fail(op, "'" + spelling + "' cannot be written as an instruction");

  // Import checks what the table has. The verifier does not, so that the op
  // still loads once a later table knows it.
  unsigned numJoined = 0;
  if (const ISA::Instruction *known = ISA::Instruction::resolve(spelling)) {
    ISA::Match match(*known, known->getChain(spelling));
    if (!isOpaque(match, op.getContext())) {
      auto inputs = llvm::map_to_vector(
          op->getOperands().take_front(op.getSyntax().getNumInputs()),
          [](Value input) { return getValueInfo(input); });
      if (ISA::MaybeFault fault = ISA::check(
              match, {op.getSyntax().getTerms(), inputs, {}}, getPlatform(op)))
        return fail(op, "this instruction is known, and not valid: " +
                            fault->message);
      numJoined = match.getNumJoinedSegments();
    }
  }
  printInstruction(op, spelling, numJoined, op.getSyntax());
}
