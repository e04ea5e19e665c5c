//===- Reports.cpp - Faults, findings and profiles as data ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include "ptx/Interpreter/Check.h"
#include "ptx/Interpreter/Profile.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;
using namespace mlir::ptx::interpreter;

static nb::bytes print(function_ref<void(raw_ostream &)> printer) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printer(os);
  return toBytes(text);
}

static nb::tuple describe(const SourceLine &line) {
  return nb::make_tuple(toBytes(line.file), line.line, line.column);
}

static nb::list describe(ArrayRef<StackFrame> stack) {
  nb::list frames;
  for (const StackFrame &frame : stack) {
    nb::list source;
    for (const SourceLine &line : frame.source)
      source.append(describe(line));
    frames.append(nb::make_tuple(frame.function, toBytes(frame.instruction),
                                 describe(frame.place), source));
  }
  return frames;
}

static nb::object describe(const std::optional<ThreadId> &id) {
  return id ? nb::object(nb::make_tuple(id->block, id->thread)) : nb::none();
}

static const char *getKindName(Fault::Kind kind) {
  switch (kind) {
  case Fault::Kind::InvalidValue:
    return "invalid-value";
  case Fault::Kind::OutOfMemory:
    return "out-of-memory";
  case Fault::Kind::NotFound:
    return "not-found";
  case Fault::Kind::Unsupported:
    return "unsupported";
  case Fault::Kind::InvalidLaunch:
    return "invalid-launch";
  case Fault::Kind::InvalidClusterSize:
    return "invalid-cluster-size";
  case Fault::Kind::CooperativeLaunchTooLarge:
    return "cooperative-launch-too-large";
  case Fault::Kind::IllegalAddress:
    return "illegal-address";
  case Fault::Kind::MisalignedAddress:
    return "misaligned-address";
  case Fault::Kind::IllegalInstruction:
    return "illegal-instruction";
  case Fault::Kind::StackOverflow:
    return "stack-overflow";
  case Fault::Kind::Trap:
    return "trap";
  case Fault::Kind::Assertion:
    return "assertion";
  case Fault::Kind::Deadlock:
    return "deadlock";
  case Fault::Kind::StepLimit:
    return "step-limit";
  case Fault::Kind::Cancelled:
    return "cancelled";
  }
  llvm_unreachable("unknown kind of fault");
}

void python::checkFault(llvm::Error error, const char *exception) {
  if (!error)
    return;
  Fault fault = takeFault(std::move(error));
  nb::list notes;
  for (const Fault::Note &note : fault.notes)
    notes.append(nb::make_tuple(toBytes(note.message), describe(note.stack)));
  nb::tuple facts = nb::make_tuple(
      exception, getKindName(fault.kind), toBytes(fault.getSummary()),
      describe(fault.thread), describe(fault.stack), notes);
  nb::object made;
  callPython([&] {
    made = nb::module_::import_("mlir_ptx._reports").attr("make_fault")(*facts);
  });
  raiseObject(made);
}

static std::shared_ptr<Checker>
createChecker(const std::optional<std::string> &kinds,
              const std::string &suppressions) {
  CheckOptions options;
  llvm::Error error = llvm::joinErrors(kinds ? options.chooseKinds(*kinds)
                                             : llvm::Error::success(),
                                       options.addSuppressions(suppressions));
  if (error)
    throw nb::value_error(toString(std::move(error)).c_str());
  return std::make_shared<Checker>(std::move(options));
}

static nb::list getFindings(const Checker &checker) {
  nb::list findings;
  for (const Finding &finding : checker.getFindings()) {
    nb::list accesses;
    for (const Finding::Access &access : finding.accesses)
      accesses.append(nb::make_tuple(toBytes(access.action),
                                     describe(access.thread),
                                     describe(access.stack)));
    findings.append(nb::make_tuple(
        getName(finding.kind).str(), finding.getSeverity() == Severity::Error,
        accesses,
        std::vector{
            toBytes(finding.message), toBytes(finding.variable),
            toBytes(finding.location), toBytes(finding.advice),
            print([&](raw_ostream &os) { printFinding(os, finding); })}));
  }
  return findings;
}

static auto getLines(const Profile &profile) {
  std::vector<std::tuple<nb::bytes, unsigned, std::array<uint64_t, 7>>> lines;
  lines.reserve(profile.lines.size());
  for (const auto &[line, own] : profile.lines)
    lines.emplace_back(toBytes(line.first), line.second,
                       std::array{own.warpInstructions, own.threadInstructions,
                                  own.divergentBranches, own.globalRequests,
                                  own.globalSectors, own.sharedRequests,
                                  own.bankConflicts});
  return lines;
}

void python::bindReports(nb::module_ &native) {
  nb::class_<Profile>(native, "Profile")
      .def(nb::init<>())
      .def("lines", getLines)
      .def("table", [](const Profile &self) {
        return print([&](raw_ostream &os) { self.print(os); });
      });
  nb::class_<Checker>(native, "Checker")
      .def_static("create", createChecker, nb::arg().none(), nb::arg())
      .def("findings", getFindings)
      .def("summary",
           [](const Checker &self) { return self.getSummary().str(); })
      .def("json", [](const Checker &self) {
        return print([&](raw_ostream &os) { self.printJSON(os); });
      });
}
