//===- Operands.cpp - Operands to and from Python's tuples ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using ISA::Term;
using Kind = Term::Kind;

static constexpr std::pair<const char *, Kind> termNames[] = {
    {"sink", Kind::Sink},         {"integer", Kind::Integer},
    {"f32", Kind::Single},        {"f64", Kind::Double},
    {"vector", Kind::Vector},     {"vector", Kind::List},
    {"brackets", Kind::Brackets}, {"pair", Kind::Pair},
    {"element", Kind::Element}};

//===----------------------------------------------------------------------===//
// From Python
//===----------------------------------------------------------------------===//

OperandReader::~OperandReader() {
  for (Operation *symbol : symbols)
    if (symbol->use_empty())
      symbol->erase();
}

std::vector<BuilderOperand> OperandReader::readParts(const nb::tuple &tree,
                                                     size_t first) {
  llvm::SaveAndRestore inside(expectsCallee, false);
  std::vector<BuilderOperand> parts;
  for (size_t index = first; index < tree.size(); ++index)
    parts.push_back(read(nb::cast<nb::tuple>(tree[index])));
  return parts;
}

BuilderOperand OperandReader::readSymbol(const nb::tuple &tree) {
  access.checkSame(nb::cast<StateRef>(tree[1]));
  Operation *symbol = access.lookup(nb::cast<std::string>(tree[2]));
  if (isCall && expectsCallee && isa<KernelOp>(symbol))
    access.fail(builder.getLoc(), "'call' needs a device function; found the "
                                  "kernel '" +
                                      nb::cast<std::string>(tree[2]) + "'");
  if (isCall && expectsCallee && isa<FuncOp>(symbol))
    return PTXBuilder::callee(cast<FuncOp>(symbol));
  Value value = access.checked(builder.symbol(symbol));
  symbols.push_back(value.getDefiningOp());
  return value;
}

BuilderOperand OperandReader::read(const nb::tuple &tree) {
  auto kind = nb::cast<std::string>(tree[0]);
  auto text = [&](size_t index) { return nb::cast<std::string>(tree[index]); };
  auto inner = [&] {
    llvm::SaveAndRestore inside(expectsCallee, false);
    return read(nb::cast<nb::tuple>(tree[1]));
  };

  if (kind == "value") {
    Value value = access.get(nb::cast<ValueHandle>(tree[1]));
    if (isPattern && isValueType(value.getType()))
      return value.getType();
    return value;
  }
  if (kind == "like") {
    llvm::SaveAndRestore pattern(isPattern, true);
    return inner();
  }
  if (kind == "symbol")
    return readSymbol(tree);
  if (kind == "real")
    return nb::cast<double>(tree[1]);
  if (kind == "result")
    return getValueType(builder.getContext(),
                        getDataType(access, builder.getLoc(), text(1)));
  if (kind == "special")
    return PTXBuilder::special(text(1));
  if (kind == "address")
    return PTXBuilder::address(inner(),
                               nb::cast<std::optional<int64_t>>(tree[2]));
  if (kind == "not")
    return PTXBuilder::inverted(inner());
  if (kind == "minus")
    return PTXBuilder::negated(inner());
  if (kind == "plus")
    return PTXBuilder::plus(inner(), nb::cast<int64_t>(tree[2]));
  if (kind == "select")
    return PTXBuilder::select(inner(), text(2));
  if (kind == "label") {
    SmallVector<Value> passed;
    for (size_t index = 2; index < tree.size(); ++index)
      passed.push_back(access.get(nb::cast<ValueHandle>(tree[index])));
    return {access.get(nb::cast<BlockHandle>(tree[1])), passed};
  }
  if (kind == "targets") {
    table = text(1);
    return PTXBuilder::targets(readParts(tree, /*first=*/2));
  }

  const auto *found = llvm::find_if(
      termNames, [&](const auto &entry) { return kind == entry.first; });
  if (found == std::end(termNames))
    access.fail(builder.getLoc(), "'" + kind + "' cannot stand here");
  Term term = Term::get(found->second);
  if (term.isLiteral())
    term.value = nb::cast<int64_t>(tree[1]);
  if (!term.isGroup())
    return term;
  std::vector<BuilderOperand> parts = readParts(tree);
  if (term.kind == Kind::Vector)
    return isCall ? PTXBuilder::list(parts) : PTXBuilder::vector(parts);
  if (term.kind == Kind::Brackets)
    return PTXBuilder::brackets(parts);
  if (parts.size() != 2)
    access.fail(builder.getLoc(), "'" + kind + "' needs two operands");
  return term.kind == Kind::Pair ? PTXBuilder::pair(parts[0], parts[1])
                                 : PTXBuilder::element(parts[0], parts[1]);
}

//===----------------------------------------------------------------------===//
// To Python
//===----------------------------------------------------------------------===//

static nb::tuple describeSymbol(Access &access, Operation *user,
                                StringRef name) {
  return nb::make_tuple("symbol", access.track(user).state, name.str());
}

nb::tuple python::describeValue(Access &access, Value value) {
  if (auto symbol = value.getDefiningOp<SymbolOp>())
    return describeSymbol(access, symbol, symbol.getSymbol());
  auto address = value.getDefiningOp<AddressOp>();
  if (!address)
    return nb::make_tuple("value", access.track(value));
  std::optional<int64_t> offset = address.getOffset();
  if (!address.getBase())
    return nb::make_tuple("address", nb::make_tuple("integer", offset),
                          nb::none());
  return nb::make_tuple("address", describeValue(access, address.getBase()),
                        offset);
}

static nb::tuple describeLabels(Access &access, Operation *op) {
  nb::list labels;
  for (auto [block, passed] :
       llvm::zip(getTakenSuccessors(op), getAllSuccessorOperands(op))) {
    nb::list label;
    label.append("label");
    label.append(access.track(block));
    for (Value value : passed)
      label.append(access.track(value));
    labels.append(nb::tuple(label));
  }
  auto branch = dyn_cast<BrxIdxOp>(op);
  if (!branch)
    return nb::cast<nb::tuple>(labels[0]);
  labels.insert(0, "targets");
  labels.insert(1, branch.getTable().value_or("").str());
  return nb::tuple(labels);
}

/// The term without its prefix, selector and offset.
static nb::tuple describeBare(Access &access, InstructionOpInterface op,
                              unsigned at) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  const Term &term = terms[at];
  switch (term.kind) {
  case Kind::Input:
    return describeValue(access, op->getOperand(term.index));
  case Kind::Result:
    return describeValue(access, op->getResult(term.index));
  case Kind::SpecialRegister:
    return nb::make_tuple("special", term.getSpecialRegister().name.str());
  case Kind::Callee:
    return describeSymbol(access, op,
                          cast<CallOp>(*op).getCalleeAttr().getValue());
  case Kind::Label:
    return describeLabels(access, op);
  default:
    break;
  }
  nb::list parts;
  parts.append(llvm::find_if(termNames, [&](const auto &entry) {
                 return entry.second == term.kind;
               })->first);
  if (term.isLiteral())
    parts.append(term.value);
  if (term.isGroup())
    for (unsigned child : ISA::getChildren(terms, at))
      parts.append(describeOperand(access, op, child));
  return nb::tuple(parts);
}

nb::tuple python::describeOperand(Access &access, InstructionOpInterface op,
                                  unsigned at) {
  const Term &term = op.getSyntaxAttr().getTerms()[at];
  nb::tuple tree = describeBare(access, op, at);
  if (term.selector != ISA::Modifier::None)
    tree = nb::make_tuple("select", tree, ISA::getName(term.selector).str());
  if (term.hasOffset)
    tree = nb::make_tuple("plus", tree, term.value);
  if (term.prefix != Term::Prefix::None)
    tree = nb::make_tuple(term.prefix == Term::Prefix::Not ? "not" : "minus",
                          tree);
  return tree;
}
