//===- Printer.cpp - Trees as MLIR ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printer.h"

#include "Operators.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mlir::ptx::differential::mixed {

using Kind = Statement::Kind;
using Style = Statement::Style;
using std::string;

//===----------------------------------------------------------------------===//
// Pieces of text
//===----------------------------------------------------------------------===//

string join(VariableSet set, function_ref<string(Variable)> spell) {
  return llvm::join(llvm::map_to_vector(list(set), spell), ", ");
}

string getTypes(VariableSet set) {
  return join(set, [](Variable variable) { return getType(variable).str(); });
}

void Printer::line(const Twine &content) {
  string spelled = content.str();
  size_t level = depth - (spelled.front() == '^');
  text += string(2 * level, ' ') + StringRef(spelled).rtrim().str() + "\n";
}

string Printer::op(const Twine &content) {
  string name = makeName('%');
  line(name + " = " + content);
  return name;
}

string Printer::constant(uint32_t value, StringRef type) {
  return op("arith.constant " + Twine(value) + " : " + type);
}

string Printer::value(const Operand &operand, StringRef type) {
  return operand.variable ? names[*operand.variable]
                          : constant(operand.constant, type);
}

string Printer::ballot(const Twine &condition) {
  return op("ptx.vote.sync \"ballot.b32\" " + condition + ", " +
            names[Members] + " : (i1, i32) -> i32");
}

void Printer::rename(VariableSet set) {
  for (Variable variable : list(set))
    names[variable] = makeName('%');
}

string Printer::getNames(VariableSet set) const {
  return join(set, [&](Variable variable) { return names[variable]; });
}

string Printer::getTypedNames(VariableSet set) const {
  return set.none() ? "" : getNames(set) + " : " + getTypes(set);
}

string Printer::declare(VariableSet set) {
  rename(set);
  return join(set, [&](Variable variable) {
    return names[variable] + ": " + getType(variable).str();
  });
}

string Printer::define(VariableSet set) {
  rename(set);
  return set.none() ? "" : getNames(set) + " = ";
}

string Printer::jumpTo(const string &block, VariableSet set) const {
  return set.none() ? block : block + "(" + getTypedNames(set) + ")";
}

void Printer::startBlock(const string &block, VariableSet set) {
  line(set.none() ? block + ":" : block + "(" + declare(set) + "):");
}

void Printer::printRegion(bool isSingleBlock, function_ref<void()> printOps) {
  llvm::SaveAndRestore outerNames(names);
  llvm::SaveAndRestore outerDepth(depth, depth + 1);
  llvm::SaveAndRestore outerShape(isInSingleBlock, isSingleBlock);
  printOps();
}

//===----------------------------------------------------------------------===//
// Statements and functions
//===----------------------------------------------------------------------===//

void Printer::printSimple(const Statement &statement) {
  SmallVector<string> operands;
  for (auto [operand, letter] :
       llvm::zip(statement.operands, statement.op->getOperands())) {
    bool isValue = operand.variable || letter == 'w' || letter == 'p';
    operands.push_back(isValue ? value(operand, letter == 'p' ? "i1" : "i32")
                               : std::to_string(operand.constant));
  }
  SmallVector<string> results;
  for (Variable result : statement.results)
    results.push_back(names[result] = makeName('%'));

  string prefix = "%t" + std::to_string(nextName++) + ".";
  for (StringRef pattern : llvm::split(statement.op->text, "; ")) {
    string spelled;
    for (const char *at = pattern.begin(); at != pattern.end(); ++at) {
      if (*at == '%')
        spelled += prefix;
      else if (*at != '$')
        spelled += *at;
      else if (llvm::isDigit(*++at))
        spelled += operands[*at - '0'];
      else
        spelled += results[*at - 'a'];
    }
    line(spelled);
  }
}

void Printer::printCall(const Statement &call) {
  const Function &callee = tree.helpers[call.callee];
  VariableSet parameters = tree.getParameters(callee);
  auto passed = names;
  for (auto [parameter, argument] : llvm::zip(call.results, call.operands))
    passed[parameter] = value(argument, getType(parameter));
  line(define(callee.returned) + "func.call @helper" + Twine(call.callee) +
       "(" +
       join(parameters, [&](Variable variable) { return passed[variable]; }) +
       ") : (" + getTypes(parameters) + ") -> (" + getTypes(callee.returned) +
       ")");
}

void Printer::printControl(const Statement &statement, VariableSet carried) {
  if (statement.kind == Kind::Loop)
    printLoop(statement, carried);
  else if (statement.kind == Kind::Graph)
    printGraph(statement, carried);
  else if (statement.style == Style::Blocks)
    printBranchBlocks(statement, carried);
  else
    printBranchOp(statement, carried);
}

void Printer::print(const Statement &statement) {
  if (statement.kind == Kind::Simple)
    return printSimple(statement);
  if (statement.kind == Kind::Call)
    return printCall(statement);
  VariableSet carried = tree.getAssigned(statement);
  if (!statement.isWrapped &&
      !(statement.style == Style::Blocks && isInSingleBlock))
    return printControl(statement, carried);
  auto before = names;
  line(define(carried) + "scf.execute_region -> (" + getTypes(carried) + ") {");
  printRegion(/*isSingleBlock=*/false, [&] {
    names = before;
    printControl(statement, carried);
    line("scf.yield " + getTypedNames(carried));
  });
  line("}");
}

void Printer::print(const Statements &statements) {
  for (const Statement &statement : statements)
    print(statement);
}

/// Prints statements at the top level of a function, and then returns.
void Printer::printBody(const Statements &body) {
  for (auto at = body.begin(); at != body.end(); ++at) {
    if (at->kind == Kind::Return)
      printReturn(*at, tree.getMentioned(ArrayRef(body).drop_front(
                           at - body.begin() + 1))[Members]);
    else
      print(*at);
  }
  line(helper ? "return " + getTypedNames(helper->returned) : "gpu.return");
}

void Printer::printHelper(size_t number) {
  llvm::SaveAndRestore current(helper, &tree.helpers[number]);
  line(Twine("func.func ") + (helper->isPrivate ? "private " : "") + "@helper" +
       Twine(number) + "(" + declare(tree.getParameters(*helper)) + ") -> (" +
       getTypes(helper->returned) + ") {");
  printRegion(/*isSingleBlock=*/false, [&] { printBody(helper->body); });
  line("}");
}

void Printer::printKernel() {
  VariableSet needed = tree.getMentioned(tree.kernel);
  for (const Statement &initializer : llvm::reverse(tree.prologue))
    if (needed[initializer.results[0]])
      needed |= tree.getMentioned(initializer);
  string head = "gpu.func @kernel(" +
                declare(VariableSet().set(Buffer).set(UniformWord)) + ")";
  if (needed[SharedRows])
    head += " workgroup(" + declare(VariableSet().set(SharedRows)) + ")";
  line(head + " kernel {");
  printRegion(/*isSingleBlock=*/false, [&] {
    for (const Statement &initializer : tree.prologue)
      if (needed[initializer.results[0]])
        print(initializer);
    printBody(tree.kernel);
  });
  line("}");
}

string Printer::printModule() {
  text = "module attributes {gpu.container_module} {\ngpu.module @device {\n";
  depth = 1;
  for (size_t number = 0; number < tree.helpers.size(); ++number)
    printHelper(number);
  printKernel();
  return text + "}\n}\n";
}

std::string print(const Tree &tree) { return Printer(tree).printModule(); }

} // namespace mlir::ptx::differential::mixed
