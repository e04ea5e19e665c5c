//===- Tables.cpp - The generated tables ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tables.h"

#include "Expr.h"

using namespace mlir;
using namespace mlir::ptx::ISA;
using namespace mlir::ptx::ISA::detail;

#include "ptx/ISA/Tables.cpp.inc"
