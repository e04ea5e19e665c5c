//===- ControlBehaviors.cpp - Branches, calls and returns -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Behaviors.h"

namespace mlir::ptx::interpreter {

using Bytes = SmallVector<uint8_t, 16>;

/// The least that a call takes from the stack, which bounds recursion.
constexpr Word minFrameSize = 16;
/// How many words recursive calls may save in one block.
constexpr Word maxSavedRegisters = Word(32) << 20;

static uint8_t *accessPlace(Warp &warp, unsigned lane, const Place &place,
                            Access access) {
  return warp.access(lane, place.operand.space,
                     warp.getAddress(place.operand, lane), place.size, access,
                     1);
}

static SmallVector<Bytes, 4> readPlaces(Warp &warp, unsigned lane,
                                        ArrayRef<Place> places) {
  SmallVector<Bytes, 4> values;
  for (const Place &place : places) {
    Bytes &value = values.emplace_back(place.size);
    if (place.wordSize != 0)
      for (auto [i, row] : llvm::enumerate(place.operand.rows))
        writeBytes(&value[i * place.wordSize], place.wordSize,
                   warp.at(row, lane));
    else if (uint8_t *bytes = accessPlace(warp, lane, place, Access::Read))
      std::copy_n(bytes, place.size, value.begin());
  }
  return values;
}

static void writePlaces(Warp &warp, unsigned lane, ArrayRef<Place> places,
                        MutableArrayRef<Bytes> values) {
  for (auto [place, value] : llvm::zip(places, values)) {
    value.resize(place.size);
    if (place.wordSize != 0)
      for (auto [i, row] : llvm::enumerate(place.operand.rows))
        warp.at(row, lane) =
            readBytes(&value[i * place.wordSize], place.wordSize);
    else if (uint8_t *bytes = accessPlace(warp, lane, place, Access::Write))
      llvm::copy(value, bytes);
  }
}

static void callSystem(Warp &warp, unsigned lane, const SystemCall &callee,
                       const CallSite &site, ArrayRef<Bytes> arguments) {
  SmallVector<Word> words;
  for (const Bytes &bytes : arguments)
    words.push_back(readBytes(bytes.data(), std::min<size_t>(bytes.size(), 8)));
  Bytes result(sizeof(Word));
  writeBytes(result.data(), result.size(), callee.run(warp, lane, words));
  writePlaces(warp, lane, site.results, result);
  ++warp.pcs[lane];
}

static bool fitsSignature(const CallSite &site, const Function &callee) {
  size_t numResults = site.results.size(), numArguments = site.arguments.size();
  if (const SystemCall *system = callee.systemCall)
    return numResults == system->numResults &&
           numArguments == system->numParameters;
  return numResults == callee.results.size() &&
         (numArguments == callee.parameters.size() ||
          (callee.unsized && numArguments == callee.parameters.size() + 1));
}

/// The argument ends the stack, so that an access past it faults.
static void passUnsized(Warp &warp, unsigned lane,
                        const UnsizedParameter &parameter,
                        ArrayRef<uint8_t> argument) {
  if (std::optional<Word> address =
          warp.growStack(lane, argument.size(), parameter.alignment)) {
    warp.at(parameter.row, lane) = *address;
    llvm::copy(llvm::reverse(argument), warp.threads[lane].stack.rbegin());
  }
}

/// Null after a fault.
static const Function *findCallee(Warp &warp, unsigned lane,
                                  const CallSite &site) {
  ArrayRef<Function> functions = warp.machine.program.functions;
  Word address = warp.getAddress(site.callee, lane);
  if (address - functionStart >= functions.size()) {
    warp.fail(lane, "no function has the address " + formatHex(address));
    return nullptr;
  }
  const Function &callee = functions[address - functionStart];
  if (&callee == &functions.front() || !(callee.entry || callee.systemCall))
    warp.fail(lane, "'" + callee.name + "' is not a function with a body");
  else if (!fitsSignature(site, callee))
    warp.fail(lane,
              "the call does not fit the signature of '" + callee.name + "'");
  return warp.machine.fault ? nullptr : &callee;
}

static void call(Warp &warp, const Instruction &instruction, unsigned lane) {
  const Program &program = warp.machine.program;
  const CallSite &site = program.calls[instruction.target];
  const Function *callee = findCallee(warp, lane, site);
  if (!callee)
    return;
  SmallVector<Bytes, 4> arguments = readPlaces(warp, lane, site.arguments);
  ++warp.machine.events;
  if (callee->systemCall)
    return callSystem(warp, lane, *callee->systemCall, site, arguments);

  Thread &thread = warp.threads[lane];
  unsigned index = callee - program.functions.data();
  bool isRecursive = (warp.callers[index] >> lane) & 1;
  thread.frames.push_back(
      {&site, warp.pcs[lane] + 1, index, thread.stack.size(), isRecursive});
  warp.callers[index] |= LaneMask(1) << lane;
  if (isRecursive) {
    warp.machine.savedRegisters += callee->endRow - callee->firstRow;
    if (warp.machine.savedRegisters > maxSavedRegisters)
      return warp.fail(lane, "stack overflow after " +
                                 Twine(thread.frames.size()) + " nested calls");
    for (RowIndex row = callee->firstRow; row < callee->endRow; ++row)
      thread.savedRegisters.push_back(warp.at(row, lane));
  }
  std::optional<Word> frame = warp.growStack(
      lane, std::max(callee->frameSize, minFrameSize), callee->frameAlignment);
  if (!frame)
    return;
  warp.at(callee->firstRow, lane) = *frame;
  writePlaces(warp, lane, callee->parameters, arguments);
  if (callee->unsized) {
    // The call may leave this argument out.
    arguments.resize(callee->parameters.size() + 1);
    passUnsized(warp, lane, *callee->unsized, arguments.back());
  }
  warp.pcs[lane] = callee->entry.value_or(0);
}

static void returnToCaller(Warp &warp, unsigned lane) {
  Thread &thread = warp.threads[lane];
  Frame frame = thread.frames.back();
  thread.frames.pop_back();
  const Function &callee = warp.machine.program.functions[frame.callee];
  SmallVector<Bytes, 4> results = readPlaces(warp, lane, callee.results);
  if (frame.isRecursive) {
    warp.machine.savedRegisters -= callee.endRow - callee.firstRow;
    for (RowIndex row = callee.endRow; row-- > callee.firstRow;) {
      warp.at(row, lane) = thread.savedRegisters.back();
      thread.savedRegisters.pop_back();
    }
  } else {
    warp.callers[frame.callee] &= ~(LaneMask(1) << lane);
  }
  thread.stack.resize(frame.callerStackSize);
  writePlaces(warp, lane, frame.site->results, results);
  warp.pcs[lane] = frame.returnPc;
}

static void branchByIndex(Warp &warp, const Instruction &branch,
                          unsigned lane) {
  uint32_t index = warp.at(branch.operands[0], lane);
  if (index >= branch.targets.size())
    return warp.fail(lane, "the index " + Twine(index) +
                               " is outside a table of " +
                               Twine(branch.targets.size()) + " labels");
  warp.pcs[lane] = branch.targets[index];
}

Behavior makeReturn() {
  return {Behavior::Kind::Control,
          {},
          {},
          [](Warp &warp, const Instruction &, LaneMask lanes) {
            // Lanes that run together are equally deep in calls.
            if (warp.threads[llvm::countr_zero(lanes)].frames.empty())
              return warp.exit(lanes);
            forEachLane(lanes,
                        [&](unsigned lane) { returnToCaller(warp, lane); });
          }};
}

Behavior decodeControl(Opcode opcode, ModifierReader &modifiers) {
  constexpr auto control = Behavior::Kind::Control;
  switch (opcode) {
  case Opcode::Bra:
    modifiers.take("uni");
    return {Behavior::Kind::Jump, {}, {}, nullptr};
  case Opcode::BrxIdx:
    modifiers.take("uni");
    return makeForEachLane(branchByIndex, control);
  case Opcode::Call:
    modifiers.take("uni");
    return makeForEachLane(call, control);
  case Opcode::Ret:
    modifiers.take("uni");
    return makeReturn();
  case Opcode::Exit:
    return {
        control, {}, {}, [](Warp &warp, const Instruction &, LaneMask lanes) {
          warp.exit(lanes);
        }};
  case Opcode::Trap:
    return makeForEachLane([](Warp &warp, const Instruction &, unsigned lane) {
      warp.fail(lane, "the thread executed 'trap'");
    });
  case Opcode::Brkpt:
    return makeForEachLane([](Warp &warp, const Instruction &, unsigned lane) {
      warp.fail(lane, "the thread executed 'brkpt'");
    });
  case Opcode::Nanosleep:
    modifiers.take("u32");
    return makeForEachLane(
        [](Warp &warp, const Instruction &, unsigned) { warp.notePoll(); });
  // There are no counters, no other grids, and registers enough.
  case Opcode::Pmevent:
  case Opcode::Griddepcontrol:
  case Opcode::Setmaxnreg:
    modifiers.skipAll();
    return makeNoEffect();
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
