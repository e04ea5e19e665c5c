//===- ConvertBody.cpp - Renaming a function's registers ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BlockArguments.h"
#include "Steps.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_ssa;
using ISA::Effects;
using ISA::Term;
using Kind = Term::Kind;

namespace {
struct BoundInstruction {
  InstructionOpInterface op;
  const ISA::Binding *binding;
};

class BodyConverter {
public:
  explicit BodyConverter(FunctionOpInterface function)
      : function(function), body(function.getFunctionBody()),
        builder(function.getContext()),
        signature(withValueParameters(*Signature::of(function))),
        slots(function), current(slots.size()) {}

  LogicalResult run();

private:
  LogicalResult checkConvertible();
  void makeReturnsPlain();
  void findInstructions();
  std::vector<SlotBlocks> findAccesses();
  void convertArguments();
  LogicalResult convertBlock(Block &block);
  Value convertAddress(AddressOp address, Slot base);
  LogicalResult convert(InstructionOpInterface op, const ISA::Binding &binding);
  LogicalResult finish(InstructionParts &parts, Operation *old,
                       const ISA::Binding &binding, ArrayRef<Slot> written);
  LogicalResult passArguments(Operation *terminator);
  void eraseRegisters();

  Value read(Slot slot);
  void write(Slot slot, Value value) {
    undo.emplace_back(slot, std::exchange(current[slot], value));
  }
  void undoTo(size_t size) {
    for (; undo.size() > size; undo.pop_back())
      current[undo.back().first] = undo.back().second;
  }

  FunctionOpInterface function;
  Region &body;
  OpBuilder builder;
  Signature signature;
  Slots slots;
  /// The instructions that the body had at the start, by block.
  llvm::MapVector<Block *, SmallVector<BoundInstruction, 0>> instructions;
  PassedSlots passed;
  DenseMap<Block *, SmallVector<Slot, 2>> arguments;
  DenseMap<Type, Value> undefs;
  /// The value of each slot at the op that is being converted.
  std::vector<Value> current;
  std::vector<std::pair<Slot, Value>> undo;
};
} // namespace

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

void BodyConverter::findInstructions() {
  bool hasAsync = false;
  for (Block &block : body) {
    SmallVector<BoundInstruction, 0> &list = instructions[&block];
    for (Operation &op : block) {
      if (auto instruction = dyn_cast<InstructionOpInterface>(op)) {
        list.push_back({instruction, &instruction.getBinding()});
        hasAsync |=
            !ISA::Instruction::get(instruction.getOpcode()).asyncFamily.empty();
      }
    }
  }
  if (hasAsync)
    passed = findPassedSlots(body, slots);
}

std::vector<SlotBlocks> BodyConverter::findAccesses() {
  std::vector<SlotBlocks> found(slots.size());
  auto endsWith = [](ArrayRef<Block *> blocks, Block *block) {
    return !blocks.empty() && blocks.back() == block;
  };
  for (Value argument : body.getArguments())
    for (Slot slot : slots.get(argument))
      found[slot].writers.push_back(&body.front());
  for (const auto &[block, list] : instructions) {
    for (auto [op, binding] : list) {
      slots.relaxTypes(op, *binding);
      Accesses accesses = slots.getAccesses(op, *binding);
      if (auto through = passed.find(op); through != passed.end()) {
        accesses.reads.append(through->second);
        accesses.writes.append(through->second);
      }
      for (Slot slot : accesses.reads)
        if (!endsWith(found[slot].writers, block) &&
            !endsWith(found[slot].readers, block))
          found[slot].readers.push_back(block);
      for (Slot slot : accesses.writes)
        if (!endsWith(found[slot].writers, block))
          found[slot].writers.push_back(block);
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

/// An address that stands just before its one user, as in imported code, is
/// changed in place.
Value BodyConverter::convertAddress(AddressOp address, Slot base) {
  if (!address->hasOneUse() ||
      std::next(address->getIterator()) != builder.getInsertionPoint())
    return AddressOp::create(builder, address.getLoc(), address.getType(),
                             read(base), address.getOffsetAttr());
  address->setOperand(0, read(base));
  return address;
}

LogicalResult BodyConverter::convert(InstructionOpInterface op,
                                     const ISA::Binding &binding) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  InstructionParts parts = withoutOperands(op);
  // The results of a value-form op stay in front of those that it gains.
  llvm::append_range(parts.resultTypes, op->getResultTypes());
  SmallVector<Slot, 4> written, updated;
  builder.setInsertionPoint(op);

  rewriteTerms(terms, parts, [&](unsigned at) {
    Term term = terms[at];
    Value input =
        term.kind == Kind::Input ? op->getOperand(term.index) : Value();
    SlotRange lanes =
        input ? slots.get(input, term.selector) : llvm::seq<Slot>(0);
    if (!lanes.empty() && isa<AddressType>(input.getType())) {
      input = convertAddress(input.getDefiningOp<AddressOp>(), *lanes.begin());
      lanes = llvm::seq<Slot>(0);
    }
    if (lanes.empty()) {
      if (input)
        parts.inputs.push_back(input);
      parts.add(term);
      return;
    }
    const ISA::OperandSpec &spec = *binding.operands[at]->spec;
    if (cast<RegisterType>(input.getType()).getLanes() > 1)
      term.selector = ISA::Modifier::None;
    if (spec.registerAccess == ISA::Access::Write)
      term.kind = Kind::Result;
    for (Slot slot : lanes) {
      parts.add(term);
      if (term.kind == Kind::Input)
        parts.inputs.push_back(read(slot));
      if (ISA::writes(spec.registerAccess))
        (term.kind == Kind::Result ? written : updated).push_back(slot);
    }
    if (lanes.size() > 1 && spec.shape != ISA::OperandSpec::Shape::List)
      parts.group(Kind::Vector, lanes.size());
  });

  if (parts.predicate) {
    for (Slot slot : slots.get(parts.predicate))
      parts.predicate = read(slot);
    if (llvm::any_of(written, [&](Slot slot) { return current[slot]; }))
      for (Slot slot : written)
        parts.oldValues.push_back(read(slot));
  }
  written.append(updated);

  if (hasHiddenCarry(op, *binding.variant)) {
    if (binding.variant->hasEffect(Effects::ReadsCarry) || parts.predicate)
      parts.implicit.push_back(read(Slots::carry));
    if (binding.variant->hasEffect(Effects::WritesCarry))
      written.push_back(Slots::carry);
  }
  for (Slot slot : passed.lookup(op)) {
    parts.implicit.push_back(read(slot));
    written.push_back(slot);
  }
  passed.erase(op);
  if (isa<RetOp>(*op))
    for (auto [slot, result] :
         llvm::zip(slots.getReturned(), signature.getResults()))
      parts.implicit.push_back(
          createBitcast(builder, op.getLoc(), read(slot), result.type));
  return finish(parts, op, binding, written);
}

LogicalResult BodyConverter::finish(InstructionParts &parts, Operation *old,
                                    const ISA::Binding &binding,
                                    ArrayRef<Slot> written) {
  for (Slot slot : written)
    parts.resultTypes.push_back(slots.getType(slot));
  InstructionOpInterface created = parts.create(builder, old->getLoc());
  // Only around braces do registers and values follow different rules.
  auto isVector = [](const Term &term) { return term.kind == Kind::Vector; };
  if (llvm::any_of(parts.terms, isVector)) {
    const ISA::Binding *rebound = created.findBinding();
    if (!rebound) {
      created.erase();
      replaceLiteralElements(builder, old->getLoc(), parts);
      created = parts.create(builder, old->getLoc());
      rebound = created.findBinding();
    }
    if (!rebound)
      return old->emitError() << "this instruction has no value form: "
                              << created.check(getPlatform(old))->message;
    StringRef last = binding.operands.back()->spec->name;
    if (rebound->variant == binding.variant &&
        rebound->operands.back()->spec->name != last)
      return old->emitError() << "this instruction has no value form: only the "
                                 "type of a register tells '"
                              << last << "' from '"
                              << rebound->operands.back()->spec->name << "'";
  }
  for (auto [slot, result] :
       llvm::zip(written, created->getResults().take_back(written.size())))
    write(slot, result);
  old->replaceAllUsesWith(created->getResults().drop_back(written.size()));
  old->erase();
  return success();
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
  for (auto [op, binding] : instructions[&block])
    if ((llvm::any_of(op->getOperands(), isRegister) || passed.contains(op) ||
         isa<RetOp>(*op)) &&
        failed(convert(op, *binding)))
      return failure();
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
