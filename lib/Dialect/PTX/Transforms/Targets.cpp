//===- Targets.cpp - Inferring and changing targets -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/ModuleNeeds.h"

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXINFERTARGET
#define GEN_PASS_DEF_PTXRETARGET
#include "ptx/Dialect/PTX/Transforms/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;

using ISA::Support;
using ISA::Target;
using ISA::Version;
using Need = ModuleNeeds::Need;
using Targets = SmallVector<const Target *>;

//===----------------------------------------------------------------------===//
// Inference
//===----------------------------------------------------------------------===//

static Targets getTargets(const Support &support) {
  Targets targets;
  for (const Target &target : Target::all())
    if (!target.obscure && support.getLeastVersion(target))
      targets.push_back(&target);
  return targets;
}

static std::string describe(ArrayRef<const Target *> targets) {
  Targets all = getTargets(Support::all());
  if (targets.size() == all.size())
    return "any target";
  if (targets == ArrayRef(all).take_back(targets.size()) && !targets.empty() &&
      !targets.front()->suffix)
    return (targets.front()->name + " or later").str();
  return ISA::joinAlternatives(llvm::map_to_vector(
      targets, [](const Target *target) { return target->name.str(); }));
}

static std::string describe(const Need &need) {
  Operation *op = need.op;
  if (!need.instruction.empty())
    return "'" + need.instruction + "'";
  if (auto instruction = dyn_cast<InstructionOpInterface>(op))
    return ("'" + instruction.getMatch().getSpelling() + "'").str();
  return isa<ptx::ModuleOp>(op) ? "the header" : "this";
}

/// A minimal set of the module's needs that allows the same targets as all do.
static SmallVector<Need, 0> findTargetDeciders(const ModuleNeeds &module) {
  SmallVector<Need, 0> deciders(module.getNeeds());
  Targets allowed = getTargets(module.getSupport());
  for (size_t index = deciders.size(); index-- > 0;) {
    Support others = Support::all();
    for (auto [otherIndex, other] : llvm::enumerate(deciders))
      if (otherIndex != index)
        others &= other.support;
    if (getTargets(others) == allowed)
      deciders.erase(deciders.begin() + index);
  }
  return deciders;
}

static void noteTargetDeciders(const ModuleNeeds &module,
                               InFlightDiagnostic &diagnostic) {
  for (const Need &need : findTargetDeciders(module))
    diagnostic.attachNote(need.op->getLoc())
        << describe(need) << " needs " << describe(getTargets(need.support));
}

static void report(const ModuleNeeds &module, Version version,
                   const Target &target) {
  InFlightDiagnostic remark = emitRemark(module.getModule()->getLoc())
                              << "this module needs at least PTX "
                              << version.str() << " and " << target.name
                              << "; it can have "
                              << describe(getTargets(module.getSupport()));
  noteTargetDeciders(module, remark);
  const auto *decider = llvm::find_if(module.getNeeds(), [&](const Need &need) {
    return need.support.getLeastVersion(target) == version;
  });
  if (version == target.since || decider == module.getNeeds().end())
    remark.attachNote() << target.name << " needs PTX " << target.since.str();
  else
    remark.attachNote(decider->op->getLoc())
        << describe(*decider) << " needs PTX " << version.str();
}

namespace {
struct InferTargetPass : ptx::impl::PTXInferTargetBase<InferTargetPass> {
  using Base::Base;

  void runOnOperation() override {
    for (const ModuleNeeds &module : ModuleNeeds::collect(getOperation())) {
      const Target *target = module.getLeastTarget();
      std::optional<Version> version =
          target ? module.getSupport().getLeastVersion(*target) : std::nullopt;
      if (!version) {
        InFlightDiagnostic error = emitError(
            module.getModule()->getLoc(),
            "no version and target have everything that this module uses");
        noteTargetDeciders(module, error);
        return signalPassFailure();
      }
      report(module, *version, *target);
      if (apply)
        setPlatform(module.getModule(), *version, *target);
    }
  }
};
} // namespace

//===----------------------------------------------------------------------===//
// Retargeting
//===----------------------------------------------------------------------===//

/// Gives an error to each op that the platform lacks.
static LogicalResult checkObstacles(const ModuleNeeds &module, Version version,
                                    const Target &target) {
  if (module.getSupport().contains(version, target))
    return success();
  SymbolTableCollection symbols;
  auto lookup = [&](StringAttr name) {
    return symbols.lookupSymbolIn(module.getModule(), name);
  };
  for (Operation *op : module.getOps()) {
    ISA::Platform platform = getPlatform(op);
    platform.version = version;
    platform.target = &target;
    ISA::MaybeFault fault = checkOp(op, platform);
    if (!fault)
      fault = checkSymbolUses(op, lookup, platform);
    // The header and `ptx.target` name the old target, which will be replaced.
    bool namesOldTarget =
        isa<TargetOp>(op) || (isa<ptx::ModuleOp>(op) &&
                              ptx::getSupport(op).contains(version, target));
    if (fault && !namesOldTarget)
      emitError(op->getLoc())
          << "cannot move to PTX " << version.str() << " and " << target.name
          << ": " << fault->message;
  }
  for (const Need &need : module.getNeeds())
    if (!isa<PTXDialect>(need.op->getDialect()) &&
        !need.support.contains(version, target))
      emitError(need.op->getLoc())
          << "cannot move to PTX " << version.str() << " and " << target.name
          << ", which lack " << describe(need);
  return failure();
}

/// Whether `map_f64_to_f32` could change what the op means.
static bool usesDoubles(Operation *op) {
  if (auto instruction = dyn_cast<InstructionOpInterface>(op))
    return llvm::is_contained(
        instruction.getMatch().getVariants().front().getSlots(),
        ISA::getModifier(ISA::DataType::F64));
  if (std::optional<Storage> storage = Storage::of(op))
    return storage->initializer &&
           getValueInfo(storage->type).type == ISA::DataType::F64;
  return isa<UnknownOp>(op) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<Float64Type>);
}

/// Removes the target options that the platform lacks, unless that would change
/// a result. Whatever depends on a texturing mode needs as new a version as the
/// option does, and so stands in the way by itself.
static void dropLackedOptions(ptx::ModuleOp module,
                              const ISA::Platform &platform) {
  ArrayAttr options = module.getOptionsAttr();
  if (!options)
    return;
  auto findDoubles = [](Operation *op) {
    return usesDoubles(op) ? WalkResult::interrupt() : WalkResult::advance();
  };
  auto kept = llvm::filter_to_vector(options, [&](Attribute option) {
    ISA::Feature feature = *ISA::lookupTargetOption(cast<StringAttr>(option));
    return !ISA::checkFeature(feature, platform) ||
           (feature == ISA::Feature::MapF64Option &&
            module.walk(findDoubles).wasInterrupted());
  });
  module.setOptionsAttr(
      kept.empty() ? nullptr : ArrayAttr::get(module.getContext(), kept));
}

namespace {
struct RetargetPass : ptx::impl::PTXRetargetBase<RetargetPass> {
  using Base::Base;

  void runOnOperation() override {
    std::optional<Version> wanted = Version::parse(version);
    ISA::MaybeFault fault;
    if (version.empty() && target.empty())
      fault.emplace("'ptx-retarget' needs the option 'version' or 'target'");
    if (!fault && !version.empty())
      fault = ISA::checkVersion(version);
    if (!fault && !target.empty())
      fault = ISA::checkTarget(target, std::nullopt);
    if (fault) {
      emitError(getOperation().getLoc(), fault->message);
      return signalPassFailure();
    }

    ISA::Platform given;
    given.version = wanted;
    given.target = Target::lookup(target);
    SmallVector<std::pair<ptx::ModuleOp, ArrayAttr>> oldOptions;
    getOperation().walk<WalkOrder::PreOrder>([&](ptx::ModuleOp module) {
      oldOptions.emplace_back(module, module.getOptionsAttr());
      dropLackedOptions(module, given);
      return WalkResult::skip();
    });
    if (succeeded(moveModules(wanted)))
      return;
    for (auto [module, options] : oldOptions)
      module.setOptionsAttr(options);
    signalPassFailure();
  }

  /// Moves all modules, or none.
  LogicalResult moveModules(std::optional<Version> wanted) {
    std::vector<std::tuple<Operation *, Version, const Target *>> moves;
    bool isBlocked = false;
    for (const ModuleNeeds &module : ModuleNeeds::collect(getOperation())) {
      FailureOr<std::pair<Version, const Target *>> platform =
          choosePlatform(module, wanted);
      if (failed(platform) ||
          failed(checkObstacles(module, platform->first, *platform->second)))
        isBlocked = true;
      else
        moves.emplace_back(module.getModule(), platform->first,
                           platform->second);
    }
    if (isBlocked)
      return failure();
    for (auto [module, newVersion, newTarget] : moves)
      setPlatform(module, newVersion, *newTarget);
    return success();
  }

  FailureOr<std::pair<Version, const Target *>>
  choosePlatform(const ModuleNeeds &module, std::optional<Version> wanted) {
    Location loc = module.getModule()->getLoc();
    ISA::Platform old = getPlatform(module.getModule());
    const Target *chosen = target.empty() ? old.target : Target::lookup(target);
    if (!chosen)
      return emitError(loc, "this module has no target yet; give 'target' too");
    if (wanted && *wanted < chosen->since)
      return emitError(loc)
             << "cannot move to PTX " << wanted->str() << ": " << chosen->name
             << " needs PTX " << chosen->since.str();
    Version least =
        module.getSupport().getLeastVersion(*chosen).value_or(chosen->since);
    return std::pair(
        wanted.value_or(std::max(old.version.value_or(least), least)), chosen);
  }
};
} // namespace
