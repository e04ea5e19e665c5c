//===- ProgramWriter.h - Writes a module as Python --------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PYTHON_PROGRAMWRITER_H
#define PTX_LIB_TARGET_PYTHON_PROGRAMWRITER_H

#include "PythonText.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include <set>

namespace mlir::ptx::python {

/// Writes a module as the importer gives it: in register form, with each name
/// declared above its uses and each target of a branch labelled.
class ProgramWriter {
public:
  using Texts = SmallVector<std::string>;

  ProgramWriter();

  void write(ptx::ModuleOp module, raw_ostream &out);

private:
  /// A call of a function that the program imports.
  std::string call(StringRef function, ArrayRef<std::string> arguments) {
    imports.insert(function.str());
    return enclose((function + "(").str(), arguments, ")");
  }
  void line(const Twine &statement) {
    writeStatement(os, depth, statement.str());
  }
  const std::string &getSymbol(StringRef name);
  std::string define(Value value, StringRef wish);

  std::string formatLiteral(ISA::Term::Kind kind, int64_t bits);
  std::string formatValue(Value value);
  std::string formatBare(InstructionOpInterface op, unsigned at);
  std::string formatOperand(InstructionOpInterface op, unsigned at);
  std::string formatInitializer(Attribute value);
  Texts formatStorage(const Storage &storage);
  std::string formatParameters(ArrayRef<Parameter> parameters);
  Texts formatSignature(const Signature &signature);

  void writeInstruction(InstructionOpInterface op);
  void writeRegisters(RegOp op);
  void writeDeclaration(Operation *op);
  void writeStatementOf(Operation *op);
  void writeBody(Region &body);
  void writeFunction(Operation *op, const Signature &signature);
  void writeTopLevel(Operation *op);

  std::string text;
  llvm::raw_string_ostream os{text};
  unsigned depth = 0;
  std::set<std::string> imports;
  Names globalNames, localNames;
  llvm::StringMap<std::string> symbols;
  DenseMap<Value, std::string> values;
  DenseMap<Operation *, std::string> labels;
  /// The declarations that a `ptx.declared_here` stands for.
  DenseSet<Operation *> displaced;
};

} // namespace mlir::ptx::python

#endif // PTX_LIB_TARGET_PYTHON_PROGRAMWRITER_H
