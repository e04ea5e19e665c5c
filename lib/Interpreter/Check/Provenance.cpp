//===- Provenance.cpp - The variables from which addresses come -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Provenance.h"

namespace mlir::ptx::interpreter {

using ISA::Primitive;

static std::optional<uint32_t> findNamedVariable(const Instruction &at) {
  for (const Operand &operand : at.operands)
    if (operand.variable && !operand.isAddress)
      return operand.variable;
  return std::nullopt;
}

static bool isPrivate(const Operand &address) {
  return address.space == StateSpace::Local ||
         address.space == StateSpace::Param ||
         address.space == StateSpace::Generic;
}

Provenance::Rule Provenance::chooseRule(const Instruction &at) const {
  if (findNamedVariable(at))
    return Rule::Name;
  if (isOneOf(program, at, {Opcode::Call}))
    return Rule::Call;
  if (isOneOf(program, at, {Opcode::Cvta, Opcode::Mapa}))
    return Rule::First;
  switch (getPrimitive(program, at)) {
  case Primitive::Copy:
  case Primitive::Convert:
  case Primitive::Subtract:
    return at.operands[0].registers.size() == 1 ? Rule::First : Rule::Mix;
  case Primitive::Add:
  case Primitive::Or:
  case Primitive::Xor:
    return Rule::Offset;
  case Primitive::Multiply:
    return at.operands[1].registers.size() == 3 ? Rule::Last : Rule::Mix;
  case Primitive::And:
    return Rule::Align;
  case Primitive::Select:
    return Rule::Select;
  case Primitive::Load:
    return isPrivate(at.operands[1]) ? Rule::Reload : Rule::Clear;
  case Primitive::Store:
    return isPrivate(at.operands[0]) ? Rule::Spill : Rule::None;
  default:
    return at.kind == Behavior::Kind::Compute ? Rule::Mix : Rule::Clear;
  }
}

/// Most registers never hold an address, and their instructions cost nothing.
void Provenance::findAddressRegisters() {
  // For each row, the instructions that pass its tag on.
  std::vector<SmallVector<Pc, 2>> users(slots.size());
  SmallVector<Pc> work, reloads;
  for (auto [pc, instruction] : llvm::enumerate(program.code)) {
    if (rules[pc] == Rule::Name)
      work.push_back(pc);
    else if (rules[pc] == Rule::Reload)
      reloads.push_back(pc);
    else if (rules[pc] >= Rule::Offset && rules[pc] <= Rule::Spill)
      for (Register reg : instruction.operands[1].registers)
        users[reg.row].push_back(pc);
  }
  while (!work.empty()) {
    Pc pc = work.pop_back_val();
    if (rules[pc] == Rule::Spill) {
      work.append(std::exchange(reloads, {}));
      continue;
    }
    for (Register reg : program.code[pc].operands[0].registers) {
      if (mayBeAddress(reg) || reg.isSink() || reg.kind == RowKind::Predicate ||
          (rules[pc] == Rule::Reload && reg.kind != RowKind::Wide))
        continue;
      slots[reg.row] = numSlots++;
      work.append(users[reg.row]);
    }
  }
}

Provenance::Provenance(const Program &program)
    : program(program), slots(countRows(program)) {
  for (const Instruction &instruction : program.code)
    rules.push_back(chooseRule(instruction));
  findAddressRegisters();
  for (auto [rule, instruction] : llvm::zip(rules, program.code)) {
    auto matters = [&, isSpill = rule == Rule::Spill](const Operand &operand) {
      return (isSpill ? !operand.isAddress : operand.isWritten) &&
             llvm::any_of(operand.registers,
                          [&](Register reg) { return mayBeAddress(reg); });
    };
    if (rule != Rule::Call && llvm::none_of(instruction.operands, matters))
      rule = Rule::None;
  }
}

void Provenance::start(Warp &warp) {
  states[warp].rows.assign(numSlots, {});
  states[warp].spilled.clear();
}

void Provenance::setTags(Warp &warp, Register reg, const Tags &tags,
                         LaneMask lanes) {
  if (!mayBeAddress(reg))
    return;
  Tags &row = states[warp].rows[slots[reg.row]];
  if (lanes == allLanes)
    row = tags;
  else
    forEachLane(lanes, [&](unsigned lane) { row[lane] = tags[lane]; });
}

/// The tags of a computation's result. It has not run yet.
Provenance::Tags Provenance::combine(Warp &warp, const Instruction &at,
                                     Rule rule) {
  ArrayRef<Register> sources = at.operands[1].registers;
  Tags tags{};
  if (rule == Rule::Select) {
    LaneMask first = warp.registers.readMask(sources[2]);
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      tags[lane] = getTags(warp, sources[~first >> lane & 1])[lane];
    return tags;
  }
  for (auto [index, reg] : llvm::enumerate(sources)) {
    if (!mayBeAddress(reg))
      continue;
    bool keeps = rule == Rule::Offset || (rule == Rule::First && index == 0) ||
                 (rule == Rule::Last && index == 2) ||
                 (rule == Rule::Align &&
                  warp.registers.get(sources[1 - index], 0) >> 16 & 1);
    const Tags &own = getTags(warp, reg);
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
      Tag joined = keeps && tags[lane] == plain ? own[lane] : mixed;
      tags[lane] = own[lane] == plain ? tags[lane] : joined;
    }
  }
  return tags;
}

void Provenance::spill(Warp &warp, const Operand &data, LaneMask lanes) {
  for (Register reg : data.registers) {
    if (reg.kind != RowKind::Wide || !mayBeAddress(reg))
      continue;
    forEachLane(lanes, [&](unsigned lane) {
      Tag tag = getTags(warp, reg)[lane];
      if (tag == plain)
        return;
      // The end of one array is also the start of the next.
      Tag &known = states[warp].spilled[warp.registers.get(reg, lane)];
      known = known == plain || known == tag ? tag : mixed;
    });
  }
}

void Provenance::reload(Warp &warp, const Operand &data, LaneMask lanes) {
  const auto &spilled = states[warp].spilled;
  for (Register reg : data.registers) {
    Tags tags{};
    forEachLane(reg.kind == RowKind::Wide ? lanes : 0, [&](unsigned lane) {
      if (auto known = spilled.find(warp.registers.get(reg, lane));
          known != spilled.end())
        tags[lane] = known->second;
    });
    setTags(warp, reg, tags, lanes);
  }
}

/// Nothing is known of what is passed in registers.
void Provenance::clearCall(Warp &warp, const Instruction &call,
                           LaneMask lanes) {
  auto clear = [&](ArrayRef<Place> places, LaneMask some) {
    for (const Place &place : places)
      if (place.wordSize != 0)
        for (Register reg : place.operand.registers)
          setTags(warp, reg, {}, some);
  };
  clear(program.calls[call.target].results, lanes);
  forEachLane(lanes, [&](unsigned lane) {
    if (warp.pcs[lane] != getPc(program, call) + 1)
      clear(
          program.functions[warp.threads[lane].frames.back().callee].parameters,
          getLaneBit(lane));
  });
}

void Provenance::propagate(Warp &warp, const Instruction &instruction,
                           Rule rule, LaneMask lanes) {
  if (rule == Rule::Spill)
    return spill(warp, instruction.operands[1], lanes);
  if (rule == Rule::Reload)
    return reload(warp, instruction.operands[0], lanes);
  if (rule == Rule::Call)
    return clearCall(warp, instruction, lanes);
  Tags tags{};
  if (rule == Rule::Name)
    tags.fill(*findNamedVariable(instruction) + 1);
  else if (rule != Rule::Clear)
    tags = combine(warp, instruction, rule);
  for (const Operand &operand : instruction.operands)
    if (operand.isWritten)
      for (Register reg : operand.registers)
        setTags(warp, reg, tags, lanes);
}

/// Of two addresses, the first is the destination and the second the source.
Provenance::Tags Provenance::getTags(Warp &warp, const Instruction &instruction,
                                     bool writes) {
  const Operand *address = nullptr;
  unsigned wanted = writes ? 1 : 2;
  for (const Operand &operand : instruction.operands) {
    if (operand.isAddress && wanted != 0) {
      address = &operand;
      --wanted;
    }
  }
  Tags tags{};
  if (!address || address->space == StateSpace::Tensor)
    return tags;
  if (!address->variable)
    return getTags(warp, address->registers.front());
  tags.fill(*address->variable + 1);
  return tags;
}

} // namespace mlir::ptx::interpreter
