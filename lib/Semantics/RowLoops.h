//===- RowLoops.h - Makes a row kernel of a scalar function ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_SEMANTICS_ROWLOOPS_H
#define PTX_LIB_SEMANTICS_ROWLOOPS_H

#include "Decoders.h"
#include "ptx/Semantics/RowKernels.h"

#include <cstring>

namespace mlir::ptx::semantics {

/// Marks a function of one lane's values, which must be inlined into its loop.
#define PTX_LANE_FUNCTION LLVM_ATTRIBUTE_ALWAYS_INLINE static

namespace detail {
/// A copy of a register, from which a loop reads values of type T.
template <typename T>
struct Lanes {
  static constexpr RowKind kind = getRowKind(8 * sizeof(T));
  using Stored = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

  Lanes() = default;
  LLVM_ATTRIBUTE_ALWAYS_INLINE explicit Lanes(const uint8_t *row) {
    std::memcpy(values, row, sizeof(values));
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE T get(unsigned lane) const {
    if constexpr (std::is_floating_point_v<T>)
      return llvm::bit_cast<T>(values[lane]);
    else
      return T(values[lane]);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void set(unsigned lane, T value) {
    if constexpr (std::is_floating_point_v<T>)
      values[lane] = llvm::bit_cast<Stored>(value);
    else
      values[lane] = Stored(value);
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void store(uint8_t *row, LaneMask lanes) {
    if (LLVM_UNLIKELY(lanes != ~LaneMask(0))) {
      // Compilers vectorise these bit operations, but not a conditional.
      Lanes old(row);
      for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
        Stored keeps = Stored((lanes & LaneMask(1) << lane) != 0) - 1;
        values[lane] ^= (values[lane] ^ old.values[lane]) & keeps;
      }
    }
    std::memcpy(row, values, sizeof(values));
  }

  alignas(64) Stored values[ISA::warpSize];
};

template <>
struct Lanes<bool> {
  static constexpr RowKind kind = RowKind::Predicate;

  Lanes() = default;
  LLVM_ATTRIBUTE_ALWAYS_INLINE explicit Lanes(const uint8_t *row) {
    std::memcpy(&mask, row, sizeof(mask));
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE bool get(unsigned lane) const {
    return mask & LaneMask(1) << lane;
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void set(unsigned lane, bool value) {
    mask |= value ? LaneMask(1) << lane : 0;
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void store(uint8_t *row, LaneMask lanes) {
    mask = (mask & lanes) | (Lanes(row).mask & ~lanes);
    std::memcpy(row, &mask, sizeof(mask));
  }

  LaneMask mask = 0;
};

template <auto Function>
struct RowLoop;

template <typename Result, typename... Sources, Result (*Function)(Sources...)>
struct RowLoop<Function> {
  static constexpr RowKind result = Lanes<Result>::kind;
  static constexpr RowKind sources[] = {Lanes<Sources>::kind...};

  /// Computes every lane, so the function must be safe for any bits.
  LLVM_ATTRIBUTE_ALWAYS_INLINE static Lanes<Result>
  compute(const Lanes<Sources> &...rows) {
    Lanes<Result> results;
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      results.set(lane, Function(rows.get(lane)...));
    return results;
  }

  template <size_t... Index>
  LLVM_ATTRIBUTE_ALWAYS_INLINE static Lanes<Result>
  compute(const uint8_t *file, const uint32_t *offsets,
          std::index_sequence<Index...>) {
    return compute(Lanes<Sources>(file + offsets[Index])...);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE static void
  run(uint8_t *file, const uint32_t *offsets, LaneMask lanes) {
    compute(file, offsets + 1, std::index_sequence_for<Sources...>())
        .store(file + offsets[0], lanes);
  }
};

/// Two results of one source.
template <auto First, auto Second>
LLVM_ATTRIBUTE_ALWAYS_INLINE void
runPair(uint8_t *file, const uint32_t *offsets, LaneMask lanes) {
  auto first =
      RowLoop<First>::compute(file, offsets + 2, std::make_index_sequence<1>());
  auto second = RowLoop<Second>::compute(file, offsets + 2,
                                         std::make_index_sequence<1>());
  first.store(file + offsets[0], lanes);
  second.store(file + offsets[1], lanes);
}
} // namespace detail

/// What is known of an instruction that wants a row kernel.
struct RowRequest {
  /// The kernel of a scalar function, if its types fit the registers.
  template <auto Function>
  RowKernel use() const {
    using Loop = detail::RowLoop<Function>;
    if (results != ArrayRef(Loop::result) || sources != ArrayRef(Loop::sources))
      return nullptr;
    return vectorize<Loop::run>(level);
  }

  /// The same with a function for each of two results.
  template <auto First, auto Second>
  RowKernel usePair() const {
    using Loop = detail::RowLoop<First>;
    if (results != ArrayRef({Loop::result, Loop::result}) ||
        sources != ArrayRef(Loop::sources))
      return nullptr;
    return vectorize<detail::runPair<First, Second>>(level);
  }

  Opcode opcode;
  /// A kernel is used only if its finder has taken every modifier.
  ModifierReader &modifiers;
  ArrayRef<RowKind> results, sources;
  SimdLevel level;
};

/// `setp`, for the set of orders that satisfy it.
template <typename T, unsigned Accepted>
PTX_LANE_FUNCTION bool isOrdered(T a, T b) {
  bool holds = false;
  if constexpr (Accepted & Unordered)
    return !isOrdered<T, ~Accepted &(Less | Equal | Greater)>(a, b);
  if constexpr (Accepted & Less)
    holds |= a < b;
  if constexpr (Accepted & Equal)
    holds |= a == b;
  if constexpr (Accepted & Greater)
    holds |= a > b;
  return holds;
}

template <typename T, unsigned... Accepted>
RowKernel findComparison(const RowRequest &request,
                         std::integer_sequence<unsigned, Accepted...>) {
  unsigned accepted = takeComparison(request.modifiers);
  RowKernel kernel = nullptr;
  ((accepted == Accepted ? kernel = request.use<isOrdered<T, Accepted>>()
                         : kernel),
   ...);
  return kernel;
}

RowKernel findIntegerRowKernel(const RowRequest &request, DataType type);
RowKernel findIntegerConversion(const RowRequest &request, DataType to,
                                DataType from);
RowKernel findFloatRowKernel(const RowRequest &request, DataType type);
RowKernel findFloatConversion(const RowRequest &request, DataType to,
                              DataType from);

} // namespace mlir::ptx::semantics

#endif // PTX_LIB_SEMANTICS_ROWLOOPS_H
