//===- Route.h - Ways from MLIR to PTX --------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_ROUTE_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_ROUTE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace mlir::ptx::differential::mixed {

/// Passes in MLIR's syntax, and the pipeline that lowers between them.
struct Route {
  /// All of the passes, in order.
  std::vector<std::string> getPasses() const;
  std::string getName() const;

  std::vector<std::string> before, after;
  /// Whether upstream's pipeline lowers and compiles. Then `after` is empty.
  bool isUpstream = false;
  /// For LLVM.
  unsigned optLevel = 0;
};

Route generateRoute(uint64_t seed);

/// Drops passes for as long as the route stays interesting, and says whether
/// any could go.
bool reduce(Route &route, function_ref<bool()> isInteresting);

} // namespace mlir::ptx::differential::mixed

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_ROUTE_H
