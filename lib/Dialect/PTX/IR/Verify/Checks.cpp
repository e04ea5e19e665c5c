//===- Checks.cpp - The rules of PTX, applied to ops ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Checks.h"

#include "OpChecker.h"
#include "mlir/IR/Threading.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;

bool ptx::isIdentifier(StringRef name) {
  if (name.empty() || !llvm::all_of(name.drop_front(), ISA::isNameCharacter) ||
      llvm::is_contained({"WARP_SZ", "function_name", "inlined_at"}, name))
    return false;
  return llvm::isAlpha(name[0]) ||
         (StringRef("_$%").contains(name[0]) && name.size() > 1);
}

std::string ptx::quote(Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << "'" << type << "'";
  return text;
}

void OpChecker::require(ISA::Feature feature, bool isUsed) {
  if (isUsed && support)
    *support &= ISA::getSupport(feature);
  else if (isUsed && !fault)
    fault = ISA::checkFeature(feature, platform);
}

void OpChecker::require(const ISA::Availability &availability,
                        const Twine &subject) {
  if (support)
    support->keepOnly(availability);
  else if (!fault)
    fault = ISA::checkAvailable(availability, platform, subject);
}

void OpChecker::checkName(StringRef name) {
  require(isIdentifier(name), "'" + name + "' is not a PTX identifier");
}

void OpChecker::checkString(StringRef text) {
  require(llvm::isASCII(text) && !text.contains('\0') && !text.contains('"'),
          "a PTX string holds only ASCII characters, and no '\"' or NUL");
}

void OpChecker::checkPragma(StringRef text, bool isInBody) {
  using Scope = ISA::Pragma::Scope;
  const ISA::Pragma *pragma = ISA::Pragma::lookup(text);
  if (!pragma || !checksPragmas)
    return;
  std::string subject = ("the pragma '" + pragma->name + "'").str();
  require(pragma->scope != Scope::Body || isInBody,
          subject + " must stand in the body of a function");
  require(pragma->scope != Scope::KernelBody || (isInBody && platform.inKernel),
          subject + " must stand in the body of a kernel");
  require(pragma->availability, subject);
}

void OpChecker::checkTarget(StringRef name) {
  if (!fault)
    fault = ISA::checkTarget(name, platform.version);
}

ISA::MaybeFault ptx::checkOp(Operation *op, const ISA::Platform &platform) {
  OpChecker checker(platform, nullptr);
  checker.check(op);
  return std::move(checker.fault);
}

ISA::Support ptx::getSupport(Operation *op) {
  ISA::Platform platform = getPlatform(op);
  platform.version.reset();
  platform.target = nullptr;
  ISA::Support support = ISA::Support::all();
  OpChecker(platform, &support).check(op);
  return support;
}

InFlightDiagnostic ptx::emitFault(Operation *op, const ISA::Fault &fault) {
  InFlightDiagnostic diagnostic = op->emitError(fault.message);
  if (!fault.hint.empty())
    diagnostic.attachNote() << fault.hint;
  if (fault.conflict == ISA::Fault::Conflict::None)
    return diagnostic;
  if (Operation *owner = findPlatformOwner(op); owner && owner != op)
    diagnostic.attachNote(owner->getLoc())
        << (fault.conflict == ISA::Fault::Conflict::Version ? "the version"
                                                            : "the target")
        << " is set here";
  return diagnostic;
}

/// The target that the last `ptx.target` before `op` sets, if there is one.
static const ISA::Target *findLaterTarget(Operation *op) {
  const ISA::Target *target = nullptr;
  if (auto module = op->getParentOfType<ptx::ModuleOp>())
    module.walk<WalkOrder::PreOrder>([&](Operation *earlier) {
      // The `ptx.target` may be unverified so far, and lack its attribute.
      if (auto change = dyn_cast<TargetOp>(earlier);
          change && change.getTargetAttr())
        target = ISA::Target::lookup(change.getTarget());
      return earlier == op ? WalkResult::interrupt() : WalkResult::advance();
    });
  return target;
}

static ISA::MaybeFault checkInPlace(Operation *op, bool checksPragmas) {
  ISA::Platform platform = getPlatform(op);
  auto check = [&] {
    OpChecker checker(platform, nullptr);
    checker.checksPragmas = checksPragmas;
    checker.sharesBindings = true;
    checker.check(op);
    return std::move(checker.fault);
  };
  ISA::MaybeFault fault = check();
  // Such ops are rare and slow to find, so look only when it matters.
  if (fault && fault->conflict == ISA::Fault::Conflict::Target &&
      (platform.target = findLaterTarget(op)))
    fault = check();
  return fault;
}

ISA::MaybeFault ptx::checkWithPragmas(Operation *op) {
  return checkInPlace(op, /*checksPragmas=*/true);
}

LogicalResult ptx::verifyOp(Operation *op) {
  ISA::MaybeFault fault = checkInPlace(op, /*checksPragmas=*/false);
  return fault ? emitFault(op, *fault) : success();
}

static ISA::MaybeFault checkSymbolUser(Operation *op, SymbolLookup lookup) {
  ISA::MaybeFault fault = checkSymbolUses(op, lookup, getPlatform(op));
  // This reads the callee's body, so the importer's threads cannot do it.
  if (auto call = dyn_cast<CallOp>(op); !fault && call && call.getCallee())
    fault = checkPairing(call, lookup(call.getCalleeAttr().getAttr()));
  return fault;
}

LogicalResult ptx::detail::verifySymbolUses(Operation *op,
                                            SymbolTableCollection &tables) {
  ISA::MaybeFault fault = checkSymbolUser(op, [&](StringAttr name) {
    return tables.lookupNearestSymbolFrom(op, name);
  });
  return fault ? emitFault(op, *fault) : success();
}

bool ptx::hasOnlyValidSymbols(ptx::ModuleOp module) {
  if (!module.getBodyRegion().hasOneBlock())
    return false;
  auto ops = llvm::to_vector(llvm::make_pointer_range(module.getOps()));
  DenseMap<StringAttr, Operation *> symbols;
  for (Operation *op : ops)
    if (auto name =
            op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
        name && !symbols.try_emplace(name, op).second)
      return false;

  Dialect *dialect = module->getDialect();
  auto isOurs = [&](NamedAttribute attribute) {
    return attribute.getNameDialect() == dialect;
  };
  auto lookup = [&](StringAttr name) { return symbols.lookup(name); };
  auto check = [&](Operation *op) {
    return WalkResult(
        failure(op->getDialect() != dialect || isa<ptx::ModuleOp>(op) ||
                !llvm::all_of(op->getRawDictionaryAttrs(), isOurs) ||
                (op->getName().hasInterface<SymbolUserOpInterface>() &&
                 checkSymbolUser(op, lookup))));
  };
  return succeeded(
      failableParallelForEach(module.getContext(), ops, [&](Operation *op) {
        return failure(op->walk<WalkOrder::PreOrder>(check).wasInterrupted());
      }));
}
