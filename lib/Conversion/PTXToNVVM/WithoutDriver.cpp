//===- WithoutDriver.cpp - Lowering a function directly -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HostCode.h"
#include "Instructions.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"
#include "ptx/Dialect/PTX/IR/Binding.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::ptx;

/// Whether the value has a type of LLVM, or becomes part of a statement's text.
static bool needsNoConversion(Value value) {
  return value.getType().isSignlessInteger() ||
         isa_and_nonnull<AddressOp, SymbolOp>(value.getDefiningOp()) ||
         LLVM::isCompatibleType(value.getType());
}

namespace {
/// The `ptx` ops of a function, with definitions before their uses.
struct FunctionContents {
  /// Fails for an op that only the driver can lower.
  LogicalResult add(Operation *op);

  SmallVector<InstructionOpInterface> instructions;
  /// Symbols and addresses.
  SmallVector<Operation *> textual;
  /// The ops that have no operands, which are left to their patterns.
  SmallVector<Operation *> leaves;
};
} // namespace

LogicalResult FunctionContents::add(Operation *op) {
  if (!isa_and_nonnull<PTXDialect>(op->getDialect()))
    return success();
  if (!llvm::all_of(op->getOperands(), needsNoConversion) ||
      !llvm::all_of(op->getResults(), needsNoConversion))
    return failure();
  if (isa<AddressOp, SymbolOp>(op)) {
    textual.push_back(op);
    return success(llvm::all_of(op->getUses(), [](OpOperand &use) {
      return isa<AddressOp>(use.getOwner()) || isUsedInBrackets(use);
    }));
  }
  if (isa<ConstantOp, SregOp, UndefOp>(op)) {
    leaves.push_back(op);
    return success();
  }
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  instructions.push_back(instruction);
  return success(instruction && !op->hasTrait<OpTrait::IsTerminator>() &&
                 !hasFragments(instruction));
}

namespace {
/// Gives an instruction a copy of the statement of an earlier one that differs
/// only in its operands. That saves putting the same text together again.
class StatementCache {
public:
  /// What decides the text: the binding, and the offset of the one address.
  using Key = std::pair<const ISA::Binding *, Attribute>;

  explicit StatementCache(Operation *first) : platform(getPlatform(first)) {}

  /// Gives the op's key and the values that a statement would take, unless more
  /// decides its text.
  std::optional<Key> describe(InstructionOpInterface op,
                              const IRMapping &replacements,
                              SmallVectorImpl<Value> &inputs) const;
  /// Null if there is none to copy.
  Operation *copy(Key key, OpBuilder &builder, Location loc,
                  ValueRange inputs) const;
  /// Keeps `last` if it alone stands for the op, with no casts around it.
  void add(Key key, Operation *last, ValueRange inputs, ValueRange results);

private:
  ISA::Platform platform;
  DenseMap<Key, Operation *> statements;
};
} // namespace

std::optional<StatementCache::Key>
StatementCache::describe(InstructionOpInterface op,
                         const IRMapping &replacements,
                         SmallVectorImpl<Value> &inputs) const {
  if (op->getNumResults() > 1 || !op->getRawDictionaryAttrs().empty())
    return std::nullopt;
  AddressOp address;
  for (Value input : op->getOperands()) {
    if (isa<AddressType>(input.getType())) {
      if (address || !(address = input.getDefiningOp<AddressOp>()) ||
          !address.getBase())
        return std::nullopt;
      input = address.getBase();
    }
    // Constants and symbols are written into the text, which then differs.
    if (!input.getType().isIntOrFloat() || getConstantBits(input))
      return std::nullopt;
    inputs.push_back(replacements.lookupOrDefault(input));
  }
  // Guards and ties would put the inputs in another order.
  SyntaxAttr syntax = op.getSyntaxAttr();
  if (syntax.getNumInputs() != inputs.size() ||
      syntax.getNumResults() != op->getNumResults() ||
      mayHaveEffect(op, ISA::Effects::AsyncResult | ISA::Effects::Convergent))
    return std::nullopt;
  return Key(findBinding(op, platform),
             address ? address.getOffsetAttr() : nullptr);
}

Operation *StatementCache::copy(Key key, OpBuilder &builder, Location loc,
                                ValueRange inputs) const {
  Operation *model = statements.lookup(key);
  if (!model)
    return nullptr;
  return builder.insert(Operation::create(
      loc, model->getName(), model->getResultTypes(), inputs,
      model->getRawDictionaryAttrs(), model->getPropertiesStorage(),
      /*successors=*/{}, /*numRegions=*/0));
}

void StatementCache::add(Key key, Operation *last, ValueRange inputs,
                         ValueRange results) {
  if (isa<LLVM::InlineAsmOp>(last) &&
      llvm::equal(last->getOperands(), inputs) &&
      llvm::equal(last->getResults(), results))
    statements[key] = last;
}

/// The old ops stay until all are lowered, since each looks at those around it.
static LogicalResult createReplacements(ArrayRef<InstructionOpInterface> ops,
                                        OpBuilder &builder,
                                        IRMapping &replacements) {
  auto convert = [&](Value value) {
    return replacements.lookupOrDefault(value);
  };
  auto keep = [](auto same) { return same; };
  if (ops.empty())
    return success();
  StatementCache cache(ops.front());
  DenseSet<Operation *> chained;
  for (InstructionOpInterface op : ops) {
    if (chained.erase(op))
      continue;
    SmallVector<Value> inputs, results;
    std::optional<StatementCache::Key> key =
        cache.describe(op, replacements, inputs);
    builder.setInsertionPoint(op);
    if (Operation *copy =
            key ? cache.copy(*key, builder, op.getLoc(), inputs) : nullptr) {
      replacements.map(op->getResults(), copy->getResults());
      continue;
    }
    CarryChain chain = findCarryChain(op);
    chained.insert_range(llvm::drop_begin(chain));
    Operation *before = op->getPrevNode();
    if (failed(lowerChain(builder, chain, {convert, keep}, keep, results)))
      return failure();
    if (key && op->getPrevNode() != before)
      cache.add(*key, op->getPrevNode(), inputs, results);
    const Value *next = results.begin();
    for (Operation *member : chain)
      for (Value result : member->getResults())
        replacements.map(result, Value(*next++));
  }
  return success();
}

FailureOr<SmallVector<Operation *>>
ptx::lowerWithoutDriver(Operation *function) {
  FunctionContents contents;
  if (!isa<LLVM::LLVMFuncOp>(function) || isInHostCode(function) ||
      function
          ->walk<WalkOrder::PreOrder, ForwardDominanceIterator<>>(
              [&](Operation *op) { return WalkResult(contents.add(op)); })
          .wasInterrupted())
    return SmallVector<Operation *>{function};

  OpBuilder builder(function);
  IRMapping replacements;
  if (failed(createReplacements(contents.instructions, builder, replacements)))
    return failure();
  for (Operation *op : llvm::reverse(contents.instructions)) {
    for (Value result : op->getResults())
      if (!result.use_empty())
        result.replaceAllUsesWith(replacements.lookup(result));
    op->erase();
  }
  for (Operation *op : llvm::reverse(contents.textual))
    op->erase();
  return std::move(contents.leaves);
}
