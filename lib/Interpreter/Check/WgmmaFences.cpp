//===- WgmmaFences.cpp - Finds a missing wgmma.fence ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/WgmmaFences.h"

#include "Check/Reporter.h"
#include "Schedule/Cluster.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::ptx::interpreter {

using ISA::Opcode;

static bool isProduct(const Source &source) {
  return source.variant && (source.opcode == Opcode::WgmmaMmaAsync ||
                            source.opcode == Opcode::WgmmaMmaAsyncSp);
}

/// The accumulators, and A unless that is a descriptor.
static SmallVector<uint32_t> getMatrixRows(const Instruction &product) {
  SmallVector<uint32_t> rows;
  for (const Operand &operand : ArrayRef(product.operands).take_front(2))
    for (Register reg : operand.registers)
      if (reg.kind == RowKind::Narrow)
        rows.push_back(reg.row);
  return rows;
}

namespace {
class WgmmaFenceObserver : public Observer {
public:
  WgmmaFenceObserver(const Grid &grid, Checker &checker);

  void onClusterStart(Cluster &cluster) override {
    for (const ThreadBlock &block : cluster.blocks)
      for (const Warp &warp : block.warps)
        warps[&warp] = {};
  }
  void afterInstruction(Warp &warp, const Instruction &instruction,
                        LaneMask lanes) override {
    Pc pc = &instruction - program.code.data();
    if (roles[pc] != Role::None)
      follow(warp, pc, getFirstLane(lanes));
  }

private:
  enum class Role : uint8_t { None, Writer, Fence, Product };
  struct WarpState {
    bool hasFenced = false;
    /// The instructions that have written matrix registers since the fence.
    llvm::SmallSetVector<Pc, 16> writers;
  };

  void follow(const Warp &warp, Pc pc, unsigned lane);
  template <typename Predicate>
  bool writesRow(Pc pc, Predicate predicate) const {
    return llvm::any_of(program.sources[program.code[pc].source].registers,
                        [&](const Source::NamedRegister &named) {
                          return named.isWritten && predicate(named.reg.row);
                        });
  }

  const Program &program;
  Reporter reporter;
  std::vector<Role> roles;
  llvm::DenseMap<const Warp *, WarpState> warps;
};

class WgmmaFenceCheck : public DeviceObserver {
public:
  explicit WgmmaFenceCheck(Checker &checker) : checker(checker) {}

  void onLaunch(Grid &grid) override {
    if (llvm::any_of(grid.program.sources, isProduct))
      grid.observers.push_back(
          std::make_unique<WgmmaFenceObserver>(grid, checker));
  }

private:
  Checker &checker;
};
} // namespace

WgmmaFenceObserver::WgmmaFenceObserver(const Grid &grid, Checker &checker)
    : program(grid.program), reporter(grid, checker),
      roles(program.code.size()) {
  llvm::DenseSet<uint32_t> rows;
  for (auto [instruction, role] : llvm::zip(program.code, roles)) {
    const Source &source = program.sources[instruction.source];
    if (instruction.isWritten && isProduct(source)) {
      role = Role::Product;
      rows.insert_range(getMatrixRows(instruction));
    } else if (instruction.isWritten && source.opcode == Opcode::WgmmaFence) {
      role = Role::Fence;
    }
  }
  // ptxas gives both sides of a copy one register, so a `mov` is no access.
  for (auto [pc, instruction] : llvm::enumerate(program.code))
    if (roles[pc] == Role::None && instruction.isWritten &&
        program.sources[instruction.source].opcode != Opcode::Mov &&
        writesRow(pc, [&](uint32_t row) { return rows.contains(row); }))
      roles[pc] = Role::Writer;
}

void WgmmaFenceObserver::follow(const Warp &warp, Pc pc, unsigned lane) {
  WarpState &state = warps[&warp];
  if (roles[pc] == Role::Writer) {
    state.writers.insert(pc);
    return;
  }
  if (roles[pc] == Role::Fence) {
    state.hasFenced = true;
    return state.writers.clear();
  }
  SmallVector<uint32_t> rows = getMatrixRows(program.code[pc]);
  const Pc *writer = llvm::find_if(state.writers, [&](Pc other) {
    return writesRow(
        other, [&](uint32_t row) { return llvm::is_contained(rows, row); });
  });
  bool isWritten = writer != state.writers.end();
  if (state.hasFenced && !isWritten)
    return;
  // One report stands for all the products up to the next fence.
  if (reporter.isNew(FindingKind::WgmmaFence, pc)) {
    Finding finding;
    finding.kind = FindingKind::WgmmaFence;
    finding.message = "missing 'wgmma.fence'";
    finding.accesses = {Reporter::describe("product", warp, lane, pc)};
    if (isWritten)
      finding.accesses.push_back(
          Reporter::describe("write of its register", warp, lane, *writer));
    finding.advice = "the fence must come before the first product, and after "
                     "other instructions have used a product's registers";
    reporter.report(std::move(finding));
  }
  state.hasFenced = true;
  state.writers.clear();
}

std::unique_ptr<DeviceObserver> makeWgmmaFenceCheck(Checker &checker) {
  return std::make_unique<WgmmaFenceCheck>(checker);
}

} // namespace mlir::ptx::interpreter
