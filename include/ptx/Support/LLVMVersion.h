//===- LLVMVersion.h - What differs between versions of LLVM --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The only place that asks for LLVM's version. It is not part of the public API.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SUPPORT_LLVMVERSION_H
#define PTX_SUPPORT_LLVMVERSION_H

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Config/llvm-config.h"

namespace mlir::ptx::compat {

#if LLVM_VERSION_MAJOR >= 22

/// Runs the function when the result is destroyed.
template <typename Function>
[[nodiscard]] auto onScopeExit(Function function) {
  return llvm::scope_exit(std::move(function));
}

#else

template <typename Function>
[[nodiscard]] auto onScopeExit(Function function) {
  return llvm::make_scope_exit(std::move(function));
}

#endif

} // namespace mlir::ptx::compat

#endif // PTX_SUPPORT_LLVMVERSION_H
