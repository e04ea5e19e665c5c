//===- BodyParser.cpp - Scopes, labels and declarations -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodyParser.h"

using namespace mlir;
using namespace mlir::ptx;

BodyParser::BodyParser(ImportState &state, DeferredBody &body)
    : Parser(state, std::move(body.tokens)), function(body.function),
      parameterNames(body.parameterNames),
      entry(function.getFunctionBody().front()) {
  platform = body.platform;
  platform.inKernel = isa<KernelOp>(function);
  targetToken = body.targetToken;
  builder.setInsertionPointToEnd(&entry);
}

ParsedBody BodyParser::parse() {
  std::string header = tokens.getLayout().str();
  openFunctionScope();
  parseStatements([&] { return tokens.at("}") && scopes.size() == 1; },
                  [&] { return parseStatement(); });

  tokens.resetLayout(header);
  bool isComplete = tokens.at("}") && scopes.size() == 1;
  if (isComplete) {
    tokens.take();
    tokens.takeLineEnd();
  } else if (tokens.atEnd() && countErrors(tokens.problems) == 0) {
    tokens.error(scopes.back().first, "this '{' is never closed");
  }
  if (tokens.keepsLayout())
    parsed.layout = builder.getStringAttr(tokens.getLayout());
  // If parsing stopped early, a missing label may stand in the unread text.
  if (isComplete)
    closeScope();
  finishBody();
  parsed.problems = std::move(tokens.problems);
  return std::move(parsed);
}

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

void BodyParser::openFunctionScope() {
  openScope();
  for (auto [argument, name] : llvm::zip(entry.getArguments(), parameterNames))
    if (!name.is("_"))
      declare(name, nullptr, argument);
}

void BodyParser::openScope() {
  names.push();
  scopes.emplace_back(tokens.getPrevious(), std::vector<LabelUse>());
}

void BodyParser::closeScope() {
  for (const LabelUse &use : scopes.pop_back_val().second) {
    Entity *found = names.lookup(use.name, /*onlyInnermost=*/true).declaration;
    if (auto label = dyn_cast_or_null<LabelOp>(found ? found->op : nullptr)) {
      use.table->labels[use.index] = label;
      continue;
    }
    if (!scopes.empty()) {
      scopes.back().second.push_back(use);
      continue;
    }
    SmallVector<StringRef> labels;
    const Entity *inner = nullptr;
    for (const Entity &entity : entities) {
      if (!isa_and_nonnull<LabelOp>(entity.op))
        continue;
      labels.push_back(entity.name.text);
      inner = entity.name.is(use.name) ? &entity : inner;
    }
    if (inner)
      tokens
          .reject(use.place,
                  "the label '" + use.name + "' is not in scope here")
          .note(inner->name, "it is inside other braces");
    else
      tokens.reject(use.place, "there is no label '" + use.name + "'" +
                                   ISA::suggest(use.name, labels));
    if (tokens.problems.size() > state.options.errorLimit)
      break;
  }
  names.pop();
}

BodyParser::Entity &BodyParser::declare(const Token &name, Operation *op,
                                        Value value) {
  if (Entity *earlier =
          names.lookup(name.text, /*onlyInnermost=*/true).declaration)
    reportDuplicate(name, earlier->name);
  Entity &entity = entities.emplace_back();
  entity.name = name;
  entity.op = op;
  entity.value = value;
  names.declare(name.text, &entity);
  return entity;
}

Operation *BodyParser::lookupSymbol(StringAttr name) {
  Entity *local = names.lookup(name).declaration;
  if (local && isa_and_nonnull<ForwardFuncOp>(local->op))
    return local->op;
  return state.symbols.lookup(name).op;
}

Attribute BodyParser::resolveInInitializer(const Token &name,
                                           Declarator &declarator) {
  Entity *local = names.lookup(name.text).declaration;
  if (local && local->value && isa<VariableType>(local->value.getType())) {
    declarator.referenced.push_back(local->value);
    return builder.getI64IntegerAttr(
        static_cast<int64_t>(declarator.referenced.size() - 1));
  }
  if (local)
    tokens.reject(name, "an initializer cannot hold the address of '" +
                            name.text + "'");
  else if (!findSymbol(name))
    reportUnknownName(name);
  else
    return FlatSymbolRefAttr::get(state.context, name.text);
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

ParseResult BodyParser::parseStatement() {
  // Nothing falls out of an unguarded branch, so a block starts only if needed.
  if (!builder.getBlock())
    builder.createBlock(&function.getFunctionBody(),
                        function.getFunctionBody().end());

  if (tokens.at(Token::Kind::DotWord))
    return parseDirective();
  if (tokens.at("{")) {
    if (scopes.size() > limits::maxScopeDepth)
      return tokens.error(tokens.peek(), "scopes can be nested at most " +
                                             Twine(limits::maxScopeDepth) +
                                             " deep");
    tokens.take();
    openScope();
    finish(ScopeBeginOp::create(builder, getLoc(statementStart)));
    return success();
  }
  if (tokens.consume("}")) {
    closeScope();
    finish(ScopeEndOp::create(builder, getLoc(statementStart)));
    return success();
  }
  return parseInstruction();
}

ParseResult BodyParser::parseDirective() {
  if (tokens.at(".loc") || tokens.at(".loc_intermediate"))
    return parseLoc();
  if (tokens.at(".pragma"))
    return parsePragma();
  if (tokens.at(".target"))
    return parseTarget();
  std::optional<Linkage> linkage = parseLinkage();
  if (tokens.at(".func"))
    return parseLocalFunction(linkage);
  if (linkage)
    return tokens.error(statementStart,
                        "a variable with linkage must be at module scope");
  if (!Qualifiers::startsAt(tokens.peek()))
    return tokens.error(tokens.peek(),
                        "'" + tokens.peek().text +
                            "' cannot stand in a function's body");
  return parseVariables(
      [&](const Qualifiers &qualifiers, const Declarator &declarator) {
        declareVariable(qualifiers, declarator);
      });
}

void BodyParser::declareVariable(const Qualifiers &qualifiers,
                                 const Declarator &declarator) {
  const Token &name = declarator.name;
  Token place = declarator.getPlace();
  Location loc = getLoc(statementStart);
  if (isa<VariableType>(declarator.type)) {
    auto op = VarOp::create(builder, loc, declarator.type, name.text,
                            declarator.initializer, declarator.referenced,
                            false, nullptr, nullptr);
    setStorageAttributes(op, qualifiers);
    declare(name, op, op);
    finish(op, place);
    if (declarator.initializer && !checkOp(op, platform))
      if (ISA::MaybeFault fault = checkSymbolUses(
              op, [&](StringAttr s) { return lookupSymbol(s); }, platform))
        report(*fault, place);
    return;
  }

  if (declarator.initializer || qualifiers.managed ||
      !qualifiers.unified.empty())
    tokens.error(name, "a register has no initializer or attribute");
  auto type = cast<RegisterType>(declarator.type);
  if (!declarator.count) {
    auto op =
        RegOp::create(builder, loc, type, name.text, type, nullptr, nullptr);
    declare(name, op, op.getResult(0));
    return finish(op, name);
  }

  // Its results are added at the end of the body, once the used ones are known.
  auto op = RegOp::create(
      builder, loc, TypeRange(), name.text, type,
      builder.getI64IntegerAttr(static_cast<int64_t>(*declarator.count)),
      builder.getDenseI64ArrayAttr({}));
  if (Entity *earlier = names.findRangeClash(name.text, *declarator.count))
    reportDuplicate(name, earlier->name);
  Entity &range = entities.emplace_back();
  range.name = name;
  range.op = op;
  // A larger count is an error, but parsing goes on.
  names.declareRange(name.text,
                     std::min<uint64_t>(*declarator.count, UINT32_MAX), &range);
  finish(op, name);
}

ParseResult BodyParser::parseTarget() {
  TargetList targets;
  if (targets.parse(tokens))
    return failure();
  if (!targets.options.empty())
    return tokens.error(statementStart, "target options belong in the header");
  finish(TargetOp::create(builder, getLoc(statementStart),
                          targets.getArchitecture()));
  targetToken = targets.architecture;
  platform.target = ISA::Target::lookup(targetToken.text);
  return success();
}

ParseResult BodyParser::parseLocalFunction(std::optional<Linkage> linkage) {
  Signature signature;
  signature.linkage = linkage;
  Token name;
  SmallVector<Token> unused;
  if (parseFunctionHeader(signature, name, unused) || tokens.expect(";"))
    return failure();
  ForwardFuncOp op = createForward(getLoc(statementStart), signature);
  declare(name, op, nullptr);
  parsed.forwards.emplace_back(op, name);
  finish(op, name);
  return success();
}

//===----------------------------------------------------------------------===//
// Labels
//===----------------------------------------------------------------------===//

ParseResult BodyParser::parseLabeled(const Token &name) {
  if (tokens.consume(".branchtargets"))
    return parseBranchTargets(name);
  if (tokens.consume(".calltargets"))
    return parseCallTargets(name);
  if (tokens.consume(".callprototype"))
    return parseCallPrototype(name);
  auto op = create<LabelOp>(getLoc(name), {builder.getStringAttr(name.text)});
  declare(name, op, nullptr);
  finish(op, name);
  return success();
}

ParseResult BodyParser::parseBranchTargets(const Token &name) {
  LabelList list;
  if (list.parse(tokens) || tokens.expect(";") ||
      addImpliedNames(list.numImplied))
    return failure();
  SmallVector<Attribute> labels;
  for (const auto &[label, place] : list.labels)
    labels.push_back(builder.getStringAttr(label));
  auto op = BranchTargetsOp::create(builder, getLoc(name), name.text,
                                    builder.getArrayAttr(labels));
  Entity &table = declare(name, op, nullptr);
  table.labels.resize(labels.size());
  for (auto [index, label] : llvm::enumerate(labels))
    scopes.back().second.push_back({cast<StringAttr>(label).getValue(),
                                    list.labels[index].second, &table, index});
  finish(op, name);
  return success();
}

ParseResult BodyParser::parseCallTargets(const Token &name) {
  SmallVector<Attribute> callees;
  do {
    Token callee;
    if (parseName("a function's name", callee))
      return failure();
    auto symbol = FlatSymbolRefAttr::get(state.context, callee.text);
    Entity *local = names.lookup(callee.text).declaration;
    if (!local && !findSymbol(callee))
      return reportUnknownName(callee);
    if (!Signature::of(local ? local->op : lookupSymbol(symbol.getAttr())) ||
        (local && local->value))
      return tokens.reject(callee, "'" + callee.text + "' is not a function");
    callees.push_back(symbol);
  } while (tokens.consume(","));
  if (tokens.expect(";"))
    return failure();
  auto op = CallTargetsOp::create(builder, getLoc(name),
                                  CalleesType::get(state.context), name.text,
                                  builder.getArrayAttr(callees));
  declare(name, op, op);
  finish(op, name);
  return success();
}

ParseResult BodyParser::parseCallPrototype(const Token &name) {
  Signature signature;
  Token sink;
  SmallVector<Token> unused;
  if (parseSignature(signature, sink, unused) || tokens.expect(";"))
    return failure();
  if (!sink.is("_"))
    return tokens.error(sink, "a prototype has '_' in place of a name");
  auto op = CallPrototypeOp::create(
      builder, getLoc(name), CalleesType::get(state.context), name.text,
      signature.getFunctionType(), signature.getArgAttrs(),
      signature.getResAttrs(), signature.getDirectivesAttr());
  declare(name, op, op);
  finish(op, name);
  return success();
}
