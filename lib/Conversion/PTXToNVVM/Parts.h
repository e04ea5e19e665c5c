//===- Parts.h - Working on a module in parallel --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_PARTS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_PARTS_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx::lowering {

/// The functions and other ops of nested modules that can be changed
/// independently; or `root` alone, if values join them.
SmallVector<Operation *> splitWork(Operation *root);

/// The wanted ops in those parts, in the order of `Operation::walk`. A walk
/// over a large module mostly waits for memory, so this one uses all threads.
SmallVector<Operation *> findOps(Operation *root,
                                 function_ref<bool(Operation *)> isWanted);

} // namespace mlir::ptx::lowering

#endif // PTX_LIB_CONVERSION_PTXTONVVM_PARTS_H
