//===- Accesses.cpp - Taint in loads, stores and atomics ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/GlobalShadow.h"
#include "Check/Unwritten/Tracker.h"
#include "Wording.h"

namespace mlir::ptx::interpreter::unwritten {

Region Tracker::findRegion(Warp &warp, const AccessEvent &event) {
  switch (event.space) {
  case StateSpace::Shared:
    return {&blocks[*event.owner].shared, segmentStart};
  case StateSpace::Tensor:
    return {&blocks[*event.owner].tensor, 0};
  case StateSpace::Local:
    assert(llvm::has_single_bit(event.lanes) && "each lane has its own stack");
    return {&warps[warp].stacks[getFirstLane(event.lanes)], segmentStart};
  case StateSpace::Global: {
    Word address = event.allocation->address;
    Region &recent = recentRegions[(address >> 32) % recentRegions.size()];
    if (!recent.shadow || recent.start != address)
      recent = {&global.get(*event.allocation), address};
    return recent;
  }
  default:
    return {};
  }
}

/// Only the frame of the function that is running is searched.
static const Variable *findVariable(const Warp &warp, unsigned lane,
                                    StateSpace space, Word address) {
  const Program &program = warp.program;
  unsigned running =
      program.sources[program.code[warp.currentPc].source].function;
  for (const Variable &variable : program.variables) {
    if (variable.space != space ||
        variable.function.value_or(running) != running)
      continue;
    Word start = variable.address;
    if (variable.function)
      start +=
          warp.registers.get(program.functions[running].registers[0], lane);
    if (address - start < (variable.isDynamic
                               ? warp.grid.options.dynamicSharedBytes
                               : variable.size))
      return &variable;
  }
  return nullptr;
}

Event Tracker::makeRead(Warp &warp, unsigned lane, StateSpace space,
                        Word address, const Allocation *allocation) {
  const Variable *variable = findVariable(warp, lane, space, address);
  Word number = variable ? variable - program.variables.data()
                         : Word(UINT32_MAX) - unsigned(space);
  // The allocations of the heap share a site, as there may be very many.
  bool isOnHeap =
      allocation && allocation->origin == AllocationInfo::Origin::Heap;
  if (allocation && !isOnHeap)
    number = allocation->address;
  return makeEvent(
      warp, lane, warp.currentPc, {Subject::Memory, number}, [&](Site &site) {
        std::string name = ISA::getName(space).str();
        site.access.action = "read of unwritten " + name + " memory";
        if (variable) {
          Finding named;
          Reporter::locate(named, *variable, 0);
          site.variable = named.variable;
          site.location = "the " + name + " variable '" + site.variable + "'";
        } else if (allocation) {
          site.location =
              isOnHeap ? "memory from 'malloc'"
                       : "the global allocation of " +
                             formatRange(allocation->address, allocation->size);
        }
      });
}

void Tracker::noteRead(Warp &warp, const AccessEvent &event, unsigned lane,
                       Taint &taint) {
  if (taint && !taint.label.origin)
    taint.label.origin = makeRead(warp, lane, event.space,
                                  event.getAddress(lane), event.allocation);
}

Event Tracker::makeStore(Warp &warp, const AccessEvent &event, unsigned lane) {
  if (event.space != StateSpace::Global)
    return {};
  return makeEvent(warp, lane, warp.currentPc, {Subject::Store},
                   [](Site &site) { site.access.action = "store"; });
}

void Tracker::markWritten(const AccessEvent &event, Region region) {
  LaneMask lanes = region.shadow->findTainted(event, region.start);
  // Neighboring lanes usually write neighboring bytes.
  Word start = 0, end = 0;
  forEachLane(lanes, [&](unsigned lane) {
    if (Word offset = region.getOffset(event, lane); offset != end) {
      region.shadow->markWritten(start, end - start);
      start = end = offset;
    }
    end += event.access.size;
  });
  region.shadow->markWritten(start, end - start);
}

static DataType getType(const Program &program, const Instruction &access) {
  return ISA::getDataType(getVariant(program, access)->get("t"));
}

/// The bytes in memory of each register.
static unsigned getWordSize(DataType type) {
  return std::min(ISA::getBitWidth(type) / 8, 8U);
}

void Tracker::load(Warp &warp, const AccessEvent &event, Region region) {
  LaneMask tainted = region.shadow->findTainted(event, region.start);
  if (tainted == 0)
    return;
  const Instruction &instruction = program.code[warp.currentPc];
  DataType type = getType(program, instruction);
  unsigned size = getWordSize(type);
  semantics::IntegerFormat format{8 * size,
                                  ISA::getKind(type) == ISA::TypeKind::Signed};
  ArrayRef<Register> results = instruction.operands[0].registers;
  forEachLane(tainted, [&](unsigned lane) {
    Word offset = region.getOffset(event, lane);
    for (Register reg : results.take_front(event.access.size / size)) {
      Taint taint = region.shadow->read(offset, size);
      taint.bits = format.extend(taint.bits);
      noteRead(warp, event, lane, taint);
      getRegisters(warp).set(reg, lane, taint);
      offset += size;
    }
  });
}

/// A compiler may copy the padding of a structure by itself. That is then in
/// each lane, and either goes by bytes or fills the gap before an alignment.
static bool mayBePadding(const AccessEvent &event, LaneMask tainted,
                         unsigned wordSize) {
  bool fillsGaps = tainted == event.lanes;
  forEachLane(tainted, [&](unsigned lane) {
    fillsGaps &= (event.getAddress(lane) & event.access.size) != 0;
  });
  return wordSize == 1 || fillsGaps;
}

void Tracker::store(Warp &warp, const AccessEvent &event, Region region) {
  markWritten(event, region);
  const Instruction &instruction = program.code[warp.currentPc];
  ArrayRef<Register> sources = instruction.operands[1].registers;
  LaneMask tainted = event.lanes & getRegisters(warp).getLanes(sources);
  if (tainted == 0)
    return;
  unsigned size = event.access.size / sources.size();
  Word allBits = lowBits(~Word(0), 8 * size);
  bool isData = !mayBePadding(event, tainted, size);
  forEachLane(tainted, [&](unsigned lane) {
    SmallVector<Taint, 4> taints;
    bool isAlone = isData;
    for (Register reg : sources) {
      Taint &taint =
          taints.emplace_back(readRegister(warp, instruction, reg, lane));
      taint.bits &= allBits;
      isAlone &= taint.bits == allBits;
    }
    for (auto [index, taint] : llvm::enumerate(taints)) {
      if (event.space == StateSpace::Global) {
        taint.label.store = makeStore(warp, event, lane);
        taint.label.isStoredAlone = isAlone;
      }
      region.shadow->write(region.getOffset(event, lane) + index * size, size,
                           taint);
    }
  });
}

/// The taint in memory after an atomic with this operand.
static Taint combine(const ISA::Variant &variant, Taint old, Taint operand,
                     Word value) {
  if (variant.has("exch"))
    return operand;
  Word bits = ~Word(0);
  if (variant.has("and"))
    bits = operand.bits | (old.bits & value);
  else if (variant.has("or"))
    bits = operand.bits | (old.bits & ~value);
  Taint result{old || operand ? bits : 0, old ? old.label : operand.label};
  result.label.isComputed = true;
  return result;
}

void Tracker::update(Warp &warp, const AccessEvent &event, Region region) {
  const Instruction &atomic = program.code[warp.currentPc];
  ShadowRegisters &registers = getRegisters(warp);
  bool hasResult = atomic.operands[0].isWritten;
  ArrayRef<Register> results;
  if (hasResult)
    results = atomic.operands[0].registers;
  const ISA::Variant &variant = *getVariant(program, atomic);
  // `.cas` stores its second source.
  ArrayRef<Register> sources =
      atomic.operands[hasResult + 1 + variant.has(ISA::Modifier::Cas)]
          .registers;
  if (!(event.lanes & registers.getLanes(sources)) &&
      !region.shadow->findTainted(event, region.start))
    return registers.markWritten(results, event.lanes);

  unsigned size = event.access.size / sources.size();
  forEachLane(event.lanes, [&](unsigned lane) {
    for (auto [index, reg] : llvm::enumerate(sources)) {
      Word offset = region.getOffset(event, lane) + index * size;
      Taint old = region.shadow->read(offset, size);
      noteRead(warp, event, lane, old);
      Taint operand = readRegister(warp, atomic, reg, lane);
      operand.bits = lowBits(operand.bits, 8 * size);
      Taint next =
          combine(variant, old, operand, warp.registers.get(reg, lane));
      next.label.store = makeStore(warp, event, lane);
      region.shadow->write(offset, size, next);
      if (index < results.size())
        registers.set(results[index], lane, old);
    }
  });
}

} // namespace mlir::ptx::interpreter::unwritten
