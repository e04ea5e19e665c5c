//===- Probe.cpp - One instruction to put to ptxas ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Probe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::ptx::conformance;
using namespace mlir::ptx::isa;

using Kind = Term::Kind;

/// More than any instruction has operands.
static constexpr unsigned registersPerType = 300;

static std::string getStem(const ValueInfo &info) {
  std::string type = getName(info.type).str();
  if (info.kind == ValueInfo::Kind::Variable)
    return getName(info.space).str() + "_" + type;
  if (info.lanes > 1)
    type = "v" + std::to_string(info.lanes) + type;
  return "%" + type + "_";
}

static void print(raw_ostream &os, const Node &node, unsigned &nextRegister) {
  const Term &term = node.term;
  auto printGroup = [&](StringRef open, StringRef separator, StringRef close) {
    os << open;
    llvm::interleave(
        node.children, os,
        [&](const Node &child) { print(os, child, nextRegister); }, separator);
    os << close;
  };
  if (term.prefix != Term::Prefix::None)
    os << (term.prefix == Term::Prefix::Not ? '!' : '-');
  switch (term.kind) {
  case Kind::Input:
    os << (node.info.isAddress ? "[" : "") << getStem(node.info);
    if (node.info.kind == ValueInfo::Kind::Register)
      os << nextRegister++ % registersPerType;
    os << (node.info.isAddress ? "]" : "");
    break;
  case Kind::Integer:
    os << term.value;
    break;
  case Kind::Single:
    os << "0f" << llvm::format_hex_no_prefix(term.value, 8);
    break;
  case Kind::Double:
    os << "0d" << llvm::format_hex_no_prefix(term.value, 16);
    break;
  case Kind::SpecialRegister:
    os << '%' << term.getSpecialRegister().name;
    break;
  case Kind::Vector:
    printGroup("{", ", ", "}");
    break;
  case Kind::Brackets:
    printGroup("[", ", ", "]");
    break;
  case Kind::Pair:
    printGroup("", "|", "");
    break;
  default:
    os << '_';
  }
  if (term.selector != Modifier::None)
    os << '.' << getName(term.selector);
}

std::string Probe::getText() const {
  std::string text = spelling;
  llvm::raw_string_ostream os(text);
  unsigned nextRegister = 0;
  for (auto [index, operand] : llvm::enumerate(operands))
    print(os << (index ? ", " : " "), operand, nextRegister);
  return text + ";";
}

namespace {
/// A probe's operands in the form that the checker takes.
struct Flattened {
  SmallVector<Term> terms;
  SmallVector<ValueInfo> inputs;

  explicit Flattened(ArrayRef<Node> operands) {
    for (const Node &operand : operands)
      append(operand);
    numberTerms(terms);
  }
  OperandList getList() const { return {terms, inputs, {}}; }

  void append(const Node &node) {
    size_t at = terms.size();
    terms.push_back(node.term);
    if (node.term.kind == Kind::Input)
      inputs.push_back(node.info);
    for (const Node &child : node.children)
      append(child);
    if (node.term.isGroup())
      terms[at].value = static_cast<int64_t>(terms.size() - at - 1);
  }
};
} // namespace

void Probe::addDeclarations(std::vector<std::string> &local,
                            std::vector<std::string> &global) const {
  for (const ValueInfo &info : Flattened(operands).inputs) {
    std::string type = " ." + getName(info.type).str() + " ";
    std::string text;
    if (info.kind == ValueInfo::Kind::Register) {
      if (info.lanes > 1)
        type = " .v" + std::to_string(info.lanes) + type;
      text = ".reg" + type + getStem(info) + "<" +
             std::to_string(registersPerType) + ">;";
    } else if (getKind(info.type) == TypeKind::Handle) {
      text = ".global" + type + getStem(info) + ";";
    } else {
      text = "." + getName(info.space).str() + " .align 128" + type +
             getStem(info) + "[256];";
    }
    bool isLocal =
        info.kind == ValueInfo::Kind::Register || info.space == StateSpace::Local;
    std::vector<std::string> &list = isLocal ? local : global;
    if (!llvm::is_contained(list, text))
      list.push_back(text);
  }
}

MaybeFault Probe::check() const {
  const Instruction *instruction = Instruction::resolve(spelling);
  if (!instruction)
    return Fault("unknown instruction");
  Flattened flat(operands);
  if (MaybeFault fault = checkStructure(flat.terms))
    return fault;
  return ptx::isa::check(Match(*instruction, instruction->getChain(spelling)),
                         flat.getList(), platform);
}

Support Probe::getSupport() const {
  const Instruction *instruction = Instruction::resolve(spelling);
  if (!instruction)
    return {};
  return ptx::isa::getSupport(
      Match(*instruction, instruction->getChain(spelling)),
      Flattened(operands).getList(), platform);
}
