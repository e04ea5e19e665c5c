//===- Mbarrier.h - Barriers in shared memory -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_SCHEDULE_MBARRIER_H
#define PTX_LIB_INTERPRETER_SCHEDULE_MBARRIER_H

#include "Program.h"

namespace mlir::ptx::interpreter {

/// The 64 bits of an mbarrier, which are also the state that an arrival gives.
struct Mbarrier {
  static constexpr int64_t maxCount = (1 << 20) - 1;

  static Mbarrier unpack(Word bits);
  Word pack() const;
  int64_t getMaxArrivals() const { return isLayoutV1 ? 511 : maxCount; }
  bool isInRange() const;
  /// As in "1 of 2 arrivals and 64 transactions are pending".
  std::string describeCounts() const;

  int64_t expected, pending, transactions;
  bool phase, isLayoutV1, isValid;
  // Only the layout v1 has these.
  /// Whether the current phase has a report, and whether the last one had.
  bool hasReport = false, hadReport = false;
  /// The conditional phase, which a report holds back, differs from `phase`.
  bool lags = false;
};

/// What one operation does to the counts of an mbarrier.
struct MbarrierUpdate {
  /// Taken from the pending count; negative to add to it.
  int64_t arrivals = 0;
  /// Taken from the expected count.
  int64_t drops = 0;
  int64_t expectedBytes = 0, completedBytes = 0;
  MemoryOrder order = MemoryOrder::Release;
  MemoryScope scope = MemoryScope::Cluster;
  /// A copy has found invalid data.
  bool reports = false;
};

/// What observers see of an operation on an mbarrier.
struct MbarrierEvent {
  enum class Kind : uint8_t {
    Init,
    Invalidate,
    Update,
    PassedWait,
    FailedWait
  };

  Kind kind;
  /// In the space shared::cluster.
  Word address;
  /// The phases differ if an update has completed one.
  Mbarrier before, after;
  /// Of a wait, only the order and the scope count.
  MbarrierUpdate update;
};

/// The shared::cluster address that an operand gives, whether it is generic or
/// shared. Faults for other memory, saying that `subject` must be shared.
std::optional<Word> getSharedAddress(Warp &warp, unsigned lane,
                                     const Operand &operand,
                                     StringRef subject = "an mbarrier");

// These take a shared::cluster address, and give nothing after a fault.
void initializeMbarrier(Warp &warp, unsigned lane, Word address, int64_t count,
                        bool isLayoutV1);
void invalidateMbarrier(Warp &warp, unsigned lane, Word address);
std::optional<Mbarrier> readMbarrier(Warp &warp, unsigned lane, Word address);
/// Completes the phase if nothing is left to wait for. Gives the state before.
std::optional<Mbarrier> updateMbarrier(Warp &warp, unsigned lane, Word address,
                                       const MbarrierUpdate &update);
/// Whether the phase with this parity has completed, once the asynchronous
/// operations that it needs have run.
bool testMbarrier(Warp &warp, LaneMask lanes, Word address, bool parity,
                  MemoryOrder order, MemoryScope scope,
                  bool isConditional = false);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_SCHEDULE_MBARRIER_H
