//===- Vectors.cpp - Taking vectors apart ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/Vectors.h"

#include "Rewriting.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Term;
using Values = SmallVector<Value>;

namespace {
/// Wraps each instruction in `ptx.unpack` and `ptx.pack`, and then moves those
/// towards each other until they cancel.
class VectorSplitter {
public:
  explicit VectorSplitter(Region &body)
      : body(body), builder(body.getContext()) {}
  void run();

private:
  Value pack(Location loc, Type type, ValueRange parts);
  Values unpack(Location loc, Value vector, unsigned count);
  void replace(Value old, Value replacement);

  void spellOut(InstructionOpInterface op);
  bool splitArgument(BlockArgument argument, unsigned count);
  void splitTargets(PackOp op);
  Values regroup(PackOp source, unsigned count);
  Values findParts(UnpackOp op);
  void drainWorklist();
  void eraseUnused();

  Region &body;
  OpBuilder builder;
  /// No pack or unpack is erased while this is in use.
  SetVector<Operation *> worklist;
};
} // namespace

Value VectorSplitter::pack(Location loc, Type type, ValueRange parts) {
  auto op = PackOp::create(builder, loc, type, parts);
  worklist.insert(op);
  return op;
}

Values VectorSplitter::unpack(Location loc, Value vector, unsigned count) {
  auto op = UnpackOp::create(builder, loc, vector, count);
  worklist.insert(op);
  return op.getParts();
}

void VectorSplitter::replace(Value old, Value replacement) {
  worklist.insert_range(
      llvm::make_filter_range(old.getUsers(), llvm::IsaPred<UnpackOp>));
  if (auto source = replacement.getDefiningOp<PackOp>())
    worklist.insert(source);
  old.replaceAllUsesWith(replacement);
}

void VectorSplitter::spellOut(InstructionOpInterface op) {
  FragmentSizes sizes(op, op.getBinding());
  Location loc = op.getLoc();
  builder.setInsertionPoint(op);
  auto getRegisters = [&](unsigned operand) {
    unsigned count = sizes.operands[operand];
    Value value = op->getOperand(operand);
    return count > 0 ? unpack(loc, value, count) : Values{value};
  };

  SyntaxAttr syntax = op.getSyntaxAttr();
  InstructionParts parts = withoutOperands(op);
  rewriteTerms(syntax.getTerms(), parts, [&](unsigned at) {
    const Term &term = syntax.getTerms()[at];
    unsigned count = 0;
    if (term.kind == Term::Kind::Input) {
      parts.inputs.append(getRegisters(term.index));
      count = sizes.operands[term.index];
    } else if (term.kind == Term::Kind::Result) {
      count = sizes.results[term.index];
    }
    parts.terms.append(std::max(count, 1U), term);
    if (count > 0)
      parts.group(Term::Kind::Vector, count);
  });
  parts.implicit.clear();
  parts.oldValues.clear();
  for (unsigned index : llvm::seq(syntax.getNumImplicit()))
    parts.implicit.append(getRegisters(syntax.getNumInputs() + index));
  for (unsigned index : llvm::seq<unsigned>(op.getOldValues().size()))
    parts.oldValues.append(getRegisters(syntax.getGuardIndex() + 1 + index));
  for (auto [type, count] : llvm::zip(op->getResultTypes(), sizes.results))
    parts.resultTypes.append(
        std::max(count, 1U),
        count > 0 ? getPartType(cast<VectorType>(type), count) : type);

  ValueRange rest = parts.create(builder, loc)->getResults();
  for (auto [result, count] : llvm::zip(op->getResults(), sizes.results)) {
    replace(result, count > 0
                        ? pack(loc, result.getType(), rest.take_front(count))
                        : rest.front());
    rest = rest.drop_front(std::max(count, 1U));
  }
  op.erase();
}

static SuccessorOperands getPassed(BlockOperand &edge) {
  return cast<BranchOpInterface>(edge.getOwner())
      .getSuccessorOperands(edge.getOperandNumber());
}

/// Says whether all branches to the block allow it.
bool VectorSplitter::splitArgument(BlockArgument argument, unsigned count) {
  Block *block = argument.getOwner();
  unsigned position = argument.getArgNumber();
  if (block->isEntryBlock() ||
      llvm::any_of(block->getUses(), [&](BlockOperand &edge) {
        return !isa<BranchOpInterface>(edge.getOwner()) ||
               getPassed(edge).isOperandProduced(position);
      }))
    return false;

  Location loc = argument.getLoc();
  for (BlockOperand &edge : block->getUses()) {
    builder.setInsertionPoint(edge.getOwner());
    Values passed = unpack(loc, getPassed(edge)[position], count);
    getPassed(edge).append(passed);
    getPassed(edge).erase(position);
  }
  auto type = cast<VectorType>(argument.getType());
  Values parts(count);
  for (Value &part : parts)
    part = block->addArgument(getPartType(type, count), loc);
  builder.setInsertionPointToStart(block);
  replace(argument, pack(loc, type, parts));
  block->eraseArgument(position);
  return true;
}

/// Splits the block arguments to which branches pass the op's vector.
void VectorSplitter::splitTargets(PackOp op) {
  auto splitOne = [&](OpOperand &use) {
    auto branch = dyn_cast<BranchOpInterface>(use.getOwner());
    std::optional<BlockArgument> target =
        branch ? branch.getSuccessorBlockArgument(use.getOperandNumber())
               : std::nullopt;
    return target && splitArgument(*target, op.getParts().size());
  };
  // Each split changes the uses, so the search starts again.
  while (llvm::any_of(op->getUses(), splitOne))
    ;
}

/// The vector of `source` in `count` parts. All parts have a power of two of
/// bits, so one count divides the other.
Values VectorSplitter::regroup(PackOp source, unsigned count) {
  OperandRange given = source.getParts();
  if (given.size() == count)
    return given;
  Values parts;
  if (given.size() < count) {
    for (Value part : given)
      parts.append(unpack(source.getLoc(), part, count / given.size()));
    return parts;
  }
  size_t step = given.size() / count;
  for (size_t start = 0; start < given.size(); start += step)
    parts.push_back(pack(source.getLoc(), getPartType(source.getType(), count),
                         given.slice(start, step)));
  return parts;
}

/// What can replace the op's results; empty if only the whole vector is known.
Values VectorSplitter::findParts(UnpackOp op) {
  unsigned count = op.getParts().size();
  Type type = op.getParts().front().getType();
  if (type == op.getVector().getType())
    return {op.getVector()};
  if (auto argument = dyn_cast<BlockArgument>(op.getVector()))
    splitArgument(argument, count);
  builder.setInsertionPoint(op);
  if (auto source = op.getVector().getDefiningOp<PackOp>())
    return regroup(source, count);

  Values parts;
  Attribute constant;
  (void)matchPattern(op.getVector(), m_Constant(&constant));
  std::optional<APInt> bits = getVectorBits(constant);
  if (!bits && !op.getVector().getDefiningOp<UndefOp>())
    return parts;
  unsigned width = getBitWidth(type);
  for (unsigned index : llvm::seq(count))
    if (bits)
      parts.push_back(ConstantOp::create(
          builder, op.getLoc(),
          getConstantAttr(type, bits->extractBits(width, index * width))));
    else
      parts.push_back(UndefOp::create(builder, op.getLoc(), type));
  return parts;
}

void VectorSplitter::drainWorklist() {
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (op->use_empty())
      continue;
    if (auto whole = dyn_cast<PackOp>(op)) {
      if (whole.getParts().front().getType() == whole.getType())
        replace(whole, whole.getParts().front());
      splitTargets(whole);
      continue;
    }
    Values parts = findParts(cast<UnpackOp>(op));
    for (auto [result, part] : llvm::zip(op->getResults(), parts))
      replace(result, part);
  }
}

void VectorSplitter::eraseUnused() {
  auto consider = [&](Operation *op) {
    if (op && op->use_empty() &&
        (isa<PackOp, UnpackOp>(op) ||
         ((isa<UndefOp>(op) || op->hasTrait<OpTrait::ConstantLike>()) &&
          isa<VectorType>(op->getResult(0).getType()))))
      worklist.insert(op);
  };
  body.walk(consider);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    auto sources = llvm::map_to_vector(op->getOperands(), [](Value operand) {
      return operand.getDefiningOp();
    });
    op->erase();
    llvm::for_each(sources, consider);
  }
}

static bool needsSpellingOut(Operation *op) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  return instruction && hasFragments(instruction);
}

static bool usesVectors(Region &body) {
  WalkResult search = body.walk([](Operation *op) {
    bool isFound = isa<PackOp, UnpackOp>(op) || needsSpellingOut(op) ||
                   llvm::any_of(op->getResultTypes(), isWideVectorType);
    return isFound ? WalkResult::interrupt() : WalkResult::advance();
  });
  return search.wasInterrupted();
}

void VectorSplitter::run() {
  if (!usesVectors(body))
    return;
  // In a block that cannot be reached, a vector may be made of its own parts.
  IRRewriter rewriter(builder);
  (void)eraseUnreachableBlocks(rewriter, body);

  body.walk([&](Operation *op) {
    if (isa<PackOp, UnpackOp>(op))
      worklist.insert(op);
    else if (needsSpellingOut(op))
      spellOut(cast<InstructionOpInterface>(op));
  });
  drainWorklist();
  // No instruction says how to split the wide arguments that are left.
  for (Block &block : body)
    for (BlockArgument argument : llvm::to_vector(block.getArguments()))
      if (isWideVectorType(argument.getType()))
        splitArgument(argument, countDefaultRegisters(argument.getType()));
  drainWorklist();
  eraseUnused();
}

void ptx::spellOutVectors(Region &body) { VectorSplitter(body).run(); }

//===----------------------------------------------------------------------===//
// Vectors in one register
//===----------------------------------------------------------------------===//

/// `mov` joins and splits the halves of a register of any size.
static Value joinByHalves(OpBuilder &builder, Location loc, Type type,
                          ValueRange parts) {
  if (parts.size() == 1)
    return createBitcast(builder, loc, parts.front(), type);
  unsigned width = getBitWidth(type);
  InstructionParts move(builder.getContext(), getCopySpelling(width));
  move.addResult(type);
  size_t half = parts.size() / 2;
  for (ValueRange some : {parts.take_front(half), parts.drop_front(half)})
    move.add(half == 1 ? some.front()
                       : joinByHalves(builder, loc,
                                      builder.getIntegerType(width / 2), some));
  return move.group(Term::Kind::Vector, 2).create(builder, loc)->getResult(0);
}

static void splitByHalves(OpBuilder &builder, Location loc, Value whole,
                          ValueRange parts) {
  if (parts.size() == 1)
    return parts.front().replaceAllUsesWith(
        createBitcast(builder, loc, whole, parts.front().getType()));
  unsigned width = getBitWidth(whole.getType());
  size_t half = parts.size() / 2;
  Type type =
      half == 1 ? parts.front().getType() : builder.getIntegerType(width / 2);
  Operation *move =
      InstructionParts(builder.getContext(), getCopySpelling(width))
          .addResult(type)
          .addResult(type)
          .group(Term::Kind::Vector, 2)
          .add(whole)
          .create(builder, loc);
  splitByHalves(builder, loc, move->getResult(0), parts.take_front(half));
  splitByHalves(builder, loc, move->getResult(1), parts.drop_front(half));
}

void ptx::expandPacking(Region &body) {
  for (Operation &op : llvm::make_early_inc_range(body.getOps())) {
    OpBuilder builder(&op);
    auto whole = dyn_cast<PackOp>(op);
    auto parts = dyn_cast<UnpackOp>(op);
    if (whole && isValueType(whole.getType()))
      whole.replaceAllUsesWith(joinByHalves(builder, op.getLoc(),
                                            whole.getType(), whole.getParts()));
    else if (parts && isValueType(parts.getVector().getType()))
      splitByHalves(builder, op.getLoc(), parts.getVector(), parts.getParts());
    else
      continue;
    op.erase();
  }
}
