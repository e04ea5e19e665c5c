//===- SpinDetector.h - Proves that a cluster loops for ever --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_SCHEDULE_SPINDETECTOR_H
#define PTX_LIB_INTERPRETER_SCHEDULE_SPINDETECTOR_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"

namespace mlir::ptx::interpreter {

class Cluster;

/// Finds the cluster in the same state twice with no event between. It looks
/// only now and then, as hashing the registers is slow.
class SpinDetector {
public:
  /// Called after each round of the cluster's warps, with the count of all the
  /// events that it could have seen.
  bool isSpinning(const Cluster &cluster, uint64_t events);

private:
  uint64_t lastEvents = 0;
  unsigned quietRounds = 0;
  bool isProven = false;
  llvm::DenseSet<llvm::hash_code> states;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_SCHEDULE_SPINDETECTOR_H
