//===- ConvertBody.cpp - Renaming a function's registers ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodyConverter.h"

#include "ptx/Dialect/PTX/IR/Binding.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_ssa;
using ISA::Term;
using Kind = Term::Kind;

static bool isRegister(Value value) {
  return isa<RegisterType>(value.getType()) ||
         (isa<AddressType>(value.getType()) &&
          getValueInfo(value).kind == ISA::ValueInfo::Kind::Register);
}

//===----------------------------------------------------------------------===//
// Analysis
//===----------------------------------------------------------------------===//

LogicalResult BodyConverter::checkConvertible() {
  WalkResult result = body.walk([&](Operation *op) -> WalkResult {
    if (auto unknown = dyn_cast<UnknownOp>(op))
      return op->emitError()
             << "cannot convert '" << unknown.getModifiers().getChain()
             << "' to value form: what an unknown instruction reads and writes "
                "is not known";
    bool isKnown = op->getParentRegion() == &body &&
                   isa<AddressOp, RegOp, InstructionOpInterface>(op);
    if (!isKnown && (llvm::any_of(op->getOperands(), isRegister) ||
                     llvm::any_of(op->getResults(), isRegister)))
      return op->emitError()
             << "cannot convert the registers of '" << op->getName()
             << "' to values; only instructions that stand directly in a "
                "function can use them";
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

/// Only an unguarded `ptx.ret` can take values.
void BodyConverter::makeReturnsPlain() {
  if (slots.getReturned().empty())
    return;
  for (Block &block : body) {
    Operation *last = block.getTerminator();
    Location loc = last->getLoc();
    builder.setInsertionPoint(last);
    if (isa<RetOp>(last) && last->hasSuccessors()) {
      InstructionParts old(cast<InstructionOpInterface>(last));
      InstructionParts branch(builder.getContext(), "bra");
      auto *exit = new Block();
      body.push_back(exit);
      branch.add(Term::get(Kind::Label));
      branch.guard = old.guard;
      branch.predicate = old.predicate;
      branch.successors = {{exit, {}}, old.successors.front()};
      branch.create(builder, loc);
      builder.setInsertionPointToEnd(exit);
    } else if (!isa<EndOp>(last)) {
      continue;
    }
    InstructionParts(builder.getContext(), "ret").create(builder, loc);
    last->erase();
  }
}

BoundInstruction BodyConverter::bind(InstructionOpInterface op,
                                     const ISA::Platform &platform) {
  const ISA::Binding *binding = findBinding(op, platform);
  assert(binding && "expected a valid instruction");
  auto [form, isNew] = plainForms.try_emplace(binding);
  if (isNew) {
    form->second = PlainForm::of(op, *binding);
    hasAsync |= !ISA::Instruction::get(op.getOpcode()).asyncFamily.empty();
  }
  if (!form->second)
    return {op, binding, {}, {}};
  unsigned count = op->getNumOperands();
  Slot *operandSlots = allocator.Allocate<Slot>(count);
  for (unsigned index = 0; index < count; ++index)
    operandSlots[index] = slots.getFirst(op->getOperand(index));
  return {op, binding, form->second, ArrayRef(operandSlots, count)};
}

void BodyConverter::findInstructions() {
  ISA::Platform platform = getPlatform(body.front().getTerminator());
  SmallVector<BoundInstruction> list;
  for (Block &block : body) {
    list.clear();
    for (Operation &op : block)
      if (auto *model = op.getName().getInterface<InstructionOpInterface>())
        list.push_back(bind({&op, model}, platform));
    instructions[&block] = ArrayRef(list).copy(allocator);
  }
  if (hasAsync)
    passed = findPassedSlots(body, slots);
}

std::vector<SlotBlocks> BodyConverter::findAccesses() {
  std::vector<SlotBlocks> found(slots.size());
  Block *block = &body.front();
  auto endsWithBlock = [&](ArrayRef<Block *> blocks) {
    return !blocks.empty() && blocks.back() == block;
  };
  bool hasFloat = false;
  auto note = [&](Slot slot, bool isWrite) {
    hasFloat |= !isa<IntegerType>(slots.getType(slot));
    auto &[writers, readers] = found[slot];
    if (!endsWithBlock(writers) && (isWrite || !endsWithBlock(readers)))
      (isWrite ? writers : readers).push_back(block);
  };
  for (Value argument : body.getArguments())
    for (Slot slot : slots.get(argument))
      note(slot, /*isWrite=*/true);
  for (; block; block = block->getNextNode()) {
    for (const auto &[op, binding, plain, operandSlots] : instructions[block]) {
      hasFloat = false;
      if (plain) {
        for (bool isWrite : {false, true})
          for (size_t index = 0; index < operandSlots.size(); ++index)
            if (operandSlots[index] != Slots::none &&
                plain.writes(index) == isWrite)
              note(operandSlots[index], isWrite);
      } else {
        Accesses accesses = slots.getAccesses(op, *binding);
        SmallVector<Slot, 0> through = passed.lookup(op);
        for (Slot slot : llvm::concat<Slot>(accesses.reads, through))
          note(slot, /*isWrite=*/false);
        for (Slot slot : llvm::concat<Slot>(accesses.writes, through))
          note(slot, /*isWrite=*/true);
      }
      if (hasFloat)
        slots.relaxTypes(op, *binding);
    }
  }
  return found;
}

//===----------------------------------------------------------------------===//
// Renaming
//===----------------------------------------------------------------------===//

Value BodyConverter::read(Slot slot) {
  if (current[slot])
    return current[slot];
  Value &undef = undefs[slots.getType(slot)];
  if (!undef) {
    auto top = OpBuilder::atBlockBegin(&body.front());
    undef = UndefOp::create(top, function.getLoc(), slots.getType(slot));
  }
  return undef;
}

void BodyConverter::convertArguments() {
  Block &entry = body.front();
  builder.setInsertionPointToStart(&entry);
  for (BlockArgument argument : llvm::to_vector(entry.getArguments())) {
    unsigned position = argument.getArgNumber();
    for (Slot slot : slots.get(argument)) {
      if (llvm::is_contained(slots.getReturned(), slot))
        continue;
      Type type =
          getValueType(builder.getContext(), getValueInfo(argument).type);
      Value value = entry.insertArgument(++position, type, argument.getLoc());
      write(slot, createBitcast(builder, argument.getLoc(), value,
                                slots.getType(slot)));
    }
  }
}

LogicalResult BodyConverter::passArguments(Operation *terminator) {
  if (llvm::none_of(terminator->getSuccessors(),
                    [&](Block *block) { return arguments.contains(block); }))
    return success();
  auto getValues = [&](Block *block) {
    return llvm::map_to_vector(arguments.lookup(block),
                               [&](Slot slot) { return read(slot); });
  };
  // Appending for one successor at a time would be quadratic for a table.
  if (auto instruction = dyn_cast<InstructionOpInterface>(terminator)) {
    InstructionParts parts(instruction);
    for (auto &[block, values] : parts.successors)
      values.append(getValues(block));
    builder.setInsertionPoint(terminator);
    parts.create(builder, terminator->getLoc());
    terminator->erase();
    return success();
  }
  auto branch = dyn_cast<BranchOpInterface>(terminator);
  if (!branch)
    return terminator->emitError() << "'" << terminator->getName()
                                   << "' cannot pass values to its successors";
  for (auto [index, block] : llvm::enumerate(terminator->getSuccessors()))
    branch.getSuccessorOperands(index).append(getValues(block));
  return success();
}

LogicalResult BodyConverter::convertBlock(Block &block) {
  for (Slot slot : arguments.lookup(&block))
    write(slot, block.addArgument(slots.getType(slot), block.front().getLoc()));
  for (const BoundInstruction &instruction : instructions[&block]) {
    InstructionOpInterface op = instruction.op;
    if (instruction.plain)
      convertPlain(instruction);
    else if ((llvm::any_of(op->getOperands(), isRegister) ||
              passed.contains(op) || isa<RetOp>(*op)) &&
             failed(convert(op, *instruction.binding)))
      return failure();
  }
  return passArguments(block.getTerminator());
}

void BodyConverter::eraseRegisters() {
  SmallVector<Operation *> declarations;
  for (Block &block : body) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (isa<RegOp>(op))
        declarations.push_back(&op);
      else if (isa<AddressOp>(op) && isRegister(op.getResult(0)))
        op.erase();
    }
  }
  for (Operation *declaration : declarations)
    declaration->erase();
  body.front().eraseArguments(isRegister);
}

LogicalResult BodyConverter::run() {
  if (failed(checkConvertible()))
    return failure();
  makeReturnsPlain();
  findInstructions();
  DominatorTree tree(body);
  arguments = placeArguments(tree, findAccesses());

  convertArguments();
  // For each depth of the tree, the writes that the blocks above it have made.
  SmallVector<size_t> inherited = {undo.size()};
  for (const DominatorTree::Node &node : tree.getNodes()) {
    inherited.truncate(node.depth + 1);
    undoTo(inherited.back());
    if (failed(convertBlock(*node.block)))
      return failure();
    inherited.push_back(undo.size());
  }
  for (Block &block : body) {
    undoTo(0);
    if (!tree.getNumber(&block) && failed(convertBlock(block)))
      return failure();
  }
  eraseRegisters();
  return success();
}

LogicalResult to_ssa::convertBody(FunctionOpInterface function) {
  return BodyConverter(function).run();
}
