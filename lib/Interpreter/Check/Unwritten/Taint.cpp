//===- Taint.cpp - The bits of a value that nothing wrote -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Taint.h"

namespace mlir::ptx::interpreter::unwritten {

constexpr uint32_t unknownThread = UINT32_MAX;

uint32_t getThreadNumber(const Warp &warp, unsigned lane) {
  const Dim3 &size = warp.grid.blocks, &at = warp.block.index;
  uint64_t block = (uint64_t(at[2]) * size[1] + at[1]) * size[0] + at[0];
  return std::min<uint64_t>(unknownThread,
                            llvm::SaturatingMultiplyAdd<uint64_t>(
                                block, getVolume(warp.grid.options.block),
                                warp.index * ISA::warpSize + lane));
}

uint32_t Sites::add(Site site) {
  std::string key;
  llvm::raw_string_ostream os(key);
  os << site.access.action << site.location
     << ThreadId{site.blocks, site.threads}.str();
  printStack(os, site.access.stack);
  auto [entry, isNew] = indices.try_emplace(key, sites.size());
  if (isNew) {
    // The module may be gone by the time of the report.
    for (StackFrame &frame : site.access.stack)
      frame.location = nullptr;
    sites.push_back(std::move(site));
  }
  return entry->second;
}

Finding::Access Sites::describe(Event event) const {
  const Site &site = sites[event.site];
  Finding::Access access = site.access;
  uint64_t perBlock = getVolume(site.threads);
  if (event.thread != unknownThread)
    access.thread = {unflatten(event.thread / perBlock, site.blocks),
                     unflatten(event.thread % perBlock, site.threads)};
  return access;
}

Finding Sites::explain(const Label &label, const Twine &sink,
                       std::optional<Finding::Access> use) const {
  assert(label.origin && "a value that is used has been read");
  const Site &origin = (*this)[label.origin];
  bool isAbsent = origin.kind == FindingKind::AbsentLane;
  Finding finding = makeFinding(
      origin.kind, (isAbsent ? "a value shuffled from an absent lane reaches "
                             : "an unwritten value reaches ") +
                       sink);
  finding.variable = origin.variable;
  finding.location = origin.location;
  if (use)
    finding.accesses.push_back(std::move(*use));
  if (label.store)
    finding.accesses.push_back(describe(label.store));
  finding.accesses.push_back(describe(label.origin));
  if (isAbsent)
    finding.advice = "read only lanes that are in the member mask and have "
                     "not exited, or drop the value";
  return finding;
}

} // namespace mlir::ptx::interpreter::unwritten
