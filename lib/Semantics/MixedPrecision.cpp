//===- MixedPrecision.cpp - Arithmetic across number formats --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RealType.h"

namespace mlir::ptx::semantics {

/// The type in the slot, or that in `otherwise` if the form has no such slot.
static RealType takeRealType(ModifierReader &modifiers, StringRef slotName,
                             StringRef otherwise = {}) {
  DataType type = modifiers.takeType(slotName);
  RealType real(modifiers,
                type == DataType::None ? modifiers.takeType(otherwise) : type);
  real.flushes = modifiers.take("ftz");
  return real;
}

static double readElement(const RealType &type, Word word, unsigned index) {
  return type.read(word >> (index * type.packing.stride));
}

namespace {
/// `d = a op c`, or `d = a * b + c`, for each element.
class MixedOperation {
public:
  MixedOperation(Opcode opcode, ModifierReader &modifiers)
      : opcode(opcode), dType(takeRealType(modifiers, "dtype")),
        aType(takeRealType(modifiers, "atype")),
        bType(takeRealType(modifiers, "btype", "atype")),
        cType(takeRealType(modifiers, "ctype", "dtype")),
        rounding(takeRounding(modifiers)), saturates(modifiers.take("sat")),
        staysFinite(modifiers.take("satfinite")) {
    // The manual defines results narrower than their sources only with `.rz`.
    if (aType.format.isSingle() && rounding != RoundingMode::TowardZero)
      modifiers.refuse(modifiers.takeType("dtype"));
  }

  Word operator()(Word a, Word b, Word c) const {
    Word result = 0;
    for (unsigned i = 0; i < dType.packing.count; ++i)
      result |=
          write(compute(readElement(aType, a, i), readElement(bType, b, i),
                        readElement(cType, c, i)))
          << (i * dType.packing.stride);
    return result;
  }

private:
  double compute(double a, double b, double c) const {
    if (opcode == Opcode::Fma)
      return multiplyAddToOdd(a, b, c, rounding);
    if (opcode != Opcode::Mul)
      return multiplyAddToOdd(c, opcode == Opcode::Sub ? -1 : 1, a, rounding);
    // Of two 16-bit factors, the second is first converted to the result's
    // type.
    if (cType.packing.stride == 16)
      c = dType.read(write(c));
    return a * c;
  }

  Word write(double value) const {
    if (saturates)
      value = clampToUnit(value);
    if (!staysFinite && overflowsToNaN(value))
      return dType.format.getNaN();
    return dType.write(value, rounding, staysFinite);
  }

  bool overflowsToNaN(double value) const {
    const FloatFormat &format = dType.format;
    // `encode` saturates, so test for overflow by rounding half of the value.
    return format.specials == FloatFormat::Specials::OnlyNaN &&
           2 * format.decode(format.encode(std::fabs(value) / 2, rounding)) >
               format.decode(format.getLargest());
  }

  Opcode opcode;
  RealType dType, aType, bType, cType;
  RoundingMode rounding;
  bool saturates, staysFinite;
};
} // namespace

Arithmetic decodeMixedPrecision(Opcode opcode, ModifierReader &modifiers) {
  MixedOperation operation(opcode, modifiers);
  if (opcode == Opcode::Fma)
    return lift([=](Word a, Word b, Word c) { return operation(a, b, c); });
  return lift([=](Word a, Word c) { return operation(a, 0, c); });
}

} // namespace mlir::ptx::semantics
