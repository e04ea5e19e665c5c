//===- NameEmitter.cpp - C++ names for the table's words ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NameEmitter.h"

#include "FormEmitter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

#include <map>

using namespace llvm;
using namespace mlir::ptx;
using namespace mlir::ptx::tblgen;

namespace {
/// A vocabulary that numbers the modifiers as that of the tables does, since it
/// has seen the same forms in the same order.
struct FullVocabulary {
  explicit FullVocabulary(const RecordKeeper &records)
      : vocabulary(records, constants) {
    for (const Record *form : getInOrder(records, "Form"))
      emitForm(form, vocabulary, constants);
  }

  Constants constants{nulls()};
  Vocabulary vocabulary;
};
} // namespace

/// Words by their enumerators.
using Enumerators = std::map<std::string, StringRef>;

/// Words that differ only in their first letter's case share an enumerator.
static void add(Enumerators &enumerators, StringRef word) {
  auto [entry, isNew] = enumerators.try_emplace(getEnumerator(word), word);
  if (!entry->second.equals_insensitive(word))
    PrintFatalError("'" + word + "' and '" + entry->second +
                    "' would have the same enumerator");
}

static Enumerators getSlotNames(const UsedWords &used) {
  Enumerators enumerators;
  for (StringRef name : used.slots)
    add(enumerators, name);
  return enumerators;
}

static Enumerators getOperandNames(const RecordKeeper &records,
                                   const UsedWords &used) {
  Enumerators enumerators;
  for (const Record *instruction : getInOrder(records, "Instruction"))
    for (StringRef name : used.operands.lookup(instruction))
      add(enumerators, name);
  return enumerators;
}

static std::vector<unsigned> getMembers(Vocabulary &vocabulary,
                                        const Record *group) {
  std::vector<unsigned> members;
  Records groups;
  vocabulary.expand(group, members, groups);
  return members;
}

static void emitEnum(raw_ostream &os, StringRef name,
                     function_ref<void()> emitEnumerators) {
  os << "enum class " << name << " : uint16_t {\n";
  emitEnumerators();
  os << "};\n";
}

static void emitModifierEnum(raw_ostream &os, StringRef name,
                             const Vocabulary &vocabulary,
                             ArrayRef<unsigned> members) {
  emitEnum(os, name, [&] {
    os << "  None = 0,\n";
    for (unsigned member : members)
      os << "  " << getEnumerator(vocabulary.getName(member)) << " = " << member
         << ", ///< ." << vocabulary.getName(member) << "\n";
  });
}

void tblgen::emitEnums(const RecordKeeper &records, raw_ostream &os) {
  FullVocabulary full(records);
  Vocabulary &vocabulary = full.vocabulary;
  emitSourceFileHeader("Enumerations of the PTX ISA", os);
  os << "namespace mlir::ptx::ISA {\n";
  for (auto [name, cls] :
       {std::pair("Opcode", "Instruction"), std::pair("Feature", "Feature")}) {
    Records rows = getInOrder(records, cls);
    emitEnum(os, name, [&] {
      for (const Record *row : rows)
        os << "  " << row->getName() << ",\n";
    });
  }

  std::vector<unsigned> types;
  for (const Record *type : getInOrder(records, "DataType"))
    types.push_back(vocabulary.getModifier(type->getValueAsString("name")));
  emitModifierEnum(os, "DataType", vocabulary, types);
  emitModifierEnum(os, "Modifier", vocabulary,
                   vocabulary.used.modifiers.getArrayRef());
  for (const Record *group : getInOrder(records, "EnumGroup")) {
    StringRef name = group->getName();
    emitModifierEnum(os, name, vocabulary, getMembers(vocabulary, group));
    os << name << " get" << name << "(Modifier modifier);\n"
       << "inline Modifier getModifier(" << name
       << " value) { return static_cast<Modifier>(value); }\n";
  }

  auto emitNames = [&](StringRef name, const Enumerators &enumerators) {
    emitEnum(os, name, [&] {
      for (const auto &[enumerator, word] : enumerators)
        os << "  " << enumerator << ",\n";
    });
  };
  emitNames("SlotName", getSlotNames(vocabulary.used));
  emitNames("OperandName", getOperandNames(records, vocabulary.used));
  os << "} // namespace mlir::ptx::ISA\n";
}

void tblgen::emitNameTables(const RecordKeeper &records, Vocabulary &vocabulary,
                            raw_ostream &os) {
  auto emitNames = [&](StringRef type, const Enumerators &enumerators) {
    os << "StringRef ptx::ISA::getName(" << type << " name) {\n"
       << "  static constexpr StringLiteral names[] = {";
    interleaveComma(make_second_range(enumerators), os,
                    [&](StringRef word) { os << quote(word); });
    os << "};\n  return names[static_cast<unsigned>(name)];\n}\n";
  };
  emitNames("SlotName", getSlotNames(vocabulary.used));
  emitNames("OperandName", getOperandNames(records, vocabulary.used));

  for (const Record *group : getInOrder(records, "EnumGroup")) {
    StringRef name = group->getName();
    os << name << " ptx::ISA::get" << name << "(Modifier modifier) {\n"
       << "  switch (modifier) {\n";
    for (unsigned member : getMembers(vocabulary, group))
      os << "  case Modifier::" << getEnumerator(vocabulary.getName(member))
         << ":\n";
    os << "    return static_cast<" << name << ">(modifier);\n"
       << "  default:\n    return " << name << "::None;\n  }\n}\n";
  }
}

void tblgen::emitAccessors(const RecordKeeper &records, raw_ostream &os) {
  FullVocabulary full(records);
  emitSourceFileHeader("Accessors of the operands of instructions", os);
  os << "namespace mlir::ptx {\n";
  for (const Record *instruction : getInOrder(records, "Instruction")) {
    UsedWords::Names names = full.vocabulary.used.operands.lookup(instruction);
    if (names.empty() || instruction->getValueAsBit("hasCustomOp"))
      continue;
    os << "class " << instruction->getName() << "Op;\n"
       << "template <typename Base>\nstruct detail::NamedOperands<"
       << instruction->getName() << "Op, Base> : Base {\n";
    for (const std::string &name : map_range(names, getEnumerator))
      os << "  InstructionOperand get" << name
         << "() { return this->getNamedOperand(ISA::OperandName::" << name
         << "); }\n";
    os << "};\n";
  }
  os << "} // namespace mlir::ptx\n";
}
