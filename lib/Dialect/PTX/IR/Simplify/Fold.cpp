//===- Fold.cpp - Folding constants and copies ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `--sccp` folds with operands that may turn out not to be constant. So nothing
// here changes an op, or gives a value other than one of its operands.
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/Interfaces/FoldInterfaces.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "ptx/Semantics/Arithmetic.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::DataType;
using ISA::Effects;
using ISA::Primitive;
using ISA::Term;
using semantics::IntegerFormat;
using semantics::Word;

std::optional<uint64_t> ptx::getExactLiteral(const Term &term, DataType type) {
  unsigned width = ISA::getBitWidth(type);
  if (term.kind == Term::Kind::Integer
          ? IntegerFormat::of(type).has_value()
          : (term.kind == Term::Kind::Single && width == 32) ||
                (term.kind == Term::Kind::Double && width == 64))
    return semantics::getLiteralBits(term, type);
  return std::nullopt;
}

bool ptx::isAsynchronous(InstructionOpInterface op) {
  return mayHaveEffect(op, Effects::AsyncResult | Effects::AwaitsResults |
                               Effects::FencesRegisters);
}

/// Whether the operand is implicit or in braces, unlike a descriptor or guard.
static bool isFragment(SyntaxAttr syntax, unsigned operand) {
  if (operand >= syntax.getNumInputs())
    return !syntax.isGuarded() || operand != syntax.getGuardIndex();
  ArrayRef<Term> terms = syntax.getTerms();
  return llvm::none_of(ISA::getOperandTerms(terms), [&](unsigned at) {
    return terms[at].kind == Term::Kind::Input && terms[at].index == operand;
  });
}

bool ptx::isAsynchronousRegister(Value value) {
  return mayHaveEffect(value.getDefiningOp<InstructionOpInterface>(),
                       Effects::AsyncResult) ||
         llvm::any_of(value.getUses(), [](OpOperand &use) {
           auto user = dyn_cast<InstructionOpInterface>(use.getOwner());
           return isAsynchronous(user) &&
                  (isa<VectorType>(use.get().getType()) ||
                   isFragment(user.getSyntaxAttr(), use.getOperandNumber()));
         });
}

namespace {
/// Folds one instruction that has results, no effects, and a guard that holds.
class InstructionFolder {
public:
  InstructionFolder(InstructionOpInterface op, ArrayRef<Attribute> constants,
                    const ISA::Binding &binding)
      : op(op), constants(constants), terms(op.getSyntaxAttr().getTerms()),
        binding(binding) {}

  LogicalResult evaluate(SmallVectorImpl<OpFoldResult> &results);
  /// The operand that the only result equals, or null.
  Value findEqualOperand();

private:
  std::optional<Word> getSource(unsigned at);
  bool addOperand(const ISA::Operand &operand, SmallVectorImpl<Word> &sources,
                  SmallVectorImpl<Value> &destinations);

  InstructionOpInterface op;
  ArrayRef<Attribute> constants;
  ArrayRef<Term> terms;
  const ISA::Binding &binding;
};
} // namespace

/// The bits of a term, if they are known.
std::optional<Word> InstructionFolder::getSource(unsigned at) {
  const Term &term = terms[at];
  const ISA::Operand &operand = *binding.operands[at];
  if (term.selector != ISA::Modifier::None ||
      term.prefix == Term::Prefix::Minus || operand.types.empty() ||
      ISA::getBitWidth(operand.types.front()) > 64)
    return std::nullopt;
  std::optional<Word> word = getExactLiteral(term, operand.types.front());
  if (term.kind == Term::Kind::Input) {
    Type type = op->getOperand(term.index).getType();
    std::optional<APInt> bits = getConstantBits(constants[term.index]);
    // The attribute of `llvm.mlir.constant` may have another width.
    if (bits && bits->getBitWidth() != getBitWidth(type) &&
        !isa<IntegerAttr>(constants[term.index]))
      return std::nullopt;
    if (bits && (!term.hasOffset || isa<IntegerType>(type)))
      word = bits->sextOrTrunc(64).getZExtValue() + term.value;
  }
  return word && term.prefix == Term::Prefix::Not ? ~*word : word;
}

/// Appends an operand's words as `Arithmetic` wants them. A destination is null
/// if it is `_` or left out.
bool InstructionFolder::addOperand(const ISA::Operand &operand,
                                   SmallVectorImpl<Word> &sources,
                                   SmallVectorImpl<Value> &destinations) {
  if (!operand.parts.empty())
    return llvm::all_of(operand.parts, [&](const ISA::Operand &part) {
      return addOperand(part, sources, destinations);
    });
  if (operand.isWritten() && !llvm::is_contained(binding.operands, &operand))
    destinations.emplace_back();
  for (auto [at, term] : llvm::enumerate(terms)) {
    if (binding.operands[at] != &operand || term.kind == Term::Kind::Vector)
      continue;
    if (term.kind == Term::Kind::Result && isPlain(term))
      destinations.push_back(op->getResult(term.index));
    else if (term.kind == Term::Kind::Sink)
      destinations.emplace_back();
    else if (std::optional<Word> word = getSource(at);
             word && !operand.isWritten())
      sources.push_back(*word);
    else
      return false;
  }
  return true;
}

LogicalResult
InstructionFolder::evaluate(SmallVectorImpl<OpFoldResult> &results) {
  const ISA::Variant &variant = *binding.variant;
  SmallVector<Word> sources;
  SmallVector<Value> destinations;
  if (!llvm::all_of(variant.getOperands(), [&](const ISA::Operand &operand) {
        return addOperand(operand, sources, destinations);
      }))
    return failure();
  if (variant.hasEffect(Effects::ReadsCarry)) {
    std::optional<APInt> flag =
        getConstantBits(constants[op.getSyntaxAttr().getNumInputs()]);
    if (!flag)
      return failure();
    sources.push_back((*flag)[0]);
  }
  if (variant.hasEffect(Effects::WritesCarry))
    destinations.push_back(op->getResults().back());

  std::optional<semantics::Arithmetic> arithmetic = llvm::expectedToOptional(
      semantics::Arithmetic::decode(op.getOpcode(), variant, terms));
  if (!arithmetic || arithmetic->getNumSources() != sources.size() ||
      arithmetic->getNumResults() != destinations.size() ||
      !arithmetic->isSpecified(sources))
    return failure();
  for (auto [result, word] :
       llvm::zip(destinations, arithmetic->evaluate(sources))) {
    if (!result)
      continue;
    unsigned width = getBitWidth(result.getType());
    TypedAttr constant =
        width > 64
            ? nullptr
            : getConstantAttr(result.getType(), APInt(64, word).trunc(width));
    if (!constant)
      return failure();
    results.push_back(constant);
  }
  return success();
}

Value InstructionFolder::findEqualOperand() {
  if (Value source = getCopySource(op))
    return source;
  if (terms.size() < 3 || terms.front().kind != Term::Kind::Result)
    return {};
  auto getInput = [&](unsigned at) {
    return terms[at].kind == Term::Kind::Input && isPlain(terms[at])
               ? op->getOperand(terms[at].index)
               : Value();
  };
  if (binding.variant->getForm().primitive == Primitive::Select) {
    std::optional<Word> predicate = getSource(3);
    return predicate ? getInput(*predicate & 1 ? 1 : 2) : Value();
  }

  std::optional<int64_t> neutral = binding.variant->getNeutralElement();
  if (!neutral)
    return {};
  auto isNeutral = [&](unsigned at) {
    std::optional<Word> word = getSource(at);
    return word &&
           semantics::lowBits(
               *word ^ *neutral,
               ISA::getBitWidth(binding.operands[at]->types.front())) == 0;
  };
  if (binding.variant->getForm().isCommutative && isNeutral(1))
    return getInput(2);
  return isNeutral(2) ? getInput(1) : Value();
}

/// Whether the op is a `mov` from one vector to another, lane by lane.
static bool isVectorCopy(InstructionOpInterface op) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  size_t lanes = op->getNumResults();
  return lanes > 1 && getPrimitive(op) == Primitive::Copy &&
         terms.size() == 2 * (lanes + 1) && llvm::all_of(terms, isPlain) &&
         terms[lanes + 1].kind == Term::Kind::Vector &&
         llvm::equal(op->getOperandTypes(), op->getResultTypes());
}

static LogicalResult foldInstruction(InstructionOpInterface op,
                                     ArrayRef<Attribute> constants,
                                     SmallVectorImpl<OpFoldResult> &results) {
  SyntaxAttr syntax = op.getSyntaxAttr();
  if (!syntax.isGuarded() && isVectorCopy(op)) {
    llvm::append_range(results, op->getOperands());
    return success();
  }
  std::optional<bool> holds = evaluateGuard(syntax, constants);
  bool hasConstant =
      llvm::any_of(constants, [](Attribute known) { return bool(known); }) ||
      llvm::any_of(syntax.getTerms(),
                   [](const Term &term) { return term.isLiteral(); });
  if (!holds || !(hasConstant || getCopySource(op)) || !isMemoryEffectFree(op))
    return failure();
  if (!*holds) {
    if (op.getOldValues().empty())
      return failure();
    llvm::append_range(results, op.getOldValues());
    if (mayHaveEffect(op, Effects::WritesCarry))
      llvm::append_range(results, op.getImplicitOperands());
    return success(results.size() == op->getNumResults());
  }

  const ISA::Binding *binding = op.findBinding();
  if (!binding || hasFragments(op))
    return failure();
  InstructionFolder folder(op, constants, *binding);
  if (succeeded(folder.evaluate(results)))
    return success();
  Value equal = op->getNumResults() == 1 ? folder.findEqualOperand() : Value();
  if (!equal || equal.getType() != op->getResult(0).getType())
    return failure();
  results.assign(1, equal);
  return success();
}

namespace {
struct PTXFoldInterface : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  LogicalResult fold(Operation *op, ArrayRef<Attribute> constants,
                     SmallVectorImpl<OpFoldResult> &results) const override {
    // Pattern drivers fold every op before they merge blocks.
    if (keepNamedOperands(op))
      return success();
    auto instruction = dyn_cast<InstructionOpInterface>(op);
    SmallVector<OpFoldResult, 2> folded;
    if (!instruction || op->getNumResults() == 0 || hasDeclaredEffects(op) ||
        failed(foldInstruction(instruction, constants, folded)) ||
        llvm::any_of(op->getResults(), isAsynchronousRegister))
      return failure();
    for (OpFoldResult result : folded) {
      Operation *source =
          isa<Value>(result) ? cast<Value>(result).getDefiningOp() : nullptr;
      // In a block that cannot be reached, an op may use its own result.
      if (source == op ||
          mayHaveEffect(dyn_cast_or_null<InstructionOpInterface>(source),
                        Effects::AsyncResult))
        return failure();
    }
    results.append(folded);
    return success();
  }
};
} // namespace

void ptx::addFoldInterface(PTXDialect &dialect) {
  dialect.addInterfaces<PTXFoldInterface>();
}
