//===- InlineAsm.h - Building one statement of inline asm -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_INLINEASM_H
#define PTX_LIB_CONVERSION_PTXTONVVM_INLINEASM_H

#include "mlir/IR/Builders.h"
#include "ptx/Conversion/PTXToNVVM/AsmEffects.h"
#include "ptx/ISA/Modifier.h"

namespace mlir::ptx {

/// The text with nothing in it that LLVM would take for an operand.
std::string escapeAsmText(StringRef text);

/// Binds values of LLVM's types to PTX registers. Add all results first.
class InlineAsmBuilder {
public:
  InlineAsmBuilder(OpBuilder &builder, Location loc)
      : builder(builder), loc(loc) {}

  /// Each gives the register's name in the text. LLVM has no 8-bit registers,
  /// so a byte gets 16 bits, unless `exactWidth` asks for a register of its
  /// own. With `numParts`, a vector gets that many registers, named in braces.
  std::string addResult(Type type, bool exactWidth = false,
                        unsigned numParts = 0);
  std::string addInput(Value value, bool exactWidth = false,
                       unsigned numParts = 0);
  /// LLVM prints the constant, such as a global's name, in the text.
  std::string addConstant(Value value);
  /// Declares a register for this statement alone.
  std::string declare(ISA::DataType type);
  unsigned getNumResults() const { return results.size(); }

  /// What a result is if the statement does not write it.
  void tie(unsigned result, Value value);

  SmallVector<Value> create(StringRef statement, const AsmEffects &effects);

private:
  struct Result {
    Type type;
    /// The number of its first register, and as in `addResult`.
    unsigned first, numParts;
  };

  std::string addOutput(Type type, bool exactWidth);
  void tieOutput(unsigned output, Value value);
  Type getRegisterType(Type type) const;
  Value toRegister(Value value);
  Value fromRegister(Value value, Type type);

  OpBuilder &builder;
  Location loc;
  SmallVector<Result, 2> results;
  /// For each register that is written: the type of what it holds, and its
  /// register of 8 bits, if it has one.
  SmallVector<Type> outputTypes;
  SmallVector<std::string> outputBytes;
  SmallVector<Value> inputs;
  SmallVector<std::string> constraints;
  std::string before, after;
  unsigned numDeclared = 0;
};

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_INLINEASM_H
