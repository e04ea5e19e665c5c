//===- Demangle.h - Symbols as their source language writes them ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SUPPORT_DEMANGLE_H
#define PTX_SUPPORT_DEMANGLE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Demangle/Demangle.h"

namespace mlir::ptx {

/// The name as its source language writes it, as in "scale(float*, int)" or
/// "scale". A name that is not mangled, or is too long, stays as it is.
inline std::string demangle(llvm::StringRef name, bool withParameters = true) {
  // LLVM's demangler may recurse for each character, and overflow the stack.
  constexpr size_t maxLength = 1 << 13;
  std::string demangled;
  if (name.size() > maxLength ||
      !llvm::nonMicrosoftDemangle(name, demangled, /*CanHaveLeadingDot=*/false,
                                  withParameters))
    return name.str();
  return demangled;
}

} // namespace mlir::ptx

#endif // PTX_SUPPORT_DEMANGLE_H
