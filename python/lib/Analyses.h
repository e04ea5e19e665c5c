//===- Analyses.h - The analyses that a module keeps between calls --------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_PYTHON_LIB_ANALYSES_H
#define PTX_PYTHON_LIB_ANALYSES_H

#include "State.h"

#include "ptx/Dialect/PTX/Analysis/RegisterLiveness.h"
#include "ptx/Dialect/PTX/Analysis/RegisterUses.h"
#include "ptx/Dialect/PTX/Analysis/SourcePositions.h"
#include "ptx/Target/PTX/Listing.h"

namespace mlir::ptx::python {

/// Each is made when first needed, and all go when the module changes.
struct Analyses {
  static Analyses &of(Access &access);

  /// These are of the function that holds `op`, or is `op`.
  static Listing &getListing(Access &access, Operation *op);
  static const RegisterUses &getUses(Access &access, Operation *op);
  static const RegisterLiveness &getLiveness(Access &access, Operation *op);
  static SourcePositions &getPositions(Access &access, Operation *op);

private:
  template <typename T>
  using Cache = DenseMap<Operation *, std::unique_ptr<T>>;

  Cache<Listing> listings;
  Cache<RegisterUses> uses;
  Cache<RegisterLiveness> liveness;
  Cache<SourcePositions> positions;
};

/// The handles of all of these.
template <typename Range>
auto trackAll(Access &access, Range &&targets) {
  std::vector<decltype(access.track(*std::begin(targets)))> handles;
  for (auto target : targets)
    handles.push_back(access.track(target));
  return handles;
}

} // namespace mlir::ptx::python

#endif // PTX_PYTHON_LIB_ANALYSES_H
