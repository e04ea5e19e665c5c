//===- Coalescer.h - Which values share a register --------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_TOREGISTERS_COALESCER_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_TOREGISTERS_COALESCER_H

#include "../../Analysis/LiveBlocks.h"
#include "Steps.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"

#include <map>

namespace mlir::ptx::to_registers {

/// Joins each tied result, block argument and copy with its sources, as far as
/// no two values of a class are live at once. Constants and undefined values
/// join nothing.
class Coalescer {
public:
  explicit Coalescer(Region &body);

  /// The one value that stands for its whole class.
  Value getLeader(Value value);
  /// Whether a value of its class may be live at the start of the block, which
  /// must be as old as this object.
  bool mayBeLiveAt(Value value, Block *block);

private:
  using Position = uint64_t;
  /// Disjoint intervals, each from its key up to its value.
  using LiveRange = std::map<Position, Position>;

  /// An op first gets its tied operands copied, then reads, then writes.
  enum Phase : uint8_t { Copy, Read, Write, NumPhases };

  struct Member {
    Value value;
    unsigned parent;
    Position definition = 0;
    /// For each use, the number of its block and the first position after it.
    SmallVector<std::pair<unsigned, Position>, 2> uses;
    /// For a leader, the live range of its whole class.
    LiveRange range;
  };

  SmallVector<std::pair<unsigned, unsigned>>
  findWishes(Region &body, const AsyncAnalysis &analysis);
  void findUses(Region &body, const AsyncAnalysis &inFlight);
  void computeRange(Member &member, const LiveBlocks &liveBlocks);
  void tryToJoin(unsigned first, unsigned second);
  unsigned find(unsigned member);
  Member *lookup(Value value);

  std::vector<Member> members;
  DenseMap<Value, unsigned> indices;
  /// The position of each block, and of the end.
  std::vector<Position> blockStarts;
  DenseMap<Block *, Position> startOfBlock;
};

/// The ties for which a copy may be needed. A wait has none.
SmallVector<Tie, 2> getCopiedTies(InstructionOpInterface op);

/// The value whose register an op reads for `operand`. That is the result to
/// which the operand is tied, if there is one. For an address it is the base,
/// which may be null.
Value getValueRead(Value operand, const DenseMap<Value, Value> &tiedResults);
DenseMap<Value, Value> getTiedResults(ArrayRef<Tie> ties);

} // namespace mlir::ptx::to_registers

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOREGISTERS_COALESCER_H
