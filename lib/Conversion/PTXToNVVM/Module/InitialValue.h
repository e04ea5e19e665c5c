//===- InitialValue.h - The memory that an initializer fills ----*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_MODULE_INITIALVALUE_H
#define PTX_LIB_CONVERSION_PTXTONVVM_MODULE_INITIALVALUE_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx::lowering {

/// The first bytes of a variable; the others are 0.
struct InitialValue {
  /// Empty if LLVM cannot write the initializer, or would need too much memory.
  static std::optional<InitialValue> of(VariableType type,
                                        Attribute initializer);

  std::string bytes;
  /// Addresses of 64 bits that stand in place of some bytes, by rising offset.
  SmallVector<std::pair<uint64_t, AddressOfAttr>, 0> addresses;
  /// That of the whole variable.
  uint64_t size = 0;
};

} // namespace mlir::ptx::lowering

#endif // PTX_LIB_CONVERSION_PTXTONVVM_MODULE_INITIALVALUE_H
