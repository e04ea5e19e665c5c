//===- Expand.cpp - Replacing composite ops by instructions ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/Transforms.h"

using namespace mlir;

LogicalResult ptx::expandCompositeOps(Operation *) { return success(); }
