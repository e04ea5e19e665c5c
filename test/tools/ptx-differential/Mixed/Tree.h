//===- Tree.h - Programs that mix dialects ----------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program is a tree of statements that assign to a fixed set of variables.
// Every variable always holds a valid value, so any statement may be dropped.
// Only the printer turns variables into SSA values.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_TREE_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_TREE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <bitset>
#include <optional>
#include <string>
#include <vector>

namespace mlir::ptx::differential::mixed {

struct Operator;

constexpr unsigned numLanes = 32;
/// Each lane has a row of words in each memory. The global row starts with
/// `scratchWords` for addresses to point at, and the results follow.
constexpr unsigned scratchWords = 4, globalWords = 16;

/// The first value of a variable depends only on those before it.
enum Variable : uint8_t {
  // The kernel's arguments.
  Buffer,
  UniformWord,
  SharedRows,
  // Variables that no statement assigns to.
  LaneId,
  UniformFlag,
  /// The mask of the lanes that take the same path.
  Members,
  GlobalPointer,
  GlobalBase,
  SharedBase,
  /// A local array for dynamic indices, and one for constant indices.
  Array,
  Cells,
  // Variables that statements assign to.
  Word0,
  Word1,
  Word2,
  Word3,
  Flag0,
  Flag1,
  Long,
  Index,
  Vector,
  GlobalAddress0,
  GlobalAddress1,
  SharedAddress0,
  SharedAddress1,
  /// Two neighbouring elements of `Array`.
  View,
  /// The printer's count of the rounds of a loop.
  Counter,
  NumVariables
};

/// The letter by which operators ask for the variable.
char getLetter(Variable variable);
StringRef getType(Variable variable);

using VariableSet = std::bitset<NumVariables>;
SmallVector<Variable> list(VariableSet set);

/// A variable, or else a constant.
struct Operand {
  bool isUniform() const {
    return !variable || variable == UniformWord || variable == UniformFlag;
  }

  std::optional<Variable> variable;
  uint32_t constant = 0;
};

/// What is known of the lanes at some place, or what a statement needs to know.
struct Convergence {
  bool covers(Convergence need) const {
    return hasMembers >= need.hasMembers && isWhole >= need.isWhole &&
           isTogether >= need.isTogether;
  }

  /// `Members` is valid, as `.sync` collectives need.
  bool hasMembers = false;
  /// All 32 lanes come here, as barriers need.
  bool isWhole = false;
  /// The members have not had a chance to part since they last synchronized,
  /// so `activemask` gives `Members`.
  bool isTogether = false;
};

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    /// Applies `op` to the operands.
    Simple,
    /// Runs region 0 if the operand holds, and otherwise region 1.
    If,
    /// Runs the region whose number is the operand modulo their count.
    Switch,
    /// Runs its region with the result counting from 0 in steps of `step`, up
    /// to the operand's bits in `getBoundMask()`.
    Loop,
    /// Jumps among its regions. Operand 0 and `jumps[0]` choose the first, and
    /// operand N + 1 and `jumps[N + 1]` choose the one that follows region N.
    Graph,
    /// Calls `callee`, in which the results start as the operands.
    Call,
    /// Runs its region and leaves the function, if the operand holds.
    Return
  };
  /// How control flow is written. Only loops tell `While` and `Affine` from
  /// `Structured`.
  enum class Style : uint8_t { Structured, While, Blocks, Affine };
  /// Numbers of regions; the one after the last ends the graph. Only `ifTrue`
  /// may lead backwards, and a lane does so at most `maxBackwardJumps` times.
  struct Jump {
    unsigned ifTrue, ifFalse;
  };
  static constexpr unsigned maxBackwardJumps = 3;

  uint32_t getBoundMask() const { return step == 1 ? 3 : 7; }

  Kind kind = Kind::Simple;
  Style style = Style::Structured;
  const Operator *op = nullptr;
  SmallVector<Variable, 2> results;
  SmallVector<Operand, 4> operands;
  std::vector<Statements> regions;
  SmallVector<Jump, 0> jumps;
  unsigned step = 1;
  unsigned callee = 0;
  /// Variables that pass through the regions although these do not change them.
  VariableSet passengers;
  /// Whether it stands in an `scf.execute_region` that it does not need.
  bool isWrapped = false;
};

struct Function {
  Statements body;
  Convergence need;
  /// The variables whose last values go back to the caller.
  VariableSet returned;
  /// Parameters that it has whether or not it uses them.
  VariableSet passengers;
  bool isPrivate = true;
};

struct Tree {
  /// The variables that the text of these statements names.
  VariableSet getMentioned(const Statement &statement) const;
  VariableSet getMentioned(ArrayRef<Statement> statements) const;
  /// The variables that get new SSA values, which passengers do too.
  VariableSet getAssigned(const Statement &statement) const;
  VariableSet getAssigned(const Statements &statements) const;
  VariableSet getParameters(const Function &helper) const;
  /// Whether the lanes must be together where these statements start.
  bool needsTogether(const Statements &statements) const;

  /// A helper calls only those before it.
  std::vector<Function> helpers;
  /// It gives each variable its first value, and is printed as far as needed.
  Statements prologue;
  Statements kernel;
  /// What the kernel's arguments `Buffer` and `UniformWord` hold.
  std::vector<uint32_t> input;
  uint32_t uniformWord = 0;
};

/// A kernel for one warp with about `size` statements. A seed gives the same
/// tree on every platform.
Tree generateTree(uint64_t seed, unsigned size);

/// The program as an MLIR module.
std::string print(const Tree &tree);

/// What the kernel leaves in its buffer. This uses no code of the product.
std::vector<uint32_t> evaluate(const Tree &tree);

/// Simplifies the tree for as long as it stays interesting.
void reduce(Tree &tree, function_ref<bool()> isInteresting);

} // namespace mlir::ptx::differential::mixed

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_TREE_H
