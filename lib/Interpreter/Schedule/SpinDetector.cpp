//===- SpinDetector.cpp - Proves that a cluster loops for ever ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"
#include "llvm/Support/xxhash.h"

namespace mlir::ptx::interpreter {

static llvm::hash_code hashState(const Cluster &cluster) {
  llvm::hash_code state(0);
  for (const ThreadBlock &block : cluster.blocks)
    for (const Warp &warp : block.warps)
      state = llvm::hash_combine(
          state,
          llvm::xxh3_64bits(
              {warp.registers.data(), warp.registers.getNumBytes()}),
          llvm::hash_combine_range(warp.pcs), warp.live, warp.atCollective,
          warp.atBarrier, warp.yielded, warp.divergedSlices);
  return state;
}

bool SpinDetector::isSpinning(const Cluster &cluster, uint64_t events) {
  if (std::exchange(lastEvents, events) != events) {
    quietRounds = 0;
    isProven = false;
  }
  unsigned phase = ++quietRounds % 4096;
  // States are hashed in two windows: a short, early one for the usual loops,
  // which repeat at once, and a longer one for the others.
  if ((phase < 8 || phase >= 12) && (phase < 64 || phase >= 128))
    states.clear();
  else if (!isProven)
    isProven = !states.insert(hashState(cluster)).second;
  return isProven;
}

} // namespace mlir::ptx::interpreter
