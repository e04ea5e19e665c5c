//===- AddressMap.h - Where things are in a kernel's memory ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Addresses are numbers of the device's own. Only unified memory has the
// host's.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_MEMORY_ADDRESSMAP_H
#define PTX_LIB_INTERPRETER_MEMORY_ADDRESSMAP_H

#include "ptx/Semantics/Numbers.h"

namespace mlir::ptx::interpreter {

using ISA::StateSpace;
using semantics::Word;

/// Shared, local and constant memory start here, so that null is in none.
constexpr Word segmentStart = 1024;
/// A shared address holds its block's rank in the cluster from this bit on, as
/// on the hardware. Addresses of tensor memory follow suit.
constexpr unsigned rankShift = 24;
/// The most that a segment holds.
constexpr Word maxSegmentBytes = (Word(1) << rankShift) - segmentStart;
/// What CUDA's own libraries may use of shared memory.
constexpr Word reservedSharedBytes = 2048;
constexpr Word maxStackBytes = Word(512) << 10;

/// Below this, `.param` addresses are those of functions' parameters, which are
/// local memory.
constexpr Word kernelParameterStart = Word(1) << 23;
/// The address of a device's first function. It fits 32 bits.
constexpr Word functionStart = Word(1) << 27;

/// The layout of the generic space, in which each state space but global has a
/// window. With 64 bits, the windows lie where hosts map nothing.
class AddressMap {
public:
  explicit constexpr AddressMap(unsigned addressSize)
      : firstWindow(Word(1) << (addressSize == 64 ? 39 : 24)),
        windowShift(addressSize == 64 ? 32 : 24) {}

  /// The number to add to an address of the space to make it generic.
  constexpr Word getWindowBase(StateSpace space) const {
    if (space == StateSpace::SharedCluster)
      space = StateSpace::Shared;
    for (Word i = 0; i < std::size(windows); ++i)
      if (windows[i] == space)
        return firstWindow + (i << windowShift);
    return 0;
  }

  /// The space whose window holds a generic address.
  constexpr StateSpace getSpaceOf(Word address) const {
    Word index = (address - firstWindow) >> windowShift;
    return index < std::size(windows) ? windows[index] : StateSpace::Global;
  }

private:
  static constexpr StateSpace windows[] = {StateSpace::Shared,
                                           StateSpace::Local, StateSpace::Const,
                                           StateSpace::Param};

  Word firstWindow;
  unsigned windowShift;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_MEMORY_ADDRESSMAP_H
