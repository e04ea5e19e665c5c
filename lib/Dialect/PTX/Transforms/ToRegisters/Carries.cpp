//===- Carries.cpp - Putting carries into the flag ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

using namespace mlir;
using namespace mlir::ptx;

/// Sets the carry flag to a value: adding all ones carries unless it is 0.
static Value restore(OpBuilder &builder, Location loc, Value carry) {
  MLIRContext *context = builder.getContext();
  Type word = builder.getI32Type();
  InstructionParts add(context, "add.cc.u32");
  add.addResult(word);
  if (std::optional<APInt> bits = getConstantBits(carry))
    add.addInteger(bits->isOne());
  else
    add.add(InstructionParts(context, "selp.u32")
                .addResult(word)
                .addInteger(1)
                .addInteger(0)
                .add(carry)
                .create(builder, loc)
                ->getResult(0));
  add.addInteger(-1).resultTypes.push_back(carry.getType());
  return add.create(builder, loc)->getResult(1);
}

static Value save(OpBuilder &builder, Location loc, Value flag) {
  InstructionParts add(builder.getContext(), "addc.u32");
  add.addResult(builder.getI32Type())
      .addInteger(0)
      .addInteger(0)
      .implicit.push_back(flag);
  return InstructionParts(builder.getContext(), "setp.ne.u32")
      .addResult(flag.getType())
      .add(add.create(builder, loc)->getResult(0))
      .addInteger(0)
      .create(builder, loc)
      ->getResult(0);
}

void to_registers::placeCarries(Region &body) {
  OpBuilder builder(body.getContext());
  SmallVector<Value> flags;
  DenseMap<Block *, Value> flagsAtEnd;
  for (Block &block : body) {
    // The op that set the flag, and the value that it stands for.
    Value flag = flagsAtEnd.lookup(block.getUniquePredecessor()),
          meaning = flag;
    for (auto op : block.getOps<InstructionOpInterface>()) {
      OpOperand *carry = getCarryIn(op);
      if (carry && !carry->get().getDefiningOp<UndefOp>()) {
        builder.setInsertionPoint(op);
        if (carry->get() != meaning)
          flag = restore(builder, op.getLoc(), meaning = carry->get());
        carry->set(flag);
      }
      if (Value written = getCarryOut(op))
        flags.push_back(flag = meaning = written);
      else if (isa<CallOp>(*op))
        flag = meaning = nullptr;
    }
    flagsAtEnd[&block] = flag;
  }

  auto needsPredicate = [](OpOperand &use) {
    auto user = dyn_cast<InstructionOpInterface>(use.getOwner());
    return !user || getCarryIn(user) != &use;
  };
  for (Value flag : flags) {
    if (llvm::none_of(flag.getUses(), needsPredicate))
      continue;
    builder.setInsertionPointAfterValue(flag);
    flag.replaceUsesWithIf(save(builder, flag.getLoc(), flag), needsPredicate);
  }
}
