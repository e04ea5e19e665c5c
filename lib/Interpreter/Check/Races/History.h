//===- History.h - Checks accesses against earlier ones -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_HISTORY_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_HISTORY_H

#include "Check/Races/Judge.h"
#include "Check/Races/Reports.h"

namespace mlir::ptx::interpreter::races {

/// The lanes of an access to one piece of memory.
struct ShadowedAccess {
  const AccessEvent &event;
  LaneMask lanes;
  Shadow &shadow;
  /// The address of the first byte of the shadow.
  Word base;
  /// If one thread made the access, whose lanes are only its parts.
  std::optional<unsigned> thread;
  /// The program goes on to use the value that this strong access reads.
  bool observes;
  /// Null unless the access is the `st` that this warp is at.
  const Warp *storingWarp;
};

/// Compares each access with those that its cells hold, and adds it to them.
class History {
public:
  explicit History(Reports &reports) : reports(reports) {}

  /// Judgements hold from one call to the next unless this comes between.
  void forgetJudgements() { ++judgement; }
  /// `index` is that of `judge.current`.
  void add(const ShadowedAccess &access, uint32_t index, const Judge &judge);
  /// Reports the hazards of freeing a range, and then forgets its history.
  void erase(Shadow &shadow, Word begin, Word end, const Judge &judge);

  /// Whether a write is a hazard may depend on the value that it stores, which
  /// memory holds only when its instruction or operation has ended.
  bool awaitsValues() const { return !suspects.empty(); }
  void compareValues();

  EventTable events;

private:
  class Visit;

  struct Suspect {
    Conflict conflict;
    uint32_t event;
    const uint8_t *bytes;
    SmallVector<uint8_t, 16> oldBytes;
  };

  Reports &reports;
  uint32_t judgement = 1;
  std::vector<Suspect> suspects;
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_HISTORY_H
