//===- FormEmitter.cpp - Compiling one form -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FormEmitter.h"

#include "Notation.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace mlir::ptx;
using namespace mlir::ptx::tblgen;

namespace {
/// The fields of an ISA::OperandSpec, as C++.
struct OperandFields {
  std::string name;
  unsigned id = 0;
  StringRef shape = "Scalar", registerAccess = "Read", memoryAccess = "None";
  std::string allows = "Allows::None";
  bool optional = false;
  std::string condition = "nullptr", selectors = "{}";
  std::vector<std::string> types, lengths, ranges, parts;
};

class FormEmitter {
public:
  FormEmitter(const Record *form, Vocabulary &vocabulary, Constants &constants)
      : form(form), scope{vocabulary, constants, {}, {}}, constants(constants) {
  }

  std::string emit();

private:
  std::string emitSlots();
  std::string emitRules();
  std::string emitEffects();
  /// An expression on the modifiers; null if `text` is empty.
  std::string emitExpression(StringRef text);
  std::string emitOperand(const OperandFields &operand);

  std::vector<std::string> parseOperandList(Cursor &cursor);
  OperandFields parseOperand(Cursor &cursor);
  void parseShape(Cursor &cursor, OperandFields &operand);
  void parseScalar(Cursor &cursor, OperandFields &operand);
  void parseSelectors(Cursor &cursor, OperandFields &operand);
  /// An expression that the modifiers alone decide.
  std::string parseStatic(Cursor &cursor, bool whole = false);

  const Record *form;
  FormScope scope;
  Constants &constants;
  /// The groups that the slots are made of, for their rules.
  Records groups;
};
} // namespace

std::string FormEmitter::emitSlots() {
  Cursor cursor(form, form->getValueAsString("modifiers"));
  std::vector<std::string> slots;
  while (!cursor.atEnd()) {
    bool attached = cursor.consume("^");
    Cursor ahead = cursor;
    StringRef name = ahead.take();
    if (ahead.consume("="))
      cursor = ahead;
    else if (name.starts_with(".") || ahead.peek() == "|")
      name = "";
    attached |= cursor.consume("^");
    std::vector<unsigned> members =
        parseModifierSet(cursor, scope.vocabulary, groups);
    scope.vocabulary.used.modifiers.insert_range(members);
    if (!name.empty())
      scope.vocabulary.used.slots.insert(name);
    scope.slots.push_back(name.str());
    slots.push_back(braces({quote(name), scope.vocabulary.emitSet(members),
                            boolean(cursor.consume("?")), boolean(attached)}));
  }
  return constants.array("Slot", slots);
}

std::string FormEmitter::parseStatic(Cursor &cursor, bool whole) {
  ExprParser parser(cursor, scope);
  std::string expr = whole ? parser.parseExpression() : parser.parsePrimary();
  if (parser.readsOperands())
    cursor.fail("only rules may ask about operands");
  return expr;
}

void FormEmitter::parseSelectors(Cursor &cursor, OperandFields &operand) {
  if (!cursor.consume("select"))
    return;
  Records unused;
  operand.selectors = scope.vocabulary.emitSet(
      parseModifierSet(cursor, scope.vocabulary, unused));
  if (cursor.consume("?"))
    operand.allows += " | Allows::NoSelector";
}

void FormEmitter::parseScalar(Cursor &cursor, OperandFields &operand) {
  while (true) {
    StringRef flag = StringSwitch<StringRef>(cursor.peek())
                         .Case("reg", "OnlyRegister")
                         .Case("imm", "OnlyLiteral")
                         .Case("nothing", "OnlySink")
                         .Case("wide", "WiderRegister")
                         .Case("sink", "Sink")
                         .Case("neg", "Minus")
                         .Case("sreg", "SpecialRegister")
                         .Case("symbol", "Symbol")
                         .Case("int", "IntegerLiteral")
                         .Case("float", "FloatLiteral")
                         .Case("bare", "NoBraces")
                         .Case("mixed", "MixedTypes")
                         .Case("exact", "ExactType")
                         .Case("nopred", "NoPredicate")
                         .Default("");
    if (flag.empty())
      break;
    cursor.take();
    operand.allows += (" | Allows::" + flag).str();
  }
  do
    operand.types.push_back(parseStatic(cursor));
  while (cursor.consume("or"));

  if (cursor.consume("in")) {
    do {
      int64_t first = cursor.takeInteger();
      int64_t last = cursor.consume("..") ? cursor.takeInteger() : first;
      int64_t step = cursor.consume("/") ? cursor.takeInteger() : 1;
      if (last < first || step < 1)
        cursor.fail("empty range");
      operand.ranges.push_back(
          braces({itostr(first), itostr(last), itostr(step)}));
    } while (cursor.consume("|"));
  }
  parseSelectors(cursor, operand);
}

void FormEmitter::parseShape(Cursor &cursor, OperandFields &operand) {
  auto consumeOneOf = [&](ArrayRef<std::pair<StringRef, StringRef>> choices,
                          StringRef &field) {
    for (auto [word, value] : choices) {
      if (cursor.consume(word)) {
        field = value;
        return true;
      }
    }
    return false;
  };
  if (consumeOneOf({{"label", "Label"},
                    {"callee", "Callee"},
                    {"callees", "Callees"},
                    {"list", "List"}},
                   operand.shape))
    return;

  if (cursor.consume("{")) {
    operand.shape = "Vector";
    parseScalar(cursor, operand);
    cursor.expect("*");
    do
      operand.lengths.push_back(parseStatic(cursor, /*whole=*/true));
    while (cursor.consume("or"));
    cursor.expect("}");
    return;
  }

  bool accesses =
      consumeOneOf({{"read", "Read"}, {"write", "Write"}, {"update", "Update"}},
                   operand.memoryAccess);
  if (cursor.consume("narrow"))
    operand.allows += " | Allows::NarrowAddress";
  if (accesses && cursor.consume("int"))
    operand.allows += " | Allows::IntegerLiteral";
  if (cursor.consume("mixed"))
    operand.allows += " | Allows::MixedTypes";
  if (!cursor.consume("[")) {
    if (accesses)
      cursor.fail("expected an address");
    return parseScalar(cursor, operand);
  }
  Cursor ahead = cursor;
  ahead.take();
  ahead.consume("?");
  if (ahead.peek() == ":") {
    operand.shape = "Brackets";
    operand.parts = parseOperandList(cursor);
  } else {
    operand.shape = "Address";
    operand.types.push_back(parseStatic(cursor, /*whole=*/true));
  }
  cursor.expect("]");
  parseSelectors(cursor, operand);
}

OperandFields FormEmitter::parseOperand(Cursor &cursor) {
  OperandFields operand;
  if (cursor.consume("out"))
    operand.registerAccess = "Write";
  else if (cursor.consume("inout"))
    operand.registerAccess = "Update";
  // Several operands in brackets need no name of their own.
  bool isNamed = cursor.peek() != "[";
  if (isNamed) {
    StringRef name = cursor.take();
    scope.vocabulary.used.operands[form->getValueAsDef("instruction")].insert(
        name);
    operand.name = name.str();
    operand.optional = cursor.consume("?");
    cursor.expect(":");
    if (is_contained(scope.operands, operand.name))
      cursor.fail("two operands have this name");
  }
  operand.id = scope.operands.size();
  scope.operands.push_back(operand.name);
  parseShape(cursor, operand);
  if (!isNamed)
    operand.name =
        "[" + join(drop_begin(scope.operands, operand.id + 1), ", ") + "]";
  if (cursor.consume("if"))
    operand.condition = parseStatic(cursor);
  return operand;
}

std::string FormEmitter::emitOperand(const OperandFields &operand) {
  return constants.pointer(
      "OperandSpec",
      {quote(operand.name), utostr(operand.id),
       ("OperandSpec::Shape::" + operand.shape).str(),
       ("Access::" + operand.registerAccess).str(),
       ("Access::" + operand.memoryAccess).str(), operand.allows,
       boolean(operand.optional), operand.condition,
       constants.array("const Expr *", operand.types),
       constants.array("const Expr *", operand.lengths),
       constants.array("LiteralRange", operand.ranges), operand.selectors,
       constants.array("const OperandSpec *", operand.parts)});
}

std::vector<std::string> FormEmitter::parseOperandList(Cursor &cursor) {
  std::vector<std::string> operands;
  do {
    OperandFields operand = parseOperand(cursor);
    if (cursor.consume("|")) {
      OperandFields second = parseOperand(cursor), pair;
      pair.name = operand.name + "|" + second.name;
      pair.id = scope.operands.size();
      scope.operands.push_back(pair.name);
      pair.shape = "Pair";
      pair.registerAccess = operand.registerAccess;
      pair.parts = {emitOperand(operand), emitOperand(second)};
      operand = pair;
    }
    operands.push_back(emitOperand(operand));
  } while (cursor.consume(","));
  return operands;
}

std::string FormEmitter::emitRules() {
  SetVector<const Record *> rules;
  rules.insert_range(form->getValueAsListOfDefs("rules"));
  for (const Record *group : groups)
    rules.insert_range(group->getValueAsListOfDefs("rules"));

  std::vector<std::string> items;
  for (const Record *rule : rules) {
    StringRef text = rule->getValueAsString("condition");
    Cursor cursor(form, text);
    ExprParser parser(cursor, scope);
    std::string condition = parser.parseExpression();
    if (!cursor.atEnd())
      cursor.fail("expected an operator");
    items.push_back(
        braces({("Rule::Kind::" + rule->getValueAsString("kind")).str(),
                condition, quote(text), boolean(parser.readsOperands()),
                scope.vocabulary.emitAvailability(rule, "availability"),
                quote(rule->getValueAsString("text"))}));
  }
  return constants.array("Rule", items);
}

std::string FormEmitter::emitExpression(StringRef text) {
  Cursor cursor(form, text);
  std::string condition =
      text.empty() ? "nullptr" : parseStatic(cursor, /*whole=*/true);
  if (!cursor.atEnd())
    cursor.fail("expected an operator");
  return condition;
}

std::string FormEmitter::emitEffects() {
  std::vector<std::string> items;
  for (const Record *effect : form->getValueAsListOfDefs("effects")) {
    StringRef text = effect->getValueAsString("condition");
    items.push_back(
        braces({("Effects::" + effect->getValueAsString("flag")).str(),
                emitExpression(text), quote(text)}));
  }
  return constants.array("ConditionalEffect", items);
}

std::string FormEmitter::emit() {
  std::string slots = emitSlots();
  StringRef operandText = form->getValueAsString("operands");
  Cursor cursor(form, operandText);
  std::vector<std::string> operands;
  if (!cursor.atEnd())
    operands = parseOperandList(cursor);
  if (!cursor.atEnd())
    cursor.fail("expected ','");
  std::vector<int64_t> neutral = form->getValueAsListOfInts("neutral");
  return braces({slots, constants.array("const OperandSpec *", operands),
                 quote(operandText),
                 scope.vocabulary.emitAvailability(form, "availability"),
                 emitRules(), emitEffects(),
                 quote(form->getValueAsString("deviation")),
                 boolean(form->getValueAsBit("manualOnly")),
                 boolean(form->getValueAsBit("commutative")),
                 neutral.empty() ? "std::nullopt" : itostr(neutral.front()),
                 emitExpression(form->getValueAsString("neutralCondition")),
                 ("Primitive::" + form->getValueAsString("primitive")).str(),
                 emitExpression(form->getValueAsString("maxResult"))});
}

std::string tblgen::emitForm(const Record *form, Vocabulary &vocabulary,
                             Constants &constants) {
  return FormEmitter(form, vocabulary, constants).emit();
}
