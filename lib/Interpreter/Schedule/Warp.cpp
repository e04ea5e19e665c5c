//===- Warp.cpp - Which threads of a warp run when ------------------------===//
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

#include "Schedule/Cluster.h"
#include "Wording.h"

namespace mlir::ptx::interpreter {

using Kind = Behavior::Kind;

/// After this many steps, or polls, the next warp gets its turn.
constexpr unsigned stepsPerSlice = 4096, pollsPerSlice = 32;
/// After this many slices, lanes stop waiting for others to catch up.
constexpr unsigned maxDivergedSlices = 256;

/// Lanes that run together.
struct Warp::Group {
  LaneMask lanes = 0;
  Pc pc = 0;
  /// Where the next lanes wait that are further on.
  Pc joinPc = ~Pc(0);
};

LLVM_ATTRIBUTE_ALWAYS_INLINE static LaneMask
findEqualLanes(const NarrowWords &pcs, const NarrowWords &depths,
               unsigned model) {
  LaneMask equal = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    equal |= ((pcs[lane] ^ pcs[model]) | (depths[lane] ^ depths[model])) == 0
                 ? getLaneBit(lane)
                 : 0;
  return equal;
}

LaneMask Warp::findCompanions(unsigned lane) const {
  static const auto find = semantics::vectorize<findEqualLanes>();
  return find(pcs, depths, lane);
}

void Warp::setPcs(LaneMask lanes, Pc pc) {
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    pcs[lane] = lanes & getLaneBit(lane) ? pc : pcs[lane];
}

void Warp::advance(LaneMask lanes) {
  if (grid.isObserved())
    forEachInstruction(lanes, [&](const Instruction &done, LaneMask same) {
      grid.notify(&Observer::afterInstruction, *this, done, same);
    });
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    pcs[lane] += (lanes & getLaneBit(lane)) != 0;
}

Warp::Group Warp::pickGroup() {
  LaneMask ready = getReady();
  if (!(ready & ~yielded))
    yielded = 0;

  SmallVector<uint64_t, ISA::warpSize> ranks;
  uint64_t best = ~uint64_t(0), next = ~uint64_t(0);
  Group group;
  for (LaneMask left = ready; left != 0;) {
    unsigned lane = getFirstLane(left);
    LaneMask same = left & findCompanions(lane);
    left &= ~same;
    ranks.push_back(~uint64_t(depths[lane]) << 32 | pcs[lane]);
    if ((same & ~yielded) && ranks.back() < best) {
      best = ranks.back();
      group.lanes = same;
    }
  }
  for (uint64_t rank : ranks)
    if (rank > best)
      next = std::min(next, rank);

  group.pc = Pc(best);
  if (next >> 32 == best >> 32)
    group.joinPc = Pc(next);
  yielded &= ~group.lanes;
  return group;
}

template <bool IsObserved>
void Warp::runGroup(const Group &group, uint64_t sliceEnd) {
  const Instruction *code = program.code.data();
  uint8_t *file = registers.data();
  const LaneMask reached = group.lanes;
  // The hot loop keeps its counts in registers.
  uint64_t clock = cluster.clock, written = 0;

  const Instruction *diverting = nullptr;
  LaneMask lanes = 0;
  Pc pc = group.pc;
  for (const Pc joinPc = group.joinPc; pc < joinPc;) {
    const Instruction &instruction = code[pc];
    ++clock;
    written += instruction.isWritten;
    std::memcpy(&lanes, file + instruction.guard.getOffset(), sizeof(lanes));
    lanes = (lanes ^ instruction.guardInversion) & reached;
    if constexpr (IsObserved) {
      currentPc = pc;
      grid.notify(&Observer::beforeInstruction, *this, instruction, reached,
                  lanes);
    }

    Pc next = pc + 1;
    if (lanes == 0) {
      pc = next;
      continue;
    }
    if (instruction.kernel) {
      instruction.kernel(file, instruction.offsets.data(), lanes);
    } else if (instruction.kind == Kind::Jump && lanes == reached) {
      next = instruction.target;
    } else if (instruction.kind <= Kind::Effect) {
      currentPc = pc;
      cluster.clock = clock;
      instruction.action(*this, instruction, lanes);
      if (fault)
        break;
    } else {
      currentPc = pc++;
      diverting = &instruction;
      break;
    }
    if constexpr (IsObserved)
      grid.notify(&Observer::afterInstruction, *this, instruction, lanes);
    bool loops = next <= pc;
    pc = next;
    if (loops && (clock >= sliceEnd || polls >= pollsPerSlice))
      break;
  }

  cluster.clock = clock;
  cluster.threadInstructions += written * llvm::popcount(reached);
  setPcs(reached, pc);
  if (diverting)
    divert(*diverting, lanes);
}

/// Runs an instruction after which the lanes may be in different places.
void Warp::divert(const Instruction &instruction, LaneMask lanes) {
  setPcs(lanes,
         instruction.kind == Kind::Jump ? instruction.target : currentPc);
  if (instruction.kind == Kind::Collective)
    return joinCollective(instruction, lanes);
  if (instruction.kind != Kind::Jump)
    instruction.action(*this, instruction, lanes);
  if (!fault && instruction.kind != Kind::Wait)
    grid.notify(&Observer::afterInstruction, *this, instruction, lanes);
}

void Warp::joinCollective(const Instruction &instruction, LaneMask lanes) {
  NarrowWords wanted;
  if (instruction.members == Behavior::Members::Masked)
    wanted = registers.readNarrow(instruction.operands.back().registers[0]);
  else
    wanted.fill(instruction.members == Behavior::Members::Active ? lanes
                                                                 : allLanes);
  // Usually all the members come together.
  LaneMask disagreement = 0;
  for (LaneMask mask : wanted)
    disagreement |= (mask & live) ^ lanes;
  if (disagreement == 0)
    return runCollective(lanes);

  forEachLane(lanes, [&](unsigned lane) {
    members[lane] = wanted[lane];
    if (!(members[lane] & getLaneBit(lane)))
      fail(lane, "the thread is not in its own member mask " +
                     formatHex(members[lane]));
  });
  atCollective |= lanes;
  completeCollectives();
}

void Warp::runCollective(LaneMask lanes) {
  currentPc = pcs[getFirstLane(lanes)];
  const Instruction &instruction = program.code[currentPc];
  grid.notify(&Observer::onMeet, *this, lanes);
  instruction.action(*this, instruction, lanes);
  if (fault)
    return;
  // A barrier moves its lanes on when it opens.
  advance(lanes & ~atBarrier);
  block.openBarriers();
}

void Warp::completeCollectives() {
  for (LaneMask left = atCollective; left != 0 && !fault;) {
    unsigned first = getFirstLane(left);
    left &= left - 1;
    LaneMask wanted = members[first] & live;
    if (wanted & ~atCollective)
      continue;
    bool agree = true;
    forEachLane(wanted, [&](unsigned lane) {
      agree &= (members[lane] & live) == wanted &&
               getInstruction(lane).target == getInstruction(first).target;
    });
    if (!agree)
      continue;
    atCollective &= ~wanted;
    left &= ~wanted;
    runCollective(wanted);
  }
}

void Warp::exit(LaneMask lanes) {
  grid.notify(&Observer::onExit, *this, lanes);
  live &= ~lanes;
  block.liveWarps -= live == 0;
  completeCollectives();
  block.openBarriers();
  cluster.openBarrier();
  if (block.liveWarps == 0)
    block.finish();
}

void Warp::notePoll(StateSpace space, Word address) {
  ++polls;
  if (space == StateSpace::Generic)
    space = program.addressMap.getSpaceOf(address);
  if (space == StateSpace::Global)
    cluster.globalPolling +=
        std::exchange(lastPolledAddress, address) == address
            ? Cluster::repeatedPollWeight
            : 1;
}

void Warp::noteFailedWait(LaneMask lanes, Word mbarrier) {
  // Only other threads can complete the phase, so end this slice soon.
  polls += pollsPerSlice / 2;
  failedWait = {mbarrier, getFirstLane(lanes), currentPc, cluster.events};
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

bool Warp::runSlice() {
  if (!getReady())
    return false;
  uint64_t sliceEnd = cluster.clock + stepsPerSlice;
  LaneMask running = 0;
  polls = 0;
  while (getReady() && !fault) {
    Group group = pickGroup();
    // Lanes that diverge or reconverge are making progress, so reset the polls.
    if (std::exchange(running, group.lanes) != group.lanes)
      polls = 0;
    if (cluster.clock >= sliceEnd || polls >= pollsPerSlice) {
      endSlice(running);
      // A slice of polling still counts as work if other lanes can run next.
      return polls < pollsPerSlice || (getReady() & ~yielded & ~running);
    }
    if (grid.isObserved())
      runGroup<true>(group, sliceEnd);
    else
      runGroup<false>(group, sliceEnd);
  }
  return true;
}

} // namespace mlir::ptx::interpreter
