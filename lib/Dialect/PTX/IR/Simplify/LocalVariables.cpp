//===- LocalVariables.cpp - Simplifying private variables -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An inlined call passes its `.param` arguments through `.local` variables.
// These patterns turn most of them into values.
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/Variables.h"
#include "llvm/ADT/MapVector.h"

#include <map>

using namespace mlir;
using namespace mlir::ptx;
using ISA::Opcode;
using ISA::StateSpace;
using ISA::Term;

/// The call may have been in a block that is gone, or had a guard that fails.
static LogicalResult releaseParameter(VarOp variable,
                                      PatternRewriter &rewriter) {
  if (variable.getType().getSpace() != StateSpace::Param ||
      llvm::any_of(variable->getUsers(), llvm::IsaPred<CallOp, UnknownOp>))
    return failure();
  rewriter.modifyOpInPlace(variable, [&] { moveToLocal(variable); });
  return success();
}

namespace {
/// An ordinary `ld` or `st` at a constant offset into a variable.
struct Access {
  InstructionOpInterface op;
  int64_t offset;
  ISA::DataType type;
  /// The terms that are loaded or stored, each of `type`.
  ArrayRef<Term> lanes;

  bool isStore() { return op.getOpcode() == Opcode::St; }
  unsigned getLaneSize() const { return ISA::getBitWidth(type) / 8; }
};

/// The lanes that a block has stored so far, by offset.
class Contents {
public:
  void store(Access &access);
  /// Replaces the load, if all that it reads is known.
  LogicalResult forward(Access &load, PatternRewriter &rewriter);

private:
  struct Stored {
    unsigned size;
    /// Null for a literal.
    Value value;
    uint64_t literal;
  };
  static Value convert(const Stored &stored, ISA::DataType loaded, Value result,
                       PatternRewriter &rewriter);

  std::map<int64_t, Stored> lanes;
};
} // namespace

static std::optional<Access> getAccess(AddressOp address, Operation *user) {
  auto op = dyn_cast<InstructionOpInterface>(user);
  if (!op || (op.getOpcode() != Opcode::Ld && op.getOpcode() != Opcode::St))
    return std::nullopt;
  FailureOr<ISA::Binding> binding = op.bind();
  auto offset = static_cast<int64_t>(address.getOffset().value_or(0));
  if (failed(binding) || binding->variant->hasEffect(ISA::Effects::Volatile) ||
      hasUsedBytesPragma(op) || !llvm::isInt<32>(offset))
    return std::nullopt;
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  unsigned data = op.getOpcode() == Opcode::St ? 1 : 0;
  ArrayRef<Term> lanes = terms.slice(data, terms[data].getSpan())
                             .drop_front(terms[data].isGroup());
  // A vector register or a fragment is one term for several lanes.
  if (lanes.size() != binding->operands[data]->lengths.front() ||
      hasFragments(op))
    return std::nullopt;
  return Access{op, offset, ISA::getDataType(binding->variant->get("t")),
                lanes};
}

void Contents::store(Access &access) {
  int64_t offset = access.offset;
  unsigned size = access.getLaneSize();
  for (const Term &term : access.lanes) {
    auto first = lanes.lower_bound(offset);
    if (first != lanes.begin() &&
        std::prev(first)->first + std::prev(first)->second.size > offset)
      --first;
    lanes.erase(first, lanes.lower_bound(offset + size));

    Value value = term.kind == Term::Kind::Input
                      ? access.op->getOperand(term.index)
                      : Value();
    std::optional<uint64_t> literal = getExactLiteral(term, access.type);
    // A wider float would be converted, and not cut.
    bool isKnown = value ? isValueType(value.getType()) &&
                               (getBitWidth(value.getType()) == 8 * size ||
                                (isa<IntegerType>(value.getType()) &&
                                 ISA::isIntegerOrBits(access.type)))
                         : literal.has_value();
    if (isKnown && isPlain(term) && !access.op.getGuard())
      lanes[offset] = {size, value, literal.value_or(0)};
    offset += size;
  }
}

/// What a load of the type `loaded` makes of the first bytes of `stored`.
Value Contents::convert(const Stored &stored, ISA::DataType loaded,
                        Value result, PatternRewriter &rewriter) {
  Location loc = result.getLoc();
  Type type = result.getType();
  unsigned from = ISA::getBitWidth(loaded), to = getBitWidth(type);
  Value value = stored.value;
  if (!value)
    value = ConstantOp::create(
        rewriter, loc,
        rewriter.getIntegerAttr(
            rewriter.getIntegerType(8 * stored.size),
            APInt(64, stored.literal).trunc(8 * stored.size)));
  unsigned width = getBitWidth(value.getType());
  if (width == from && from == to)
    return createBitcast(rewriter, loc, value, type);

  StringRef sign = ISA::getKind(loaded) == ISA::TypeKind::Signed ? ".s" : ".u";
  value =
      InstructionParts(rewriter.getContext(),
                       ("cvt" + sign + Twine(to) + sign + Twine(from)).str())
          .addResult(rewriter.getIntegerType(to))
          .add(createBitcast(rewriter, loc, value,
                             rewriter.getIntegerType(width)))
          .create(rewriter, loc)
          ->getResult(0);
  return createBitcast(rewriter, loc, value, type);
}

LogicalResult Contents::forward(Access &load, PatternRewriter &rewriter) {
  unsigned size = load.getLaneSize();
  SmallVector<Stored, 4> sources;
  for (auto [index, term] : llvm::enumerate(load.lanes)) {
    if (term.kind == Term::Kind::Sink)
      continue;
    auto found = lanes.find(load.offset + int64_t(index) * size);
    if (term.kind != Term::Kind::Result || found == lanes.end() ||
        found->second.size < size || found->second.size > 8)
      return failure();
    Value result = load.op->getResult(term.index);
    unsigned width = getBitWidth(result.getType());
    if (width > 64 || isAsynchronousRegister(result) ||
        (width != 8 * size && !ISA::isIntegerOrBits(load.type)))
      return failure();
    sources.push_back(found->second);
  }
  if (load.op.getGuard())
    return failure();
  rewriter.setInsertionPoint(load.op);
  SmallVector<Value, 4> values;
  for (auto [stored, result] : llvm::zip(sources, load.op->getResults()))
    values.push_back(convert(stored, load.type, result, rewriter));
  rewriter.replaceOp(load.op, values);
  return success();
}

/// If only ordinary accesses reach a `.local` variable, loads take what their
/// block has stored, and the stores go once there is no load.
static LogicalResult forwardStores(VarOp variable, PatternRewriter &rewriter) {
  if (variable.getType().getSpace() != StateSpace::Local)
    return failure();
  llvm::MapVector<Block *, SmallVector<Access, 2>> blocks;
  for (Operation *user : variable->getUsers()) {
    if (isa<DeclaredHereOp>(user))
      continue;
    auto address = dyn_cast<AddressOp>(user);
    if (!address)
      return failure();
    for (Operation *op : address->getUsers()) {
      std::optional<Access> access = getAccess(address, op);
      if (!access || op->getParentOp() != variable->getParentOp())
        return failure();
      blocks[op->getBlock()].push_back(*access);
    }
  }

  bool hasChanged = false, isRead = false;
  SmallVector<Operation *> stores;
  for (auto &[block, accesses] : blocks) {
    llvm::sort(accesses, [](const Access &a, const Access &b) {
      return a.op->isBeforeInBlock(b.op);
    });
    Contents contents;
    for (Access &access : accesses) {
      if (access.isStore()) {
        contents.store(access);
        stores.push_back(access.op);
      } else if (succeeded(contents.forward(access, rewriter))) {
        hasChanged = true;
      } else {
        isRead = true;
      }
    }
  }
  if (isRead)
    return success(hasChanged);
  for (Operation *store : stores)
    rewriter.eraseOp(store);
  return success(hasChanged || !stores.empty());
}

void ptx::populateVariablePatterns(RewritePatternSet &patterns) {
  patterns.add(releaseParameter);
  patterns.add(forwardStores);
}
