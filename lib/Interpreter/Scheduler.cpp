//===- Scheduler.cpp - Which threads run when -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A warp runs the lanes that are deepest in calls and, among those, earliest in
// the code. The code is laid out so that lanes which part then meet again at
// the first place that they share, as on a GPU. Lanes that seem to wait for
// others step back for them, which gives independent forward progress.
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"

namespace mlir::ptx::interpreter {

using Kind = Behavior::Kind;

/// After this many steps, or polls, the next warp gets its turn.
constexpr unsigned stepsPerSlice = 4096, pollsPerSlice = 32;
/// After this many slices, lanes stop waiting for others to catch up.
constexpr unsigned maxDivergedSlices = 256;
constexpr unsigned stepsPerReport = 1 << 18;

/// Lanes that run together.
struct Warp::Group {
  LaneMask lanes = 0;
  Pc pc = 0;
  /// Where the next lanes wait that are further on.
  Pc joinPc = ~Pc(0);
};

Warp::Group Warp::pickGroup() {
  LaneMask ready = getReady();
  if (!(ready & ~yielded))
    yielded = 0;
  auto getRank = [&](unsigned lane) {
    return ~uint64_t(threads[lane].frames.size()) << 32 | pcs[lane];
  };
  uint64_t best = ~uint64_t(0), next = ~uint64_t(0);
  forEachLane(ready & ~yielded,
              [&](unsigned lane) { best = std::min(best, getRank(lane)); });

  Group group;
  group.pc = Pc(best);
  forEachLane(ready, [&](unsigned lane) {
    uint64_t rank = getRank(lane);
    if (rank == best)
      group.lanes |= LaneMask(1) << lane;
    else if (rank > best)
      next = std::min(next, rank);
  });
  if (next >> 32 == best >> 32)
    group.joinPc = Pc(next);
  yielded &= ~group.lanes;
  return group;
}

void Warp::runGroup(const Group &group, uint64_t sliceEnd) {
  const Instruction *code = machine.program.code.data();
  Row *file = registers.data();
  unsigned width = llvm::popcount(group.lanes);
  bool isTraced = group.lanes & tracedLane;

  Pc pc = group.pc;
  while (pc < group.joinPc) {
    const Instruction &instruction = code[pc];
    ++machine.steps;
    machine.progress.threadInstructions += instruction.isWritten ? width : 0;
    LaneMask lanes = group.lanes;
    if (instruction.guard != ZeroRow) {
      LaneMask set = 0;
      forEachLane(lanes, [&](unsigned lane) {
        set |= LaneMask(file[instruction.guard][lane] & 1) << lane;
      });
      lanes &= instruction.guardValue ? set : ~set;
      if (isTraced)
        trace(instruction, group.lanes & ~lanes, false);
      if (lanes == 0) {
        ++pc;
        continue;
      }
    }

    Pc next = pc + 1;
    if (instruction.kind == Kind::Compute) {
      instruction.arithmetic.run(file, instruction.rows.data(), lanes);
    } else if (instruction.kind == Kind::Effect) {
      currentPc = pc;
      instruction.action(*this, instruction, lanes);
      if (machine.fault)
        return;
    } else if (instruction.kind == Kind::Jump && lanes == group.lanes) {
      next = instruction.target;
    } else {
      currentPc = pc;
      setPcs(group.lanes & ~lanes, next);
      return divert(instruction, lanes);
    }
    if (isTraced)
      trace(instruction, lanes);
    bool loops = next <= pc;
    pc = next;
    if (loops && (machine.steps >= sliceEnd || polls >= pollsPerSlice))
      break;
  }
  setPcs(group.lanes, pc);
}

/// Runs an instruction after which the lanes may be in different places.
void Warp::divert(const Instruction &instruction, LaneMask lanes) {
  setPcs(lanes,
         instruction.kind == Kind::Jump ? instruction.target : currentPc);
  if (instruction.kind != Kind::Collective) {
    trace(instruction, lanes);
    if (instruction.kind == Kind::Control)
      instruction.action(*this, instruction, lanes);
    return;
  }

  forEachLane(lanes, [&](unsigned lane) {
    if (instruction.members == Behavior::Members::Masked)
      members[lane] = at(instruction.operands.back(), lane);
    else
      members[lane] =
          instruction.members == Behavior::Members::Active ? lanes : allLanes;
    if (!((members[lane] >> lane) & 1))
      fail(lane, "the thread is not in its own member mask " +
                     formatHex(members[lane]));
  });
  atCollective |= lanes;
  completeCollectives();
}

void Warp::completeCollectives() {
  for (LaneMask left = atCollective; left != 0 && !machine.fault;) {
    unsigned first = llvm::countr_zero(left);
    left &= left - 1;
    const Instruction &instruction = getInstruction(first);
    LaneMask wanted = members[first] & live;
    if (wanted & ~atCollective)
      continue;
    bool agree = true;
    forEachLane(wanted, [&](unsigned lane) {
      agree &= (members[lane] & live) == wanted &&
               getInstruction(lane).target == instruction.target;
    });
    if (!agree)
      continue;

    currentPc = pcs[first];
    instruction.action(*this, instruction, wanted);
    atCollective &= ~wanted;
    left &= ~wanted;
    // A barrier moves its lanes on when it opens.
    forEachLane(wanted & ~atBarrier, [&](unsigned lane) {
      if (tracedLane)
        trace(getInstruction(lane), LaneMask(1) << lane);
      ++pcs[lane];
    });
    machine.releaseBarriers();
  }
}

void Warp::exit(LaneMask lanes) {
  forEachLane(lanes, [&](unsigned lane) { finishCopies(lane); });
  live &= ~lanes;
  completeCollectives();
  machine.releaseBarriers();
}

void Warp::notePoll() {
  polls += std::exchange(lastPollStep, machine.steps) != machine.steps;
}

void Warp::endSlice(LaneMask running) {
  bool othersWait = getReady() & ~running;
  if (othersWait && polls < pollsPerSlice &&
      ++divergedSlices < maxDivergedSlices)
    return;
  divergedSlices = 0;
  if (othersWait)
    yielded |= running;
}

void Warp::runSlice() {
  uint64_t sliceEnd = machine.steps + stepsPerSlice;
  LaneMask running = 0;
  polls = 0;
  while (getReady() && !machine.fault) {
    Group group = pickGroup();
    // Lanes that part or meet are getting somewhere.
    if (std::exchange(running, group.lanes) != group.lanes)
      polls = 0;
    if (machine.steps >= sliceEnd || polls >= pollsPerSlice)
      return endSlice(running);
    runGroup(group, sliceEnd);
  }
}

namespace {
/// Proves that a block spins for ever, by finding it in the same state twice
/// with no event between. It looks only now and then, as hashing is slow.
class SpinDetector {
public:
  /// Called after each turn of all the warps.
  bool isSpinning(const Machine &machine) {
    if (std::exchange(events, machine.events) != machine.events)
      quietRounds = 0;
    unsigned phase = ++quietRounds % 4096;
    if (phase < 64 || phase >= 128) {
      states.clear();
      return false;
    }
    llvm::hash_code state(0);
    for (const Warp &warp : machine.warps)
      state = llvm::hash_combine(
          state,
          llvm::xxh3_64bits(
              {reinterpret_cast<const uint8_t *>(warp.registers.data()),
               warp.registers.size() * sizeof(Row)}),
          llvm::hash_combine_range(warp.pcs), warp.live, warp.atCollective,
          warp.atBarrier, warp.yielded, warp.divergedSlices);
    return !states.insert(state).second;
  }

private:
  uint64_t events = 0;
  unsigned quietRounds = 0;
  llvm::DenseSet<llvm::hash_code> states;
};
} // namespace

/// Blames the first thread that can run, or else the first that waits.
static void failBlock(Machine &machine, const Twine &message) {
  for (bool mustBeReady : {true, false}) {
    for (Warp &warp : machine.warps) {
      LaneMask waiting = warp.atCollective | warp.atBarrier;
      if (LaneMask lanes = warp.live & (mustBeReady ? ~waiting : waiting)) {
        unsigned lane = llvm::countr_zero(lanes);
        warp.currentPc = warp.pcs[lane];
        return warp.fail(lane, message);
      }
    }
  }
}

static void failDeadlock(Machine &machine) {
  for (Warp &warp : machine.warps) {
    if (!warp.atCollective)
      continue;
    unsigned lane = llvm::countr_zero(warp.atCollective);
    warp.currentPc = warp.pcs[lane];
    return warp.fail(lane, "deadlock: the lanes " +
                               formatHex(warp.members[lane] & warp.live) +
                               " of the warp never all come here");
  }
  std::string counts;
  for (auto [number, barrier] : llvm::enumerate(machine.barriers))
    if (barrier.arrivedWarps != 0)
      counts += ("; barrier " + Twine(number) + " has " +
                 Twine(barrier.arrivedWarps * ISA::warpSize) + " of " +
                 (barrier.expected ? Twine(barrier.expected) : "the block's") +
                 " threads")
                    .str();
  failBlock(machine, "deadlock: this barrier can never complete" + counts);
}

void Machine::runBlock() {
  shared.assign(program.staticSharedBytes + options.dynamicSharedBytes, 0);
  barriers = {};
  savedRegisters = 0;
  for (Warp &warp : warps)
    warp.reset();

  uint64_t firstStep = steps;
  SpinDetector detector;
  while (!fault) {
    uint64_t stepsBefore = steps;
    for (Warp &warp : warps)
      warp.runSlice();
    if (options.onProgress && steps - stepsAtLastReport >= stepsPerReport) {
      stepsAtLastReport = steps;
      if (!fault && !options.onProgress(progress))
        fault = {0, "the run was cancelled"};
    }
    if (llvm::none_of(warps, [](const Warp &warp) { return warp.live; }))
      return;
    if (steps == stepsBefore)
      failDeadlock(*this);
    else if (steps - firstStep > options.maxSteps)
      failBlock(*this, "the block has passed the limit of " +
                           Twine(options.maxSteps) + " steps");
    else if (detector.isSpinning(*this))
      failBlock(*this, "deadlock: the thread loops here, and no thread of the "
                       "block can change what it waits for");
  }
}

} // namespace mlir::ptx::interpreter
