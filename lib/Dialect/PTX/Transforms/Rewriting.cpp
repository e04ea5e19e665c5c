//===- Rewriting.cpp - What both directions of conversion share -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewriting.h"

#include "ptx/Semantics/Numbers.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Term;

Place::Place(Value value, unsigned lane) : value(value) {
  if (getValueInfo(value).lanes > 1)
    selector = ISA::lookupModifier(StringRef("xyzw").substr(lane, 1));
}

Term Place::getTerm() const {
  Term term;
  term.selector = selector;
  return term;
}

RegisterType ptx::getBitsRegisterType(MLIRContext *context, unsigned bitWidth,
                                      unsigned lanes) {
  return RegisterType::get(
      context,
      bitWidth == 1 ? ISA::DataType::Pred
                    : ISA::findDataType(ISA::TypeKind::Bits, bitWidth),
      lanes);
}

Value ptx::createRegister(OpBuilder &builder, Location loc, Type type) {
  return RegOp::create(builder, loc, type, builder.getStringAttr("%tmp"),
                       TypeAttr::get(type), nullptr, nullptr)
      .getResult(0);
}

static InstructionParts makeCopy(Type type, Term destination, Place from) {
  unsigned width = getBitWidth(type),
           sourceWidth = getBitWidth(from.value.getType());
  InstructionParts copy(
      type.getContext(),
      width == sourceWidth ? getCopySpelling(width).str()
      : width == 1         ? "setp.ne.b32"
      : sourceWidth == 1
          ? "selp.b32"
          : ("cvt.u" + Twine(width) + ".u" + Twine(sourceWidth)).str());
  copy.add(destination);
  if (sourceWidth == 1 && width != 1)
    copy.addInteger(1).addInteger(0);
  copy.add(from.getTerm());
  if (width == 1 && sourceWidth != 1)
    copy.addInteger(0);
  return copy;
}

void ptx::createCopy(OpBuilder &builder, Location loc, Place to, Place from) {
  InstructionParts copy = makeCopy(to.value.getType(), to.getTerm(), from);
  copy.inputs = {to.value, from.value};
  copy.create(builder, loc);
}

Value ptx::createRead(OpBuilder &builder, Location loc, Place from, Type type) {
  InstructionParts copy = makeCopy(type, Term::get(Term::Kind::Result), from);
  copy.inputs = {from.value};
  copy.resultTypes = {type};
  return copy.create(builder, loc)->getResult(0);
}

static std::pair<InstructionParts, Value> startAccess(OpBuilder &builder,
                                                      Location loc,
                                                      StringRef mnemonic,
                                                      Value variable) {
  auto type = cast<VariableType>(variable.getType());
  std::string spelling = (mnemonic + "." + ISA::getName(type.getSpace())).str();
  if (type.getLanes() > 1)
    spelling += ".v" + std::to_string(type.getLanes());
  spelling += ".b" + std::to_string(getBitWidth(type));
  Value address = AddressOp::create(
      builder, loc, AddressType::get(type.getContext(), type.getSpace()),
      variable, nullptr);
  return {InstructionParts(type.getContext(), spelling), address};
}

void ptx::createLoad(OpBuilder &builder, Location loc, Value to,
                     Value variable) {
  auto [load, address] = startAccess(builder, loc, "ld", variable);
  load.add(to).add(address).create(builder, loc);
}

void ptx::createStore(OpBuilder &builder, Location loc, Value variable,
                      Value from) {
  auto [store, address] = startAccess(builder, loc, "st", variable);
  store.add(address).add(from).create(builder, loc);
}

Value ptx::createLoad(OpBuilder &builder, Location loc, Type type,
                      Value variable) {
  auto [load, address] = startAccess(builder, loc, "ld", variable);
  return load.addResult(type).add(address).create(builder, loc)->getResult(0);
}

Value ptx::createConstant(OpBuilder &builder, Location loc, const Term &literal,
                          Type type) {
  APInt bits(64, semantics::getLiteralBits(literal, getValueInfo(type).type));
  if (!type.isIntOrFloat() && !isa<VectorType>(type))
    type = builder.getIntegerType(getBitWidth(type));
  return ConstantOp::create(
      builder, loc, getConstantAttr(type, bits.sextOrTrunc(getBitWidth(type))));
}

void ptx::replaceLiteralElements(OpBuilder &builder, Location loc,
                                 InstructionParts &parts) {
  SmallVector<Value> inputs;
  ISA::numberTerms(parts.terms);
  Type elementType;
  size_t vectorEnd = 0;
  for (auto [at, term] : llvm::enumerate(parts.terms)) {
    if (term.kind == Term::Kind::Vector) {
      vectorEnd = at + term.getSpan();
      elementType = nullptr;
      for (const Term &element :
           ArrayRef(parts.terms).slice(at + 1, term.value))
        if (element.kind == Term::Kind::Input)
          elementType = parts.inputs[element.index].getType();
    } else if (term.kind == Term::Kind::Input) {
      inputs.push_back(parts.inputs[term.index]);
    } else if (term.isLiteral() && at < vectorEnd && elementType) {
      inputs.push_back(createConstant(builder, loc, term, elementType));
      term = Term::get(Term::Kind::Input);
    }
  }
  parts.inputs = std::move(inputs);
}

InstructionParts ptx::withoutOperands(InstructionOpInterface op) {
  InstructionParts parts(op);
  parts.terms.clear();
  parts.inputs.clear();
  parts.resultTypes.clear();
  return parts;
}

void ptx::rewriteTerms(ArrayRef<Term> terms, InstructionParts &parts,
                       function_ref<void(unsigned)> rewriteLeaf) {
  // For each open group: its new index, and the old one of its last term.
  SmallVector<std::pair<size_t, size_t>, 4> open;
  for (auto [at, term] : llvm::enumerate(terms)) {
    if (term.isGroup()) {
      open.emplace_back(parts.terms.size(), at + term.value);
      parts.add(term);
    } else {
      rewriteLeaf(at);
    }
    for (; !open.empty() && open.back().second == at; open.pop_back())
      parts.terms[open.back().first].value =
          parts.terms.size() - open.back().first - 1;
  }
}

void ptx::setParameters(Operation *op, const Signature &signature) {
  op->setAttr("function_type", TypeAttr::get(signature.getFunctionType()));
  for (auto [name, attrs] : {std::pair("arg_attrs", signature.getArgAttrs()),
                             std::pair("res_attrs", signature.getResAttrs())})
    op->setInherentAttr(StringAttr::get(op->getContext(), name), attrs);
}
