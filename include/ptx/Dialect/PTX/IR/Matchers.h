//===- Matchers.h - Matchers for instructions -------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's `m_Op` sees an op's SSA operands, which lack the literals and include
// the guard. These matchers see the operands that PTX writes:
//
//   InstructionOperand x;
//   int64_t count;
//   auto shifted = m_Instruction<ShlOp>(m_Operand(&x), m_AnyInteger(&count));
//   auto odd = m_Instruction<OrOp>(shifted, m_Integer(1)).inEitherOrder();
//   if (matchPattern(op, odd)) ...
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_MATCHERS_H
#define PTX_DIALECT_PTX_IR_MATCHERS_H

#include "mlir/IR/Matchers.h"
#include "ptx/Dialect/PTX/IR/InstructionOperand.h"

#include <tuple>

namespace mlir::ptx {
namespace detail {

/// Accepts any operand.
struct OperandBinder {
  bool match(const InstructionOperand &operand) const {
    if (bound)
      *bound = operand;
    return true;
  }

  InstructionOperand *bound;
};

/// Accepts a number, which `read` gives, and if there is a `wanted` only that.
template <typename T, std::optional<T> (InstructionOperand::*read)() const>
struct NumberMatcher {
  bool match(const InstructionOperand &operand) const {
    std::optional<T> found = (operand.*read)();
    // Bits tell the two zeros of floating point apart.
    if (!found || (wanted && llvm::bit_cast<uint64_t>(*found) !=
                                 llvm::bit_cast<uint64_t>(*wanted)))
      return false;
    if (bound)
      *bound = *found;
    return true;
  }

  std::optional<T> wanted;
  T *bound = nullptr;
};
using IntegerMatcher = NumberMatcher<int64_t, &InstructionOperand::getInteger>;
using FloatMatcher = NumberMatcher<double, &InstructionOperand::getFloat>;

/// Whether the op's sources would mean the same at any later place. Registers
/// and `%clock` may have changed by then.
bool hasStableSources(InstructionOpInterface op);

template <typename MatcherT, typename ArgumentT>
using MatchResult =
    decltype(std::declval<MatcherT &>().match(std::declval<ArgumentT>()));

/// Applies one of our matchers, or one of MLIR's, to a source.
template <typename MatcherT>
bool matchSource(MatcherT &matcher, const InstructionOperand &source) {
  if constexpr (llvm::is_detected<MatchResult, MatcherT,
                                  InstructionOperand>::value) {
    return matcher.match(source);
  } else if constexpr (llvm::is_detected<MatchResult, MatcherT, Value>::value) {
    return source.getValue() && matcher.match(source.getValue());
  } else {
    return source.getValue() && matchPattern(source.getValue(), matcher);
  }
}

/// See `m_Instruction`.
template <typename OpT, typename... SourceMatchers>
class InstructionMatcher {
public:
  explicit InstructionMatcher(SourceMatchers... sources)
      : sources(std::move(sources)...) {}

  /// The op must have all of these modifiers, or none of them.
  template <typename... Modifiers>
  InstructionMatcher with(Modifiers... modifiers) const {
    InstructionMatcher result = *this;
    (result.required.push_back(modifiers), ...);
    return result;
  }
  template <typename... Modifiers>
  InstructionMatcher without(Modifiers... modifiers) const {
    InstructionMatcher result = *this;
    (result.excluded.push_back(modifiers), ...);
    return result;
  }
  /// The op may have a guard, which the pattern must then mind.
  InstructionMatcher withAnyGuard() const {
    return changed(&InstructionMatcher::allowsGuard, true);
  }
  /// Its results have one use in all.
  InstructionMatcher withOneUse() const {
    return changed(&InstructionMatcher::needsOneUse, true);
  }
  /// The first two sources may be exchanged.
  InstructionMatcher inEitherOrder() const {
    static_assert(sizeof...(SourceMatchers) >= 2, "it needs two sources");
    return changed(&InstructionMatcher::mayExchange, true);
  }
  /// Stores the op if it matches.
  InstructionMatcher bind(OpT *op) const {
    return changed(&InstructionMatcher::bound, op);
  }

  bool match(Operation *op) {
    auto instruction = dyn_cast<InstructionOpInterface>(op);
    auto has = [&](ISA::Modifier one) { return instruction.has(one); };
    if (!instruction || !isa<OpT>(op) ||
        (instruction.getGuard() && !allowsGuard) ||
        (needsOneUse && !op->hasOneUse()) || !llvm::all_of(required, has) ||
        llvm::any_of(excluded, has) || !matchSources(instruction))
      return false;
    if (bound)
      *bound = cast<OpT>(op);
    return true;
  }

  /// As a source, the op must have that value as its first result.
  bool match(Value value) {
    auto op = value.getDefiningOp<InstructionOpInterface>();
    return op && op->getResult(0) == value && hasStableSources(op) &&
           match(op.getOperation());
  }

private:
  template <typename T>
  InstructionMatcher changed(T InstructionMatcher::*member, T value) const {
    InstructionMatcher result = *this;
    result.*member = value;
    return result;
  }

  bool matchSources(InstructionOpInterface op) {
    if (sizeof...(SourceMatchers) == 0)
      return true;
    SmallVector<InstructionOperand, 4> found = op.getSources();
    if (found.size() != sizeof...(SourceMatchers))
      return false;
    auto matchAll = [&](SourceMatchers &...matchers) {
      [[maybe_unused]] unsigned next = 0;
      return (matchSource(matchers, found[next++]) && ...);
    };
    if (std::apply(matchAll, sources))
      return true;
    if (!mayExchange)
      return false;
    std::swap(found[0], found[1]);
    return std::apply(matchAll, sources);
  }

  std::tuple<SourceMatchers...> sources;
  SmallVector<ISA::Modifier, 4> required, excluded;
  bool allowsGuard = false, needsOneUse = false, mayExchange = false;
  OpT *bound = nullptr;
};

} // namespace detail

// NOLINTBEGIN(readability-identifier-naming): the style of MLIR's matchers.

/// Matches an unguarded `OpT` whose sources match these, one each. With no
/// matchers, its sources may be any. MLIR's own matchers, such as `m_Any`,
/// match only a source that is a plain value.
///
/// A nested instruction does not match if it reads a register, so that its
/// sources can be used in place of its result.
template <typename OpT = InstructionOpInterface, typename... SourceMatchers>
auto m_Instruction(SourceMatchers... sources) {
  return detail::InstructionMatcher<OpT, SourceMatchers...>(
      std::move(sources)...);
}

/// Matches any source: a value, a literal or a group.
inline detail::OperandBinder m_Operand(InstructionOperand *bound = nullptr) {
  return {bound};
}

/// These match a literal or a constant op, and store its number.
inline detail::IntegerMatcher m_AnyInteger(int64_t *bound = nullptr) {
  return {std::nullopt, bound};
}
inline detail::FloatMatcher m_AnyFloat(double *bound = nullptr) {
  return {std::nullopt, bound};
}

/// These match a literal or a constant op that is exactly this number.
inline detail::IntegerMatcher m_Integer(int64_t wanted) { return {wanted}; }
inline detail::FloatMatcher m_Float(double wanted) { return {wanted}; }

// NOLINTEND(readability-identifier-naming)

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_MATCHERS_H
