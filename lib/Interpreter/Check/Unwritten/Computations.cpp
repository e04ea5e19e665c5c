//===- Computations.cpp - Taint in arithmetic and collectives -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// There is no second definition of arithmetic here. An instruction with a
// tainted source is run again on other values of the unwritten bits, and the
// bits of its result that then change are tainted. So masks, shifts, selections
// and the rows of a matrix product are all exact.
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Tracker.h"

namespace mlir::ptx::interpreter::unwritten {

using ISA::Primitive;

namespace {
/// How far the doubt about some bits of a result spreads to others.
class Spread {
public:
  Spread(const Program &program, const Instruction &instruction);

  bool movesBits() const { return kind == Kind::None; }
  Word apply(Word bits) const;

private:
  enum class Kind : uint8_t { None, Upwards, Element } kind = Kind::None;
  unsigned elementWidth = 64;
};

/// A source that is tainted in some lanes.
struct Unknown {
  Register reg;
  Words values, bits;
};

/// Runs a computation with other values in the unwritten bits of its sources,
/// and collects the bits in which the results differ.
class Trials {
public:
  Trials(Warp &scratch, const Instruction &instruction, LaneMask lanes,
         ArrayRef<Unknown> unknowns, const RegisterFile &actual)
      : scratch(scratch), instruction(instruction), lanes(lanes),
        unknowns(unknowns), actual(actual),
        results(instruction.operands[0].registers),
        differences(results.size()) {}

  /// `choose(unknown, lane)` gives the word from which the bits are taken.
  template <typename Choose>
  void run(Choose choose) {
    for (const Operand &operand : llvm::drop_begin(instruction.operands))
      for (Register reg : operand.registers)
        std::memcpy(scratch.registers.data() + reg.getOffset(),
                    actual.data() + reg.getOffset(),
                    size_t(Register::rowBytes) << (reg.kind == RowKind::Wide));
    for (const Unknown &unknown : unknowns) {
      Words values = unknown.values;
      for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
        values[lane] ^=
            (values[lane] ^ choose(unknown, lane)) & unknown.bits[lane];
      scratch.registers.write(unknown.reg, values);
    }
    compare();
  }
  void runWith(Word pattern) {
    run([=](const Unknown &, unsigned) { return pattern; });
  }

  /// Whether no further trial could add to the taint of these lanes.
  bool isSaturated(const Spread &spread) const;
  Word getDifferences(size_t result, unsigned lane) const {
    return differences[result][lane];
  }

private:
  void compare();

  Warp &scratch;
  const Instruction &instruction;
  LaneMask lanes;
  ArrayRef<Unknown> unknowns;
  const RegisterFile &actual;
  ArrayRef<Register> results;
  SmallVector<Words, 2> first, differences;
};
} // namespace

/// As integers and as floats of any width: zero; -1 and NaN; a large positive
/// number; a large negative float; and a large negative integer.
constexpr Word patterns[] = {0, ~Word(0), 0x7b7b7b7b7b7b7b7b,
                             0xfafafafafafafafa, 0x8484848484848484};

Spread::Spread(const Program &program, const Instruction &instruction) {
  const ISA::Variant *variant = getVariant(program, instruction);
  if (!variant) {
    kind = Kind::Upwards;
    return;
  }
  if (llvm::is_contained({Primitive::Copy, Primitive::Select, Primitive::And,
                          Primitive::Or, Primitive::Xor, Primitive::Not,
                          Primitive::ShiftLeft, Primitive::ShiftRight,
                          Primitive::ExtractField, Primitive::Convert},
                         variant->getForm().primitive) ||
      isOneOf(program, instruction,
              {Opcode::Mov, Opcode::Prmt, Opcode::Bfi, Opcode::Shf,
               Opcode::Lop3, Opcode::Brev, Opcode::Szext, Opcode::Slct,
               Opcode::Movmatrix}))
    return;
  DataType type = ISA::getDataType(variant->get("dtype"));
  if (type == DataType::None)
    type = ISA::getDataType(variant->get("t"));
  kind = Kind::Element;
  if (type == DataType::None || type == DataType::Pred)
    return;
  semantics::Packing packing(type);
  if (packing.count == 1 && semantics::IntegerFormat::of(type))
    kind = Kind::Upwards;
  else if (llvm::has_single_bit(packing.stride))
    elementWidth = std::min(packing.stride, 64U);
}

Word Spread::apply(Word bits) const {
  if (kind != Kind::Element)
    return kind == Kind::None ? bits : bits | -bits;
  Word spread = 0;
  for (unsigned first = 0; first < 64; first += elementWidth)
    if (Word element = lowBits(~Word(0), elementWidth) << first; bits & element)
      spread |= element;
  return spread;
}

void Trials::compare() {
  if (instruction.kernel)
    instruction.kernel(scratch.registers.data(), instruction.offsets.data(),
                       lanes);
  else
    instruction.action(scratch, instruction, lanes);
  for (auto [index, reg] : llvm::enumerate(results)) {
    Words values = scratch.registers.read(reg);
    if (index == first.size())
      first.push_back(values);
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      differences[index][lane] |= values[lane] ^ first[index][lane];
  }
}

bool Trials::isSaturated(const Spread &spread) const {
  bool isFull = true;
  for (auto [reg, bits] : llvm::zip(results, differences)) {
    unsigned width = reg.kind == RowKind::Wide     ? 64
                     : reg.kind == RowKind::Narrow ? 32
                                                   : 1;
    forEachLane(reg.isSink() ? 0 : lanes, [&, &bits = bits](unsigned lane) {
      isFull &= lowBits(~spread.apply(bits[lane]), width) == 0;
    });
  }
  return isFull;
}

Warp &Tracker::getScratch(Warp &warp, const Instruction &instruction) {
  std::optional<Warp> &scratch = blocks[warp.block].scratch;
  if (!scratch)
    scratch.emplace(warp.block, warp.index)
        .registers.resize(countRows(program));
  scratch->currentPc = getPc(program, instruction);
  return *scratch;
}

/// Of two labels, a report should tell of the one that is surely no padding.
static void merge(Label &label, const Label &other) {
  if (!label.origin || (other.isComputed && !label.isComputed))
    label = other;
}

void Tracker::compute(Warp &warp, const Instruction &instruction,
                      LaneMask lanes) {
  ShadowRegisters &registers = getRegisters(warp);
  ArrayRef<Register> results = instruction.operands[0].registers;
  ArrayRef<Register> sources = instruction.operands[1].registers;
  LaneMask tainted = lanes & registers.getLanes(sources);
  registers.markWritten(results, lanes & ~tainted);
  if (tainted == 0)
    return;
  if (getPrimitive(program, instruction) == Primitive::Copy &&
      sources.size() == 1 && results.size() == 1)
    return forEachLane(tainted, [&](unsigned lane) {
      registers.set(results[0], lane,
                    readRegister(warp, instruction, sources[0], lane));
    });

  SmallVector<Unknown, 3> unknowns;
  std::array<Label, ISA::warpSize> labels;
  for (Register reg : sources) {
    LaneMask own = tainted & registers.getLanes(reg);
    if (own == 0)
      continue;
    Words &bits =
        unknowns.emplace_back(Unknown{reg, warp.registers.read(reg), {}}).bits;
    forEachLane(own, [&](unsigned lane) {
      Taint taint = readRegister(warp, instruction, reg, lane);
      bits[lane] = taint.bits;
      merge(labels[lane], taint.label);
    });
  }

  Spread spread(program, instruction);
  Trials trials(getScratch(warp, instruction), instruction, tainted, unknowns,
                warp.registers);
  trials.runWith(patterns[0]);
  trials.runWith(patterns[1]);
  if (!trials.isSaturated(spread)) {
    for (Word pattern : ArrayRef(patterns).drop_front(2))
      trials.runWith(pattern);
    // Sources that are alike would cancel out in a difference.
    for (const Unknown &odd : unknowns)
      trials.run([&](const Unknown &unknown, unsigned) {
        return patterns[&unknown == &odd];
      });
    // No pattern is likely to make a test for equality hold.
    if (isOneOf(program, instruction, {Opcode::Setp, Opcode::Set}))
      trials.run([&](const Unknown &unknown, unsigned lane) {
        return warp.registers.get(sources[unknown.reg.row == sources[0].row],
                                  lane);
      });
  }
  forEachLane(tainted, [&](unsigned lane) {
    labels[lane].isComputed |= !spread.movesBits();
    for (auto [index, reg] : llvm::enumerate(results))
      registers.set(
          reg, lane,
          {spread.apply(trials.getDifferences(index, lane)), labels[lane]});
  });
}

/// Metadata and scale factors have lanes and bytes that mean nothing, and
/// values that are invalid, so only the matrices are varied.
void Tracker::computeAcrossWarp(Warp &warp, const Instruction &instruction) {
  ShadowRegisters &registers = getRegisters(warp);
  ArrayRef<Register> results = instruction.operands[0].registers;
  SmallVector<Unknown, 3> unknowns;
  Label label;
  for (const Operand &matrix :
       ArrayRef(instruction.operands).drop_front().take_front(3)) {
    for (Register reg : matrix.registers) {
      if (registers.getLanes(reg) == 0)
        continue;
      Words &bits =
          unknowns.emplace_back(Unknown{reg, warp.registers.read(reg), {}})
              .bits;
      forEachLane(registers.getLanes(reg), [&](unsigned lane) {
        Taint taint = readRegister(warp, instruction, reg, lane);
        bits[lane] = taint.bits;
        merge(label, taint.label);
      });
    }
  }
  if (unknowns.empty())
    return registers.markWritten(results, allLanes);

  Spread spread(program, instruction);
  Trials trials(getScratch(warp, instruction), instruction, allLanes, unknowns,
                warp.registers);
  for (Word pattern : ArrayRef(patterns).take_front(3))
    trials.runWith(pattern);
  label.isComputed |= !spread.movesBits();
  for (auto [index, reg] : llvm::enumerate(results))
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      registers.set(reg, lane,
                    {spread.apply(trials.getDifferences(index, lane)), label});
}

void Tracker::onShuffle(Warp &warp, LaneMask lanes,
                        const NarrowWords &sources) {
  // The operands are `d`, `p`, `a`, `b` and `c`.
  ShadowRegisters &registers = getRegisters(warp);
  LaneMask tainted = 0;
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    for (const Operand &source : ArrayRef(own.operands).slice(2, 3))
      tainted |= same & registers.getLanes(source.registers);
  });
  if (tainted == 0 && lanes == allLanes)
    return warp.forEachInstruction(
        lanes, [&](const Instruction &own, LaneMask same) {
          for (uint32_t row : plans[getPc(program, own)].results)
            registers.markWritten(row, same);
        });

  auto read = [&](unsigned operand, unsigned lane) {
    const Instruction &own = warp.getInstruction(lane);
    return readRegister(warp, own, own.operands[operand].registers[0], lane);
  };
  auto describeAbsence = [](Site &site) {
    site.kind = FindingKind::AbsentLane;
    site.access.action = "shuffle from a lane that takes no part";
  };
  Taints results;
  forEachLane(lanes, [&](unsigned lane) {
    Taint &result = results[lane];
    if (Taint selector = read(3, lane); selector.bits % ISA::warpSize != 0)
      result = {~Word(0), selector.label};
    else if (lanes & getLaneBit(sources[lane]))
      return (void)(result = read(2, sources[lane]));
    else
      result = {~Word(0),
                {makeEvent(warp, lane, warp.pcs[lane], {Subject::AbsentLane},
                           describeAbsence)}};
    result.label.isComputed = true;
  });
  forEachLane(lanes, [&](unsigned lane) {
    ArrayRef<Operand> operands = warp.getInstruction(lane).operands;
    registers.set(operands[0].registers[0], lane, results[lane]);
    registers.markWritten(operands[1].registers, getLaneBit(lane));
  });
}

void Tracker::gather(Warp &warp, LaneMask lanes) {
  ShadowRegisters &registers = getRegisters(warp);
  auto getSource = [](const Instruction &own) {
    return llvm::find_if_not(own.operands, std::mem_fn(&Operand::isWritten))
        ->registers.front();
  };
  LaneMask tainted = 0, ayes = 0;
  Label label;
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    Register source = getSource(own);
    if (LaneMask some = same & registers.getLanes(source)) {
      tainted |= some;
      merge(label, readRegister(warp, own, source, getFirstLane(some)).label);
    }
    if (source.kind == RowKind::Predicate)
      ayes |= same & warp.registers.readMask(source);
  });
  label.isComputed = true;

  // One sure vote may decide the outcome. A mask has a bit for each lane.
  const Instruction &model = program.code[warp.currentPc];
  Word bits = 0;
  bool isMatch = false;
  if (tainted != 0) {
    const ISA::Variant &variant = *getVariant(program, model);
    bool isVote = getSource(model).kind == RowKind::Predicate;
    bool givesMask = variant.has(isVote ? "ballot" : "any");
    LaneMask deciders = variant.has("any")   ? ayes
                        : variant.has("all") ? ~ayes
                                             : 0;
    bits = givesMask                                 ? tainted
           : isVote && (deciders & lanes & ~tainted) ? 0
                                                     : ~Word(0);
    isMatch = givesMask && !isVote;
  }
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    for (const Operand &result : own.operands) {
      if (!result.isWritten)
        continue;
      registers.markWritten(result.registers, same);
      forEachLane(bits ? same : 0, [&](unsigned lane) {
        bool comparesUnknown = isMatch && (tainted & getLaneBit(lane));
        registers.set(result.registers.front(), lane,
                      {comparesUnknown ? lanes : bits, label});
      });
    }
  });
}

} // namespace mlir::ptx::interpreter::unwritten
