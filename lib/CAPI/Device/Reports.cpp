//===- Reports.cpp - Faults and findings for C ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reports.h"

#include "mlir/CAPI/Utils.h"

#include <deque>

using namespace mlir;
using namespace mlir::ptx::interpreter;

static MlirStringRef wrapText(StringRef text) { return wrap(text); }

static MlirPTXSourceLine wrapLine(const SourceLine &line) {
  return {wrapText(line.file), line.line, line.column};
}

namespace {
/// Owns the arrays that events point to. Their strings stay where they are.
class EventStorage {
public:
  MlirPTXEvent add(StringRef message, const std::optional<ThreadId> &id,
                   ArrayRef<StackFrame> stack) {
    std::vector<MlirPTXStackFrame> &frames = stacks.emplace_back();
    for (const StackFrame &frame : stack) {
      std::vector<MlirPTXSourceLine> &source = sources.emplace_back();
      llvm::append_range(source, llvm::map_range(frame.source, wrapLine));
      frames.push_back({wrapText(frame.function), wrapText(frame.instruction),
                        wrapLine(frame.place), intptr_t(source.size()),
                        source.data()});
    }
    auto [block, thread] = id.value_or(ThreadId{});
    return {wrap(message),
            id.has_value(),
            {block[0], block[1], block[2]},
            {thread[0], thread[1], thread[2]},
            intptr_t(frames.size()),
            frames.data()};
  }

private:
  std::deque<std::vector<MlirPTXStackFrame>> stacks;
  std::deque<std::vector<MlirPTXSourceLine>> sources;
};

struct StoredFault {
  explicit StoredFault(Fault taken)
      : fault(std::move(taken)),
        event(storage.add(fault.message, fault.thread, fault.stack)) {}

  Fault fault;
  EventStorage storage;
  MlirPTXEvent event;
};
} // namespace

DEFINE_C_API_PTR_METHODS(MlirPTXFault, StoredFault)

MlirPTXFault wrapFault(llvm::Error error) {
  return wrap(error ? new StoredFault(takeFault(std::move(error))) : nullptr);
}

MlirPTXFaultKind mlirPTXFaultGetKind(MlirPTXFault fault) {
  static_assert(int(Fault::Kind::IllegalAddress) ==
                        MlirPTXFaultIllegalAddress &&
                    int(Fault::Kind::Cancelled) == MlirPTXFaultCancelled,
                "the two enumerations have one order");
  return static_cast<MlirPTXFaultKind>(unwrap(fault)->fault.kind);
}

MlirPTXEvent mlirPTXFaultGetEvent(MlirPTXFault fault) {
  return unwrap(fault)->event;
}

void mlirPTXFaultPrint(MlirPTXFault fault, MlirStringCallback callback,
                       void *userData) {
  mlir::detail::CallbackOstream os(callback, userData);
  printFault(os, unwrap(fault)->fault);
}

void mlirPTXFaultDestroy(MlirPTXFault fault) { delete unwrap(fault); }

MlirPTXFault mlirPTXCheckerCreate(MlirStringRef kinds,
                                  MlirStringRef suppressions,
                                  MlirPTXChecker *checker) {
  CheckOptions options;
  if (llvm::Error error =
          options.chooseKinds(kinds.length == 0 ? "all" : unwrap(kinds)))
    return wrapFault(std::move(error));
  llvm::Error error = options.addSuppressions(unwrap(suppressions));
  if (!error)
    *checker = wrap(new std::shared_ptr<Checker>(
        std::make_shared<Checker>(std::move(options))));
  return wrapFault(std::move(error));
}

void mlirPTXCheckerForEachFinding(MlirPTXChecker checker,
                                  MlirPTXFindingCallback callback,
                                  void *userData) {
  for (const Finding &finding : (*unwrap(checker))->getFindings()) {
    EventStorage storage;
    SmallVector<MlirPTXEvent> accesses;
    for (const Finding::Access &access : finding.accesses)
      accesses.push_back(
          storage.add(access.action, access.thread, access.stack));
    std::string report;
    llvm::raw_string_ostream os(report);
    printFinding(os, finding);
    MlirPTXFinding wrapped = {wrap(getName(finding.kind)),
                              finding.getSeverity() == Severity::Error,
                              wrapText(finding.message),
                              wrapText(finding.variable),
                              wrapText(finding.location),
                              wrapText(finding.advice),
                              intptr_t(accesses.size()),
                              accesses.data(),
                              wrapText(report)};
    callback(&wrapped, userData);
  }
}

void mlirPTXCheckerDestroy(MlirPTXChecker checker) { delete unwrap(checker); }
