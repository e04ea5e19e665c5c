//===- InlineAsm.cpp - Inline assembly as strings -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/InlineAsm.h"
#include "Context.h"
#include "ptx/Conversion/InlineAsmToPTX/AsmStrings.h"

using namespace mlir;
using namespace mlir::ptx;

static std::optional<StringRef> unwrapIfGiven(MlirStringRef text) {
  return text.data ? std::optional(unwrap(text)) : std::nullopt;
}

MlirLogicalResult
mlirPTXCheckAsm(MlirContext context, MlirPTXAsmStatement statement,
                MlirStringRef resultTypes, MlirStringRef operandTypes,
                MlirPTXPlatform platform, MlirPTXAsmFindingCallback onFinding,
                void *userData) {
  AsmRequest request;
  request.text = unwrap(statement.text);
  request.constraints = unwrap(statement.constraints);
  request.resultTypes = unwrapIfGiven(resultTypes);
  request.operandTypes = unwrapIfGiven(operandTypes);
  request.hasSideEffects = statement.hasSideEffects;
  request.isConvergent = statement.isConvergent;
  request.memory = unwrap(statement.memory);
  request.version = unwrap(platform.version);
  request.target = unwrap(platform.target);
  llvm::Expected<std::vector<AsmFinding>> findings =
      checkAsm(request, capi::withDialect(context));
  if (!findings) {
    std::string why = llvm::toString(findings.takeError());
    MlirPTXAsmFinding refusal = {true,      wrap(StringRef("request")),
                                 wrap(why), wrap(StringRef("")),
                                 -1,        0};
    onFinding(&refusal, userData);
    return mlirLogicalResultFailure();
  }
  for (const AsmFinding &finding : *findings) {
    MlirPTXAsmFinding wrapped = {
        finding.isError(),
        wrap(finding.getKindName()),
        wrap(finding.message),
        wrap(finding.hint),
        finding.place ? static_cast<intptr_t>(finding.place->offset) : -1,
        finding.place ? static_cast<intptr_t>(finding.place->length) : 0};
    onFinding(&wrapped, userData);
  }
  return wrap(
      success(llvm::none_of(*findings, std::mem_fn(&AsmFinding::isError))));
}

MlirLogicalResult
mlirPTXLowerInstruction(MlirContext context, MlirStringRef spelling,
                        MlirStringRef operands, MlirStringRef guard,
                        MlirPTXPlatform platform,
                        MlirPTXAsmInstructionCallback onInstruction,
                        MlirStringCallback onError, void *userData) {
  llvm::Expected<AsmInstruction> lowered =
      lowerInstruction({unwrap(spelling), unwrap(operands), unwrap(guard),
                        unwrap(platform.version), unwrap(platform.target)},
                       capi::withDialect(context));
  if (!lowered) {
    onError(wrap(llvm::toString(lowered.takeError())), userData);
    return mlirLogicalResultFailure();
  }
  MlirPTXAsmInstruction instruction = {
      {wrap(lowered->text), wrap(lowered->constraints), lowered->hasSideEffects,
       lowered->isConvergent, wrap(lowered->memory)},
      static_cast<intptr_t>(lowered->results.size()),
      static_cast<intptr_t>(lowered->inputs.size()),
      lowered->results.data(),
      lowered->inputs.data()};
  onInstruction(&instruction, userData);
  return mlirLogicalResultSuccess();
}
