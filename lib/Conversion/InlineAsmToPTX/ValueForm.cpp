//===- ValueForm.cpp - A statement as ops in value form -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ValueForm.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;
using llvm::createStringError;

llvm::Error inline_asm::convertQuietly(Snippet &snippet) {
  std::string why;
  // With one function, the conversion stays on this thread.
  ScopedDiagnosticHandler handler(
      snippet.module->getContext(),
      [&, thread = llvm::get_threadid()](Diagnostic &diagnostic) {
        if (llvm::get_threadid() != thread)
          return failure();
        why = diagnostic.str();
        return success();
      });
  if (failed(convertToSSA(*snippet.module)))
    return createStringError(why);
  return llvm::Error::success();
}

Operation *inline_asm::passThrough(InstructionOpInterface wait,
                                   ValueRange values) {
  InstructionParts parts(wait);
  llvm::append_range(parts.implicit, values);
  llvm::append_range(parts.resultTypes, values.getTypes());
  OpBuilder builder(wait);
  Operation *created = parts.create(builder, wait.getLoc());
  wait->replaceAllUsesWith(created->getResults().drop_back(values.size()));
  wait->erase();
  return created;
}

static Value createCopy(OpBuilder &builder, Location loc, Value source) {
  ISA::DataType type = getValueInfo(source).type;
  return InstructionParts(builder.getContext(),
                          getCopySpelling(ISA::getBitWidth(type)))
      .addResult(isa<RegisterType>(source.getType())
                     ? getValueType(builder.getContext(), type)
                     : source.getType())
      .add(source)
      .create(builder, loc)
      ->getResult(0);
}

/// Refuses what has a meaning only in the text of a whole function.
static llvm::Error checkOps(Region &body) {
  for (Operation &op : body.getOps()) {
    bool isPlain =
        isa<InstructionOpInterface>(op) && !isa<BrxIdxOp, CallOp, RetOp>(op);
    if (!isPlain &&
        !isa<AddressOp, DeclaredHereOp, EndOp, FallthroughOp, LabelOp, RegOp,
             ScopeBeginOp, ScopeEndOp, SregOp, SymbolOp>(op))
      return createStringError("it needs a '" + op.getName().getStringRef() +
                               "', which stands only in a 'ptx.module'");
  }
  if (body.getOps<EndOp>().empty())
    return createStringError("control never leaves it");
  // A loop of branches alone has no op to be volatile, so LLVM may drop it.
  if (!body.hasOneBlock() &&
      llvm::all_of(body.getOps<InstructionOpInterface>(),
                   [](Operation *op) { return isa<BraOp>(op); }))
    return createStringError("it holds only branches");
  return llvm::Error::success();
}

/// Converts the body, and finds the values that the outputs have at its end.
static llvm::Error convertRegisters(ValueForm &form, const Analysis &analysis) {
  const Operands &operands = analysis.getOperands();
  Block &entry = form.getBody().front();
  Location loc = form.end.getLoc();
  OpBuilder builder(form.end);
  for (auto [argument, number] :
       llvm::zip_equal(entry.getArguments(), analysis.getArgumentOperands())) {
    const Operand &operand = operands.all[number];
    if (operand.isOutput)
      createCopy(builder, loc, argument);
    if (!operand.isOutput || operand.tie) {
      form.inputs.emplace_back(operand.tie.value_or(number) -
                               operands.numOutputs);
      continue;
    }
    form.inputs.emplace_back();
    auto type = cast<RegisterType>(argument.getType());
    OpBuilder top = OpBuilder::atBlockBegin(&entry);
    argument.replaceAllUsesWith(RegOp::create(top, loc, type,
                                              getOperandName(number), type,
                                              nullptr, nullptr)
                                    .getResult(0));
  }
  if (llvm::Error error = convertQuietly(form.snippet))
    return error;

  form.outputs.resize(operands.numOutputs);
  for (Value &output : llvm::reverse(form.outputs)) {
    Operation *copy = form.end->getPrevNode();
    output = copy->getOperand(0);
    copy->erase();
  }
  return llvm::Error::success();
}

/// Whether an instruction takes the address as a generic one.
static bool isUsedAsGeneric(OpOperand &use) {
  auto op = cast<InstructionOpInterface>(use.getOwner());
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), op.getBinding().operands))
    if (term.kind == ISA::Term::Kind::Input &&
        term.index == use.getOperandNumber())
      return operand->space == ISA::StateSpace::Generic;
  return false;
}

/// The assembler finds the generic address of a variable's name by itself, but
/// not that of a value. This does so first, with a `cvta`.
static void convertGenericAddresses(Region &body) {
  SmallVector<AddressOp> addresses;
  for (auto address : body.getOps<AddressOp>())
    if (address.getBase() && address.getBase().getDefiningOp<SymbolOp>() &&
        llvm::any_of(address->getUses(), isUsedAsGeneric))
      addresses.push_back(address);
  for (AddressOp address : addresses) {
    OpBuilder builder(address);
    std::string spelling =
        ("cvta." + ISA::getName(address.getType().getSpace()) + ".u64").str();
    address->setOperand(0, InstructionParts(builder.getContext(), spelling)
                               .addResult(builder.getI64Type())
                               .add(address.getBase())
                               .create(builder, address.getLoc())
                               ->getResult(0));
    address.getResult().setType(
        AddressType::get(builder.getContext(), ISA::StateSpace::Generic));
  }
}

/// Makes an argument of each use of a variable's name, since only a
/// `ptx.module` has symbols of this dialect.
static llvm::Error convertVariables(ValueForm &form, const Operands &operands) {
  Region &body = form.getBody();
  convertGenericAddresses(body);
  for (auto symbol : llvm::make_early_inc_range(body.getOps<SymbolOp>())) {
    unsigned number = 0;
    symbol.getSymbol().drop_front().getAsInteger(10, number);
    for (OpOperand &use : llvm::make_early_inc_range(symbol->getUses())) {
      Operation *user = use.getOwner();
      auto instruction = dyn_cast<InstructionOpInterface>(user);
      if (instruction && instruction.getOpcode() != ISA::Opcode::Mov &&
          instruction.getOpcode() != ISA::Opcode::Cvta)
        return createStringError("'" + instruction.getMatch().getSpelling() +
                                 "' takes the name of a variable");
      unsigned width =
          instruction ? getBitWidth(user->getResult(0).getType()) : 64;
      use.set(body.addArgument(IntegerType::get(user->getContext(), width),
                               user->getLoc()));
      form.inputs.emplace_back(number - operands.numOutputs);
    }
    symbol.erase();
  }
  for (Operation &op : body.getOps())
    if (ISA::MaybeFault fault = checkOp(&op, getPlatform(&op)))
      return createStringError(fault->message);
  return llvm::Error::success();
}

//===----------------------------------------------------------------------===//
// What the author declared
//===----------------------------------------------------------------------===//

/// The outputs that the text leaves as they came in.
static SmallVector<Value *> findUntouchedOutputs(ValueForm &form) {
  SmallVector<Value *> untouched;
  for (Value &output : form.outputs)
    if (auto argument = dyn_cast<BlockArgument>(output);
        argument && argument.getOwner()->isEntryBlock())
      untouched.push_back(&output);
  return untouched;
}

/// The inputs that the statement only keeps in their registers.
static SmallVector<Value> findUnusedInputs(ValueForm &form) {
  SmallVector<Value> unused;
  for (auto [argument, input] :
       llvm::zip_equal(form.getBody().getArguments(), form.inputs))
    if (input && argument.use_empty() &&
        !llvm::is_contained(form.outputs, argument))
      unused.push_back(argument);
  return unused;
}

/// Lets the operands that the text does not name pass through its wait.
static void tieToWait(ValueForm &form) {
  InstructionOpInterface wait;
  for (auto op : form.end->getBlock()->getOps<InstructionOpInterface>())
    if (mayHaveEffect(op, ISA::Effects::AwaitsResults |
                              ISA::Effects::FencesRegisters))
      wait = op;
  if (!wait)
    return;
  SmallVector<Value> values = findUnusedInputs(form);
  SmallVector<Value *> untouched = findUntouchedOutputs(form);
  llvm::append_range(values, llvm::make_pointee_range(untouched));
  // The wait is replaced, and with it the outputs that are its results.
  SmallVector<std::pair<Value *, unsigned>> moved;
  for (Value &output : form.outputs)
    if (output.getDefiningOp() == wait)
      moved.emplace_back(&output, cast<OpResult>(output).getResultNumber());
  ResultRange results = passThrough(wait, values)->getResults();
  for (auto [output, number] : moved)
    *output = results[number];
  for (auto [output, result] :
       llvm::zip(untouched, results.take_back(untouched.size())))
    *output = result;
}

/// Keeps `volatile` and the memory clobber in force. If some instructions have
/// effects, they take the declaration, and those that only compute stay free.
static void keepDeclaration(ValueForm &form, bool clobbers) {
  OpBuilder builder(form.end);
  Location loc = form.end.getLoc();
  auto declare = [&](Operation *op) {
    op->setDiscardableAttr(clobbers ? clobberAttrName : volatileAttrName,
                           builder.getUnitAttr());
  };
  SmallVector<Operation *> pure;
  bool hasEffects = false;
  for (auto op : form.getBody().getOps<InstructionOpInterface>()) {
    if (isa<BraOp>(*op))
      continue;
    AsmEffects own = AsmEffects::of(op, *op.getBinding().variant);
    hasEffects |= !own.isPure();
    if (own.isPure())
      pure.push_back(op);
    else if (!own.isPinned() || (clobbers && !own.accessesMemory()))
      declare(op);
  }
  // A loop that only computes may be there to take time.
  if (!hasEffects || !form.getBody().hasOneBlock())
    llvm::for_each(pure, declare);

  // A register that the statement names but leaves alone gets a volatile copy.
  auto hold = [&](Value value) {
    Value copy = createCopy(builder, loc, value);
    declare(copy.getDefiningOp());
    return copy;
  };
  SmallVector<Value *> untouched = findUntouchedOutputs(form);
  if (!hasEffects && pure.empty()) {
    SmallVector<Value> unused = findUnusedInputs(form);
    if (unused.empty() && untouched.empty())
      unused.push_back(UndefOp::create(builder, loc, builder.getI32Type()));
    llvm::for_each(unused, hold);
  }
  for (Value *output : untouched)
    *output = hold(*output);
}

llvm::Expected<ValueForm> ValueForm::get(const Analysis &analysis) {
  ValueForm form;
  form.snippet = analysis.parseWithTypes();
  if (llvm::Error error = checkOps(form.getBody()))
    return std::move(error);
  form.end = *form.getBody().getOps<EndOp>().begin();
  if (llvm::Error error = convertRegisters(form, analysis))
    return std::move(error);
  if (llvm::Error error = convertVariables(form, analysis.getOperands()))
    return std::move(error);

  tieToWait(form);
  AsmEffects declared = analysis.getDeclaredEffects();
  bool clobbers =
      analysis.getOperands().clobbersMemory && declared.writesMemory;
  if (clobbers || declared.isVolatile)
    keepDeclaration(form, clobbers);
  return form;
}
