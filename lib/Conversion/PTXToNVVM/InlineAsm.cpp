//===- InlineAsm.cpp - Building one statement of inline asm ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InlineAsm.h"

#include "Bits.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/Convergence.h"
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

std::string InlineAsmBuilder::addResult(Type type, bool exactWidth) {
  std::string name = "$" + std::to_string(constraints.size());
  resultTypes.push_back(type);
  constraints.push_back(("=" + getConstraint(getRegisterType(type))).str());
  resultBytes.push_back(
      exactWidth && getBitWidth(type) == 8 ? declare(ISA::DataType::B8) : "");
  if (resultBytes.back().empty())
    return name;
  after += " cvt.u16.u8 " + name + ", " + resultBytes.back() + ";";
  return resultBytes.back();
}

std::string InlineAsmBuilder::addInput(Value value, bool exactWidth) {
  std::string name = "$" + std::to_string(constraints.size());
  inputs.push_back(toRegister(value));
  constraints.push_back(getConstraint(inputs.back().getType()).str());
  if (!exactWidth || getBitWidth(value.getType()) != 8)
    return name;
  std::string byte = declare(ISA::DataType::B8);
  before += "cvt.u8.u16 " + byte + ", " + name + "; ";
  return byte;
}

void InlineAsmBuilder::tie(unsigned result, Value value) {
  inputs.push_back(toRegister(value));
  constraints.push_back(std::to_string(result));
  if (!resultBytes[result].empty())
    before += "cvt.u8.u16 " + resultBytes[result] + ", $" +
              std::to_string(result) + "; ";
}

/// The value of `ptx.memory`; empty if the statement may do anything.
static StringRef describeMemory(const AsmEffects &effects) {
  bool isPinned = effects.isVolatile || effects.isConvergent;
  if (effects.writesMemory || (effects.readsMemory && isPinned))
    return "";
  return effects.readsMemory ? "read" : isPinned ? "inaccessible" : "none";
}

SmallVector<Value> InlineAsmBuilder::create(StringRef statement,
                                            const AsmEffects &effects) {
  SmallVector<Type> registerTypes = llvm::map_to_vector(
      resultTypes, [&](Type type) { return getRegisterType(type); });
  if (registerTypes.size() > 1)
    registerTypes = {
        LLVM::LLVMStructType::getLiteral(builder.getContext(), registerTypes)};
  if (effects.writesEarly)
    for (std::string &output :
         MutableArrayRef(constraints).take_front(resultTypes.size()))
      output.insert(1, "&");
  if (effects.readsMemory || effects.writesMemory)
    constraints.push_back("~{memory}");
  std::string text = statement.str();
  if (numDeclared > 0)
    text = "{ " + before + text + after + " }";

  // To MLIR, assembly without side effects does not even read memory, so a load
  // has them too. `ptx.memory` tells LLVM what it really does.
  StringRef memory = describeMemory(effects);
  auto op = LLVM::InlineAsmOp::create(
      builder, loc, registerTypes, inputs, text, llvm::join(constraints, ","),
      /*has_side_effects=*/memory != "none", /*is_align_stack=*/false,
      LLVM::TailCallKind::None, /*asm_dialect=*/nullptr,
      /*operand_attrs=*/nullptr);
  if (!memory.empty())
    op->setDiscardableAttr(PTXDialect::MemoryAttrHelper::getNameStr(),
                           builder.getStringAttr(memory));
  if (effects.isConvergent) {
    op->setDiscardableAttr(PTXDialect::ConvergentAttrHelper::getNameStr(),
                           builder.getUnitAttr());
    ensureIdentity(op);
  }

  SmallVector<Value> results;
  for (auto [index, type] : llvm::enumerate(resultTypes)) {
    Value result = op.getRes();
    if (resultTypes.size() > 1)
      result = LLVM::ExtractValueOp::create(builder, loc, result,
                                            static_cast<int64_t>(index));
    results.push_back(fromRegister(result, type));
  }
  return results;
}
