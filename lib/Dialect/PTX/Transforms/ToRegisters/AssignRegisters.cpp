//===- AssignRegisters.cpp - Rewriting with registers ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Coalescer.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_registers;
using ISA::Term;
using Kind = Term::Kind;

namespace {
/// A register, and the value that it must get.
using Move = std::pair<Value, Value>;

class RegisterAssigner {
public:
  explicit RegisterAssigner(Region &body)
      : body(body), builder(body.getContext()), coalescer(body) {}
  void run();

private:
  void declareRegisters();
  Value getRegister(Value value) {
    return registers.lookup_or(coalescer.getLeader(value), value);
  }
  /// Adds the move unless it would change nothing.
  void addMove(SmallVectorImpl<Move> &moves, Value destination, Value source);
  void createMoves(Location loc, ArrayRef<Move> moves);
  InstructionParts convert(InstructionOpInterface op);
  bool canCopyBeforeBranch(Operation *terminator);
  void convertEdges(Operation *terminator, InstructionParts *parts);
  void labelBlocks();

  Region &body;
  OpBuilder builder;
  Coalescer coalescer;
  /// For the leader of each class.
  DenseMap<Value, Value> registers;
  /// The blocks up to that of the op being converted.
  DenseSet<Block *> earlierBlocks;
};
} // namespace

//===----------------------------------------------------------------------===//
// Registers
//===----------------------------------------------------------------------===//

static StringRef getStem(unsigned bitWidth) {
  switch (bitWidth) {
  case 1:
    return "%p";
  case 8:
    return "%rc";
  case 16:
    return "%rs";
  case 32:
    return "%r";
  case 64:
    return "%rd";
  default:
    return "%rq";
  }
}

void RegisterAssigner::declareRegisters() {
  // Constants and undefined values need a register only if they are read.
  DenseSet<Value> read;
  llvm::StringSet<> taken;
  for (Operation &op : body.getOps()) {
    if (auto declaration = dyn_cast<RegOp>(op))
      taken.insert(declaration.getName().rtrim("0123456789"));
    auto instruction = dyn_cast<InstructionOpInterface>(op);
    if (!instruction)
      continue;
    DenseMap<Value, Value> tiedResults =
        getTiedResults(getCopiedTies(instruction));
    SmallVector<Value> inputs(op.getOperands().take_front(
        instruction.getSyntaxAttr().getNumInputs()));
    if (Value guard = instruction.getGuard())
      inputs.push_back(guard);
    for (Value input : inputs)
      if (Value value = getValueRead(input, tiedResults);
          value && !value.getDefiningOp<InstructionOpInterface>())
        read.insert(value);
  }

  std::map<unsigned, SetVector<Value>> leaders;
  auto add = [&](Value value) {
    if (isValueType(value.getType()))
      leaders[getBitWidth(value.getType())].insert(coalescer.getLeader(value));
  };
  for (Block &block : body) {
    llvm::for_each(block.getArguments(), add);
    for (Operation &op : block) {
      if (auto instruction = dyn_cast<InstructionOpInterface>(op)) {
        llvm::for_each(op.getResults().take_front(
                           instruction.getSyntaxAttr().getNumResults()),
                       add);
        for (const Tie &tie : getCopiedTies(instruction))
          add(tie.result);
      } else if (op.getNumResults() == 1 && read.contains(op.getResult(0))) {
        add(op.getResult(0));
      }
    }
  }

  builder.setInsertionPointToStart(&body.front());
  for (auto &[width, values] : leaders) {
    std::string stem = getStem(width).str();
    while (taken.contains(stem))
      stem += 'v';
    RegisterType type = getBitsRegisterType(builder.getContext(), width);
    auto count = static_cast<int64_t>(values.size());
    auto range =
        RegOp::create(builder, body.getLoc(), SmallVector<Type>(count, type),
                      builder.getStringAttr(stem), TypeAttr::get(type),
                      builder.getI64IntegerAttr(count + 1),
                      builder.getDenseI64ArrayAttr(
                          llvm::to_vector(llvm::seq<int64_t>(1, count + 1))));
    for (auto [leader, reg] : llvm::zip(values, range.getResults()))
      registers[leader] = reg;
  }
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

static void createLiteralCopy(OpBuilder &builder, Location loc, Value to,
                              Type type, const APInt &bits) {
  unsigned width = bits.getBitWidth();
  InstructionParts copy(builder.getContext(), getCopySpelling(width));
  copy.add(to);
  if (width > 64)
    copy.addInteger(bits.extractBitsAsZExtValue(64, 0))
        .addInteger(bits.extractBitsAsZExtValue(64, 64))
        .group(Kind::Vector, 2);
  else if (type.isF32() || type.isF64())
    copy.add(Term::get(width == 32 ? Kind::Single : Kind::Double,
                       bits.getZExtValue()));
  else
    copy.addInteger(width <= 8 ? bits.getZExtValue() : bits.getSExtValue());
  copy.create(builder, loc);
}

void RegisterAssigner::addMove(SmallVectorImpl<Move> &moves, Value destination,
                               Value source) {
  Value to = getRegister(destination);
  if (!source.getDefiningOp<UndefOp>() && to != getRegister(source))
    moves.emplace_back(to, source);
}

/// Creates copies that act as if all sources were read first.
void RegisterAssigner::createMoves(Location loc, ArrayRef<Move> moves) {
  llvm::MapVector<Value, Value> sources;
  DenseMap<Value, unsigned> numReaders;
  for (auto [to, value] : moves)
    if (!getConstantBits(value))
      ++numReaders[sources[to] = getRegister(value)];

  // Writing a register may free its source to be written, and so on.
  Value saved, spare;
  auto drain = [&](Value to) {
    while (Value from = sources.lookup(to)) {
      createCopy(builder, loc, to, from == saved ? spare : from);
      sources[to] = nullptr;
      if (--numReaders[from] > 0)
        break;
      to = from;
    }
  };
  for (auto &[to, from] : sources)
    if (numReaders.lookup(to) == 0)
      drain(to);
  // What is left are cycles.
  for (auto &[to, from] : sources) {
    if (!from)
      continue;
    createCopy(builder, loc, spare = createRegister(builder, loc, to.getType()),
               saved = to);
    drain(to);
  }

  for (auto [to, value] : moves)
    if (std::optional<APInt> bits = getConstantBits(value))
      createLiteralCopy(builder, loc, to, value.getType(), *bits);
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

InstructionParts RegisterAssigner::convert(InstructionOpInterface op) {
  SmallVector<Tie, 2> ties = getCopiedTies(op);
  SmallVector<Move> moves;
  DenseMap<unsigned, Value> updated;
  for (const Tie &tie : ties) {
    addMove(moves, tie.result, tie.operand->get());
    updated[tie.operand->getOperandNumber()] = tie.result;
  }
  createMoves(op.getLoc(), moves);

  DenseMap<Value, Value> tiedResults = getTiedResults(ties);
  InstructionParts parts = withoutOperands(op);
  parts.implicit.clear();
  parts.oldValues.clear();
  if (parts.predicate)
    parts.predicate = getRegister(getValueRead(parts.predicate, tiedResults));
  for (Term term : op.getSyntaxAttr().getTerms()) {
    if (term.kind == Kind::Result) {
      parts.inputs.push_back(getRegister(op->getResult(term.index)));
      term.kind = Kind::Input;
    } else if (term.kind == Kind::Input) {
      Value input = op->getOperand(term.index);
      Value read =
          updated.lookup_or(term.index, getValueRead(input, tiedResults));
      auto address = input.getDefiningOp<AddressOp>();
      if (!address)
        input = getRegister(read);
      else if (read && getRegister(read) != address.getBase())
        input = AddressOp::create(builder, address.getLoc(), address.getType(),
                                  getRegister(read), address.getOffsetAttr());
      parts.inputs.push_back(input);
    }
    parts.add(term);
  }
  return parts;
}

/// Whether the op is a guarded branch back to a loop's start, whose copies
/// would not disturb its guard or the way out. Given a block of their own, they
/// would add a branch to the loop, for which ptxas makes worse code.
bool RegisterAssigner::canCopyBeforeBranch(Operation *terminator) {
  Block *exit = getUntakenSuccessor(terminator);
  Block *start = terminator->getSuccessor(0);
  if (!isa<BraOp>(terminator) || !exit || !earlierBlocks.contains(start))
    return false;
  SmallVector<OperandRange, 2> passed = getAllSuccessorOperands(terminator);
  DenseSet<Value> stillRead = {
      getRegister(cast<InstructionOpInterface>(terminator).getGuard())};
  for (Value value : passed.back())
    stillRead.insert(getRegister(value));
  for (auto [argument, value] :
       llvm::zip(start->getArguments(), passed.front()))
    if (getRegister(argument) != getRegister(value) &&
        (stillRead.contains(getRegister(argument)) ||
         coalescer.mayBeLiveAt(argument, exit)))
      return false;
  return true;
}

/// Copies the arguments of each successor, in a block of its own unless no
/// other way out would notice. `parts` is null if the terminator is no
/// instruction.
void RegisterAssigner::convertEdges(Operation *terminator,
                                    InstructionParts *parts) {
  Location loc = terminator->getLoc();
  bool isOnlyExit =
      isa<FallthroughOp>(terminator) ||
      (isa<BraOp>(terminator) && terminator->getNumSuccessors() == 1);
  bool copiesEarly = canCopyBeforeBranch(terminator);
  OpBuilder::InsertionGuard guard(builder);
  for (auto [index, target, passed] : llvm::enumerate(
           terminator->getSuccessors(), getAllSuccessorOperands(terminator))) {
    SmallVector<Move> moves;
    for (auto [argument, value] : llvm::zip(target->getArguments(), passed))
      addMove(moves, argument, value);
    Block *next = target;
    if (!moves.empty() && !isOnlyExit && !(copiesEarly && index == 0)) {
      next = builder.createBlock(
          &body, std::next(terminator->getBlock()->getIterator()));
      builder.setInsertionPoint(FallthroughOp::create(builder, loc, target));
    }
    createMoves(loc, moves);
    if (parts)
      parts->successors[index] = {next, {}};
  }

  // Going on at the next block needs no second branch.
  if (isa<BraOp>(terminator) && !isOnlyExit &&
      parts->successors.front().first ==
          terminator->getBlock()->getNextNode()) {
    std::swap(parts->successors.front(), parts->successors.back());
    parts->guard =
        parts->guard == Guard::IfTrue ? Guard::IfFalse : Guard::IfTrue;
  }
}

void RegisterAssigner::labelBlocks() {
  auto isWritten = [](BlockOperand &edge) {
    Operation *terminator = edge.getOwner();
    return terminator->getBlock()->getNextNode() != edge.get() ||
           (!isa<FallthroughOp>(terminator) &&
            edge.getOperandNumber() < getTakenSuccessors(terminator).size());
  };
  for (auto [index, block] : llvm::enumerate(body)) {
    builder.setInsertionPointToStart(&block);
    if (!isa<LabelOp>(block.front()) &&
        llvm::any_of(block.getUses(), isWritten))
      LabelOp::create(builder, block.front().getLoc(),
                      "$L__BB" + std::to_string(index));
  }
}

static bool usesValues(Operation &op) {
  return op.getNumResults() > 0 || op.hasSuccessors() ||
         llvm::any_of(op.getOperands(), [](Value operand) {
           return getValueInfo(operand).kind == ISA::ValueInfo::Kind::Value;
         });
}

void RegisterAssigner::run() {
  declareRegisters();
  SmallVector<Operation *> ops =
      llvm::to_vector(llvm::make_pointer_range(body.getOps()));
  SmallVector<Operation *> replaced;
  for (Operation *op : ops) {
    builder.setInsertionPoint(op);
    earlierBlocks.insert(op->getBlock());
    Value result = op->getNumResults() == 1 ? op->getResult(0) : Value();
    if (auto instruction = dyn_cast<InstructionOpInterface>(op)) {
      if (!usesValues(*op))
        continue;
      InstructionParts parts = convert(instruction);
      if (op->hasSuccessors())
        convertEdges(op, &parts);
      if (!result || !getCopySource(instruction) ||
          parts.inputs.front() != parts.inputs.back())
        parts.create(builder, op->getLoc());
    } else if (auto next = dyn_cast<FallthroughOp>(op)) {
      convertEdges(op, nullptr);
      next.getValuesMutable().clear();
      continue;
    } else if (std::optional<APInt> bits =
                   result ? getConstantBits(result) : std::nullopt) {
      if (Value reg = registers.lookup(result))
        createLiteralCopy(builder, op->getLoc(), reg, result.getType(), *bits);
    } else if (!isa<UndefOp>(op) &&
               !(isa<AddressOp>(op) &&
                 getValueInfo(result).kind == ISA::ValueInfo::Kind::Value)) {
      continue;
    }
    replaced.push_back(op);
  }

  for (Operation *op : replaced)
    op->dropAllReferences();
  for (Operation *op : replaced)
    op->erase();
  for (Block &block : llvm::drop_begin(body))
    block.eraseArguments(0, block.getNumArguments());
  labelBlocks();
}

void to_registers::assignRegisters(Region &body) {
  RegisterAssigner(body).run();
}
