//===- InlineAsm.cpp - Building one statement of inline asm ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InlineAsm.h"

#include "Bits.h"
#include "Vectors.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"

using namespace mlir;
using namespace mlir::ptx;

std::string ptx::escapeAsmText(StringRef text) {
  return llvm::join(llvm::split(text, '$'), "$$");
}

static StringRef getConstraint(Type registerType) {
  switch (registerType.getIntOrFloatBitWidth()) {
  case 1:
    return "b";
  case 16:
    return "h";
  case 32:
    return registerType.isF32() ? "f" : "r";
  case 64:
    return registerType.isF64() ? "d" : "l";
  default:
    return "q";
  }
}

Type InlineAsmBuilder::getRegisterType(Type type) const {
  if (type.isF32() || type.isF64())
    return type;
  return builder.getIntegerType(getBitWidth(type) == 8 ? 16
                                                       : getBitWidth(type));
}

/// A pointer becomes an integer, so that no constraint can narrow it silently.
Value InlineAsmBuilder::toRegister(Value value) {
  Type wanted = getRegisterType(value.getType());
  if (getBitWidth(value.getType()) != 8)
    return createLLVMBitcast(builder, loc, value, wanted);
  return LLVM::ZExtOp::create(
      builder, loc, wanted,
      createLLVMBitcast(builder, loc, value, builder.getI8Type()));
}

Value InlineAsmBuilder::fromRegister(Value value, Type type) {
  if (getBitWidth(type) == 8)
    value = LLVM::TruncOp::create(builder, loc, builder.getI8Type(), value);
  return createLLVMBitcast(builder, loc, value, type);
}

std::string InlineAsmBuilder::declare(ISA::DataType type) {
  std::string name = "%tmp" + std::to_string(numDeclared++);
  before += (".reg ." + ISA::getName(type) + " " + name + "; ").str();
  return name;
}

std::string InlineAsmBuilder::addConstant(Value value) {
  inputs.push_back(value);
  constraints.push_back("i");
  return "$" + std::to_string(constraints.size() - 1);
}

std::string InlineAsmBuilder::addOutput(Type type, bool exactWidth) {
  std::string name = "$" + std::to_string(constraints.size());
  outputTypes.push_back(type);
  constraints.push_back(("=" + getConstraint(getRegisterType(type))).str());
  outputBytes.push_back(
      exactWidth && getBitWidth(type) == 8 ? declare(ISA::DataType::B8) : "");
  if (outputBytes.back().empty())
    return name;
  after += " cvt.u16.u8 " + name + ", " + outputBytes.back() + ";";
  return outputBytes.back();
}

static std::string joinInBraces(ArrayRef<std::string> names) {
  return "{" + llvm::join(names, ", ") + "}";
}

std::string InlineAsmBuilder::addResult(Type type, bool exactWidth,
                                        unsigned numParts) {
  results.push_back(
      {type, static_cast<unsigned>(outputTypes.size()), numParts});
  if (numParts == 0)
    return addOutput(type, exactWidth);
  SmallVector<std::string> names(numParts);
  for (std::string &name : names)
    name = addOutput(getLLVMPartType(type, numParts), exactWidth);
  return joinInBraces(names);
}

std::string InlineAsmBuilder::addInput(Value value, bool exactWidth,
                                       unsigned numParts) {
  if (numParts > 0)
    return joinInBraces(llvm::map_to_vector(
        splitLLVMVector(builder, loc, value, numParts),
        [&](Value part) { return addInput(part, exactWidth); }));
  std::string name = "$" + std::to_string(constraints.size());
  inputs.push_back(toRegister(value));
  constraints.push_back(getConstraint(inputs.back().getType()).str());
  if (!exactWidth || getBitWidth(value.getType()) != 8)
    return name;
  std::string byte = declare(ISA::DataType::B8);
  before += "cvt.u8.u16 " + byte + ", " + name + "; ";
  return byte;
}

void InlineAsmBuilder::tieOutput(unsigned output, Value value) {
  inputs.push_back(toRegister(value));
  constraints.push_back(std::to_string(output));
  if (!outputBytes[output].empty())
    before += "cvt.u8.u16 " + outputBytes[output] + ", $" +
              std::to_string(output) + "; ";
}

void InlineAsmBuilder::tie(unsigned result, Value value) {
  auto [type, output, numParts] = results[result];
  if (numParts == 0)
    return tieOutput(output, value);
  for (Value part : splitLLVMVector(builder, loc, value, numParts))
    tieOutput(output++, part);
}

SmallVector<Value> InlineAsmBuilder::create(StringRef statement,
                                            const AsmEffects &effects) {
  SmallVector<Type> registerTypes = llvm::map_to_vector(
      outputTypes, [&](Type type) { return getRegisterType(type); });
  if (registerTypes.size() > 1)
    registerTypes = {
        LLVM::LLVMStructType::getLiteral(builder.getContext(), registerTypes)};
  if (effects.writesEarly)
    for (std::string &output :
         MutableArrayRef(constraints).take_front(outputTypes.size()))
      output.insert(1, "&");
  if (effects.readsMemory || effects.writesMemory)
    constraints.push_back("~{memory}");
  std::string text = statement.str();
  if (numDeclared > 0)
    text = "{ " + before + text + after + " }";

  // To MLIR, assembly without side effects does not even read memory, so a load
  // has them too. `ptx.memory` tells LLVM what it really does.
  StringRef memory = effects.describeMemory();
  auto op = LLVM::InlineAsmOp::create(
      builder, loc, registerTypes, inputs, text, llvm::join(constraints, ","),
      /*has_side_effects=*/memory != "none", /*is_align_stack=*/false,
      LLVM::TailCallKind::None, /*asm_dialect=*/nullptr,
      /*operand_attrs=*/nullptr);
  if (!memory.empty())
    op->setDiscardableAttr(PTXDialect::MemoryAttrHelper::getNameStr(),
                           builder.getStringAttr(memory));
  if (effects.isConvergent)
    markConvergent(op);

  SmallVector<Value> outputs;
  for (auto [index, type] : llvm::enumerate(outputTypes)) {
    Value result = op.getRes();
    if (outputTypes.size() > 1)
      result = LLVM::ExtractValueOp::create(builder, loc, result,
                                            static_cast<int64_t>(index));
    outputs.push_back(fromRegister(result, type));
  }
  return llvm::map_to_vector(results, [&](const Result &result) {
    if (result.numParts == 0)
      return outputs[result.first];
    return joinLLVMVector(
        builder, loc, result.type,
        ArrayRef(outputs).slice(result.first, result.numParts));
  });
}
