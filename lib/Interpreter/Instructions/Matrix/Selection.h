//===- Selection.h - Which elements a compression keeps -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_SELECTION_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_SELECTION_H

#include "ptx/ISA/Modifier.h"

#include <array>
#include <tuple>

namespace mlir::ptx::interpreter::matrix {

/// What the descriptor of `spcompress`, or the modifiers of a load from tensor
/// memory, say.
struct Selection {
  static std::optional<Selection> decode(uint32_t descriptor, unsigned width);

  /// The indices of the two elements that are kept, in order. Of equal
  /// elements, the first wins.
  std::array<unsigned, 2> select(const std::array<uint32_t, 4> &group) const;
  /// Of two elements, the one with the greater rank is kept.
  std::tuple<bool, double, bool> getRank(uint32_t bits) const;

  ISA::DataType type;
  bool keepsSmallest, usesMagnitudes;
};

} // namespace mlir::ptx::interpreter::matrix

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_SELECTION_H
