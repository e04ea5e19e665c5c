//===- ParseOperands.cpp - The operands of instructions -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodyParser.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Opcode;
using ISA::Term;
using Kind = Term::Kind;

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

Problem &BodyParser::reportUnknownName(const Token &name) {
  auto [stem, index] = splitIndex(name.text);
  if (Entity *range = index ? names.lookupRange(stem) : nullptr) {
    uint64_t count = cast<RegOp>(range->op).getCount().value_or(0);
    return tokens
        .reject(name, "'" + name.text + "' is past the end of '" + stem + "<" +
                          Twine(count) + ">'")
        .note(range->name, "the range is declared here; it counts from 0");
  }
  for (const Entity &entity : llvm::reverse(entities))
    if (entity.name.is(name.text) && entity.value)
      return tokens.reject(name, "'" + name.text + "' is not in scope here")
          .note(entity.name, "it is declared inside other braces");
  return reportUndeclared(name, names.getPlainNames());
}

Value BodyParser::getMember(Entity &range, uint64_t index) {
  Operation *&page = range.pages[index / membersPerPage];
  if (!page) {
    std::array<Type, membersPerPage> types;
    types.fill(cast<RegOp>(range.op).getTypeAttr().getValue());
    page = Operation::create(
        range.op->getLoc(), range.op->getName(), ArrayRef(types),
        /*operands=*/{}, builder.getDictionaryAttr({}),
        /*properties=*/nullptr, /*successors=*/{}, /*numRegions=*/0);
    standIns.push_back(page);
  }
  return page->getResult(index % membersPerPage);
}

Value BodyParser::getSymbolValue(Operation *symbol, const Token &name) {
  Value &value = symbolValues[name.text];
  if (value)
    return value;
  if (isa<KernelOp>(symbol))
    requireFeature(ISA::Feature::KernelAddress, name);
  OpBuilder top = OpBuilder::atBlockBegin(&entry);
  if (lastSymbol)
    top.setInsertionPointAfter(lastSymbol);
  auto global = dyn_cast<GlobalOp>(symbol);
  lastSymbol = SymbolOp::create(top, getLoc(name),
                                global ? global.getType()
                                       : FunctionNameType::get(state.context),
                                name.text);
  return value = lastSymbol;
}

/// Parses a name, and adds its value to the inputs if it has one.
ParseResult BodyParser::parseNamed(Term &term) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  Token name = tokens.take();
  if (name.is("_")) {
    term.kind = Kind::Sink;
    return success();
  }

  term.kind = Kind::Input;
  auto [entity, index] = names.lookup(name.text);
  if (entity && entity->value) {
    operands.inputs.push_back(entity->value);
  } else if (entity && isa<RegOp>(entity->op)) {
    operands.inputs.push_back(getMember(*entity, index));
    if (StringRef stem = entity->name.text; name.text[stem.size()] == '0')
      tokens.endPhrase(
          start, [&, index = index] { return (stem + Twine(index)).str(); });
  } else if (entity && isa<ForwardFuncOp>(entity->op)) {
    operands.inputs.push_back(getSymbolValue(entity->op, name));
  } else if (entity) {
    return tokens
        .reject(name,
                "'" + name.text + "' is a label, which only a branch can use")
        .note(entity->name, "it is defined here");
  } else if (const ImportState::Symbol *symbol = findSymbol(name)) {
    operands.inputs.push_back(getSymbolValue(symbol->op, name));
  } else if (const ISA::SpecialRegister *special =
                 name.text.starts_with("%")
                     ? ISA::SpecialRegister::lookup(name.text)
                     : nullptr) {
    term.kind = Kind::SpecialRegister;
    term.index = special->getIndex();
  } else {
    return reportUnknownName(name);
  }
  return success();
}

void BodyParser::materializeSpecialRegister() {
  Term &term = operands.terms.back();
  const ISA::SpecialRegister &special = term.getSpecialRegister();
  auto op = SregOp::create(
      builder, getLoc(tokens.getPrevious()),
      builder.getIntegerType(ISA::getBitWidth(special.type)), special.name);
  if (ISA::MaybeFault fault = checkOp(op, platform))
    report(*fault, tokens.getPrevious());
  operands.inputs.push_back(op);
  term.kind = Kind::Input;
}

//===----------------------------------------------------------------------===//
// Terms
//===----------------------------------------------------------------------===//

ParseResult BodyParser::parseSelector(Term &term) {
  // A declaration after an operand means that a `;` is missing.
  if (!tokens.at(Token::Kind::DotWord) || Qualifiers::startsAt(tokens.peek()) ||
      tokens.at(".loc"))
    return success();
  Token word = tokens.take();
  term.selector = ISA::lookupModifier(word.text.drop_front());
  if (term.selector == ISA::Modifier::None)
    return tokens.error(word, "unknown selector '" + word.text + "'");
  return success();
}

ParseResult BodyParser::parseLeaf() {
  Token first = tokens.peek();
  Term term;
  if ((tokens.at("!") || tokens.at("-")) && isName(tokens.peekSecond()))
    term.prefix =
        tokens.take().is("!") ? Term::Prefix::Not : Term::Prefix::Minus;

  if (isName(tokens.peek())) {
    if (parseNamed(term) || parseSelector(term))
      return failure();
    if (tokens.at("-"))
      return tokens.error(tokens.peek(),
                          "PTX writes a negative offset as '+-', not as '-'");
    if ((term.hasOffset = tokens.consume("+"))) {
      if (isName(tokens.peek()))
        return tokens.error(tokens.peek(), "an offset must be a constant");
      if (parseIntegerConstant(tokens, term.value))
        return failure();
    }
  } else {
    if (!tokens.at(Token::Kind::Integer) && !tokens.at(Token::Kind::Float) &&
        !llvm::is_contained({"WARP_SZ", "(", "+", "-", "!", "~"}, first.text))
      return tokens.expected("an operand");
    Constant constant;
    if (parseConstant(tokens, constant))
      return failure();
    term = Term::get(constant.kind, constant.bits);
  }
  operands.terms.push_back(term);
  operands.places.push_back(first.through(tokens.getPrevious()));
  return success();
}

void BodyParser::wrap(Kind kind, size_t start, const Token &first) {
  auto size = static_cast<int64_t>(operands.terms.size() - start);
  operands.terms.insert(operands.terms.begin() + start, Term::get(kind, size));
  operands.places.insert(operands.places.begin() + start,
                         first.through(tokens.getPrevious()));
}

/// Parses the rest of a group whose opening token has been taken.
ParseResult BodyParser::parseGroup(Kind kind, size_t start,
                                   const Token &first) {
  StringRef close = ISA::getPunctuation(kind).close;
  for (bool more = kind != Kind::List || !tokens.at(close); more;
       more = kind != Kind::Element && tokens.consume(",")) {
    Token inner = tokens.peek();
    if (kind == Kind::Brackets && tokens.consume("{")
            ? parseGroup(Kind::Vector, operands.terms.size(), inner)
            : parseLeaf())
      return failure();
  }
  if (tokens.expect(close))
    return failure();
  wrap(kind, start, first);
  return success();
}

/// The space that the `ordinal`th operand in brackets points into.
static ISA::StateSpace getExpectedSpace(const ISA::Match *match,
                                        unsigned ordinal) {
  using Shape = ISA::OperandSpec::Shape;
  for (const ISA::Variant &variant :
       match ? match->getVariants() : ArrayRef<ISA::Variant>()) {
    unsigned seen = 0;
    for (const ISA::Operand &operand : variant.getOperands()) {
      Shape shape = operand.spec->shape;
      if ((shape == Shape::Address || shape == Shape::Brackets) &&
          seen++ == ordinal)
        return shape == Shape::Address ? operand.space
                                       : operand.parts.front().space;
    }
  }
  return ISA::StateSpace::Generic;
}

ParseResult BodyParser::parseBrackets(const ISA::Match *match) {
  Token first = tokens.take();
  size_t start = operands.terms.size();
  unsigned ordinal = operands.numAddresses++;
  if (parseLeaf())
    return failure();
  if (tokens.consume(","))
    return parseGroup(Kind::Brackets, start, first);

  if (operands.terms.back().kind == Kind::SpecialRegister)
    materializeSpecialRegister();
  Term base = operands.terms.back();
  if ((base.kind != Kind::Input && base.kind != Kind::Integer) ||
      base.prefix != Term::Prefix::None || base.selector != ISA::Modifier::None)
    return tokens.error(operands.places.back(),
                        "an address is a register or variable with an optional "
                        "offset, or an integer");
  Term term;
  if (tokens.expect("]") || parseSelector(term))
    return failure();

  Value value =
      base.kind == Kind::Input ? operands.inputs.pop_back_val() : Value();
  auto variable = value ? dyn_cast<VariableType>(value.getType()) : nullptr;
  ISA::StateSpace space =
      variable ? variable.getSpace() : getExpectedSpace(match, ordinal);
  AddressType type = caches.addressTypes.get(
      static_cast<uint64_t>(space),
      [&](AddressType recent) { return recent.getSpace() == space; },
      [&] { return AddressType::get(state.context, space); });
  AddressOp::Properties properties;
  if (base.hasOffset || !value)
    properties.offset = getInteger(builder.getI64Type(), base.value);
  auto address = create<AddressOp>(getLoc(first), properties, type,
                                   value ? ValueRange(value) : ValueRange());
  operands.inputs.push_back(address);
  operands.terms.back() = term;
  operands.places.back() = first.through(tokens.getPrevious());
  if (ISA::MaybeFault fault = checkOp(address, platform)) {
    report(*fault, operands.places.back());
    return failure();
  }
  return success();
}

ParseResult BodyParser::parsePrimary(const ISA::Match *match) {
  Token first = tokens.peek();
  size_t start = operands.terms.size();
  if (tokens.at("["))
    return parseBrackets(match);
  if (tokens.consume("{"))
    return parseGroup(Kind::Vector, start, first);
  if (parseLeaf())
    return failure();
  if (!tokens.consume("["))
    return success();
  ++operands.numAddresses;
  return parseGroup(Kind::Element, start, first);
}

ParseResult BodyParser::parseOperand(const ISA::Match *match) {
  Token first = tokens.peek();
  size_t start = operands.terms.size();
  if (parsePrimary(match))
    return failure();
  if (!tokens.consume("|"))
    return success();
  if (parseLeaf())
    return failure();
  wrap(Kind::Pair, start, first);
  return success();
}

//===----------------------------------------------------------------------===//
// Branches and calls
//===----------------------------------------------------------------------===//

ParseResult BodyParser::parseBranchOperand(bool isTable) {
  Token name;
  if (parseName(isTable ? "the name of a table of labels" : "a label", name))
    return failure();
  Entity *found = names.lookup(name.text).declaration;
  Operation *op = found ? found->op : nullptr;
  if (isTable && !isa_and_nonnull<BranchTargetsOp>(op))
    return tokens.reject(
        name, "'" + name.text + "' is not an earlier '.branchtargets' table");
  if (!isTable && found && !isa_and_nonnull<LabelOp>(op))
    return tokens.reject(name, "'" + name.text + "' is not a label")
        .note(found->name, "it is declared here");

  if (isTable && std::exchange(found->isUsedTable, true) &&
      addImpliedNames(found->labels.size()))
    return failure();
  operands.targets = found;
  if (!isTable) {
    operands.targets = &entities.emplace_back();
    operands.targets->labels.resize(1);
    scopes.back().second.push_back({name.text, name, operands.targets, 0});
  }
  operands.terms.push_back(Term::get(Kind::Label));
  operands.places.push_back(name);
  return success();
}

ParseResult BodyParser::parseOperands(const ISA::Match *match) {
  if (tokens.at(";"))
    return success();
  using Shape = ISA::OperandSpec::Shape;
  // Labels and lists look like other operands, so the form tells them apart.
  auto expects = [&](Shape shape, size_t position) {
    ArrayRef<ISA::Operand> wanted = match->getVariants().front().getOperands();
    return position < wanted.size() && wanted[position].spec->shape == shape;
  };
  bool isCall = match && expects(Shape::List, 0);

  size_t position = 0;
  do {
    Token first = tokens.peek();
    bool isList =
        tokens.at("(") && (isCall || (!match && isName(tokens.peekSecond())));
    if (isList) {
      tokens.take();
      if (parseGroup(Kind::List, operands.terms.size(), first))
        return failure();
    } else if (match && expects(Shape::Label, position)) {
      if (parseBranchOperand(match->getInstruction().opcode == Opcode::BrxIdx))
        return failure();
    } else if (isCall && !operands.callee && isFunction(first)) {
      operands.callee =
          FlatSymbolRefAttr::get(state.context, tokens.take().text);
      operands.terms.push_back(Term::get(Kind::Callee));
      operands.places.push_back(first);
    } else if (parseOperand(match)) {
      return failure();
    }
    ++position;
  } while (tokens.consume(","));
  return success();
}

bool BodyParser::isFunction(const Token &name) const {
  if (Entity *local = names.lookup(name.text).declaration)
    return isa_and_nonnull<ForwardFuncOp>(local->op);
  const ImportState::Symbol *symbol = findSymbol(name);
  return symbol && isa<FuncOp, KernelOp>(symbol->op);
}
