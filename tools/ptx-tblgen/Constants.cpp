//===- Constants.cpp - A pool of C++ constants ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Constants.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::ptx;

std::string tblgen::braces(ArrayRef<std::string> items) {
  return "{" + join(items, ", ") + "}";
}

std::string tblgen::quote(StringRef text) {
  SmallVector<StringRef> words;
  SplitString(text, words);
  std::string literal;
  raw_string_ostream os(literal);
  os << '"';
  os.write_escaped(join(words, " "));
  os << '"';
  return literal;
}

std::string tblgen::Constants::define(StringRef type, StringRef suffix,
                                      ArrayRef<std::string> items) {
  std::string value = (suffix + " = " + braces(items)).str();
  auto [entry, isNew] = names.try_emplace((type + value).str());
  if (isNew) {
    entry->second = "c" + std::to_string(names.size());
    os << "static constexpr " << type << ' ' << entry->second << value << ";\n";
  }
  return entry->second;
}

std::string tblgen::Constants::pointer(StringRef type,
                                       ArrayRef<std::string> fields) {
  return "&" + define(type, "", fields);
}

std::string tblgen::Constants::array(StringRef type,
                                     ArrayRef<std::string> elements) {
  return elements.empty() ? "{}" : define(type, "[]", elements);
}
