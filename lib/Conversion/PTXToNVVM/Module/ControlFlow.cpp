//===- ControlFlow.cpp - Lowering branches and calls ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::Term;
using Kind = Term::Kind;

namespace {
class ControlLowering {
public:
  ControlLowering(const ModuleState &state, LLVM::LLVMFuncOp function,
                  Frame &frame)
      : state(state), function(function), frame(frame),
        builder(function.getContext()) {}

  LogicalResult lower(CallOp call);
  void lowerTerminator(Operation *op);

private:
  Block *createBlockAfter(Block *block) {
    OpBuilder::InsertionGuard guard(builder);
    return builder.createBlock(block->getParent(),
                               std::next(block->getIterator()));
  }
  void createGuard(InstructionOpInterface op, Block *taken,
                   ValueRange takenValues, Block *untaken,
                   ValueRange untakenValues);
  Value getPassed(Location loc, Value actual, Type type);
  SmallVector<Value> createCall(CallOp call, const Signature &callee);
  void createReturn(Location loc, ValueRange values);
  void createSwitch(BrxIdxOp op, ArrayRef<OperandRange> passed);

  const ModuleState &state;
  LLVM::LLVMFuncOp function;
  Frame &frame;
  OpBuilder builder;
};
} // namespace

void ControlLowering::createGuard(InstructionOpInterface op, Block *taken,
                                  ValueRange takenValues, Block *untaken,
                                  ValueRange untakenValues) {
  if (op.getSyntaxAttr().getGuard() == Guard::IfFalse) {
    std::swap(taken, untaken);
    std::swap(takenValues, untakenValues);
  }
  LLVM::CondBrOp::create(builder, op.getLoc(), op.getGuard(), taken,
                         takenValues, untaken, untakenValues);
}

Value ControlLowering::getPassed(Location loc, Value actual, Type type) {
  if (auto variable = dyn_cast<VariableType>(actual.getType()))
    return LLVM::LoadOp::create(builder, loc, type, frame.getMemory(actual),
                                variable.getEffectiveAlignment());
  return createLLVMBitcast(builder, loc, actual, type);
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// Gives the values for the results of `call`.
SmallVector<Value> ControlLowering::createCall(CallOp call,
                                               const Signature &callee) {
  Location loc = call.getLoc();
  LLVM::LLVMFunctionType type = getFunctionType(callee);
  ArrayRef<Term> terms = call.getSyntax().getTerms();
  ArrayRef<Term> results = terms.slice(1, callee.getResults().size());
  const Term &target = terms[results.empty() ? 0 : results.size() + 1];

  SmallVector<Value> operands;
  if (!call.getCallee())
    operands.push_back(LLVM::IntToPtrOp::create(
        builder, loc, getPointerType(loc.getContext()),
        markPrototype(builder, loc,
                      evaluateTerm(builder, call, target, ISA::DataType::B64),
                      callee)));
  for (auto [actual, formal] :
       llvm::zip(call.getArgOperands().take_back(type.getNumParams()),
                 type.getParams()))
    operands.push_back(getPassed(loc, actual, formal));
  StringAttr name = call.getCallee() ? call.getCalleeAttr().getAttr() : nullptr;
  auto created =
      name
          ? LLVM::CallOp::create(builder, loc, type,
                                 state.aliasees.lookup_or(name, name), operands)
          : LLVM::CallOp::create(builder, loc, type, operands);
  created.setConvergent(true);
  created.setArgAttrsAttr(getArgumentAlignments(callee));

  SmallVector<Value> values;
  for (auto [index, term] : llvm::enumerate(results)) {
    Value value = created.getResult();
    if (results.size() > 1)
      value = LLVM::ExtractValueOp::create(builder, loc, value,
                                           static_cast<int64_t>(index));
    if (term.kind == Kind::Result) {
      values.push_back(createLLVMBitcast(
          builder, loc, value, call->getResult(term.index).getType()));
    } else {
      Value variable = call->getOperand(term.index);
      LLVM::StoreOp::create(
          builder, loc, value, frame.getMemory(variable),
          cast<VariableType>(variable.getType()).getEffectiveAlignment());
    }
  }
  return values;
}

LogicalResult ControlLowering::lower(CallOp call) {
  Signature callee = *getCalleeSignature(
      call, [&](StringAttr name) { return state.symbols.lookup(name); });
  if (failed(checkSignature(call, callee)) ||
      failed(checkIndirectCall(call, callee)))
    return failure();
  builder.setInsertionPoint(call);
  InstructionOpInterface instruction = call;
  if (!instruction.getGuard()) {
    call->replaceAllUsesWith(createCall(call, callee));
    call.erase();
    return success();
  }

  Location loc = call.getLoc();
  Block *block = call->getBlock(),
        *rest = block->splitBlock(call->getNextNode());
  Block *taken = createBlockAfter(block);
  SmallVector<Value> oldValues(instruction.getOldValues());
  for (Value result : call->getResults()) {
    result.replaceAllUsesWith(rest->addArgument(result.getType(), loc));
    if (instruction.getOldValues().empty())
      oldValues.push_back(UndefOp::create(builder, loc, result.getType()));
  }
  createGuard(instruction, taken, {}, rest, oldValues);
  builder.setInsertionPointToEnd(taken);
  LLVM::BrOp::create(builder, loc, createCall(call, callee), rest);
  call.erase();
  return success();
}

//===----------------------------------------------------------------------===//
// Terminators
//===----------------------------------------------------------------------===//

void ControlLowering::createReturn(Location loc, ValueRange values) {
  Type type = function.getFunctionType().getReturnType();
  SmallVector<Value, 1> returned;
  if (values.size() > 1) {
    Value all = LLVM::PoisonOp::create(builder, loc, type);
    for (auto [index, value, field] :
         llvm::enumerate(values, cast<LLVM::LLVMStructType>(type).getBody()))
      all = LLVM::InsertValueOp::create(builder, loc, all,
                                        getPassed(loc, value, field),
                                        static_cast<int64_t>(index));
    returned.push_back(all);
  } else if (Value only =
                 values.empty() ? frame.getReturnVariable() : values.front()) {
    returned.push_back(getPassed(loc, only, type));
  }
  LLVM::ReturnOp::create(builder, loc, returned);
}

void ControlLowering::createSwitch(BrxIdxOp op, ArrayRef<OperandRange> passed) {
  SuccessorRange targets = getTakenSuccessors(op);
  Block *outOfRange = createBlockAfter(builder.getInsertionBlock());
  Value index = evaluateTerm(builder, op, op.getSyntax().getTerms().front(),
                             ISA::DataType::U32);
  LLVM::SwitchOp::create(
      builder, op.getLoc(), index, outOfRange, ValueRange(),
      llvm::to_vector(llvm::seq<int32_t>(targets.size())), targets,
      llvm::to_vector_of<ValueRange>(passed.take_front(targets.size())));
  builder.setInsertionPointToEnd(outOfRange);
  LLVM::UnreachableOp::create(builder, op.getLoc());
}

void ControlLowering::lowerTerminator(Operation *op) {
  builder.setInsertionPoint(op);
  SmallVector<OperandRange, 2> passed = getAllSuccessorOperands(op);
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  Block *untaken = getUntakenSuccessor(op);
  if (untaken && !isa<BraOp>(op)) {
    Block *taken = createBlockAfter(op->getBlock());
    createGuard(instruction, taken, {}, untaken, passed.back());
    builder.setInsertionPointToEnd(taken);
  }
  if (auto table = dyn_cast<BrxIdxOp>(op))
    createSwitch(table, passed);
  else if (isa<RetOp, EndOp>(op))
    createReturn(op->getLoc(),
                 instruction ? ValueRange(instruction.getImplicitOperands())
                             : ValueRange());
  else if (untaken)
    createGuard(instruction, op->getSuccessor(0), passed.front(), untaken,
                passed.back());
  else
    LLVM::BrOp::create(builder, op->getLoc(), passed.front(),
                       op->getSuccessor(0));
  op->erase();
}

LogicalResult lowering::lowerControlFlow(const ModuleState &state,
                                         LLVM::LLVMFuncOp function,
                                         Frame &frame) {
  SmallVector<Operation *> ops;
  for (Operation &op : function.getBody().getOps())
    if (isa<BraOp, BrxIdxOp, CallOp, EndOp, FallthroughOp, RetOp>(op))
      ops.push_back(&op);
  // Splitting a block moves all ops after the split, so this goes backwards.
  ControlLowering lowering(state, function, frame);
  for (Operation *op : llvm::reverse(ops)) {
    if (!isa<CallOp>(op))
      lowering.lowerTerminator(op);
    else if (failed(lowering.lower(cast<CallOp>(op))))
      return failure();
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Pragmas
//===----------------------------------------------------------------------===//

/// LLVM then keeps the loop as it is, and writes the pragma at its head.
static void forbidUnrolling(Block *head, const DominanceInfo &dominance) {
  MLIRContext *context = head->getParentOp()->getContext();
  auto unroll = LLVM::LoopUnrollAttr::get(
      context, /*disable=*/BoolAttr::get(context, true), {}, {}, {}, {}, {},
      {});
  auto loop = LLVM::LoopAnnotationAttr::get(context, {}, {}, {}, unroll, {}, {},
                                            {}, {}, {}, {}, {}, {}, {}, {}, {});
  for (Block *latch : head->getPredecessors()) {
    if (!dominance.dominates(head, latch))
      continue;
    if (auto branch = dyn_cast<LLVM::BrOp>(latch->getTerminator()))
      branch.setLoopAnnotationAttr(loop);
    else if (auto conditional =
                 dyn_cast<LLVM::CondBrOp>(latch->getTerminator()))
      conditional.setLoopAnnotationAttr(loop);
  }
}

void lowering::lowerPragmas(LLVM::LLVMFuncOp function, bool forbidsUnrolling) {
  SetVector<Block *> heads;
  if (forbidsUnrolling)
    heads.insert_range(llvm::make_pointer_range(function.getBody()));
  function.walk([&](PragmaOp pragma) {
    OpBuilder builder(pragma);
    AsmEffects effects;
    effects.isVolatile = true;
    for (StringRef text : pragma.getStrings().getAsValueRange<StringAttr>()) {
      // `used_bytes_mask` is dropped, as LLVM may change which load follows it.
      if (text == noUnrollPragma)
        heads.insert(pragma->getBlock());
      else if (!text.starts_with("used_bytes_mask"))
        InlineAsmBuilder(builder, pragma.getLoc())
            .create(".pragma \"" + escapeAsmText(text) + "\";", effects);
    }
    pragma.erase();
  });
  DominanceInfo dominance;
  for (Block *head : heads)
    forbidUnrolling(head, dominance);
}
