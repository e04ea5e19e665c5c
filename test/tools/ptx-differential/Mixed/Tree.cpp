//===- Tree.cpp - Programs that mix dialects ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tree.h"

#include "Operators.h"
#include "llvm/ADT/STLExtras.h"

namespace mlir::ptx::differential::mixed {

static constexpr struct {
  char letter;
  StringLiteral type;
} variables[] = {{'G', "!llvm.ptr<1>"},
                 {'U', "i32"},
                 {'R', "memref<32x4xi32, 3>"},
                 {'L', "i32"},
                 {'F', "i1"},
                 {'M', "i32"},
                 {'P', "!llvm.ptr<1>"},
                 {'B', "i64"},
                 {'S', "i32"},
                 {'A', "memref<4xi32>"},
                 {'C', "memref<2xi32>"},
                 {'w', "i32"},
                 {'w', "i32"},
                 {'w', "i32"},
                 {'w', "i32"},
                 {'p', "i1"},
                 {'p', "i1"},
                 {'d', "i64"},
                 {'i', "index"},
                 {'v', "vector<2xi32>"},
                 {'g', "!ptx.addr<global>"},
                 {'g', "!ptx.addr<global>"},
                 {'s', "!ptx.addr<shared>"},
                 {'s', "!ptx.addr<shared>"},
                 {'m', "memref<2xi32, strided<[1], offset: ?>>"},
                 {'N', "i32"}};
static_assert(std::size(variables) == NumVariables);

char getLetter(Variable variable) { return variables[variable].letter; }
StringRef getType(Variable variable) { return variables[variable].type; }

SmallVector<Variable> list(VariableSet set) {
  SmallVector<Variable> listed;
  for (unsigned variable = 0; variable < NumVariables; ++variable)
    if (set[variable])
      listed.push_back(Variable(variable));
  return listed;
}

VariableSet Tree::getMentioned(const Statement &statement) const {
  VariableSet set = statement.passengers;
  for (Variable result : statement.results)
    set.set(result);
  for (const Operand &operand : statement.operands)
    if (operand.variable)
      set.set(*operand.variable);
  for (const Statements &region : statement.regions) {
    set |= getMentioned(region);
    if (needsTogether(region))
      set.set(Members);
  }
  if (statement.kind == Statement::Kind::Call)
    set |= getParameters(helpers[statement.callee]);
  return set;
}

VariableSet Tree::getMentioned(ArrayRef<Statement> statements) const {
  VariableSet set;
  for (const Statement &statement : statements)
    set |= getMentioned(statement);
  return set;
}

VariableSet Tree::getAssigned(const Statement &statement) const {
  if (statement.kind == Statement::Kind::Call)
    return helpers[statement.callee].returned;
  VariableSet set = statement.passengers;
  for (Variable result : statement.results)
    set.set(result);
  for (const Statements &region : statement.regions)
    set |= getAssigned(region);
  return set;
}

VariableSet Tree::getAssigned(const Statements &statements) const {
  VariableSet set;
  for (const Statement &statement : statements)
    set |= getAssigned(statement);
  return set;
}

VariableSet Tree::getParameters(const Function &helper) const {
  return getMentioned(helper.body) | helper.returned | helper.passengers;
}

bool Tree::needsTogether(const Statements &statements) const {
  return llvm::any_of(statements, [&](const Statement &statement) {
    if (statement.kind == Statement::Kind::Call)
      return needsTogether(helpers[statement.callee].body);
    return statement.op && statement.op->need.isTogether;
  });
}

} // namespace mlir::ptx::differential::mixed
