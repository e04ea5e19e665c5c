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

static const PassRegistryEntry *findEntry(StringRef name) {
  if (const PassInfo *pass = PassInfo::lookup(name))
    return pass;
  return PassPipelineInfo::lookup(name);
}

static void overwriteEntry(StringRef name,
                           function_ref<PassRegistryEntry(StringRef)> make) {
  static llvm::StringSet<> replaced;
  const PassRegistryEntry *entry = findEntry(name);
  if (!entry || !replaced.insert(name).second)
    return;
  const PassRegistryEntry replacement = make(entry->getPassDescription());
  // MLIR cannot unregister a pass, and a plugin's host already has flags that
  // point to the entry and its strings. So those must stay where they are.
  const_cast<PassRegistryEntry &>(*entry) = replacement;
}

void ptx::replacePass(StringRef name, const PassRegistryFunction &builder) {
  overwriteEntry(name, [&](StringRef description) {
    return PassPipelineInfo(name, description, builder, [](auto describe) {
      describe(EmptyPipelineOptions());
    });
  });
}

void ptx::redirectPass(StringRef name, const PassAllocatorFunction &create) {
  overwriteEntry(name, [&](StringRef description) {
    return PassInfo(name, description, create);
  });
}

void ptx::wrapPass(StringRef name, PassWrapperFunction add) {
  if (const PassRegistryEntry *upstream = findEntry(name))
    replacePass(name, [add, upstream = *upstream](auto &&...arguments) {
      return add(upstream, arguments...);
    });
}

std::string ptx::printPasses(OpPassManager &manager) {
  std::string text;
  llvm::raw_string_ostream os(text);
  for (Pass &pass : manager.getPasses())
    pass.printAsTextualPipeline(os);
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
  for (const Replacement &replacement : replacements)
    registerPass(replacement.create);
}

void ptx::guardUpstreamPasses() {
  installGuards();
  installRefusals();
  for (const Replacement &replacement : replacements)
    redirectPass(replacement.upstreamName, replacement.create);
#if !PTX_HAS_REMOVE_DEAD_VALUES
  replacePass("remove-dead-values", [](OpPassManager &, StringRef, auto fail) {
    return fail("'remove-dead-values' needs a build with MLIR 22 or later");
  });
#endif
}
