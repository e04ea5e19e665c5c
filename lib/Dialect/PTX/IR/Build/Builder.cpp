//===- Builder.cpp - Declarations and labels for PTXBuilder ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Builder.h"

#include "Draft.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::ptx;

OwningOpRef<ptx::ModuleOp> ptx::createModule(Location loc, StringRef version,
                                             StringRef target) {
  loc.getContext()->loadDialect<PTXDialect>();
  OpBuilder builder(loc.getContext());
  OwningOpRef<ptx::ModuleOp> module =
      ptx::ModuleOp::create(builder, loc, version, target, /*options=*/nullptr,
                            builder.getI32IntegerAttr(64));
  module->getBodyRegion().emplaceBlock();
  if (failed(verifyOp(*module)))
    return nullptr;
  return module;
}

PTXBuilder::PTXBuilder(ptx::ModuleOp module)
    : PTXBuilder(module.getLoc(), OpBuilder::atBlockEnd(module.getBody())) {}

PTXBuilder::PTXBuilder(Location loc, const OpBuilder &builder)
    : ImplicitLocOpBuilder(loc, builder) {
  if (!getContext()->getLoadedDialect<PTXDialect>())
    getContext()->loadDialect<PTXDialect>();
}

PTXBuilder::PTXBuilder(Location loc, RewriterBase &rewriter)
    : PTXBuilder(loc, static_cast<const OpBuilder &>(rewriter)) {
  this->rewriter = &rewriter;
}

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

LogicalResult PTXBuilder::fail() {
  hasFailed = true;
  return failure();
}

LogicalResult PTXBuilder::fail(const Twine &message) {
  emitError(message);
  return fail();
}

OpBuilder PTXBuilder::getQuietBuilder() const {
  OpBuilder quiet(*this);
  quiet.setListener(nullptr);
  return quiet;
}

Operation *PTXBuilder::lookupSymbol(Operation *from, StringAttr name) const {
  return symbolTables ? symbolTables->lookupNearestSymbolFrom(from, name)
                      : SymbolTable::lookupNearestSymbolFrom(from, name);
}

LogicalResult PTXBuilder::checkSymbolUses(Operation *op) const {
  auto user = dyn_cast<SymbolUserOpInterface>(op);
  if (!user)
    return success();
  SymbolTableCollection temporary;
  return user.verifySymbolUses(symbolTables ? *symbolTables : temporary);
}

LogicalResult PTXBuilder::checkOrErase(Operation *op) {
  LogicalResult result = op->getParentOp()
                             ? op->getName().verifyInvariants(op)
                             : fail("the builder has no insertion point");
  // A symbol is entered first, since its initializer may name it.
  SymbolTable *table = nullptr;
  if (succeeded(result) && symbolTables && isa<SymbolOpInterface>(op)) {
    table = &symbolTables->getSymbolTable(op->getParentOp());
    table->insert(op);
  }
  if (succeeded(result) && succeeded(checkSymbolUses(op)))
    return success();
  if (table)
    table->remove(op);
  op->erase();
  return fail();
}

Operation *PTXBuilder::accept(Operation *op) {
  if (failed(checkOrErase(op)))
    return nullptr;
  detail::notifyCreated(*this, op);
  return op;
}

LogicalResult PTXBuilder::checkVisible(ValueRange values) {
  Block *block = getInsertionBlock();
  if (!block || !block->getParentOp())
    return fail("the builder has no insertion point");
  for (Value value : values) {
    if (!value)
      return hasFailed ? failure() : fail("an operand is null");
    Region *home = value.getParentRegion();
    if (!home || !home->isAncestor(block->getParent()))
      return fail("an operand belongs to another function or region");
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

Block *PTXBuilder::getModuleBody(StringAttr newSymbol) {
  Operation *op =
      getInsertionBlock() ? getInsertionBlock()->getParentOp() : nullptr;
  while (op && !isa<ptx::ModuleOp>(op))
    op = op->getParentOp();
  if (!op || !newSymbol)
    (void)fail("a symbol needs a name, and a 'ptx.module' to stand in");
  else if (lookupSymbol(op, newSymbol))
    (void)fail("'" + newSymbol.getValue() + "' is already declared");
  else
    return cast<ptx::ModuleOp>(op).getBody();
  return nullptr;
}

template <typename OpT>
static FunctionOpInterface createFunction(OpBuilder &builder, Location loc,
                                          const Signature &signature) {
  return OpT::create(builder, loc, signature.name,
                     TypeAttr::get(signature.getFunctionType()),
                     signature.getArgAttrs(), signature.getResAttrs(),
                     signature.getDirectivesAttr(), signature.getLinkageAttr(),
                     signature.unified);
}

FunctionOpInterface PTXBuilder::addFunction(const Signature &signature,
                                            bool hasBody) {
  Block *body = getModuleBody(signature.name);
  if (!body)
    return nullptr;
  if (llvm::any_of(signature.parameters,
                   [](const Parameter &one) { return !one.type; })) {
    (void)fail("a parameter needs a type");
    return nullptr;
  }
  OpBuilder quiet = OpBuilder::atBlockEnd(body);
  FunctionOpInterface created =
      signature.isKernel ? createFunction<KernelOp>(quiet, getLoc(), signature)
                         : createFunction<FuncOp>(quiet, getLoc(), signature);
  Block *entry = hasBody ? created.addEntryBlock() : nullptr;
  if (entry && created.getNumResults() == 0) {
    quiet.setInsertionPointToEnd(entry);
    EndOp::create(quiet, getLoc());
  }
  if (!accept(created))
    return nullptr;
  if (entry)
    setInsertionPointToStart(entry);
  return created;
}

FunctionOpInterface PTXBuilder::function(const Signature &signature) {
  return addFunction(signature, /*hasBody=*/true);
}

FunctionOpInterface PTXBuilder::declareFunction(const Signature &signature) {
  return addFunction(signature, /*hasBody=*/false);
}

KernelOp PTXBuilder::kernel(StringRef name,
                            ArrayRef<std::pair<Type, StringRef>> parameters,
                            ArrayRef<DirectiveAttr> directives) {
  Signature signature;
  signature.name = getStringAttr(name);
  signature.isKernel = true;
  signature.linkage = Linkage::Visible;
  for (auto [type, parameter] : parameters)
    signature.parameters.push_back(
        {type, parameter, /*isResult=*/false, /*pointer=*/{}});
  signature.directives.assign(directives.begin(), directives.end());
  return cast_or_null<KernelOp>(function(signature).getOperation());
}

DirectiveAttr PTXBuilder::directive(StringRef name,
                                    ArrayRef<int64_t> arguments) {
  return DirectiveAttr::get(getContext(), name, getI64ArrayAttr(arguments));
}

Value PTXBuilder::argument(unsigned index) {
  Operation *op =
      getInsertionBlock() ? getInsertionBlock()->getParentOp() : nullptr;
  while (op && !isa<FunctionOpInterface>(op))
    op = op->getParentOp();
  if (op && index < op->getRegion(0).getNumArguments())
    return op->getRegion(0).getArgument(index);
  if (op || !hasFailed)
    (void)fail("there is no argument " + Twine(index) + " here");
  return nullptr;
}

GlobalOp PTXBuilder::global(const Storage &storage) {
  Block *body = getModuleBody(storage.name);
  if (!body)
    return nullptr;
  if (!storage.type) {
    (void)fail("a variable needs a type");
    return nullptr;
  }
  InsertionGuard restore(*this);
  setInsertionPointToEnd(body);
  return createChecked<GlobalOp>(
      storage.name, TypeAttr::get(storage.type),
      storage.linkage ? LinkageAttr::get(getContext(), *storage.linkage)
                      : nullptr,
      storage.initializer, storage.managed ? getUnitAttr() : nullptr,
      storage.unified, storage.bank);
}

Value PTXBuilder::symbol(Operation *declaration) {
  if (!isa_and_nonnull<GlobalOp, FuncOp, KernelOp>(declaration)) {
    if (declaration || !hasFailed)
      (void)fail("expected a global, a function or a kernel");
    return nullptr;
  }
  auto global = dyn_cast<GlobalOp>(declaration);
  auto op = createChecked<SymbolOp>(
      global ? global.getType() : FunctionNameType::get(getContext()),
      SymbolTable::getSymbolName(declaration).getValue());
  return op ? op.getResult() : Value();
}

//===----------------------------------------------------------------------===//
// Registers and variables
//===----------------------------------------------------------------------===//

Operation *PTXBuilder::declare(Operation *op) {
  if (failed(checkOrErase(op)))
    return nullptr;
  Block &entry = op->getParentRegion()->front();
  bool mustMove = op->getBlock() != &entry && op->getNumResults() > 0 &&
                  entry.mightHaveTerminator() &&
                  isa<KernelOp, FuncOp>(op->getParentOp());
  if (mustMove)
    op->moveBefore(entry.getTerminator());
  detail::notifyCreated(*this, op);
  if (mustMove)
    DeclaredHereOp::create(*this, op->getResult(0));
  return op;
}

RegOp PTXBuilder::createTemporary(RegisterType type) {
  // Each temporary is declared first, so the next one finds the last number.
  Block &entry = getInsertionBlock()->getParent()->front();
  auto last = entry.empty() ? nullptr : dyn_cast<RegOp>(entry.front());
  StringRef name = last ? last.getName() : "";
  unsigned number = 0;
  if (name.consume_front("%t") && !name.getAsInteger(10, number))
    ++number;
  OpBuilder quiet = OpBuilder::atBlockBegin(&entry);
  return RegOp::create(quiet, getLoc(), type, "%t" + std::to_string(number),
                       type, /*count=*/nullptr, /*indices=*/nullptr);
}

Value PTXBuilder::reg(ISA::DataType dataType, StringRef name, unsigned lanes) {
  auto type = RegisterType::getChecked([&] { return emitError(); },
                                       getContext(), dataType, lanes);
  if (failed(type ? checkVisible({}) : fail()))
    return nullptr;
  Operation *op = name.empty() ? accept(createTemporary(type))
                               : createDeclaration<RegOp>(type, name, type,
                                                          /*count=*/nullptr,
                                                          /*indices=*/nullptr);
  return op ? op->getResult(0) : Value();
}

RegOp PTXBuilder::registers(ISA::DataType dataType, StringRef stem,
                            uint64_t count, unsigned lanes) {
  auto type = RegisterType::getChecked([&] { return emitError(); },
                                       getContext(), dataType, lanes);
  if (!type || count > maxRange) {
    (void)(type ? fail("the builder makes ranges of at most " +
                       Twine(maxRange) + " registers")
                : fail());
    return nullptr;
  }
  auto size = static_cast<int64_t>(count);
  return createDeclaration<RegOp>(
      SmallVector<Type>(count, type), stem, type, getI64IntegerAttr(size),
      getDenseI64ArrayAttr(llvm::to_vector(llvm::seq(size))));
}

Value PTXBuilder::variable(VariableType type, StringRef name) {
  if (!type) {
    (void)fail("a variable needs a type");
    return nullptr;
  }
  Operation *op = createDeclaration<VarOp>(
      type, getStringAttr(name), /*initializer=*/nullptr, ValueRange(),
      /*managed=*/UnitAttr(), /*unified=*/nullptr, /*bank=*/nullptr);
  return op ? op->getResult(0) : Value();
}

Value PTXBuilder::sreg(StringRef name) {
  const ISA::SpecialRegister *found =
      ISA::SpecialRegister::lookup(name.split('.').first);
  unsigned width = found ? ISA::getBitWidth(found->type) : 32;
  if (registerForm) {
    name.consume_front("%");
    return (*this)(width == 1 ? "mov.pred" : "mov.u" + std::to_string(width))(
        name == "WARP_SZ" || name == "warpsize" ? Operand(ISA::warpSize)
                                                : special(name));
  }
  auto op = createChecked<SregOp>(getIntegerType(width), name);
  return op ? op.getResult() : Value();
}

//===----------------------------------------------------------------------===//
// Labels
//===----------------------------------------------------------------------===//

Block *PTXBuilder::label(TypeRange argumentTypes) {
  if (failed(checkVisible({})))
    return nullptr;
  Region *body = getInsertionBlock()->getParent();
  if (!isa<KernelOp, FuncOp>(body->getParentOp())) {
    (void)fail("a label needs a 'ptx.kernel' or 'ptx.func' to stand in");
    return nullptr;
  }
  InsertionGuard restore(*this);
  return createBlock(body, body->end(), argumentTypes,
                     SmallVector<Location>(argumentTypes.size(), getLoc()));
}

LogicalResult PTXBuilder::checkBranch(Block *label, ValueRange arguments) {
  if (failed(checkVisible(arguments)))
    return failure();
  if (!label)
    return hasFailed ? failure() : fail("a label is null");
  if (label->getParent() != getInsertionBlock()->getParent())
    return fail("the label belongs to another function");
  if (label->isEntryBlock())
    return fail("nothing can branch to the entry block");
  if (!llvm::equal(label->getArgumentTypes(), arguments.getTypes()))
    return fail("the label needs one value for each argument, of its type");
  return success();
}

void PTXBuilder::continueIn(Block *next) {
  Block *current = getInsertionBlock();
  IRRewriter mover(*this);
  mover.moveBlockBefore(next, current->getParent(),
                        std::next(current->getIterator()));
  bool movesRewriter = rewriter && rewriter->getInsertionBlock() == current &&
                       rewriter->getInsertionPoint() == current->end();
  for (Operation &op : llvm::make_early_inc_range(
           llvm::make_range(getInsertionPoint(), current->end()))) {
    mover.moveOpBefore(&op, next, next->end());
    if (rewriter && rewriter->getInsertionPoint() == op.getIterator())
      rewriter->setInsertionPoint(&op);
  }
  if (movesRewriter)
    rewriter->setInsertionPointToEnd(next);
  setInsertionPointToStart(next);
}

LogicalResult PTXBuilder::place(Block *label, ValueRange arguments) {
  Block *current = getInsertionBlock();
  bool isDead = current && current == unreachable &&
                current->hasNoPredecessors() &&
                getInsertionPoint() == current->begin();
  bool hasEnded = current && getInsertionPoint() == current->end() &&
                  current->mightHaveTerminator();
  // Control does not fall into the label, so there are no arguments to check.
  if (label && (isDead || hasEnded))
    arguments = label->getArguments();
  if (failed(checkBranch(label, arguments)))
    return failure();
  if (!label->empty() || label == current)
    return fail("the label is already placed");
  continueIn(label);
  unreachable = nullptr;
  if (isDead) {
    // In a dialect conversion, only its own rewriter may erase the block.
    IRRewriter eraser(*this);
    (rewriter ? *rewriter : eraser).eraseBlock(current);
  } else if (!hasEnded) {
    InsertionGuard restore(*this);
    setInsertionPointToEnd(current);
    FallthroughOp::create(*this, arguments, label);
  }
  return success();
}
