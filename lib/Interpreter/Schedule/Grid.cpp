//===- Grid.cpp - Runs clusters on the host's threads ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"
#include "llvm/Support/thread.h"

#include <condition_variable>

namespace mlir::ptx::interpreter {

/// A short launch ends sooner than other threads would start.
constexpr uint64_t stepsBeforeThreads = 1 << 14;
constexpr uint64_t stepsPerReport = 1 << 18;

std::optional<uint64_t> Grid::claimCluster() {
  uint64_t number = nextCluster++;
  return number < getVolume(clusters) ? std::optional(number) : std::nullopt;
}

uint64_t Grid::getCapacity() const {
  const Chip &chip = device.options.chip;
  uint64_t perMultiprocessor = chip.countResidentBlocks(
      getVolume(options.block),
      program.info.staticSharedBytes + options.dynamicSharedBytes);
  return std::max<uint64_t>(
      chip.multiprocessors * perMultiprocessor / getVolume(clusterSize), 1);
}

namespace {
/// What the host threads of a launch know of each other.
class Crew {
public:
  explicit Crew(Grid &grid) : grid(grid) {}

  /// Runs on the calling thread, and starts the others when that pays.
  llvm::Expected<Progress> run();

  /// Called by each worker after each turn of a cluster.
  void checkIn(bool isCaller, uint64_t newSteps, uint64_t newInstructions,
               uint64_t newBlocks);
  /// Keeps the fault of the lowest cluster, which one thread would meet first.
  void report(uint64_t cluster, Fault fault);
  /// Whether a fault makes it needless to run the cluster.
  bool isDropped(uint64_t cluster) const { return cluster >= firstDropped; }
  bool hasFault() const { return firstDropped != UINT64_MAX; }
  /// Says that a worker cannot go on after `seen` events. True if none can.
  bool isDeadlock(unsigned worker, uint64_t seen);

  Grid &grid;
  /// Changes after each turn in which a cluster may have written memory.
  std::atomic<uint64_t> events = 0;
  std::atomic<uint64_t> steps = 0, residentClusters = 0;

private:
  void work(unsigned worker);
  void reportProgress();
  Progress getProgress() const {
    return {finishedBlocks, getVolume(grid.blocks), threadInstructions};
  }

  std::atomic<uint64_t> finishedBlocks = 0, threadInstructions = 0;
  std::atomic<uint64_t> firstDropped = UINT64_MAX;
  uint64_t stepsAtLastReport = 0;
  std::vector<llvm::thread> helpers;

  std::mutex mutex;
  std::condition_variable workerEnded;
  std::optional<Fault> fault;
  /// For each worker that has not ended, the events at which it last got stuck.
  std::map<unsigned, std::optional<uint64_t>> workers;
};

/// Runs one cluster at a time, and takes on more while those that it has wait.
class Worker {
public:
  Worker(Crew &crew, unsigned number)
      : crew(crew), grid(crew.grid), number(number) {}

  void run();

private:
  bool admit();
  Cluster::State runTurn(Cluster &cluster);

  Crew &crew;
  Grid &grid;
  unsigned number;
  std::vector<std::unique_ptr<Cluster>> resident;
  std::unique_ptr<Cluster> spare;
  /// The events after which a cluster got stuck. It need not run until more
  /// come.
  llvm::DenseMap<const Cluster *, uint64_t> stuckAt;
};
} // namespace

bool Worker::admit() {
  if (!resident.empty() && crew.residentClusters >= grid.getCapacity())
    return false;
  std::optional<uint64_t> next = grid.claimCluster();
  if (!next || crew.isDropped(*next))
    return false;
  ++crew.residentClusters;
  resident.push_back(spare ? std::move(spare)
                           : std::make_unique<Cluster>(grid));
  resident.back()->start(*next, grid.device.clock + crew.steps);
  return true;
}

Cluster::State Worker::runTurn(Cluster &cluster) {
  uint64_t time = cluster.clock, events = cluster.events, seen = crew.events;
  if (auto stuck = stuckAt.find(&cluster); stuck != stuckAt.end()) {
    if (stuck->second == seen) {
      crew.checkIn(number == 0, 0, 0, 0);
      return Cluster::State::Stuck;
    }
    stuckAt.erase(stuck);
  }
  Cluster::State state = cluster.run(seen);
  if (state == Cluster::State::Stuck)
    stuckAt[&cluster] = seen;
  bool hasFinished = state == Cluster::State::Finished;
  if (cluster.events != events || hasFinished)
    ++crew.events;
  crew.checkIn(number == 0, cluster.clock - time,
               std::exchange(cluster.threadInstructions, 0),
               hasFinished ? cluster.blocks.size() : 0);
  if (state == Cluster::State::Faulted)
    crew.report(cluster.number, std::move(*cluster.fault));
  return state;
}

void Worker::run() {
  semantics::DefaultFloatEnvironment environment;
  while (!resident.empty() || admit()) {
    uint64_t eventsBefore = crew.events;
    bool allWait = true, allAreStuck = true;
    for (std::unique_ptr<Cluster> &cluster : resident) {
      Cluster::State state = crew.isDropped(cluster->number)
                                 ? Cluster::State::Faulted
                                 : runTurn(*cluster);
      allAreStuck &= state == Cluster::State::Stuck;
      allWait &=
          state == Cluster::State::Stuck || state == Cluster::State::Waiting;
      if (state == Cluster::State::Finished ||
          state == Cluster::State::Faulted) {
        --crew.residentClusters;
        spare = std::move(cluster);
      }
    }
    llvm::erase(resident, nullptr);
    if (!allWait)
      continue;
    // The waiting clusters may depend on one that has faulted or was dropped.
    if (crew.hasFault())
      return;

    // Doubling keeps a barrier across n clusters from taking n * n turns.
    size_t waiting = resident.size();
    while (resident.size() < 2 * waiting && admit())
      ;
    if (allAreStuck && resident.size() == waiting &&
        crew.isDeadlock(number, eventsBefore)) {
      resident.front()->failDeadlock();
      return crew.report(0, std::move(*resident.front()->fault));
    }
  }
}

void Crew::report(uint64_t cluster, Fault newFault) {
  std::lock_guard lock(mutex);
  if (isDropped(cluster))
    return;
  firstDropped = cluster;
  fault = std::move(newFault);
}

bool Crew::isDeadlock(unsigned worker, uint64_t seen) {
  std::lock_guard lock(mutex);
  workers[worker] = seen;
  uint64_t now = events;
  return llvm::all_of(llvm::make_second_range(workers),
                      [&](auto stuckAt) { return stuckAt == now; });
}

void Crew::reportProgress() {
  stepsAtLastReport = steps;
  if (grid.options.onProgress && !isDropped(0) &&
      !grid.options.onProgress(getProgress()))
    report(0, takeFault(refuseLaunch(grid.program, "the run was cancelled",
                                     Fault::Kind::Cancelled)));
}

void Crew::checkIn(bool isCaller, uint64_t newSteps, uint64_t newInstructions,
                   uint64_t newBlocks) {
  steps += newSteps;
  threadInstructions += newInstructions;
  finishedBlocks += newBlocks;
  if (!isCaller)
    return;
  if (steps - stepsAtLastReport >= stepsPerReport)
    reportProgress();
  if (steps < stepsBeforeThreads || helpers.size() + 1 == grid.numThreads)
    return;
  std::lock_guard lock(mutex);
  for (unsigned worker = 1; worker < grid.numThreads; ++worker) {
    workers[worker] = std::nullopt;
    helpers.emplace_back([this, worker] { work(worker); });
  }
}

void Crew::work(unsigned worker) {
  Worker(*this, worker).run();
  std::lock_guard lock(mutex);
  workers.erase(worker);
  workerEnded.notify_one();
}

llvm::Expected<Progress> Crew::run() {
  workers[0] = std::nullopt;
  work(0);
  // Only the calling thread may report progress, and so notice a cancellation.
  for (std::unique_lock lock(mutex);
       !workerEnded.wait_for(lock, std::chrono::milliseconds(20),
                             [&] { return workers.empty(); });) {
    lock.unlock();
    reportProgress();
    lock.lock();
  }
  for (llvm::thread &helper : helpers)
    helper.join();

  grid.device.clock += steps;
  if (fault)
    return makeError(std::move(*fault));
  return getProgress();
}

llvm::Expected<Progress> Grid::run() { return Crew(*this).run(); }

} // namespace mlir::ptx::interpreter
