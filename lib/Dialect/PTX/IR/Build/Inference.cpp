//===- Inference.cpp - Finding the usual destinations ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Draft.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::detail;

using ISA::DataType;
using ISA::Term;
using Kind = Term::Kind;
using Shape = ISA::OperandSpec::Shape;

Inference::Inference(MLIRContext *context, const ISA::Match &match,
                     const ISA::Platform &platform)
    : context(context), match(match), platform(platform) {
  assert(!match.getFault() && "some form must take the modifiers");
  this->platform.version.reset();
  this->platform.target = nullptr;
}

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

/// The vector that stands for `count` registers of this type.
static Type getFragmentType(Type part, unsigned count) {
  auto packed = dyn_cast<VectorType>(part);
  return VectorType::get(count * (packed ? packed.getNumElements() : 1),
                         packed ? packed.getElementType() : part);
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
  // Without braces, one result stands for all elements.
  auto isBraces = [](const Node &n) { return n.term.kind == Kind::Vector; };
  unsigned length = 1;
  if (operand.spec->shape == Shape::Vector && llvm::none_of(nodes, isBraces))
    length = choose(operand.lengths, choice);
  for (auto [at, node] : llvm::enumerate(nodes)) {
    if (node.term.kind != Kind::Result || node.type)
      continue;
    if (!operand.types.empty()) {
      node.type = getValueType(context, choose(operand.types, choice));
      if (length > 1)
        node.type = getFragmentType(node.type, length);
    } else if (callee && at > 0 && at <= callee->getResults().size()) {
      Type type = callee->getResults()[at - 1].type;
      node.type = isValueType(type)
                      ? type
                      : getValueType(context, getValueInfo(type).type);
    }
  }
}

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
      draft.nodes.assign(destinations.begin(), destinations.end());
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
