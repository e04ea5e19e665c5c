//===- ToRegisters.cpp - From values to registers -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/Threading.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Dialect/PTX/Transforms/Vectors.h"

using namespace mlir;
using namespace mlir::ptx;

/// Whether PTX can name the register where it is used: as the guard, or in an
/// address, of the next instruction.
static bool isReadInPlace(SregOp op) {
  const ISA::SpecialRegister *special = op.getSpecialRegister();
  if (!special || special->lanes > 1 || !op->hasOneUse())
    return false;
  Operation *next = op->getNextNode();
  while (isa_and_nonnull<AddressOp, SregOp>(next))
    next = next->getNextNode();
  Operation *user = *op->user_begin();
  if (isa<AddressOp>(user))
    return user->hasOneUse() && *user->user_begin() == next;
  auto instruction = dyn_cast<InstructionOpInterface>(user);
  return user == next && (!instruction || instruction.getGuard() == op);
}

static bool hasValueParameters(Operation *op) {
  std::optional<Signature> signature = Signature::of(op);
  return signature &&
         llvm::any_of(signature->parameters, [](const Parameter &parameter) {
           return isValueOrAddressType(parameter.type);
         });
}

static bool needsRegisters(Type type) {
  return isValueOrAddressType(type) || isFragmentType(type);
}

static bool definesValues(Region &body) {
  for (Block &block : body) {
    if (llvm::any_of(block.getArgumentTypes(), needsRegisters))
      return true;
    for (Operation &op : block) {
      if (op.getNumResults() == 0 || isa<AddressOp, RegOp>(op))
        continue;
      auto special = dyn_cast<SregOp>(op);
      if (special ? !isReadInPlace(special)
                  : llvm::any_of(op.getResultTypes(), needsRegisters) ||
                        hasValueParameters(&op))
        return true;
    }
  }
  return false;
}

bool ptx::hasValueForm(ptx::ModuleOp module) {
  auto ops = llvm::to_vector(llvm::make_pointer_range(module.getOps()));
  return failed(
      failableParallelForEach(module.getContext(), ops, [](Operation *op) {
        return failure(hasValueParameters(op) ||
                       llvm::any_of(op->getRegions(), definesValues));
      }));
}

/// Whether some ops have a value for the carry flag, and others have none.
static bool mixesCarries(FunctionOpInterface function) {
  bool found[2] = {};
  for (auto op : function.getFunctionBody().getOps<InstructionOpInterface>())
    if (mayHaveEffect(op, ISA::Effects::ReadsCarry | ISA::Effects::WritesCarry))
      found[op->getNumResults() > 0] = true;
  return found[0] && found[1];
}

static LogicalResult checkConvertible(Region &body) {
  for (Operation &op : body.getOps()) {
    if (!isa_and_nonnull<PTXDialect>(op.getDialect()) &&
        (op.getNumResults() != 1 || !getConstantBits(op.getResult(0))))
      return op.emitError() << "'" << op.getName() << "' has no PTX form";
    if (isa<UnknownOp>(op) && llvm::any_of(op.getOperands(), [](Value operand) {
          return getValueInfo(operand).kind == ISA::ValueInfo::Kind::Value;
        }))
      return op.emitError(
          "an unknown instruction cannot take values, since it may write them");
  }
  return success();
}

static Operation *createMov(OpBuilder &builder, SregOp op) {
  const ISA::SpecialRegister &special = *op.getSpecialRegister();
  ISA::Term source = ISA::Term::get(ISA::Term::Kind::SpecialRegister);
  source.index = special.getIndex();
  source.selector = ISA::lookupModifier(op.getName().split('.').second);
  return InstructionParts(op.getContext(),
                          ("mov." + ISA::getName(special.type)).str())
      .addResult(op.getType())
      .add(source)
      .create(builder, op.getLoc());
}

/// Wraps each pointer that is used as an address in a `ptx.address`, since the
/// register that replaces it will not show that role by its type.
static void bracketPointers(InstructionOpInterface op) {
  auto isPointer = [](Value value) { return getValueInfo(value).isPointer; };
  if (llvm::none_of(op->getOperands(), isPointer))
    return;
  OpBuilder builder(op);
  ArrayRef<ISA::Term> terms = op.getSyntaxAttr().getTerms();
  const ISA::Binding &binding = op.getBinding();
  for (unsigned at : ISA::getOperandTerms(terms)) {
    if (terms[at].kind != ISA::Term::Kind::Input ||
        binding.operands[at]->spec->shape != ISA::OperandSpec::Shape::Address)
      continue;
    OpOperand &operand = op->getOpOperand(terms[at].index);
    if (ISA::ValueInfo info = getValueInfo(operand.get()); info.isPointer)
      operand.set(AddressOp::create(
          builder, op.getLoc(), AddressType::get(op.getContext(), info.space),
          operand.get(), nullptr));
  }
}

/// Leaves only instructions, addresses and the constants that need a register.
static void simplifyOperands(Region &body) {
  OpBuilder builder(body.getContext());
  ISA::Platform platform = getPlatform(&body.front().front());
  for (auto special : llvm::make_early_inc_range(body.getOps<SregOp>())) {
    builder.setInsertionPoint(special);
    special->replaceAllUsesWith(
        special.isWarpSize()
            ? ConstantOp::create(builder, special.getLoc(),
                                 builder.getI32IntegerAttr(ISA::warpSize))
            : createMov(builder, special));
    special.erase();
  }

  for (auto op :
       llvm::make_early_inc_range(body.getOps<InstructionOpInterface>())) {
    // A wait's results stay in the registers of the values that it passes on.
    if (mayHaveEffect(op, ISA::Effects::AwaitsResults))
      op->replaceAllUsesWith(op.getImplicitOperands());
    bracketPointers(op);
    InstructionParts parts(op);
    if (!parts.absorbConstants(platform))
      continue;
    builder.setInsertionPoint(op);
    op->replaceAllUsesWith(parts.create(builder, op.getLoc()));
    op.erase();
  }
}

LogicalResult ptx::convertToRegisters(ptx::ModuleOp module) {
  if (failed(expandCompositeOps(module)))
    return failure();
  if (!hasValueForm(module))
    return success();
  // Some descriptors could not be expanded before their addresses had bits.
  if (failed(convertPassedAddresses(module)) ||
      failed(expandCompositeOps(module)))
    return failure();
  auto functions = llvm::filter_to_vector(
      module.getOps<FunctionOpInterface>(), [](FunctionOpInterface function) {
        return isa<FuncOp, KernelOp>(*function) && !function.isExternal();
      });
  if (llvm::any_of(functions, mixesCarries) && failed(convertToSSA(module)))
    return failure();

  SymbolTable symbols(module);
  auto convert = [&](FunctionOpInterface function) -> LogicalResult {
    Region &body = function.getFunctionBody();
    if (!definesValues(body) && !hasValueParameters(function))
      return success();
    // `--remove-dead-values` ends such blocks with `ub.unreachable`.
    if (llvm::any_of(body, [](Block &block) {
          return !isa_and_nonnull<PTXDialect>(block.back().getDialect());
        })) {
      IRRewriter rewriter(body.getContext());
      (void)eraseUnreachableBlocks(rewriter, body);
    }
    spellOutVectors(body);
    if (failed(checkConvertible(body)))
      return failure();
    expandPacking(body);
    for (CallOp call : llvm::to_vector(body.getOps<CallOp>()))
      to_registers::packArguments(
          call, *getCalleeSignature(call, [&](StringAttr name) {
            return symbols.lookup(name);
          }));
    to_registers::convertParameters(function);
    to_registers::placeCarries(body);
    to_registers::prepareAccumulators(body);
    simplifyOperands(body);
    to_registers::assignRegisters(body);
    to_registers::repairPositions(body);
    return success();
  };
  if (failed(failableParallelForEach(module.getContext(), functions, convert)))
    return failure();

  // Signatures change last, since the parallel step reads those of callees.
  module.walk([](Operation *op) {
    if (hasValueParameters(op))
      setParameters(op, to_registers::withRegisterParameters(
                            *Signature::of(op), isa<CallPrototypeOp>(op)));
  });
  to_registers::clearDanglingReferences(module);
  return success();
}
