//===- Machine.h - The state of a launch ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_MACHINE_H
#define PTX_LIB_INTERPRETER_MACHINE_H

#include "GlobalMemory.h"
#include "Program.h"
#include "llvm/ADT/Twine.h"

#include <deque>

namespace mlir::ptx::interpreter {

struct Machine;

struct Fault {
  /// An index into Program::sources.
  uint32_t source;
  std::string message;
};

struct Frame {
  const CallSite *site;
  Pc returnPc;
  unsigned callee;
  Word callerStackSize;
  /// The callee was running already, so its rows were saved.
  bool isRecursive;
};

/// A `cp.async` that has read its source, and writes when it is waited for.
struct PendingCopy {
  uint8_t *destination;
  std::array<uint8_t, 16> bytes;
  unsigned size;
  uint64_t group;
};

struct Thread {
  /// Local memory, up to the stack pointer.
  std::vector<uint8_t> stack;
  std::vector<Frame> frames;
  std::vector<Word> savedRegisters;
  std::vector<PendingCopy> copies;
  uint64_t committedGroups = 0;
};

/// 32 threads. Each has its own place in the code, and those that are at the
/// same place run together.
class Warp {
public:
  Warp(Machine &machine, unsigned index) : machine(machine), index(index) {}

  /// Makes it ready to run the kernel in the machine's current block.
  void reset();
  /// Runs for a while, or until no thread can go on.
  void runSlice();

  Word &at(RowIndex row, unsigned lane) { return registers[row][lane]; }
  /// The first word of an operand.
  Word &at(const Operand &operand, unsigned lane) {
    return at(operand.rows.front(), lane);
  }
  /// The instruction at which a lane stands that is not running.
  const Instruction &getInstruction(unsigned lane) const;
  /// The first word of an operand of that instruction.
  Word &atOperand(unsigned operand, unsigned lane) {
    return at(getInstruction(lane).operands[operand], lane);
  }
  Word getAddress(const Operand &operand, unsigned lane) {
    return (at(operand, lane) & operand.baseMask) + operand.offset;
  }
  Dim3 getThreadIndex(unsigned lane) const;

  /// The host's memory for a range that the lane may access. Null after a
  /// fault.
  uint8_t *access(unsigned lane, StateSpace space, Word address, Word size,
                  ISA::Access access, Word alignment);
  /// The same for an address operand, which must be aligned to the size.
  uint8_t *access(unsigned lane, const Operand &operand, Word size,
                  ISA::Access how) {
    return access(lane, operand.space, getAddress(operand, lane), size, how,
                  size);
  }
  /// Gives the local address of new, zeroed bytes; nothing after a fault.
  std::optional<Word> growStack(unsigned lane, Word size, Word alignment);
  /// Finishes the asynchronous copies of the groups before this one.
  void finishCopies(unsigned lane, uint64_t endGroup = ~uint64_t(0));
  void exit(LaneMask lanes);
  /// Says that the current instruction is one with which a thread would wait
  /// for another.
  void notePoll();

  /// Stops the run at the current instruction, unless it is stopped already.
  void fail(unsigned lane, const Twine &message);
  /// Reports the instruction, if the traced thread is among the lanes.
  void trace(const Instruction &instruction, LaneMask lanes, bool ran = true);

  Machine &machine;
  const unsigned index;
  std::vector<Row> registers;
  std::array<Thread, ISA::warpSize> threads;
  /// Out of date for the lanes that are running, except in a control action.
  std::array<Pc, ISA::warpSize> pcs{};
  Pc currentPc = 0;
  /// For each function, the lanes that are in a call to it.
  std::vector<LaneMask> callers;

  LaneMask live = 0;
  LaneMask atCollective = 0;
  LaneMask atBarrier = 0;
  /// For a lane at a collective, whom it waits for.
  std::array<LaneMask, ISA::warpSize> members{};
  /// Lanes that let the others go first, because they may be waiting for them.
  LaneMask yielded = 0;
  /// For how many slices some lanes have waited to reconverge.
  unsigned divergedSlices = 0;

private:
  struct Group;

  LaneMask getReady() const { return live & ~atCollective & ~atBarrier; }
  void setPcs(LaneMask lanes, Pc pc) {
    forEachLane(lanes, [&](unsigned lane) { pcs[lane] = pc; });
  }
  Group pickGroup();
  void runGroup(const Group &group, uint64_t sliceEnd);
  void divert(const Instruction &instruction, LaneMask lanes);
  void endSlice(LaneMask running);
  void completeCollectives();

  LaneMask tracedLane = 0;
  unsigned polls = 0;
  uint64_t lastPollStep = 0;
};

/// One of the barriers of `bar` and `barrier`.
struct Barrier {
  /// Of threads; 0 for all that have not exited.
  uint32_t expected = 0;
  unsigned arrivedWarps = 0;
  /// The threads that have given a predicate, and those for which it holds.
  unsigned voters = 0, ayes = 0;
  /// Each gives a warp its result and lets it go on.
  std::vector<std::function<void(const Barrier &)>> releases;
};

/// The memory of a launch, and the one block that is running.
struct Machine {
  Machine(const Program &program, const LaunchOptions &options)
      : program(program), options(options), global(program.addressSize),
        constants(program.constantMemory) {}

  void runBlock();
  /// Opens the barriers that wait for no one.
  void releaseBarriers();

  const Program &program;
  const LaunchOptions &options;
  std::optional<Fault> fault;
  Progress progress;
  /// Instructions issued by all warps since the launch.
  uint64_t steps = 0;
  uint64_t stepsAtLastReport = 0;
  /// Counts whatever may let a waiting thread go on, such as stores.
  uint64_t events = 0;

  GlobalMemory global;
  Word heapBytesInUse = 0;
  std::vector<uint8_t> constants, parameters;

  Dim3 blockIndex{};
  std::vector<uint8_t> shared;
  std::array<Barrier, 16> barriers;
  std::deque<Warp> warps;
  Word savedRegisters = 0;
};

inline const Instruction &Warp::getInstruction(unsigned lane) const {
  return machine.program.code[pcs[lane]];
}

/// Little-endian, whatever the host is. `size` is at most 8.
Word readBytes(const uint8_t *bytes, unsigned size);
void writeBytes(uint8_t *bytes, unsigned size, Word word);

std::string formatHex(Word word);
std::string formatDim3(const Dim3 &dim);

/// Checks the launch against the program, and runs it.
std::optional<Fault> runProgram(const Program &program,
                                const LaunchOptions &options,
                                ArrayRef<Argument> arguments,
                                Progress &progress);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_MACHINE_H
