//===- Patterns.h - What random programs are made of ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pattern is PTX with holes:
//
//   <a|b>     One of the alternatives.
//   a/b       The pair `a|b`.
//   $r $R     A source and a destination of 32 bits. `h` is for 16 bits, `d`
//   for
//             64, `f` and `g` for `.f32` and `.f64`, and `p` for predicates.
//   #r        A source that is no literal.
//   &r &R     Neither a literal nor an element of a vector.
//   $x $X $w  The same for a width that the pattern keeps, and that width.
//   $s        `s` or `u`, which the pattern keeps too.
//   $n        A number that no other pattern has.
//   $?        A guard, or none.
//   $b        Statements that all threads reach together, if they reach this.
//   $B        Statements that only some reach. They may branch to `end$n`.
//   $e        Such a label of an enclosing pattern.
//
// No pattern has undefined behaviour, whatever fills its holes. Any of them may
// read the carry flag, so a call must be followed by a write of it. `%t`, `%at`
// and `%q` hold nothing from one pattern to the next.
//
// `%mine` points to 256 bytes for each thread: 64 to work on, 64 that are only
// read, and 128 for results. `%all` points to the whole buffer, which has a
// word for atomics at 8192, and after it more that are only read.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_PATTERNS_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_PATTERNS_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::ptx::differential {

/// Patterns that need the same of their place.
struct PatternGroup {
  enum Need : uint8_t {
    Nothing = 0,
    /// All threads are here together.
    Convergence = 1,
    Kernel = 2,
    /// There is a label for `$e`.
    WayOut = 4,
    /// Patterns are not nested too deeply yet.
    Depth = 8
  };

  ArrayRef<StringLiteral> patterns;
  /// How often one of them is chosen.
  unsigned weight;
  unsigned needs = Nothing;
  /// Each is one instruction, which may get a guard.
  bool mayBeGuarded = false;
};

ArrayRef<PatternGroup> getPatternGroups();

/// What gives a name its first value. Each may use those before it.
struct Provider {
  StringLiteral name, pattern;
};

ArrayRef<Provider> getProviders();

/// One way to pass parameters. `NAME` stands for the function's name.
struct CallingConvention {
  StringLiteral header;
  /// Gives the function `%all`, `%in` and `%out`, all of which it may read.
  StringLiteral entry;
  StringLiteral exit;
  StringLiteral call;
};

ArrayRef<CallingConvention> getCallingConventions();

} // namespace mlir::ptx::differential

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_PATTERNS_H
