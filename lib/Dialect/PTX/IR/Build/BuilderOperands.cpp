//===- BuilderOperands.cpp - Chains and operands for PTXBuilder -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Builder.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Term;
using Kind = Term::Kind;

Chain Chain::operator+(const Chain &rest) const {
  Chain joined = *this;
  joined.text += text.empty() || rest.text.empty() ? "" : ".";
  joined.text += rest.text;
  return joined;
}

BuilderOperand::BuilderOperand(Term term) { nodes.emplace_back().term = term; }

BuilderOperand::BuilderOperand(Value value)
    : BuilderOperand(Term::get(Kind::Input)) {
  nodes.front().value = value;
}

BuilderOperand::BuilderOperand(const Built &built)
    : BuilderOperand(built.getValues().size() > 1
                         ? PTXBuilder::vectorOf(built.getValues())
                         : BuilderOperand(built[0])) {}

BuilderOperand::BuilderOperand(const InstructionOperand &operand)
    : BuilderOperand(operand.getTerm()) {
  Node &node = nodes.front();
  node.value = operand.getBase();
  if (node.term.kind == Kind::Result)
    node.term.kind = Kind::Input;
  else if (node.term.kind == Kind::Callee)
    callee = cast<CallOp>(*operand.getOwner()).getCalleeAttr();
  else if (node.term.kind == Kind::Label)
    problem = "a label cannot be copied; name its block";
  else if (operand.isGroup())
    for (const InstructionOperand &element : operand.getElements())
      append(element);
}

BuilderOperand::BuilderOperand(Type type)
    : BuilderOperand(Term::get(Kind::Result)) {
  nodes.front().type = type;
}

BuilderOperand::BuilderOperand(Block *label, ValueRange arguments)
    : BuilderOperand(Term::get(Kind::Label)) {
  successors.emplace_back(label, arguments);
}

void BuilderOperand::append(const BuilderOperand &other) {
  nodes.append(other.nodes);
  successors.append(other.successors);
  if (!callee)
    callee = other.callee;
  if (problem.empty())
    problem = other.problem;
}

BuilderOperand BuilderOperand::group(Kind kind,
                                     ArrayRef<BuilderOperand> members) {
  BuilderOperand whole = Term::get(kind);
  for (const BuilderOperand &member : members)
    whole.append(member);
  whole.nodes.front().term.value = static_cast<int64_t>(whole.nodes.size()) - 1;
  return whole;
}

BuilderOperand PTXBuilder::address(Operand base,
                                   std::optional<int64_t> offset) {
  Operand::Node &node = base.nodes.front();
  Term &term = node.term;
  if ((term.kind != Kind::Input && term.kind != Kind::Integer) ||
      node.isAddress || term.prefix != Term::Prefix::None ||
      term.selector != ISA::Modifier::None) {
    base.problem = "an address is a register, value or variable with an "
                   "optional offset, or an integer";
    return base;
  }
  node.isAddress = true;
  return offset ? plus(std::move(base), *offset) : base;
}

BuilderOperand PTXBuilder::vector(ArrayRef<Operand> elements) {
  return Operand::group(Kind::Vector, elements);
}

BuilderOperand PTXBuilder::vectorOf(ValueRange elements) {
  return vector(llvm::to_vector_of<Operand, 4>(elements));
}

BuilderOperand PTXBuilder::pair(const Operand &first, const Operand &second) {
  return Operand::group(Kind::Pair, {first, second});
}

BuilderOperand PTXBuilder::brackets(ArrayRef<Operand> members) {
  return members.size() == 1 ? address(members.front())
                             : Operand::group(Kind::Brackets, members);
}

BuilderOperand PTXBuilder::list(ArrayRef<Operand> members) {
  return Operand::group(Kind::List, members);
}

BuilderOperand PTXBuilder::element(const Operand &array, const Operand &index) {
  return Operand::group(Kind::Element, {array, index});
}

BuilderOperand PTXBuilder::sink() { return Term::get(Kind::Sink); }

BuilderOperand PTXBuilder::result() { return Term::get(Kind::Result); }

/// Sets the prefix, or takes it away if it is there.
static void togglePrefix(Term &term, Term::Prefix prefix,
                         std::string &problem) {
  if (term.prefix != prefix && term.prefix != Term::Prefix::None)
    problem = "an operand cannot have both '!' and '-'";
  term.prefix = term.prefix == prefix ? Term::Prefix::None : prefix;
}

BuilderOperand PTXBuilder::inverted(Operand predicate) {
  togglePrefix(predicate.nodes.front().term, Term::Prefix::Not,
               predicate.problem);
  return predicate;
}

BuilderOperand PTXBuilder::negated(Operand operand) {
  togglePrefix(operand.nodes.front().term, Term::Prefix::Minus,
               operand.problem);
  return operand;
}

BuilderOperand PTXBuilder::plus(Operand operand, int64_t offset) {
  Term &term = operand.nodes.front().term;
  term.hasOffset = term.kind != Kind::Integer;
  // Offsets wrap, as they do in PTX.
  if (!term.isGroup())
    term.value = static_cast<int64_t>(uint64_t(term.value) + uint64_t(offset));
  return operand;
}

BuilderOperand PTXBuilder::select(Operand operand, StringRef selector) {
  selector.consume_front(".");
  ISA::Modifier &chosen = operand.nodes.front().term.selector;
  if (chosen != ISA::Modifier::None)
    operand.problem = "an operand has at most one selector";
  chosen = ISA::lookupModifier(selector);
  if (chosen == ISA::Modifier::None)
    operand.problem = ("unknown selector '." + selector + "'").str();
  return operand;
}

BuilderOperand PTXBuilder::special(StringRef name) {
  name.consume_front("%");
  auto [bare, component] = name.split('.');
  Operand operand = Term::get(Kind::SpecialRegister);
  const ISA::SpecialRegister *found = ISA::SpecialRegister::lookup(bare);
  if (!found) {
    operand.problem = ISA::explainUnknownSpecialRegister(name).message;
    return operand;
  }
  operand.nodes.front().term.index = found->getIndex();
  return bare == name ? operand : select(std::move(operand), component);
}

BuilderOperand PTXBuilder::callee(FuncOp function) {
  if (!function)
    return Value();
  Operand operand = Term::get(Kind::Callee);
  operand.callee = FlatSymbolRefAttr::get(function.getSymNameAttr());
  return operand;
}

BuilderOperand PTXBuilder::targets(ArrayRef<Operand> labels) {
  Operand operand = Term::get(Kind::Label);
  for (const Operand &label : labels) {
    operand.successors.append(label.successors);
    if (label.nodes.front().term.kind != Kind::Label)
      operand.problem = "a table of branch targets holds only labels";
  }
  if (labels.empty())
    operand.problem = "a table of branch targets needs a label";
  return operand;
}
