//===- BuildInstruction.cpp - Instructions for PTXBuilder -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Draft.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::detail;

using ISA::DataType;
using Kind = ISA::Term::Kind;

/// The register that stands for a value of this type. Only floating-point
/// registers keep their type, so that they fit the same operands as the value.
static RegisterType getRegisterType(Type type) {
  DataType found = getValueInfo(type).type;
  if (found != DataType::F32 && found != DataType::F64 &&
      found != DataType::Pred)
    found = ISA::findDataType(ISA::TypeKind::Bits, ISA::getBitWidth(found));
  return RegisterType::get(type.getContext(), found, 1);
}

InstructionBuilder &InstructionBuilder::when(Value condition) {
  guard = Guard::IfTrue;
  predicate = condition;
  return *this;
}

InstructionBuilder &InstructionBuilder::unless(Value condition) {
  guard = Guard::IfFalse;
  predicate = condition;
  return *this;
}

InstructionBuilder &InstructionBuilder::otherwise(ValueRange values) {
  llvm::append_range(oldValues, values);
  return *this;
}

InstructionBuilder &InstructionBuilder::guardedLike(InstructionOpInterface op) {
  guard = op.getSyntaxAttr().getGuard();
  predicate = op.getGuard();
  return *this;
}

InstructionBuilder &InstructionBuilder::with(ValueRange values) {
  llvm::append_range(implicit, values);
  return *this;
}

/// Checks what the verifier takes for granted.
LogicalResult InstructionBuilder::checkOperands(const BuilderOperand &sources) {
  BuilderOperand all = destinations;
  all.append(sources);
  auto values = llvm::to_vector(implicit);
  values.append(oldValues);
  if (guard != Guard::None)
    values.push_back(predicate);
  for (auto [at, node] : llvm::enumerate(all.nodes)) {
    if (node.term.kind == Kind::Input)
      values.push_back(node.value);
    if (node.isAddress && at < destinations.nodes.size())
      return builder.fail("an address is a source, even that of a store");
    if (node.type && !isValueType(node.type) &&
        (builder.registerForm || !isFragmentType(node.type)))
      return builder.fail("a result must have a type of values, such as i32");
  }
  if (failed(builder.checkVisible(values)))
    return failure();
  for (const auto &[label, arguments] : all.successors)
    if (failed(builder.checkBranch(label, arguments)))
      return failure();
  if (!all.problem.empty())
    return builder.fail(all.problem);
  if (ISA::MaybeFault fault = checkStructure(all.nodes))
    return builder.fail(fault->message);
  if (llvm::any_of(sources.nodes, [](const Node &node) {
        return node.term.kind == Kind::Result;
      }))
    return builder.fail("a result cannot be a source");
  if (!oldValues.empty() && guard == Guard::None)
    return builder.fail("values for a failing guard need a guard");
  return success();
}

Built InstructionBuilder::create(ArrayRef<BuilderOperand> sources) {
  BuilderOperand all;
  for (const BuilderOperand &source : sources)
    all.append(source);
  if (failed(checkOperands(all)))
    return {};

  const ISA::Instruction *instruction =
      expected ? expected : ISA::Instruction::resolve(chain.str());
  ISA::MaybeFault fault;
  if (!instruction) {
    fault = ISA::explainUnknownInstruction(chain.str());
  } else if (auto modifiers = ModifiersAttr::getChecked(
                 [&] { return builder.emitError(); }, builder.getContext(),
                 StringRef(instruction->getChain(chain.str())))) {
    const ISA::Match &match = modifiers.match(instruction->opcode);
    if (!(fault = match.getFault()))
      return create(match, all);
  }
  if (fault)
    (void)builder.fail(describe(*fault));
  builder.hasFailed = true;
  return {};
}

LogicalResult InstructionBuilder::checkPlace(bool isTerminator) {
  Block *block = builder.getInsertionBlock();
  Operation *parent = block->getParentOp();
  if (isa<ptx::ModuleOp>(parent) ||
      (isTerminator && !isa<KernelOp, FuncOp>(parent))) {
    // After a function was refused, its instructions arrive here.
    if (builder.hasFailed)
      return failure();
    return builder.fail("'" + chain.str() +
                        "' needs a 'ptx.kernel' or 'ptx.func' to stand in");
  }
  if (builder.getInsertionPoint() == block->end() &&
      block->mightHaveTerminator())
    return builder.fail("the block has ended; place a label first");
  return success();
}

Draft InstructionBuilder::makeDraft(const ISA::Match &match,
                                    const BuilderOperand &sources,
                                    SmallVectorImpl<Operation *> &created) {
  OpBuilder quiet = builder.getQuietBuilder();
  auto nodes = llvm::to_vector(sources.nodes);
  createAddresses(quiet, builder.getLoc(), match, nodes, created);

  Operation *parent = builder.getInsertionBlock()->getParentOp();
  ISA::Platform platform = getPlatform(parent);
  platform.inKernel = !isa<FuncOp>(parent);
  Inference inference(builder.getContext(), match, platform);
  if (sources.callee)
    inference.callee =
        Signature::of(builder.lookupSymbol(parent, sources.callee.getAttr()));
  Draft draft = inference.run(destinations.nodes, nodes);

  ArrayRef<Value> old = oldValues;
  for (Node &node : draft.nodes) {
    if (node.term.kind != Kind::Result)
      continue;
    if (!old.empty()) {
      node.type = old.consume_front().getType();
    } else if (builder.registerForm) {
      created.push_back(builder.createTemporary(getRegisterType(node.type)));
      node.term.kind = Kind::Input;
      node.value = created.back()->getResult(0);
    }
  }
  return draft;
}

/// The op's results, or else the registers that it writes.
static SmallVector<Value> getGivenValues(Operation *op, const Draft &draft) {
  SmallVector<Value> values(op->getResults());
  if (values.empty())
    for (auto [node, operand] : llvm::zip(draft.nodes, draft.binding.operands))
      if (node.value && operand->isWritten())
        values.push_back(node.value);
  return values;
}

Built InstructionBuilder::create(const ISA::Match &match,
                                 const BuilderOperand &sources) {
  InstructionParts parts(builder.getContext(), chain.str());
  bool isTerminator = parts.name.hasTrait<OpTrait::IsTerminator>();
  if (failed(checkPlace(isTerminator)))
    return {};

  // The listener hears of nothing until all is known to be valid.
  SmallVector<Operation *> created;
  Draft draft = makeDraft(match, sources, created);
  draft.addOperandsTo(parts);
  parts.guard = guard;
  parts.predicate = predicate;
  parts.oldValues = oldValues;
  parts.implicit.assign(implicit);
  parts.resultTypes = draft.getResultTypes(builder.getContext(), implicit);
  if (sources.callee)
    parts.attributes.set("callee", sources.callee);
  if (isTerminator)
    parts.successors = sources.successors;
  Block *next = nullptr;
  Region *body = builder.getInsertionBlock()->getParent();
  if (isTerminator && guard != Guard::None)
    parts.successors.emplace_back().first = next = &body->emplaceBlock();

  OpBuilder quiet = builder.getQuietBuilder();
  InstructionOpInterface op = parts.create(quiet, builder.getLoc());
  created.push_back(op);
  auto verifies = [&](Operation *one) {
    return succeeded(verifyOp(one)) && succeeded(builder.checkSymbolUses(one));
  };
  if (!llvm::all_of(created, verifies)) {
    for (Operation *one : llvm::reverse(created))
      one->erase();
    if (next)
      next->erase();
    builder.hasFailed = true;
    return {};
  }

  // After an unguarded branch at its end, a body goes on only at a label.
  if (isTerminator && !next && op->getNextNode())
    next = &body->emplaceBlock();
  if (OpBuilder::Listener *listener = builder.getListener(); listener && next)
    listener->notifyBlockInserted(next, /*previous=*/nullptr, {});
  for (Operation *one : created)
    notifyCreated(builder, one);
  if (next) {
    builder.continueIn(next);
    builder.unreachable = guard == Guard::None ? next : nullptr;
  }
  return {op, getGivenValues(op, draft)};
}
