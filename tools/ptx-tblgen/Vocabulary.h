//===- Vocabulary.h - Modifiers, groups and targets -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_TBLGEN_VOCABULARY_H
#define PTX_TOOLS_PTX_TBLGEN_VOCABULARY_H

#include "Constants.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/TableGen/Record.h"

#include <vector>

namespace mlir::ptx::tblgen {

using Records = std::vector<const llvm::Record *>;

/// The records of a class, in the order of the source.
Records getInOrder(const llvm::RecordKeeper &records, llvm::StringRef cls);

/// The name of a word's enumerator: `F16x2` for "f16x2", `L2CacheHint` for
/// "L2::cache_hint". `_` separates two numbers, and precedes a leading one.
std::string getEnumerator(llvm::StringRef word);

/// The words that the forms use, each in the order of its first use.
struct UsedWords {
  using Names = llvm::SetVector<llvm::StringRef>;

  /// The members of slots, by number. Selectors are not among them.
  llvm::SetVector<unsigned> modifiers;
  Names slots;
  /// By instruction.
  llvm::DenseMap<const llvm::Record *, Names> operands;
};

/// The words that the notation of forms refers to.
class Vocabulary {
public:
  Vocabulary(const llvm::RecordKeeper &records, Constants &constants);

  /// The number of a modifier, given without its dot; a new one if need be.
  unsigned getModifier(llvm::StringRef name);
  llvm::StringRef getName(unsigned modifier) const { return names[modifier]; }
  bool isTypeOrSpace(llvm::StringRef name) const;

  /// Null unless `name` is a group.
  const llvm::Record *findGroup(llvm::StringRef name) const;
  /// Adds the members of `group`, and the groups that it is made of.
  void expand(const llvm::Record *group, std::vector<unsigned> &members,
              Records &groups);

  /// C++ for an ArrayRef of these modifiers.
  std::string emitSet(llvm::ArrayRef<unsigned> members);
  /// C++ for the Availability in a string field of `record`.
  std::string emitAvailability(const llvm::Record *record,
                               llvm::StringRef field);
  /// Defines the tables of modifiers; call it when all have been seen.
  void emitModifiers(llvm::raw_ostream &os);

  /// `emitForm` adds to these.
  UsedWords used;

private:
  uint64_t getTargetMask(const llvm::Record *user, llvm::StringRef name) const;

  const llvm::RecordKeeper &records;
  Constants &constants;
  Records targets;
  std::vector<std::string> names;
  llvm::StringMap<unsigned> numbers;
  /// The DataType or SpaceName of each modifier that has one, by number.
  Records meanings;
};

/// C++ for the Version that `text` names.
std::string emitVersion(const llvm::Record *user, llvm::StringRef text);

} // namespace mlir::ptx::tblgen

#endif // PTX_TOOLS_PTX_TBLGEN_VOCABULARY_H
