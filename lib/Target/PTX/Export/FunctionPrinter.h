//===- FunctionPrinter.h - Printing a function's definition ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_EXPORT_FUNCTIONPRINTER_H
#define PTX_LIB_TARGET_PTX_EXPORT_FUNCTIONPRINTER_H

#include "Printer.h"

namespace mlir::ptx {

/// Several of these run at once, each with its own text.
class FunctionPrinter : public Printer {
public:
  FunctionPrinter(FunctionOpInterface function, const SymbolTable &symbols,
                  StringRef newline, bool useLayout)
      : Printer(newline, useLayout), names(function, symbols),
        function(function) {}

  void print();

  FunctionNames names;

protected:
  /// The name of an operand that no declaration names; empty if it has none.
  virtual StringRef getValueName(Value) { return ""; }

  Operation *getDeclarationAt(Operation *op) override {
    return op == hoisting ? op
           : hoisting     ? nullptr
                          : names.getDeclarationAt(op);
  }
  StringRef getName(Operation *declaration) override {
    return names.getName(declaration);
  }
  StringRef getName(Value value) override {
    return names.getName(value, storage);
  }

  /// Gives the last op that it covers.
  Operation *printOp(Operation *op);
  void printDeclaration(Operation *op);
  void printLabel(Operation *op, StringRef name);
  void printTable(Operation *op, StringRef name, ArrayRef<StringRef> labels);
  void printLoc(LocOp op);
  void printPosition(ArrayRef<int64_t> position);
  void printJump(Operation *op, Block *target);

  // In PrintInstruction.cpp.
  void printInstruction(Operation *op, StringRef spelling, unsigned numJoined,
                        SyntaxAttr syntax);
  void printUnknown(UnknownOp op);
  void printTerm(Operation *op, ArrayRef<ISA::Term> terms, unsigned at, Gap gap,
                 bool inBrackets);
  void printInput(Operation *op, Value value, Gap gap, bool inBrackets);
  void printValue(Operation *op, Value value, Gap gap);
  void printOffset(int64_t offset);

  FunctionOpInterface function;
  /// The declaration that is being written at the top, out of its place.
  Operation *hoisting = nullptr;
  SmallString<32> storage;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_EXPORT_FUNCTIONPRINTER_H
