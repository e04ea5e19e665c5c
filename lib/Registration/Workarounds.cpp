//===- Workarounds.cpp - Reliable forms of upstream's passes --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workarounds.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/GPU/Pipelines/Passes.h"
#include "ptx/Dialect/PTX/Transforms/ForwardFolds.h"
#include "ptx/Registration.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;

/// The name's entry, or null if it has none or has had this change before.
/// `wrapper` is null for a replacement.
static const PassRegistryEntry *
findUnchanged(StringRef name, ptx::PassWrapperFunction wrapper) {
  static llvm::StringMap<SmallVector<ptx::PassWrapperFunction, 2>> changes;
  const PassRegistryEntry *entry = PassInfo::lookup(name);
  if (!entry)
    entry = PassPipelineInfo::lookup(name);
  if (!entry || llvm::is_contained(changes[name], wrapper))
    return nullptr;
  changes[name].push_back(wrapper);
  return entry;
}

static void overwrite(const PassRegistryEntry &entry,
                      const PassRegistryEntry &replacement) {
  // MLIR cannot unregister a pass, and a plugin's host already has flags that
  // point to the entry and its strings. So those must stay where they are.
  const_cast<PassRegistryEntry &>(entry) = replacement;
}

/// `--help` lists the `Options`.
template <typename Options = EmptyPipelineOptions>
static void overwriteBuilder(const PassRegistryEntry &entry,
                             const PassRegistryFunction &builder) {
  overwrite(entry, PassPipelineInfo(
                       entry.getPassArgument(), entry.getPassDescription(),
                       builder, [](auto describe) { describe(Options()); }));
}

void ptx::replacePass(StringRef name, const PassRegistryFunction &builder) {
  if (const PassRegistryEntry *entry = findUnchanged(name, nullptr))
    overwriteBuilder(*entry, builder);
}

void ptx::redirectPass(StringRef name, const PassAllocatorFunction &create) {
  if (const PassRegistryEntry *entry = findUnchanged(name, nullptr))
    overwrite(*entry, PassInfo(name, entry->getPassDescription(), create));
}

template <typename Options>
static void wrapPassWithOptions(StringRef name, ptx::PassWrapperFunction add) {
  if (const PassRegistryEntry *entry = findUnchanged(name, add))
    overwriteBuilder<Options>(*entry,
                              [add, upstream = *entry](auto &&...arguments) {
                                return add(upstream, arguments...);
                              });
}

void ptx::wrapPass(StringRef name, PassWrapperFunction add) {
  wrapPassWithOptions<EmptyPipelineOptions>(name, add);
}

std::string ptx::printPasses(OpPassManager &manager) {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::interleave(
      manager.getPasses(), os,
      [&](Pass &pass) { pass.printAsTextualPipeline(os); }, ",");
  return text;
}

namespace {
struct Replacement {
  StringLiteral upstreamName;
  std::unique_ptr<Pass> (*create)();
};
} // namespace

static constexpr Replacement replacements[] = {
    {"arith-int-range-narrowing", ptx::createReliableIntRangeNarrowing},
    {"arith-unsigned-when-equivalent",
     ptx::createReliableUnsignedWhenEquivalent},
    {"int-range-optimizations", ptx::createReliableIntRangeOptimizations},
#if PTX_HAS_REMOVE_DEAD_VALUES
    {"remove-dead-values", ptx::createReliableRemoveDeadValues},
#endif
    {"scf-for-loop-peeling", ptx::createReliableLoopPeeling}};

void ptx::registerWorkaroundPasses() {
  registerPass(createGuardPass);
  registerPass(createCheckPlacement);
  registerPass(createEraseUnreachableBlocks);
  for (const Replacement &replacement : replacements)
    registerPass(replacement.create);
}

void ptx::guardUpstreamPasses() {
  wrapPass("sccp", addAfter<createForwardFolds>);
  installGuards();
  // The refusals come later, so that their check runs before the erasing.
  eraseUnreachableBlocksBeforeConversions();
  installRefusals();
  // This pipeline lowers `affine` after `scf`, too late for loops. It is
  // wrapped last, since `--help` shows the options of the outermost wrapper.
  wrapPassWithOptions<gpu::GPUToNVVMPipelineOptions>(
      "gpu-lower-to-nvvm-pipeline",
      addAfter<createEraseUnreachableBlocks, createLowerAffinePass>);
  for (const Replacement &replacement : replacements)
    redirectPass(replacement.upstreamName, replacement.create);
#if !PTX_HAS_REMOVE_DEAD_VALUES
  replacePass("remove-dead-values", [](OpPassManager &, StringRef, auto fail) {
    return fail("'remove-dead-values' needs a build with MLIR 22 or later");
  });
#endif
}
