//===- Main.cpp - The entry of ptx-run ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PTXRun.h"

int main(int argc, char **argv) { return mlir::ptx::runPTXRun(argc, argv); }
