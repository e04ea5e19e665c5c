//===- PythonText.cpp - Literals, names and calls of Python ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PythonText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/raw_ostream.h"

#include <charconv>
#include <cmath>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

std::string python::quote(StringRef text) {
  std::string quoted = "\"";
  for (char c : text) {
    if (c == '\\')
      quoted += "\\\\";
    else if (llvm::isPrint(c) && c != '"')
      quoted += c;
    else
      quoted += "\\x" + llvm::toHex(StringRef(&c, 1));
  }
  return quoted + '"';
}

/// The shortest digits that give the number back when Python has read them as a
/// double; empty if there are none.
template <typename Real>
static std::string getDigits(Real number) {
  std::array<char, 32> buffer{};
  char *end = std::to_chars(buffer.begin(), buffer.end(), number).ptr;
  double read = 0;
  std::from_chars(buffer.begin(), end, read);
  if (!std::isfinite(number) || static_cast<Real>(read) != number)
    return "";
  std::string digits(buffer.begin(), end);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0"
                                                         : digits;
}

std::string python::formatReal(uint64_t bits, bool isSingle) {
  if (isSingle)
    bits = static_cast<uint32_t>(bits);
  std::string digits =
      isSingle ? getDigits(llvm::bit_cast<float>(static_cast<uint32_t>(bits)))
               : getDigits(llvm::bit_cast<double>(bits));
  return digits.empty() ? "bits=0x" + llvm::utohexstr(bits) : digits;
}

std::string python::enclose(StringRef open, ArrayRef<std::string> items,
                            StringRef close) {
  return (open + llvm::join(items, ", ") + close).str();
}

/// Splits the text at the longest pair of outermost brackets: what leads up to
/// their first item, each item with its comma, and the rest.
static SmallVector<StringRef> splitAtBrackets(StringRef text) {
  SmallVector<size_t> cuts, best;
  unsigned level = 0;
  // Strings hold no quote.
  bool inString = false;
  for (auto [at, c] : llvm::enumerate(text)) {
    inString ^= c == '"';
    if (inString)
      continue;
    if (StringRef("([{").contains(c) && ++level == 1) {
      cuts = {at + 1};
    } else if (c == ',' && level == 1) {
      cuts.push_back(at + 1);
    } else if (StringRef(")]}").contains(c) && --level == 0) {
      cuts.push_back(at);
      if (best.empty() || at - cuts.front() > best.back() - best.front())
        best = cuts;
    }
  }
  SmallVector<StringRef> pieces;
  size_t start = 0;
  best.push_back(text.size());
  for (size_t cut : best)
    pieces.push_back(text.slice(std::exchange(start, cut), cut));
  return pieces;
}

void python::writeStatement(raw_ostream &os, unsigned depth,
                            StringRef statement) {
  constexpr size_t width = 100, step = 4;
  auto fits = [&](size_t size, unsigned at) {
    return at * step + size <= width;
  };
  SmallVector<StringRef> pieces;
  if (!fits(statement.size(), depth))
    pieces = splitAtBrackets(statement);
  if (pieces.size() < 3) {
    os.indent(depth * step) << statement << '\n';
    return;
  }
  os.indent(depth * step) << pieces.front() << '\n';
  for (ArrayRef<StringRef> items = ArrayRef(pieces).drop_front().drop_back();
       !items.empty();) {
    StringRef line = items.consume_front().ltrim();
    while (!items.empty() &&
           fits(line.size() + items.front().size(), depth + 1))
      line = {line.data(), line.size() + items.consume_front().size()};
    writeStatement(os, depth + 1, line);
  }
  os.indent(depth * step) << pieces.back() << '\n';
}

bool Names::isTaken(StringRef name) const {
  static constexpr StringLiteral keywords[] = {
      "False",  "None",   "True",    "and",      "as",       "assert", "async",
      "await",  "break",  "class",   "continue", "def",      "del",    "elif",
      "else",   "except", "finally", "for",      "from",     "global", "if",
      "import", "in",     "is",      "lambda",   "nonlocal", "not",    "or",
      "pass",   "raise",  "return",  "try",      "while",    "with",   "yield"};
  return taken.contains(name) ||
         (outer ? outer->isTaken(name) : llvm::is_contained(keywords, name));
}

std::string Names::add(StringRef wish) {
  constexpr size_t longest = 48;
  // Names that start with `_` are Python's own. The end of a mangled name is
  // what tells a parameter from its neighbours.
  wish = wish.take_back(longest).drop_until(llvm::isAlpha);
  std::string stem = wish.empty() ? "name" : wish.str();
  for (char &c : stem)
    c = llvm::isAlnum(c) ? c : '_';
  std::string name = stem;
  while (isTaken(name))
    name = stem + "_" + std::to_string(++taken[stem]);
  taken.try_emplace(name);
  return name;
}
