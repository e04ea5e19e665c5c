//===- Describe.cpp - The table in words ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Describe.h"

#include "FormWording.h"
#include "Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

/// The modifiers after the stem, if the spelling starts with that stem.
static std::optional<SmallVector<Modifier>>
getWritten(const Instruction &instruction, StringRef spelling) {
  if (!spelling.consume_front(instruction.stem))
    return std::nullopt;
  if (spelling.empty())
    return SmallVector<Modifier>();
  if (!spelling.consume_front(".") ||
      spelling.count('.') >= Match::maxModifiers)
    return std::nullopt;
  return SmallVector<Modifier>(
      llvm::map_range(llvm::split(spelling, '.'), lookupModifier));
}

SmallVector<StringRef> ptx::ISA::getContinuations(StringRef spelling) {
  llvm::SetVector<StringRef, SmallVector<StringRef>> next;
  for (const Instruction &instruction : Instruction::all()) {
    StringRef rest = instruction.stem;
    if (rest.consume_front(spelling) && rest.consume_front("."))
      next.insert(rest.split('.').first);
    std::optional<SmallVector<Modifier>> written =
        getWritten(instruction, spelling);
    if (!written)
      continue;
    written->emplace_back();
    for (const Form &form : instruction.forms) {
      for (const Slot &slot : form.slots) {
        for (Modifier member : slot.members) {
          written->back() = member;
          if (!next.contains(getName(member)) &&
              PartialForm::get(form, *written, /*appendOnly=*/true))
            next.insert(getName(member));
        }
      }
    }
  }
  return next.takeVector();
}

/// Prints pieces of text, and starts an indented line when one is full.
static void printWrapped(raw_ostream &os, ArrayRef<std::string> pieces,
                         unsigned indent, unsigned hangingIndent) {
  constexpr size_t width = 100;
  std::string line(indent, ' ');
  for (auto [index, piece] : llvm::enumerate(pieces)) {
    if (index > 0 && line.size() + StringRef(piece).rtrim().size() > width) {
      os << StringRef(line).rtrim() << '\n';
      line.assign(hangingIndent, ' ');
    }
    line += piece;
  }
  os << StringRef(line).rtrim() << '\n';
}

static void appendWords(SmallVectorImpl<std::string> &pieces, StringRef text) {
  for (StringRef word : llvm::split(text, ' '))
    pieces.push_back((word + " ").str());
}

static void printLine(raw_ostream &os, const Twine &text, unsigned indent = 2) {
  SmallVector<std::string> words;
  appendWords(words, text.str());
  printWrapped(os, words, indent, indent + 4);
}

static StringRef describeEffect(Effects effect) {
  switch (effect) {
  case Effects::Convergent:
    return "threads execute it together";
  case Effects::Volatile:
    return "each execution counts";
  case Effects::Ordering:
    return "orders memory accesses";
  case Effects::ReadsMemory:
    return "reads memory that no address names";
  case Effects::WritesMemory:
    return "writes memory that no address names";
  case Effects::ReadsCarry:
    return "reads the carry flag";
  case Effects::WritesCarry:
    return "writes the carry flag";
  case Effects::AsyncResult:
    return "its results are valid only after a wait";
  case Effects::AwaitsResults:
    return "waits for asynchronous results";
  case Effects::ClosesGroup:
    return "closes a group of asynchronous instructions";
  case Effects::FencesRegisters:
    return "fences the registers of asynchronous instructions";
  case Effects::EndsThread:
    return "ends the thread";
  case Effects::None:
    break;
  }
  return "none";
}

namespace {
/// Prints the forms of one instruction.
class FormPrinter {
public:
  FormPrinter(const Instruction &instruction, raw_ostream &os)
      : instruction(instruction), os(os) {}

  void print(const PartialForm &partial);

private:
  void printSyntax(const Form &form, const FormWording &wording);
  void defineSlots(const Form &form, const FormWording &wording);
  void defineOperands(ArrayRef<const OperandSpec *> operands,
                      const FormWording &wording);
  void printRules(const PartialForm &partial, const FormWording &wording);
  void printEffects(const PartialForm &partial, const FormWording &wording);
  /// Neighbouring names with the same meaning share a line.
  void define(StringRef name, const std::string &meaning);

  const Instruction &instruction;
  raw_ostream &os;
  SmallVector<std::pair<std::string, std::string>> definitions;
  /// What each placeholder was last said to stand for.
  llvm::StringMap<std::string> placeholders;
};
} // namespace

void FormPrinter::printSyntax(const Form &form, const FormWording &wording) {
  SmallVector<std::string> pieces = {instruction.stem.str()};
  for (unsigned slot = 0; slot < form.slots.size(); ++slot)
    pieces.push_back(wording.getSyntax(slot));
  std::string operands = wording.getSyntax(form.operands);
  pieces.back() += operands.empty() ? "" : " ";
  appendWords(pieces, operands + ";");
  printWrapped(os, pieces, 0, 8);
}

void FormPrinter::define(StringRef name, const std::string &meaning) {
  if (!definitions.empty() && definitions.back().second == meaning)
    definitions.back().first += (", " + name).str();
  else
    definitions.emplace_back(name, meaning);
}

void FormPrinter::defineSlots(const Form &form, const FormWording &wording) {
  for (unsigned slot = 0; slot < form.slots.size(); ++slot) {
    std::string name = wording.getPlaceholder(slot);
    std::string members = llvm::join(abbreviate(wording.getMembers(slot)), " ");
    if (!name.empty() && std::exchange(placeholders[name], members) != members)
      define(name, members);
  }
}

void FormPrinter::defineOperands(ArrayRef<const OperandSpec *> operands,
                                 const FormWording &wording) {
  for (const OperandSpec *operand : operands) {
    if (!wording.mayHave(*operand))
      continue;
    if (operand->parts.empty())
      define(operand->name, wording.describe(*operand));
    else
      defineOperands(operand->parts, wording);
  }
}

void FormPrinter::printRules(const PartialForm &partial,
                             const FormWording &wording) {
  const Form &form = partial.getForm();
  printLine(os, "Needs " + form.availability.str());
  for (const Rule &rule : form.rules) {
    std::optional<bool> holds = partial.decide(*rule.condition);
    if (rule.kind == Rule::Kind::Requires || holds == false)
      continue;
    bool isRemoval = rule.kind == Rule::Kind::Removed;
    std::string text =
        isRemoval ? "not supported" + describeRemoval(rule.availability)
                  : "needs " + rule.availability.str();
    if (!isRemoval && !rule.text.empty())
      text = (rule.text + " " + text).str();
    else if (!holds)
      text = "if " + wording.describeCondition(*rule.condition) + ": " + text;
    if (isRemoval && !rule.text.empty())
      text += ("; " + rule.text).str();
    text[0] = llvm::toUpper(text[0]);
    printLine(os, text);
  }
  for (const Rule &rule : form.rules)
    if (rule.kind == Rule::Kind::Requires &&
        partial.decide(*rule.condition) != true)
      printLine(os, "Rule: " + rule.text);
}

void FormPrinter::printEffects(const PartialForm &partial,
                               const FormWording &wording) {
  SmallVector<std::string> items;
  for (const ConditionalEffect &effect : partial.getForm().effects) {
    std::optional<bool> holds =
        effect.condition ? partial.decide(*effect.condition) : true;
    if (holds != false)
      items.push_back(
          describeEffect(effect.effect).str() +
          (holds ? "" : " if " + wording.describeCondition(*effect.condition)));
  }
  if (!items.empty())
    printLine(os, "Effects: " + llvm::join(items, "; "));
}

void FormPrinter::print(const PartialForm &partial) {
  const Form &form = partial.getForm();
  FormWording wording(partial);
  os << '\n';
  printSyntax(form, wording);
  definitions.clear();
  defineSlots(form, wording);
  defineOperands(form.operands, wording);
  for (const auto &[names, meaning] : definitions)
    printLine(os, names + " = " + meaning);
  printRules(partial, wording);
  printEffects(partial, wording);
  if (!form.deviation.empty())
    printLine(os, "Unlike the manual: " + form.deviation);
  if (form.manualOnly)
    printLine(os, "Only the manual vouches for this form.");
}

static void printContinuations(raw_ostream &os, StringRef spelling,
                               bool isComplete) {
  SmallVector<StringRef> next = getContinuations(spelling);
  os << '\n';
  if (isComplete)
    os << "'" << spelling << "' is complete.\n";
  if (!next.empty())
    printLine(os, "May follow: ." + llvm::join(next, " ."), 0);
  else if (!isComplete)
    os << "The missing modifiers cannot stand at the end.\n";
}

MaybeFault ptx::ISA::describe(StringRef spelling, raw_ostream &os) {
  const Instruction *instruction = Instruction::lookup(spelling);
  bool isMnemonic = instruction != nullptr;
  if (!isMnemonic)
    instruction = Instruction::resolve(spelling);
  if (!instruction)
    return explainUnknownInstruction(spelling);

  std::optional<SmallVector<Modifier>> written = getWritten(
      *instruction, isMnemonic ? StringRef(instruction->stem) : spelling);
  SmallVector<PartialForm, 0> forms;
  for (const Form &form : instruction->forms)
    if (std::optional<PartialForm> partial =
            written ? PartialForm::get(form, *written, /*appendOnly=*/false)
                    : std::nullopt)
      forms.push_back(std::move(*partial));
  Match match(*instruction, instruction->getChain(spelling));
  if (forms.empty())
    return match.getFault().value_or(
        Fault("'" + spelling + "' has a modifier that means nothing there"));

  os << instruction->mnemonic << ": " << instruction->summary << '\n';
  FormPrinter printer(*instruction, os);
  for (const PartialForm &partial : forms)
    printer.print(partial);
  if (!isMnemonic)
    printContinuations(os, spelling, !match.getFault());
  return std::nullopt;
}
