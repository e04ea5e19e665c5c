//===- Constraints.cpp - Reading constraints ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "ptx/Support/AsmConstraints.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;
using Constraint = llvm::InlineAsm::ConstraintInfo;

static constexpr StringLiteral widthsHint =
    "'b' is a predicate, 'h' has 16 bits, 'r' and 'f' have 32, 'l' and 'd' "
    "have 64, 'q' has 128, and 'n' is an immediate";

static LogicalResult fail(Findings &findings, const Twine &message,
                          const Twine &hint = "") {
  findings.push_back(
      {AsmFinding::Kind::Operand, message.str(), hint.str(), std::nullopt});
  return failure();
}

/// 0 if the code is not one for a register.
static unsigned getRegisterWidth(StringRef code) {
  return llvm::StringSwitch<unsigned>(code)
      .Case("b", 1)
      .Case("c", 16)
      .Case("h", 16)
      .Case("r", 32)
      .Case("f", 32)
      .Case("l", 64)
      .Case("N", 64)
      .Case("d", 64)
      .Case("q", 128)
      .Default(0);
}

unsigned inline_asm::getPlainWidth(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  Type element = vector ? vector.getElementType() : type;
  if (!element.isIntOrFloat())
    return 0;
  return element.getIntOrFloatBitWidth() *
         (vector ? vector.getNumElements() : 1);
}

RegisterType inline_asm::getBitsRegister(MLIRContext *context, unsigned width) {
  return RegisterType::get(context,
                           width == 1
                               ? ISA::DataType::Pred
                               : ISA::findDataType(ISA::TypeKind::Bits, width),
                           /*lanes=*/1);
}

AsmFinding inline_asm::describeMisfit(unsigned number, const Operand &operand) {
  return {AsmFinding::Kind::Operand,
          llvm::formatv("'${0}' has the type {1}, but its constraint '{2}' is "
                        "for {3}; LLVM would change its width without a word",
                        number, operand.value.type, operand.letter,
                        operand.width == 1
                            ? "a predicate"
                            : std::to_string(operand.width) + " bits"),
          widthsHint.str(), std::nullopt};
}

/// Whether the type can go into the register. A narrower integer may, which
/// depends on how the text uses the register.
static bool mayFit(Type type, unsigned width) {
  if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type)) {
    // The addresses of the other spaces have no more than 32 bits in use.
    std::optional<ISA::StateSpace> space =
        getStateSpace(pointer.getAddressSpace());
    return width == 64 || (width == 32 && space != ISA::StateSpace::Generic &&
                           space != ISA::StateSpace::Global);
  }
  return getPlainWidth(type) == width ||
         (type.isInteger() && getPlainWidth(type) < width);
}

/// Whether the constraint is valid for LLVM, but of a kind that PTX has no use
/// for: a label, several alternatives, memory, or "any operand".
static bool isUnusual(const Constraint &constraint) {
  return constraint.Type == llvm::InlineAsm::isLabel ||
         constraint.isMultipleAlternative ||
         (constraint.Type != llvm::InlineAsm::isClobber &&
          (constraint.isIndirect ||
           llvm::any_of(constraint.Codes, [](StringRef code) {
             return llvm::is_contained({"m", "o", "p", "s", "X"}, code);
           })));
}

/// Of several codes, LLVM takes the immediate if it can, and else the register.
static LogicalResult choose(const Constraint &constraint, Operands &operands,
                            unsigned number, Findings &findings) {
  Operand &operand = operands.all[number];
  bool takesNumber = false, takesName = false;
  for (StringRef code : constraint.Codes) {
    takesNumber |= code == "n" || code == "i";
    takesName |= code == "i";
    if (unsigned output; !code.getAsInteger(10, output)) {
      operand.tie = output;
      operands.all[output].tie = number;
      operand.letter = operands.all[output].letter;
      operand.width = operands.all[output].width;
      return success();
    }
    if (!operand.width && (operand.width = getRegisterWidth(code)))
      operand.letter = code.front();
  }
  const AsmInput &value = operand.value;
  if (takesName && value.variable)
    operand.kind = Operand::Kind::Variable;
  else if (takesNumber && !operand.isOutput &&
           (value.constant || (!operand.width && value.mayBecomeConstant)))
    operand.kind = Operand::Kind::Immediate;
  else if (!operand.width && takesNumber)
    return fail(findings,
                "'" + getOperandName(number) +
                    "' has the constraint of an immediate, but is no constant "
                    "integer",
                "pass a constant, or use the constraint of a register");
  else if (!operand.width)
    return fail(findings,
                "'" + getOperandName(number) + "' has the constraint '" +
                    llvm::join(constraint.Codes, "") + "', which PTX lacks",
                widthsHint);
  return success();
}

static LogicalResult checkCount(size_t constraints, size_t values,
                                StringRef role, StringRef what,
                                Findings &findings) {
  if (constraints == values)
    return success();
  return fail(findings, llvm::formatv("the number of {0} constraints is {1}, "
                                      "but that of the statement's {2} is {3}",
                                      role, constraints, what, values));
}

static LogicalResult checkSyntax(StringRef text, ArrayRef<Constraint> parsed,
                                 Findings &findings) {
  if (text.contains('+'))
    return fail(findings, "LLVM has no constraint '+'",
                "write an output such as '=r', and an input whose constraint "
                "is that output's number");
  if (parsed.empty() && !text.empty())
    return fail(findings, "LLVM cannot read the constraints '" + text + "'",
                "separate them by commas; a number ties an input to an "
                "earlier output that has no other tie");
  auto getRank = [](const Constraint &constraint) {
    return constraint.Type == llvm::InlineAsm::isOutput    ? 0
           : constraint.Type == llvm::InlineAsm::isClobber ? 2
                                                           : 1;
  };
  if (!llvm::is_sorted(llvm::map_to_vector(parsed, getRank)))
    return fail(findings, "the constraints '" + text + "' are out of order",
                "outputs come first, then inputs, then clobbers");
  return success();
}

static LogicalResult addValues(const AsmStatement &statement,
                               Operands &operands, Findings &findings) {
  MutableArrayRef<Operand>
      outputs = MutableArrayRef(operands.all).take_front(operands.numOutputs),
      inputs = MutableArrayRef(operands.all).drop_front(operands.numOutputs);
  if (statement.resultTypes) {
    if (failed(checkCount(outputs.size(), statement.resultTypes->size(),
                          "output", "results", findings)))
      return failure();
    for (auto [output, type] : llvm::zip(outputs, *statement.resultTypes))
      output.value.type = type;
  }
  if (statement.inputs &&
      failed(checkCount(inputs.size(), statement.inputs->size(), "input",
                        "operands", findings)))
    return failure();
  for (auto [index, input] : llvm::enumerate(inputs)) {
    if (statement.inputs)
      input.value = (*statement.inputs)[index];
    else
      input.value.mayBecomeConstant = true;
  }
  return success();
}

std::optional<Operands> Operands::read(const AsmStatement &statement,
                                       Findings &findings) {
  std::vector<Constraint> constraints =
      parseAsmConstraints(statement.constraints);
  if (llvm::any_of(constraints, isUnusual) ||
      failed(checkSyntax(statement.constraints, constraints, findings)))
    return std::nullopt;

  Operands operands;
  for (const Constraint &constraint : constraints) {
    if (constraint.Type == llvm::InlineAsm::isClobber) {
      operands.clobbersMemory |=
          llvm::is_contained(constraint.Codes, "{memory}");
      continue;
    }
    Operand &operand = operands.all.emplace_back();
    operand.isOutput = constraint.Type == llvm::InlineAsm::isOutput;
    operand.isEarlyClobber = constraint.isEarlyClobber;
    operands.numOutputs += operand.isOutput;
  }
  if (failed(addValues(statement, operands, findings)))
    return std::nullopt;

  for (auto [number, operand] : llvm::enumerate(operands.all)) {
    if (failed(choose(constraints[number], operands, number, findings)))
      return std::nullopt;
    if (operand.kind == Operand::Kind::Register && operand.value.type &&
        !mayFit(operand.value.type, operand.width)) {
      findings.push_back(describeMisfit(number, operand));
      return std::nullopt;
    }
  }
  return operands;
}
