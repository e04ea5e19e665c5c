//===- ParseInstruction.cpp - Instructions --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Syntax/Opaque.h"
#include "BodyParser.h"
#include "llvm/ADT/PointerIntPair.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Fault;

ParseResult BodyParser::parseGuard(Guard &guard, Value &predicate) {
  guard = tokens.consume("!") ? Guard::IfFalse : Guard::IfTrue;
  Token name = tokens.peek();
  if (!isName(name))
    return tokens.expected("a predicate");
  ISA::Term &term = operands.terms.emplace_back();
  if (parseNamed(term))
    return failure();
  if (term.kind == ISA::Term::Kind::SpecialRegister)
    materializeSpecialRegister();
  operands.terms.clear();
  if (operands.inputs.empty() ||
      getValueInfo(operands.inputs.back()).type != ISA::DataType::Pred)
    return tokens.reject(name, "a guard must be a '.pred' register");
  predicate = operands.inputs.pop_back_val();
  return success();
}

const ResolvedSpelling &BodyParser::resolve(StringRef spelling) {
  auto found = caches.spellings.find(spelling);
  if (found != caches.spellings.end())
    return found->second;

  const ISA::Instruction *instruction = ISA::Instruction::resolve(spelling);
  std::string chain =
      instruction ? instruction->getChain(spelling) : spelling.str();
  // What follows the `::` of a mnemonic need not be a modifier by itself.
  if (StringRef first = StringRef(chain).split('.').first;
      ISA::getModifierLength(first) != first.size()) {
    instruction = nullptr;
    chain = spelling;
  }
  auto modifiers = ModifiersAttr::get(state.context, chain);
  const ISA::Match *match =
      instruction ? &modifiers.match(instruction->opcode) : nullptr;
  if (match && state.options.allowUnknown && isOpaque(*match, state.context)) {
    match = nullptr;
    modifiers = ModifiersAttr::get(state.context, spelling);
  }
  OperationName name(match ? getOpName(*instruction)
                           : UnknownOp::getOperationName().str(),
                     state.context);
  return caches.spellings
      .try_emplace(spelling,
                   ResolvedSpelling{
                       match, name, name.getInterface<InstructionOpInterface>(),
                       modifiers, match ? match->getNumJoinedSegments() : 0,
                       name.hasTrait<OpTrait::IsTerminator>()})
      .first->second;
}

static Token locate(const Fault &fault, ArrayRef<Token> segments,
                    ArrayRef<Token> terms) {
  if (fault.place == Fault::Place::Segment && fault.index < segments.size())
    return segments[fault.index];
  if (fault.place == Fault::Place::Term && fault.index < terms.size())
    return terms[fault.index];
  return segments.front().through(segments.back());
}

ParseResult BodyParser::checkSpelling(const ResolvedSpelling &resolved,
                                      ArrayRef<Token> segments) {
  if (!resolved.match) {
    Token whole = segments.front().through(segments.back());
    StringRef spelling = resolved.modifiers.getChain();
    if (!state.options.allowUnknown) {
      report(ISA::explainUnknownInstruction(spelling), whole);
      return failure();
    }
    tokens.warn(whole, "keeping the unknown instruction '" + spelling +
                           "' without checking it");
    return success();
  }

  if (const ISA::MaybeFault &fault = resolved.match->getFault()) {
    report(*fault, locate(*fault, segments, {}));
    return failure();
  }
  for (const Token &segment :
       segments.take_front(resolved.numJoinedSegments).drop_front())
    if (!segment.leading.empty())
      return tokens.error(segment, "no space or comment may stand before '" +
                                       segment.text + "' here");
  for (ISA::Modifier modifier : resolved.match->getIgnored())
    tokens.warn(segments[resolved.match->getSegmentIndex(modifier)],
                "'." + ISA::getName(modifier) + "' means nothing here");
  return success();
}

ParseResult BodyParser::parseInstruction() {
  operands.clear();
  Guard guard = Guard::None;
  Value predicate;
  if (tokens.consume("@") && parseGuard(guard, predicate))
    return failure();
  if (!tokens.at(Token::Kind::Identifier))
    return tokens.at(Token::Kind::Error) || predicate
               ? tokens.expected("an instruction")
               : tokens.error(tokens.peek(), "expected a statement; found '" +
                                                 tokens.peek().text + "'");
  SmallVector<Token, 8> segments = {tokens.take()};
  if (!predicate && tokens.consume(":"))
    return parseLabeled(segments.front());

  SmallString<64> spelling = segments.front().text;
  while (tokens.at(Token::Kind::DotWord)) {
    segments.push_back(tokens.take());
    spelling += segments.back().text;
  }
  if (segments.front().text.starts_with("%"))
    return tokens.error(segments.front(), "expected an instruction; found '" +
                                              segments.front().text + "'");
  const ResolvedSpelling &resolved = resolve(spelling);
  if (checkSpelling(resolved, segments) || parseOperands(resolved.match) ||
      tokens.expect(";"))
    return failure();

  SyntaxAttr syntax = getSyntax(guard, segments);
  if (!syntax)
    return failure();
  if (predicate)
    operands.inputs.push_back(predicate);
  createInstruction(resolved, segments, syntax);
  return success();
}

SyntaxAttr BodyParser::getSyntax(Guard guard, ArrayRef<Token> segments) {
  ISA::numberTerms(operands.terms);
  ArrayRef<ISA::Term> terms = operands.terms;
  auto hash = static_cast<uint64_t>(guard);
  for (const ISA::Term &term : terms)
    hash = (hash * 31 + static_cast<uint64_t>(term.kind) + term.index) * 1021 +
           term.value;
  return caches.syntaxes.get(
      hash,
      [&](SyntaxAttr recent) {
        return recent.getTerms() == terms && recent.getGuard() == guard;
      },
      [&]() -> SyntaxAttr {
        if (ISA::MaybeFault fault = ISA::checkStructure(terms)) {
          report(*fault, locate(*fault, segments, operands.places));
          return nullptr;
        }
        return SyntaxAttr::get(state.context, terms, guard);
      });
}

/// Variables, special registers, calls, returns and tables of labels tie a
/// check to the function, so instructions with those have no key.
std::optional<CheckKey>
BodyParser::getCheckKey(const ResolvedSpelling &resolved,
                        SyntaxAttr syntax) const {
  if (!resolved.match ||
      llvm::is_contained(
          {ISA::Opcode::Call, ISA::Opcode::Ret, ISA::Opcode::BrxIdx},
          resolved.match->getInstruction().opcode) ||
      llvm::any_of(operands.terms, [](const ISA::Term &term) {
        return term.kind == ISA::Term::Kind::SpecialRegister;
      }))
    return std::nullopt;
  CheckKey key = {};
  size_t size = 0;
  auto add = [&](const void *part) {
    if (size++ < key.size())
      key[size - 1] = part;
  };
  add(resolved.match);
  add(syntax.getAsOpaquePointer());
  add(llvm::PointerIntPair<const ISA::Target *, 1, bool>(platform.target,
                                                         platform.inKernel)
          .getOpaqueValue());
  for (Value input : operands.inputs) {
    if (isa<AddressType>(input.getType())) {
      add(input.getType().getAsOpaquePointer());
      input = input.getDefiningOp<AddressOp>().getBase();
    }
    if (!input || !isa<RegisterType>(input.getType()))
      return std::nullopt;
    add(input.getType().getAsOpaquePointer());
  }
  return size <= key.size() ? std::optional(key) : std::nullopt;
}

ISA::MaybeFault
BodyParser::checkInstruction(Operation *op,
                             const std::optional<CheckKey> &key) {
  if (!key) {
    if (ISA::MaybeFault fault = checkOp(op, platform);
        fault || !isa<CallOp>(op))
      return fault;
    return checkSymbolUses(
        op, [&](StringAttr name) { return lookupSymbol(name); }, platform);
  }
  uint64_t hash = 0;
  for (const void *part : *key)
    hash = hash * 1021 + reinterpret_cast<uintptr_t>(part);
  CheckKey &passed = caches.passedChecks.getSlot(hash);
  if (passed == *key)
    return std::nullopt;
  ISA::MaybeFault fault = checkOp(op, platform);
  if (!fault)
    passed = *key;
  return fault;
}

void BodyParser::createInstruction(const ResolvedSpelling &resolved,
                                   ArrayRef<Token> segments,
                                   SyntaxAttr syntax) {
  // Labels may come later, so the entry block stands in for their blocks.
  SmallVector<Block *> successors(
      operands.targets ? operands.targets->labels.size() : 0, &entry);
  Block *next = nullptr;
  if (resolved.isTerminator && syntax.isGuarded())
    successors.push_back(next = &function.getFunctionBody().emplaceBlock());

  Operation *op = builder.insert(Operation::create(
      getLoc(statementStart), resolved.name, /*resultTypes=*/{},
      operands.inputs, builder.getDictionaryAttr({}), /*properties=*/nullptr,
      successors,
      /*numRegions=*/0));
  if (resolved.interface) {
    InstructionOpInterface instruction(op, resolved.interface);
    instruction.setModifiersAttr(resolved.modifiers);
    instruction.setSyntaxAttr(syntax);
  } else {
    cast<UnknownOp>(op).setModifiersAttr(resolved.modifiers);
    cast<UnknownOp>(op).setSyntaxAttr(syntax);
  }
  if (operands.targets)
    branches.emplace_back(op, operands.targets);
  if (auto table = dyn_cast<BrxIdxOp>(op); table && operands.targets) {
    table.setTable(operands.targets->name.text);
    // Storing the sizes saves computing them for each query about a successor.
    table.setSuccessorSizes(SmallVector<int32_t>(successors.size(), 0));
  }
  auto call = dyn_cast<CallOp>(op);
  if (call && operands.callee)
    call.setCalleeAttr(operands.callee);

  tokens.takeLineEnd();
  attachLayout(op);
  if (ISA::MaybeFault fault =
          checkInstruction(op, getCheckKey(resolved, syntax)))
    report(*fault, locate(*fault, segments, operands.places));

  if (next)
    builder.setInsertionPointToEnd(next);
  else if (resolved.isTerminator)
    builder.clearInsertionPoint();
}
