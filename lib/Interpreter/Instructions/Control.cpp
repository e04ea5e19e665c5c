//===- Control.cpp - Branches, calls and returns --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Wording.h"

namespace mlir::ptx::interpreter {

using Bytes = SmallVector<uint8_t, 16>;

/// The least that a call takes from the stack, which bounds recursion.
constexpr Word minFrameSize = 16;
/// How many words recursive calls may save in one block.
constexpr Word maxSavedRegisters = Word(32) << 20;

static uint8_t *accessPlace(Warp &warp, unsigned lane, const Place &place,
                            Access access) {
  return accessMemory(warp, {access, place.operand.space, place.size},
                      warp.getAddress(place.operand, lane), lane);
}

static SmallVector<Bytes, 4> readPlaces(Warp &warp, unsigned lane,
                                        ArrayRef<Place> places) {
  SmallVector<Bytes, 4> values;
  for (const Place &place : places) {
    Bytes &value = values.emplace_back(place.size);
    if (place.wordSize != 0)
      for (auto [i, reg] : llvm::enumerate(place.operand.registers))
        writeBytes(&value[i * place.wordSize], place.wordSize,
                   warp.registers.get(reg, lane));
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
      for (auto [i, reg] : llvm::enumerate(place.operand.registers))
        warp.registers.set(
            reg, lane, readBytes(&value[i * place.wordSize], place.wordSize));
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
  auto lock = warp.grid.lockOrder();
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

/// Puts the argument at the end of the stack, so that an access past it faults.
static void passUnsized(Warp &warp, unsigned lane,
                        const UnsizedParameter &parameter,
                        ArrayRef<uint8_t> argument) {
  if (std::optional<Word> address =
          warp.growStack(lane, argument.size(), parameter.alignment)) {
    warp.registers.set(parameter.address, lane, *address);
    llvm::copy(llvm::reverse(argument), warp.threads[lane].stack.rbegin());
  }
}

/// Null after a fault.
static const Function *findCallee(Warp &warp, unsigned lane,
                                  const CallSite &site) {
  ArrayRef<Function> functions = warp.program.functions;
  Word address = warp.getAddress(site.callee, lane);
  auto index =
      warp.program.functionIndices.find(std::min<Word>(address, UINT32_MAX));
  if (index == warp.program.functionIndices.end()) {
    warp.fail(lane, "no function has the address " + formatHex(address),
              Fault::Kind::IllegalAddress);
    return nullptr;
  }
  const Function &callee = functions[index->second];
  if (!callee.refusal.empty())
    warp.fail(lane, "cannot call '" + callee.name + "': " + callee.refusal);
  else if (&callee == &functions.front() ||
           !(callee.entry || callee.systemCall))
    warp.fail(lane, "'" + callee.name + "' is not a function with a body");
  else if (!fitsSignature(site, callee))
    warp.fail(lane,
              "the call does not fit the signature of '" + callee.name + "'");
  return warp.hasFaulted() ? nullptr : &callee;
}

static void call(Warp &warp, const Instruction &instruction, unsigned lane) {
  const Program &program = warp.program;
  const CallSite &site = program.calls[instruction.target];
  const Function *callee = findCallee(warp, lane, site);
  if (!callee)
    return;
  SmallVector<Bytes, 4> arguments = readPlaces(warp, lane, site.arguments);
  ++warp.cluster.events;
  if (callee->systemCall)
    return callSystem(warp, lane, *callee->systemCall, site, arguments);

  Thread &thread = warp.threads[lane];
  unsigned index = callee - program.functions.data();
  bool isRecursive = (warp.callers[index] >> lane) & 1;
  thread.frames.push_back(
      {&site, warp.pcs[lane] + 1, index, thread.stack.size(), isRecursive});
  ++warp.depths[lane];
  warp.callers[index] |= LaneMask(1) << lane;
  if (isRecursive) {
    warp.block.savedRegisters += callee->registers.size();
    if (warp.block.savedRegisters > maxSavedRegisters)
      return warp.fail(lane,
                       "stack overflow after " + Twine(thread.frames.size()) +
                           " nested calls",
                       Fault::Kind::StackOverflow);
    for (Register reg : callee->registers)
      thread.savedRegisters.push_back(warp.registers.get(reg, lane));
  }
  std::optional<Word> frame = warp.growStack(
      lane, std::max(callee->frameSize, minFrameSize), callee->frameAlignment);
  if (!frame)
    return;
  warp.registers.set(callee->registers.front(), lane, *frame);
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
  CallFrame frame = thread.frames.back();
  --warp.depths[lane];
  thread.frames.pop_back();
  const Function &callee = warp.program.functions[frame.callee];
  SmallVector<Bytes, 4> results = readPlaces(warp, lane, callee.results);
  if (frame.isRecursive) {
    warp.block.savedRegisters -= callee.registers.size();
    for (Register reg : llvm::reverse(callee.registers)) {
      warp.registers.set(reg, lane, thread.savedRegisters.back());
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
  uint32_t index = warp.get(branch.operands[0], lane);
  if (index >= branch.targets.size())
    return warp.fail(lane, "the index " + Twine(index) +
                               " is outside a table of " +
                               Twine(branch.targets.size()) + " labels");
  warp.pcs[lane] = branch.targets[index];
}

Behavior makeReturn() {
  return {Behavior::Kind::Control,
          {},
          false,
          [](Warp &warp, const Instruction &, LaneMask lanes) {
            // Lanes that run together are equally deep in calls.
            if (warp.threads[getFirstLane(lanes)].frames.empty())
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
    return {Behavior::Kind::Jump};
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
    return {control,
            {},
            false,
            [](Warp &warp, const Instruction &, LaneMask lanes) {
              warp.exit(lanes);
            }};
  case Opcode::Trap:
    return makeForEachLane([](Warp &warp, const Instruction &, unsigned lane) {
      warp.fail(lane, "the thread executed 'trap'", Fault::Kind::Trap);
    });
  case Opcode::Brkpt:
    return makeForEachLane([](Warp &warp, const Instruction &, unsigned lane) {
      warp.fail(lane, "the thread executed 'brkpt'", Fault::Kind::Trap);
    });
  case Opcode::Nanosleep:
    modifiers.take("u32");
    return makeEffect(
        [](Warp &warp, const Instruction &, LaneMask) { warp.notePoll(); });
  // The device has no event counters, concurrent grids or limit on registers.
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
