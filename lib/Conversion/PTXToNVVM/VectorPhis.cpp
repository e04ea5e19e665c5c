//===- VectorPhis.cpp - Splitting the vectors that loops carry ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM would keep two elements of such a vector in one register of 64 bits on
// sm_100 and later, and would count the ops that take it apart when it unrolls
// a loop. Either makes a fragment cost more than its registers spelled out.
//
//===----------------------------------------------------------------------===//

#include "VectorPhis.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using llvm::PHINode;
using llvm::Type;
using llvm::Value;

/// The vector as one with an element for each register. Null if it is no
/// vector, needs just one register, or does not fill its registers.
static llvm::FixedVectorType *getRegistersType(Type *type) {
  constexpr unsigned registerWidth = 32;
  auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  if (!vector)
    return nullptr;
  // A vector of pointers has the width 0 here, and so is left alone.
  unsigned width = vector->getPrimitiveSizeInBits().getFixedValue();
  if (width <= registerWidth || width % registerWidth != 0)
    return nullptr;
  if (vector->getScalarSizeInBits() >= registerWidth)
    return vector;
  return llvm::FixedVectorType::get(
      Type::getIntNTy(type->getContext(), registerWidth),
      width / registerWidth);
}

static bool isArrayOfVectors(Type *type) {
  return type->isArrayTy() && (type->getArrayElementType()->isVectorTy() ||
                               isArrayOfVectors(type->getArrayElementType()));
}

/// The type whose elements become phis; null if the phi is to stay.
static Type *getShape(PHINode *phi) {
  // An `invoke` ends its block, so there is no place to split its result.
  if (llvm::any_of(phi->incoming_values(), llvm::IsaPred<llvm::InvokeInst>))
    return nullptr;
  Type *type = phi->getType();
  return isArrayOfVectors(type) && type->getArrayNumElements() > 0
             ? type
             : getRegistersType(type);
}

/// Casts an incoming value to `shape`. An element that is poison would spoil
/// the others in its register, so a value that may have one is frozen first.
static Value *castToShape(llvm::IRBuilder<> &builder, Value *value,
                          Type *shape) {
  if (value->getType() == shape)
    return value;
  if (auto *row = llvm::dyn_cast<llvm::ExtractValueInst>(value))
    if (Value *inserted = llvm::FindInsertedValue(row->getAggregateOperand(),
                                                  row->getIndices()))
      value = inserted;
  auto *cast = llvm::dyn_cast<llvm::BitCastInst>(value);
  auto *phi = llvm::dyn_cast<PHINode>(value);
  bool hasWholeRegisters =
      (cast && cast->getSrcTy() == shape) || (phi && getShape(phi));
  if (!hasWholeRegisters && !llvm::isGuaranteedNotToBePoison(value))
    value = builder.CreateFreeze(value);
  return builder.CreateBitCast(value, shape);
}

/// Replaces the phi by one for each element of `shape`, which is its own type
/// or a vector of the same size, and appends the new ones to `worklist`.
static void split(PHINode *phi, Type *shape,
                  llvm::SmallVectorImpl<PHINode *> &worklist) {
  auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(shape);
  unsigned count =
      vector ? vector->getNumElements() : shape->getArrayNumElements();
  llvm::IRBuilder<> builder(phi);
  llvm::SmallVector<PHINode *> parts(count);
  for (PHINode *&part : parts)
    part = builder.CreatePHI(shape->getContainedType(0),
                             phi->getNumIncomingValues());

  for (auto [block, passed] :
       llvm::zip(phi->blocks(), phi->incoming_values())) {
    // All edges from one block must pass the same values.
    if (int earlier = parts.front()->getBasicBlockIndex(block); earlier >= 0) {
      for (PHINode *part : parts)
        part->addIncoming(part->getIncomingValue(earlier), block);
      continue;
    }
    builder.SetInsertPoint(block->getTerminator());
    Value *whole = castToShape(builder, passed, shape);
    for (unsigned index : llvm::seq(count))
      parts[index]->addIncoming(vector
                                    ? builder.CreateExtractElement(whole, index)
                                    : builder.CreateExtractValue(whole, index),
                                block);
  }

  builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
  Value *whole = llvm::PoisonValue::get(shape);
  for (unsigned index : llvm::seq(count))
    whole = vector ? builder.CreateInsertElement(whole, parts[index], index)
                   : builder.CreateInsertValue(whole, parts[index], index);
  phi->replaceAllUsesWith(builder.CreateBitCast(whole, phi->getType()));
  phi->eraseFromParent();
  worklist.append(parts);
}

void mlir::ptx::splitVectorPhis(llvm::Function &function) {
  llvm::SmallVector<PHINode *> worklist;
  for (llvm::BasicBlock &block : function)
    llvm::append_range(worklist, llvm::make_pointer_range(block.phis()));
  for (size_t next = 0; next < worklist.size(); ++next)
    if (auto *shape = getShape(worklist[next]))
      split(worklist[next], shape, worklist);
}
