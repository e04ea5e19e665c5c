//===- Canonicalize.cpp - Simplifying instructions and branches -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Primitive;
using ISA::Term;

static LogicalResult rebuild(Operation *op, const InstructionParts &parts,
                             PatternRewriter &rewriter) {
  rewriter.replaceOp(op, parts.create(rewriter, op->getLoc()));
  return success();
}

/// Replaces a terminator by a jump to one of its successors.
static LogicalResult jumpToSuccessor(Operation *op, unsigned index,
                                     PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<FallthroughOp>(
      op, getAllSuccessorOperands(op)[index], op->getSuccessor(index));
  return success();
}

//===----------------------------------------------------------------------===//
// Modifiers
//===----------------------------------------------------------------------===//

/// Gives equal instructions one spelling, so that CSE can merge them.
static LogicalResult respell(InstructionOpInterface op,
                             PatternRewriter &rewriter) {
  const ISA::Match &written = op.getMatch();
  StringRef spelling = written.getCanonicalSpelling();
  if (written.getFault() || spelling == written.getSpelling())
    return failure();
  auto modifiers = ModifiersAttr::get(
      op.getContext(), written.getInstruction().getChain(spelling));
  // The new order is that of one form, and must still match the same forms.
  const ISA::Match &usual = modifiers.match(op.getOpcode());
  if (usual.getCanonicalSpelling() != usual.getSpelling() ||
      !llvm::equal(written.getVariants(), usual.getVariants(),
                   [](const ISA::Variant &a, const ISA::Variant &b) {
                     return &a.getForm() == &b.getForm();
                   }))
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op.setModifiersAttr(modifiers); });
  return success();
}

//===----------------------------------------------------------------------===//
// Guards and operands
//===----------------------------------------------------------------------===//

static LogicalResult absorbConstants(InstructionOpInterface op,
                                     PatternRewriter &rewriter) {
  if (llvm::none_of(
          op->getOperands().take_front(op.getSyntaxAttr().getNumInputs()),
          [](Value input) { return getConstantBits(input).has_value(); }))
    return failure();
  InstructionParts parts(op);
  if (!parts.absorbConstants(getPlatform(op)))
    return failure();
  return rebuild(op, parts, rewriter);
}

static LogicalResult dropGuard(InstructionOpInterface op,
                               const ISA::Binding &binding,
                               PatternRewriter &rewriter) {
  InstructionParts parts(op);
  parts.guard = Guard::None;
  if (op->hasSuccessors())
    parts.successors.pop_back();
  // The flag was an operand only to be kept if the guard failed.
  if (binding.variant->hasEffect(ISA::Effects::WritesCarry) &&
      !binding.variant->hasEffect(ISA::Effects::ReadsCarry))
    parts.implicit.clear();
  return rebuild(op, parts, rewriter);
}

static LogicalResult skipInstruction(InstructionOpInterface op,
                                     PatternRewriter &rewriter) {
  if (op->hasSuccessors())
    return jumpToSuccessor(op, op->getNumSuccessors() - 1, rewriter);
  if (isAsynchronous(op) || hasUsedBytesPragma(op) ||
      llvm::any_of(op->getResults(), isAsynchronousRegister))
    return failure();
  SmallVector<Value> kept(op->getNumResults());
  for (const Tie &tie : getTies(op))
    kept[tie.result.getResultNumber()] = tie.operand->get();
  if (getCarryOut(op))
    kept.back() = getCarryIn(op)->get();
  for (auto [value, type] : llvm::zip(kept, op->getResultTypes()))
    if (!value)
      value = UndefOp::create(rewriter, op.getLoc(), type);
  rewriter.replaceOp(op, kept);
  return success();
}

static LogicalResult resolveGuard(InstructionOpInterface op,
                                  PatternRewriter &rewriter) {
  Value guard = op.getGuard();
  std::optional<APInt> bits = guard ? getConstantBits(guard) : std::nullopt;
  if (!bits)
    return failure();
  const ISA::Binding *binding = op.findBinding();
  if (!binding)
    return failure();
  return bits->isOne() == (op.getSyntaxAttr().getGuard() == Guard::IfTrue)
             ? dropGuard(op, *binding, rewriter)
             : skipInstruction(op, rewriter);
}

/// The source of an unguarded copy or `not` that gives a value.
static Value getInvertibleSource(InstructionOpInterface op) {
  if (!op || op->getNumResults() != 1 || op->getNumOperands() != 1 ||
      op.getGuard() || hasDeclaredEffects(op))
    return {};
  if (getPrimitive(op) == Primitive::Not &&
      llvm::all_of(op.getSyntaxAttr().getTerms(), isPlain))
    return op->getOperand(0);
  return getCopySource(op);
}

/// A change of type there and back, or `not` twice.
static LogicalResult cancelInverses(InstructionOpInterface op,
                                    PatternRewriter &rewriter) {
  Value middle = getInvertibleSource(op);
  auto first = middle ? middle.getDefiningOp<InstructionOpInterface>()
                      : InstructionOpInterface();
  Value source = getInvertibleSource(first);
  if (!source || first.getOpcode() != op.getOpcode())
    return failure();
  Value result = op->getResult(0);
  if (source == result || source.getType() != result.getType() ||
      isAsynchronousRegister(source) || isAsynchronousRegister(result))
    return failure();
  rewriter.replaceOp(op, source);
  return success();
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

/// Whether the op writes its addresses as `[a]`, and not as `[a, b]`.
static bool takesOffsets(Operation *op) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  if (!instruction)
    return isa<MaskedLoadOp>(op);
  return llvm::none_of(
      instruction.getSyntaxAttr().getTerms(),
      [](const Term &term) { return term.kind == Term::Kind::Brackets; });
}

/// Moves a constant from a sum into its users, if all of them are addresses.
/// Any other user would keep both the sum and its base in registers. A sum of
/// 32 bits stays, since it may wrap around where an address does not.
static LogicalResult moveOffsetIntoAddresses(InstructionOpInterface op,
                                             PatternRewriter &rewriter) {
  Primitive primitive = getPrimitive(op);
  bool subtracts = primitive == Primitive::Subtract;
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  if ((!subtracts && primitive != Primitive::Add) || op.getGuard() ||
      op->getNumResults() != 1 || op->getNumOperands() != 1 ||
      !llvm::all_of(terms, isPlain))
    return failure();
  const Term &literal =
      terms[!subtracts && terms[1].kind == Term::Kind::Integer ? 1 : 2];
  Value base = op->getOperand(0);
  if (literal.kind != Term::Kind::Integer || !llvm::isInt<32>(literal.value) ||
      !isValueType(base.getType()) || getBitWidth(base.getType()) != 64)
    return failure();
  ISA::ValueInfo info = getValueInfo(base.getType());

  SmallVector<std::pair<AddressOp, int64_t>> changes;
  for (Operation *user : op->getUsers()) {
    auto address = dyn_cast<AddressOp>(user);
    if (!address || !llvm::all_of(address->getUsers(), takesOffsets) ||
        (info.isPointer && info.space != address.getType().getSpace()))
      return failure();
    auto offset =
        static_cast<int64_t>(address.getOffset().value_or(0) +
                             (subtracts ? -literal.value : literal.value));
    // PTX's offsets are signed, and have 32 bits.
    if (!llvm::isInt<32>(offset))
      return failure();
    changes.emplace_back(address, offset);
  }
  for (auto [address, offset] : changes) {
    rewriter.setInsertionPoint(address);
    rewriter.replaceOpWithNewOp<AddressOp>(
        address, address.getType(), base,
        offset ? rewriter.getI64IntegerAttr(offset) : IntegerAttr());
  }
  rewriter.eraseOp(op);
  return success();
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

static LogicalResult resolveTable(BrxIdxOp op, PatternRewriter &rewriter) {
  const Term &term = op.getSyntax().getTerms().front();
  auto index = static_cast<uint32_t>(term.value);
  if (op.getSyntax().isGuarded() || term.kind != Term::Kind::Integer ||
      index >= op->getNumSuccessors())
    return failure();
  return jumpToSuccessor(op, index, rewriter);
}

static LogicalResult joinEqualSuccessors(BraOp op, PatternRewriter &rewriter) {
  if (op->getSuccessor(0) != getUntakenSuccessor(op))
    return failure();
  SmallVector<OperandRange, 2> passed = getAllSuccessorOperands(op);
  if (!llvm::equal(passed[0], passed[1]))
    return failure();
  return jumpToSuccessor(op, 0, rewriter);
}

static bool isReachable(Block *block) {
  return llvm::any_of(llvm::inverse_depth_first(block),
                      [](Block *before) { return before->isEntryBlock(); });
}

/// Whether the block can be appended to its only predecessor.
static bool canMerge(Block *block) {
  Block *before = block->getSinglePredecessor();
  if (!before || before == block || before->getNumSuccessors() != 1 ||
      !isa<BraOp, FallthroughOp>(before->getTerminator()))
    return false;
  // These markers apply to the text below them, so their block must not move.
  return block == before->getNextNode() ||
         llvm::none_of(
             *block, llvm::IsaPred<LocOp, ScopeBeginOp, ScopeEndOp, TargetOp>);
}

/// Appends the block's only successor to it, if that is possible.
static bool mergeSuccessor(Block *block, PatternRewriter &rewriter) {
  if (block->getNumSuccessors() != 1 || !canMerge(block->getSuccessor(0)))
    return false;
  Block *next = block->getSuccessor(0);
  Operation *jump = block->getTerminator();
  SmallVector<Value> passed(getAllSuccessorOperands(jump).front());
  // In a loop that cannot be reached, a value would come to depend on itself.
  if (!passed.empty() && !isReachable(block))
    return false;
  rewriter.eraseOp(jump);
  rewriter.mergeBlocks(next, block, passed);
  return true;
}

/// A chain merges from its head and at once, so that each op moves, and is
/// numbered, only once.
template <typename JumpOp>
static LogicalResult mergeBlocks(JumpOp op, PatternRewriter &rewriter) {
  Block *block = op->getBlock();
  if (canMerge(block) || !mergeSuccessor(block, rewriter))
    return failure();
  while (mergeSuccessor(block, rewriter))
    ;
  return success();
}

namespace {
struct SimplifyInstruction : OpInterfaceRewritePattern<InstructionOpInterface> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(InstructionOpInterface op,
                                PatternRewriter &rewriter) const override {
    if (hasDeclaredEffects(op))
      return failure();
    for (auto simplify : {respell, resolveGuard, absorbConstants,
                          cancelInverses, moveOffsetIntoAddresses})
      if (succeeded(simplify(op, rewriter)))
        return success();
    return failure();
  }
};

/// Folding a branch can cut a loop off. The patterns of `cf` then merge its
/// blocks into ops that use their own results, and crash or never end. This
/// pattern comes before them, and erases the loop.
struct EraseUnreachableLoop : OpInterfaceRewritePattern<BranchOpInterface> {
  explicit EraseUnreachableLoop(MLIRContext *context)
      : OpInterfaceRewritePattern(context, /*benefit=*/2) {}

  LogicalResult matchAndRewrite(BranchOpInterface op,
                                PatternRewriter &rewriter) const override {
    if (op->getNumSuccessors() != 1 || op->getSuccessor(0)->args_empty() ||
        !op->getSuccessor(0)->getSinglePredecessor() ||
        isReachable(op->getBlock()))
      return failure();
    return eraseUnreachableBlocks(rewriter, *op->getParentRegion());
  }
};
} // namespace

void PTXDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  patterns.add<SimplifyInstruction, EraseUnreachableLoop>(getContext());
  patterns.add(resolveTable);
  patterns.add(joinEqualSuccessors);
  patterns.add(mergeBlocks<BraOp>);
  patterns.add(mergeBlocks<FallthroughOp>);
  populateVariablePatterns(patterns);
}
