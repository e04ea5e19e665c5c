//===- InstructionSyntax.cpp - The text form of instructions --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// instruction ::= modifiers? operands (`with` implicit)?
//                 (`if` `not`? guard (`else` olds)?)?
//                 attr-dict-with-keyword `:` `(` types `)` (`->` types)?
//
//===----------------------------------------------------------------------===//

#include "../Verify/OpChecker.h"
#include "TermSyntax.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/ISA/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Term;
using Kind = Term::Kind;

static constexpr StringLiteral modifiersName = "modifiers";
static constexpr StringLiteral syntaxName = "syntax";
static constexpr StringLiteral calleeName = "callee";

void ptx::detail::buildInstruction(OperationState &state, TypeRange resultTypes,
                                   ModifiersAttr modifiers, SyntaxAttr syntax,
                                   ValueRange inputs) {
  state.addTypes(resultTypes);
  state.addOperands(inputs);
  state.addAttribute(modifiersName, modifiers);
  state.addAttribute(syntaxName, syntax);
}

static bool isResult(const Term &term) { return term.kind == Kind::Result; }

/// The destinations that need not be written. The carry flag is none of them.
static SmallVector<Term> getUsualDestinations(const ISA::Match &match,
                                              ArrayRef<Term> sources,
                                              TypeRange resultTypes) {
  bool givesFlag =
      resultTypes.size() > 1 && !match.getVariants().empty() &&
      match.getVariants().front().hasEffect(ISA::Effects::WritesCarry);
  return ISA::inferDestinations(
      match, sources,
      llvm::map_to_vector<8>(resultTypes.drop_back(givesFlag),
                             [](Type type) { return getValueInfo(type); }));
}

namespace {
struct InstructionParser : TermParser {
  InstructionParser(OpAsmParser &parser, OperationState &state)
      : TermParser(parser), opParser(parser), state(state) {}

  OptionalParseResult parseReference(Kind &kind) override;
  ParseResult parseSuccessor() {
    return failure(opParser.parseSuccessor(state.successors.emplace_back()) ||
                   parseSuccessorOperands());
  }
  ParseResult parseSuccessorOperands();
  ParseResult parseValues() {
    return parser.parseCommaSeparatedList(
        [&] { return opParser.parseOperand(operands.emplace_back()); });
  }
  ParseResult parseGuard(Guard &guard);

  OpAsmParser &opParser;
  OperationState &state;
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SmallVector<Value> passed;
  SmallVector<int32_t> successorSizes;
};
} // namespace

ParseResult InstructionParser::parseSuccessorOperands() {
  SmallVector<OpAsmParser::UnresolvedOperand> values;
  SmallVector<Type> types;
  SMLoc loc = parser.getCurrentLocation();
  if (succeeded(parser.parseOptionalLParen()) &&
      (opParser.parseOperandList(values) || parser.parseColonTypeList(types) ||
       parser.parseRParen() ||
       opParser.resolveOperands(values, types, loc, passed)))
    return failure();
  successorSizes.push_back(values.size());
  return success();
}

OptionalParseResult InstructionParser::parseReference(Kind &kind) {
  OpAsmParser::UnresolvedOperand operand;
  OptionalParseResult result = opParser.parseOptionalOperand(operand);
  if (result.has_value()) {
    kind = Kind::Input;
    operands.push_back(operand);
    return result;
  }

  StringAttr callee;
  if (succeeded(parser.parseOptionalSymbolName(callee))) {
    kind = Kind::Callee;
    state.attributes.set(calleeName, FlatSymbolRefAttr::get(callee));
    return success();
  }

  kind = Kind::Label;
  if (succeeded(parser.parseOptionalKeyword("table")))
    return parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren,
                                          [&] { return parseSuccessor(); });
  Block *successor = nullptr;
  result = opParser.parseOptionalSuccessor(successor);
  if (!result.has_value() || failed(*result))
    return result;
  state.addSuccessors(successor);
  return parseSuccessorOperands();
}

ParseResult InstructionParser::parseGuard(Guard &guard) {
  guard = parseGuardKeywords();
  if (guard == Guard::None)
    return success();
  if (opParser.parseOperand(operands.emplace_back()))
    return failure();
  if (parser.parseOptionalKeyword("else"))
    return success();
  if (state.name.hasTrait<OpTrait::IsTerminator>())
    return parseSuccessor();
  return parseValues();
}

ParseResult ptx::detail::parseInstruction(OpAsmParser &parser,
                                          OperationState &state,
                                          std::optional<ISA::Opcode> opcode) {
  MLIRContext *context = parser.getContext();
  SMLoc loc = parser.getCurrentLocation();
  std::string chain;
  (void)parser.parseOptionalString(&chain);
  auto modifiers =
      parser.getChecked<ModifiersAttr>(loc, context, StringRef(chain));

  InstructionParser operands(parser, state);
  Guard guard = Guard::None;
  SmallVector<Type> types;
  if (!modifiers || operands.parseOperands())
    return failure();
  size_t numInputs = operands.operands.size();
  if (succeeded(parser.parseOptionalKeyword("with")) && operands.parseValues())
    return failure();
  unsigned numImplicit = operands.operands.size() - numInputs;
  if (operands.parseGuard(guard) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseColon() ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::Paren,
          [&] { return parser.parseType(types.emplace_back()); }) ||
      parser.parseOptionalArrowTypeList(state.types) ||
      parser.resolveOperands(operands.operands, types, loc, state.operands))
    return failure();

  state.addOperands(operands.passed);
  if (DenseI32ArrayAttr sizes =
          makeSuccessorSizes(context, operands.successorSizes))
    state.attributes.set(successorSizesName, sizes);

  // If no form has such results, the verifier says what is wrong.
  SmallVector<Term> &terms = operands.terms;
  if (opcode && !state.types.empty() && llvm::none_of(terms, isResult)) {
    SmallVector<Term> destinations =
        getUsualDestinations(modifiers.match(*opcode), terms, state.types);
    terms.insert(terms.begin(), destinations.begin(), destinations.end());
  }
  ISA::numberTerms(terms);
  auto syntax = parser.getChecked<SyntaxAttr>(loc, context, ArrayRef(terms),
                                              guard, numImplicit);
  if (!syntax)
    return failure();
  state.attributes.set(modifiersName, modifiers);
  state.attributes.set(syntaxName, syntax);
  return success();
}

/// Drops the destinations of value form if the parser would infer the same.
static ArrayRef<Term> dropUsualDestinations(InstructionOpInterface op) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  unsigned end = 0;
  while (llvm::any_of(terms.drop_front(end), isResult))
    end += terms[end].getSpan();
  if (end == 0)
    return terms;
  SmallVector<Term> usual = getUsualDestinations(
      op.getMatch(), terms.drop_front(end), op->getResultTypes());
  ISA::numberTerms(usual);
  return ArrayRef(usual) == terms.take_front(end) ? terms.drop_front(end)
                                                  : terms;
}

void ptx::detail::printInstruction(OpAsmPrinter &printer, Operation *op) {
  auto modifiers = op->getAttrOfType<ModifiersAttr>(modifiersName);
  auto syntax = op->getAttrOfType<SyntaxAttr>(syntaxName);
  if (!modifiers.getChain().empty())
    printer << " \"" << modifiers.getChain() << '"';

  auto instruction = dyn_cast<InstructionOpInterface>(op);
  ArrayRef<Term> terms =
      instruction ? dropUsualDestinations(instruction) : syntax.getTerms();
  SmallVector<OperandRange, 2> passed = getAllSuccessorOperands(op);
  auto printSuccessor = [&](size_t index) {
    printer.printSuccessorAndUseList(op->getSuccessor(index), passed[index]);
  };
  OperandRange operands = op->getOperands();
  if (!passed.empty())
    operands = operands.take_front(syntax.getGuardIndex() + syntax.isGuarded());

  printer << (terms.empty() ? "" : " ");
  printTerms(printer, terms, [&](const Term &term) {
    if (term.kind == Kind::Input) {
      printer << op->getOperand(term.index);
    } else if (term.kind == Kind::Callee) {
      printer << op->getAttr(calleeName);
    } else {
      bool isTable = isa<BrxIdxOp>(op);
      printer << (isTable ? "table(" : "");
      llvm::interleaveComma(llvm::seq(getTakenSuccessors(op).size()), printer,
                            printSuccessor);
      printer << (isTable ? ")" : "");
    }
  });

  if (syntax.getNumImplicit() > 0)
    printer << " with "
            << operands.slice(syntax.getNumInputs(), syntax.getNumImplicit());
  if (syntax.isGuarded()) {
    OperandRange rest = operands.drop_front(syntax.getGuardIndex());
    printer << ' ' << getGuardKeywords(syntax.getGuard()) << ' '
            << rest.front();
    if (rest.size() > 1)
      printer << " else " << rest.drop_front();
    if (getUntakenSuccessor(op)) {
      printer << " else ";
      printSuccessor(passed.size() - 1);
    }
  }
  SmallVector<StringRef> elided = {modifiersName, syntaxName};
  if (op->hasSuccessors())
    elided.push_back(successorSizesName);
  if (isa<CallOp>(op))
    elided.push_back(calleeName);
  printer.printOptionalAttrDictWithKeyword(op->getAttrs(), elided);
  printer << " : (" << operands.getTypes() << ')';
  printer.printOptionalArrowTypeList(op->getResultTypes());
}
