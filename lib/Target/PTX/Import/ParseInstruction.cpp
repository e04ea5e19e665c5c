//===- ParseInstruction.cpp - Instructions --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodyParser.h"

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
    return tokens.error(name, "a guard must be a '.pred' register");
  predicate = operands.inputs.pop_back_val();
  return success();
}

const ResolvedSpelling &BodyParser::resolve(StringRef spelling) {
  auto found = caches.spellings.find(spelling);
  if (found != caches.spellings.end())
    return found->second;

  const ISA::Instruction *instruction = ISA::Instruction::resolve(spelling);
  auto modifiers = ModifiersAttr::get(
      state.context,
      instruction ? instruction->getChain(spelling) : spelling.str());
  const ISA::Match *match =
      instruction ? &modifiers.match(instruction->opcode) : nullptr;
  // A future ISA adds modifiers to old mnemonics too, but control flow cannot
  // be opaque.
  if (match && match->getFault() && state.options.allowUnknown &&
      !llvm::is_contained({ISA::Opcode::Bra, ISA::Opcode::BrxIdx,
                           ISA::Opcode::Call, ISA::Opcode::Ret},
                          instruction->opcode)) {
    match = nullptr;
    modifiers = ModifiersAttr::get(state.context, spelling);
  }
  OperationName name(match ? getOpName(*instruction)
                           : UnknownOp::getOperationName().str(),
                     state.context);
  return caches.spellings
      .try_emplace(spelling, ResolvedSpelling{match, name, modifiers})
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
  Token whole = segments.front().through(segments.back());
  if (!resolved.match) {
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
       segments.take_front(resolved.match->getNumJoinedSegments()).drop_front())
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

  ISA::numberTerms(operands.terms);
  if (ISA::MaybeFault fault = ISA::checkStructure(operands.terms)) {
    report(*fault, locate(*fault, segments, operands.places));
    return failure();
  }
  if (predicate)
    operands.inputs.push_back(predicate);
  createInstruction(resolved, segments, guard);
  return success();
}

void BodyParser::createInstruction(const ResolvedSpelling &resolved,
                                   ArrayRef<Token> segments, Guard guard) {
  auto syntax = SyntaxAttr::get(state.context, operands.terms, guard);
  Region &body = function.getFunctionBody();
  bool isTerminator = resolved.name.hasTrait<OpTrait::IsTerminator>();
  // Labels may come later, so the entry block stands in for their blocks.
  SmallVector<Block *> successors(
      operands.targets ? operands.targets->labels.size() : 0, &entry);
  Block *next = nullptr;
  if (isTerminator && guard != Guard::None)
    successors.push_back(next = &body.emplaceBlock());

  Operation *op = builder.insert(Operation::create(
      getLoc(statementStart), resolved.name, /*resultTypes=*/{},
      operands.inputs, builder.getDictionaryAttr({}), /*properties=*/nullptr,
      successors,
      /*numRegions=*/0));
  if (auto instruction = dyn_cast<InstructionOpInterface>(op)) {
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
    // Without them, each question about a successor would make the sizes anew.
    table.setSuccessorSizes(SmallVector<int32_t>(successors.size(), 0));
  }
  auto call = dyn_cast<CallOp>(op);
  if (call && operands.callee)
    call.setCalleeAttr(operands.callee);

  tokens.takeLineEnd();
  attachLayout(op);
  ISA::MaybeFault fault = checkOp(op, platform);
  if (!fault && call)
    fault = checkSymbolUses(
        op, [&](StringAttr name) { return lookupSymbol(name); }, platform);
  if (fault)
    report(*fault, locate(*fault, segments, operands.places));

  if (next)
    builder.setInsertionPointToEnd(next);
  else if (isTerminator)
    builder.clearInsertionPoint();
}
