//===- Family.h - The text of wgmma or tcgen05 ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_TENSOR_FAMILY_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_TENSOR_FAMILY_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::ptx::differential::tensor {

/// What an operation in flight may hold on to. A kernel has `copies` of each.
enum Resource : uint8_t {
  /// A tile of shared memory, which serves as A or B.
  Stage,
  /// The registers of an accumulator or, for `tcgen05`, of a load or store.
  Sums,
  /// The registers of A.
  Factors,
  /// An accumulator in tensor memory.
  SumCells,
  /// An A in tensor memory.
  FactorCells,
  NumResources
};
constexpr unsigned copies = 3;

/// The letter by which a pattern names a resource, in the order above.
constexpr StringLiteral resourceLetters = "sdatu";

/// A statement with holes:
///
///   [[a|b]]  One of the alternatives.
///   $d $D    The numbers of two different copies of the resource `d`.
///   #        A line that has this is repeated for the numbers 0 to 3.
struct Action {
  /// The wait that ends it.
  enum Kind : uint8_t { AtOnce, Product, Load, Store };

  StringLiteral pattern;
  unsigned weight;
  Kind kind = AtOnce;
  /// The letters of the resources that earlier products may still hold.
  StringLiteral sharedWithProducts = "";
};

struct Family {
  StringLiteral target;
  /// Follows the part that both families have.
  StringLiteral prologue;
  StringLiteral epilogue;
  StringLiteral commit;
  /// Waits for all groups but the latest `{0}`. `{1}` is a unique number.
  const char *wait;
  ArrayRef<Action> actions;
  /// Whether only a few groups can be told apart, so that a commit must wait.
  bool limitsGroups = false;
};

/// Declares what the families use, and fills the stages and registers.
StringRef getCommonPrologue();
ArrayRef<Family> getFamilies();

} // namespace mlir::ptx::differential::tensor

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_TENSOR_FAMILY_H
