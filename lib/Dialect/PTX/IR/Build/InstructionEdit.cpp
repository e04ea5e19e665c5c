//===- InstructionEdit.cpp - Checked changes to an instruction ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/InstructionEdit.h"

#include "Draft.h"
#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::detail;

using ISA::Term;
using Kind = Term::Kind;

InstructionEdit::InstructionEdit(InstructionOpInterface op) : op(op) {
  respell(op.getMatch().getSpelling());
  if (!op.findBinding())
    fail("'" + getSpelling() + "' is not valid before the change");
}

InstructionEdit &InstructionEdit::fail(const Twine &message) {
  if (!fault)
    fault.emplace(message);
  return *this;
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

void InstructionEdit::checkGiven(const BuilderOperand &operand) {
  if (!operand.problem.empty())
    fail(operand.problem);
  for (const Node &node : operand.nodes) {
    Kind kind = node.term.kind;
    if (kind == Kind::Input && !node.value)
      fail("an operand is null");
    else if (kind == Kind::Result || kind == Kind::Label ||
             kind == Kind::Callee)
      fail("an edit cannot set a result, a label or a callee");
  }
}

InstructionEdit &InstructionEdit::set(const InstructionOperand &which,
                                      BuilderOperand operand) {
  if (!which || which.getOwner() != op)
    return fail("'" + getSpelling() + "' has no such operand");
  checkGiven(operand);
  replaced.insert_or_assign(which.getTermIndex(), std::move(operand));
  return *this;
}

InstructionEdit &InstructionEdit::set(ISA::OperandName name,
                                      BuilderOperand operand) {
  if (InstructionOperand which = op.getNamedOperand(name))
    return set(which, std::move(operand));
  checkGiven(operand);
  llvm::erase_if(added, [&](const auto &entry) { return entry.first == name; });
  added.emplace_back(name, std::move(operand));
  return *this;
}

InstructionEdit &InstructionEdit::remove(const InstructionOperand &which) {
  return set(which, BuilderOperand());
}

InstructionEdit &
InstructionEdit::setSources(ArrayRef<BuilderOperand> operands) {
  sources = BuilderOperand();
  for (const BuilderOperand &operand : operands)
    sources->append(operand);
  checkGiven(*sources);
  return *this;
}

/// Appends the op's term at `index` with all that it holds, as changed.
void InstructionEdit::appendTerm(unsigned index, Nodes &nodes) const {
  if (auto found = replaced.find(index); found != replaced.end())
    return nodes.append(found->second.nodes);
  ArrayRef<Term> terms = InstructionOpInterface(op).getSyntaxAttr().getTerms();
  const Term &term = terms[index];
  size_t start = nodes.size();
  Node &node = nodes.emplace_back();
  node.term = term;
  if (term.kind == Kind::Input)
    node.value = op->getOperand(term.index);
  if (term.kind == Kind::Result)
    node.type = op->getResult(term.index).getType();
  if (!term.isGroup())
    return;
  for (unsigned child : ISA::getChildren(terms, index))
    appendTerm(child, nodes);
  nodes[start].term.value = static_cast<int64_t>(nodes.size() - start - 1);
}

/// The names of the operands that follow `name`, in the first form that has it.
static std::optional<SmallVector<StringRef>>
getLaterNames(const ISA::Match &match, StringRef name) {
  for (const ISA::Variant &variant : match.getVariants()) {
    auto names = llvm::map_to_vector(
        variant.getOperands(),
        [](const ISA::Operand &row) -> StringRef { return row.spec->name; });
    if (auto *found = llvm::find(names, name); found != names.end())
      return SmallVector<StringRef>(std::next(found), names.end());
  }
  return std::nullopt;
}

ISA::MaybeFault InstructionEdit::appendOperands(const ISA::Match &match,
                                                Nodes &nodes) const {
  InstructionOpInterface old = op;
  for (const InstructionOperand &destination : old.getDestinations())
    appendTerm(destination.getTermIndex(), nodes);

  SmallVector<std::pair<StringRef, SmallVector<Node, 1>>> named;
  if (sources)
    named.emplace_back("", sources->nodes);
  else
    for (const InstructionOperand &source : old.getSources()) {
      named.emplace_back().first = source.getName();
      appendTerm(source.getTermIndex(), named.back().second);
    }
  for (const auto &[enumerator, operand] : added) {
    StringRef name = ISA::getName(enumerator);
    std::optional<SmallVector<StringRef>> later = getLaterNames(match, name);
    if (!later)
      return ISA::Fault("'" + match.getSpelling() + "' has no operand '" +
                        name + "'");
    auto isLater = [&](const auto &other) {
      return llvm::is_contained(*later, other.first);
    };
    named.insert(llvm::find_if(named, isLater), {name, operand.nodes});
  }
  for (const auto &source : named)
    nodes.append(source.second);
  return checkStructure(nodes);
}

//===----------------------------------------------------------------------===//
// Making the copy
//===----------------------------------------------------------------------===//

/// Whether the op has successors or a callee, which no other op can take over.
static bool passesControl(OperationName name) {
  return name.hasTrait<OpTrait::IsTerminator>() ||
         name.getTypeID() == TypeID::get<CallOp>();
}

static ISA::MaybeFault checkCreated(ArrayRef<Operation *> created) {
  Operation *instruction = created.back();
  ISA::Platform platform = getPlatform(instruction);
  for (Operation *op : created)
    if (ISA::MaybeFault fault = checkOp(op, platform))
      return fault;
  if (!isa<CallOp>(instruction))
    return std::nullopt;
  auto lookup = [&](StringAttr name) {
    return SymbolTable::lookupNearestSymbolFrom(instruction, name);
  };
  return checkSymbolUses(instruction, lookup, platform);
}

ISA::MaybeFault
InstructionEdit::build(OpBuilder &builder,
                       SmallVectorImpl<Operation *> &created) const {
  if (fault)
    return fault;
  std::string spelling = getSpelling();
  const ISA::Instruction *instruction = ISA::Instruction::resolve(spelling);
  if (!instruction)
    return ISA::explainUnknownInstruction(spelling);
  // ModifiersAttr would cache the match, but the chain may be too wrong for it.
  ISA::Match match(*instruction, instruction->getChain(spelling));
  if (match.getFault())
    return match.getFault();

  InstructionParts parts(op), respelled(op->getContext(), spelling);
  if (parts.name != respelled.name &&
      (passesControl(parts.name) || passesControl(respelled.name)))
    return ISA::Fault("an edit cannot make or unmake a branch or call");
  parts.name = respelled.name;
  parts.opcode = respelled.opcode;
  parts.modifiers = respelled.modifiers;

  Draft draft;
  if (ISA::MaybeFault problem = appendOperands(match, draft.nodes))
    return problem;
  OpBuilder quiet(builder.getInsertionBlock(), builder.getInsertionPoint());
  createAddresses(quiet, op->getLoc(), match, draft.nodes, created);
  Inference inference(op->getContext(), match, getPlatform(op));
  if (auto call = dyn_cast<CallOp>(*op); call && call.getCallee())
    if (Operation *callee =
            SymbolTable::lookupNearestSymbolFrom(op, call.getCalleeAttr()))
      inference.callee = Signature::of(callee);
  inference.bind(draft);

  parts.terms.clear();
  parts.inputs.clear();
  draft.addOperandsTo(parts);
  created.push_back(parts.create(quiet, op->getLoc()));
  return checkCreated(created);
}

static void eraseAll(ArrayRef<Operation *> created) {
  for (Operation *op : llvm::reverse(created))
    op->erase();
}

ISA::MaybeFault InstructionEdit::check() const {
  OpBuilder builder(op);
  SmallVector<Operation *> created;
  ISA::MaybeFault problem = build(builder, created);
  eraseAll(created);
  return problem;
}

InstructionOpInterface InstructionEdit::create(OpBuilder &builder) const {
  assert(builder.getInsertionBlock() && "the builder has no insertion point");
  SmallVector<Operation *> created;
  if (build(builder, created)) {
    eraseAll(created);
    return nullptr;
  }
  for (Operation *one : created)
    notifyCreated(builder, one);
  return cast<InstructionOpInterface>(created.back());
}

FailureOr<InstructionOpInterface>
InstructionEdit::apply(RewriterBase &rewriter) const {
  OpBuilder builder(op, rewriter.getListener());
  InstructionOpInterface copy = create(builder);
  if (!copy)
    return rewriter.notifyMatchFailure(
        op, [&](Diagnostic &reason) { reason << describe(*check()); });
  rewriter.replaceOp(op, copy);
  return copy;
}
