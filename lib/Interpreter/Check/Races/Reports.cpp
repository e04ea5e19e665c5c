//===- Reports.cpp - Words the hazards of ordering ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/Reports.h"

#include "Schedule/Cluster.h"
#include "Wording.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter::races {

uint32_t Reports::internCalls(const Warp &warp, unsigned lane) {
  constexpr size_t maxCallers = 16;
  uint32_t index = 0;
  for (const CallFrame &frame :
       ArrayRef(warp.threads[lane].frames).take_back(maxCallers)) {
    auto [entry, isNew] =
        callIndices.try_emplace({index, frame.returnPc - 1}, calls.size());
    if (isNew)
      calls.push_back(entry->first);
    index = entry->second;
  }
  return index;
}

Finding::Access Reports::describe(const Twine &action,
                                  const ThreadEvent &made) const {
  const Event &event = made.event;
  Dim3 block = unflatten(event.rank, grid.clusterSize);
  for (auto [at, cluster, size] : llvm::zip(
           block, unflatten(event.cluster, grid.clusters), grid.clusterSize))
    at += cluster * size;
  unsigned warp = event.warp % llvm::divideCeil(getVolume(grid.options.block),
                                                ISA::warpSize);
  Finding::Access access{
      action.str(),
      ThreadId{block,
               unflatten(warp * ISA::warpSize + made.lane, grid.options.block)},
      {}};
  const Program &program = grid.program;
  access.stack.push_back(program.describe(program.code[event.pc].source));
  for (uint32_t at = event.calls; at != 0; at = calls[at].first)
    access.stack.push_back(
        program.describe(program.code[calls[at].second].source));
  return access;
}

static std::string getAction(const Event &event) {
  StringRef prefix = event.isAsync() ? "asynchronous " : "";
  if (event.isOnMbarrier)
    return (prefix + (event.writes() ? "write" : "use") + " of an mbarrier")
        .str();
  StringRef verb = "update";
  if (event.kind != Access::Update)
    verb = event.writes() ? "write" : "read";
  return llvm::formatv("{0}{1}{2} of {3} byte{4}", prefix,
                       event.scope ? "strong " : "", verb, event.size,
                       event.size == 1 ? "" : "s");
}

static StringRef getMemoryName(StateSpace space) {
  return space == StateSpace::Tensor ? "tensor" : ISA::getName(space);
}

static std::string getMessage(const Conflict &conflict) {
  std::string memory = (getMemoryName(conflict.space) + " memory").str();
  switch (conflict.kind) {
  case FindingKind::AsyncRace:
    return "race with an asynchronous operation in " + memory;
  case FindingKind::ProxyFence:
    return "missing proxy fence after a write to " + memory;
  case FindingKind::CopyProxy:
    return "missing proxy fence after 'cp.async'";
  case FindingKind::Refill:
    return "missing proxy fence before a refill of " + memory;
  case FindingKind::MbarrierInit:
    return "an mbarrier is used before its initialization is visible";
  case FindingKind::SameValue:
    return conflict.current.event.writes() && conflict.earlier.event.writes()
               ? "unordered writes store the same value in " + memory
               : "a read is unordered with a write that repeats the value in " +
                     memory;
  case FindingKind::WeakOrder:
    return "accesses to " + memory +
           " are ordered in execution, but not by the memory model";
  case FindingKind::Tcgen05Fence:
    return "missing fence between accesses to tensor memory";
  default:
    return "data race in " + memory;
  }
}

/// What tells a thread that an operation of the unit has ended.
static StringRef getWait(Unit unit) {
  switch (unit) {
  case Unit::Copy:
    return "a 'cp.async.wait_group' that covers its group, or "
           "'cp.async.mbarrier.arrive' and a wait on that mbarrier";
  case Unit::BulkRead:
    return "a 'cp.async.bulk.wait_group.read' that covers its group";
  case Unit::BulkWrite:
    return "a 'cp.async.bulk.wait_group' without '.read' that covers its group";
  case Unit::Wgmma:
    return "a 'wgmma.wait_group' that covers its group";
  case Unit::TensorCore:
    return "'tcgen05.commit' and a wait on its mbarrier";
  case Unit::TensorLoad:
    return "'tcgen05.wait::ld'";
  case Unit::TensorStore:
    return "'tcgen05.wait::st'";
  default:
    return "a wait for the phase of its mbarrier, with the right parity and "
           "byte count";
  }
}

/// What orders the accesses of two threads.
static StringRef getSynchronization(const Conflict &conflict) {
  const Event &current = conflict.current.event;
  const Event &earlier = conflict.earlier.event;
  if (earlier.isInWarpOf(current))
    return "'bar.warp.sync' (__syncwarp)";
  switch (earlier.getDistance(current)) {
  case Reach::Block:
    return "a barrier (__syncthreads), or an arrival and a wait on an mbarrier";
  case Reach::Cluster:
    return "'barrier.cluster', or a release and an acquire with the scope "
           "'.cluster'";
  case Reach::Device:
    return "a release and an acquire, or fences, with the scope '.gpu'";
  }
  llvm_unreachable("unknown distance");
}

static std::string getRaceAdvice(const Conflict &conflict) {
  const Event &current = conflict.current.event;
  const Event &earlier = conflict.earlier.event;
  if (current.scope && earlier.scope && current.proxy == earlier.proxy)
    return "both are strong, but the scope of one leaves out the other thread";
  std::string sync = getSynchronization(conflict).str();
  if (conflict.isExecuted)
    return "what lies between them does not order memory; that needs " + sync;
  // Operations run as late as they can, so either may be the one in flight.
  const Event &operation = earlier.isAsync() ? earlier : current;
  if (!operation.isAsync())
    return "nothing orders them; that needs " + sync;
  bool isOneThread = earlier.isInWarpOf(current) &&
                     (conflict.current.lane == conflict.earlier.lane ||
                      isWarpWide(operation.unit));
  std::string advice =
      ("an operation has ended only after " + getWait(operation.unit)).str();
  if (current.isAsync() && current.unit != operation.unit)
    advice += (", and the other after " + getWait(current.unit)).str();
  return isOneThread ? advice : advice + "; other threads also need " + sync;
}

static std::string getAdvice(const Conflict &conflict) {
  const Event &earlier = conflict.earlier.event;
  bool isInitialization = earlier.isOnMbarrier && earlier.writes() &&
                          conflict.kind == FindingKind::WeakOrder;
  switch (isInitialization ? FindingKind::MbarrierInit : conflict.kind) {
  case FindingKind::ProxyFence:
  case FindingKind::CopyProxy:
  case FindingKind::Refill:
    return conflict.current.event.proxy == Proxy::TensorMap
               ? "a changed tensor map needs 'fence.proxy.tensormap::generic' "
                 "with '.release', and then with '.acquire'"
               : "'fence.proxy.async' must come after the ordinary access, and "
                 "before the operation is issued";
  case FindingKind::MbarrierInit:
    return earlier.getDistance(conflict.current.event) == Reach::Block
               ? "a barrier must come between them"
               : "'barrier.cluster' must come between them, after "
                 "'fence.mbarrier_init' if its arrival is relaxed";
  case FindingKind::Tcgen05Fence:
    return conflict.isExecuted
               ? "'tcgen05.fence::before_thread_sync' must come before the "
                 "threads synchronize, and '::after_thread_sync' after that"
               : "'tcgen05.wait::ld' must come between them";
  default:
    return getRaceAdvice(conflict);
  }
}

void Reports::report(const Conflict &conflict) {
  const auto &[kind, current, earlier, space, address, isExecuted] = conflict;
  if (!reporter.isNew(kind, current.event.pc + (current.event.calls << 20),
                      earlier.event.pc + (earlier.event.calls << 20)))
    return;
  Finding finding;
  finding.kind = kind;
  finding.message = getMessage(conflict);
  finding.accesses = {describe(getAction(current.event), current),
                      describe("other " + getAction(earlier.event), earlier)};
  finding.advice = getAdvice(conflict);
  reporter.locate(finding, space, address);
  reporter.report(std::move(finding));
}

void Reports::reportAbsentBlock(const ThreadEvent &access, const Dim3 &block,
                                StateSpace space, Word address,
                                bool hasExited) {
  const Event &event = access.event;
  if (!reporter.isNew(FindingKind::ExitedBlock, event.pc))
    return;
  Finding finding;
  finding.kind = FindingKind::ExitedBlock;
  finding.message =
      llvm::formatv("the {0} memory of block {1} is accessed when that may {2}",
                    getMemoryName(space), formatDim3(block),
                    hasExited ? "have exited" : "not have started");
  finding.accesses = {describe(getAction(event), access)};
  if (!hasExited)
    finding.advice = "'barrier.cluster' must come before the access";
  else if (event.isAsync())
    finding.advice =
        ("the block may exit only after " + getWait(event.unit)).str();
  else
    finding.advice = "'barrier.cluster' must come between the access and the "
                     "block's exit";
  reporter.locate(finding, space, address);
  reporter.report(std::move(finding));
}

void Reports::reportEarlyWait(const ThreadEvent &wait, Word mbarrier) {
  if (!reporter.isNew(FindingKind::MbarrierPhase, wait.event.pc))
    return;
  Finding finding;
  finding.kind = FindingKind::MbarrierPhase;
  finding.message = "a wait on an mbarrier may pass two phases early";
  finding.accesses = {describe("wait", wait)};
  finding.advice = "a parity tells only neighbouring phases apart, and nothing "
                   "makes the thread wait for the phase before this one";
  reporter.locate(finding, StateSpace::Shared, lowBits(mbarrier, rankShift));
  reporter.report(std::move(finding));
}

void Reports::reportExtraBytes(const ThreadEvent &delivery, Word mbarrier,
                               int64_t count) {
  if (!reporter.isNew(FindingKind::MbarrierPhase, delivery.event.pc))
    return;
  Finding finding;
  finding.kind = FindingKind::MbarrierPhase;
  finding.message = llvm::formatv(
      "an mbarrier gets {0} bytes more than it is told to expect", count);
  finding.accesses = {describe("last delivery", delivery)};
  finding.advice =
      "'expect_tx' must count the bytes of all operations of the phase";
  reporter.locate(finding, StateSpace::Shared, lowBits(mbarrier, rankShift));
  reporter.report(std::move(finding));
}

} // namespace mlir::ptx::interpreter::races
