//===- Link.h - Merging modules ---------------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LINKER_LINK_H
#define PTX_LINKER_LINK_H

#include "mlir/IR/OwningOpRef.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// Merges one or more verified modules of one context, in either form, into a
/// new verified one, and leaves them as they are. Among equal definitions the
/// first wins, and what no module defines stays `.extern`. On failure, this
/// emits diagnostics and gives null. docs/linking.md has the rules.
OwningOpRef<ModuleOp> linkModules(ArrayRef<ModuleOp> modules);

} // namespace mlir::ptx

#endif // PTX_LINKER_LINK_H
