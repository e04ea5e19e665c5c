//===- Program.h - Generated text that can shrink ---------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_PROGRAM_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_PROGRAM_H

#include "mlir/Support/LLVM.h"

#include <string>
#include <vector>

namespace mlir::ptx::differential {

/// A program, or a part of one: its own text, and then that of its parts.
struct Piece {
  std::string render() const;

  /// Drops optional pieces for as long as the text stays interesting.
  void reduce(function_ref<bool(StringRef)> isInteresting);

  std::string text;
  std::vector<Piece> parts = {};
  /// If set, the piece is written only if its later siblings hold this text.
  std::string provides = {};
  /// Whether the program is still free of undefined behaviour without it.
  bool isOptional = false;
  bool isDropped = false;
};

} // namespace mlir::ptx::differential

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_PROGRAM_H
