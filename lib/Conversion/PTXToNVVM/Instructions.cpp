//===- Instructions.cpp - Lowering instructions ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "Bits.h"
#include "InlineAsm.h"
#include "Refusals.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Term;

/// Whether LLVM would derive false ranges of special registers from a kernel's
/// launch bounds. It takes the 0 that means "any size" for a size, and
/// multiplies sizes in 32 bits.
static bool hasMisleadingBounds(Operation *function) {
  using NVVM::NVVMDialect;
  for (StringRef name :
       {NVVMDialect::getMaxntidAttrName(), NVVMDialect::getReqntidAttrName(),
        NVVMDialect::getClusterDimAttrName()}) {
    auto sizes = function->getAttrOfType<DenseI32ArrayAttr>(name);
    uint64_t product = 1;
    for (uint32_t size : sizes ? sizes.asArrayRef() : ArrayRef<int32_t>())
      product = llvm::SaturatingMultiply<uint64_t>(product, size);
    if (product == 0 || product > INT32_MAX)
      return true;
  }
  auto most = function->getAttrOfType<IntegerAttr>(
      NVVMDialect::getClusterMaxBlocksAttrName());
  return most && !most.getValue().isStrictlyPositive();
}

/// Keeps the registers that `start` reads in use until its waits, with an empty
/// statement after each. LLVM would otherwise write other values to them.
static LogicalResult reserveUntilWaits(InstructionOpInterface start,
                                       Converters convert,
                                       function_ref<Value(Value)> resolve,
                                       OpBuilder &builder) {
  AsyncAnalysis analysis(start, resolve);
  // This is the only check if an upstream pass runs the patterns.
  if (failed(checkBypasses(analysis)))
    return failure();
  OpBuilder::InsertionGuard guard(builder);
  DominanceInfo dominance;
  for (Operation *wait : llvm::make_first_range(analysis.getWaits())) {
    SetVector<Value> kept = analysis.getValuesToKeep(wait, dominance);
    if (kept.empty())
      continue;
    builder.setInsertionPointAfter(wait);
    InlineAsmBuilder assembly(builder, wait->getLoc());
    for (Value value : kept)
      assembly.addInput(convert.value(value), /*exactWidth=*/false,
                        countDefaultRegisters(value.getType()));
    AsmEffects effects;
    effects.isVolatile = true;
    assembly.create("", effects);
  }
  return success();
}

Value ptx::createNVVMRead(OpBuilder &builder, Location loc,
                          const ISA::SpecialRegister &special,
                          StringRef component) {
  std::string name = ("nvvm.read.ptx.sreg." + special.name +
                      (component.empty() ? "" : ".") + component)
                         .str();
  llvm::replace(name, '_', '.');
  auto nvvm = RegisteredOperationName::lookup(name, builder.getContext());
  if (!nvvm || special.isVolatile || ISA::getBitWidth(special.type) != 32)
    return {};
  if (auto function = builder.getBlock()
                          ->getParent()
                          ->getParentOfType<FunctionOpInterface>();
      function && hasMisleadingBounds(function))
    return {};
  return builder.create(loc, nvvm->getIdentifier(), {}, builder.getI32Type())
      ->getResult(0);
}

/// A volatile copy only keeps a value in its place among the other statements.
/// A real `mov` would make ptxas wait for an accumulator that is in flight.
static Value holdInPlace(OpBuilder &builder, InstructionOpInterface copy,
                         Value source, Type type) {
  InlineAsmBuilder assembly(builder, copy.getLoc());
  assembly.addResult(type);
  assembly.tie(0, createLLVMBitcast(builder, copy.getLoc(), source, type));
  return assembly.create("", AsmEffects::of(copy, *copy.getBinding().variant))
      .front();
}

/// What a `mov` gives, if LLVM needs no assembly for it.
static Value lowerMove(OpBuilder &builder, InstructionOpInterface op,
                       Converters convert) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  if (op.getOpcode() != ISA::Opcode::Mov || op.getGuard() ||
      terms.size() != 2 || op->getNumResults() != 1)
    return {};
  Type type = convert.type(op->getResult(0).getType());
  Value source = getCopySource(op);
  if (hasDeclaredEffects(op))
    return source ? holdInPlace(builder, op, convert.value(source), type)
                  : Value();
  if (source)
    source = convert.value(source);
  else if (terms[1].kind == Term::Kind::SpecialRegister &&
           !terms[1].hasOffset && getBitWidth(type) == 32)
    source = createNVVMRead(builder, op.getLoc(), terms[1].getSpecialRegister(),
                            ISA::getName(terms[1].selector));
  else if (terms[1].isLiteral())
    source = createLLVMConstant(builder, op.getLoc(), type, terms[1],
                                op.getBinding().operands[1]->types.front());
  return source ? createLLVMBitcast(builder, op.getLoc(), source, type)
                : Value();
}

LogicalResult ptx::lowerChain(OpBuilder &builder, const CarryChain &chain,
                              Converters convert,
                              function_ref<Value(Value)> resolve,
                              SmallVectorImpl<Value> &results) {
  InstructionOpInterface first = chain.front();
  builder.setInsertionPoint(chain.back());
  if (Value moved = lowerMove(builder, first, convert)) {
    results.push_back(moved);
    return success();
  }
  if (mayHaveEffect(first, ISA::Effects::AsyncResult) &&
      failed(reserveUntilWaits(first, convert, resolve, builder)))
    return failure();
  results.append(createStatement(builder, chain, convert));
  return success();
}
