//===- Tracker.h - Follows unwritten values through a launch --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_TRACKER_H
#define PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_TRACKER_H

#include "Check/Unwritten/ShadowMemory.h"
#include "Check/Unwritten/ShadowRegisters.h"

namespace mlir::ptx::interpreter::unwritten {

class GlobalShadow;

/// How taint passes through an instruction.
enum class Role : uint8_t {
  /// Its sources steer it, so a taint in one is a finding. What it writes is
  /// written.
  Control,
  /// As Control, but only its addresses steer it. Other taint is lost.
  Opaque,
  Compute,
  /// A computation of the whole warp, such as `mma`.
  WarpCompute,
  Shuffle,
  /// Each result depends on the source of each member, as in `vote`.
  Gather,
  Load,
  Store,
  Atomic,
  MatrixLoad,
  MatrixStore,
  TensorLoad,
  TensorStore,
  /// `cp.async` and the bulk copies.
  Copy,
  AsyncStore,
  Wgmma,
  /// `tcgen05.mma` and `tcgen05.cp`.
  TensorCore,
  Call,
  Return,
  Allocate
};

/// What is worked out once for each instruction.
struct Plan {
  Role role = Role::Control;
  /// The rows of the sources of a computation. Otherwise those that steer it.
  SmallVector<uint32_t, 3> sources = {};
  SmallVector<uint32_t, 2> results = {};
};

Plan makePlan(const Program &program, const Instruction &instruction);
/// Whether the operand is one that steers an instruction of this role.
bool steers(Role role, const Instruction &instruction, unsigned operand);

/// Where a byte of a matrix's fragment lies among the bytes that the lanes
/// access.
struct BytePlace {
  uint8_t lane;
  uint16_t offset;
};
/// For each register, lane and byte of a fragment, in that order. Empty if the
/// instruction does more than move bytes.
std::vector<BytePlace> mapFragment(const Program &program,
                                   const Instruction &instruction,
                                   ArrayRef<Register> registers);

/// A piece of shadow memory, and the address of its first byte.
struct Region {
  Word getOffset(const AccessEvent &event, unsigned lane) const {
    return event.getAddress(lane) - start;
  }

  /// Null for memory that is always written.
  ShadowMemory *shadow = nullptr;
  Word start = 0;
};

/// The taint of some bytes that are on their way from one place to another.
struct Parcel {
  struct Piece {
    Word offset;
    unsigned size;
    Taint taint;
  };

  /// Writes the tainted bytes of a part to the shadow, from `to` on. A store
  /// that is an event replaces that of their labels.
  void unpack(Word offset, Word length, ShadowMemory &shadow, Word to,
              Event store = {}) const;
  /// The taint of a part, if none of its bytes is written.
  Taint getUniform(Word offset, Word length) const;
  /// The pieces that overlap a part.
  ArrayRef<Piece> slice(Word offset, Word length) const;

  Word size = 0;
  /// In the order of their offsets.
  std::vector<Piece> pieces;
};

/// Propagates taint as MemorySanitizer does, and reports it only at a use.
class Tracker final : public Observer {
public:
  Tracker(const Grid &grid, Checker &checker, GlobalShadow &global);
  ~Tracker() override;

  void onClusterStart(Cluster &cluster) override;
  void beforeInstruction(Warp &warp, const Instruction &instruction,
                         LaneMask reached, LaneMask lanes) override;
  void afterInstruction(Warp &warp, const Instruction &instruction,
                        LaneMask lanes) override;
  void onMeet(Warp &warp, LaneMask lanes) override;
  void onShuffle(Warp &warp, LaneMask lanes,
                 const NarrowWords &sources) override;
  void onAccess(Warp &warp, const AccessEvent &event) override;
  void onIssue(const AsyncOperation &operation) override;
  void onAsyncBegin(const AsyncOperation &operation, LaneMask lanes) override;
  void onAsyncEnd(const AsyncOperation &operation, LaneMask lanes) override;

private:
  struct WarpShadow {
    ShadowRegisters registers;
    std::array<ShadowMemory, ISA::warpSize> stacks;
  };
  struct BlockShadow {
    ShadowMemory shared, tensor;
    /// A warp that is no part of the block, on which computations are tried.
    std::optional<Warp> scratch;
  };
  /// Tells apart the sites of one instruction.
  struct Subject {
    enum Kind : uint8_t { Register, Memory, Store, AbsentLane } kind;
    Word number = 0;
  };
  using Parcels = std::array<Parcel, ISA::warpSize>;

  // Tracker.cpp
  ShadowRegisters &getRegisters(const Warp &warp) {
    return warps[warp].registers;
  }
  /// `complete` words the site, if it is a new one.
  Event makeEvent(const Warp &warp, unsigned lane, Pc pc, Subject subject,
                  function_ref<void(Site &)> complete);
  /// The taint of a source of the instruction, which has an origin.
  Taint readRegister(Warp &warp, const Instruction &instruction, Register reg,
                     unsigned lane);
  void report(Warp &warp, unsigned lane, const Label &label, StringRef sink);
  void checkUse(Warp &warp, const Instruction &instruction, Register reg,
                Word bits, LaneMask lanes, StringRef sink);
  void checkSteering(Warp &warp, const Instruction &instruction, Role role,
                     LaneMask lanes);
  void computeUnderGuard(Warp &warp, const Instruction &instruction,
                         LaneMask lanes, LaneMask doubtful);
  void prepare(Warp &warp, const Instruction &instruction, const Plan &plan,
               LaneMask lanes);

  // Computations.cpp
  void compute(Warp &warp, const Instruction &instruction, LaneMask lanes);
  void computeAcrossWarp(Warp &warp, const Instruction &instruction);
  void gather(Warp &warp, LaneMask lanes);
  Warp &getScratch(Warp &warp, const Instruction &instruction);

  // Accesses.cpp
  Region findRegion(Warp &warp, const AccessEvent &event);
  Event makeRead(Warp &warp, unsigned lane, StateSpace space, Word address,
                 const Allocation *allocation = nullptr);
  /// Gives the taint an origin at this access, unless it has one.
  void noteRead(Warp &warp, const AccessEvent &event, unsigned lane,
                Taint &taint);
  /// No event unless the store is to global memory.
  Event makeStore(Warp &warp, const AccessEvent &event, unsigned lane);
  void load(Warp &warp, const AccessEvent &event, Region region);
  void store(Warp &warp, const AccessEvent &event, Region region);
  void update(Warp &warp, const AccessEvent &event, Region region);
  void markWritten(const AccessEvent &event, Region region);

  // Fragments.cpp
  void moveFragment(Warp &warp, const AccessEvent &event, Region region);
  void moveTensorFragment(Warp &warp, const Instruction &instruction,
                          bool loads);

  // Wgmma.cpp
  void readFactor(Warp &warp, Word descriptor, bool isTransposed, unsigned size,
                  unsigned depth, unsigned firstRow,
                  MutableArrayRef<Taint> rows);
  void startWgmma(Warp &warp, const Instruction &instruction);

  // Calls.cpp
  Parcel readPlace(Warp &warp, const Instruction &instruction, unsigned lane,
                   const Place &place);
  void writePlace(Warp &warp, unsigned lane, const Place &place,
                  const Parcel &parcel);
  void beforeTransfer(Warp &warp, const Instruction &instruction, Role role,
                      LaneMask lanes);
  void afterCall(Warp &warp, const Instruction &call, unsigned lane);
  void afterReturn(Warp &warp, unsigned lane);
  void checkSystemRead(Warp &warp, const AccessEvent &event, Region region);

  // AsyncWork.cpp
  /// Appends the taint of the bytes that the lane reads, but not their size.
  void pack(Warp &warp, const AccessEvent &event, Region region, unsigned lane,
            Parcel &parcel);
  void accumulate(Warp &warp, const AccessEvent &event, Region region);
  void copyAsync(Warp &warp, const AccessEvent &event, Region region);
  void multiplyAsync(Warp &warp, const AccessEvent &event, Region region);
  void deliver(const Instruction &instruction, unsigned lane);

  const Program &program;
  Reporter reporter;
  GlobalShadow &global;
  std::vector<Plan> plans;
  std::vector<LaneMask> initialLanes;
  StateTable<Warp, WarpShadow> warps;
  StateTable<ThreadBlock, BlockShadow> blocks;
  llvm::DenseMap<std::tuple<Pc, unsigned, Word>, uint32_t> siteIndices;
  llvm::DenseMap<Pc, std::vector<BytePlace>> fragmentMaps;
  /// The shadows of the allocations that were used lately, by their addresses.
  std::array<Region, 16> recentRegions{};

  /// What a lane passes in the call or return that is running.
  struct Passage {
    SmallVector<Parcel, 4> values;
    unsigned depth;
    /// The call from which it returns.
    CallFrame frame;
  };
  std::array<Passage, ISA::warpSize> passages;

  /// A write of an asynchronous copy, which gets its taint as the copy ends.
  struct Delivery {
    ShadowMemory *shadow;
    Word offset, size;
    Event store;
  };
  /// The step of an asynchronous operation that is running.
  struct Step {
    const AsyncOperation *operation = nullptr;
    bool onlyReads = false;
    /// What each lane has read, and where it has written.
    Parcels parcels;
    std::array<std::vector<Delivery>, ISA::warpSize> deliveries;
    /// For a product: whether it has read a written byte of shared memory, the
    /// taint of an unwritten one, and the tainted cells that it has read.
    bool hasWrittenFactor = false;
    Taint factors;
    llvm::DenseMap<std::pair<ShadowMemory *, Word>, Parcel> sums;
  } step;
  /// The tainted data that operations have read, but not yet written.
  llvm::DenseMap<std::pair<const AsyncOperation *, unsigned>, Parcel> underWay;
};

} // namespace mlir::ptx::interpreter::unwritten

#endif // PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_TRACKER_H
