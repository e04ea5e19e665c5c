//===- ptx-tblgen.cpp - Makes C++ from the ISA table ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FormEmitter.h"
#include "NameEmitter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/TableGen/Main.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace mlir::ptx::tblgen;

namespace {
class TableEmitter {
public:
  TableEmitter(const RecordKeeper &records, raw_ostream &os)
      : records(records), os(os), constants(os),
        vocabulary(records, constants) {}

  void emit();

private:
  using RowEmitter = function_ref<std::vector<std::string>()>;

  /// An array with a row for each record of a class, which `row` is set to.
  std::string emitRows(StringRef cls, StringRef type, RowEmitter fields);
  void defineAll(StringRef cls, RowEmitter fields) {
    defineGetter(cls, (cls + "::all").str(), emitRows(cls, cls, fields));
  }
  void defineGetter(StringRef type, StringRef name, StringRef array) {
    os << "ArrayRef<" << type << "> " << name << "() { return " << array
       << "; }\n";
  }
  void emitPlatforms();
  void emitElements();
  void emitLanguage();
  void emitInstructions();
  void emitSynonyms();

  std::string text(StringRef field) {
    return quote(row->getValueAsString(field));
  }
  std::string integer(StringRef field) {
    return itostr(row->getValueAsInt(field));
  }
  std::string flag(StringRef field) {
    return boolean(row->getValueAsBit(field));
  }
  std::string availability(StringRef field = "availability") {
    return vocabulary.emitAvailability(row, field);
  }
  std::string texts(StringRef field) {
    return constants.array(
        "StringLiteral",
        to_vector(map_range(row->getValueAsListOfStrings(field), quote)));
  }

  const RecordKeeper &records;
  raw_ostream &os;
  Constants constants;
  Vocabulary vocabulary;
  const Record *row = nullptr;
};
} // namespace

std::string TableEmitter::emitRows(StringRef cls, StringRef type,
                                   RowEmitter fields) {
  std::vector<std::string> rows;
  for (const Record *record : getInOrder(records, cls)) {
    row = record;
    rows.push_back(braces(fields()));
  }
  return constants.array(type, rows);
}

void TableEmitter::emitPlatforms() {
  row = records.getDef("Versions");
  std::vector<std::string> versions;
  for (StringRef version : row->getValueAsListOfStrings("released"))
    versions.push_back(emitVersion(row, version));
  defineGetter("Version", "Version::all", constants.array("Version", versions));
  os << "static_assert(" << versions.size()
     << " <= 64, \"Support keeps versions in a 64-bit mask\");\n";

  defineAll("Target", [&]() -> std::vector<std::string> {
    StringRef suffix = row->getValueAsString("suffix");
    return {text("name"), integer("number"),
            suffix.empty() ? "0" : ("'" + suffix + "'").str(),
            emitVersion(row, row->getValueAsString("version")),
            flag("obscure")};
  });
}

void TableEmitter::emitElements() {
  StringMap<std::string> formats;
  for (const Record *format : getInOrder(records, "NumberFormat")) {
    row = format;
    formats[row->getValueAsString("name")] =
        braces({("NumberFormat::Kind::" + row->getValueAsString("kind")).str(),
                integer("integerWidth"), integer("exponentWidth"),
                integer("fractionWidth"), integer("padding"),
                flag("hasInfinity"), flag("hasNaN")});
  }
  std::string elements =
      emitRows("DataType", "Elements", [&]() -> std::vector<std::string> {
        auto format = formats.find(row->getValueAsString("element"));
        return {text("element"), integer("count"),
                format == formats.end() ? "{}" : format->second};
      });
  os << "constexpr ArrayRef<Elements> ptx::ISA::detail::elementInfos = "
     << elements << ";\n";
}

void TableEmitter::emitLanguage() {
  defineAll("SpecialRegister", [&]() -> std::vector<std::string> {
    return {
        text("name"),
        "DataType::" + getEnumerator(row->getValueAsString("type")),
        integer("lanes"),
        integer("narrowestRead"),
        flag("isVolatile"),
        text("directive"),
        availability(),
        integer("least"),
        constants.array("uint32_t",
                        to_vector(map_range(
                            row->getValueAsListOfInts("greatest"), itostr))),
        ("SpecialRegister::Extent::" + row->getValueAsString("extent")).str()};
  });
  defineAll("FunctionDirective", [&]() -> std::vector<std::string> {
    return {text("name"),
            integer("maxArguments"),
            flag("onKernels"),
            flag("onFunctions"),
            flag("takesIntegers"),
            flag("takesStrings"),
            integer("minValue"),
            integer("maxValue"),
            flag("endsWithSemicolon"),
            texts("excludes"),
            texts("requires"),
            availability(),
            availability("removal")};
  });
  defineAll("Pragma", [&]() -> std::vector<std::string> {
    return {text("name"),
            ("Pragma::Scope::" + row->getValueAsString("scope")).str(),
            availability()};
  });
  std::string features =
      emitRows("Feature", "FeatureInfo", [&]() -> std::vector<std::string> {
        return {text("subject"), availability(), availability("removal")};
      });
  os << "constexpr ArrayRef<FeatureInfo> ptx::ISA::detail::featureInfos = "
     << features << ";\n";

  row = records.getDef("HandleFields");
  defineGetter("StringLiteral", "ptx::ISA::getHandleFieldNames",
               texts("names"));
  defineGetter("StringLiteral", "ptx::ISA::getHandleFieldValues",
               texts("values"));
}

void TableEmitter::emitInstructions() {
  DenseMap<const Record *, std::vector<std::string>> forms;
  for (const Record *form : getInOrder(records, "Form"))
    forms[form->getValueAsDef("instruction")].push_back(
        emitForm(form, vocabulary, constants));
  DenseMap<const Record *, std::vector<std::string>> sections;
  for (const Record *section : getInOrder(records, "ManualSection"))
    for (const Record *described : section->getValueAsListOfDefs("described"))
      sections[described].push_back(quote(section->getValueAsString("anchor")));
  defineAll("Instruction", [&]() -> std::vector<std::string> {
    return {("Opcode::" + row->getName()).str(),
            text("mnemonic"),
            text("summary"),
            text("chapter"),
            text("stem"),
            text("pattern"),
            constants.array("Form", forms[row]),
            text("asyncFamily"),
            constants.array("StringLiteral", sections[row])};
  });
}

void TableEmitter::emitSynonyms() {
  std::vector<std::string> rows;
  for (const Record *synonym : getInOrder(records, "Synonym")) {
    row = synonym;
    for (const Record *inst : row->getValueAsListOfDefs("instructions"))
      rows.push_back(braces(
          {("Opcode::" + inst->getName()).str(), text("name"), text("usual")}));
  }
  std::string synonyms = constants.array("Synonym", rows);
  os << "constexpr ArrayRef<Synonym> ptx::ISA::detail::synonyms = " << synonyms
     << ";\n";
}

void TableEmitter::emit() {
  emitSourceFileHeader("Tables of the PTX ISA", os);
  emitPlatforms();
  emitElements();
  emitLanguage();
  emitInstructions();
  emitSynonyms();
  vocabulary.emitModifiers(os);
  emitNameTables(records, vocabulary, os);
}

static void emitTables(const RecordKeeper &records, raw_ostream &os) {
  TableEmitter(records, os).emit();
}

static TableGen::Emitter::Opt enums("gen-enums", emitEnums,
                                    "Generate the enumerations");
static TableGen::Emitter::Opt accessors("gen-accessors", emitAccessors,
                                        "Generate the accessors of operands");
static TableGen::Emitter::Opt tables("gen-tables", emitTables,
                                     "Generate the constant tables");

int main(int argc, char **argv) {
  InitLLVM init(argc, argv);
  cl::ParseCommandLineOptions(argc, argv);
  // Each action is an option above, so this runs only if none is chosen.
  return TableGenMain(argv[0],
                      [](raw_ostream &, const RecordKeeper &) { return true; });
}
