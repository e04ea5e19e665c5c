//===- PythonText.h - Literals, names and calls of Python -------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All text of a module passes through `quote` or `Names` on its way into a
// program, so none of it can become code.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PYTHON_PYTHONTEXT_H
#define PTX_LIB_TARGET_PYTHON_PYTHONTEXT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringMap.h"

#include <string>

namespace mlir::ptx::python {

/// A string literal in ASCII. Each other byte becomes an escape.
std::string quote(StringRef text);

/// The arguments with which `f32` or `f64` gives exactly these bits.
std::string formatReal(uint64_t bits, bool isSingle);

/// The items between `open` and `close`, joined by commas.
std::string enclose(StringRef open, ArrayRef<std::string> items,
                    StringRef close);

/// Writes a statement at a depth, and breaks it inside its brackets where it is
/// too long.
void writeStatement(raw_ostream &os, unsigned depth, StringRef statement);

/// Gives out identifiers that differ from each other, and from Python's
/// keywords.
class Names {
public:
  /// The names of `outer` are taken too.
  explicit Names(const Names *outer = nullptr) : outer(outer) {}

  /// An identifier that resembles `wish`.
  std::string add(StringRef wish);

private:
  bool isTaken(StringRef name) const;

  const Names *outer;
  /// For each name, the last number that was put after it.
  llvm::StringMap<unsigned> taken;
};

} // namespace mlir::ptx::python

#endif // PTX_LIB_TARGET_PYTHON_PYTHONTEXT_H
