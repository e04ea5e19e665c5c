//===- InlineAsm.cpp - The fuzz target for inline assembly ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Targets.h"
#include "ptx/Conversion/InlineAsmToPTX/AsmStrings.h"

using namespace mlir;
using namespace mlir::ptx;

static StringRef takeLine(StringRef &input) {
  auto [line, rest] = input.split('\n');
  input = rest;
  return line;
}

static std::optional<StringRef> takeTypes(StringRef &input) {
  StringRef line = takeLine(input);
  return line.empty() ? std::nullopt : std::optional(line);
}

static void check(fuzz::Session &session, StringRef input) {
  AsmRequest request;
  request.constraints = takeLine(input);
  request.resultTypes = takeTypes(input);
  request.operandTypes = takeTypes(input);
  request.text = input;
  auto findings = checkAsm(request, &session.context);
  if (!findings)
    return llvm::consumeError(findings.takeError());
  for (const AsmFinding &finding : *findings)
    session.require(!finding.place || finding.place->getEnd() <= input.size(),
                    "a finding lies within the text", finding.message);
}

static void lower(fuzz::Session &session, StringRef input) {
  InstructionRequest instruction;
  instruction.spelling = takeLine(input);
  instruction.guard = takeLine(input);
  instruction.operands = input;
  auto lowered = lowerInstruction(instruction, &session.context);
  if (!lowered)
    return llvm::consumeError(lowered.takeError());

  AsmRequest request;
  request.text = lowered->text;
  request.constraints = lowered->constraints;
  auto findings = llvm::cantFail(checkAsm(request, &session.context));
  for (const AsmFinding &finding : findings)
    session.require(!finding.isError(), "what is lowered has no error",
                    lowered->text + "\n" + finding.message);
}

void fuzz::fuzzInlineAsm(Session &session, StringRef input) {
  check(session, input);
  lower(session, input);
  session.conclude(true, "the functions on strings");
}
