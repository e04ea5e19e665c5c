//===- Headers.cpp - The version and target of linked modules -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/Transforms/ModuleNeeds.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VersionTuple.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::linker;
using ISA::Target;

namespace {
/// A version or target, and the op that asks for it.
struct Demand {
  StringRef text;
  Location loc;
};
} // namespace

/// Whether every chip that runs code for `outer` runs code for `inner` too.
static bool includes(const Target &outer, const Target &inner) {
  if (inner.suffix == 'a')
    return outer.suffix == 'a' && outer.number == inner.number;
  return inner.number <= outer.number &&
         (!inner.suffix ||
          (outer.suffix && outer.number / 10 == inner.number / 10));
}

/// The target that includes both and runs on the most chips; empty if none.
static StringRef joinTargets(StringRef first, StringRef second) {
  const Target *one = Target::lookup(first), *other = Target::lookup(second);
  if (!one || !other)
    return first == second ? first : "";
  // Of the two names of a renamed chip, newer versions have only the new one.
  if (includes(*one, *other) && !(one->obscure && includes(*other, *one)))
    return first;
  if (includes(*other, *one))
    return second;
  for (const Target &target : Target::all())
    if (!target.obscure && includes(target, *one) && includes(target, *other))
      return target.name;
  return "";
}

static FailureOr<Demand> mergeTargets(Modules modules) {
  SmallVector<Demand> demands;
  for (ptx::ModuleOp module : modules) {
    demands.push_back({module.getTarget(), module.getLoc()});
    // A `ptx.target` would apply to later modules too, so it joins the header.
    module.walk([&](TargetOp change) {
      demands.push_back({change.getTarget(), change.getLoc()});
      change.erase();
    });
  }
  // Each target runs on an interval of chips, so pairs show every conflict.
  llvm::StringSet<> seen;
  llvm::erase_if(demands, [&](const Demand &demand) {
    return !seen.insert(demand.text).second;
  });
  Demand merged = demands.front();
  for (auto [index, demand] : llvm::enumerate(demands)) {
    for (const Demand &earlier : ArrayRef(demands).take_front(index)) {
      if (!joinTargets(earlier.text, demand.text).empty())
        continue;
      InFlightDiagnostic error = emitError(demand.loc)
                                 << "cannot link code for " << demand.text
                                 << " with code for " << earlier.text
                                 << ": no known chip runs both";
      error.attachNote(earlier.loc) << earlier.text << " is set here";
      return error;
    }
    if (StringRef joined = joinTargets(merged.text, demand.text);
        joined != merged.text)
      merged = {joined, demand.loc};
  }
  return merged;
}

/// Versions of a future ISA are not in the table, but have an order too.
static llvm::VersionTuple getOrder(StringRef version) {
  llvm::VersionTuple order;
  return order.tryParse(version) ? llvm::VersionTuple(UINT_MAX) : order;
}

static Demand mergeVersions(Modules modules, const Demand &target) {
  ptx::ModuleOp newest =
      *llvm::max_element(modules, [](ptx::ModuleOp a, ptx::ModuleOp b) {
        return getOrder(a.getVersion()) < getOrder(b.getVersion());
      });
  const Target *known = Target::lookup(target.text);
  if (!known || getOrder(newest.getVersion()) >= getOrder(known->since.str()))
    return {newest.getVersion(), newest.getLoc()};
  return {StringAttr::get(newest.getContext(), known->since.str()), target.loc};
}

static LogicalResult mergeAddressSizes(Modules modules) {
  ptx::ModuleOp first;
  for (ptx::ModuleOp module : modules) {
    if (!module.getAddressSize())
      continue;
    first = first ? first : module;
    if (module.getAddressSize() == first.getAddressSize())
      continue;
    InFlightDiagnostic error = module.emitError("cannot link a module with ")
                               << *module.getAddressSize()
                               << "-bit addresses and one with "
                               << *first.getAddressSize() << "-bit addresses";
    error.attachNote(first.getLoc()) << "the other module is here";
    return error;
  }
  if (first)
    modules.front().setAddressSize(first.getAddressSize());
  return success();
}

static LogicalResult mergeOptions(Modules modules) {
  ptx::ModuleOp first = modules.front();
  llvm::SmallSetVector<Attribute, 4> options;
  for (ptx::ModuleOp module : modules) {
    // These change what instructions mean.
    for (StringRef option : {"texmode_independent", "map_f64_to_f32"}) {
      if (module.hasOption(option) == first.hasOption(option))
        continue;
      InFlightDiagnostic error =
          module.emitError("cannot link: only one of two modules has the "
                           "target option '")
          << option << "'";
      error.attachNote(first.getLoc()) << "the other module is here";
      return error;
    }
    if (ArrayAttr own = module.getOptionsAttr())
      options.insert_range(own);
  }
  if (!options.empty())
    first.setOptionsAttr(
        ArrayAttr::get(first.getContext(), options.getArrayRef()));
  return success();
}

/// Newer versions and targets have lost some instructions.
static LogicalResult checkStillValid(ptx::ModuleOp module,
                                     const Demand &version,
                                     const Demand &target) {
  if (module.getVersion() == version.text && module.getTarget() == target.text)
    return success();
  bool isValid = true;
  for (const ModuleNeeds &needs : ModuleNeeds::collect(module)) {
    for (const ModuleNeeds::Need &need : needs.getNeeds()) {
      ISA::Platform platform = getPlatform(need.op);
      platform.version = ISA::Version::parse(version.text);
      platform.target = Target::lookup(target.text);
      ISA::MaybeFault fault = checkOp(need.op, platform);
      if (!fault)
        continue;
      InFlightDiagnostic error = emitError(need.op->getLoc())
                                 << "the linked module has PTX " << version.text
                                 << " and " << target.text << ", but "
                                 << fault->message;
      error.attachNote(version.loc) << "the version comes from here";
      error.attachNote(target.loc) << "the target comes from here";
      isValid = false;
    }
  }
  return success(isValid);
}

LogicalResult linker::mergeHeaders(Modules modules) {
  FailureOr<Demand> target = mergeTargets(modules);
  if (failed(target) || failed(mergeAddressSizes(modules)) ||
      failed(mergeOptions(modules)))
    return failure();
  Demand version = mergeVersions(modules, *target);
  for (ptx::ModuleOp module : modules)
    if (failed(checkStillValid(module, version, *target)))
      return failure();

  ptx::ModuleOp first = modules.front();
  first.setVersion(version.text);
  first.setTarget(target->text);
  first.setFuture(llvm::any_of(
      modules, [](ptx::ModuleOp module) { return module.getFuture(); }));
  return success();
}
