//===- Route.cpp - Ways from MLIR to PTX ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Route.h"

#include "Random.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::ptx::differential::mixed {

// In these tables "<a|b>" is a random choice.

/// Passes for any dialect, which also run after lowering.
static constexpr StringLiteral generalPasses[] = {
    "canonicalize",
    ("canonicalize{region-simplify=<disabled|normal|aggressive> "
     "top-down=<true|false> max-iterations=<1|10>}"),
    "canonicalize{region-simplify=aggressive top-down=<true|false>}",
    "control-flow-sink",
    "cse",
    ("inline<|{default-pipeline=cse}|{max-iterations=1}|"
     "{inlining-threshold=50}>"),
    "loop-invariant-code-motion",
    "mem2reg{region-simplify=<true|false>}",
#if PTX_HAS_REMOVE_DEAD_VALUES
    "remove-dead-values{canonicalize=<true|false>}",
#else
    "cse",
#endif
    "ptx-eliminate-loads",
    "ptx-optimize",
    "sccp",
    "sroa",
    "symbol-dce",
    "topological-sort"};

static constexpr StringLiteral passesBeforeLowering[] = {
    "affine-loop-fusion",
    ("gpu.module(<func.func|gpu.func>(affine-loop-unroll{unroll-factor=<2|4> "
     "cleanup-unroll=<true|false>}))"),
    // These take only a `func.func`.
    ("gpu.module(func.func(affine-loop-<coalescing|invariant-code-motion|tile|"
     "unroll-jam|normalize|normalize{promote-single-iter}>))"),
    ("gpu.module(func.func(affine-<parallelize|raise-from-memref|scalrep|"
     "simplify-structures>))"),
    "lower-affine", "arith-expand",
    "arith-int-range-narrowing{int-bitwidths-supported=<16|8,32>}",
    "arith-unsigned-when-equivalent", "convert-ptx-to-nvvm",
    "lower-affine,convert-scf-to-cf", "lower-affine,convert-scf-to-cf",
    "duplicate-function-elimination", "expand-strided-metadata",
    "fold-memref-alias-ops", "int-range-optimizations",
    // The lifting refuses some affine loops.
    "lower-affine,lift-cf-to-scf", "loop-invariant-subset-hoisting",
    "scf-for-loop-canonicalization",
    "scf-for-loop-peeling{<skip-partial=true|skip-partial=false|peel-front>}",
    "scf-for-loop-range-folding", "scf-for-loop-specialization",
    "scf-for-to-while",
    "<flatten-memref|memref-expand|normalize-memrefs|gpu-eliminate-barriers>",
    "convert-vector-to-scf{full-unroll=<true|false>}",
    // Parts of a lowering, as in a compiler that has its own order.
    "convert-<arith|index|math|ub|vector>-to-llvm",
#if PTX_HAS_FOREIGN_POINTERS
    "convert-<cf|func>-to-llvm",
    "<convert-to-llvm|gpu.module(convert-gpu-to-nvvm)>",
#endif
    "expand-strided-metadata,finalize-memref-to-llvm"};

static std::string makeChoices(StringRef pattern, Random &random) {
  std::string pass;
  while (pattern.contains('<')) {
    auto [head, rest] = pattern.split('<');
    auto [choices, tail] = rest.split('>');
    pass += head;
    pass += random.pick(llvm::to_vector(llvm::split(choices, '|')));
    pattern = tail;
  }
  return pass + pattern.str();
}

static bool lowersBranches(StringRef pass) {
  return llvm::is_contained({"convert-cf-to-llvm", "convert-to-llvm",
                             "gpu.module(convert-gpu-to-nvvm)"},
                            pass);
}

Route generateRoute(uint64_t seed) {
  // The complement keeps these choices apart from those of the seed's program.
  Random random(~seed);
  Route route;
  for (unsigned count = random.below(8); count > 0; --count)
    route.before.push_back(makeChoices(random.oneIn(2)
                                           ? random.pick(generalPasses)
                                           : random.pick(passesBeforeLowering),
                                       random));
  // Branches of `llvm` cannot be lifted.
  auto isLifting = [](StringRef pass) {
    return pass.ends_with("lift-cf-to-scf");
  };
  route.before.erase(std::remove_if(llvm::find_if(route.before, lowersBranches),
                                    route.before.end(), isLifting),
                     route.before.end());
  route.isUpstream = random.oneIn(3);
  route.optLevel = random.oneIn(2) ? 0 : 3;
  for (unsigned count = route.isUpstream ? 0 : random.below(4); count > 0;
       --count)
    route.after.push_back(makeChoices(random.pick(generalPasses), random));
  // The last choice, so that it changes no other one of a seed.
  if (!route.isUpstream && random.oneIn(2)) {
    route.after.insert(route.after.begin(), "ptx-raise-asm");
    route.after.emplace_back("ptx-lower-to-nvvm");
  }
  return route;
}

std::vector<std::string> Route::getPasses() const {
  std::vector<std::string> passes = before;
  passes.push_back(isUpstream
                       ? "gpu-lower-to-nvvm-pipeline{cubin-format=isa "
                         "cubin-chip=sm_80 cubin-features=+ptx80 opt-level=" +
                             std::to_string(optLevel) + "}"
                       : "ptx-lower-to-nvvm");
  llvm::append_range(passes, after);
  return passes;
}

std::string Route::getName() const {
  std::string name = llvm::join(getPasses(), ",");
  return isUpstream ? name : name + " and LLVM -O" + std::to_string(optLevel);
}

bool reduce(Route &route, function_ref<bool()> isInteresting) {
  bool hasShrunk = false;
  for (std::vector<std::string> *passes : {&route.after, &route.before}) {
    for (size_t index = passes->size(); index-- > 0;) {
      std::vector<std::string> all = *passes;
      passes->erase(passes->begin() + index);
      if (isInteresting())
        hasShrunk = true;
      else
        *passes = std::move(all);
    }
  }
  return hasShrunk;
}

} // namespace mlir::ptx::differential::mixed
