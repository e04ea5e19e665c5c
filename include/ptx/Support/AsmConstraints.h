//===- AsmConstraints.h - Reads constraints of any origin -------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SUPPORT_ASMCONSTRAINTS_H
#define PTX_SUPPORT_ASMCONSTRAINTS_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"

namespace mlir::ptx {

/// The constraints of inline assembly, or none if they are malformed. LLVM's
/// parser trusts the length of a code like `^Uv` or `@3Upa`, so this checks it.
inline llvm::InlineAsm::ConstraintInfoVector
parseAsmConstraints(llvm::StringRef constraints) {
  for (llvm::StringRef rest : llvm::split(constraints, ',')) {
    while (!rest.empty()) {
      size_t length = 1;
      if (rest.front() == '{')
        length = std::min(rest.find('}'), rest.size() - 1) + 1;
      else if (rest.front() == '^')
        length = 3;
      else if (rest.front() == '@' && rest.size() > 1 && llvm::isDigit(rest[1]))
        length = 2 + rest[1] - '0';
      else if (rest.front() == '@')
        return {};
      if (length > rest.size())
        return {};
      rest = rest.drop_front(length);
    }
  }
  return llvm::InlineAsm::ParseConstraints(constraints);
}

} // namespace mlir::ptx

#endif // PTX_SUPPORT_ASMCONSTRAINTS_H
