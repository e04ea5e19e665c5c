//===- Warp.h - Thirty-two threads ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_SCHEDULE_WARP_H
#define PTX_LIB_INTERPRETER_SCHEDULE_WARP_H

#include "Schedule/Grid.h"

namespace mlir::ptx::interpreter {

/// A call that a thread is inside.
struct CallFrame {
  const CallSite *site;
  Pc returnPc;
  unsigned callee;
  Word callerStackSize;
  /// The callee was running already, so its registers were saved.
  bool isRecursive;
};

struct Thread {
  /// Local memory, up to the stack pointer.
  std::vector<uint8_t> stack;
  std::vector<CallFrame> frames;
  std::vector<Word> savedRegisters;
};

/// Each thread has its own place in the code, and those that are at the same
/// place run together.
class Warp {
public:
  Warp(ThreadBlock &block, unsigned index);

  /// Makes it ready to run the kernel in its block.
  void start();
  /// Runs for a while, or until no thread can go on. Says whether it has done
  /// more than wait.
  bool runSlice();

  // The first register of an operand.
  Word get(const Operand &operand, unsigned lane) const {
    return registers.get(operand.registers.front(), lane);
  }
  void set(const Operand &operand, unsigned lane, Word value) {
    registers.set(operand.registers.front(), lane, value);
  }
  Word getAddress(const Operand &operand, unsigned lane) const {
    return (get(operand, lane) & operand.baseMask) + operand.offset;
  }
  Words getAddresses(const Operand &operand) const;

  /// The instruction at which a lane stands. The lane must not be running,
  /// unless the caller is the action of a collective or of control flow.
  const Instruction &getInstruction(unsigned lane) const {
    return program.code[pcs[lane]];
  }
  /// Calls `visit(instruction, lanes)` for each instruction at which some of
  /// those lanes stand.
  template <typename Visitor>
  void forEachInstruction(LaneMask lanes, Visitor visit) const {
    while (lanes != 0) {
      unsigned first = getFirstLane(lanes);
      LaneMask same = lanes & findCompanions(first);
      visit(getInstruction(first), same);
      lanes &= ~same;
    }
  }
  /// Moves lanes that are not running past their instruction.
  void advance(LaneMask lanes);
  void exit(LaneMask lanes);

  /// Gives the local address of new, zeroed bytes; nothing after a fault.
  std::optional<Word> growStack(unsigned lane, Word size, Word alignment);

  /// Says that the current instruction is one with which a thread would wait
  /// for another, and where it reads.
  void notePoll(StateSpace space = StateSpace::Register, Word address = 0);
  /// Says that the lanes wait for the mbarrier at this shared::cluster address.
  void noteFailedWait(LaneMask lanes, Word mbarrier);

  ThreadId getThreadId(unsigned lane) const;
  /// The instruction at `pc`, and then the calls that the lane is inside.
  std::vector<StackFrame> getStack(unsigned lane, Pc pc) const;
  /// Stops the run at the current instruction, unless it is stopped already.
  void fail(unsigned lane, const Twine &message,
            Fault::Kind kind = Fault::Kind::IllegalInstruction);
  bool hasFaulted() const { return fault.has_value(); }

  ThreadBlock &block;
  Cluster &cluster;
  Grid &grid;
  const Program &program;
  /// Its number in the block.
  const unsigned index;

  RegisterFile registers;
  std::array<Thread, ISA::warpSize> threads;
  /// Out of date for the lanes that are running; see `getInstruction`.
  NarrowWords pcs{};
  /// How many calls each lane is inside.
  NarrowWords depths{};
  Pc currentPc = 0;
  /// For each function, the lanes that are in a call to it.
  std::vector<LaneMask> callers;

  LaneMask live = 0;
  LaneMask atCollective = 0, atBarrier = 0;
  /// For a lane at a collective, whom it waits for.
  NarrowWords members{};
  /// The lanes that have arrived at the cluster's barrier in its current phase,
  /// and those whose phase is complete but that have not yet waited for it.
  LaneMask arrivedAtCluster = 0, mayPassCluster = 0;
  /// Lanes that let the others go first, because they may be waiting for them.
  LaneMask yielded = 0;
  /// For how many slices some lanes have waited to reconverge.
  unsigned divergedSlices = 0;

  /// The last wait on an mbarrier that failed, for the report of a deadlock.
  struct FailedWait {
    Word mbarrier;
    unsigned lane;
    Pc pc;
    /// Cluster::events at that time.
    uint64_t events;
  };
  std::optional<FailedWait> failedWait;

private:
  struct Group;

  LaneMask getReady() const { return live & ~atCollective & ~atBarrier; }
  /// The lanes that stand where this one does, and are as deep in calls.
  LaneMask findCompanions(unsigned lane) const;
  void setPcs(LaneMask lanes, Pc pc);
  Group pickGroup();
  template <bool IsObserved>
  void runGroup(const Group &group, uint64_t sliceEnd);
  void divert(const Instruction &instruction, LaneMask lanes);
  void joinCollective(const Instruction &instruction, LaneMask lanes);
  void runCollective(LaneMask lanes);
  void completeCollectives();
  void endSlice(LaneMask running);

  /// That of the cluster.
  std::optional<Fault> &fault;
  unsigned polls = 0;
  Word lastPolledAddress = 0;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_SCHEDULE_WARP_H
