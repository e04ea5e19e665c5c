//===- AddressAliasAnalysis.h - Which accesses overlap ----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_ANALYSIS_ADDRESSALIASANALYSIS_H
#define PTX_DIALECT_PTX_ANALYSIS_ADDRESSALIASANALYSIS_H

#include "mlir/Analysis/AliasAnalysis.h"
#include "ptx/Dialect/PTX/IR/MemoryAccess.h"

namespace mlir::ptx {

/// Bytes of memory, as far as they are known.
struct MemoryLocation {
  /// What an access through this pointer or address may reach. `space` is the
  /// instruction's, and by default that of the value's type.
  static MemoryLocation of(Value address,
                           std::optional<ISA::StateSpace> space = std::nullopt);
  static MemoryLocation of(const PlainAccess &access, const AccessLane &lane);

  /// Empty if it may be any.
  std::optional<ISA::StateSpace> space;
  /// A variable or value that `offset` counts from; null if there is none.
  Value base;
  int64_t offset = 0;
  /// Empty if the access may extend in both directions.
  std::optional<unsigned> size;
};

/// Tells accesses apart by their state spaces, by the variables that they name,
/// and by their offsets from one base. It holds no state, and can be given to
/// `AliasAnalysis::addAnalysisImplementation`.
class AddressAliasAnalysis {
public:
  /// MustAlias means that the two start at the same byte.
  AliasResult alias(const MemoryLocation &first, const MemoryLocation &second);
  AliasResult alias(Value first, Value second) {
    return alias(MemoryLocation::of(first), MemoryLocation::of(second));
  }

  /// An op through which other threads' stores may become visible, such as a
  /// barrier, modifies every location.
  ModRefResult getModRef(Operation *op, const MemoryLocation &location);
  ModRefResult getModRef(Operation *op, Value address) {
    return getModRef(op, MemoryLocation::of(address));
  }
};

/// What an op, with its regions, may read and write.
struct Footprint {
  static Footprint of(Operation *op);

  SmallVector<MemoryLocation, 2> reads, writes;
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_ANALYSIS_ADDRESSALIASANALYSIS_H
