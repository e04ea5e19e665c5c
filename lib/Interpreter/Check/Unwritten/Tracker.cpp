//===- Tracker.cpp - Follows unwritten values through a launch ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Tracker.h"

#include "Check/Unwritten/GlobalShadow.h"

namespace mlir::ptx::interpreter::unwritten {

Tracker::Tracker(const Grid &grid, Checker &checker, GlobalShadow &global)
    : program(grid.program), reporter(grid, checker), global(global),
      initialLanes(countRows(program)) {
  for (const Instruction &instruction : program.code)
    plans.push_back(makePlan(program, instruction));
  // The device itself sets the addresses of a frame and of an argument.
  for (const Function &function : program.functions) {
    for (Register reg : function.registers)
      initialLanes[reg.row] = allLanes;
    if (!function.registers.empty())
      initialLanes[function.registers.front().row] = 0;
    if (function.unsized)
      initialLanes[function.unsized->address.row] = 0;
  }
}

Tracker::~Tracker() { global.onLaunchEnd(); }

void Tracker::onClusterStart(Cluster &cluster) {
  for (ThreadBlock &block : cluster.blocks) {
    BlockShadow &shadow = blocks[block];
    shadow.shared.reset(block.shared.size(), /*isWritten=*/false);
    shadow.shared.markWritten(program.reservedShared - segmentStart,
                              program.reservedShared ? reservedSharedBytes : 0);
    shadow.tensor.reset(maxSegmentBytes, /*isWritten=*/false);
    shadow.scratch.reset();
    for (Warp &warp : block.warps) {
      warps[warp].registers.reset(initialLanes);
      for (ShadowMemory &stack : warps[warp].stacks)
        stack.reset(maxStackBytes, /*isWritten=*/false);
    }
  }
}

Event Tracker::makeEvent(const Warp &warp, unsigned lane, Pc pc,
                         Subject subject, function_ref<void(Site &)> complete) {
  uint32_t &index = siteIndices[{pc, subject.kind, subject.number}];
  if (index == 0) {
    Site site;
    site.access.stack = warp.getStack(lane, pc);
    site.blocks = warp.grid.blocks;
    site.threads = warp.grid.options.block;
    complete(site);
    index = global.sites.add(std::move(site));
  }
  return {index, getThreadNumber(warp, lane)};
}

Taint Tracker::readRegister(Warp &warp, const Instruction &instruction,
                            Register reg, unsigned lane) {
  Taint taint = getRegisters(warp).get(reg, lane);
  if (!taint || taint.label.origin)
    return taint;
  taint.label.origin =
      makeEvent(warp, lane, getPc(program, instruction),
                {Subject::Register, reg.row}, [&](Site &site) {
                  site.access.action = "read of an unwritten register";
                  site.variable = getRegisterName(program, instruction, reg);
                  if (!site.variable.empty())
                    site.location = "the register '" + site.variable + "'";
                });
  return taint;
}

void Tracker::report(Warp &warp, unsigned lane, const Label &label,
                     StringRef sink) {
  if (reporter.isNew(global.sites[label.origin].kind, warp.currentPc,
                     label.origin.site))
    reporter.report(global.sites.explain(
        label, sink, Reporter::describe("use", warp, lane, warp.currentPc)));
}

void Tracker::checkUse(Warp &warp, const Instruction &instruction, Register reg,
                       Word bits, LaneMask lanes, StringRef sink) {
  forEachLane(lanes & getRegisters(warp).getLanes(reg), [&](unsigned lane) {
    Taint taint = readRegister(warp, instruction, reg, lane);
    if (taint.bits & bits)
      report(warp, lane, taint.label, sink);
  });
}

/// The lanes in which a `cp.async` reads its source at all.
static LaneMask findReaders(const Warp &warp, const Instruction &copy) {
  const Operand &limit = copy.operands[3];
  if (!limit.isPresent())
    return allLanes;
  if (limit.registers.front().kind == RowKind::Predicate)
    return ~warp.registers.readMask(limit.registers.front());
  LaneMask readers = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    readers |= warp.get(limit, lane) != 0 ? getLaneBit(lane) : 0;
  return readers;
}

void Tracker::checkSteering(Warp &warp, const Instruction &instruction,
                            Role role, LaneMask lanes) {
  for (auto [index, operand] : llvm::enumerate(instruction.operands)) {
    if (!steers(role, instruction, index))
      continue;
    LaneMask users = lanes;
    if (index == 1 && isOneOf(program, instruction, {Opcode::CpAsync}))
      users &= findReaders(warp, instruction);
    // Each matrix takes the addresses of eight lanes, or of sixteen.
    if (isOneOf(program, instruction, {Opcode::Ldmatrix, Opcode::Stmatrix}))
      users =
          lowBits(users, 8 * instruction.operands[1 - index].registers.size());
    StringRef sink = operand.isAddress ? "an address"
                     : instruction.kind == Behavior::Kind::Control
                         ? "a branch"
                         : "an operand that steers an instruction";
    for (Register reg : operand.registers)
      checkUse(warp, instruction, reg, operand.baseMask, users, sink);
  }
}

/// A guard on a computation selects between two values. On anything else it is
/// a branch.
void Tracker::computeUnderGuard(Warp &warp, const Instruction &instruction,
                                LaneMask lanes, LaneMask doubtful) {
  Taints guards;
  forEachLane(doubtful, [&](unsigned lane) {
    guards[lane] = readRegister(warp, instruction, instruction.guard, lane);
    guards[lane].bits = ~Word(0);
    guards[lane].label.isComputed = true;
  });
  compute(warp, instruction, lanes & ~doubtful);
  for (Register reg : instruction.operands[0].registers)
    forEachLane(doubtful, [&](unsigned lane) {
      getRegisters(warp).set(reg, lane, guards[lane]);
    });
}

void Tracker::beforeInstruction(Warp &warp, const Instruction &instruction,
                                LaneMask reached, LaneMask lanes) {
  ShadowRegisters &registers = getRegisters(warp);
  const Plan &plan = plans[warp.currentPc];
  LaneMask doubtful = reached & registers.getLanes(instruction.guard.row);
  LaneMask tainted = 0;
  for (uint32_t row : plan.sources)
    tainted |= registers.getLanes(row) & lanes;
  if (LLVM_LIKELY(plan.role == Role::Compute && (tainted | doubtful) == 0)) {
    for (uint32_t row : plan.results)
      registers.markWritten(row, lanes);
    return;
  }
  if (plan.role == Role::Compute)
    return computeUnderGuard(warp, instruction, lanes, doubtful);

  if (doubtful != 0)
    checkUse(warp, instruction, instruction.guard, 1, doubtful, "a branch");
  if (tainted != 0)
    checkSteering(warp, instruction, plan.role, tainted);
  if (lanes != 0)
    prepare(warp, instruction, plan, lanes);
}

void Tracker::prepare(Warp &warp, const Instruction &instruction,
                      const Plan &plan, LaneMask lanes) {
  switch (plan.role) {
  case Role::Call:
  case Role::Return:
    return beforeTransfer(warp, instruction, plan.role, lanes);
  case Role::Allocate:
    forEachLane(lanes, [&](unsigned lane) {
      warps[warp].stacks[lane].forgetFrom(warp.threads[lane].stack.size());
    });
    [[fallthrough]];
  case Role::Control:
  case Role::Opaque:
  case Role::Load:
  case Role::MatrixLoad:
  case Role::TensorLoad:
    for (uint32_t row : plan.results)
      getRegisters(warp).markWritten(row, lanes);
    return;
  default:
    return;
  }
}

void Tracker::afterInstruction(Warp &warp, const Instruction &instruction,
                               LaneMask lanes) {
  if (LLVM_LIKELY(instruction.kind < Behavior::Kind::Control))
    return;
  switch (plans[getPc(program, instruction)].role) {
  case Role::Call:
    return forEachLane(
        lanes, [&](unsigned lane) { afterCall(warp, instruction, lane); });
  case Role::Return:
    return forEachLane(lanes & warp.live,
                       [&](unsigned lane) { afterReturn(warp, lane); });
  default:
    return;
  }
}

void Tracker::onMeet(Warp &warp, LaneMask lanes) {
  const Instruction &instruction = program.code[warp.currentPc];
  Role role = plans[warp.currentPc].role;
  if (role == Role::Gather)
    return gather(warp, lanes);
  // The others are about to fault unless the whole warp is here.
  if (lanes != allLanes)
    return;
  if (role == Role::WarpCompute)
    computeAcrossWarp(warp, instruction);
  else if (role == Role::TensorLoad || role == Role::TensorStore)
    moveTensorFragment(warp, instruction, role == Role::TensorLoad);
  else if (role == Role::Wgmma)
    startWgmma(warp, instruction);
}

void Tracker::onAccess(Warp &warp, const AccessEvent &event) {
  Region region = findRegion(warp, event);
  if (!region.shadow)
    return;
  Role role = plans[warp.currentPc].role;
  switch (event.access.isOnMbarrier ? Role::Control : role) {
  case Role::Load:
    return load(warp, event, region);
  case Role::Store:
    return store(warp, event, region);
  case Role::Atomic:
    return update(warp, event, region);
  case Role::MatrixLoad:
  case Role::MatrixStore:
    return moveFragment(warp, event, region);
  case Role::Copy:
  case Role::AsyncStore:
    return copyAsync(warp, event, region);
  case Role::TensorCore:
    return multiplyAsync(warp, event, region);
  case Role::Call:
    return checkSystemRead(warp, event, region);
  // Their taint moves with the instruction, and not with its accesses.
  case Role::Return:
  case Role::TensorLoad:
  case Role::TensorStore:
  case Role::Wgmma:
    return;
  default:
    if (ISA::writes(event.access.kind))
      markWritten(event, region);
  }
}

} // namespace mlir::ptx::interpreter::unwritten
