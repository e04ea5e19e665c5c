//===- NumberFormat.h - How types encode their numbers ----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_NUMBERFORMAT_H
#define PTX_ISA_NUMBERFORMAT_H

#include "ptx/ISA/Modifier.h"

namespace mlir::ptx::ISA {

/// How one number is encoded. Widths are in bits.
struct NumberFormat {
  /// Bit-size types and predicates count as unsigned. `Other` is all else, such
  /// as handles and the formats without a sign.
  enum class Kind : uint8_t { Other, Unsigned, Signed, Float };

  Kind kind = Kind::Other;
  unsigned integerWidth = 0;
  unsigned exponentWidth = 0, fractionWidth = 0;
  /// Unused bits below the fraction, as `.tf32` has.
  unsigned padding = 0;
  bool hasInfinity = false, hasNaN = false;
};

/// The numbers that a value of a type holds: two for `.f16x2`, one for `.f16`.
struct Elements {
  /// Without the dot. It need not be a type of its own.
  StringLiteral name;
  unsigned count;
  NumberFormat format;

  static const Elements &of(DataType type);
};

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_NUMBERFORMAT_H
