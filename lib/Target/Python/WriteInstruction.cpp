//===- WriteInstruction.cpp - An instruction as Python --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProgramWriter.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using ISA::Term;
using Kind = Term::Kind;

std::string ProgramWriter::formatLiteral(Kind kind, int64_t bits) {
  if (kind == Kind::Integer)
    return std::to_string(bits);
  return call(kind == Kind::Single ? "f32" : "f64",
              formatReal(bits, kind == Kind::Single));
}

std::string ProgramWriter::formatValue(Value value) {
  if (auto symbol = value.getDefiningOp<SymbolOp>())
    return getSymbol(symbol.getSymbol());
  if (auto special = value.getDefiningOp<SregOp>())
    return call("sreg", quote(special.getBareName()));
  auto address = value.getDefiningOp<AddressOp>();
  if (!address)
    return values.lookup(value);
  Texts arguments;
  if (address.getBase())
    arguments.push_back(formatValue(address.getBase()));
  if (IntegerAttr offset = address.getOffsetAttr())
    arguments.push_back(std::to_string(offset.getInt()));
  return call("address", arguments);
}

/// The term without its prefix, selector and offset.
std::string ProgramWriter::formatBare(InstructionOpInterface op, unsigned at) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  const Term &term = terms[at];
  Texts parts;
  if (term.isGroup())
    for (unsigned child : ISA::getChildren(terms, at))
      parts.push_back(formatOperand(op, child));
  switch (term.kind) {
  case Kind::Input:
    return formatValue(op->getOperand(term.index));
  case Kind::Sink:
    return *imports.insert("sink").first;
  case Kind::SpecialRegister:
    return call("special",
                quote((term.getSpecialRegister().name +
                       (term.selector == ISA::Modifier::None ? "" : ".") +
                       ISA::getName(term.selector))
                          .str()));
  case Kind::Callee:
    return getSymbol(cast<CallOp>(*op).getCalleeAttr().getValue());
  case Kind::Label:
    for (Block *target : getTakenSuccessors(op))
      parts.push_back(labels.lookup(&target->front()));
    if (auto branch = dyn_cast<BrxIdxOp>(*op))
      return call("targets", {enclose("[", parts, "]"),
                              quote(branch.getTable().value_or(""))});
    return parts.front();
  case Kind::Vector:
  case Kind::List:
    return enclose("[", parts, "]");
  case Kind::Brackets:
    return call("brackets", parts);
  case Kind::Pair:
    return call("pair", parts);
  case Kind::Element:
    return call("element", parts);
  default:
    return formatLiteral(term.kind, term.value);
  }
}

std::string ProgramWriter::formatOperand(InstructionOpInterface op,
                                         unsigned at) {
  const Term &term = op.getSyntaxAttr().getTerms()[at];
  std::string operand = formatBare(op, at);
  if (term.selector != ISA::Modifier::None &&
      term.kind != Kind::SpecialRegister)
    operand += ".select(" + quote(ISA::getName(term.selector)) + ")";
  if (term.hasOffset)
    operand += " + " + std::to_string(term.value);
  if (term.prefix != Term::Prefix::None)
    operand.insert(0, term.prefix == Term::Prefix::Not ? "~" : "-");
  return operand;
}

void ProgramWriter::writeInstruction(InstructionOpInterface op) {
  SyntaxAttr syntax = op.getSyntaxAttr();
  ISA::Binding binding = op.bind().value_or(ISA::Binding());
  Texts destinations, arguments;
  for (unsigned at : ISA::getOperandTerms(syntax.getTerms())) {
    bool isWritten =
        arguments.empty() &&
        binding.operands[at]->spec->registerAccess == ISA::Access::Write;
    (isWritten ? destinations : arguments).push_back(formatOperand(op, at));
  }
  if (!destinations.empty())
    arguments.push_back("out=" + (destinations.size() == 1
                                      ? destinations.front()
                                      : call("outs", destinations)));
  if (syntax.isGuarded())
    arguments.push_back(
        (syntax.getGuard() == Guard::IfTrue ? "when=" : "when=~") +
        formatValue(op.getGuard()));
  line(call("ptx", quote(op.getMatch().getSpelling())) +
       enclose("(", arguments, ")"));
}
