//===- Transfer.h - A copy or reduction in flight -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_TRANSFER_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_TRANSFER_H

#include "Instructions/Bulk/Runs.h"
#include "Instructions/Instructions.h"

namespace mlir::ptx::interpreter {

/// How a reduction joins each element with the one in memory.
struct Reduction {
  /// Null for a plain copy.
  semantics::Combiner combine;
  unsigned elementBytes = 0;
};

/// A block that gets the data of a transfer, and the mbarrier that learns so.
struct Receiver {
  unsigned rank;
  /// In the space shared::cluster.
  uint32_t mbarrier;
};
using Receivers = SmallVector<Receiver, 2>;

/// What one thread's instruction has left to be done.
struct Transfer {
  struct Side {
    /// The size of this access is ignored, since each run has its own.
    MemoryAccess access;
    Runs runs;
  };

  Side source, target;
  /// The size of the buffer that the source is read into, and the pattern of
  /// the bytes that no run fills.
  uint32_t bufferBytes = 0;
  uint16_t fill = 0;
  /// If set, turns that buffer into the one that the target's runs refer to.
  std::function<void(Buffer &)> convert;
  Reduction reduction;
  /// A byte of 0xff in the source is reported to the mbarriers.
  bool checksValidity = false;
};

/// The transfer ends with the thread's next bulk group.
void issueToGroup(Warp &warp, unsigned lane, Transfer transfer);
/// The transfer writes its target in each receiver's shared memory, and then
/// completes `bufferBytes` transactions on that receiver's mbarrier.
void issueToBlocks(Warp &warp, unsigned lane, Transfer transfer,
                   const Receivers &receivers);
/// Nothing can wait for the transfer but the end of the block.
void issueUntracked(Warp &warp, unsigned lane, Transfer transfer);

/// The operands that say whom a transfer into shared memory signals.
class Signalling {
public:
  /// Takes the modifiers of the mbarrier, the multicast and the pair of blocks.
  explicit Signalling(ModifierReader &modifiers);

  /// False if the instruction ends in another way.
  bool hasMbarrier() const { return mbarrier.has_value(); }
  /// Issues a transfer to the shared::cluster address `target`.
  void issue(Warp &warp, const Instruction &instruction, unsigned lane,
             Word target, Transfer transfer) const;

private:
  /// Nothing after a fault.
  std::optional<Receivers> findReceivers(Warp &warp,
                                         const Instruction &instruction,
                                         unsigned lane, Word target) const;

  std::optional<unsigned> mbarrier, blockMask;
  Word blockMaskBits;
  /// The mbarrier may be in the other block of the receiver's pair.
  bool signalsPair;
  bool checksValidity;
};

/// An access in the asynchronous proxy.
inline MemoryAccess getAsyncAccess(Access kind, StateSpace space) {
  return {kind, space, 0, 1, Proxy::Async};
}

// These fault, naming the operand, and then return false.
bool checkAlignment(Warp &warp, unsigned lane, StringRef operand, Word address,
                    Word alignment);
/// Checks that a generic address is in global memory.
bool checkGlobal(Warp &warp, unsigned lane, const Operand &address);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_TRANSFER_H
