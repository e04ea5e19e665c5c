//===- InlineAsm.cpp - Inline assembly as strings -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "ptx/Conversion/InlineAsmToPTX/AsmStrings.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

/// The GIL guards this context, since no function in this file releases it.
static MLIRContext *getContext() {
  static auto *context = new MLIRContext(MLIRContext::Threading::DISABLED);
  return context;
}

template <typename T>
static T takeOrRaise(llvm::Expected<T> outcome) {
  if (!outcome)
    raise("VerificationError", llvm::toString(outcome.takeError()));
  return std::move(*outcome);
}

/// For each finding: whether it is an error, its kind, message and hint, and
/// its first and last offset.
static auto check(const nb::bytes &text, const std::string &constraints,
                  const std::optional<std::string> &resultTypes,
                  const std::optional<std::string> &operandTypes,
                  bool hasSideEffects, bool isConvergent,
                  const std::string &memory, const std::string &version,
                  const std::string &target) {
  using Place = std::optional<std::pair<size_t, size_t>>;
  std::vector<std::tuple<bool, std::string, nb::bytes, nb::bytes, Place>> rows;
  for (const AsmFinding &finding : takeOrRaise(
           checkAsm({getText(text), constraints, resultTypes, operandTypes,
                     hasSideEffects, isConvergent, memory, version, target},
                    getContext())))
    rows.emplace_back(
        finding.isError(), finding.getKindName().str(),
        toBytes(finding.message), toBytes(finding.hint),
        finding.place ? Place({finding.place->offset, finding.place->getEnd()})
                      : std::nullopt);
  return rows;
}

/// The fields of the statement, and those of the op.
static auto lower(const std::string &spelling, const std::string &operands,
                  const std::string &guard, const std::string &version,
                  const std::string &target) {
  AsmInstruction lowered = takeOrRaise(lowerInstruction(
      {spelling, operands, guard, version, target}, getContext()));
  std::vector<std::tuple<unsigned, std::string, int64_t>> opOperands;
  opOperands.reserve(lowered.opOperands.size());
  for (const auto &[number, addressType, offset] : lowered.opOperands)
    opOperands.emplace_back(number, addressType, offset);
  return std::pair(std::tuple(lowered.text, lowered.constraints,
                              lowered.hasSideEffects, lowered.isConvergent,
                              lowered.memory, lowered.results, lowered.inputs),
                   std::tuple(lowered.opName, lowered.modifiersAttr,
                              lowered.syntaxAttr, opOperands));
}

void python::bindInlineAsm(nb::module_ &native) {
  native
      .def("check_asm", check, nb::arg("text"), nb::arg("constraints"),
           nb::arg("results").none(), nb::arg("operands").none(),
           nb::arg("has_side_effects"), nb::arg("convergent"),
           nb::arg("memory"), nb::arg("version"), nb::arg("target"))
      .def("lower_instruction", lower);
}
