//===- AsmStrings.cpp - Assembly as strings -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/InlineAsmToPTX/AsmStrings.h"

#include "../PTXToNVVM/Statement.h"
#include "ValueForm.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Support/DebugStringHelper.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;
using llvm::createStringError;

StringRef AsmFinding::getKindName() const {
  static constexpr StringLiteral names[] = {
      "text",         "operand",          "clash",         "spelling",
      "side-effects", "memory",           "convergence",   "early-clobber",
      "output-read",  "output-unwritten", "input-written", "carry"};
  static_assert(std::size(names) == static_cast<size_t>(Kind::Carry) + 1);
  return names[static_cast<size_t>(kind)];
}

static void loadDialects(MLIRContext *context) {
  context->loadDialect<LLVM::LLVMDialect, PTXDialect>();
}

static llvm::Error toError(StringRef message, StringRef hint) {
  return createStringError(message + (hint.empty() ? "" : "; ") + hint);
}

llvm::Expected<ISA::Platform> inline_asm::parsePlatform(StringRef version,
                                                        StringRef target) {
  ISA::Platform platform;
  platform.version = ISA::Version::parse(version);
  platform.target = ISA::Target::lookup(target);
  ISA::MaybeFault fault =
      version.empty() ? std::nullopt : ISA::checkVersion(version);
  if (!fault && !target.empty())
    fault = ISA::checkTarget(target, platform.version);
  if (fault)
    return toError(fault->message, fault->hint);
  return platform;
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

/// The types that LLVM can bind to a register. MLIR's parser takes each of them
/// without a diagnostic.
static bool isRegisterTypeName(StringRef word) {
  static const llvm::Regex pattern(
      R"(^(i(1|8|16|32|64|128)|bf16|f(16|32|64)|!llvm\.ptr(<[0-9]{1,3}>)?|)"
      R"(vector<[1-9][0-9]?x(i(8|16|32|64)|bf16|f(16|32|64))>)$)");
  return pattern.match(word);
}

static llvm::Expected<SmallVector<AsmInput>> parseInputs(StringRef list,
                                                         MLIRContext *context) {
  SmallVector<AsmInput> inputs;
  if (list.trim().empty())
    return inputs;
  for (StringRef item : llvm::split(list, ',')) {
    auto [name, constant] = item.split('=');
    if (!isRegisterTypeName(name.trim()))
      return createStringError("'" + name.trim() +
                               "' is no type that a register can hold");
    AsmInput &input = inputs.emplace_back();
    input.type = parseType(name.trim(), context);
    input.mayBecomeConstant = true;
    if (!item.contains('='))
      continue;
    int64_t value = 0;
    if (!input.type.isInteger() || constant.trim().getAsInteger(0, value))
      return createStringError("'" + item.trim() + "' is no integer constant");
    input.constant = APInt(64, value).sextOrTrunc(getPlainWidth(input.type));
  }
  return inputs;
}

/// Gives the text with the name of a register for each type, and adds to
/// `types`.
static std::string nameTypes(StringRef text, SmallVectorImpl<Type> &types,
                             MLIRContext *context) {
  static const llvm::Regex words(
      R"(!llvm\.ptr(<[0-9]+>)?|vector<[^>]*>|[[:alnum:]_%$.]+)");
  std::string named;
  for (SmallVector<StringRef> found; words.match(text, &found);) {
    StringRef word = found.front();
    named.append(text.begin(), word.begin());
    text = text.substr(word.end() - text.begin());
    Type type = isRegisterTypeName(word) ? parseType(word, context) : Type();
    if (!type || !isValueType(type)) {
      // A `$` in the request must not be taken for the name of an operand.
      named += word.starts_with("$") ? "_" + word.str() : word.str();
      continue;
    }
    named += getOperandName(types.size());
    types.push_back(type);
  }
  return named + text.str();
}

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

static llvm::Error readTypes(const AsmRequest &request, AsmStatement &statement,
                             MLIRContext *context) {
  if (request.resultTypes) {
    auto results = parseInputs(*request.resultTypes, context);
    if (!results)
      return results.takeError();
    statement.resultTypes = llvm::map_to_vector(
        *results, [](const AsmInput &result) { return result.type; });
  }
  if (request.operandTypes)
    return parseInputs(*request.operandTypes, context)
        .moveInto(statement.inputs);
  return llvm::Error::success();
}

llvm::Expected<std::vector<AsmFinding>> ptx::checkAsm(const AsmRequest &request,
                                                      MLIRContext *context) {
  loadDialects(context);
  if (!llvm::is_contained({"", "none", "read", "inaccessible"}, request.memory))
    return createStringError("the memory effects are 'none', 'read' or "
                             "'inaccessible'; found '" +
                             request.memory + "'");
  AsmStatement statement;
  statement.text = request.text;
  statement.constraints = request.constraints;
  statement.hasSideEffects = request.hasSideEffects;
  statement.isConvergent = request.isConvergent;
  statement.memory = request.memory;
  if (llvm::Error error = parsePlatform(request.version, request.target)
                              .moveInto(statement.platform))
    return std::move(error);
  if (llvm::Error error = readTypes(request, statement, context))
    return std::move(error);
  Analysis analysis(std::move(statement), context);
  analysis.check({});
  return analysis.getFindings();
}

//===----------------------------------------------------------------------===//
// One instruction
//===----------------------------------------------------------------------===//

static llvm::Expected<InstructionOpInterface>
getOnlyInstruction(Snippet &snippet) {
  for (const Snippet::Problem &problem : snippet.problems)
    if (!problem.isWarning)
      return toError(problem.message, problem.hint);
  auto ops = llvm::filter_to_vector(
      llvm::make_pointer_range(snippet.function.getBody().getOps()),
      [](Operation *op) { return !isa<AddressOp, EndOp>(op); });
  auto op = ops.size() == 1 ? dyn_cast<InstructionOpInterface>(ops.front())
                            : InstructionOpInterface();
  if (!op || isa<CallOp, RetOp>(*op) || !snippet.unopenedBraces.empty())
    return createStringError(
        "expected one instruction that is no branch, call or return");
  if (mayHaveEffect(op, ISA::Effects::ReadsCarry | ISA::Effects::WritesCarry))
    return createStringError("a carry cannot pass from one statement to "
                             "another; write the chain as one template");
  return op;
}

/// The operands that the op's results will be: first those that it only writes.
static std::vector<unsigned> findResults(InstructionOpInterface op) {
  std::vector<unsigned> results;
  const ISA::Binding &binding = op.getBinding();
  for (ISA::Access access : {ISA::Access::Write, ISA::Access::Update})
    for (auto [term, operand] :
         llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands))
      if (term.kind == ISA::Term::Kind::Input &&
          operand->spec->registerAccess == access)
        results.push_back(
            cast<BlockArgument>(op->getOperand(term.index)).getArgNumber());
  return results;
}

/// Gives the values their own types in place of their bits, and checks those.
static llvm::Error applyTypes(InstructionOpInterface op, ArrayRef<Type> types,
                              ArrayRef<unsigned> results,
                              const ISA::Platform &platform) {
  Block *block = op->getBlock();
  for (auto [argument, type] : llvm::zip_equal(block->getArguments(), types))
    argument.setType(type);
  for (auto [result, number] : llvm::zip_equal(op->getResults(), results))
    result.setType(types[number]);
  for (auto address : block->getOps<AddressOp>()) {
    if (!address.getBase())
      return createStringError("an address needs a base");
    if (ISA::ValueInfo base = getValueInfo(address.getBase()); base.isPointer)
      address.getResult().setType(
          AddressType::get(op.getContext(), base.space));
  }
  if (ISA::MaybeFault fault = checkOp(op, platform))
    return toError(fault->message, fault->hint);
  return llvm::Error::success();
}

/// The argument that a value is, or is a cast or an address of.
static unsigned getOrigin(Value value) {
  while (Operation *op = value.getDefiningOp())
    value = op->getOperand(0);
  return cast<BlockArgument>(value).getArgNumber();
}

static void describeOp(InstructionOpInterface op, AsmInstruction &described) {
  described.opName = op->getName().getStringRef();
  described.modifiersAttr = debugString(op.getModifiersAttr());
  described.syntaxAttr = debugString(op.getSyntaxAttr());
  for (Value operand : op->getOperands()) {
    auto address = operand.getDefiningOp<AddressOp>();
    described.opOperands.push_back(
        {getOrigin(operand), address ? debugString(address.getType()) : "",
         static_cast<int64_t>(address ? address.getOffset().value_or(0) : 0)});
  }
}

static void describeAssembly(InstructionOpInterface op,
                             AsmInstruction &described) {
  OpBuilder builder(op);
  createStatement(
      builder, {op},
      {[](Value value) { return value; }, [](Type type) { return type; }});
  auto assembly = *op->getBlock()->getOps<LLVM::InlineAsmOp>().begin();
  described.text = assembly.getAsmString();
  described.constraints = assembly.getConstraints();
  described.hasSideEffects = assembly.getHasSideEffects();
  AsmEffects effects = AsmEffects::of(op, *op.getBinding().variant);
  described.isConvergent = effects.isConvergent;
  described.memory = effects.describeMemory();
  for (Value input : assembly.getOperands())
    described.inputs.push_back(getOrigin(input));
}

llvm::Expected<AsmInstruction>
ptx::lowerInstruction(const InstructionRequest &request, MLIRContext *context) {
  loadDialects(context);
  auto [spelling, operands, guard, version, target] = request;
  ISA::Platform platform;
  if (llvm::Error error = parsePlatform(version, target).moveInto(platform))
    return std::move(error);
  if (!llvm::is_contained({"", "i1", "!i1"}, guard))
    return createStringError("a guard is 'i1' or '!i1'; found '" + guard + "'");
  SmallVector<Type> types;
  std::string text =
      spelling.str() + " " + nameTypes(operands, types, context) + ";";
  if (!guard.empty())
    text = "@" + nameTypes(guard, types, context) + " " + text;
  SmallVector<SnippetName> names;
  for (auto [number, type] : llvm::enumerate(types))
    names.push_back(
        {getOperandName(number), getBitsRegister(context, getBitWidth(type))});

  Snippet snippet = parseSnippet(text, names, platform, context);
  llvm::Expected<InstructionOpInterface> op = getOnlyInstruction(snippet);
  if (!op)
    return op.takeError();
  AsmInstruction described;
  described.results = findResults(*op);
  if (llvm::Error error = convertQuietly(snippet))
    return std::move(error);
  if (!(op = getOnlyInstruction(snippet)))
    return op.takeError();
  if (llvm::Error error = applyTypes(*op, types, described.results, platform))
    return std::move(error);
  describeOp(*op, described);
  describeAssembly(*op, described);
  return described;
}
