//===- Fault.cpp - Wording of faults --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Fault.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

using namespace mlir;

SmallVector<StringRef> ptx::ISA::findSimilar(StringRef name,
                                             ArrayRef<StringRef> candidates) {
  // Comparing takes the square of the length, and nobody types such a name.
  constexpr size_t longestTyped = 256;
  if (name.size() > longestTyped)
    return {};
  SmallVector<StringRef> similar;
  unsigned best = name.size() < 5 ? 1 : 2;
  for (StringRef candidate : candidates) {
    unsigned distance = name.edit_distance_insensitive(
        candidate, /*AllowReplacements=*/true, /*MaxEditDistance=*/2);
    // Two swapped letters are one slip.
    if (distance == 2 &&
        std::is_permutation(name.begin(), name.end(), candidate.begin(),
                            candidate.end()))
      distance = 1;
    if (distance > best || llvm::is_contained(similar, candidate))
      continue;
    if (distance < best)
      similar.clear();
    best = distance;
    similar.push_back(candidate);
  }
  return similar;
}

std::string ptx::ISA::suggest(StringRef name, ArrayRef<StringRef> candidates,
                              StringRef prefix) {
  SmallVector<std::string> quoted;
  for (StringRef candidate : findSimilar(name, candidates))
    quoted.push_back(("'" + prefix + candidate + "'").str());
  if (quoted.empty() || quoted.size() > 4)
    return "";
  return "; did you mean " + joinAlternatives(quoted) + "?";
}

std::string ptx::ISA::joinAlternatives(ArrayRef<std::string> items) {
  std::string text;
  for (auto [index, item] : llvm::enumerate(items)) {
    if (index > 0)
      text += index + 1 == items.size() ? " or " : ", ";
    text += item;
  }
  return text;
}
