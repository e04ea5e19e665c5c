//===- Tables.cpp - What the build takes from NVIDIA's headers ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Tables.h"

using namespace mlir::ptx;

// Only the addresses are wanted, and cuda.h would rename the symbols.
#define CALL(name, since, symbol) extern "C" void symbol();
#include "Tables.inc"

llvm::ArrayRef<runtime::CallVersion> runtime::getCallVersions() {
  static const CallVersion versions[] = {
#define CALL(name, since, symbol) {#name, since, symbol},
#include "Tables.inc"
  };
  return versions;
}

llvm::ArrayRef<runtime::ErrorName> runtime::getErrorNames() {
  static const ErrorName names[] = {
#define ERROR(code, name, words) {code, #name, words},
#include "Tables.inc"
  };
  return names;
}
