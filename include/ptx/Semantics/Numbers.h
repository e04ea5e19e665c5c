//===- Numbers.h - The number formats of PTX ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SEMANTICS_NUMBERS_H
#define PTX_SEMANTICS_NUMBERS_H

#include "ptx/ISA/Term.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/Support/MathExtras.h"

#include <cfenv>

namespace mlir::ptx::semantics {

/// The bits of a value, at the low end. Bits above its width mean nothing.
using Word = uint64_t;
using llvm::RoundingMode;

inline Word lowBits(Word word, unsigned width) {
  return word & llvm::maskTrailingOnes<Word>(width);
}

/// The bits that a literal stands for in an operand of this type.
Word getLiteralBits(const ISA::Term &literal, ISA::DataType type);

/// How the elements of a type such as `.f16x2` lie in a word.
struct Packing {
  explicit Packing(ISA::DataType type);

  /// The name of the elements' type, which the table may lack.
  StringRef element;
  unsigned count = 1;
  /// In bits.
  unsigned stride;
};

struct IntegerFormat {
  /// The format of the type's elements; bit-size types count as unsigned.
  static std::optional<IntegerFormat> of(ISA::DataType type);

  /// Sign- or zero-extends a value to 64 bits.
  Word extend(Word word) const {
    return isSigned ? llvm::SignExtend64(word, width) : lowBits(word, width);
  }
  bool isNegative(Word word) const {
    return isSigned && ((word >> (width - 1)) & 1);
  }
  bool isLess(Word a, Word b) const {
    return isSigned ? int64_t(extend(a)) < int64_t(extend(b))
                    : extend(a) < extend(b);
  }
  int64_t getMin() const { return isSigned ? llvm::minIntN(width) : 0; }
  Word getMax() const { return llvm::maxUIntN(width - isSigned); }
  /// The nearest value that the format has.
  Word clamp(int64_t value) const {
    return value < 0 ? std::max(value, getMin())
                     : std::min(Word(value), getMax());
  }

  unsigned width;
  bool isSigned;
};

/// A binary floating-point format with a sign, of which a double holds every
/// value.
struct FloatFormat {
  enum class Specials : uint8_t { InfinityAndNaN, OnlyNaN, None };

  /// The format of the type's elements.
  static std::optional<FloatFormat> of(ISA::DataType type);

  bool isSingle() const { return fractionWidth == 23; }
  bool isDouble() const { return fractionWidth == 52; }
  Word getSignBit() const {
    return Word(1) << (exponentWidth + fractionWidth + padding);
  }
  /// The canonical NaN, or the largest value if the format has none.
  Word getNaN() const { return (getSignBit() - 1) >> padding << padding; }
  Word getLargest() const;

  /// Replaces a subnormal value with a zero of its sign.
  Word flush(Word word) const {
    bool isTiny = !lowBits(word >> (fractionWidth + padding), exponentWidth);
    return isTiny ? word & getSignBit() : word;
  }
  bool isSubnormal(Word word) const { return (flush(word) ^ word) & getNaN(); }
  double decode(Word word) const;
  /// Rounds once. A format without infinities saturates.
  Word encode(double value,
              RoundingMode mode = RoundingMode::NearestTiesToEven) const;
  /// Rounds `significand * 2^exponent` in the same way.
  Word encode(bool isNegative, uint64_t significand, int exponent,
              RoundingMode mode) const;

  unsigned exponentWidth;
  unsigned fractionWidth;
  Specials specials = Specials::InfinityAndNaN;
  /// Unused bits below the fraction, as `.tf32` has.
  unsigned padding = 0;
};

/// While one exists, the host rounds to nearest, keeps subnormal numbers and
/// does not trap, whatever the program around this library has chosen.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;
  DefaultFloatEnvironment &operator=(const DefaultFloatEnvironment &) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved{};
};

/// `a * b + c` for doubles, rounded once.
double fusedMultiplyAdd(double a, double b, double c, RoundingMode mode);

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_NUMBERS_H
