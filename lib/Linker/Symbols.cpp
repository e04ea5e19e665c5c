//===- Symbols.cpp - Resolving public symbols -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::linker;
using Strength = PublicSymbol::Strength;

std::vector<PublicSymbol> PublicSymbol::collect(ptx::ModuleOp module) {
  // A definition without linkage takes that of its declaration.
  DenseMap<StringAttr, std::optional<Linkage>> declaredLinkage;
  for (ForwardFuncOp forward : module.getOps<ForwardFuncOp>())
    if (forward.getLinkage())
      declaredLinkage[forward.getNameAttr()] = forward.getLinkage();
  DenseSet<StringAttr> aliases;
  for (AliasOp alias : module.getOps<AliasOp>())
    aliases.insert(alias.getAliasAttr().getAttr());

  std::vector<PublicSymbol> symbols;
  for (Operation &op : module.getOps()) {
    if (!isa<GlobalOp, FuncOp, KernelOp>(op))
      continue;
    StringAttr name = SymbolTable::getSymbolName(&op);
    auto global = dyn_cast<GlobalOp>(op);
    std::optional<Linkage> linkage =
        global ? global.getLinkage() : Signature::of(&op)->linkage;
    linkage = linkage ? linkage : declaredLinkage.lookup(name);
    bool isDefined = global
                         ? linkage != Linkage::Extern
                         : !op.getRegion(0).empty() || aliases.contains(name);
    if (isDefined && !linkage)
      continue;
    symbols.push_back({&op, name, linkage,
                       !isDefined                   ? Strength::Reference
                       : linkage == Linkage::Weak   ? Strength::Weak
                       : linkage == Linkage::Common ? Strength::Common
                                                    : Strength::Visible});
  }
  return symbols;
}

/// For each public name, its symbols in the order of the modules.
using Candidates = llvm::MapVector<StringAttr, SmallVector<PublicSymbol, 2>>;

static Candidates collectCandidates(Modules modules) {
  Candidates candidates;
  for (ptx::ModuleOp module : modules)
    for (const PublicSymbol &symbol : PublicSymbol::collect(module))
      candidates[symbol.name].push_back(symbol);
  return candidates;
}

//===----------------------------------------------------------------------===//
// Register form and value form
//===----------------------------------------------------------------------===//

static bool passesValues(FuncOp function) {
  return function.getNumResults() > 0 ||
         llvm::any_of(function.getArgumentTypes(), isValueType);
}

LogicalResult linker::reconcileForms(Modules modules) {
  llvm::SmallSetVector<Operation *, 4> inValueForm;
  for (ptx::ModuleOp module : modules)
    if (hasValueForm(module))
      inValueForm.insert(module);
  if (inValueForm.empty())
    return success();

  bool agree = true;
  DenseMap<StringAttr, FuncOp> valueFunctions;
  for (auto &[name, symbols] : collectCandidates(modules)) {
    for (const PublicSymbol &symbol : symbols) {
      auto function = dyn_cast<FuncOp>(symbol.op);
      auto first = dyn_cast<FuncOp>(symbols.front().op);
      if (!function || !first || symbols.size() == 1)
        continue;
      agree &= function.getFunctionType() == first.getFunctionType() ||
               (!passesValues(function) && !passesValues(first));
      if (!function.isExternal() &&
          inValueForm.contains(function->getParentOp()))
        valueFunctions[name] = function;
    }
  }
  // MLIR pairs the operands of a call with the arguments of such a callee.
  for (ptx::ModuleOp module : modules)
    module.walk([&](CallOp call) {
      if (FlatSymbolRefAttr name = call.getCalleeAttr())
        if (FuncOp callee = valueFunctions.lookup(name.getAttr()))
          agree &= call.getArgOperands().size() == callee.getNumArguments() &&
                   call->getNumResults() == callee.getNumResults();
    });
  return success(agree || llvm::all_of(inValueForm, [](Operation *module) {
                   return succeeded(
                       convertToRegisters(cast<ptx::ModuleOp>(module)));
                 }));
}

//===----------------------------------------------------------------------===//
// Choosing a definition
//===----------------------------------------------------------------------===//

/// Null for a function or a register.
static VariableType getVariableType(const PublicSymbol &symbol) {
  auto global = dyn_cast<GlobalOp>(symbol.op);
  return global ? dyn_cast<VariableType>(global.getType()) : nullptr;
}

static Attribute getInitializer(const PublicSymbol &symbol) {
  auto global = dyn_cast<GlobalOp>(symbol.op);
  return global ? global.getInitializerAttr() : nullptr;
}

/// In bytes; 0 if it is not known.
static uint64_t getSize(const PublicSymbol &symbol) {
  VariableType type = getVariableType(symbol);
  if (!type || !type.isUnsized())
    return type ? type.getSize() : 0;
  uint64_t size = type.getElementSize();
  for (uint64_t extent : type.getShape().drop_front())
    size = llvm::SaturatingMultiply(size, extent);
  Attribute initializer = getInitializer(symbol);
  auto integers = dyn_cast_or_null<DenseI64ArrayAttr>(initializer);
  auto list = dyn_cast_or_null<ArrayAttr>(initializer);
  return llvm::SaturatingMultiply<uint64_t>(size, integers ? integers.size()
                                                  : list   ? list.size()
                                                           : 0);
}

static const PublicSymbol &choose(ArrayRef<PublicSymbol> symbols) {
  auto getRank = [](const PublicSymbol &symbol) {
    bool isCommon = symbol.strength == Strength::Common;
    bool sizeCounts = isCommon || symbol.strength == Strength::Reference;
    return std::tuple(symbol.strength, isCommon && getInitializer(symbol),
                      sizeCounts ? getSize(symbol) : 0);
  };
  return *llvm::max_element(symbols,
                            [&](const PublicSymbol &a, const PublicSymbol &b) {
                              return getRank(a) < getRank(b);
                            });
}

/// Whether they are passed in the same way. As for NVIDIA's linker, the sign of
/// an integer and the choice of `.reg` or `.param` do not matter.
static bool passAlike(const Parameter &first, const Parameter &second) {
  ISA::ValueInfo one = getValueInfo(first.type),
                 other = getValueInfo(second.type);
  if (one.isArray != other.isArray || one.lanes != other.lanes ||
      first.lanes != second.lanes)
    return false;
  if (one.isArray) {
    auto a = cast<VariableType>(first.type),
         b = cast<VariableType>(second.type);
    return a.getSize() == b.getSize() &&
           a.getEffectiveAlignment() == b.getEffectiveAlignment();
  }
  return one.type == other.type ||
         (ISA::isIntegerOrBits(one.type) && ISA::isIntegerOrBits(other.type) &&
          ISA::getBitWidth(one.type) == ISA::getBitWidth(other.type));
}

/// Why one function cannot stand for the other; empty if it can.
static std::string compareFunctions(const Signature &mine,
                                    const Signature &other) {
  if (mine.isKernel != other.isKernel)
    return "only one is a kernel";
  for (auto [noun, here, there] :
       {std::tuple("return parameter", mine.getResults(), other.getResults()),
        std::tuple("parameter", mine.getInputs(), other.getInputs())}) {
    if (here.size() != there.size())
      return llvm::formatv("it has {0} {1}{2} here and {3} there", here.size(),
                           noun, here.size() == 1 ? "" : "s", there.size());
    for (auto [index, first, second] : llvm::enumerate(here, there))
      if (!passAlike(first, second))
        return llvm::formatv("{0} {1} is {2} here and {3} there", noun,
                             index + 1, first.type, second.type);
  }
  return "";
}

/// Why `chosen` cannot take the place of `dropped`; empty if it can. They are
/// in one array, and the text is for an error at the later one.
static std::string findConflict(const PublicSymbol &chosen,
                                const PublicSymbol &dropped) {
  const PublicSymbol &mine = *std::max(&chosen, &dropped);
  const PublicSymbol &other = *std::min(&chosen, &dropped);
  if (dropped.strength == Strength::Visible)
    return "it is defined twice";
  if (isa<GlobalOp>(mine.op) != isa<GlobalOp>(other.op))
    return "only one is a variable";
  if (!isa<GlobalOp>(mine.op))
    return compareFunctions(*Signature::of(mine.op), *Signature::of(other.op));

  Type first = cast<GlobalOp>(mine.op).getType();
  Type second = cast<GlobalOp>(other.op).getType();
  auto isMemory = [](Type type) {
    return isa<VariableType>(type) &&
           ISA::getKind(getValueInfo(type).type) != ISA::TypeKind::Handle;
  };
  if (isMemory(first) && isMemory(second)
          ? getValueInfo(first).space != getValueInfo(second).space
          : first != second)
    return llvm::formatv("it is {0} here and {1} there", first, second);
  if (dropped.strength == Strength::Common && getInitializer(dropped))
    return "it is initialized twice";

  bool mayGrow = dropped.strength == Strength::Common ||
                 chosen.strength == Strength::Common;
  uint64_t wanted = getSize(dropped), given = getSize(chosen);
  if (wanted == 0 || wanted == given || (mayGrow && wanted < given))
    return "";
  return llvm::formatv(
      "it has {0} bytes here and {1} there{2}", getSize(mine), getSize(other),
      dropped.strength == chosen.strength && mayGrow
          ? ", and only the largest '.common' may have an initializer"
          : "");
}

//===----------------------------------------------------------------------===//
// Applying the choices
//===----------------------------------------------------------------------===//

/// Gives the variable the strictest alignment that any module relies on.
static void mergeAlignments(const PublicSymbol &chosen,
                            ArrayRef<PublicSymbol> symbols) {
  for (const PublicSymbol &symbol : symbols) {
    VariableType type = getVariableType(chosen),
                 other = getVariableType(symbol);
    if (type && other.getEffectiveAlignment() > type.getEffectiveAlignment())
      cast<GlobalOp>(chosen.op).setType(VariableType::get(
          type.getContext(), type.getSpace(), other.getEffectiveAlignment(),
          type.getDataType(), type.getLanes(), type.getShape()));
  }
}

/// Makes a use of a variable agree with the chosen definition.
static LogicalResult retype(SymbolOp use, GlobalOp chosen) {
  auto before = dyn_cast<VariableType>(use.getType());
  auto after = dyn_cast<VariableType>(chosen.getType());
  use.getResult().setType(chosen.getType());
  if (!before || !after ||
      (after.isArray() && before.getElementSize() == after.getElementSize()))
    return success();
  for (OpOperand &operand : use->getUses()) {
    auto user = dyn_cast<InstructionOpInterface>(operand.getOwner());
    ArrayRef<ISA::Term> terms;
    if (user)
      terms = user.getSyntaxAttr().getTerms();
    for (auto [group, array] :
         llvm::zip(terms, terms.drop_front(!terms.empty()))) {
      if (group.kind != ISA::Term::Kind::Element ||
          array.kind != ISA::Term::Kind::Input ||
          array.index != operand.getOperandNumber())
        continue;
      InFlightDiagnostic error = emitError(user.getLoc(), "cannot link '")
                                 << chosen.getSymName()
                                 << "': this indexes it as " << before
                                 << ", but it is " << after;
      error.attachNote(chosen.getLoc()) << "the other one is here";
      return error;
    }
  }
  return success();
}

/// Puts a further declaration of `chosen` where `op` stands, with its comments.
static void declareInPlaceOf(Operation *op, const PublicSymbol &chosen) {
  OpBuilder builder(op);
  Operation *forward = nullptr;
  if (auto global = dyn_cast<GlobalOp>(chosen.op)) {
    forward = ForwardGlobalOp::create(
        builder, op->getLoc(), global.getSymName(), global.getType(),
        global.getManaged(), global.getUnifiedAttr(), global.getBankAttr());
  } else {
    Signature signature = *Signature::of(chosen.op);
    signature.linkage = chosen.linkage;
    if (signature.isKernel)
      signature.directives.clear();
    forward = ForwardFuncOp::create(
        builder, op->getLoc(), signature.name, signature.isKernel,
        signature.getFunctionType(), signature.getArgAttrs(),
        signature.getResAttrs(), signature.getDirectivesAttr(),
        signature.getLinkageAttr(), signature.unified);
  }
  forward->setDiscardableAttrs(op->getDiscardableAttrDictionary());
}

static StringAttr getDeclaredSymbol(Operation *op) {
  if (auto alias = dyn_cast<AliasOp>(op))
    return alias.getAliasAttr().getAttr();
  if (auto forward = dyn_cast<ForwardFuncOp>(op))
    return forward.getNameAttr();
  if (auto forward = dyn_cast<ForwardGlobalOp>(op))
    return forward.getNameAttr();
  return isa<GlobalOp, FuncOp, KernelOp>(op) ? SymbolTable::getSymbolName(op)
                                             : nullptr;
}

using Initializers = DenseMap<StringAttr, Attribute>;

/// Whether the variable's initializer leads back to it through others.
static bool isInCircle(StringAttr name, const Initializers &initializers) {
  llvm::SmallSetVector<StringAttr, 8> reached;
  reached.insert(name);
  bool isBack = false;
  for (size_t index = 0; index < reached.size() && !isBack; ++index)
    if (Attribute initializer = initializers.lookup(reached[index]))
      initializer.walk([&](FlatSymbolRefAttr symbol) {
        isBack |= index > 0 && symbol.getAttr() == name;
        reached.insert(symbol.getAttr());
      });
  return isBack;
}

/// ptxas warns about an `.extern` variable even if its definition follows, so
/// export is left to move the definition up wherever it can.
static bool keepsDeclaration(Operation *op, const PublicSymbol &chosen,
                             const Initializers &initializers) {
  if (isa<GlobalOp>(chosen.op))
    return isInCircle(chosen.name, initializers);
  return isa<ptx::ModuleOp>(op->getParentOp()) && !isa<AliasOp>(op) &&
         (op->getNumRegions() == 0 || op->getRegion(0).empty());
}

LogicalResult linker::resolveSymbols(Modules modules) {
  DenseMap<StringAttr, PublicSymbol> choices;
  bool isValid = true;
  for (auto &[name, symbols] : collectCandidates(modules)) {
    const PublicSymbol &chosen = choose(symbols);
    for (const PublicSymbol &symbol : symbols) {
      std::string why = &symbol == &chosen ? "" : findConflict(chosen, symbol);
      if (why.empty())
        continue;
      InFlightDiagnostic error =
          emitError(std::max(&symbol, &chosen)->op->getLoc(), "cannot link '")
          << name.getValue() << "': " << why;
      error.attachNote(std::min(&symbol, &chosen)->op->getLoc())
          << "the other one is here";
      isValid = false;
    }
    if (isValid && symbols.size() > 1) {
      mergeAlignments(chosen, symbols);
      // It may now be used above the declaration that gave it its linkage.
      if (auto function = dyn_cast<FuncOp>(chosen.op))
        function.setLinkage(chosen.linkage);
      else if (auto kernel = dyn_cast<KernelOp>(chosen.op))
        kernel.setLinkage(chosen.linkage);
      choices.try_emplace(name, chosen);
    }
  }
  if (!isValid)
    return failure();

  Initializers initializers;
  for (ptx::ModuleOp module : modules)
    for (GlobalOp global : module.getOps<GlobalOp>())
      if (auto choice = choices.find(global.getSymNameAttr());
          choice == choices.end() || choice->second.op == global)
        initializers[global.getSymNameAttr()] = global.getInitializerAttr();

  DenseSet<StringAttr> declared;
  for (ptx::ModuleOp module : modules) {
    module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto use = dyn_cast<SymbolOp>(op);
      StringAttr name =
          use ? use.getSymbolAttr().getAttr() : getDeclaredSymbol(op);
      auto choice = name ? choices.find(name) : choices.end();
      if (choice == choices.end())
        return WalkResult::advance();
      const PublicSymbol &chosen = choice->second;
      auto global = dyn_cast<GlobalOp>(chosen.op);
      if (use) {
        isValid &= !global || succeeded(retype(use, global));
        return WalkResult::advance();
      }
      if (chosen.op->getParentOp() == module) {
        if (auto forward = dyn_cast<ForwardGlobalOp>(op))
          forward.setType(global.getType());
        declared.insert(name);
        return WalkResult::advance();
      }
      if (!declared.contains(name) &&
          keepsDeclaration(op, chosen, initializers)) {
        declareInPlaceOf(op, chosen);
        declared.insert(name);
      }
      op->erase();
      return WalkResult::skip();
    });
  }
  return success(isValid);
}
