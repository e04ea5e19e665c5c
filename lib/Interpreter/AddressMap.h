//===- AddressMap.h - Where things are in a kernel's memory ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Addresses are numbers of the interpreter's own, and never the host's.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_ADDRESSMAP_H
#define PTX_LIB_INTERPRETER_ADDRESSMAP_H

#include "ptx/Semantics/Numbers.h"

namespace mlir::ptx::interpreter {

using ISA::StateSpace;
using semantics::Word;

/// Each state space but global has a window of this size in the generic space.
constexpr Word windowSize = Word(1) << 24;
constexpr StateSpace windows[] = {StateSpace::Shared, StateSpace::Local,
                                  StateSpace::Const, StateSpace::Param};

/// What an address in the space adds to become generic.
constexpr Word getWindowBase(StateSpace space) {
  for (size_t i = 0; i < std::size(windows); ++i)
    if (windows[i] == space)
      return (i + 1) * windowSize;
  return 0;
}

/// The space whose window holds a generic address.
constexpr StateSpace getSpaceOf(Word address) {
  Word index = address / windowSize - 1;
  return index < std::size(windows) ? windows[index] : StateSpace::Global;
}

/// Shared, local and constant memory start here, so that null is in none.
constexpr Word segmentStart = 1024;
/// The most that a segment holds.
constexpr Word maxSegmentBytes = windowSize - segmentStart;
/// What CUDA's own libraries may use of shared memory.
constexpr Word reservedSharedBytes = 2048;
constexpr Word maxStackBytes = Word(512) << 10;

/// Below this, `.param` addresses are those of functions' parameters, which are
/// local memory.
constexpr Word kernelParameterStart = windowSize / 2;

/// A function's address is this plus its index.
constexpr Word functionStart = 8 * windowSize;

/// Global memory starts where a pointer cut to 32 bits misses it, if it can.
constexpr Word getGlobalStart(unsigned addressSize) {
  return Word(1) << (addressSize == 64 ? 40 : 28);
}
constexpr Word globalAlignment = 256;
/// Unmapped bytes after each global allocation.
constexpr Word globalGap = 4096;

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_ADDRESSMAP_H
