//===- Check.h - Finds races and other hazards ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_CHECK_H
#define PTX_INTERPRETER_CHECK_H

#include "ptx/Interpreter/Fault.h"

#include <bitset>
#include <memory>

namespace llvm::json {
class Path;
class Value;
} // namespace llvm::json

namespace mlir::ptx::interpreter {

/// docs/checking.md describes each kind.
enum class FindingKind : uint8_t {
#define PTX_FINDING_KIND(ENUMERATOR, NAME, SEVERITY) ENUMERATOR,
#include "ptx/Interpreter/FindingKinds.def"
};

constexpr unsigned numFindingKinds = 0
// NOLINTNEXTLINE(bugprone-macro-parentheses): each kind is a term of the sum.
#define PTX_FINDING_KIND(ENUMERATOR, NAME, SEVERITY) +1
#include "ptx/Interpreter/FindingKinds.def"
    ;

/// A warning is about a rule of the manual that hardware is known to forgive.
enum class Severity : uint8_t { Warning, Error };

/// The name in reports, flags and suppressions, such as "proxy-fence".
StringRef getName(FindingKind kind);
std::optional<FindingKind> lookupFindingKind(StringRef name);
Severity getSeverity(FindingKind kind);

/// A hazard that the checker has seen. The run goes on after it.
struct Finding {
  /// Something that a thread or the host did, which is part of the hazard.
  struct Access {
    /// As in "write of 4 bytes".
    std::string action;
    std::optional<ThreadId> thread;
    /// The instruction first, and then the calls that led to it.
    std::vector<StackFrame> stack;
  };

  Severity getSeverity() const { return interpreter::getSeverity(kind); }

  FindingKind kind = FindingKind::Race;
  /// What happened, as in "data race in shared memory".
  std::string message;
  /// The name of the variable, or empty if the memory has none.
  std::string variable;
  /// As in "byte 16 of the shared variable 'tile'"; may be empty.
  std::string location;
  /// The access that revealed the hazard comes first.
  std::vector<Access> accesses;
  /// What would mend it, such as the missing synchronisation; may be empty.
  std::string advice;
};

/// Hides each finding in which the pattern occurs in a function, a file, a
/// `file:line` or the variable. In a pattern, `*` stands for any text, and `^`
/// and `$` for the start and the end.
struct Suppression {
  bool matches(const Finding &finding) const;

  /// Without one, it applies to all kinds.
  std::optional<FindingKind> kind;
  std::string pattern;
};

struct CheckOptions {
  bool wants(FindingKind kind) const { return kinds[unsigned(kind)]; }
  /// Takes names with commas between them, such as "race,overrun". "errors",
  /// "warnings" and "all" stand for several, and "no-" before a name takes it
  /// out. A list that starts with "no-" starts from all kinds.
  llvm::Error chooseKinds(StringRef list);
  /// Takes the text of a file with lines such as "race:my_kernel" or
  /// "*:legacy.cuh". `#` starts a comment line.
  llvm::Error addSuppressions(StringRef text);

  std::bitset<numFindingKinds> kinds = std::bitset<numFindingKinds>().set();
  std::vector<Suppression> suppressions;
  /// Gets each finding as it is made. It must not call the device.
  std::function<void(const Finding &)> onFinding;
};

struct CheckSummary {
  /// As in "2 errors and 1 warning; 3 suppressed".
  std::string str() const;

  uint64_t errors = 0, warnings = 0, suppressed = 0;
};

/// Collects the findings of the devices and launches whose options name it, one
/// for each kind and pair of places. Several threads may use it at once.
class Checker {
public:
  explicit Checker(CheckOptions options = {});
  ~Checker();

  const CheckOptions &getOptions() const;
  /// The findings that are not suppressed, oldest first.
  std::vector<Finding> getFindings() const;
  CheckSummary getSummary() const;
  /// Drops the finding if its kind is not wanted, or if it is known already.
  void add(Finding finding);

  /// Prints an object with the findings and the summary.
  void printJSON(raw_ostream &os) const;

private:
  struct State;
  std::unique_ptr<State> state;
};

/// Prints a report of several lines, which ends with a line feed.
void printFinding(raw_ostream &os, const Finding &finding);
llvm::json::Value toJSON(const Finding &finding);
bool fromJSON(const llvm::json::Value &value, Finding &finding,
              llvm::json::Path path);

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_CHECK_H
