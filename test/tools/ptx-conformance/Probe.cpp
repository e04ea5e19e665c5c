//===- Probe.cpp - One instruction to put to ptxas ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Probe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::ptx::conformance;
using namespace mlir::ptx::ISA;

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

std::string Probe::getText() const {
  std::string text = spelling + (operands.empty() ? "" : " ");
  llvm::raw_string_ostream os(text);
  Flattened flat(operands);
  unsigned nextRegister = 0;
  printTerms(os, flat.terms, [&](unsigned at) {
    const ValueInfo &info = flat.inputs[flat.terms[at].index];
    os << (info.isAddress ? "[" : "") << getStem(info);
    if (info.kind == ValueInfo::Kind::Register)
      os << nextRegister++ % registersPerType;
    os << (info.isAddress ? "]" : "");
  });
  return text + ";";
}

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
    bool isLocal = info.kind == ValueInfo::Kind::Register ||
                   info.space == StateSpace::Local;
    std::vector<std::string> &list = isLocal ? local : global;
    if (!llvm::is_contained(list, text))
      list.push_back(text);
  }
}

Support Probe::getSupport() const {
  const Instruction *instruction = Instruction::resolve(spelling);
  if (!instruction)
    return {};
  return ptx::ISA::getSupport(
      Match(*instruction, instruction->getChain(spelling)),
      Flattened(operands).getList(), platform);
}
