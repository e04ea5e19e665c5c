//===- Decoders.h - Shared by the families of arithmetic ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_SEMANTICS_DECODERS_H
#define PTX_LIB_SEMANTICS_DECODERS_H

#include "ptx/Semantics/Arithmetic.h"

namespace mlir::ptx::semantics {

using ISA::DataType;
using ISA::Opcode;

// Each gives null for an instruction of another family.
Arithmetic decodeInteger(Opcode opcode, ModifierReader &modifiers);
Arithmetic decodeBits(Opcode opcode, ModifierReader &modifiers);
Arithmetic decodeFloat(Opcode opcode, ModifierReader &modifiers);
Arithmetic decodeComparison(Opcode opcode, ModifierReader &modifiers);
Arithmetic decodeConversion(Opcode opcode, ModifierReader &modifiers);
Arithmetic decodeVideo(Opcode opcode, ModifierReader &modifiers,
                       ArrayRef<ISA::Term> terms);

/// `add`, `sub`, `mul` and `fma` whose operands have types of their own.
Arithmetic decodeMixedPrecision(Opcode opcode, ModifierReader &modifiers);

Combiner decodeFloatCombiner(ModifierReader &modifiers, DataType type,
                             bool flushesSubnormals);

/// The format of the type in a slot. A type that has none is refused.
IntegerFormat takeIntegerFormat(ModifierReader &modifiers, StringRef slotName);
FloatFormat getFloatFormat(ModifierReader &modifiers, DataType type);

/// How two values compare. A comparison is the set of orders that satisfy it.
enum Order : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
unsigned takeComparison(ModifierReader &modifiers);

template <typename T>
Order compare(T a, T b) {
  if (a < b)
    return Less;
  if (a > b)
    return Greater;
  return a == b ? Equal : Unordered;
}

/// `.sat` of a floating-point result.
inline double clampToUnit(double value) {
  return value > 0 ? std::min(value, 1.0) : 0.0;
}

/// `a * b + c`, where the product is exact as a double. The sum is rounded to
/// odd, which keeps enough of the lost bits for a narrower format's `rounding`.
double multiplyAddToOdd(double a, double b, double c, RoundingMode rounding);

/// Marks the results as specified for the sources in `domain`.
inline Arithmetic specifiedWhere(Arithmetic::Domain domain,
                                 Arithmetic arithmetic) {
  arithmetic.setSpecified(std::move(domain));
  return arithmetic;
}

/// Marks the results as specified for all sources, if `holds`.
inline Arithmetic specifiedIf(bool holds, Arithmetic arithmetic) {
  return specifiedWhere([holds](ArrayRef<Word>) { return holds; },
                        std::move(arithmetic));
}

inline Arithmetic specified(Arithmetic arithmetic) {
  return specifiedIf(true, std::move(arithmetic));
}

using WordPair = std::array<Word, 2>;

namespace detail {
template <typename Function, size_t... Source>
Arithmetic lift(const Function &function, std::index_sequence<Source...>) {
  using Result = decltype(function(Word(Source)...));
  constexpr bool isScalar = std::is_integral_v<Result>;
  static_assert(isScalar || std::is_same_v<Result, WordPair>);
  constexpr unsigned numResults = isScalar ? 1 : 2;
  return {numResults, sizeof...(Source),
          [function](Row *file, const RowIndex *rows, LaneMask lanes) {
            // A copy, which the stores below cannot alias.
            Function local = function;
            forEachLane(lanes, [&](unsigned lane) {
              Result result = local(file[rows[numResults + Source]][lane]...);
              if constexpr (isScalar)
                file[rows[0]][lane] = result;
              else
                for (unsigned i = 0; i < numResults; ++i)
                  file[rows[i]][lane] = result[i];
            });
          }};
}

template <typename Function, typename Result, typename... Sources>
constexpr size_t countSources(Result (Function::*)(Sources...) const) {
  return sizeof...(Sources);
}
} // namespace detail

/// Makes an Arithmetic of a lambda that takes words, and returns an integer or
/// a WordPair.
template <typename Function>
Arithmetic lift(const Function &function) {
  constexpr size_t numSources = detail::countSources(&Function::operator());
  return detail::lift(function, std::make_index_sequence<numSources>());
}

/// The same for a lambda of three words, of which the instruction may have
/// only the first two.
template <typename Function>
Arithmetic liftWithOptionalThird(bool hasThird, Function function) {
  if (hasThird)
    return lift(function);
  return lift([=](Word a, Word b) { return function(a, b, 0); });
}

/// Applies a function of words to each element of packed words.
template <typename Function, typename... Words>
Word mapElements(const Packing &packing, const Function &function,
                 Words... words) {
  Word result = 0;
  for (unsigned i = 0, at = 0; i < packing.count; ++i, at += packing.stride)
    result |= lowBits(function(words >> at...), packing.stride) << at;
  return result;
}

} // namespace mlir::ptx::semantics

#endif // PTX_LIB_SEMANTICS_DECODERS_H
