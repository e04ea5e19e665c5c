//===- Assembler.cpp - Asking ptxas about probes --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Assembler.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::conformance;

Batch::Batch(ArrayRef<const Probe *> probes, bool separate)
    : size(probes.size()) {
  const ISA::Platform &platform = probes.front()->platform;
  ISA::Version version = platform.version.value_or(ISA::Version::latest());
  llvm::raw_string_ostream os(text);
  os << ".version " << version.str() << "\n.target " << platform.target->name
     << (platform.independentTextures ? ", texmode_independent" : "") << '\n';
  if (!checkFeature(ISA::Feature::AddressSizeDirective, platform))
    os << ".address_size 64\n";

  std::vector<std::string> local, global;
  for (const Probe *probe : probes)
    probe->addDeclarations(local, global);
  os << llvm::join(global, " ") << '\n';
  if (!separate)
    os << ".entry k { " << llvm::join(local, " ") << '\n';
  firstLine = StringRef(text).count('\n') + 1;
  for (auto [index, probe] : llvm::enumerate(probes)) {
    if (separate) {
      local.clear();
      probe->addDeclarations(local, global);
      os << ".entry k" << index << " { " << llvm::join(local, " ") << ' ';
    }
    os << probe->getText() << (separate ? " }\n" : "\n");
  }
  os << (separate ? "" : "}\n");
}

std::optional<size_t> Batch::getProbeAt(unsigned line) const {
  if (line < firstLine || line - firstLine >= size)
    return std::nullopt;
  return line - firstLine;
}

/// The module's own target, or the oldest that ptxas still compiles for.
static std::string getArchitecture(const ISA::Target &target, bool real) {
  std::string name = real ? "-arch=sm_" : "-arch=compute_";
  name += std::to_string(std::max(target.number, 75u));
  return target.suffix ? name + target.suffix : name;
}

namespace {
class Inquiry {
public:
  Inquiry(StringRef ptxas, ArrayRef<const Probe *> probes)
      : verdicts(probes.size()), ptxas(ptxas), probes(probes) {}

  /// Gives a complaint to each of these probes that ptxas has one about.
  llvm::Error judge(std::vector<size_t> open, bool generateCode);

  Verdicts verdicts;

private:
  StringRef ptxas;
  ArrayRef<const Probe *> probes;
};
} // namespace

llvm::Expected<std::string> conformance::runPtxas(StringRef ptxas,
                                                  StringRef text,
                                                  const ISA::Target &target,
                                                  bool generateCode) {
  SmallString<128> input, log;
  for (auto [path, suffix] : {std::pair(&input, "ptx"), std::pair(&log, "log")})
    if (std::error_code error =
            llvm::sys::fs::createTemporaryFile("probe", suffix, *path))
      return llvm::errorCodeToError(error);
  llvm::FileRemover removeInput(input), removeLog(log);
  std::error_code error;
  llvm::raw_fd_ostream(input, error) << text;
  if (error)
    return llvm::errorCodeToError(error);

  std::string architecture = getArchitecture(target, generateCode);
  // Some inputs make ptxas loop and eat memory. The shell sets the limits, as
  // LLVM's own time limit is one alarm that all threads would share.
  StringRef shell = "/bin/sh";
  StringRef limited = R"(ulimit -t 60; ulimit -v 1500000; exec "$0" "$@")";
  std::string why;
  bool couldNotStart = false;
  int status = llvm::sys::ExecuteAndWait(
      shell,
      {shell, "-c", limited, ptxas, architecture, "-w", input, "-o",
       "/dev/null"},
      std::nullopt, {StringRef(), StringRef(log), StringRef(log)}, 0, 0, &why,
      &couldNotStart);
  if (couldNotStart)
    return llvm::createStringError("cannot run '" + ptxas + "': " + why);
  if (status == 0)
    return "";
  auto buffer = llvm::MemoryBuffer::getFile(log);
  std::string errors;
  if (status > 0 && buffer)
    for (StringRef line : llvm::split((*buffer)->getBuffer(), '\n'))
      if (line.contains(" error ") || line.contains(" fatal "))
        errors += (line + "\n").str();
  return errors.empty() ? "ptxas crashed or ran out of time or memory" : errors;
}

/// The line of "FILE, line 7; error : TEXT" or "... on line '7' ...", or 0.
static unsigned getLine(StringRef message) {
  unsigned line = 0;
  for (StringRef marker : {", line ", " on line '"})
    if (!message.split(marker).second.consumeInteger(10, line))
      break;
  return line;
}

llvm::Error Inquiry::judge(std::vector<size_t> open, bool generateCode) {
  // Errors of one phase hide those of the next, so go on until it is quiet.
  while (!open.empty()) {
    SmallVector<const Probe *> asked(
        llvm::map_range(open, [&](size_t index) { return probes[index]; }));
    Batch batch(asked, generateCode);
    llvm::Expected<std::string> log = runPtxas(
        ptxas, batch.text, *probes.front()->platform.target, generateCode);
    if (!log)
      return log.takeError();
    if (log->empty())
      break;

    auto getComplaint = [](StringRef message) {
      return message.substr(message.find(": ") + 1).trim().str();
    };
    size_t firstUnread = open.front();
    for (StringRef message : llvm::split(*log, '\n')) {
      std::optional<size_t> at = batch.getProbeAt(getLine(message));
      if (!at)
        continue;
      if (verdicts[open[*at]].empty())
        verdicts[open[*at]] = getComplaint(message);
      firstUnread = open[(*at + 1) % open.size()];
    }
    size_t before = open.size();
    llvm::erase_if(open,
                   [&](size_t index) { return !verdicts[index].empty(); });
    if (open.size() < before) {
      // A syntax error ends the run, so start the next with what it left
      // unread.
      std::rotate(open.begin(), llvm::find(open, firstUnread), open.end());
      continue;
    }

    // The message names no probe: find the culprit by halving.
    if (open.size() == 1) {
      verdicts[open.front()] = getComplaint(StringRef(*log).split('\n').first);
      break;
    }
    auto middle = open.begin() + static_cast<ptrdiff_t>(open.size() / 2);
    if (llvm::Error error = judge({open.begin(), middle}, generateCode))
      return error;
    open.erase(open.begin(), middle);
  }
  return llvm::Error::success();
}

llvm::Expected<Verdicts> conformance::askPtxas(StringRef ptxas,
                                               ArrayRef<const Probe *> probes,
                                               bool generateCode) {
  Inquiry inquiry(ptxas, probes);
  for (bool generates : {false, true}) {
    std::vector<size_t> open;
    for (auto [index, verdict] : llvm::enumerate(inquiry.verdicts))
      if (verdict.empty() && (generateCode || !generates))
        open.push_back(index);
    if (llvm::Error error = inquiry.judge(open, generates))
      return error;
  }
  return inquiry.verdicts;
}
