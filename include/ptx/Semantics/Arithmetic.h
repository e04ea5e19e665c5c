//===- Arithmetic.h - What pure instructions compute ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one definition of PTX's arithmetic, for running kernels and for folding
// constants. An instruction is decoded once, and then applied to one set of
// values or to the lanes of a warp.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SEMANTICS_ARITHMETIC_H
#define PTX_SEMANTICS_ARITHMETIC_H

#include "ptx/Semantics/ModifierReader.h"
#include "ptx/Semantics/Numbers.h"
#include "llvm/Support/Error.h"

#include <array>
#include <functional>

namespace mlir::ptx::semantics {

/// One value for each thread of a warp.
using Row = std::array<Word, ISA::warpSize>;
using RowIndex = uint32_t;
using LaneMask = uint32_t;

/// Calls `body` with the number of each lane in the mask, lowest first.
template <typename Body>
void forEachLane(LaneMask lanes, Body &&body) {
  for (; lanes != 0; lanes &= lanes - 1)
    body(unsigned(llvm::countr_zero(lanes)));
}

/// A function from source words to result words.
///
/// Both are in the order of the text, with a word for each element of a vector
/// and two, the low one first, for a `.b128`. A result that is `_` or left out
/// still has its word. The carry flag is the last source or result of the
/// instructions that use it; after a subtraction it is 1 for "no borrow".
///
/// The caller applies the `!` and the offset of a source. `cvt` extends its
/// result to 64 bits, as a wider destination needs.
class Arithmetic {
public:
  /// `rows` has the indices into `file` of the results, then of the sources.
  using Body =
      std::function<void(Row *file, const RowIndex *rows, LaneMask lanes)>;

  Arithmetic() = default;
  Arithmetic(unsigned numResults, unsigned numSources, Body body)
      : body(std::move(body)), numResults(numResults), numSources(numSources) {}

  /// Fails if the instruction is no arithmetic, or has a modifier whose meaning
  /// is not defined here. Only the video instructions look at the terms.
  static llvm::Expected<Arithmetic> decode(ISA::Opcode opcode,
                                           const ISA::Variant &variant,
                                           ArrayRef<ISA::Term> terms);
  /// Null if the instruction is no arithmetic. The caller must ask the reader
  /// for an unsupported modifier before it uses the result.
  static Arithmetic decode(ISA::Opcode opcode, ModifierReader &modifiers,
                           ArrayRef<ISA::Term> terms);

  explicit operator bool() const { return bool(body); }
  unsigned getNumResults() const { return numResults; }
  unsigned getNumSources() const { return numSources; }

  /// Whether the manual gives only a bound on the error, so that a GPU's result
  /// may differ from this one.
  bool isApproximate() const { return approximate; }
  void setApproximate() { approximate = true; }

  /// Says for which sources the result is specified.
  using Domain = std::function<bool(ArrayRef<Word> sources)>;

  /// Whether a GPU is known to give exactly the results of `evaluate` for these
  /// sources, so that they may be folded. This is false unless a decoder has
  /// said otherwise: an interpreter must choose a result where PTX leaves it
  /// open or ptxas departs from the manual, but a compiler must not.
  bool isSpecified(ArrayRef<Word> sources) const {
    return domain && domain(sources);
  }
  void setSpecified(Domain where) { domain = std::move(where); }

  /// `sources` must have `getNumSources()` words.
  SmallVector<Word, 4> evaluate(ArrayRef<Word> sources) const;
  /// The same for some lanes of a register file, in which results and sources
  /// may overlap. Needs a DefaultFloatEnvironment.
  void run(Row *file, const RowIndex *rows, LaneMask lanes) const {
    body(file, rows, lanes);
  }

private:
  Body body;
  unsigned numResults = 0;
  unsigned numSources = 0;
  bool approximate = false;
  Domain domain;
};

/// Gives the new value from the old one and an operand.
using Combiner = std::function<Word(Word, Word)>;

/// The operation of `atom`, `red` or `redux` on values of this type, other than
/// `.cas`. Null if the reader has none.
Combiner decodeCombiner(ModifierReader &modifiers, ISA::DataType type,
                        bool flushesSubnormals);

/// `.rn`, `.rz`, `.rm` or `.rp`; to nearest if none is written.
RoundingMode takeRounding(ModifierReader &modifiers);

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_ARITHMETIC_H
