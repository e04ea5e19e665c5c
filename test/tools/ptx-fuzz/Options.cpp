//===- Options.cpp - The fuzzer of flags and small files ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "NumPy.h"
#include "Targets.h"
#include "ptx/Interpreter/Check.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::interpreter;
using fuzz::Session;

static bool isAccepted(Session &session, llvm::Error error) {
  if (!error)
    return true;
  session.require(!toString(std::move(error)).empty(),
                  "an error gives a reason");
  return false;
}

static void tryNumPy(Session &session, StringRef file) {
  execution::ArrayType array, again;
  if (!isAccepted(session, readNumPyHeader(file).moveInto(array)))
    return;
  session.require(array.getBytes() < file.size(), "an array is in its file");
  std::string written =
      makeNumPyHeader(array) + file.take_back(array.getBytes()).str();
  session.require(
      isAccepted(session, readNumPyHeader(written).moveInto(again)) &&
          again.shape == array.shape,
      "a written array is read with its shape", written);
}

static void tryArgument(Session &session, StringRef text) {
  // That would open any file that the fuzzer names.
  if (text.contains("buf"))
    return;
  llvm::Expected<KernelArgument> argument = KernelArgument::parse(text);
  if (!isAccepted(session, argument.takeError()))
    return;
  Device device;
  isAccepted(session, argument->bind(device).takeError());
  (void)argument->getOutput();
}

static void tryTensorMap(Session &session, StringRef bytes) {
  TensorMap map;
  if (isAccepted(
          session,
          TensorMap::decode(llvm::arrayRefFromStringRef(bytes)).moveInto(map)))
    session.require(isAccepted(session, map.encode().takeError()),
                    "a valid tensor map can be encoded");
}

/// The first line may be a finding in JSON, which the others may suppress.
static void tryChecker(Session &session, StringRef input) {
  auto [first, rest] = input.split('\n');
  CheckOptions options;
  isAccepted(session, options.chooseKinds(first));
  isAccepted(session, options.addSuppressions(rest));
  Finding finding;
  if (!isAccepted(session, llvm::json::parse<Finding>(first).moveInto(finding)))
    return;
  printFinding(llvm::nulls(), finding);
  Checker checker(options);
  checker.add(finding);
  checker.printJSON(llvm::nulls());
  CheckSummary summary = checker.getSummary();
  session.require(summary.errors + summary.warnings + summary.suppressed == 1,
                  "a finding is counted once");
}

void fuzz::fuzzOptions(Session &session, StringRef input) {
  for (auto tryParser : {tryNumPy, tryArgument, tryTensorMap, tryChecker})
    tryParser(session, input);
}
