//===- Grid.h - What all the clusters of a launch share -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_SCHEDULE_GRID_H
#define PTX_LIB_INTERPRETER_SCHEDULE_GRID_H

#include "DeviceState.h"
#include "Observe/Observer.h"

namespace mlir::ptx::interpreter {

inline uint64_t getVolume(const Dim3 &size) {
  return llvm::SaturatingMultiply(uint64_t(size[0]) * size[1],
                                  uint64_t(size[2]));
}

/// The position of the `flat`th element of a box, with x running fastest.
inline Dim3 unflatten(uint64_t flat, const Dim3 &size) {
  return {uint32_t(flat % size[0]), uint32_t(flat / size[0] % size[1]),
          uint32_t(flat / size[0] / size[1])};
}

struct Grid {
  Grid(DeviceState &device, const Program &program,
       const LaunchOptions &options)
      : device(device), program(program), options(options) {}

  /// Runs all the clusters.
  llvm::Expected<Progress> run();

  /// Takes the next cluster that has not started, which will then not be handed
  /// out again. Its position is `unflatten(number, clusters)`.
  std::optional<uint64_t> claimCluster();
  Word getSharedBytes() const {
    return program.staticSharedBytes + options.dynamicSharedBytes;
  }
  /// How many clusters the chip runs at once; at least 1.
  uint64_t getCapacity() const;

  bool isObserved() const { return !observers.empty(); }
  template <typename Method, typename... Arguments>
  void notify(Method method, Arguments &&...arguments) const {
    for (const std::unique_ptr<Observer> &observer : observers)
      ((*observer).*method)(arguments...);
  }

  /// Whatever clusters use to talk to each other, such as an atomic on global
  /// memory, holds this. It costs nothing on one host thread.
  std::unique_lock<std::mutex> lockOrder(bool isNeeded = true) {
    return isNeeded && numThreads > 1 ? std::unique_lock(orderMutex)
                                      : std::unique_lock<std::mutex>();
  }

  DeviceState &device;
  const Program &program;
  const LaunchOptions &options;

  /// The size of the grid in blocks and in clusters, and of a cluster in
  /// blocks.
  Dim3 blocks{}, clusters{}, clusterSize = {1, 1, 1};
  bool hasExplicitClusters = false;
  std::vector<uint8_t> parameters;
  MutableArrayRef<uint8_t> constants;
  /// The address of the memory of `grid.sync()`, or 0.
  Word workspace = 0;

  unsigned numThreads = 1;
  SmallVector<std::unique_ptr<Observer>, 2> observers;

private:
  std::mutex orderMutex;
  std::atomic<uint64_t> nextCluster = 0;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_SCHEDULE_GRID_H
