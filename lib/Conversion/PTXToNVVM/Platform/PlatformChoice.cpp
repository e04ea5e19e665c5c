//===- PlatformChoice.cpp - Choosing a version and target -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "PlatformChoice.h"

#include "ptx/Conversion/PTXToNVVM/BackEnd.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/NVVMTarget.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;

using ISA::Target;
using ISA::Version;

static constexpr StringLiteral targetsName = "targets";

PlatformChoice::PlatformChoice(Operation *module)
    : module(module), stated(getPlatform(module)),
      targets(module->getAttrOfType<ArrayAttr>(targetsName)) {
  if (auto text = module->getAttrOfType<StringAttr>(
          PTXDialect::VersionAttrHelper::getNameStr()))
    commonVersion = Version::parse(text);
}

void PlatformChoice::add(const ModuleNeeds &moduleNeeds) {
  support &= moduleNeeds.getSupport();
  for (const ModuleNeeds::Need &need : moduleNeeds.getNeeds()) {
    if (llvm::any_of(needs, [&](const Need &other) {
          return other.support == need.support;
        }))
      continue;
    StringRef name = need.instruction;
    if (auto instruction = dyn_cast<InstructionOpInterface>(need.op))
      name = instruction.getMatch().getSpelling();
    needs.push_back({need.op->getLoc(),
                     name.empty() ? "this op" : ("'" + name + "'").str(),
                     need.support});
  }
}

FailureOr<const Target *> PlatformChoice::chooseTarget() const {
  if (stated.target)
    return stated.target;
  if (const Target *least = getLeastTarget(support, ISA::oldestChip))
    return least;
  return emitError(module->getLoc(),
                   "no version and target have everything that this module "
                   "uses; '--ptx-infer-target' names the ops that decide");
}

/// Words why a need is not met by a version and target.
static std::string explain(const ISA::Support &needed, Version version,
                           const Target &target) {
  if (std::optional<Version> least = needed.getLeastVersion(target)) {
    if (version < *least)
      return "needs PTX " + least->str() + "; this module has PTX " +
             version.str();
    return ("is gone from PTX " + version.str() + " for " + target.name).str();
  }
  const Target *other = getLeastTarget(needed, target.number);
  if (!other)
    other = getLeastTarget(needed, 0);
  return ("needs a target such as " + (other ? other->name : "an older one") +
          "; this module targets " + target.name)
      .str();
}

FailureOr<Version>
PlatformChoice::chooseVersion(const Target &target,
                              std::optional<Version> given) const {
  Version version = target.since;
  for (const Need &need : needs)
    version = std::max(version,
                       need.support.getLeastVersion(target).value_or(version));
  version = given.value_or(version);
  if (ISA::MaybeFault fault = ISA::checkTarget(target.name, version))
    return emitError(module->getLoc(), fault->message);
  if (support.contains(version, target))
    return version;
  for (const Need &need : needs)
    if (!need.support.contains(version, target))
      emitError(need.loc) << need.subject << ' '
                          << explain(need.support, version, target);
  return failure();
}

/// The first attribute takes the module's own version and target. Each further
/// one keeps its chip, and gets a version for that.
FailureOr<Attribute> PlatformChoice::update(NVVM::NVVMTargetAttr attribute,
                                            bool isFirst, const Target &target,
                                            Version version) const {
  const Target *chip = Target::lookup(attribute.getChip());
  if (!chip)
    return emitError(
        module->getLoc(),
        ISA::checkTarget(attribute.getChip(), std::nullopt)->message);
  if (isFirst) {
    chip = &target;
  } else {
    std::optional<Version> given =
        getStatedVersion(attribute.getFeatures(), chip);
    if (given && commonVersion)
      given = std::max(*given, *commonVersion);
    FailureOr<Version> chosen = chooseVersion(*chip, given);
    if (failed(chosen))
      return failure();
    version = *chosen;
  }

  SmallVector<std::string> features;
  for (StringRef feature : llvm::split(attribute.getFeatures(), ','))
    if (!feature.empty() && !feature.starts_with("+ptx"))
      features.push_back(feature.str());
  if (std::optional<Version> known = getNearestLLVMVersion(version))
    features.push_back("+ptx" + std::to_string(known->getCode()));
  return NVVM::NVVMTargetAttr::get(
      module->getContext(), attribute.getO(), attribute.getTriple(), chip->name,
      llvm::join(features, ","), attribute.getFlags(), attribute.getLink(),
      attribute.getVerifyTarget());
}

LogicalResult PlatformChoice::record() const {
  FailureOr<const Target *> target = chooseTarget();
  if (failed(target))
    return failure();
  FailureOr<Version> version = chooseVersion(**target, stated.version);
  if (failed(version))
    return failure();
  setPlatform(module, *version, **target);
  if (!targets)
    return success();

  SmallVector<Attribute> updated(targets.getValue());
  bool isFirst = true;
  for (Attribute &attribute : updated) {
    auto nvvm = dyn_cast<NVVM::NVVMTargetAttr>(attribute);
    if (!nvvm)
      continue;
    FailureOr<Attribute> result =
        update(nvvm, std::exchange(isFirst, false), **target, *version);
    if (failed(result))
      return failure();
    attribute = *result;
  }
  module->setAttr(targetsName, ArrayAttr::get(module->getContext(), updated));
  return success();
}
