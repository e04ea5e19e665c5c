//===- ptx-reference.cpp - Writes the instruction reference ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Describe.h"
#include "ptx/ISA/Language.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

using namespace mlir;
using namespace mlir::ptx::ISA;
namespace cl = llvm::cl;

static cl::OptionCategory category("ptx-reference options");
static cl::opt<std::string> folder(cl::Positional, cl::Required,
                                   cl::cat(category), cl::desc("<folder>"));
static cl::opt<bool>
    check("check", cl::cat(category),
          cl::desc("Write nothing; fail if the folder is out of date"));

static llvm::ExitOnError exitOnError("error: ");

/// The text of each file, by name.
using Pages = std::map<std::string, std::string>;

static std::string &startPage(Pages &pages, StringRef file, StringRef title) {
  return pages[file.str()] =
             ("<!-- Generated from the ISA table by ptx-reference; do not "
              "edit. -->\n\n# " +
              title + "\n\n")
                 .str();
}

/// How C++ spells a mnemonic or an operand: `CpAsyncWaitAll`, `CachePolicy`.
static std::string getCamelCase(StringRef name) {
  SmallVector<StringRef> words;
  llvm::SplitString(name, words, "._:");
  return llvm::convertToCamelFromSnakeCase(llvm::join(words, "_"),
                                           /*capitalizeFirst=*/true);
}

static void collectOperands(ArrayRef<const OperandSpec *> operands,
                            llvm::SetVector<StringRef> &names,
                            bool &passesControl) {
  using Shape = OperandSpec::Shape;
  for (const OperandSpec *operand : operands) {
    // A pair, or brackets without a name, is named after its parts.
    if (llvm::all_of(operand->name, isNameCharacter))
      names.insert(operand->name);
    passesControl |=
        operand->shape == Shape::Label || operand->shape == Shape::Callee;
    collectOperands(operand->parts, names, passesControl);
  }
}

static void writeOpClass(raw_ostream &os, const Instruction &instruction) {
  llvm::SetVector<StringRef> names;
  bool passesControl = false;
  for (const Form &form : instruction.forms)
    collectOperands(form.operands, names, passesControl);
  os << "\nC++: `" << getCamelCase(instruction.mnemonic) << "Op`";
  // The classes of branches and calls are written by hand.
  if (!names.empty() && !passesControl) {
    os << ", with ";
    llvm::interleaveComma(names, os, [&](StringRef name) {
      os << "`get" << getCamelCase(name) << "()`";
    });
  }
  os << ".\n";
}

static void writeLinks(raw_ostream &os, const Instruction &instruction) {
  if (instruction.sections.empty())
    return;
  os << "\nManual: ";
  llvm::interleaveComma(instruction.sections, os, [&](StringRef anchor) {
    os << '[' << anchor << "](" << Instruction::manualURL << '#' << anchor
       << ')';
  });
  os << ".\n";
}

static void writeChapter(raw_ostream &os,
                         ArrayRef<const Instruction *> instructions) {
  os << "The [index](README.md#notation) explains the notation.\n";
  for (const Instruction *instruction : instructions) {
    std::string text;
    llvm::raw_string_ostream description(text);
    if (MaybeFault fault = describe(instruction->mnemonic, description))
      exitOnError(llvm::createStringError(fault->message));
    os << "\n## " << instruction->mnemonic << "\n\n"
       << instruction->summary << ".\n\n```text\n"
       << StringRef(text).split("\n\n").second << "```\n";
    writeOpClass(os, *instruction);
    writeLinks(os, *instruction);
  }
}

static void writeSpecialRegisters(raw_ostream &os) {
  os << "`WARP_SZ` is the constant " << warpSize
     << ".\n\n| Register | Type | Needs | Notes |\n|---|---|---|---|\n";
  for (const SpecialRegister &special : SpecialRegister::all()) {
    os << "| `%" << special.name << "` | `"
       << (special.lanes > 1 ? ".v4 ." : ".") << getName(special.type) << "` | "
       << special.availability.str() << " |";
    if (special.isVolatile)
      os << " May change between reads.";
    if (special.narrowestRead)
      os << " `mov` may read as few as " << special.narrowestRead << " bits.";
    if (!special.directive.empty())
      os << " Only in kernels with `." << special.directive << "`.";
    os << " |\n";
  }
}

static void writeTargets(raw_ostream &os) {
  os << "Code for a plain target also runs on those with higher numbers. An "
        "`f` "
        "target adds the\nfeatures of its family, the chips that share all but "
        "the last digit, from that chip on. An `a`\ntarget adds those of that "
        "chip alone.\n\n| Target | Since PTX |\n|---|---|\n";
  for (const Target &target : Target::all())
    os << "| `" << target.name << "` | " << target.since.str() << " |\n";
  os << "\nVersions: ";
  llvm::interleaveComma(Version::all(), os,
                        [&](Version version) { os << version.str(); });
  os << ".\n";
}

static std::string describeArguments(const FunctionDirective &directive) {
  if (directive.maxArguments == 0)
    return "None";
  std::string kinds = !directive.takesStrings   ? "integer"
                      : directive.takesIntegers ? "string or integer"
                                                : "string";
  if (directive.maxArguments == 1)
    return "One " + kinds;
  constexpr unsigned manyArguments = 100;
  return directive.maxArguments < manyArguments
             ? "1 to " + std::to_string(directive.maxArguments) + " " + kinds +
                   "s"
             : "A list, each a " + kinds;
}

static void writeDirectives(raw_ostream &os) {
  os << "These stand between a function's parameters and its body.\n\n"
        "| Directive | On | Arguments | Needs | Notes "
        "|\n|---|---|---|---|---|\n";
  for (const FunctionDirective &directive : FunctionDirective::all()) {
    os << "| `." << directive.name << "` | "
       << (!directive.onFunctions ? "`.entry`"
           : directive.onKernels  ? "`.entry`, `.func`"
                                  : "`.func`")
       << " | " << describeArguments(directive) << " | "
       << directive.availability.str() << " |";
    if (!directive.removal.alternatives.empty())
      os << " Removed in " << directive.removal.str() << ".";
    for (StringRef other : directive.excluded)
      os << " Not with `." << other << "`.";
    for (StringRef other : directive.required)
      os << " Needs `." << other << "`.";
    os << " |\n";
  }
}

static constexpr StringLiteral notation = R"(
## Notation

| In a form | Meaning |
|---|---|
| `{.ftz}`, `{, b}` | Optional |
| `(.lo\|.hi)` | One of these |
| `.<type>` | One of the modifiers that `<type> =` lists, under this form or the nearest one above |
| `(by <shape>)` | That modifier decides which of the alternatives applies |
| `sm_100f family` | The `f` and `a` [targets](targets.md) of that family, from that chip on |

Modifiers may be written in any order, except that types, state spaces and layouts keep their order
among themselves, and that a few, such as the `.lo` of `mul.lo`, must come first. A bit-size register
fits any type of its width, and any register of that width fits a bit-size type. Packed and alternate
formats such as `.bf16x2` live in bit-size registers.

Each instruction's forms are followed by its op class, with a getter for each operand (see
[Patterns](../patterns.md)), and by its sections in NVIDIA's manual. Instructions that came after
PTX ISA 9.2 have no such link.
)";

static Pages makePages() {
  Pages pages;
  llvm::raw_string_ostream index(
      startPage(pages, "README.md", "Instruction reference"));
  index << "`ptx-opt --describe=MNEMONIC` prints the same text. Given some "
           "modifiers too, as in\n`--describe=ld.global`, it prints the forms "
           "that remain and what may follow.\n\n| Page | Mnemonics "
           "|\n|---|---|\n";
  auto addPage = [&](StringRef title, function_ref<void(raw_ostream &)> write) {
    std::string file = title.lower() + ".md";
    llvm::erase(file, ',');
    llvm::replace(file, ' ', '-');
    llvm::raw_string_ostream os(startPage(pages, file, title));
    write(os);
    index << "| [" << title << "](" << file << ") |";
  };

  llvm::MapVector<StringRef, SmallVector<const Instruction *>> chapters;
  for (const Instruction &instruction : Instruction::all())
    chapters[instruction.chapter].push_back(&instruction);
  for (const auto &chapter : chapters) {
    addPage(chapter.first,
            [&](raw_ostream &os) { writeChapter(os, chapter.second); });
    for (const Instruction *instruction : chapter.second)
      index << " `" << instruction->mnemonic << '`';
    index << " |\n";
  }
  for (auto [title, write] :
       {std::pair("Special registers", &writeSpecialRegisters),
        std::pair("Targets", &writeTargets),
        std::pair("Function directives", &writeDirectives)}) {
    addPage(title, write);
    index << " |\n";
  }
  index << notation;
  return pages;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(
      argc, argv, "Writes the instruction reference from the ISA table\n");
  if (std::error_code error =
          check ? std::error_code() : llvm::sys::fs::create_directories(folder))
    exitOnError(llvm::createFileError(folder, error));

  bool isStale = false;
  for (const auto &page : makePages()) {
    SmallString<128> path(folder);
    llvm::sys::path::append(path, page.first);
    auto old = llvm::MemoryBuffer::getFile(path);
    if (old && (*old)->getBuffer() == page.second)
      continue;
    if (check) {
      llvm::errs()
          << "error: '" << path
          << "' is out of date; build the target 'update-ptx-reference'\n";
      isStale = true;
      continue;
    }
    exitOnError(llvm::writeToOutput(path, [&](raw_ostream &os) {
      os << page.second;
      return llvm::Error::success();
    }));
  }
  return isStale;
}
