//===- ModuleParser.cpp - Parsing all but function bodies -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleParser.h"

#include "../Syntax/Layout.h"

using namespace mlir;
using namespace mlir::ptx;

ParseResult ModuleParser::parseHeader() {
  Token first = tokens.peek();
  if (!tokens.consume(".version"))
    return tokens.expected("'.version' as the first directive");
  TokenStream::PhraseStart start = tokens.beginPhrase();
  if (tokens.expect(Token::Kind::Float, "a version such as '8.0'",
                    state.versionToken))
    return failure();
  platform.version = ISA::Version::parse(state.versionToken.text);
  std::string version = platform.version ? platform.version->str()
                                         : state.versionToken.text.str();
  tokens.endPhrase(start, [&] { return version; });

  if (!tokens.at(".target"))
    return tokens.error(tokens.peek(), "expected '.target' after '.version'");
  TargetList targets;
  if (targets.parse(tokens))
    return failure();
  targetToken = targets.architecture;
  platform.target = ISA::Target::lookup(targetToken.text);
  Token place = targetToken.through(tokens.getPrevious());

  module = ptx::ModuleOp::create(
      builder, getLoc(first), version, targets.getArchitecture(),
      targets.options.empty() ? nullptr
                              : builder.getStrArrayAttr(targets.options),
      /*address_size=*/nullptr);
  builder.createBlock(&module.getBodyRegion());
  if (state.options.allowUnknown) {
    module.setFuture(!platform.version || !platform.target);
    for (auto [token, isKnown] :
         {std::pair(state.versionToken, platform.version.has_value()),
          std::pair(targetToken, platform.target != nullptr)})
      if (!isKnown)
        tokens.warn(token,
                    "'" + token.text +
                        "' is unknown, so nothing is checked against it");
  }
  ISA::MaybeFault fault = checkOp(module, platform);
  if (!fault && tokens.at(".address_size"))
    place = tokens.peek().through(tokens.peekSecond());
  if (tokens.consume(".address_size")) {
    uint64_t size = 0;
    if (parseIntegerLiteral(tokens, size))
      return failure();
    module.setAddressSize(std::min<uint64_t>(size, INT32_MAX));
    fault = checkOp(module, platform);
  }
  if (fault)
    report(*fault, platform.version ? place : state.versionToken);
  platform = getPlatform(module);
  return success();
}

void ModuleParser::parse(Block &parent) {
  builder.setInsertionPointToEnd(&parent);
  if (state.hasOnlyCarriageReturns)
    tokens.addMark(layout::carriageReturnMark);
  if (parseHeader())
    return;
  tokens.takeLineEnd();
  tokens.addMark(layout::partMark);
  std::string layout = tokens.getLayout().str();

  parseStatements([] { return false; }, [&] { return parseStatement(); });
  if (tokens.keepsLayout())
    module->setDiscardableAttr(
        PTXDialect::LayoutAttrHelper::getNameStr(),
        builder.getStringAttr(layout + tokens.peek().leading));

  auto lookup = [&](StringAttr name) { return state.symbols.lookup(name).op; };
  for (auto &[op, place] : symbolUsers)
    if (!checkOp(op, platform))
      if (ISA::MaybeFault fault = checkSymbolUses(op, lookup, platform))
        report(*fault, place);
}

ParseResult ModuleParser::parseStatement() {
  if (tokens.at(".pragma"))
    return parsePragma();
  if (tokens.at(".file"))
    return parseFile();
  if (tokens.at(".section"))
    return parseSection();
  if (tokens.at(".alias"))
    return parseAlias();
  if (tokens.at(".nv_intermediate_source_section"))
    return parseIntermediateSource();
  if (tokens.at(Token::Kind::DwarfLine)) {
    StringRef text = tokens.take().text.drop_front(strlen("@@DWARF"));
    finish(DwarfOp::create(builder, getKeptLoc(statementStart), text));
    return success();
  }
  if (tokens.at(".version") || tokens.at(".target") ||
      tokens.at(".address_size"))
    return tokens.error(tokens.peek(),
                        "'" + tokens.peek().text +
                            "' belongs in the header: '.version', then "
                            "'.target', then '.address_size'");

  std::optional<Linkage> linkage = parseLinkage();
  if (tokens.at(".entry") || tokens.at(".func")) {
    if (succeeded(parseFunction(linkage)))
      return success();
    // Do not read the body of a faulty header as if it were at module scope.
    while (!tokens.atEnd() && !tokens.at(";") && !tokens.at("{"))
      tokens.take();
    if (tokens.consume("{"))
      tokens.skipToClosingBrace();
    tokens.take();
    return success();
  }
  if (Qualifiers::startsAt(tokens.peek()))
    return parseVariables(
        [&](const Qualifiers &qualifiers, const Declarator &declarator) {
          declareGlobal(linkage, qualifiers, declarator);
        });
  if (tokens.at(Token::Kind::Error) || linkage)
    return tokens.expected("a variable, function or kernel");
  return tokens.error(tokens.peek(),
                      "expected a variable, function, kernel or directive at "
                      "module scope; found '" +
                          tokens.peek().text + "'");
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

void ModuleParser::supersede(ImportState::Symbol &symbol, Operation *op,
                             const Token &name) {
  Operation *earlier = std::exchange(symbol.op, op);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(earlier);
  Operation *forward = nullptr;
  if (std::optional<Signature> signature = Signature::of(earlier)) {
    forward = createForward(earlier->getLoc(), *signature);
  } else {
    auto global = cast<GlobalOp>(earlier);
    forward = ForwardGlobalOp::create(
        builder, global.getLoc(), global.getSymName(), global.getType(),
        global.getManaged(), global.getUnifiedAttr(), global.getBankAttr());
  }
  forward->setDiscardableAttrs(earlier->getDiscardableAttrDictionary());
  earlier->erase();
  symbolUsers.emplace_back(forward, name);
}

void ModuleParser::declareGlobal(std::optional<Linkage> linkage,
                                 const Qualifiers &qualifiers,
                                 const Declarator &declarator) {
  const Token &name = declarator.name;
  Token place = declarator.getPlace();
  Location loc = getLoc(statementStart);
  auto [entry, isNew] =
      state.symbols.try_emplace(name.text, ImportState::Symbol{nullptr, place});
  auto earlier = dyn_cast_or_null<GlobalOp>(entry->second.op);
  if (!isNew && linkage == Linkage::Extern && !declarator.initializer) {
    auto forward = ForwardGlobalOp::create(
        builder, loc, name.text, declarator.type, false, nullptr, nullptr);
    setStorageAttributes(forward, qualifiers);
    symbolUsers.emplace_back(forward, place);
    return finish(forward, place);
  }
  if (!isNew && !(earlier && earlier.getLinkage() == Linkage::Extern &&
                  !earlier.getInitializer()))
    return reportDuplicate(place, entry->second.name);

  auto global =
      GlobalOp::create(builder, loc, name.text, declarator.type, nullptr,
                       declarator.initializer, false, nullptr, nullptr);
  global.setLinkage(linkage);
  setStorageAttributes(global, qualifiers);
  if (isNew)
    entry->second.op = global;
  else
    supersede(entry->second, global, place);
  if (declarator.initializer)
    symbolUsers.emplace_back(global, place);
  finish(global, place);
}

Attribute ModuleParser::resolveInInitializer(const Token &name,
                                             Declarator &declarator) {
  if (findSymbol(name) || name.is(declarator.name.text))
    return FlatSymbolRefAttr::get(state.context, name.text);
  reportUndeclared(name, {});
  return nullptr;
}

ParseResult ModuleParser::parseAlias() {
  tokens.take();
  Token alias, aliasee;
  if (parseName("a function's name", alias) || tokens.expect(",") ||
      parseName("a function's name", aliasee) || tokens.expect(";"))
    return failure();
  for (const Token &name : {alias, aliasee})
    if (!findSymbol(name))
      return reportUndeclared(name, {});
  auto op = AliasOp::create(builder, getLoc(statementStart), alias.text,
                            aliasee.text);
  symbolUsers.emplace_back(op, alias.through(aliasee));
  finish(op);
  return success();
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

FunctionOpInterface ModuleParser::createFunction(Location loc,
                                                 const Signature &signature) {
  auto create = [&](auto tag) -> FunctionOpInterface {
    return decltype(tag)::create(
        builder, loc, signature.name,
        TypeAttr::get(signature.getFunctionType()), signature.getArgAttrs(),
        signature.getResAttrs(), signature.getDirectivesAttr(),
        signature.getLinkageAttr(), signature.unified);
  };
  return signature.isKernel ? create(KernelOp()) : create(FuncOp());
}

ParseResult ModuleParser::parseFunction(std::optional<Linkage> linkage) {
  Signature signature;
  signature.linkage = linkage;
  Token name;
  SmallVector<Token> parameterNames;
  if (parseFunctionHeader(signature, name, parameterNames))
    return failure();
  bool hasBody = tokens.at("{");
  // At module scope, a function's declaration may do without its `;`.
  bool endsHere = !signature.isKernel &&
                  (tokens.atEnd() ||
                   (tokens.at(Token::Kind::DotWord) &&
                    tokens.peek().line > tokens.getPrevious().line) ||
                   tokens.at(".pragma"));
  if (!hasBody && !tokens.at(";") && !endsHere)
    return tokens.expected("'{' or ';'");

  auto [entry, isNew] =
      state.symbols.try_emplace(name.text, ImportState::Symbol{nullptr, name});
  auto earlier = dyn_cast_or_null<FunctionOpInterface>(entry->second.op);
  if (!isNew && !(earlier && earlier.isExternal())) {
    reportDuplicate(name, entry->second.name);
    return failure();
  }
  if (endsHere)
    tokens.endPhrase(tokens.beginPhrase(), [] { return ";"; });
  else
    tokens.take();

  Location loc = getLoc(statementStart);
  if (!isNew && !hasBody) {
    symbolUsers.emplace_back(createForward(loc, signature), name);
    finish(symbolUsers.back().first, name);
    return success();
  }
  FunctionOpInterface function = createFunction(loc, signature);
  if (isNew)
    entry->second.op = function;
  else
    supersede(entry->second, function, name);
  if (!hasBody) {
    finish(function, name);
    return success();
  }
  Block &body = function.getFunctionBody().emplaceBlock();
  for (auto [type, parameter] :
       llvm::zip(function.getArgumentTypes(), parameterNames))
    body.addArgument(type, getLoc(parameter));
  if (ISA::MaybeFault fault = checkOp(function, platform))
    report(*fault, name);
  deferBody(function, parameterNames);
  return success();
}

void ModuleParser::deferBody(FunctionOpInterface function,
                             ArrayRef<Token> parameterNames) {
  tokens.takeLineEnd();
  tokens.addMark(layout::partMark);
  bodies.push_back({function, SmallVector<Token>(parameterNames), tokens.fork(),
                    platform, targetToken});

  Token first = tokens.peek();
  tokens.skipToClosingBrace();
  // A `.target` in a body holds for the functions after it too.
  StringRef text = first.through(tokens.peek()).text;
  if (text.contains(".target")) {
    TokenStream body = bodies.back().tokens.fork();
    while (body.peek().text.begin() < text.end() && !body.atEnd()) {
      TargetList targets;
      if (!body.at(".target")) {
        body.take();
      } else if (succeeded(targets.parse(body))) {
        targetToken = targets.architecture;
        platform.target = ISA::Target::lookup(targetToken.text);
      }
    }
  }
  tokens.consume("}");
  // The body's parser records the layout of the whole function.
  tokens.takeLineEnd();
}

void ModuleParser::addHiddenDeclaration(ForwardFuncOp forward,
                                        const Token &name) {
  auto [entry, isNew] =
      state.symbols.try_emplace(name.text, ImportState::Symbol{nullptr, name});
  if (std::optional<Signature> signature = Signature::of(forward);
      isNew && signature) {
    builder.setInsertionPoint(forward->getParentOp());
    entry->second.op = createFunction(forward.getLoc(), *signature);
    tokens.resetLayout();
    attachLayout(entry->second.op);
  }
  auto lookup = [op = entry->second.op](StringAttr) { return op; };
  if (ISA::MaybeFault fault = checkSymbolUses(forward, lookup, platform))
    report(*fault, name);
}
