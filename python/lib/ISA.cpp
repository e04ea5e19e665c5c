//===- ISA.cpp - Questions about the ISA, and the lexer -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "ptx/ISA/Describe.h"
#include "ptx/Target/PTX/Lexer.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using Strings = std::vector<std::string>;

template <typename RangeT, typename NameOf>
static Strings getNames(const RangeT &range, NameOf nameOf) {
  Strings names;
  for (const auto &one : range)
    names.emplace_back(StringRef(std::invoke(nameOf, one)));
  return names;
}

static void check(const ISA::MaybeFault &fault) {
  if (fault)
    raise("VerificationError",
          fault->message + (fault->hint.empty() ? "" : "; ") + fault->hint);
}

static std::string describe(const std::string &spelling) {
  std::string text;
  llvm::raw_string_ostream os(text);
  check(ISA::describe(spelling, os));
  return text;
}

/// The mnemonic, and whether some form of the spelling is on the platform.
static std::pair<std::string, bool>
resolve(const std::string &spelling, const std::optional<std::string> &version,
        const std::optional<std::string> &target) {
  ISA::Platform platform;
  if (version) {
    check(ISA::checkVersion(*version));
    platform.version = ISA::Version::parse(*version);
  }
  if (target) {
    check(ISA::checkTarget(*target, platform.version));
    platform.target = ISA::Target::lookup(*target);
  }
  const ISA::Instruction *instruction = ISA::Instruction::resolve(spelling);
  if (!instruction)
    check(ISA::explainUnknownInstruction(spelling));
  ISA::Match match(*instruction, instruction->getChain(spelling));
  check(match.getFault());
  auto allows = [&](const ISA::Rule *rule) {
    return rule->readsOperands || (rule->kind == ISA::Rule::Kind::Removed
                                       ? !rule->availability.mustCover(platform)
                                       : rule->availability.mayCover(platform));
  };
  return {instruction->mnemonic.str(),
          llvm::any_of(match.getVariants(), [&](const ISA::Variant &variant) {
            return variant.getForm().availability.mayCover(platform) &&
                   llvm::all_of(variant.getOpenRules(), allows);
          })};
}

static Strings getModifiers() {
  llvm::StringSet<> names;
  for (const ISA::Instruction &instruction : ISA::Instruction::all())
    for (const ISA::Form &form : instruction.forms)
      for (const ISA::Slot &slot : form.slots)
        for (ISA::Modifier member : slot.members)
          names.insert(ISA::getName(member));
  return getNames(names.keys(), &StringRef::str);
}

static const char *getKindName(Token::Kind kind) {
  switch (kind) {
  case Token::Kind::End:
    return "end";
  case Token::Kind::Error:
    return "error";
  case Token::Kind::Identifier:
    return "identifier";
  case Token::Kind::DotWord:
    return "dot_word";
  case Token::Kind::Integer:
    return "integer";
  case Token::Kind::Float:
    return "float";
  case Token::Kind::String:
    return "string";
  case Token::Kind::Punctuation:
    return "punctuation";
  case Token::Kind::DwarfLine:
    return "dwarf_line";
  case Token::Kind::SourceText:
    return "source_text";
  }
  llvm_unreachable("unknown kind of token");
}

/// For each token, its kind, text, leading text, line, column and error.
static auto tokenize(const nb::bytes &text) {
  Lexer lexer(getText(text));
  std::vector<Token> tokens;
  withoutGIL([&] {
    while (!tokens.emplace_back(lexer.next()).is(Token::Kind::End))
      continue;
  });
  std::vector<std::tuple<const char *, nb::bytes, nb::bytes, unsigned, unsigned,
                         nb::bytes>>
      rows;
  rows.reserve(tokens.size());
  for (const Token &token : tokens)
    rows.emplace_back(
        getKindName(token.kind), toBytes(token.text), toBytes(token.leading),
        token.line, token.column,
        toBytes(token.is(Token::Kind::Error) ? token.getErrorMessage() : ""));
  return rows;
}

void python::bindISA(nb::module_ &native) {
  native.def("tokenize", tokenize)
      .def("describe", describe)
      .def("resolve", resolve)
      .def("modifiers", getModifiers)
      .def("continuations",
           [](const std::string &spelling) {
             return getNames(ISA::getContinuations(spelling), &StringRef::str);
           })
      .def("mnemonics",
           [] {
             return getNames(ISA::Instruction::all(),
                             &ISA::Instruction::mnemonic);
           })
      .def("versions",
           [] { return getNames(ISA::Version::all(), &ISA::Version::str); })
      .def("targets",
           [] { return getNames(ISA::Target::all(), &ISA::Target::name); })
      .def("special_registers", [] {
        return getNames(ISA::SpecialRegister::all(),
                        &ISA::SpecialRegister::name);
      });
}
