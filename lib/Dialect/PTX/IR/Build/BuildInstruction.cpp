//===- BuildInstruction.cpp - Instructions for PTXBuilder -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Builder.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using ISA::Effects;
using ISA::Term;
using Kind = Term::Kind;
using Node = BuilderOperand::Node;
using Shape = ISA::OperandSpec::Shape;

namespace {
/// All operands of an instruction, as they might be.
struct Draft {
  SmallVector<Node, 8> nodes;
  /// It has no variant unless the operands are valid.
  ISA::Binding binding;

  SmallVector<Term> getTerms() const {
    return llvm::map_to_vector(nodes, [](const Node &n) { return n.term; });
  }
};

/// Finds the destinations, and their types, with which some sources are valid.
struct Inference {
  Draft run(ArrayRef<Node> destinations, ArrayRef<Node> sources) const;

  void appendUsual(const ISA::Operand &operand, unsigned choice,
                   SmallVectorImpl<Node> &nodes) const;
  void assignTypes(const ISA::Operand &operand, unsigned choice,
                   MutableArrayRef<Node> nodes) const;
  void bind(Draft &draft) const;

  MLIRContext *context;
  const ISA::Match &match;
  ISA::Platform platform;
  /// Of a direct call.
  std::optional<Signature> callee;
};
} // namespace

//===----------------------------------------------------------------------===//
// Inference
//===----------------------------------------------------------------------===//

/// One of an operand's alternatives, or the last if it has fewer.
template <typename RangeT>
static auto choose(const RangeT &alternatives, size_t choice) {
  return alternatives[std::min(choice, alternatives.size() - 1)];
}

static size_t countChoices(ArrayRef<ISA::Operand> operands) {
  size_t count = 1;
  for (const ISA::Operand &operand : operands)
    count = std::max({count, operand.types.size(), operand.lengths.size(),
                      countChoices(operand.parts)});
  return count;
}

void Inference::appendUsual(const ISA::Operand &operand, unsigned choice,
                            SmallVectorImpl<Node> &nodes) const {
  const ISA::OperandSpec &spec = *operand.spec;
  auto append = [&](Kind kind, size_t value = 0) {
    nodes.emplace_back().term = Term::get(kind, static_cast<int64_t>(value));
  };
  size_t count = 1;
  if (spec.shape == Shape::Pair) {
    size_t start = nodes.size();
    append(Kind::Pair);
    appendUsual(operand.parts.front(), choice, nodes);
    nodes[start].term.value = static_cast<int64_t>(nodes.size() - start);
    if (operand.parts.back().spec->optional)
      nodes.erase(nodes.begin() + start);
    else
      appendUsual(operand.parts.back(), choice, nodes);
    return;
  }
  if (spec.shape == Shape::List) {
    count = callee ? callee->getResults().size() : 0;
    if (count > 0)
      append(Kind::List, count);
  } else if (spec.optional) {
    count = 0;
  } else if (spec.shape == Shape::Vector) {
    count = choose(operand.lengths, choice);
    if (count > 1 || !spec.has(ISA::Allows::NoBraces))
      append(Kind::Vector, count);
  }
  while (count--)
    append(spec.has(ISA::Allows::OnlySink) ? Kind::Sink : Kind::Result);
}

/// `nodes` is one destination, which may have another shape than `operand`.
void Inference::assignTypes(const ISA::Operand &operand, unsigned choice,
                            MutableArrayRef<Node> nodes) const {
  if (operand.spec->shape == Shape::Pair) {
    size_t last = nodes.front().term.kind == Kind::Pair ? 1 : 0;
    assignTypes(operand.parts.front(), choice, nodes.drop_back(last));
    if (last)
      assignTypes(operand.parts.back(), choice, nodes.take_back());
    return;
  }
  for (auto [at, node] : llvm::enumerate(nodes)) {
    if (node.term.kind != Kind::Result || node.type)
      continue;
    if (!operand.types.empty()) {
      node.type = getValueType(context, choose(operand.types, choice));
    } else if (callee && at > 0 && at <= callee->getResults().size()) {
      Type type = callee->getResults()[at - 1].type;
      node.type = isValueType(type)
                      ? type
                      : getValueType(context, getValueInfo(type).type);
    }
  }
}

/// Checks the draft, and gives its open literals their precision.
void Inference::bind(Draft &draft) const {
  SmallVector<ISA::ValueInfo> inputs, results;
  for (Node &node : draft.nodes) {
    // The check will say what is wrong with a result that fits no operand.
    if (node.term.kind == Kind::Result && !node.type)
      node.type = IntegerType::get(context, 32);
    if (node.term.kind == Kind::Result)
      results.push_back(getValueInfo(node.type));
    else if (node.term.kind == Kind::Input)
      inputs.push_back(getValueInfo(node.value));
  }
  SmallVector<Term> terms = draft.getTerms();
  ISA::numberTerms(terms);
  auto check = [&] {
    return !ISA::check(match, {terms, inputs, results}, platform,
                       &draft.binding);
  };
  if (!check()) {
    for (auto [term, node] : llvm::zip(terms, draft.nodes))
      if (node.isReal)
        term.kind = Kind::Single;
    if (!check())
      return;
  }

  size_t list = 0;
  for (auto [at, node] : llvm::enumerate(draft.nodes)) {
    if (node.term.kind == Kind::List)
      list = at + 1;
    if (!node.isReal)
      continue;
    ArrayRef<DataType> types = draft.binding.operands[at]->types;
    DataType type = types.empty() ? DataType::F64 : types.front();
    if (callee && at - list < callee->getInputs().size())
      type = getValueInfo(callee->getInputs()[at - list].type).type;
    if (ISA::getBitWidth(type) != 32)
      continue;
    APFloat number(llvm::bit_cast<double>(node.term.value));
    bool isInexact = false;
    number.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven,
                   &isInexact);
    node.term.kind = Kind::Single;
    node.term.value =
        static_cast<int64_t>(number.bitcastToAPInt().getZExtValue());
  }
}

Draft Inference::run(ArrayRef<Node> destinations,
                     ArrayRef<Node> sources) const {
  std::optional<Draft> first;
  for (const ISA::Variant &variant : match.getVariants()) {
    ArrayRef<ISA::Operand> written =
        variant.getOperands().take_while([](const ISA::Operand &operand) {
          return operand.spec->registerAccess == ISA::Access::Write;
        });
    for (unsigned choice : llvm::seq(countChoices(written))) {
      Draft draft;
      draft.nodes.assign(destinations);
      if (destinations.empty())
        for (const ISA::Operand &operand : written)
          appendUsual(operand, choice, draft.nodes);
      for (auto [at, operand] :
           llvm::zip(ISA::getOperandTerms(draft.getTerms()), written))
        assignTypes(operand, choice,
                    MutableArrayRef<Node>(draft.nodes)
                        .slice(at, draft.nodes[at].term.getSpan()));
      draft.nodes.append(sources.begin(), sources.end());
      bind(draft);
      if (draft.binding.variant)
        return draft;
      if (!first)
        first = std::move(draft);
    }
  }
  if (!destinations.empty())
    return std::move(*first);
  // With some modifiers, a rule leaves `_` as the only destination.
  Draft discarding;
  discarding.nodes.emplace_back().term = Term::get(Kind::Sink);
  discarding.nodes.append(sources.begin(), sources.end());
  bind(discarding);
  return std::move(discarding.binding.variant ? discarding : *first);
}

//===----------------------------------------------------------------------===//
// Parts
//===----------------------------------------------------------------------===//

/// The spaces of the operands that stand in brackets, in order.
static SmallVector<ISA::StateSpace> getAddressSpaces(const ISA::Match &match) {
  SmallVector<ISA::StateSpace> longest;
  for (const ISA::Variant &variant : match.getVariants()) {
    SmallVector<ISA::StateSpace> spaces;
    for (const ISA::Operand &operand : variant.getOperands())
      if (operand.spec->shape == Shape::Address)
        spaces.push_back(operand.space);
      else if (operand.spec->shape == Shape::Brackets)
        spaces.push_back(operand.parts.front().space);
    llvm::append_range(longest, ArrayRef(spaces).drop_front(
                                    std::min(longest.size(), spaces.size())));
  }
  return longest;
}

/// Turns the addresses among the nodes into `ptx.address` ops.
static void createAddresses(OpBuilder &builder, Location loc,
                            const ISA::Match &match,
                            MutableArrayRef<Node> nodes,
                            SmallVectorImpl<Operation *> &created) {
  SmallVector<ISA::StateSpace> spaces = getAddressSpaces(match);
  size_t count = 0;
  for (Node &node : nodes) {
    Term &term = node.term;
    ISA::ValueInfo base =
        node.value ? getValueInfo(node.value) : ISA::ValueInfo();
    count += node.isAddress || base.isAddress || term.kind == Kind::Brackets ||
             term.kind == Kind::Element;
    if (!node.isAddress)
      continue;
    ISA::StateSpace space =
        count <= spaces.size() ? spaces[count - 1] : ISA::StateSpace::Generic;
    if (base.isPointer || base.kind == ISA::ValueInfo::Kind::Variable)
      space = base.space;
    created.push_back(AddressOp::create(
        builder, loc, AddressType::get(loc.getContext(), space), node.value,
        term.hasOffset || !node.value ? builder.getI64IntegerAttr(term.value)
                                      : nullptr));
    node.value = created.back()->getResult(0);
    term.kind = Kind::Input;
    term.hasOffset = false;
    term.value = 0;
  }
}

/// The register that stands for a value of this type. Only floating-point
/// registers keep their type, so that they fit the same operands as the value.
static RegisterType getRegisterType(Type type) {
  DataType found = getValueInfo(type).type;
  if (found != DataType::F32 && found != DataType::F64 &&
      found != DataType::Pred)
    found = ISA::findDataType(ISA::TypeKind::Bits, ISA::getBitWidth(found));
  return RegisterType::get(type.getContext(), found, 1);
}

/// Adds the terms, and the results that follow from the form.
static void addOperands(InstructionParts &parts, const Draft &draft) {
  for (const Node &node : draft.nodes) {
    parts.add(node.term);
    if (node.term.kind == Kind::Input)
      parts.inputs.push_back(node.value);
    else if (node.term.kind == Kind::Result)
      parts.resultTypes.push_back(node.type);
  }
  const ISA::Variant *variant = draft.binding.variant;
  if (!variant)
    return;
  bool hasDestination = !parts.resultTypes.empty();
  for (auto [node, operand] : llvm::zip(draft.nodes, draft.binding.operands))
    if (node.value && operand->isWritten() &&
        (isValueType(node.value.getType()) ||
         isFragmentType(node.value.getType())))
      parts.resultTypes.push_back(node.value.getType());
  if (variant->hasEffect(Effects::AwaitsResults | Effects::FencesRegisters))
    llvm::append_range(parts.resultTypes, TypeRange(parts.implicit));
  if (hasDestination && variant->hasEffect(Effects::WritesCarry))
    parts.resultTypes.push_back(IntegerType::get(parts.name.getContext(), 1));
}

//===----------------------------------------------------------------------===//
// InstructionBuilder
//===----------------------------------------------------------------------===//

InstructionBuilder &InstructionBuilder::when(Value condition) {
  guard = Guard::IfTrue;
  predicate = condition;
  return *this;
}

InstructionBuilder &InstructionBuilder::unless(Value condition) {
  guard = Guard::IfFalse;
  predicate = condition;
  return *this;
}

InstructionBuilder &InstructionBuilder::otherwise(ValueRange values) {
  llvm::append_range(oldValues, values);
  return *this;
}

InstructionBuilder &InstructionBuilder::with(ValueRange values) {
  llvm::append_range(implicit, values);
  return *this;
}

/// Checks what the verifier takes for granted.
LogicalResult InstructionBuilder::checkOperands(const BuilderOperand &sources) {
  BuilderOperand all = destinations;
  all.append(sources);
  auto values = llvm::to_vector(implicit);
  values.append(oldValues);
  if (guard != Guard::None)
    values.push_back(predicate);
  SmallVector<Term> terms;
  for (const Node &node : all.nodes) {
    if (node.term.kind == Kind::Input)
      values.push_back(node.value);
    if (node.isAddress && terms.size() < destinations.nodes.size())
      return builder.fail("an address is a source, even that of a store");
    if (node.type && !isValueType(node.type) &&
        (builder.registerForm || !isFragmentType(node.type)))
      return builder.fail("a result must have a type of values, such as i32");
    // An address takes its offset with it, and may then have a selector.
    Term &term = terms.emplace_back(node.term);
    term.hasOffset &= !node.isAddress;
  }
  if (failed(builder.checkVisible(values)))
    return failure();
  for (const auto &[label, arguments] : all.successors)
    if (failed(builder.checkBranch(label, arguments)))
      return failure();
  if (!all.problem.empty())
    return builder.fail(all.problem);
  if (ISA::MaybeFault fault = ISA::checkStructure(terms))
    return builder.fail(fault->message);
  if (llvm::any_of(sources.nodes, [](const Node &node) {
        return node.term.kind == Kind::Result;
      }))
    return builder.fail("a result cannot be a source");
  if (!oldValues.empty() && guard == Guard::None)
    return builder.fail("values for a failing guard need a guard");
  return success();
}

Built InstructionBuilder::create(ArrayRef<BuilderOperand> sources) {
  BuilderOperand all;
  for (const BuilderOperand &source : sources)
    all.append(source);
  if (failed(checkOperands(all)))
    return {};

  const ISA::Instruction *instruction = ISA::Instruction::resolve(chain.str());
  ISA::MaybeFault fault;
  if (!instruction) {
    fault = ISA::explainUnknownInstruction(chain.str());
  } else if (auto modifiers = ModifiersAttr::getChecked(
                 [&] { return builder.emitError(); }, builder.getContext(),
                 StringRef(instruction->getChain(chain.str())))) {
    const ISA::Match &match = modifiers.match(instruction->opcode);
    if (!(fault = match.getFault()))
      return create(match, all);
  }
  if (fault)
    (void)builder.fail(fault->message + (fault->hint.empty() ? "" : "; ") +
                       fault->hint);
  builder.hasFailed = true;
  return {};
}

Built InstructionBuilder::create(const ISA::Match &match,
                                 const BuilderOperand &sources) {
  InstructionParts parts(builder.getContext(), chain.str());
  Block *block = builder.getInsertionBlock();
  Operation *parent = block->getParentOp();
  bool isTerminator = parts.name.hasTrait<OpTrait::IsTerminator>();
  if (isa<ptx::ModuleOp>(parent) ||
      (isTerminator && !isa<KernelOp, FuncOp>(parent))) {
    // After a function was refused, its instructions arrive here.
    if (!builder.hasFailed)
      (void)builder.fail("'" + chain.str() +
                         "' needs a 'ptx.kernel' or 'ptx.func' to stand in");
    return {};
  }

  if (builder.getInsertionPoint() == block->end() &&
      block->mightHaveTerminator()) {
    (void)builder.fail("the block has ended; place a label first");
    return {};
  }

  OpBuilder quiet = builder.getQuietBuilder();
  SmallVector<Operation *> helpers;
  auto nodes = llvm::to_vector(sources.nodes);
  createAddresses(quiet, builder.getLoc(), match, nodes, helpers);

  // The verifier says what the platform lacks.
  Inference inference{builder.getContext(), match, getPlatform(parent), {}};
  inference.platform.version.reset();
  inference.platform.target = nullptr;
  inference.platform.inKernel = !isa<FuncOp>(parent);
  if (sources.callee) {
    inference.callee = Signature::of(
        SymbolTable::lookupNearestSymbolFrom(parent, sources.callee));
    parts.attributes.set("callee", sources.callee);
  }
  Draft draft = inference.run(destinations.nodes, nodes);

  ArrayRef<Value> old = oldValues;
  for (Node &node : draft.nodes) {
    if (node.term.kind != Kind::Result)
      continue;
    if (!old.empty()) {
      node.type = old.consume_front().getType();
    } else if (builder.registerForm) {
      helpers.push_back(builder.createTemporary(getRegisterType(node.type)));
      node.term.kind = Kind::Input;
      node.value = helpers.back()->getResult(0);
    }
  }

  parts.guard = guard;
  parts.predicate = predicate;
  parts.oldValues = oldValues;
  parts.implicit.assign(implicit);
  addOperands(parts, draft);
  Block *next = nullptr;
  if (isTerminator) {
    parts.successors = sources.successors;
    next = &block->getParent()->emplaceBlock();
    if (guard != Guard::None)
      parts.successors.emplace_back().first = next;
  }

  InstructionOpInterface op = parts.create(quiet, builder.getLoc());
  SymbolTableCollection tables;
  if (!llvm::all_of(helpers,
                    [](Operation *one) { return succeeded(verifyOp(one)); }) ||
      failed(verifyOp(op)) ||
      (isa<CallOp>(*op) && failed(detail::verifySymbolUses(op, tables)))) {
    op->erase();
    for (Operation *helper : helpers)
      helper->erase();
    if (next)
      next->erase();
    builder.hasFailed = true;
    return {};
  }

  if (OpBuilder::Listener *listener = builder.getListener()) {
    helpers.push_back(op);
    for (Operation *created : helpers)
      listener->notifyOperationInserted(created, /*previous=*/{});
  }
  if (next && guard == Guard::None && !op->getNextNode()) {
    // The body ends here, unless a label follows.
    next->erase();
  } else if (next) {
    builder.continueIn(next);
    builder.unreachable = guard == Guard::None ? next : nullptr;
  }

  SmallVector<Value> values(op->getResults());
  if (values.empty())
    for (auto [node, operand] : llvm::zip(draft.nodes, draft.binding.operands))
      if (node.value && operand->isWritten())
        values.push_back(node.value);
  return {op, values};
}
