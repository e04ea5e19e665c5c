//===- Variables.cpp - The size and place of variables --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Variables.h"

#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;
using ISA::Term;

uint64_t ptx::getInitializedSize(VariableType type, Attribute initializer) {
  if (!type.isUnsized() || !initializer)
    return type.getSize();
  auto integers = dyn_cast<DenseI64ArrayAttr>(initializer);
  uint64_t size =
      type.getElementSize() *
      (integers ? integers.size() : cast<ArrayAttr>(initializer).size());
  for (uint64_t extent : type.getShape().drop_front())
    size = llvm::SaturatingMultiply(size, extent);
  return size;
}

bool ptx::isReturnParameter(CallOp call, OpOperand &operand) {
  ArrayRef<Term> terms = call.getSyntax().getTerms();
  return terms.front().kind == Term::Kind::List &&
         llvm::any_of(terms.take_front(terms.front().getSpan()),
                      [&](const Term &term) {
                        return term.kind == Term::Kind::Input &&
                               term.index == operand.getOperandNumber();
                      });
}

static void accessLocal(InstructionOpInterface access) {
  SmallVector<StringRef> chain(
      llvm::split(access.getModifiersAttr().getChain(), '.'));
  for (StringRef &modifier : chain)
    if (ISA::getStateSpace(ISA::lookupModifier(modifier)) == StateSpace::Param)
      modifier = ISA::getName(StateSpace::Local);
  access.setModifiersAttr(
      ModifiersAttr::get(access.getContext(), llvm::join(chain, ".")));
}

/// Copies a variable to another of its size and alignment. Stores to `.local`
/// take the guard of `call`; an access to a `.param` can have none.
static void copyVariable(OpBuilder &builder, CallOp call, Value from,
                         Value to) {
  Location loc = call.getLoc();
  auto type = cast<VariableType>(from.getType());
  uint64_t piece = std::min<uint64_t>(type.getEffectiveAlignment(), 8);
  for (uint64_t offset = 0; offset < type.getSize(); offset += piece) {
    piece = std::min(piece, llvm::bit_floor(type.getSize() - offset));
    auto start = [&](StringRef mnemonic, Value variable) {
      StateSpace space = cast<VariableType>(variable.getType()).getSpace();
      InstructionParts parts(
          builder.getContext(),
          (mnemonic + "." + ISA::getName(space) + ".b" + Twine(8 * piece))
              .str());
      if (variable == from)
        parts.addResult(builder.getIntegerType(std::max<int>(8 * piece, 16)));
      if (variable == to && space == StateSpace::Local) {
        parts.guard = call.getSyntax().getGuard();
        parts.predicate = InstructionOpInterface(call).getGuard();
      }
      return parts.add(AddressOp::create(
          builder, loc, builder.getType<AddressType>(space), variable,
          offset ? builder.getI64IntegerAttr(offset) : IntegerAttr()));
    };
    Value bits = start("ld", from).create(builder, loc)->getResult(0);
    start("st", to).add(bits).create(builder, loc);
  }
}

void ptx::moveToLocal(VarOp variable) {
  VariableType type = variable.getType();
  MLIRContext *context = variable.getContext();
  variable.getResult().setType(
      VariableType::get(context, StateSpace::Local, type.getAlignment(),
                        type.getDataType(), type.getLanes(), type.getShape()));

  for (OpOperand *use :
       llvm::to_vector(llvm::make_pointer_range(variable->getUses()))) {
    Operation *user = use->getOwner();
    if (auto address = dyn_cast<AddressOp>(user)) {
      address.getResult().setType(AddressType::get(context, StateSpace::Local));
      for (Operation *access : address->getUsers())
        if (auto instruction = dyn_cast<InstructionOpInterface>(access))
          accessLocal(instruction);
    } else if (auto call = dyn_cast<CallOp>(user)) {
      OpBuilder builder(call);
      Value passed =
          VarOp::create(builder, call.getLoc(), type, ValueRange(),
                        builder.getNamedAttr(variable.getNameAttrName(),
                                             variable.getNameAttr()));
      use->set(passed);
      if (isReturnParameter(call, *use)) {
        builder.setInsertionPointAfter(call);
        copyVariable(builder, call, passed, variable);
      } else {
        copyVariable(builder, call, variable, passed);
      }
    } else if (auto instruction = dyn_cast<InstructionOpInterface>(user)) {
      accessLocal(instruction);
    }
  }
}
