//===- Calls.cpp - Taint in arguments and results -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Tracker.h"

namespace mlir::ptx::interpreter::unwritten {

/// Nothing unless the place is in the lane's stack.
static std::optional<Word> findInStack(const Warp &warp, unsigned lane,
                                       const Place &place) {
  Word offset = uint32_t(warp.getAddress(place.operand, lane)) - segmentStart;
  Word size = warp.threads[lane].stack.size();
  if (offset > size || place.size > size - offset)
    return std::nullopt;
  return offset;
}

Parcel Tracker::readPlace(Warp &warp, const Instruction &instruction,
                          unsigned lane, const Place &place) {
  Parcel parcel{place.size, {}};
  if (place.wordSize != 0) {
    for (auto [index, reg] : llvm::enumerate(place.operand.registers)) {
      Taint taint = readRegister(warp, instruction, reg, lane);
      if ((taint.bits = lowBits(taint.bits, 8 * place.wordSize)))
        parcel.pieces.push_back(
            {index * place.wordSize, place.wordSize, taint});
    }
  } else if (std::optional<Word> start = findInStack(warp, lane, place)) {
    warps[warp].stacks[lane].forEachTainted(
        *start, place.size, [&](Word at, unsigned size, Taint taint) {
          if (!taint.label.origin)
            taint.label.origin =
                makeRead(warp, lane, StateSpace::Param, at + segmentStart);
          parcel.pieces.push_back({at - *start, size, taint});
        });
  }
  return parcel;
}

void Tracker::writePlace(Warp &warp, unsigned lane, const Place &place,
                         const Parcel &parcel) {
  if (place.wordSize == 0) {
    if (std::optional<Word> start = findInStack(warp, lane, place)) {
      ShadowMemory &stack = warps[warp].stacks[lane];
      stack.markWritten(*start, place.size);
      parcel.unpack(0, place.size, stack, *start);
    }
    return;
  }
  ShadowMemory bytes;
  bytes.reset(place.size, /*isWritten=*/true);
  parcel.unpack(0, place.size, bytes, 0);
  for (auto [index, reg] : llvm::enumerate(place.operand.registers))
    getRegisters(warp).set(reg, lane,
                           bytes.read(index * place.wordSize, place.wordSize));
}

void Tracker::beforeTransfer(Warp &warp, const Instruction &instruction,
                             Role role, LaneMask lanes) {
  if (role == Role::Call) {
    const Operand &callee = program.calls[instruction.target].callee;
    checkUse(warp, instruction, callee.registers.front(), callee.baseMask,
             lanes, "the address of a call");
  }
  forEachLane(lanes, [&](unsigned lane) {
    const Thread &thread = warp.threads[lane];
    Passage &passage = passages[lane];
    passage.values.clear();
    passage.depth = warp.depths[lane];
    ArrayRef<Place> places;
    if (role == Role::Call) {
      warps[warp].stacks[lane].forgetFrom(thread.stack.size());
      places = program.calls[instruction.target].arguments;
    } else if (passage.depth != 0) {
      passage.frame = thread.frames.back();
      places = program.functions[passage.frame.callee].results;
    }
    for (const Place &place : places)
      passage.values.push_back(readPlace(warp, instruction, lane, place));
  });
}

void Tracker::afterCall(Warp &warp, const Instruction &call, unsigned lane) {
  const Passage &passage = passages[lane];
  if (warp.depths[lane] == passage.depth) {
    for (const Parcel &argument : passage.values)
      if (!argument.pieces.empty())
        report(warp, lane, argument.pieces.front().taint.label,
               "a call of the system");
    for (const Place &result : program.calls[call.target].results)
      writePlace(warp, lane, result, {});
    return;
  }

  const Thread &thread = warp.threads[lane];
  const Function &callee = program.functions[thread.frames.back().callee];
  for (auto [place, value] : llvm::zip(callee.parameters, passage.values))
    writePlace(warp, lane, place, value);
  if (callee.unsized && passage.values.size() > callee.parameters.size()) {
    const Parcel &value = passage.values.back();
    writePlace(warp, lane, {{{callee.unsized->address}}, 0, value.size}, value);
  }
}

void Tracker::afterReturn(Warp &warp, unsigned lane) {
  const Passage &passage = passages[lane];
  // The taint of the registers that a recursive call saves is not kept.
  if (passage.frame.isRecursive)
    getRegisters(warp).markWritten(
        program.functions[passage.frame.callee].registers, getLaneBit(lane));
  for (auto [place, value] :
       llvm::zip(passage.frame.site->results, passage.values))
    writePlace(warp, lane, place, value);
}

/// A call reads its arguments as parameters. Only the system's functions, such
/// as `vprintf`, read by generic addresses.
void Tracker::checkSystemRead(Warp &warp, const AccessEvent &event,
                              Region region) {
  if (event.access.space != StateSpace::Generic ||
      event.access.kind != Access::Read)
    return;
  unsigned lane = getFirstLane(event.lanes);
  region.shadow->forEachTainted(
      region.getOffset(event, lane), event.access.size,
      [&](Word, unsigned, Taint taint) {
        noteRead(warp, event, lane, taint);
        report(warp, lane, taint.label, "printed text");
      });
}

} // namespace mlir::ptx::interpreter::unwritten
