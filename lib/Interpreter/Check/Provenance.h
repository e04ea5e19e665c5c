//===- Provenance.h - The variables from which addresses come -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_PROVENANCE_H
#define PTX_LIB_INTERPRETER_CHECK_PROVENANCE_H

#include "Check/Watching.h"

#include <unordered_map>

namespace mlir::ptx::interpreter {

/// Each register that may hold the address of a shared or local variable has a
/// tag for each lane, which says of which variable.
class Provenance {
public:
  /// One more than an index into Program::variables, or one of the values
  /// below.
  using Tag = uint16_t;
  using Tags = std::array<Tag, ISA::warpSize>;
  /// The value depends on no variable's address.
  static constexpr Tag plain = 0;
  /// It does, but is not known to point into one, as the distance between two.
  static constexpr Tag mixed = UINT16_MAX;

  explicit Provenance(const Program &program);

  void start(Warp &warp);
  void beforeInstruction(Warp &warp, const Instruction &instruction,
                         LaneMask lanes) {
    if (Rule rule = rules[warp.currentPc];
        rule >= Rule::Name && rule <= Rule::Spill)
      propagate(warp, instruction, rule, lanes);
  }
  void afterInstruction(Warp &warp, const Instruction &instruction,
                        LaneMask lanes) {
    if (Rule rule = rules[getPc(program, instruction)]; rule > Rule::Spill)
      propagate(warp, instruction, rule, lanes);
  }
  /// The tags of the address through which the instruction writes, or reads.
  Tags getTags(Warp &warp, const Instruction &instruction, bool writes);

private:
  /// How an instruction's results get their tags.
  enum class Rule : uint8_t {
    None,
    /// The instruction names the variable.
    Name,
    /// One source may be an address, to which the others are offsets.
    Offset,
    /// Only the first source, or only the last, may be an address.
    First,
    Last,
    /// `and`, which keeps an address only if it clears low bits.
    Align,
    Select,
    Mix,
    Spill,
    // These apply after the instruction, whose address may be its result too.
    Clear,
    Reload,
    Call
  };

  struct WarpTags {
    /// For each register that may hold an address.
    std::vector<Tags> rows;
    /// The pointers that went to local memory, as arguments do, by their value.
    std::unordered_map<Word, Tag> spilled;
  };

  Rule chooseRule(const Instruction &instruction) const;
  void findAddressRegisters();
  bool mayBeAddress(Register reg) const { return slots[reg.row] != 0; }
  const Tags &getTags(Warp &warp, Register reg) {
    return states[warp].rows[slots[reg.row]];
  }
  void setTags(Warp &warp, Register reg, const Tags &tags, LaneMask lanes);
  Tags combine(Warp &warp, const Instruction &instruction, Rule rule);
  void propagate(Warp &warp, const Instruction &instruction, Rule rule,
                 LaneMask lanes);
  void spill(Warp &warp, const Operand &data, LaneMask lanes);
  void reload(Warp &warp, const Operand &data, LaneMask lanes);
  void clearCall(Warp &warp, const Instruction &call, LaneMask lanes);

  const Program &program;
  std::vector<Rule> rules;
  /// For each row of registers, an index into WarpTags::rows. All that never
  /// hold an address share 0.
  std::vector<uint32_t> slots;
  uint32_t numSlots = 1;
  StateTable<Warp, WarpTags> states;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_CHECK_PROVENANCE_H
