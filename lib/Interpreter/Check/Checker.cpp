//===- Checker.cpp - Chooses and collects findings ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wording.h"
#include "ptx/Interpreter/Check.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <mutex>

namespace mlir::ptx::interpreter {

namespace {
struct KindInfo {
  StringLiteral name;
  Severity severity;
};
} // namespace

constexpr KindInfo kindInfos[] = {
#define PTX_FINDING_KIND(ENUMERATOR, NAME, SEVERITY) {NAME, Severity::SEVERITY},
#include "ptx/Interpreter/FindingKinds.def"
};

StringRef getName(FindingKind kind) { return kindInfos[unsigned(kind)].name; }

Severity getSeverity(FindingKind kind) {
  return kindInfos[unsigned(kind)].severity;
}

std::optional<FindingKind> lookupFindingKind(StringRef name) {
  for (auto [number, info] : llvm::enumerate(kindInfos))
    if (info.name == name)
      return FindingKind(number);
  return std::nullopt;
}

static std::string describeUnknownKind(StringRef name) {
  auto names = llvm::map_range(
      kindInfos, [](const KindInfo &info) { return StringRef(info.name); });
  return llvm::formatv("'{0}' is no kind of finding; the kinds are {1}", name,
                       llvm::join(names, ", "));
}

llvm::Error CheckOptions::chooseKinds(StringRef list) {
  decltype(kinds) chosen;
  if (list.ltrim().starts_with("no-"))
    chosen.set();
  for (StringRef name : llvm::split(list, ',')) {
    name = name.trim();
    bool isWanted = !name.consume_front("no-"), isKnown = false;
    for (auto [number, info] : llvm::enumerate(kindInfos)) {
      if (name == info.name || name == "all" ||
          name == (info.severity == Severity::Error ? "errors" : "warnings")) {
        chosen[number] = isWanted;
        isKnown = true;
      }
    }
    if (!isKnown)
      return makeError(Fault::Kind::InvalidValue, describeUnknownKind(name));
  }
  kinds = chosen;
  return llvm::Error::success();
}

llvm::Error CheckOptions::addSuppressions(StringRef text) {
  std::vector<Suppression> added;
  unsigned number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    line = line.trim();
    if (line.empty() || line.starts_with("#"))
      continue;
    auto refuse = [&](const Twine &message) {
      return makeError(Fault::Kind::InvalidValue,
                       "line " + Twine(number) + ": " + message);
    };
    auto [name, pattern] = line.split(':');
    name = name.trim();
    if (pattern.empty())
      return refuse("expected KIND:PATTERN, as in 'race:my_kernel'");
    std::optional<FindingKind> kind = lookupFindingKind(name);
    if (!kind && name != "*")
      return refuse(describeUnknownKind(name));
    added.push_back({kind, pattern.trim().str()});
  }
  llvm::append_range(suppressions, added);
  return llvm::Error::success();
}

/// Names of C++ are full of brackets, so a glob or a regular expression would
/// need them escaped.
static bool containsPattern(StringRef text, StringRef pattern) {
  if (text.empty())
    return false;
  bool isAtStart = pattern.consume_front("^");
  bool isAtEnd = pattern.consume_back("$");
  SmallVector<StringRef> parts;
  pattern.split(parts, '*');
  if (isAtStart && isAtEnd && parts.size() == 1)
    return text == pattern;
  if (isAtEnd && !text.consume_back(parts.pop_back_val()))
    return false;
  for (StringRef part : parts) {
    size_t at = text.find(part);
    if (at == StringRef::npos || (std::exchange(isAtStart, false) && at != 0))
      return false;
    text = text.drop_front(at + part.size());
  }
  return true;
}

bool Suppression::matches(const Finding &finding) const {
  if (kind && kind != finding.kind)
    return false;
  auto matchesLine = [&](const SourceLine &line) {
    return containsPattern(line.file, pattern) ||
           containsPattern(SourceLine{line.file, line.line}.str(), pattern);
  };
  for (const Finding::Access &access : finding.accesses)
    for (const StackFrame &frame : access.stack)
      if (containsPattern(frame.function, pattern) ||
          containsPattern(demangleName(frame.function), pattern) ||
          matchesLine(frame.place) || llvm::any_of(frame.source, matchesLine))
        return true;
  return containsPattern(finding.variable, pattern);
}

std::string CheckSummary::str() const {
  auto count = [](uint64_t number, StringRef noun) {
    return llvm::formatv("{0} {1}{2}", number, noun, number == 1 ? "" : "s")
        .str();
  };
  std::string text =
      count(errors, "error") + " and " + count(warnings, "warning");
  return suppressed ? text + "; " + std::to_string(suppressed) + " suppressed"
                    : text;
}

struct Checker::State {
  CheckOptions options;
  std::mutex mutex;
  llvm::StringSet<> keys;
  std::vector<Finding> findings;
  CheckSummary summary;
};

Checker::Checker(CheckOptions options) : state(std::make_unique<State>()) {
  state->options = std::move(options);
}

Checker::~Checker() = default;

const CheckOptions &Checker::getOptions() const { return state->options; }

std::vector<Finding> Checker::getFindings() const {
  std::lock_guard lock(state->mutex);
  return state->findings;
}

CheckSummary Checker::getSummary() const {
  std::lock_guard lock(state->mutex);
  return state->summary;
}

/// The copies that unrolling and templates make of a line count as one place.
static std::string getPlace(const Finding::Access &access) {
  std::string place;
  for (const StackFrame &frame : access.stack)
    place += (frame.source.empty() ? frame.function + " " + frame.place.str() +
                                         " " + frame.instruction
                                   : formatInlined(frame.source)) +
             "\n";
  return place;
}

static std::string getKey(const Finding &finding) {
  auto places =
      llvm::map_to_vector(ArrayRef(finding.accesses).take_front(2), getPlace);
  llvm::sort(places);
  return getName(finding.kind).str() + "\n" + llvm::join(places, "\n");
}

void Checker::add(Finding finding) {
  const CheckOptions &options = state->options;
  std::unique_lock lock(state->mutex);
  if (!options.wants(finding.kind) ||
      !state->keys.insert(getKey(finding)).second)
    return;
  if (llvm::any_of(options.suppressions, [&](const Suppression &suppression) {
        return suppression.matches(finding);
      })) {
    ++state->summary.suppressed;
    return;
  }
  ++(finding.getSeverity() == Severity::Error ? state->summary.errors
                                              : state->summary.warnings);
  state->findings.push_back(finding);
  lock.unlock();
  if (options.onFinding)
    options.onFinding(finding);
}

void Checker::printJSON(raw_ostream &os) const {
  std::lock_guard lock(state->mutex);
  const CheckSummary &summary = state->summary;
  os << llvm::formatv("{0:2}\n",
                      llvm::json::Value(llvm::json::Object{
                          {"errors", summary.errors},
                          {"warnings", summary.warnings},
                          {"suppressed", summary.suppressed},
                          {"findings", llvm::json::Array(state->findings)}}));
}

} // namespace mlir::ptx::interpreter
