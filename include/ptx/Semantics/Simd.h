//===- Simd.h - Loops compiled for each kind of host ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SEMANTICS_SIMD_H
#define PTX_SEMANTICS_SIMD_H

#include <cstdint>

namespace mlir::ptx::semantics {

/// The vector instructions that a function may use. Every host has the first.
enum class SimdLevel : uint8_t { Portable, Avx2, Avx512 };

#if defined(__x86_64__) && defined(__GNUC__)

/// The widest that this host has.
inline SimdLevel getHostSimdLevel() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2"))
    return SimdLevel::Portable;
  return __builtin_cpu_supports("avx512bw") &&
                 __builtin_cpu_supports("avx512dq") &&
                 __builtin_cpu_supports("avx512vl")
             ? SimdLevel::Avx512
             : SimdLevel::Avx2;
}

namespace detail {
template <auto Function>
struct SimdVersions;

template <typename Result, typename... Arguments,
          Result (*Function)(Arguments...)>
struct SimdVersions<Function> {
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] static Result
  runAvx2(Arguments... arguments) {
    return Function(arguments...);
  }
  [[gnu::flatten,
    gnu::target("avx512bw,avx512dq,avx512vl,fma,bmi,bmi2")]] static Result
  runAvx512(Arguments... arguments) {
    return Function(arguments...);
  }
};
} // namespace detail

/// `Function`, compiled for the level. Only what is inlined into it gains, so
/// mark it and its helpers LLVM_ATTRIBUTE_ALWAYS_INLINE.
template <auto Function>
decltype(Function) vectorize(SimdLevel level = getHostSimdLevel()) {
  if (level == SimdLevel::Avx512)
    return detail::SimdVersions<Function>::runAvx512;
  if (level == SimdLevel::Avx2)
    return detail::SimdVersions<Function>::runAvx2;
  return Function;
}

#else

inline SimdLevel getHostSimdLevel() { return SimdLevel::Portable; }

template <auto Function>
decltype(Function) vectorize(SimdLevel = SimdLevel::Portable) {
  return Function;
}

#endif

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_SIMD_H
