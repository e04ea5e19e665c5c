//===- Analysis.cpp - One statement, read and checked ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis.h"

#include "ptx/Target/PTX/Lexer.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;
using Kind = AsmFinding::Kind;

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

Analysis::Analysis(AsmStatement given, MLIRContext *context)
    : statement(std::move(given)), context(context),
      operands(Operands::read(statement, findings)) {
  if (!operands)
    return;
  for (unsigned number : llvm::seq(operands->all.size()))
    if (operands->ownsRegister(number))
      argumentOperands.push_back(number);
  parse();
}

/// Rates a guess for the unknown immediates; lower is better. Errors at the
/// guess count against it, since they may hide an error of the author's.
static std::pair<size_t, size_t> rate(const Snippet &snippet,
                                      const Expansion &expansion) {
  return {snippet.countErrors(),
          llvm::count_if(snippet.problems, [&](const Snippet::Problem &one) {
            return expansion.overlapsGuess(one.place);
          })};
}

void Analysis::parse() {
  // Nearly every operand that allows only a few numbers takes one of these.
  for (int64_t guess : {1, 16, 0, 32, 128}) {
    std::optional<Expansion> expanded =
        Expansion::get(statement.text, *operands, guess, findings);
    if (!expanded)
      return;
    Snippet parsed = parse(expanded->text, /*usesTypes=*/false);
    if (!expansion || rate(parsed, *expanded) < rate(snippet, *expansion)) {
      expansion = std::move(expanded);
      snippet = std::move(parsed);
    }
    if (!expansion->hasGuess() || snippet.countErrors() == 0)
      return;
  }
}

static Type getDeclaredType(const Operand &operand, bool usesTypes,
                            MLIRContext *context) {
  using ISA::DataType;
  if (operand.kind == Operand::Kind::Variable)
    return VariableType::get(
        context, operand.value.variable.value_or(ISA::StateSpace::Global),
        /*alignment=*/0, DataType::B8, /*lanes=*/1, /*shape=*/{1});
  DataType type =
      usesTypes ? getValueInfo(operand.value.type).type : DataType::None;
  if (llvm::is_contained(
          {DataType::F16, DataType::F16x2, DataType::F32, DataType::F64}, type))
    return RegisterType::get(context, type, /*lanes=*/1);
  return getBitsRegister(context, operand.width);
}

Snippet Analysis::parse(StringRef text, bool usesTypes) const {
  SmallVector<SnippetName> names;
  for (auto [number, operand] : llvm::enumerate(operands->all))
    if (operands->ownsRegister(number) ||
        operand.kind == Operand::Kind::Variable)
      names.push_back({getOperandName(number),
                       getDeclaredType(operand, usesTypes, context)});
  return parseSnippet(text, names, statement.platform, context);
}

Snippet Analysis::parseWithTypes() const {
  Snippet typed = parse(expansion->text, /*usesTypes=*/true);
  if (typed.countErrors() == 0)
    return typed;
  return parse(expansion->text, /*usesTypes=*/false);
}

SmallVector<StringRef> Analysis::getVisibleNames() const {
  return llvm::map_to_vector(snippet.visibleNames, [&](TextRange name) {
    return name.in(expansion->text);
  });
}

int Analysis::getBraceBalance() const {
  return static_cast<int>(snippet.unclosedBraces.size()) -
         static_cast<int>(snippet.unopenedBraces.size());
}

std::optional<unsigned> Analysis::getOperandNumber(Value value) const {
  if (auto address = value.getDefiningOp<AddressOp>())
    value = address.getBase();
  if (auto argument = dyn_cast_or_null<BlockArgument>(value))
    return argumentOperands[argument.getArgNumber()];
  return std::nullopt;
}

SmallVector<Access> Analysis::getAccesses(InstructionOpInterface op) const {
  SmallVector<Access> accesses;
  if (Value guard = op.getGuard())
    if (std::optional<unsigned> number = getOperandNumber(guard))
      accesses.push_back({*number, true, false, std::nullopt});
  const ISA::Binding &binding = op.getBinding();
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands)) {
    std::optional<unsigned> number =
        term.kind == ISA::Term::Kind::Input
            ? getOperandNumber(op->getOperand(term.index))
            : std::nullopt;
    if (!number)
      continue;
    Access access = {*number,
                     operand->spec->registerAccess != ISA::Access::Write,
                     operand->isWritten(), std::nullopt};
    if (operand->spec->has(ISA::Allows::WiderRegister) &&
        !operand->types.empty())
      access.width = ISA::getBitWidth(operand->types.front());
    accesses.push_back(access);
  }
  return accesses;
}

//===----------------------------------------------------------------------===//
// Findings
//===----------------------------------------------------------------------===//

/// The tokens of the op's statement, without its `;`.
static SmallVector<Token> getTokens(Operation *op, StringRef text) {
  SmallVector<Token> tokens;
  Lexer lexer(text.substr(getOffsetInSnippet(op, text)));
  for (Token token = lexer.next();
       !token.is(";") && !token.is(Token::Kind::End); token = lexer.next())
    tokens.push_back(token);
  return tokens;
}

static TextRange getRange(const Token &token, StringRef text) {
  return {static_cast<size_t>(token.text.begin() - text.begin()),
          token.text.size()};
}

TextRange Analysis::findSpelling(Operation *op) const {
  SmallVector<Token> tokens = getTokens(op, expansion->text);
  size_t first = !tokens.front().is("@") ? 0 : tokens[1].is("!") ? 3 : 2;
  size_t last = first;
  while (last + 1 < tokens.size() && tokens[last + 1].is(Token::Kind::DotWord))
    ++last;
  return expansion->getSource(
      getRange(tokens[first].through(tokens[last]), expansion->text));
}

TextRange Analysis::findOperand(Operation *op, unsigned number,
                                bool isLast) const {
  SmallVector<Token> uses = getTokens(op, expansion->text);
  llvm::erase_if(uses, [name = getOperandName(number)](const Token &token) {
    return !token.is(name);
  });
  assert(!uses.empty() && "the instruction names the operand");
  return expansion->getSource(
      getRange(isLast ? uses.back() : uses.front(), expansion->text));
}

bool Analysis::has(Kind kind) const {
  return llvm::any_of(findings, [&](const AsmFinding &finding) {
    return finding.kind == kind;
  });
}

bool Analysis::hasErrors() const {
  return llvm::any_of(findings, std::mem_fn(&AsmFinding::isError));
}

void Analysis::warn(Kind kind, TextRange place, const Twine &message,
                    const Twine &hint) {
  if (!has(kind))
    findings.push_back({kind, message.str(), hint.str(), place});
}

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

/// How to mend a problem, in terms of operands and constraints where possible.
std::string Analysis::getHint(const Snippet::Problem &problem) const {
  StringRef token = problem.place.in(expansion->text).trim("[] ");
  unsigned number = 0;
  if (token.size() < 2 || token.drop_front().getAsInteger(10, number) ||
      number >= operands->all.size())
    return problem.hint;
  if (token.front() == '%')
    return "LLVM writes this operand as '" + getOperandName(number) + "'";
  const Operand &operand = operands->all[number];
  if (token.front() != '$' || operand.kind != Operand::Kind::Register ||
      !problem.hint.empty())
    return problem.hint;
  return ("'" + token + "' is a register, by its constraint '" +
          Twine(operand.letter) +
          "'; check the order of the constraints, and use 'n' for an immediate")
      .str();
}

void Analysis::checkText(const Surroundings &surroundings) {
  for (const Snippet::Problem &problem : snippet.problems) {
    StringRef token = problem.place.in(expansion->text);
    bool isForeign =
        surroundings.declares && !token.empty() && surroundings.declares(token);
    if (!isForeign && !expansion->overlapsGuess(problem.place))
      findings.push_back({problem.isWarning ? Kind::Spelling : Kind::Text,
                          problem.message, getHint(problem),
                          expansion->getSource(problem.place)});
  }
  if (surroundings.sharesBraces || hasErrors())
    return;
  for (TextRange brace : snippet.unclosedBraces)
    findings.push_back({Kind::Text, "this '{' is never closed", "",
                        expansion->getSource(brace)});
  for (TextRange brace : snippet.unopenedBraces)
    findings.push_back({Kind::Text, "this '}' closes nothing", "",
                        expansion->getSource(brace)});
  if (hasErrors())
    return;
  for (TextRange name : snippet.visibleNames)
    if (!expansion->isUnique(name))
      return findings.push_back(
          {Kind::Clash,
           ("'" + name.in(expansion->text) +
            "' is declared outside of braces, so it clashes with itself when "
            "LLVM inlines or unrolls the statement twice")
               .str(),
           "put the text in '{' and '}', or end the name in '${:uid}'",
           expansion->getSource(name)});
}

/// The high bits of a register that holds a narrower integer are undefined on
/// the way in, and lost on the way out.
void Analysis::checkNarrowValues() {
  for (auto op : snippet.function.getBody().getOps<InstructionOpInterface>()) {
    for (const Access &access : getAccesses(op)) {
      const Operand &operand = operands->all[access.operand];
      auto type = dyn_cast_or_null<IntegerType>(operand.value.type);
      // There is no constraint for a register of 8 bits.
      if (!type || (type.getWidth() == 8 && operand.width == 16) ||
          type.getWidth() >= access.width.value_or(operand.width))
        continue;
      findings.push_back(describeMisfit(access.operand, operand));
      findings.back().place = findOperand(op, access.operand, access.reads);
      return;
    }
  }
}

//===----------------------------------------------------------------------===//
// Effects
//===----------------------------------------------------------------------===//

/// NVPTX's alias analysis takes a statement with side effects, or with the
/// clobber, to reach all memory, unless the attributes of the call say less.
AsmEffects Analysis::getDeclaredEffects() const {
  StringRef memory = statement.memory;
  bool isOpaque = statement.hasSideEffects || operands->clobbersMemory;
  AsmEffects declared;
  declared.readsMemory = isOpaque && (memory.empty() || memory == "read");
  declared.writesMemory = isOpaque && memory.empty();
  declared.isVolatile =
      statement.hasSideEffects && (memory.empty() || memory == "inaccessible");
  declared.isConvergent = statement.isConvergent;
  return declared;
}

/// Whether nothing may write what the instruction reads while a kernel runs.
static bool readsConstantMemory(InstructionOpInterface op,
                                const ISA::Variant &variant) {
  using ISA::Opcode;
  return llvm::is_contained({Opcode::LdGlobalNc, Opcode::Ldu, Opcode::Tex,
                             Opcode::Tld4, Opcode::Txq, Opcode::Suq},
                            op.getOpcode()) ||
         llvm::any_of(variant.getOperands(), [](const ISA::Operand &operand) {
           return operand.spec->memoryAccess == ISA::Access::Read &&
                  (operand.space == ISA::StateSpace::Const ||
                   operand.space == ISA::StateSpace::Param);
         });
}

void Analysis::checkEffects() {
  AsmEffects declared = getDeclaredEffects();
  StringRef dropAttribute = statement.memory.empty()
                                ? ""
                                : ", and drop the attribute that limits its "
                                  "memory effects";
  for (auto op : snippet.function.getBody().getOps<InstructionOpInterface>()) {
    // LLVM does not see a branch within the statement, so it is no effect.
    if (isa<BraOp, BrxIdxOp>(*op))
      continue;
    const ISA::Variant &variant = *op.getBinding().variant;
    AsmEffects effects = AsmEffects::of(op, variant);
    effects.readsMemory &= !readsConstantMemory(op, variant);
    needed |= effects;
    hasCarryWriter |= variant.hasEffect(ISA::Effects::WritesCarry);

    std::string name = ("'" + op.getMatch().getSpelling() + "'").str();
    bool lacksMemory = (effects.readsMemory && !declared.readsMemory) ||
                       (effects.writesMemory && !declared.writesMemory);
    if ((effects.isVolatile || effects.writesMemory) && !declared.isVolatile)
      warn(Kind::SideEffects, findSpelling(op),
           name + " has side effects that the statement does not declare, so "
                  "LLVM or MLIR may drop it, merge it with an equal one, or "
                  "hoist it out of a loop",
           "make it volatile ('sideeffect', or 'has_side_effects' in MLIR)" +
               dropAttribute);
    else if (effects.readsMemory && !lacksMemory && !statement.hasSideEffects)
      warn(Kind::SideEffects, findSpelling(op),
           name + " reads memory, but MLIR takes a statement without side "
                  "effects to be pure, and may merge it with an equal one "
                  "across a store",
           "add 'has_side_effects'");
    if (lacksMemory)
      warn(Kind::Memory, findSpelling(op),
           name +
               (variant.hasEffect(ISA::Effects::Ordering) ? " orders"
                : effects.writesMemory                    ? " writes"
                                                          : " reads") +
               " memory without a memory clobber in force, so LLVM may move " +
               (effects.writesMemory ? "loads and stores" : "stores") +
               " across it",
           "make it volatile, with the clobber '~{memory}'" + dropAttribute);
    if (effects.isConvergent && !declared.isConvergent)
      warn(Kind::Convergence, findSpelling(op),
           name + " is run by threads together, but the statement is not "
                  "convergent, so LLVM may copy it into both arms of a branch",
           "add 'convergent' to the call, or 'ptx.convergent' to the op in "
           "MLIR 22");
  }
}

void Analysis::check(const Surroundings &surroundings) {
  if (!expansion)
    return;
  checkText(surroundings);
  if (snippet.countErrors() > 0 || !snippet.unclosedBraces.empty() ||
      !snippet.unopenedBraces.empty())
    return;
  checkNarrowValues();
  understood = !has(Kind::Operand);
  if (!understood)
    return;
  checkEffects();
  checkDataFlow();
}
