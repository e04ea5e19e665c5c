//===- Overrun.cpp - Accesses that leave their array ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Provenance.h"
#include "Check/ValueChecks.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter {

using Tag = Provenance::Tag;
using Tags = Provenance::Tags;

namespace {
/// The tags of the addresses through which an instruction reads and writes.
struct AddressTags {
  Tags read{}, write{};
};

/// Checks each access against the variable from which its address came.
class OverrunCheck final : public Observer {
public:
  OverrunCheck(const Grid &grid, Checker &checker)
      : grid(grid), program(grid.program), reporter(grid, checker),
        provenance(program) {}

  void onClusterStart(Cluster &cluster) override {
    for (ThreadBlock &block : cluster.blocks)
      for (Warp &warp : block.warps)
        provenance.start(warp);
  }
  void beforeInstruction(Warp &warp, const Instruction &instruction, LaneMask,
                         LaneMask lanes) override {
    provenance.beforeInstruction(warp, instruction, lanes);
  }
  void afterInstruction(Warp &warp, const Instruction &instruction,
                        LaneMask lanes) override {
    provenance.afterInstruction(warp, instruction, lanes);
  }
  void onAccess(Warp &warp, const AccessEvent &event) override;
  void onIssue(const AsyncOperation &operation) override;
  void onAsyncBegin(const AsyncOperation &operation, LaneMask) override {
    running = &operation;
  }
  void onAsyncEnd(const AsyncOperation &, LaneMask) override {
    running = nullptr;
  }

private:
  struct Extent {
    Word start, size;
  };

  std::optional<Extent> getExtent(const Warp &warp, unsigned lane,
                                  const Variable &variable) const;
  void report(Warp &warp, const AccessEvent &event, unsigned lane,
              const Variable &variable, Extent extent);

  const Grid &grid;
  const Program &program;
  Reporter reporter;
  Provenance provenance;
  /// An operation's entry stays until another operation takes its place.
  llvm::DenseMap<const AsyncOperation *, AddressTags> issued;
  const AsyncOperation *running = nullptr;
};
} // namespace

void OverrunCheck::onIssue(const AsyncOperation &operation) {
  const Instruction &instruction = program.code[operation.pc];
  issued[&operation] = {provenance.getTags(*operation.warp, instruction, false),
                        provenance.getTags(*operation.warp, instruction, true)};
}

/// Nothing if the variable's frame is not one certain frame of the lane.
std::optional<OverrunCheck::Extent>
OverrunCheck::getExtent(const Warp &warp, unsigned lane,
                        const Variable &variable) const {
  Extent extent{variable.address, variable.isDynamic
                                      ? grid.options.dynamicSharedBytes
                                      : variable.size};
  if (!variable.function)
    return extent;
  if (llvm::any_of(warp.threads[lane].frames,
                   std::mem_fn(&CallFrame::isRecursive)))
    return std::nullopt;
  extent.start += warp.registers.get(
      program.functions[*variable.function].registers.front(), lane);
  return extent;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static LaneMask
findOutside(const AccessEvent &event, Word start, Word size) {
  if (event.access.size > size)
    return allLanes;
  LaneMask outside = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    outside |= event.getAddress(lane) - start > size - event.access.size
                   ? getLaneBit(lane)
                   : 0;
  return outside;
}

void OverrunCheck::onAccess(Warp &warp, const AccessEvent &event) {
  if ((event.space != StateSpace::Shared && event.space != StateSpace::Local) ||
      (running && event.access.isOnMbarrier) || event.access.size == 0)
    return;
  bool writes = ISA::writes(event.access.kind);
  Tags tags =
      !running ? provenance.getTags(warp, program.code[warp.currentPc], writes)
      : writes ? issued[running].write
               : issued[running].read;
  Tag differences = 0;
  for (Tag tag : tags)
    differences |= tag ^ tags[0];
  for (LaneMask left = event.lanes; left != 0;) {
    unsigned first = getFirstLane(left);
    Tag tag = tags[first];
    LaneMask same = differences == 0 ? left : getLaneBit(first);
    left &= ~same;
    if (tag == Provenance::plain || tag == Provenance::mixed)
      continue;
    const Variable &variable = program.variables[tag - 1];
    std::optional<Extent> extent = getExtent(warp, first, variable);
    if (variable.space != event.space || !extent)
      continue;
    static const auto find = semantics::vectorize<findOutside>();
    if (LaneMask outside = same & find(event, extent->start, extent->size))
      report(warp, event, getFirstLane(outside), variable, *extent);
  }
}

void OverrunCheck::report(Warp &warp, const AccessEvent &event, unsigned lane,
                          const Variable &variable, Extent extent) {
  if (!reporter.isNew(FindingKind::Overrun, warp.currentPc))
    return;
  Finding finding, neighbor;
  finding.kind = FindingKind::Overrun;
  Word address = event.getAddress(lane);
  Reporter::locate(finding, variable, int64_t(address - extent.start));
  finding.message =
      llvm::formatv("access outside the {0} variable '{1}' of {2} bytes",
                    ISA::getName(event.space), finding.variable, extent.size);
  reporter.locate(neighbor, event.space, address);
  if (!neighbor.variable.empty() && neighbor.variable != finding.variable)
    finding.location += ", which is " + neighbor.location;
  finding.accesses = {Reporter::describe(
      Twine(ISA::writes(event.access.kind) ? "write" : "read") + " of " +
          Twine(event.access.size) + " bytes",
      warp, lane, warp.currentPc)};
  reporter.report(std::move(finding));
}

std::unique_ptr<Observer> makeOverrunCheck(const Grid &grid, Checker &checker) {
  // An access outside dynamic shared memory alone is a fault already.
  ArrayRef<Variable> variables = grid.program.variables;
  if (llvm::all_of(variables, std::mem_fn(&Variable::isDynamic)) ||
      variables.size() >= Provenance::mixed)
    return nullptr;
  return std::make_unique<OverrunCheck>(grid, checker);
}

} // namespace mlir::ptx::interpreter
