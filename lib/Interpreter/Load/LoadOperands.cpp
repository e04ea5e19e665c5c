//===- LoadOperands.cpp - Decodes the operands of an instruction ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/Loader.h"

namespace mlir::ptx::interpreter {

using ISA::Term;
using Shape = ISA::OperandSpec::Shape;

//===----------------------------------------------------------------------===//
// Values and addresses
//===----------------------------------------------------------------------===//

Register OperandLoader::compute(Behavior behavior, ArrayRef<Register> sources,
                                RowKind kind) {
  Operand result{{function.addRegister(kind)}};
  result.isWritten = true;
  function.append(std::move(behavior)).operands = {
      result, {SmallVector<Register, 2>(sources)}};
  return result.registers.front();
}

Register OperandLoader::materialize(const Operand &address, RowKind kind) {
  if (std::optional<Register> fixed = kernel.getFixedAddress(address, kind))
    return *fixed;
  return compute(makeUnary([mask = address.baseMask, offset = address.offset](
                               Word base) { return (base & mask) + offset; }),
                 address.registers, kind);
}

/// The lanes of a vector that a selector picks.
static auto selectLanes(unsigned lanes, ISA::Modifier selector) {
  std::optional<unsigned> lane =
      lanes > 1 ? ISA::getVectorLane(selector) : std::nullopt;
  return lane ? llvm::seq(*lane, *lane + 1) : llvm::seq(0U, lanes);
}

void OperandLoader::loadSpecial(const ISA::SpecialRegister &special,
                                ISA::Modifier selector, Registers &loaded) {
  for (unsigned component : selectLanes(special.lanes, selector)) {
    SpecialReader reader = getSpecialReader(special, component);
    if (!reader)
      kernel.fail(op.getLoc(),
                  "the interpreter does not have '%" + special.name + "'");
    if (!special.isVolatile) {
      loaded.push_back(kernel.getSpecialRegister(special, component, reader));
      continue;
    }
    auto read = [=](Warp &warp, const Instruction &self, LaneMask lanes) {
      warp.registers.fill(self.operands[0].registers.front(),
                          reader.read(warp, 0), lanes);
    };
    kernel.program.showsOrder |= reader.showsOrder;
    loaded.push_back(compute(makeEffect(read), {}, getRowKind(special.type)));
  }
}

void OperandLoader::loadNamed(Value value, ISA::Modifier selector,
                              RowKind addressKind, Registers &loaded) {
  // The handle of `txq [t]` is written as an address is.
  if (auto bracketed = value.getDefiningOp<AddressOp>();
      bracketed && bracketed.getBase() && !bracketed.getOffset())
    value = bracketed.getBase();
  if (auto type = dyn_cast<RegisterType>(value.getType())) {
    SmallVector<Register, 2> all = function.getRegisters(value);
    size_t words = countWords(type.getDataType());
    for (unsigned lane : selectLanes(type.getLanes(), selector))
      llvm::append_range(loaded, ArrayRef(all).slice(lane * words, words));
  } else if (auto sreg = value.getDefiningOp<SregOp>()) {
    if (const ISA::SpecialRegister *special = sreg.getSpecialRegister())
      loadSpecial(*special,
                  ISA::lookupModifier(sreg.getBareName().split('.').second),
                  loaded);
    else
      loaded.push_back(kernel.getConstant(ISA::warpSize, addressKind));
  } else {
    loaded.push_back(
        materialize(function.getAddress(value, op.getLoc()), addressKind));
  }
}

void OperandLoader::loadValue(unsigned at, DataType type, Registers &loaded) {
  const Term &term = terms[at];
  RowKind kind = getRowKind(type);
  if (term.kind == Term::Kind::Vector) {
    for (unsigned child : ISA::getChildren(terms, at))
      loadValue(child, type, loaded);
    return;
  }
  if (term.kind == Term::Kind::Sink)
    return loaded.append(countWords(type), Register::getSink(kind));

  if (term.isLiteral()) {
    loaded.push_back(
        kernel.getConstant(semantics::getLiteralBits(term, type), kind));
    loaded.append(countWords(type) - 1, Register::getZero(kind));
  } else if (term.kind == Term::Kind::SpecialRegister) {
    loadSpecial(term.getSpecialRegister(), term.selector, loaded);
  } else if (term.kind == Term::Kind::Element) {
    loaded.push_back(materialize(loadAddress(at), kind));
  } else if (term.hasOffset &&
             llvm::isa<VariableType>(getInput(at).getType())) {
    Operand address = function.getAddress(getInput(at), op.getLoc());
    address.offset += term.value;
    return loaded.push_back(materialize(address, kind));
  } else {
    loadNamed(getInput(at), term.selector, kind, loaded);
  }

  if (term.hasOffset)
    loaded.back() =
        materialize({{loaded.back()}, ~Word(0), Word(term.value)}, kind);
  if (term.prefix == Term::Prefix::Not)
    loaded.back() =
        compute(makeComplement(), loaded.back(), RowKind::Predicate);
}

static Word getWidthMask(Value value) {
  unsigned width = ISA::getBitWidth(getValueInfo(value.getType()).type);
  return lowBits(~Word(0), std::min(width, 64U));
}

Operand OperandLoader::loadBase(Value base) {
  if (!llvm::isa<RegisterType>(base.getType()) && !base.getDefiningOp<SregOp>())
    return function.getAddress(base, op.getLoc());
  Operand address;
  loadNamed(base, ISA::Modifier::None, RowKind::Wide, address.registers);
  address.registers.truncate(1);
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
                                          : Operand{{Register::getZero()}};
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
  auto add = [=](Warp &warp, const Instruction &self, LaneMask lanes) {
    ArrayRef<Register> sources = self.operands[1].registers;
    forEachLane(lanes, [&](unsigned lane) {
      warp.set(self.operands[0], lane,
               warp.registers.get(sources[0], lane) +
                   stride *
                       format.extend(warp.registers.get(sources[1], lane)));
    });
  };
  address.registers = {compute(
      makeCompute(add), {address.registers.front(), scaled.registers.front()},
      RowKind::Wide)};
  return address;
}

Operand OperandLoader::loadOperand(const ISA::Operand &operand) {
  Operand loaded;
  Shape shape = operand.spec->shape;
  const auto *found = llvm::find(binding.operands, &operand);
  if (found == binding.operands.end() && operand.isWritten())
    loaded.registers = {Register::getSink(getRowKind(operand.types.front()))};
  loaded.isWritten = operand.isWritten();
  if (found == binding.operands.end() ||
      !(shape == Shape::Address || shape == Shape::Scalar ||
        shape == Shape::Vector))
    return loaded;

  unsigned at = found - binding.operands.begin();
  if (shape == Shape::Address) {
    loaded = loadAddress(at);
    if (operand.space == StateSpace::Generic)
      loaded.offset += kernel.program.addressMap.getWindowBase(loaded.space);
    loaded.isAddress = true;
    loaded.space = operand.space;
    return loaded;
  }

  DataType type = operand.types.front();
  loadValue(at, type, loaded.registers);
  if (terms[at].kind == Term::Kind::Input &&
      llvm::isa<RegisterType>(getInput(at).getType()))
    loaded.baseMask = getWidthMask(getInput(at));
  // The checker follows the address of a variable from here.
  unsigned named = terms[at].kind == Term::Kind::Element ? at + 1 : at;
  if (terms[named].kind == Term::Kind::Input &&
      llvm::isa<VariableType>(getInput(named).getType()))
    loaded.variable = loadBase(getInput(named)).variable;
  unsigned length = loaded.registers.size() / countWords(type);
  bool fits =
      loaded.registers.size() % countWords(type) == 0 &&
      (operand.lengths.empty() ? length == 1
                               : llvm::is_contained(operand.lengths, length));
  // The source of a vector `mov` may be `%tid`, which the form takes as a
  // scalar.
  if (!fits && op.getOpcode() != Opcode::Mov)
    kernel.fail(op.getLoc(), "the interpreter cannot take a register of this "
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

Register OperandLoader::loadGuard() {
  Register guard = loadBase(op.getGuard()).registers.front();
  if (guard.kind != RowKind::Predicate)
    return compute(makeUnary([](Word word) { return word; }), guard,
                   RowKind::Predicate);
  return guard;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

Place makePlace(ArrayRef<Register> registers, DataType type) {
  Place place;
  place.operand.registers.assign(registers.begin(), registers.end());
  place.wordSize = std::clamp(ISA::getBitWidth(type) / 8, 1U, 8U);
  place.size = place.wordSize * registers.size();
  return place;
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
    SmallVector<Register> loaded;
    loadValue(at, type, loaded);
    places.push_back(makePlace(loaded, type));
  }
  return places;
}

CallSite OperandLoader::loadCall() {
  CallSite site;
  Operation *declaration = nullptr;
  if (FlatSymbolRefAttr name = cast<CallOp>(*op).getCalleeAttr()) {
    declaration = kernel.layout.lookup(name.getAttr());
    site.callee = kernel.getAddress(declaration, op.getLoc());
    kernel.noteCall(declaration, op.getLoc());
  } else {
    kernel.noteIndirectCall();
    declaration = getInput(terms.size() - 1).getDefiningOp();
    if (auto targets = dyn_cast_if_present<CallTargetsOp>(declaration);
        targets && !targets.getCallees().empty())
      declaration = kernel.layout.lookup(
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

} // namespace mlir::ptx::interpreter
