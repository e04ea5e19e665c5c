//===- ShadowRegisters.h - Which bits of registers are unwritten ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_SHADOWREGISTERS_H
#define PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_SHADOWREGISTERS_H

#include "Check/Unwritten/Taint.h"

#include <deque>

namespace mlir::ptx::interpreter::unwritten {

using Taints = std::array<Taint, ISA::warpSize>;

/// The shadow of a warp's registers. A mask says which lanes of a register are
/// tainted, and only a register that has been given a taint has more.
class ShadowRegisters {
public:
  /// `unwritten` has the tainted lanes of each row.
  void reset(ArrayRef<LaneMask> unwritten) {
    masks.assign(unwritten.begin(), unwritten.end());
    indices.clear();
    details.clear();
  }

  LaneMask getLanes(uint32_t row) const { return masks[row]; }
  LaneMask getLanes(ArrayRef<Register> registers) const {
    LaneMask lanes = 0;
    for (Register reg : registers)
      lanes |= masks[reg.row];
    return lanes;
  }

  /// The label has no origin if nothing has written the register.
  Taint get(Register reg, unsigned lane) const {
    if (!(masks[reg.row] & getLaneBit(lane)))
      return {};
    auto index = indices.find(reg.row);
    return index == indices.end() ? getInitial(reg)
                                  : details[index->second][lane];
  }

  void set(Register reg, unsigned lane, Taint taint) {
    taint.bits &= getInitial(reg).bits;
    if (!taint || reg.isSink())
      return markWritten(reg.row, getLaneBit(lane));
    masks[reg.row] |= getLaneBit(lane);
    auto [index, isNew] = indices.try_emplace(reg.row, details.size());
    if (isNew)
      details.emplace_back().fill(getInitial(reg));
    details[index->second][lane] = taint;
  }

  void markWritten(uint32_t row, LaneMask lanes) { masks[row] &= ~lanes; }
  void markWritten(ArrayRef<Register> registers, LaneMask lanes) {
    for (Register reg : registers)
      markWritten(reg.row, lanes);
  }

private:
  static Taint getInitial(Register reg) {
    return {reg.kind == RowKind::Wide     ? ~Word(0)
            : reg.kind == RowKind::Narrow ? UINT32_MAX
                                          : 1};
  }

  std::vector<LaneMask> masks;
  /// From rows to indices into `details`.
  llvm::DenseMap<uint32_t, uint32_t> indices;
  std::deque<Taints> details;
};

} // namespace mlir::ptx::interpreter::unwritten

#endif // PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_SHADOWREGISTERS_H
