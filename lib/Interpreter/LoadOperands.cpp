//===- LoadOperands.cpp - Decodes the operands of an instruction ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader.h"

namespace mlir::ptx::interpreter {

using ISA::Term;
using Shape = ISA::OperandSpec::Shape;

//===----------------------------------------------------------------------===//
// Values and addresses
//===----------------------------------------------------------------------===//

RowIndex OperandLoader::compute(Behavior behavior, ArrayRef<RowIndex> sources) {
  RowIndex result = module.addRows();
  Instruction &instruction = function.append(std::move(behavior));
  instruction.rows = {result};
  llvm::append_range(instruction.rows, sources);
  return result;
}

RowIndex OperandLoader::materialize(const Operand &address) {
  if (address.rows.front() == ZeroRow)
    return module.getConstant(address.offset);
  return compute(makeUnary([mask = address.baseMask, offset = address.offset](
                               Word base) { return (base & mask) + offset; }),
                 address.rows);
}

/// The lanes of a vector that a selector picks.
static auto selectLanes(unsigned lanes, ISA::Modifier selector) {
  std::optional<unsigned> lane =
      lanes > 1 ? ISA::getVectorLane(selector) : std::nullopt;
  return lane ? llvm::seq(*lane, *lane + 1) : llvm::seq(0U, lanes);
}

void OperandLoader::loadSpecial(const ISA::SpecialRegister &special,
                                ISA::Modifier selector,
                                SmallVectorImpl<RowIndex> &rows) {
  for (unsigned component : selectLanes(special.lanes, selector)) {
    SpecialReader reader = getSpecialReader(special, component);
    if (!reader)
      module.fail(op.getLoc(),
                  "the interpreter does not have '%" + special.name + "'");
    if (!special.isVolatile) {
      rows.push_back(module.getSpecialRow(special, component, reader));
      continue;
    }
    auto read = [=](Warp &warp, const Instruction &self, unsigned lane) {
      warp.at(self.rows.front(), lane) = reader(warp, lane);
    };
    rows.push_back(compute(makeForEachLane(read), {}));
  }
}

void OperandLoader::loadNamed(Value value, ISA::Modifier selector,
                              SmallVectorImpl<RowIndex> &rows) {
  if (auto type = dyn_cast<RegisterType>(value.getType())) {
    RowIndex first = function.getRegister(value);
    unsigned words = countWords(type.getDataType());
    for (unsigned lane : selectLanes(type.getLanes(), selector))
      for (unsigned word = 0; word < words; ++word)
        rows.push_back(first + lane * words + word);
  } else if (auto sreg = value.getDefiningOp<SregOp>()) {
    if (const ISA::SpecialRegister *special = sreg.getSpecialRegister())
      loadSpecial(*special,
                  ISA::lookupModifier(sreg.getBareName().split('.').second),
                  rows);
    else
      rows.push_back(module.getConstant(ISA::warpSize));
  } else {
    rows.push_back(materialize(function.getAddress(value, op.getLoc())));
  }
}

void OperandLoader::loadValue(unsigned at, DataType type,
                              SmallVectorImpl<RowIndex> &rows) {
  const Term &term = terms[at];
  if (term.kind == Term::Kind::Vector) {
    for (unsigned child : ISA::getChildren(terms, at))
      loadValue(child, type, rows);
    return;
  }
  if (term.kind == Term::Kind::Sink)
    return rows.append(countWords(type), SinkRow);

  if (term.isLiteral()) {
    rows.push_back(module.getConstant(semantics::getLiteralBits(term, type)));
    rows.append(countWords(type) - 1, ZeroRow);
  } else if (term.kind == Term::Kind::SpecialRegister) {
    loadSpecial(term.getSpecialRegister(), term.selector, rows);
  } else if (term.kind == Term::Kind::Element) {
    rows.push_back(materialize(loadAddress(at)));
  } else {
    loadNamed(getInput(at), term.selector, rows);
  }

  if (term.hasOffset)
    rows.back() = materialize({{rows.back()}, ~Word(0), Word(term.value)});
  if (term.prefix == Term::Prefix::Not)
    rows.back() = compute(makeUnary(std::bit_not<Word>()), rows.back());
}

static Word getWidthMask(Value value) {
  unsigned width = ISA::getBitWidth(getValueInfo(value.getType()).type);
  return lowBits(~Word(0), std::min(width, 64U));
}

Operand OperandLoader::loadBase(Value base) {
  if (!llvm::isa<RegisterType>(base.getType()) && !base.getDefiningOp<SregOp>())
    return function.getAddress(base, op.getLoc());
  Operand address;
  loadNamed(base, ISA::Modifier::None, address.rows);
  address.rows.truncate(1);
  address.baseMask = getWidthMask(base);
  return address;
}

/// The address is in the space of the variable that it names, or else generic.
Operand OperandLoader::loadAddress(unsigned at) {
  if (terms[at].kind != Term::Kind::Element) {
    auto bracketed = getInput(at).getDefiningOp<AddressOp>();
    if (!bracketed)
      return loadBase(getInput(at));
    Operand address = bracketed.getBase() ? loadBase(bracketed.getBase())
                                          : Operand{{ZeroRow}};
    address.offset += bracketed.getOffset().value_or(0);
    return address;
  }

  Value array = getInput(at + 1);
  Operand address = loadBase(array);
  Word stride = cast<VariableType>(array.getType()).getElementSize();
  const Term &index = terms[at + 2];
  address.offset += stride * index.value;
  if (index.isLiteral())
    return address;
  Operand scaled = loadBase(getInput(at + 2));
  semantics::IntegerFormat format{unsigned(llvm::popcount(scaled.baseMask)),
                                  true};
  auto add = [=](Row *file, const RowIndex *rows, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      file[rows[0]][lane] =
          file[rows[1]][lane] + stride * format.extend(file[rows[2]][lane]);
    });
  };
  address.rows = {compute(makeCompute({1, 2, add}),
                          {address.rows.front(), scaled.rows.front()})};
  return address;
}

Operand OperandLoader::loadOperand(const ISA::Operand &operand) {
  Operand loaded;
  Shape shape = operand.spec->shape;
  const auto *found = llvm::find(binding.operands, &operand);
  if (found == binding.operands.end() && operand.isWritten())
    loaded.rows = {SinkRow};
  if (found == binding.operands.end() ||
      !(shape == Shape::Address || shape == Shape::Scalar ||
        shape == Shape::Vector))
    return loaded;

  unsigned at = found - binding.operands.begin();
  if (shape == Shape::Address) {
    loaded = loadAddress(at);
    if (operand.space == StateSpace::Generic)
      loaded.offset += getWindowBase(loaded.space);
    loaded.space = operand.space;
    return loaded;
  }

  DataType type = operand.types.front();
  loadValue(at, type, loaded.rows);
  if (terms[at].kind == Term::Kind::Input &&
      llvm::isa<RegisterType>(getInput(at).getType()))
    loaded.baseMask = getWidthMask(getInput(at));
  unsigned length = operand.lengths.empty() ? 1 : operand.lengths.front();
  // The source of a vector `mov` may be `%tid`, which the form takes as a
  // scalar.
  if (loaded.rows.size() != size_t(length) * countWords(type) &&
      op.getOpcode() != Opcode::Mov)
    module.fail(op.getLoc(), "the interpreter cannot take a register of this "
                             "size as operand '" +
                                 operand.spec->name + "'");
  return loaded;
}

std::vector<Operand> OperandLoader::loadOperands() {
  std::vector<Operand> operands;
  for (const ISA::Operand &operand : binding.variant->getOperands()) {
    if (operand.parts.empty())
      operands.push_back(loadOperand(operand));
    for (const ISA::Operand &part : operand.parts)
      operands.push_back(loadOperand(part));
  }
  return operands;
}

RowIndex OperandLoader::loadGuard() {
  return loadBase(op.getGuard()).rows.front();
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

static Place makePlace(ArrayRef<RowIndex> rows, DataType type) {
  Place place;
  place.operand.rows.assign(rows.begin(), rows.end());
  place.wordSize = std::clamp(ISA::getBitWidth(type) / 8, 1U, 8U);
  place.size = place.wordSize * rows.size();
  return place;
}

Place getRegisterPlace(RowIndex first, RegisterType type) {
  RowIndex end = first + type.getLanes() * countWords(type.getDataType());
  return makePlace(llvm::to_vector(llvm::seq(first, end)), type.getDataType());
}

std::vector<Place> OperandLoader::loadPlaces(unsigned list,
                                             ArrayRef<Parameter> parameters) {
  std::vector<Place> places;
  for (unsigned at : ISA::getChildren(terms, list)) {
    // A value is passed as what the callee declares, if that is a scalar.
    DataType type = DataType::B64;
    if (places.size() < parameters.size())
      if (ISA::ValueInfo info = getValueInfo(parameters[places.size()].type);
          !info.isArray)
        type = info.type;

    if (terms[at].kind == Term::Kind::Input) {
      Value value = getInput(at);
      auto variable = dyn_cast<VariableType>(value.getType());
      if (variable && variable.getSpace() == StateSpace::Param) {
        places.push_back({loadBase(value), 0, variable.getSize()});
        continue;
      }
      if (auto reg = dyn_cast<RegisterType>(value.getType()))
        type = reg.getDataType();
    }
    SmallVector<RowIndex> rows;
    loadValue(at, type, rows);
    places.push_back(makePlace(rows, type));
  }
  return places;
}

CallSite OperandLoader::loadCall() {
  CallSite site;
  Operation *declaration = nullptr;
  if (FlatSymbolRefAttr name = cast<CallOp>(*op).getCalleeAttr()) {
    declaration = module.lookup(name.getAttr());
    site.callee = module.getAddress(declaration, op.getLoc());
    module.noteCall(declaration, op.getLoc());
  } else {
    module.noteIndirectCall();
    declaration = getInput(terms.size() - 1).getDefiningOp();
    if (auto targets = dyn_cast_if_present<CallTargetsOp>(declaration);
        targets && !targets.getCallees().empty())
      declaration = module.lookup(
          cast<FlatSymbolRefAttr>(targets.getCallees()[0]).getAttr());
  }
  Signature signature;
  if (declaration)
    signature = Signature::of(declaration).value_or(Signature());

  for (unsigned at : ISA::getOperandTerms(terms)) {
    const ISA::Operand &operand = *binding.operands[at];
    if (operand.spec->shape == Shape::Scalar)
      site.callee = loadOperand(operand);
    else if (operand.spec->shape == Shape::List && operand.isWritten())
      site.results = loadPlaces(at, signature.getResults());
    else if (operand.spec->shape == Shape::List)
      site.arguments = loadPlaces(at, signature.getInputs());
  }
  return site;
}

//===----------------------------------------------------------------------===//
// Text for traces
//===----------------------------------------------------------------------===//

static std::string getName(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    std::optional<Signature> signature =
        Signature::of(argument.getOwner()->getParentOp());
    if (!signature || !argument.getOwner()->isEntryBlock())
      return "_";
    return signature->parameters[argument.getArgNumber()].name.str();
  }
  Operation *op = value.getDefiningOp();
  if (auto address = dyn_cast<AddressOp>(op)) {
    std::string text = address.getBase() ? getName(address.getBase()) : "";
    if (IntegerAttr offset = address.getOffsetAttr())
      text += (text.empty() ? "" : "+") + std::to_string(offset.getInt());
    return "[" + text + "]";
  }
  if (auto symbol = dyn_cast<SymbolOp>(op))
    return symbol.getSymbol().str();
  auto name = op->getAttrOfType<StringAttr>("name");
  std::string text = name ? name.str() : "_";
  if (auto range = dyn_cast<RegOp>(op))
    if (DenseI64ArrayAttr indices = range.getIndicesAttr())
      text += std::to_string(indices[cast<OpResult>(value).getResultNumber()]);
  return text;
}

static StringRef getTargetName(Operation *op) {
  if (auto call = dyn_cast<CallOp>(op))
    return call.getCallee().value_or("_");
  if (auto branch = dyn_cast<BrxIdxOp>(op))
    return branch.getTable().value_or("_");
  auto labels = op->getSuccessor(0)->getOps<LabelOp>();
  return labels.empty() ? "_" : (*labels.begin()).getName();
}

void OperandLoader::describe(Source &source) {
  llvm::raw_string_ostream os(source.text);
  if (Value guard = op.getGuard())
    os << (op.getSyntaxAttr().getGuard() == Guard::IfTrue ? "@" : "@!")
       << getName(guard) << " ";
  os << op.getMatch().getSpelling() << (terms.empty() ? "" : " ");
  ISA::printTerms(os, terms, [&](unsigned at) {
    if (terms[at].kind != Term::Kind::Input) {
      os << getTargetName(op);
      return;
    }
    Value value = getInput(at);
    os << getName(value);
    // A call's results come after its line in the trace.
    bool isWritten = binding.operands[at]->isWritten();
    if (isWritten && op.getOpcode() == Opcode::Call)
      return;
    if (auto address = value.getDefiningOp<AddressOp>();
        address && address.getBase())
      value = address.getBase();
    if (auto type = dyn_cast<RegisterType>(value.getType())) {
      Place place = getRegisterPlace(function.getRegister(value), type);
      for (auto [i, row] : llvm::enumerate(place.operand.rows))
        source.registers.push_back(
            {getName(value) + (place.operand.rows.size() > 1
                                   ? "[" + std::to_string(i) + "]"
                                   : ""),
             row, type.getDataType(), isWritten});
    }
  });
}

} // namespace mlir::ptx::interpreter
