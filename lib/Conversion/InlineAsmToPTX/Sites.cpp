//===- Sites.cpp - The statements of a module -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sites.h"

#include "../PTXToNVVM/HostCode.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/NVVMTarget.h"
#include "ptx/Support/LLVMVersion.h"
#include "ptx/Target/PTX/Lexer.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;

//===----------------------------------------------------------------------===//
// One op
//===----------------------------------------------------------------------===//

SmallVector<Type> inline_asm::getOutputTypes(LLVM::InlineAsmOp op) {
  if (!op.getRes() || isa<LLVM::LLVMVoidType>(op.getRes().getType()))
    return {};
  if (auto all = dyn_cast<LLVM::LLVMStructType>(op.getRes().getType()))
    return llvm::to_vector(all.getBody());
  return {op.getRes().getType()};
}

/// Whether LLVM is expected to inline the function into all of its callers.
static bool isForInlining(Operation *op) {
  auto function = dyn_cast_or_null<LLVM::LLVMFuncOp>(op);
  if (!function)
    return isa_and_nonnull<FunctionOpInterface>(op) &&
           cast<FunctionOpInterface>(op).isPrivate();
  return function.getAlwaysInline() ||
         function.getLinkage() != LLVM::Linkage::External;
}

/// Whether only constants go into the value.
static bool isComputedFromConstants(Value value) {
  SetVector<Value> values;
  values.insert(value);
  for (size_t index = 0; index < values.size(); ++index) {
    Operation *op = values[index].getDefiningOp();
    if (!op || !isPure(op) ||
        (op->getNumOperands() == 0 && !op->hasTrait<OpTrait::ConstantLike>()))
      return false;
    values.insert_range(op->getOperands());
  }
  return true;
}

static AsmInput readInput(Value value, Operation *user, bool mayBeImmediate) {
  AsmInput input = {value.getType()};
  if (!mayBeImmediate)
    return input;
  if (APInt constant; value.getType().isInteger() &&
                      matchPattern(value, m_ConstantInt(&constant)))
    input.constant = constant.sextOrTrunc(getPlainWidth(value.getType()));
  if (auto address = value.getDefiningOp<LLVM::AddressOfOp>())
    if (unsigned space = address.getType().getAddressSpace())
      input.variable = getStateSpace(space);
  input.mayBecomeConstant = value.getType().isIntOrIndex() ||
                            isa<LLVM::LLVMPointerType>(value.getType());
  input.mayBecomeConstant &=
      isForInlining(user->getParentOfType<FunctionOpInterface>()) ||
      isComputedFromConstants(value);
  return input;
}

static ISA::Platform findPlatform(Operation *op,
                                  const ISA::Platform &fallback) {
  ISA::Platform platform = getPlatform(op);
  if (auto function = op->getParentOfType<LLVM::LLVMFuncOp>()) {
    if (!platform.target)
      platform.target =
          ISA::Target::lookup(function.getTargetCpu().value_or(""));
    if (auto features = function.getTargetFeaturesAttr();
        features && !platform.version)
      platform.version =
          getStatedVersion(features.getFeaturesString(), platform.target);
  }
  if (!platform.target)
    platform.target = fallback.target;
  if (!platform.version)
    platform.version = fallback.version;
  return platform;
}

static AsmStatement readStatement(LLVM::InlineAsmOp op,
                                  const ISA::Platform &fallback) {
  AsmStatement statement;
  statement.text = op.getAsmString();
  statement.constraints = op.getConstraints();
  statement.resultTypes = getOutputTypes(op);
  bool hasImmediates =
      op.getConstraints().find_first_of("ni") != StringRef::npos;
  statement.inputs = llvm::map_to_vector(op.getOperands(), [&](Value value) {
    return readInput(value, op, hasImmediates);
  });
  statement.hasSideEffects = op.getHasSideEffects();
  statement.isConvergent =
      op->hasAttr(PTXDialect::ConvergentAttrHelper::getNameStr());
  if (auto memory = op->getAttrOfType<StringAttr>(
          PTXDialect::MemoryAttrHelper::getNameStr()))
    statement.memory = memory.str();
  statement.platform = findPlatform(op, fallback);
  return statement;
}

namespace {
/// Lowers an `nvvm.inline_ptx` as upstream does, and notes what that creates.
struct InlinePtxLowering : RewriterBase::Listener {
  /// Null after an error. Unless it `replaces` the op, that stays as it is.
  LLVM::InlineAsmOp run(NVVM::InlinePtxOp op, bool replaces) {
    PatternRewriter rewriter(op.getContext());
    rewriter.setListener(this);
    rewriter.setInsertionPoint(op);
    SmallVector<std::pair<Value, NVVM::PTXRegisterMod>> values;
    auto builder =
        compat::makePtxBuilder<NVVM::PtxBuilder>(op, rewriter, values);
    if (!builder)
      return nullptr;
    if (replaces)
      builder->buildAndReplaceOp();
    else
      builder->build();
    return cast<LLVM::InlineAsmOp>(
        *llvm::find_if(created, llvm::IsaPred<LLVM::InlineAsmOp>));
  }

  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    created.push_back(op);
  }

  SmallVector<Operation *> created;
};
} // namespace

static std::optional<AsmStatement> readOp(Operation *op,
                                          const ISA::Platform &fallback) {
  if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op))
    return readStatement(assembly, fallback);
  InlinePtxLowering lowering;
  std::optional<AsmStatement> statement;
  if (LLVM::InlineAsmOp lowered =
          lowering.run(cast<NVVM::InlinePtxOp>(op), /*replaces=*/false))
    statement = readStatement(lowered, fallback);
  for (Operation *created : llvm::reverse(lowering.created))
    created->erase();
  return statement;
}

LLVM::InlineAsmOp inline_asm::getOrCreateInlineAsm(Site &site) {
  if (auto op = dyn_cast<NVVM::InlinePtxOp>(site.op))
    site.op = InlinePtxLowering().run(op, /*replaces=*/true);
  return cast<LLVM::InlineAsmOp>(site.op);
}

//===----------------------------------------------------------------------===//
// Surroundings
//===----------------------------------------------------------------------===//

/// Whether the op's assembly is for the host, or for another kind of GPU.
static bool isForOtherMachine(Operation *op) {
  for (Operation *outer = op; outer; outer = outer->getParentOp()) {
    if (!outer->hasTrait<OpTrait::SymbolTable>())
      continue;
    if (outer->getAttrOfType<ArrayAttr>("targets"))
      return !findNVVMTarget(outer);
    if (auto triple = outer->getAttrOfType<StringAttr>(
            LLVM::LLVMDialect::getTargetTripleAttrName());
        triple && !triple.empty())
      return !triple.getValue().starts_with("nvptx");
    if (!isa<mlir::ModuleOp>(outer))
      break;
  }
  return isInHostCode(op);
}

/// The function around the op, even if its dialect is not registered.
static Operation *getFunction(Operation *op) {
  Operation *function = op->getParentOp();
  while (function->getParentOp() && !isa<FunctionOpInterface>(function) &&
         !function->getParentOp()->hasTrait<OpTrait::SymbolTable>())
    function = function->getParentOp();
  return function;
}

/// The symbols of the module, and the words of its own assembly.
static llvm::StringSet<> findModuleNames(Operation *module) {
  llvm::StringSet<> names;
  for (Region &region : module->getRegions())
    for (Operation &op : region.getOps())
      if (auto name =
              op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
        names.insert(name);
  if (auto lines =
          module->getAttrOfType<ArrayAttr>(compat::moduleAsmAttrName)) {
    for (Attribute line : lines) {
      auto text = dyn_cast<StringAttr>(line);
      Lexer lexer(text ? text.getValue() : "");
      for (Token token = lexer.next(); !token.is(Token::Kind::End);
           token = lexer.next())
        if (token.is(Token::Kind::Identifier))
          names.insert(token.text);
    }
  }
  return names;
}

/// Checks the statements of one function.
static void checkTogether(MutableArrayRef<Site> sites,
                          const llvm::StringSet<> &moduleNames) {
  llvm::StringMap<SmallVector<Site *, 1>> declarers;
  int balance = 0;
  bool hasOpenBraces = false;
  for (Site &site : sites) {
    for (StringRef name : site.analysis.getVisibleNames())
      declarers[name].push_back(&site);
    balance += site.analysis.getBraceBalance();
    hasOpenBraces |= balance != 0;
  }

  auto declares = [&](StringRef name) {
    // A name such as `%r3` may be a member of a range.
    StringRef stem = name.rtrim("0123456789");
    bool isFound = false;
    for (StringRef key : {name, stem})
      for (Site *declarer : declarers.lookup(key))
        isFound = declarer->sharesNames = true;
    // LLVM gives these names to the parameters of a function.
    return isFound || moduleNames.contains(name) || stem == "func_retval" ||
           (stem.consume_back("_param_") && moduleNames.contains(stem));
  };
  for (Site &site : sites)
    site.analysis.check({declares, hasOpenBraces && balance == 0});
}

/// Whether a text that is not understood names an instruction that reads the
/// carry flag.
static bool namesCarryReader(StringRef text) {
  return llvm::any_of(ISA::Instruction::all(), [&](const auto &instruction) {
    return llvm::any_of(instruction.forms.front().effects,
                        [](const ISA::ConditionalEffect &one) {
                          return one.effect == ISA::Effects::ReadsCarry;
                        }) &&
           text.contains(instruction.stem);
  });
}

/// The links of a carry chain may stand in different functions until LLVM
/// inlines those. So any statement that writes the flag may be such a link.
static void findSharedCarries(MutableArrayRef<Site> sites) {
  auto readsCarry = [](const Site &site) {
    return site.analysis.isUnderstood()
               ? site.analysis.has(AsmFinding::Kind::Carry)
               : namesCarryReader(site.analysis.getStatement().text);
  };
  if (llvm::none_of(sites, readsCarry))
    return;
  for (Site &site : sites)
    site.sharesCarry = site.analysis.has(AsmFinding::Kind::Carry) ||
                       site.analysis.writesCarry();
}

FailureOr<std::vector<Site>>
inline_asm::readSites(Operation *root, StringRef version, StringRef target) {
  llvm::Expected<ISA::Platform> fallback = parsePlatform(version, target);
  if (!fallback)
    return emitError(root->getLoc(), llvm::toString(fallback.takeError()));
  llvm::MapVector<Operation *, SmallVector<Operation *, 0>> functions;
  root->walk([&](Operation *op) {
    if (isa<LLVM::InlineAsmOp, NVVM::InlinePtxOp>(op) && !isForOtherMachine(op))
      functions[getFunction(op)].push_back(op);
  });

  std::vector<Site> sites;
  DenseMap<Operation *, llvm::StringSet<>> moduleNames;
  for (auto &[function, ops] : functions) {
    size_t first = sites.size();
    for (Operation *op : ops) {
      std::optional<AsmStatement> statement = readOp(op, *fallback);
      if (!statement)
        return failure();
      sites.push_back({op, Analysis(std::move(*statement), op->getContext())});
    }
    Operation *module =
        function->getParentOp() ? function->getParentOp() : function;
    auto [names, isNew] = moduleNames.try_emplace(module);
    if (isNew)
      names->second = findModuleNames(module);
    checkTogether(MutableArrayRef(sites).drop_front(first), names->second);
  }
  findSharedCarries(sites);
  return sites;
}

void inline_asm::dropMemoryClaims(Operation *root,
                                  ArrayRef<Operation *> functions) {
  if (functions.empty())
    return;
  SymbolTableCollection symbols;
  DenseMap<Operation *, SmallVector<LLVM::CallOp, 1>> callsOf;
  root->walk([&](LLVM::CallOp call) {
    callsOf[call.resolveCallableInTable(&symbols)].push_back(call);
  });
  SetVector<Operation *> reached(llvm::from_range, functions);
  for (size_t index = 0; index < reached.size(); ++index) {
    auto function = dyn_cast_or_null<LLVM::LLVMFuncOp>(reached[index]);
    if (!function)
      continue;
    function.removeMemoryEffectsAttr();
    for (unsigned argument : llvm::seq(function.getNumArguments()))
      for (StringRef claim : {LLVM::LLVMDialect::getReadnoneAttrName(),
                              LLVM::LLVMDialect::getReadonlyAttrName(),
                              LLVM::LLVMDialect::getWriteOnlyAttrName()})
        function.removeArgAttr(argument, claim);
    for (LLVM::CallOp call : callsOf.lookup(function)) {
      call.removeMemoryEffectsAttr();
      reached.insert(call->getParentOfType<LLVM::LLVMFuncOp>());
    }
  }
}
