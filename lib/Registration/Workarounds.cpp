//===- Workarounds.cpp - Reliable forms of upstream's passes --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workarounds.h"

#include "ptx/Registration.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

void ptx::replacePass(StringRef name, const PassRegistryFunction &builder) {
  static llvm::StringSet<> replaced;
  const PassRegistryEntry *entry = PassInfo::lookup(name);
  if (!entry || !replaced.insert(name).second)
    return;
  const PassPipelineInfo replacement(
      name, entry->getPassDescription(), builder,
      [](auto describe) { describe(EmptyPipelineOptions()); });
  // MLIR cannot unregister a pass, and a plugin's host already has flags that
  // point to the entry and its strings. So those must stay where they are.
  const_cast<PassRegistryEntry &>(*entry) = replacement;
}

void ptx::redirectPass(StringRef name, const PassAllocatorFunction &create) {
  replacePass(name, [ours = PassInfo(name, "", create)](
                        OpPassManager &manager, StringRef options,
                        function_ref<LogicalResult(const Twine &)> onError) {
    return ours.addToPipeline(manager, options, onError);
  });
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
  for (const Replacement &replacement : replacements)
    registerPass(replacement.create);
}

void ptx::guardUpstreamPasses() {
  installGuards();
  for (const Replacement &replacement : replacements)
    redirectPass(replacement.upstreamName, replacement.create);
#if !PTX_HAS_REMOVE_DEAD_VALUES
  replacePass("remove-dead-values", [](OpPassManager &, StringRef, auto fail) {
    return fail("'remove-dead-values' needs a build with MLIR 22 or later");
  });
#endif
}
