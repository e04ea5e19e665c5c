//===- Vocabulary.cpp - Modifiers, groups and targets ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vocabulary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace mlir::ptx;
using namespace mlir::ptx::tblgen;

Records tblgen::getInOrder(const RecordKeeper &records, StringRef cls) {
  Records result = records.getAllDerivedDefinitions(cls).vec();
  llvm::sort(result, LessRecordByID());
  return result;
}

std::string tblgen::getEnumerator(StringRef word) {
  SmallVector<StringRef> parts;
  SplitString(word, parts, "_:");
  std::string name;
  for (StringRef part : parts) {
    if (isDigit(part.front()) && (name.empty() || isDigit(name.back())))
      name += '_';
    name += toUpper(part.front()) + part.drop_front().str();
  }
  return name;
}

std::string tblgen::emitVersion(const Record *user, StringRef text) {
  const Record *versions = user->getRecords().getDef("Versions");
  if (!is_contained(versions->getValueAsListOfStrings("released"), text))
    PrintFatalError(user, "unknown PTX version '" + text + "'");
  auto [majorPart, minorPart] = text.split('.');
  return ("Version(" + majorPart + ", " + minorPart + ")").str();
}

Vocabulary::Vocabulary(const RecordKeeper &records, Constants &constants)
    : records(records), constants(constants),
      targets(getInOrder(records, "Target")) {
  if (targets.size() > 64)
    PrintFatalError(targets.back(), "sets of targets have room for only 64");
  getModifier("");
  meanings.push_back(nullptr);
  for (StringRef cls : {"DataType", "SpaceName"}) {
    for (const Record *record : getInOrder(records, cls)) {
      if (getModifier(record->getValueAsString("name")) != meanings.size())
        PrintFatalError(record, "this type or space is defined twice");
      meanings.push_back(record);
    }
  }
}

unsigned Vocabulary::getModifier(StringRef name) {
  auto [entry, isNew] = numbers.try_emplace(name, names.size());
  if (isNew)
    names.push_back(name.str());
  return entry->second;
}

bool Vocabulary::isTypeOrSpace(StringRef name) const {
  return numbers.contains(name) && numbers.lookup(name) < meanings.size();
}

const Record *Vocabulary::findGroup(StringRef name) const {
  const Record *record = records.getDef(name);
  return record && record->isSubClassOf("Group") ? record : nullptr;
}

void Vocabulary::expand(const Record *group, std::vector<unsigned> &members,
                        Records &groups) {
  groups.push_back(group);
  SmallVector<StringRef> words;
  SplitString(group->getValueAsString("members"), words);
  for (StringRef word : words) {
    const Record *inner = findGroup(word);
    if (word.consume_front("."))
      members.push_back(getModifier(word));
    else if (!inner || inner->getID() >= group->getID())
      PrintFatalError(group, "'" + word + "' is not an earlier group");
    else
      expand(inner, members, groups);
  }
}

std::string Vocabulary::emitSet(ArrayRef<unsigned> members) {
  std::vector<std::string> items;
  for (unsigned member : members)
    items.push_back("Modifier{" + std::to_string(member) + "}");
  return constants.array("Modifier", items);
}

uint64_t Vocabulary::getTargetMask(const Record *user, StringRef name) const {
  auto least = find_if(targets, [&](const Record *target) {
    return target->getValueAsString("name") == name;
  });
  if (least == targets.end())
    PrintFatalError(user, "unknown target '" + name + "'");
  int64_t leastNumber = (*least)->getValueAsInt("number");
  StringRef kind = (*least)->getValueAsString("suffix");

  uint64_t mask = 0;
  for (auto [index, target] : enumerate(targets)) {
    int64_t number = target->getValueAsInt("number");
    StringRef suffix = target->getValueAsString("suffix");
    bool covered = number >= leastNumber;
    if (kind == "f")
      covered &= !suffix.empty() && number / 10 == leastNumber / 10;
    else if (kind == "a")
      covered = suffix == "a" && number == leastNumber;
    mask |= uint64_t(covered) << index;
  }
  return mask;
}

std::string Vocabulary::emitAvailability(const Record *record,
                                         StringRef field) {
  std::vector<std::string> alternatives;
  SmallVector<StringRef> texts;
  record->getValueAsString(field).split(texts, ';', -1, /*KeepEmpty=*/false);
  for (StringRef text : texts) {
    auto [version, rest] = getToken(text);
    SmallVector<StringRef> targetNames;
    SplitString(rest, targetNames, "| \n");
    uint64_t mask = targetNames.empty() ? ~uint64_t(0) : 0;
    for (StringRef name : targetNames)
      mask |= getTargetMask(record, name);
    alternatives.push_back(
        braces({emitVersion(record, version), "0x" + utohexstr(mask) + "ull",
                quote(join(targetNames, "|"))}));
  }
  return braces({constants.array("Availability::Alternative", alternatives)});
}

void Vocabulary::emitModifiers(raw_ostream &os) {
  constexpr unsigned typeOrder = 1, spaceOrder = 2;
  unsigned lastOrder = spaceOrder;
  DenseMap<unsigned, unsigned> orderClasses;
  StringMap<std::vector<unsigned>> groupMembers;
  for (const Record *group : getInOrder(records, "Group")) {
    std::vector<unsigned> &members = groupMembers[group->getName()];
    Records groups;
    expand(group, members, groups);
    if (!group->getValueAsBit("ordered"))
      continue;
    ++lastOrder;
    for (unsigned member : members)
      orderClasses.try_emplace(member, lastOrder);
  }

  std::vector<std::string> infos;
  for (auto [number, name] : enumerate(names)) {
    const Record *record =
        number < meanings.size() ? meanings[number] : nullptr;
    std::string type = "TypeKind::None, 0, false", space = "std::nullopt";
    unsigned order = orderClasses.lookup(number);
    if (record && record->isSubClassOf("DataType")) {
      type = "TypeKind::" + record->getValueAsString("kind").str() + ", " +
             std::to_string(record->getValueAsInt("bitWidth")) + ", " +
             boolean(record->getValueAsBit("declarable"));
      order = typeOrder;
    } else if (record) {
      space = "StateSpace::" + record->getValueAsString("space").str();
      order = spaceOrder;
    }
    infos.push_back(braces({quote(name), type, space, std::to_string(order)}));
  }
  auto byName = to_vector(seq<unsigned>(names.size()));
  llvm::sort(byName,
             [&](unsigned a, unsigned b) { return names[a] < names[b]; });

  auto define = [&](StringRef type, StringRef name, const std::string &value) {
    os << "constexpr ArrayRef<" << type << "> ptx::ISA::detail::" << name
       << " = " << value << ";\n";
  };
  define("ModifierInfo", "modifierInfos",
         constants.array("ModifierInfo", infos));
  define("Modifier", "modifiersByName", emitSet(byName));
  define("Modifier", "vectorComponents",
         emitSet(groupMembers["VectorComponent"]));
  define("Modifier", "strayModifiers", emitSet(groupMembers["StrayModifier"]));
}
