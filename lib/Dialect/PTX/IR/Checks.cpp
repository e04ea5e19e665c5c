//===- Checks.cpp - The rules of PTX, applied to ops ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Checks.h"

#include "OpChecker.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;

bool ptx::isIdentifier(StringRef name) {
  if (name.empty() || !llvm::all_of(name.drop_front(), isa::isNameCharacter) ||
      name == "WARP_SZ")
    return false;
  return llvm::isAlpha(name[0]) ||
         (StringRef("_$%").contains(name[0]) && name.size() > 1);
}

void OpChecker::require(isa::Feature feature, bool isUsed) {
  if (isUsed && support)
    *support &= isa::getSupport(feature);
  else if (isUsed && !fault)
    fault = isa::checkFeature(feature, platform);
}

void OpChecker::require(const isa::Availability &availability,
                        const Twine &subject) {
  if (support)
    support->keepOnly(availability);
  else if (!fault)
    fault = isa::checkAvailable(availability, platform, subject);
}

void OpChecker::checkName(StringRef name) {
  require(isIdentifier(name), "'" + name + "' is not a PTX identifier");
}

void OpChecker::checkString(StringRef text) {
  require(llvm::all_of(text,
                       [](char c) {
                         return (llvm::isPrint(c) || c == '\t') && c != '"';
                       }),
          "a PTX string holds only printable ASCII characters, and no '\"'");
}

void OpChecker::checkTarget(StringRef name) {
  if (!fault)
    fault = isa::checkTarget(name, platform.version);
}

isa::MaybeFault ptx::checkOp(Operation *op, const isa::Platform &platform) {
  OpChecker checker(platform, nullptr);
  checker.check(op);
  return std::move(checker.fault);
}

isa::Support ptx::getSupport(Operation *op) {
  isa::Platform platform = getPlatform(op);
  platform.version.reset();
  platform.target = nullptr;
  isa::Support support = isa::Support::all();
  OpChecker(platform, &support).check(op);
  return support;
}

InFlightDiagnostic ptx::emitFault(Operation *op, const isa::Fault &fault) {
  InFlightDiagnostic diagnostic = op->emitError(fault.message);
  if (!fault.hint.empty())
    diagnostic.attachNote() << fault.hint;
  if (fault.conflict == isa::Fault::Conflict::None)
    return diagnostic;
  if (Operation *owner = findPlatformOwner(op); owner && owner != op)
    diagnostic.attachNote(owner->getLoc())
        << (fault.conflict == isa::Fault::Conflict::Version ? "the version"
                                                            : "the target")
        << " is set here";
  return diagnostic;
}

/// The target that the last `ptx.target` before `op` sets, if there is one.
static const isa::Target *findLaterTarget(Operation *op) {
  const isa::Target *target = nullptr;
  if (auto module = op->getParentOfType<ptx::ModuleOp>())
    module.walk<WalkOrder::PreOrder>([&](Operation *earlier) {
      // It may not have been verified yet.
      if (auto change = dyn_cast<TargetOp>(earlier); change && change.getTargetAttr())
        target = isa::Target::lookup(change.getTarget());
      return earlier == op ? WalkResult::interrupt() : WalkResult::advance();
    });
  return target;
}

LogicalResult ptx::verifyOp(Operation *op) {
  isa::Platform platform = getPlatform(op);
  isa::MaybeFault fault = checkOp(op, platform);
  // Such ops are rare and slow to find, so look only when it matters.
  if (fault && fault->conflict == isa::Fault::Conflict::Target &&
      (platform.target = findLaterTarget(op)))
    fault = checkOp(op, platform);
  return fault ? emitFault(op, *fault) : success();
}

LogicalResult ptx::detail::verifySymbolUses(Operation *op,
                                            SymbolTableCollection &tables) {
  isa::MaybeFault fault = checkSymbolUses(
      op,
      [&](StringAttr name) { return tables.lookupNearestSymbolFrom(op, name); },
      getPlatform(op));
  return fault ? emitFault(op, *fault) : success();
}
