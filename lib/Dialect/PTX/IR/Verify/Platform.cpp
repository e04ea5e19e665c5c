//===- Platform.cpp - The version and target of an op ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/NVVMTarget.h"

#include "../Simplify/Optimization.h"
#include "mlir/IR/DialectInterface.h"
#include "mlir/Support/ThreadLocalCache.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

NVVM::NVVMTargetAttr ptx::findNVVMTarget(Operation *op) {
  if (auto targets = op->getAttrOfType<ArrayAttr>("targets"))
    for (Attribute target : targets)
      if (auto nvvm = dyn_cast<NVVM::NVVMTargetAttr>(target))
        return nvvm;
  return {};
}

static StringRef getString(Operation *op, StringRef name) {
  auto attribute = dyn_cast_or_null<StringAttr>(op->getDiscardableAttr(name));
  return attribute ? attribute.getValue() : "";
}

static constexpr StringLiteral versionName =
    PTXDialect::VersionAttrHelper::getNameStr();
static constexpr StringLiteral targetName =
    PTXDialect::TargetAttrHelper::getNameStr();

Operation *ptx::findPlatformOwner(Operation *op) {
  for (; op; op = op->getParentOp()) {
    if (isa<ptx::ModuleOp>(op))
      return op;
    // This runs for each op that is checked, and asking for a trait is slow.
    if (op->getNumRegions() == 0 || isa<KernelOp, FuncOp, LLVM::LLVMFuncOp>(op))
      continue;
    if (op->hasTrait<OpTrait::SymbolTable>() &&
        (op->getDiscardableAttr(versionName) ||
         op->getDiscardableAttr(targetName) || findNVVMTarget(op)))
      return op;
  }
  return nullptr;
}

std::optional<ISA::Version> ptx::getStatedVersion(StringRef features,
                                                  const ISA::Target *target) {
  unsigned code = 0;
  if (features.split("+ptx").second.consumeInteger(10, code))
    return std::nullopt;
  ISA::Version version(code / 10, code % 10);
  if (!llvm::is_contained(ISA::Version::all(), version) ||
      (target && version < target->since))
    return std::nullopt;
  return version;
}

namespace {
/// The verifier asks for the platform of each op, so each thread remembers what
/// the last header that it read says.
struct PlatformCache : DialectInterface::Base<PlatformCache> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PlatformCache)
  explicit PlatformCache(Dialect *dialect) : Base(dialect) {}

  struct Entry {
    ptx::ModuleOp::Properties header;
    ISA::Platform platform;
  };
  ThreadLocalCache<Entry> last;
};
} // namespace

void ptx::addPlatformCache(PTXDialect &dialect) {
  dialect.addInterfaces<PlatformCache>();
}

static ISA::Platform readHeader(ptx::ModuleOp module) {
  auto &[header, platform] =
      *module->getDialect()->getRegisteredInterface<PlatformCache>()->last;
  if (header != module.getProperties()) {
    header = module.getProperties();
    platform.version = ISA::Version::parse(module.getVersion());
    platform.target = ISA::Target::lookup(module.getTarget());
    platform.addressSize = module.getAddressSize().value_or(0);
    platform.independentTextures = module.hasOption("texmode_independent");
  }
  return platform;
}

ISA::Platform ptx::getPlatform(Operation *op) {
  Operation *parent = op->getParentOp();
  // Most ops stand in a function or section, and that in the module.
  if (isa_and_nonnull<KernelOp, FuncOp, SectionOp>(parent) &&
      op->getNumRegions() == 0) {
    if (auto module = dyn_cast_or_null<ptx::ModuleOp>(parent->getParentOp())) {
      ISA::Platform platform = readHeader(module);
      platform.inKernel = !isa<FuncOp>(parent);
      return platform;
    }
  }
  Operation *owner = findPlatformOwner(op);
  auto module = dyn_cast_or_null<ptx::ModuleOp>(owner);
  ISA::Platform platform = module ? readHeader(module) : ISA::Platform();
  platform.inKernel = !op->getParentOfType<FuncOp>();
  if (module)
    return platform;

  // An inner module may state only one of the two.
  for (; owner; owner = findPlatformOwner(owner->getParentOp())) {
    NVVM::NVVMTargetAttr nvvm = findNVVMTarget(owner);
    platform.independentTextures |=
        owner->hasAttr(PTXDialect::TexmodeIndependentAttrHelper::getNameStr());
    if (!platform.target)
      platform.target = ISA::Target::lookup(getString(owner, targetName));
    if (!platform.target && nvvm)
      platform.target = ISA::Target::lookup(nvvm.getChip());
    if (!platform.version)
      platform.version = ISA::Version::parse(getString(owner, versionName));
    if (!platform.version && nvvm)
      platform.version = getStatedVersion(nvvm.getFeatures(), platform.target);
  }
  return platform;
}
