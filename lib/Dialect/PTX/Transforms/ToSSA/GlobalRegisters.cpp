//===- GlobalRegisters.cpp - Registers at module scope --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A register at module scope is private to a thread and shared by all of its
// functions. So is a `.local` variable, which takes its place.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

using namespace mlir;
using namespace mlir::ptx;

static VariableType getVariableType(RegisterType type) {
  // A predicate cannot be in memory.
  unsigned width = getBitWidth(type) == 1 ? 32 : getBitWidth(type);
  return VariableType::get(
      type.getContext(), ISA::StateSpace::Local, /*alignment=*/0,
      ISA::findDataType(ISA::TypeKind::Bits, width), type.getLanes(), {});
}

/// Lets `user` work on a copy of the variable that `symbol` now names.
static void useCopy(Operation *user, Value symbol, RegisterType type) {
  OpBuilder builder(user);
  MLIRContext *context = user->getContext();
  Location loc = user->getLoc();
  bool isPredicate = getBitWidth(type) == 1;
  Value copy = createRegister(builder, loc, type);
  Value word = isPredicate ? createRegister(builder, loc,
                                            getBitsRegisterType(context, 32))
                           : copy;
  createLoad(builder, loc, word, symbol);
  if (isPredicate)
    createCopy(builder, loc, copy, word);

  bool mayWrite = false;
  for (OpOperand &operand : user->getOpOperands()) {
    auto address = operand.get().getDefiningOp<AddressOp>();
    if (operand.get() == symbol) {
      operand.set(copy);
      mayWrite = true;
    } else if (address && address->getNumOperands() > 0 &&
               address->getOperand(0) == symbol) {
      operand.set(AddressOp::create(builder, loc, address.getType(), copy,
                                    address.getOffsetAttr()));
    }
  }
  // Store only after a write, or a call's own change to the variable is lost.
  auto instruction = dyn_cast<InstructionOpInterface>(user);
  if (!mayWrite || !instruction || !hasEffect<MemoryEffects::Write>(user, copy))
    return;
  builder.setInsertionPointAfter(user);
  if (isPredicate)
    createCopy(builder, loc, word, copy);
  createStore(builder, loc, symbol, word);
}

void to_ssa::demoteGlobalRegisters(ptx::ModuleOp module) {
  bool hasAny = false;
  for (auto global : module.getOps<GlobalOp>()) {
    if (auto type = dyn_cast<RegisterType>(global.getType())) {
      global.setType(getVariableType(type));
      hasAny = true;
    }
  }
  if (!hasAny)
    return;

  SmallVector<SymbolOp> symbols;
  module.walk([&](SymbolOp symbol) {
    if (isa<RegisterType>(symbol.getType()))
      symbols.push_back(symbol);
  });
  for (SymbolOp symbol : symbols) {
    auto type = cast<RegisterType>(symbol.getType());
    SetVector<Operation *> users;
    SmallVector<Operation *> addresses;
    for (Operation *user : symbol->getUsers()) {
      if (isa<AddressOp>(user)) {
        users.insert_range(user->getUsers());
        addresses.push_back(user);
      } else {
        users.insert(user);
      }
    }
    symbol.getResult().setType(getVariableType(type));
    for (Operation *user : users)
      useCopy(user, symbol, type);
    for (Operation *address : addresses)
      address->erase();
  }
}
