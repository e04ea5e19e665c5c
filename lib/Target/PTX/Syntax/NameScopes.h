//===- NameScopes.h - How PTX resolves names ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Import resolves names with this. Export does too, to be sure that each name
// it prints will lead back to the same declaration.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_NAMESCOPES_H
#define PTX_LIB_TARGET_PTX_SYNTAX_NAMESCOPES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <limits>
#include <optional>
#include <vector>

namespace mlir::ptx {

/// `%r` and 12 for `%r12`; no number if the name does not end in one.
inline std::pair<StringRef, std::optional<uint64_t>>
splitIndex(StringRef name) {
  size_t length = name.size();
  while (length > 0 && name[length - 1] >= '0' && name[length - 1] <= '9')
    --length;
  StringRef stem = name.take_front(length), digits = name.drop_front(length);
  uint64_t index = 0;
  if (digits.empty() ||
      (digits.size() > std::numeric_limits<uint64_t>::digits10 &&
       digits.getAsInteger(/*Radix=*/10, index)))
    return {stem, std::nullopt};
  index = 0;
  for (char digit : digits)
    index = index * 10 + (digit - '0');
  return {stem, index};
}

/// Nested scopes of names, and of ranges such as `%r<4>`. A `T` says by
/// `isHidden()` whether it has given up its name.
template <typename T>
class NameScopes {
public:
  struct Found {
    T *declaration = nullptr;
    /// Which member of a range.
    uint64_t index = 0;
  };

  void push() { starts.push_back(entries.size()); }
  void pop() {
    for (size_t start = starts.pop_back_val(); entries.size() > start;
         entries.pop_back())
      heads[entries.back().key][entries.back().table] = entries.back().shadowed;
  }

  /// The text of the names must outlive their scope.
  void declare(StringRef name, T *declaration) {
    add(Plain, name, 0, declaration);
    if (auto [stem, index] = splitIndex(name); index)
      add(Numbered, stem, *index, declaration);
  }
  void declareRange(StringRef stem, uint64_t count, T *declaration) {
    add(Range, stem, count, declaration);
  }

  /// With `onlyInnermost`, this finds what a new declaration would clash with.
  Found lookup(StringRef name, bool onlyInnermost = false) const {
    size_t floor = onlyInnermost ? starts.back() : 0;
    std::pair<StringRef, std::optional<uint64_t>> split = splitIndex(name);
    uint64_t index = split.second.value_or(0);
    Heads ofStem = split.second ? heads.lookup(split.first) : Heads();
    const Entry *range = find(ofStem[Range], floor,
                              [&](uint64_t count) { return index < count; });
    // Most names are members of a range, with no plain name of their stem.
    const Entry *plain =
        split.second && ofStem[Numbered] == 0
            ? nullptr
            : find(Plain, name, floor, [](uint64_t) { return true; });
    if (range && (!plain || range > plain))
      return {range->declaration, index};
    return {plain ? plain->declaration : nullptr};
  }

  /// The innermost range with this stem, whatever its count.
  T *lookupRange(StringRef stem) const {
    const Entry *range = find(Range, stem, 0, [](uint64_t) { return true; });
    return range ? range->declaration : nullptr;
  }

  /// What a new range would clash with.
  T *findRangeClash(StringRef stem, uint64_t count) const {
    const Entry *entry =
        find(Range, stem, starts.back(), [](uint64_t) { return true; });
    if (!entry)
      entry = find(Numbered, stem, starts.back(),
                   [&](uint64_t index) { return index < count; });
    return entry ? entry->declaration : nullptr;
  }

  /// The names in scope that are not ranges.
  SmallVector<StringRef> getPlainNames() const {
    SmallVector<StringRef> names;
    for (const Entry &entry : entries)
      if (entry.table == Plain)
        names.push_back(entry.key);
    return names;
  }

private:
  enum Table : uint8_t { Plain, Range, Numbered, NumTables };
  /// For each table, one more than the index of a key's last entry, or 0.
  using Heads = std::array<size_t, NumTables>;

  struct Entry {
    Table table;
    StringRef key;
    /// The count of a range, or the number that a plain name ends in.
    uint64_t number;
    T *declaration;
    /// One more than the index of the previous entry with this key, or 0.
    size_t shadowed;
  };

  /// Most keys have a few characters, for which plain loops are the fastest.
  struct KeyInfo : DenseMapInfo<StringRef> {
    static constexpr size_t maxShort = 8;

    static unsigned getHashValue(StringRef key) {
      if (key.size() > maxShort)
        return DenseMapInfo::getHashValue(key);
      uint32_t hash = 2166136261;
      for (char c : key)
        hash = (hash ^ static_cast<uint8_t>(c)) * 16777619;
      return hash ^ hash >> 16;
    }
    static bool isEqual(StringRef a, StringRef b) {
      // DenseMap's two reserved keys are empty, and need its own comparison.
      if (a.empty() || a.size() > maxShort || a.size() != b.size())
        return DenseMapInfo::isEqual(a, b);
      return std::equal(a.begin(), a.end(), b.begin(), std::equal_to<>());
    }
  };

  void add(Table table, StringRef key, uint64_t number, T *declaration) {
    size_t &head = heads[key][table];
    entries.push_back({table, key, number, declaration, head});
    head = entries.size();
  }

  template <typename Predicate>
  const Entry *find(Table table, StringRef key, size_t floor,
                    Predicate accepts) const {
    return find(heads.lookup(key)[table], floor, accepts);
  }

  template <typename Predicate>
  const Entry *find(size_t head, size_t floor, Predicate accepts) const {
    for (size_t at = head; at > floor; at = entries[at - 1].shadowed)
      if (accepts(entries[at - 1].number) &&
          !entries[at - 1].declaration->isHidden())
        return &entries[at - 1];
    return nullptr;
  }

  std::vector<Entry> entries;
  SmallVector<size_t> starts;
  DenseMap<StringRef, Heads, KeyInfo> heads;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_SYNTAX_NAMESCOPES_H
