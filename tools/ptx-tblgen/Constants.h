//===- Constants.h - A pool of C++ constants ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_TBLGEN_CONSTANTS_H
#define PTX_TOOLS_PTX_TBLGEN_CONSTANTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace mlir::ptx::tblgen {

/// Writes `constexpr` definitions, sharing those that are equal.
class Constants {
public:
  explicit Constants(llvm::raw_ostream &os) : os(os) {}

  /// A pointer to an object with these fields.
  std::string pointer(llvm::StringRef type, llvm::ArrayRef<std::string> fields);
  /// Something that converts to an ArrayRef of these elements.
  std::string array(llvm::StringRef type, llvm::ArrayRef<std::string> elements);

private:
  std::string define(llvm::StringRef type, llvm::StringRef suffix,
                     llvm::ArrayRef<std::string> items);

  llvm::raw_ostream &os;
  llvm::StringMap<std::string> names;
};

/// `{a, b, c}`
std::string braces(llvm::ArrayRef<std::string> items);
/// A C++ string literal, with each run of white space as one blank.
std::string quote(llvm::StringRef text);
inline std::string boolean(bool value) { return value ? "true" : "false"; }

} // namespace mlir::ptx::tblgen

#endif // PTX_TOOLS_PTX_TBLGEN_CONSTANTS_H
