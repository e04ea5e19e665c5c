//===- CheckSymbols.cpp - Rules between ops and symbols -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpChecker.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Fault;
using ISA::MaybeFault;
using ISA::StateSpace;
using ISA::Term;

static Fault undefined(StringAttr name, StringRef what) {
  return Fault("'" + name.getValue() + "' does not name " + what);
}

//===----------------------------------------------------------------------===//
// Redeclarations
//===----------------------------------------------------------------------===//

static bool haveSameType(const Parameter &first, const Parameter &second) {
  auto one = dyn_cast<VariableType>(first.type);
  auto other = dyn_cast<VariableType>(second.type);
  if (!one || !other)
    return first.type == second.type && first.lanes == second.lanes;
  return one.getDataType() == other.getDataType() &&
         one.getLanes() == other.getLanes() &&
         one.getShape() == other.getShape() &&
         one.getEffectiveAlignment() == other.getEffectiveAlignment();
}

/// How two signatures differ; empty if they agree.
static std::string findDifference(const Signature &first,
                                  const Signature &second) {
  if (first.isKernel != second.isKernel)
    return "only one is a kernel";
  if (first.getResults().size() != second.getResults().size() ||
      first.getInputs().size() != second.getInputs().size())
    return "the numbers of parameters differ";
  for (auto [index, one, other] :
       llvm::enumerate(first.parameters, second.parameters))
    if (!haveSameType(one, other))
      return one.isResult
                 ? "the return types differ"
                 : "the types of parameter " +
                       std::to_string(index + 1 - first.getResults().size()) +
                       " differ";
  if (first.hasDirective("noreturn") != second.hasDirective("noreturn"))
    return "only one is '.noreturn'";
  return "";
}

static Fault conflicting(StringAttr name, const Twine &why) {
  return Fault("the declarations of '" + name.getValue() +
               "' conflict: " + why);
}

static MaybeFault checkForward(ForwardFuncOp op, Operation *symbol) {
  if (!symbol)
    return std::nullopt;
  std::optional<Signature> mine = Signature::of(op),
                           real = Signature::of(symbol);
  if (!mine || !real)
    return conflicting(op.getNameAttr(), "only one is a function");
  if (std::string why = findDifference(*mine, *real); !why.empty())
    return conflicting(op.getNameAttr(), why);
  // A definition without linkage takes that of its declaration.
  if (mine->linkage != real->linkage &&
      (real->linkage || mine->linkage == Linkage::Extern))
    return conflicting(op.getNameAttr(), "their linkage differs");
  return std::nullopt;
}

static MaybeFault checkForward(ForwardGlobalOp op, Operation *symbol) {
  if (!symbol)
    return std::nullopt;
  auto global = dyn_cast<GlobalOp>(symbol);
  if (!global)
    return conflicting(op.getNameAttr(), "only one is a variable");
  if (!global.getLinkage())
    return conflicting(op.getNameAttr(),
                       "one is '.extern', so the other needs a linkage");
  auto mine = dyn_cast<VariableType>(op.getType());
  auto real = dyn_cast<VariableType>(global.getType());
  if (!mine || !real)
    return conflicting(op.getNameAttr(), "a register cannot be '.extern'");
  size_t open = mine.isUnsized() || real.isUnsized();
  if (mine.getSpace() != real.getSpace() ||
      mine.getDataType() != real.getDataType() ||
      mine.getLanes() != real.getLanes() ||
      mine.getShape().size() != real.getShape().size() ||
      mine.getShape().drop_front(open) != real.getShape().drop_front(open))
    return conflicting(op.getNameAttr(), "their types differ");
  return std::nullopt;
}

static MaybeFault checkAlias(AliasOp op, SymbolLookup lookup) {
  StringAttr aliasName = op.getAliasAttr().getAttr();
  StringAttr aliaseeName = op.getAliaseeAttr().getAttr();
  auto alias = dyn_cast_or_null<FuncOp>(lookup(aliasName));
  auto aliasee = dyn_cast_or_null<FuncOp>(lookup(aliaseeName));
  if (!alias || !alias.isExternal())
    return undefined(aliasName, "a function that is only declared");
  if (!aliasee || aliasee.isExternal())
    return undefined(aliaseeName, "a function defined in this module");
  if (aliasee.getLinkage() == Linkage::Weak)
    return Fault("a '.weak' function cannot have an alias");
  std::optional<Signature> one = Signature::of(alias),
                           other = Signature::of(aliasee);
  if (std::string why = one && other ? findDifference(*one, *other) : "";
      !why.empty())
    return Fault("an alias must match its function, but " + why);
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Addresses of symbols
//===----------------------------------------------------------------------===//

static MaybeFault checkSymbol(SymbolOp op, SymbolLookup lookup,
                              const ISA::Platform &platform) {
  StringAttr name = op.getSymbolAttr().getAttr();
  Operation *symbol = lookup(name);
  if (!isa_and_nonnull<GlobalOp, FuncOp, KernelOp>(symbol))
    return undefined(name, "a variable, function or kernel");
  auto global = dyn_cast<GlobalOp>(symbol);
  if (global ? global.getType() != op.getType()
             : !isa<FunctionNameType>(op.getType()))
    return Fault("the type differs from that of '" + name.getValue() + "'");
  if (isa<KernelOp>(symbol))
    return ISA::checkFeature(ISA::Feature::KernelAddress, platform);
  return std::nullopt;
}

static MaybeFault checkAddressOf(Operation *op, AddressOfAttr address,
                                 SymbolLookup lookup) {
  Type type;
  if (auto name = dyn_cast<FlatSymbolRefAttr>(address.getSymbol())) {
    Operation *symbol = lookup(name.getAttr());
    if (!isa_and_nonnull<GlobalOp, FuncOp, KernelOp>(symbol))
      return undefined(name.getAttr(), "a variable, function or kernel");
    if (auto global = dyn_cast<GlobalOp>(symbol))
      type = global.getType();
  } else {
    type = op->getOperand(cast<IntegerAttr>(address.getSymbol()).getInt())
               .getType();
  }
  if (!type && (address.getGeneric() || address.getOffset()))
    return Fault("a function's address takes neither 'generic' nor an offset");
  if (type && getValueInfo(type).space != StateSpace::Global &&
      getValueInfo(type).space != StateSpace::Const)
    return Fault("an initializer can hold the addresses of '.global' and "
                 "'.const' variables only");
  return std::nullopt;
}

static MaybeFault checkInitializer(Operation *op, Attribute initializer,
                                   SymbolLookup lookup) {
  MaybeFault fault;
  if (initializer)
    initializer.walk([&](AddressOfAttr address) {
      fault = checkAddressOf(op, address, lookup);
      return fault ? WalkResult::interrupt() : WalkResult::advance();
    });
  return fault;
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

static uint64_t getAlignment(Type type) {
  if (auto variable = dyn_cast<VariableType>(type))
    return variable.getEffectiveAlignment();
  ISA::ValueInfo info = getValueInfo(type);
  return llvm::divideCeil(ISA::getBitWidth(info.type), 8) *
         uint64_t(info.lanes);
}

/// Why a term cannot be passed as, or receive, a parameter; empty if it can.
static StringRef findMismatch(CallOp op, const Term &term,
                              const Parameter &parameter) {
  ISA::ValueInfo wanted = getValueInfo(parameter.type);
  auto array = dyn_cast<VariableType>(parameter.type);
  if (array && !array.isArray())
    array = nullptr;
  if (term.kind == Term::Kind::Sink)
    return parameter.isResult ? "" : "'_' cannot be passed";
  if (term.isLiteral() && parameter.isResult)
    return "a result needs a register or variable";
  if (term.isLiteral()) {
    bool fits = ISA::fitsType(term.kind, wanted.type) ||
                ISA::getKind(wanted.type) == ISA::TypeKind::Bits;
    return fits && !array && wanted.lanes == 1 &&
                   !isa<AddressType>(parameter.type)
               ? ""
               : "the literal does not fit its type";
  }
  if (term.prefix != Term::Prefix::None || term.hasOffset ||
      term.selector != ISA::Modifier::None)
    return "a register must stand alone here";
  if (term.kind != Term::Kind::Input && term.kind != Term::Kind::Result)
    return "only registers, '.param' variables and literals can be passed";

  Type type = term.kind == Term::Kind::Input
                  ? op->getOperand(term.index).getType()
                  : op->getResult(term.index).getType();
  if (isa<AddressType>(type) || isa<AddressType>(parameter.type))
    return type == parameter.type ? "" : "their types differ";
  ISA::ValueInfo found = getValueInfo(type);
  auto variable = dyn_cast<VariableType>(type);
  if (variable ? variable.getSpace() != StateSpace::Param
               : !found.isRegisterOrValue())
    return "only registers, '.param' variables and literals can be passed";
  if (array || found.isArray) {
    if (!array || !found.isArray)
      return "only one of them is an array";
    if (!array.isUnsized() && array.getSize() != variable.getSize())
      return "their sizes differ";
  } else if (found.lanes != wanted.lanes ||
             !ISA::fitsType(found, wanted.type)) {
    return "their types differ";
  }
  return getAlignment(type) == getAlignment(parameter.type)
             ? ""
             : "their alignments differ";
}

static MaybeFault checkPassed(CallOp op, std::optional<unsigned> list,
                              ArrayRef<Parameter> parameters, StringRef callee,
                              StringRef noun) {
  ArrayRef<Term> terms = op.getSyntax().getTerms();
  ISA::TermIndices given;
  if (list)
    given = ISA::getChildren(terms, *list);
  // An array without size may be left out.
  if (given.size() + 1 == parameters.size())
    if (auto last = dyn_cast<VariableType>(parameters.back().type))
      parameters = parameters.drop_back(last.isUnsized());
  if (given.size() != parameters.size())
    return Fault("'" + callee + "' has " + Twine(parameters.size()) + " " +
                     noun + (parameters.size() == 1 ? "" : "s") + "; found " +
                     Twine(given.size()),
                 list ? Fault::Place::Term : Fault::Place::Whole,
                 list.value_or(0));
  for (auto [index, at, parameter] : llvm::enumerate(given, parameters))
    if (StringRef why = findMismatch(op, terms[at], parameter); !why.empty())
      return Fault("this does not match " + noun + " " + Twine(index + 1) +
                       " of '" + callee + "': " + why,
                   Fault::Place::Term, at);
  return std::nullopt;
}

static MaybeFault checkCallOf(CallOp op, const Signature &callee) {
  if (callee.isKernel)
    return Fault("'" + callee.name.getValue() +
                 "' is a kernel; 'call' needs a device function");
  ArrayRef<Term> terms = op.getSyntax().getTerms();
  std::optional<unsigned> results, arguments;
  for (unsigned at : ISA::getOperandTerms(terms))
    if (terms[at].kind == Term::Kind::List)
      (at == 0 ? results : arguments) = at;
  if (MaybeFault fault = checkPassed(op, results, callee.getResults(),
                                     callee.name, "return parameter"))
    return fault;
  return checkPassed(op, arguments, callee.getInputs(), callee.name,
                     "parameter");
}

static MaybeFault checkCall(CallOp op, SymbolLookup lookup) {
  SmallVector<StringAttr, 1> callees = getCallees(op, lookup);
  if (callees.empty()) {
    if (std::optional<Signature> prototype = getCalleeSignature(op, lookup))
      return checkCallOf(op, *prototype);
    return Fault("a table of call targets must be initialized with functions");
  }
  for (StringAttr name : callees) {
    std::optional<Signature> callee = Signature::of(lookup(name));
    if (!callee)
      return undefined(name, "a function");
    if (MaybeFault fault = checkCallOf(op, *callee))
      return fault;
  }
  return std::nullopt;
}

MaybeFault ptx::checkSymbolUses(Operation *op, SymbolLookup lookup,
                                const ISA::Platform &platform) {
  return llvm::TypeSwitch<Operation *, MaybeFault>(op)
      .Case([&](CallOp call) { return checkCall(call, lookup); })
      .Case([&](SymbolOp symbol) {
        return checkSymbol(symbol, lookup, platform);
      })
      .Case([&](AliasOp alias) { return checkAlias(alias, lookup); })
      .Case<GlobalOp, VarOp>([&](auto variable) {
        return checkInitializer(op, variable.getInitializerAttr(), lookup);
      })
      .Case<ForwardFuncOp, ForwardGlobalOp>([&](auto forward) {
        return checkForward(forward, lookup(forward.getNameAttr()));
      })
      .Case([&](CallTargetsOp targets) -> MaybeFault {
        for (auto name : targets.getCallees().getAsRange<FlatSymbolRefAttr>())
          if (!Signature::of(lookup(name.getAttr())))
            return undefined(name.getAttr(), "a function");
        return std::nullopt;
      })
      .Default([](Operation *) { return std::nullopt; });
}
