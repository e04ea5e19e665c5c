//===- Main.cpp - The program ptx-opt -------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTXOpt.h"

#include "llvm/Support/ErrorHandling.h"

#include <cstddef>

#ifdef MLIRPTX_WRAPS_MALLOC
// MLIR creates ops with `malloc`, and does not look whether that failed.
// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
extern "C" void *__real_malloc(size_t size);
extern "C" void *__wrap_malloc(size_t size) {
  void *memory = __real_malloc(size);
  if (!memory && size > 0)
    llvm::report_bad_alloc_error("malloc failed");
  return memory;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
#endif

int main(int argc, char **argv) { return mlir::ptx::runPTXOpt(argc, argv); }
