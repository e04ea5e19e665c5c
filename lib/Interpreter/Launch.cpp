//===- Launch.cpp - Checks a launch against kernel and chip ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/DeviceCheck.h"
#include "Schedule/Grid.h"
#include "Wording.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

namespace mlir::ptx::interpreter {

using llvm::formatv;

llvm::Error refuseLaunch(const Program &program, const Twine &message,
                         Fault::Kind kind) {
  Fault fault(kind, message);
  fault.stack = {program.describe(0)};
  return makeError(std::move(fault));
}

static bool isWithin(const Dim3 &index, const Dim3 &size) {
  return std::equal(index.begin(), index.end(), size.begin(), std::less<>());
}

static llvm::Error checkBlock(const Grid &grid) {
  const KernelInfo &kernel = grid.program.info;
  const LaunchOptions &options = grid.options;
  const Chip &chip = grid.device.options.chip;
  auto refuse = [&](const Twine &rule) {
    return refuseLaunch(grid.program,
                        rule + "; found " + formatDim3(options.block));
  };
  if (uint64_t threads = getVolume(options.block);
      threads == 0 || threads > kernel.maxThreads)
    return refuse("a block of this kernel has from 1 to " +
                  Twine(kernel.maxThreads) + " threads");
  if (options.block[2] > 64)
    return refuse("a block has at most 64 threads along z");
  if (kernel.requiredBlock && *kernel.requiredBlock != options.block)
    return refuse("'.reqntid' asks for a block of " +
                  formatDim3(*kernel.requiredBlock));
  if (llvm::SaturatingAdd(kernel.staticSharedBytes,
                          options.dynamicSharedBytes) >
      chip.maxSharedBytesPerBlock)
    return refuseLaunch(
        grid.program,
        formatv("a block of sm_{0} has at most {1} bytes of shared memory; "
                "found {2} static and {3} dynamic",
                chip.number, chip.maxSharedBytesPerBlock,
                kernel.staticSharedBytes, options.dynamicSharedBytes));
  return llvm::Error::success();
}

static llvm::Error chooseClusterSize(Grid &grid) {
  const KernelInfo &kernel = grid.program.info;
  const Chip &chip = grid.device.options.chip;
  auto refuse = [&](const Twine &message) {
    return refuseLaunch(grid.program, message, Fault::Kind::InvalidClusterSize);
  };
  std::optional<Dim3> size =
      grid.options.cluster ? grid.options.cluster : kernel.requiredCluster;
  if (!size)
    return kernel.needsCluster
               ? refuse("'.explicitcluster' asks for a cluster size")
               : llvm::Error::success();

  std::string found = "; found " + formatDim3(*size);
  if (kernel.requiredCluster && size != kernel.requiredCluster)
    return refuse("'.reqnctapercluster' asks for a cluster of " +
                  formatDim3(*kernel.requiredCluster) + found);
  uint64_t limit = std::min<uint64_t>(
      chip.maxClusterSize, kernel.maxClusterSize.value_or(UINT64_MAX));
  if (getVolume(*size) == 0 || getVolume(*size) > limit)
    return refuse(formatv("on sm_{0}, a cluster of this kernel has from 1 to "
                          "{1} blocks{2}",
                          chip.number, limit, found));
  grid.clusterSize = *size;
  grid.hasExplicitClusters = true;
  return llvm::Error::success();
}

static llvm::Error layOutGrid(Grid &grid) {
  const Program &program = grid.program;
  const Dim3 &given = grid.options.grid;
  for (unsigned axis = 0; axis < 3; ++axis) {
    uint64_t size = grid.clusterSize[axis];
    uint64_t blocks =
        given[axis] * (program.info.gridCountsClusters ? size : 1);
    if (blocks == 0 || blocks >= (axis == 0 ? 1U << 31 : 1U << 16))
      return refuseLaunch(program, "a grid has from (1,1,1) to "
                                   "(2147483647,65535,65535) blocks; found " +
                                       formatDim3(given));
    if (blocks % size != 0)
      return refuseLaunch(program,
                          "the grid " + formatDim3(given) +
                              " is no multiple of the cluster " +
                              formatDim3(grid.clusterSize),
                          Fault::Kind::InvalidClusterSize);
    grid.blocks[axis] = blocks;
    grid.clusters[axis] = blocks / size;
  }
  if (grid.options.isCooperative &&
      getVolume(grid.clusters) > grid.getCapacity())
    return refuseLaunch(
        program,
        formatv("a cooperative launch of this kernel has at most {0} blocks on "
                "sm_{1}; found {2}",
                grid.getCapacity() * getVolume(grid.clusterSize),
                grid.device.options.chip.number, formatDim3(grid.blocks)),
        Fault::Kind::CooperativeLaunchTooLarge);
  return llvm::Error::success();
}

static llvm::Error addObservers(Grid &grid) {
  const LaunchOptions &options = grid.options;
  if (options.onTrace) {
    if (!isWithin(options.tracedBlock, grid.blocks) ||
        !isWithin(options.tracedThread, options.block))
      return refuseLaunch(grid.program,
                          "the launch has no thread " +
                              formatDim3(options.tracedThread) + " in block " +
                              formatDim3(options.tracedBlock) + " to trace");
    grid.observers.push_back(makeTracer(grid));
  }
  if (options.profile)
    grid.observers.push_back(makeProfiler(grid));
  return llvm::Error::success();
}

static unsigned countThreads(const Grid &grid) {
  constexpr uint64_t maxThreads = 1024;
  static const unsigned cores =
      llvm::hardware_concurrency().compute_thread_count();
  unsigned wanted = grid.options.threads;
  if (grid.isObserved() || (wanted == 0 && grid.program.showsOrder))
    return 1;
  return std::min({uint64_t(wanted ? wanted : cores), getVolume(grid.clusters),
                   maxThreads});
}

llvm::Expected<Progress> launchPackedProgram(DeviceState &device,
                                             const Program &program,
                                             const LaunchOptions &options,
                                             ArrayRef<uint8_t> parameters) {
  // The grid's observers may refer to this, so it outlives the grid.
  std::optional<DeviceCheck> ownCheck;
  Grid grid(device, program, options);
  if (llvm::Error error = checkBlock(grid))
    return error;
  for (auto prepare : {chooseClusterSize, layOutGrid, addObservers})
    if (llvm::Error error = prepare(grid))
      return error;
  if (parameters.size() < program.info.getParameterBytes())
    return refuseLaunch(
        program, formatv("expected {0} bytes of parameters, found {1}; "
                         "the kernel is {2}",
                         program.info.getParameterBytes(), parameters.size(),
                         program.info.getSignature()));
  grid.parameters = parameters.take_front(program.info.getParameterBytes());
  if (AllocationRef bank = device.memory.find(program.constantBank))
    grid.constants = {bank->bytes, bank->size};
  if (device.check)
    device.check->notify(&DeviceObserver::onLaunch, grid);
  else if (options.checker)
    ownCheck.emplace(device, *options.checker)
        .notify(&DeviceObserver::onLaunch, grid);
  grid.numThreads = countThreads(grid);

  // `grid.sync()` keeps its counter after a word that gives the size.
  constexpr Word workspaceBytes = 8;
  AllocationRef workspace;
  if (options.isCooperative) {
    workspace = device.memory.allocate(
        workspaceBytes, AllocationInfo::Origin::Variable, 1, "grid workspace");
    if (!workspace)
      return refuseLaunch(program, "there is no room for the grid's workspace",
                          Fault::Kind::OutOfMemory);
    writeBytes(workspace->bytes, 4, workspaceBytes);
    grid.workspace = workspace->address;
  }
  auto releaseWorkspace = compat::onScopeExit([&] {
    if (workspace)
      device.memory.release(*workspace);
  });
  ++device.launches;
  return grid.run();
}

} // namespace mlir::ptx::interpreter
