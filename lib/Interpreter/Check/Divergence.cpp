//===- Divergence.cpp - Barriers in divergent code ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/ValueChecks.h"
#include "Check/Watching.h"
#include "llvm/ADT/BitVector.h"

namespace mlir::ptx::interpreter {

namespace {
/// An instruction that one thread has run.
struct Step {
  Pc pc;
  unsigned warp, lane;
};

struct WarpHistory {
  /// The aligned instructions that only some of the lanes have run so far, and
  /// how many of them each lane has.
  std::vector<Step> aligned;
  NarrowWords numAligned{};
  /// The latest store of each lane, as a place in the kernel's own body.
  NarrowWords lastStores{};
  LaneMask storers = 0;
};

/// The last store of some threads of one warp that have exited.
struct Departure {
  Pc store;
  unsigned warp;
  LaneMask lanes;
};

class DivergenceCheck final : public Observer {
public:
  DivergenceCheck(const Grid &grid, Checker &checker);

  void onClusterStart(Cluster &cluster) override;
  void beforeInstruction(Warp &warp, const Instruction &instruction,
                         LaneMask reached, LaneMask lanes) override {
    if (Role role = roles[warp.currentPc]; role != Role::None && lanes != 0)
      watch(warp, role, lanes);
  }
  void onExit(Warp &warp, LaneMask lanes) override;
  void onMeet(Warp &warp, LaneMask lanes) override;
  void onOpen(const Rendezvous &barrier) override;

private:
  enum class Role : uint8_t { None, Aligned, Store };

  void watch(Warp &warp, Role role, LaneMask lanes);
  void compareOrder(Warp &warp, LaneMask lanes);
  /// Reports an exited thread among those that `getAwaited` gives, if it went
  /// round the instruction at which the lane stands.
  void findBypass(Warp &warp, unsigned lane,
                  function_ref<LaneMask(const Departure &)> getAwaited);
  bool reaches(Pc from, Pc to);

  const Program &program;
  Reporter reporter;
  std::vector<Role> roles;
  StateTable<Warp, WarpHistory> histories;
  StateTable<ThreadBlock, std::vector<Departure>> departures;
  llvm::DenseMap<Pc, llvm::BitVector> reachable;
};
} // namespace

static bool isAligned(const Program &program, const Instruction &instruction) {
  const ISA::Variant *variant = getVariant(program, instruction);
  return variant && (variant->has("aligned") ||
                     isOneOf(program, instruction, {Opcode::Bar}));
}

/// The call that the lane is inside, or else `pc`.
static Pc getPcInKernel(const Warp &warp, unsigned lane, Pc pc) {
  return warp.depths[lane] ? warp.threads[lane].frames.front().returnPc - 1
                           : pc;
}

DivergenceCheck::DivergenceCheck(const Grid &grid, Checker &checker)
    : program(grid.program), reporter(grid, checker) {
  for (const Instruction &instruction : program.code)
    roles.push_back(
        isAligned(program, instruction) ? Role::Aligned
        : isOneOf(program, instruction, {Opcode::St, Opcode::Atom, Opcode::Red})
            ? Role::Store
            : Role::None);
}

void DivergenceCheck::onClusterStart(Cluster &cluster) {
  for (ThreadBlock &block : cluster.blocks) {
    departures[block].clear();
    for (Warp &warp : block.warps)
      histories[warp] = {};
  }
}

void DivergenceCheck::watch(Warp &warp, Role role, LaneMask lanes) {
  WarpHistory &history = histories[warp];
  if (role == Role::Aligned) {
    if (lanes != warp.live || !history.aligned.empty())
      compareOrder(warp, lanes);
    return;
  }
  Pc pc = getPcInKernel(warp, getFirstLane(lanes), warp.currentPc);
  if (lanes == allLanes)
    history.lastStores.fill(pc);
  else
    forEachLane(lanes, [&](unsigned lane) { history.lastStores[lane] = pc; });
  history.storers |= lanes;
}

/// Lanes need not come together, but all must run the same aligned instructions
/// in the same order.
void DivergenceCheck::compareOrder(Warp &warp, LaneMask lanes) {
  WarpHistory &history = histories[warp];
  Pc pc = warp.currentPc;
  forEachLane(lanes, [&](unsigned lane) {
    unsigned number = history.numAligned[lane]++;
    if (number == history.aligned.size())
      history.aligned.push_back({pc, warp.index, lane});
    const Step &first = history.aligned[number];
    if (first.pc == pc ||
        !reporter.isNew(FindingKind::Divergence, pc, first.pc))
      return;
    Finding finding =
        makeFinding(FindingKind::Divergence,
                    "the threads of a warp run different aligned instructions");
    finding.accesses = {
        Reporter::describe("run", warp, lane, pc),
        Reporter::describe("run in its stead", warp, first.lane, first.pc)};
    finding.advice = "move the instruction out of the branch; only "
                     "'barrier' without '.aligned' may be reached apart";
    reporter.report(std::move(finding));
  });

  bool areLevel = true;
  forEachLane(warp.live, [&](unsigned lane) {
    areLevel &= history.numAligned[lane] == history.aligned.size();
  });
  if (areLevel) {
    history.aligned.clear();
    history.numAligned = {};
  }
}

void DivergenceCheck::onExit(Warp &warp, LaneMask lanes) {
  const WarpHistory &history = histories[warp];
  std::vector<Departure> &list = departures[warp.block];
  forEachLane(lanes & history.storers, [&](unsigned lane) {
    Pc store = history.lastStores[lane];
    if (list.empty() || list.back().store != store ||
        list.back().warp != warp.index)
      list.push_back({store, warp.index, 0});
    list.back().lanes |= getLaneBit(lane);
  });
}

bool DivergenceCheck::reaches(Pc from, Pc to) {
  auto [entry, isNew] = reachable.try_emplace(from, program.code.size());
  llvm::BitVector &seen = entry->second;
  SmallVector<Pc> work(isNew, from);
  auto visit = [&](Pc pc) {
    if (pc < seen.size() && !seen[pc]) {
      seen.set(pc);
      work.push_back(pc);
    }
  };
  while (!work.empty()) {
    Pc pc = work.pop_back_val();
    const Instruction &at = program.code[pc];
    llvm::for_each(at.targets, visit);
    bool jumps = at.kind == Behavior::Kind::Jump;
    if (jumps)
      visit(at.target);
    bool ends = jumps || isOneOf(program, at, {Opcode::Trap}) ||
                (at.kind == Behavior::Kind::Control &&
                 !isOneOf(program, at, {Opcode::Call}));
    if (!ends || !at.guard.isZero())
      visit(pc + 1);
  }
  return seen[to];
}

/// A thread may return early. But one that has stored in the code after the
/// instruction did not return: it skipped the instruction.
void DivergenceCheck::findBypass(
    Warp &warp, unsigned lane,
    function_ref<LaneMask(const Departure &)> getAwaited) {
  Pc pc = warp.pcs[lane], outer = getPcInKernel(warp, lane, pc);
  for (const Departure &departure : departures[warp.block]) {
    LaneMask absent = getAwaited(departure);
    if (absent == 0 || !reaches(outer, departure.store) ||
        reaches(departure.store, outer) ||
        !reporter.isNew(FindingKind::Divergence, pc))
      continue;
    Finding finding =
        makeFinding(FindingKind::Divergence,
                    "some threads skip a barrier or collective at which "
                    "others wait for them");
    finding.accesses = {Reporter::describe("wait", warp, lane, pc),
                        Reporter::describe("store further on, without a wait,",
                                           warp.block.warps[departure.warp],
                                           getFirstLane(absent),
                                           departure.store)};
    finding.advice = "move the instruction out of the branch, or let its mask "
                     "or count cover only the threads that come";
    reporter.report(std::move(finding));
  }
}

void DivergenceCheck::onMeet(Warp &warp, LaneMask lanes) {
  if (warp.live == allLanes)
    return;
  unsigned lane = getFirstLane(lanes);
  const Instruction &instruction = warp.getInstruction(lane);
  LaneMask awaited = isAligned(program, instruction) ? allLanes : 0;
  if (instruction.members == Behavior::Members::Masked)
    awaited = warp.get(instruction.operands.back(), lane);
  findBypass(warp, lane, [&](const Departure &departure) {
    return departure.warp == warp.index ? departure.lanes & awaited : 0;
  });
}

/// A barrier without a count also waits for the other warps of its block.
void DivergenceCheck::onOpen(const Rendezvous &barrier) {
  if (barrier.expected != 0 || barrier.waiters.empty())
    return;
  Warp &warp = *barrier.waiters.front().warp;
  unsigned lane = getFirstLane(barrier.waiters.front().lanes);
  // A thread may exit once it has arrived at the cluster's barrier.
  if (&barrier != &warp.cluster.barrier &&
      isAligned(program, warp.getInstruction(lane)))
    findBypass(warp, lane, std::mem_fn(&Departure::lanes));
}

std::unique_ptr<Observer> makeDivergenceCheck(const Grid &grid,
                                              Checker &checker) {
  if (llvm::none_of(grid.program.code, [&](const Instruction &instruction) {
        return instruction.kind == Behavior::Kind::Collective ||
               isAligned(grid.program, instruction);
      }))
    return nullptr;
  return std::make_unique<DivergenceCheck>(grid, checker);
}

} // namespace mlir::ptx::interpreter
