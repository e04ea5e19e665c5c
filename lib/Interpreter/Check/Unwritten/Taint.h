//===- Taint.h - The bits of a value that nothing wrote -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_TAINT_H
#define PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_TAINT_H

#include "Check/Watching.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::ptx::interpreter::unwritten {

/// A thread at an instruction, in a form that is small and outlasts the launch.
struct Event {
  explicit operator bool() const { return site != 0; }

  /// An index into Sites; 0 for no event.
  uint32_t site = 0;
  /// The number of the thread in its grid.
  uint32_t thread = 0;
};

/// The history of unwritten bits.
struct Label {
  /// The read that brought them into the program, once there has been one.
  Event origin = {};
  /// The latest store of them to global memory.
  Event store = {};
  /// They went through arithmetic, so they are no padding that is only moved.
  bool isComputed = false;
  /// That store wrote nothing else, and not where padding would be.
  bool isStoredAlone = false;
};

struct Taint {
  explicit operator bool() const { return bits != 0; }

  /// The bits of the value that depend on something unwritten.
  Word bits = 0;
  Label label = {};
};

/// An instruction that labels refer to.
struct Site {
  FindingKind kind = FindingKind::Unwritten;
  /// Without a thread.
  Finding::Access access;
  /// What it read, as in Finding.
  std::string variable, location;
  Dim3 blocks{}, threads{};
};

/// The sites of all launches on a device.
class Sites {
public:
  /// Equal sites get the same index, so that repeated launches take no memory.
  uint32_t add(Site site);
  const Site &operator[](Event event) const { return sites[event.site]; }

  /// A finding that tells the label's history after `use`. `sink` is what the
  /// value reaches, as in "a branch".
  Finding explain(const Label &label, const Twine &sink,
                  std::optional<Finding::Access> use) const;

private:
  Finding::Access describe(Event event) const;

  std::vector<Site> sites = {{}};
  llvm::StringMap<uint32_t> indices;
};

/// The number that stands for the thread in an Event.
uint32_t getThreadNumber(const Warp &warp, unsigned lane);

} // namespace mlir::ptx::interpreter::unwritten

#endif // PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_TAINT_H
