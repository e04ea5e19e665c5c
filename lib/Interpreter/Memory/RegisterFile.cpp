//===- RegisterFile.cpp - The registers of a warp -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/RegisterFile.h"

namespace mlir::ptx::interpreter {

template <typename To, typename From>
static To convertLanes(const From &values) {
  To converted;
  std::copy(values.begin(), values.end(), converted.begin());
  return converted;
}

Words RegisterFile::read(Register reg) const {
  if (reg.kind == RowKind::Wide)
    return load<Words>(reg);
  return convertLanes<Words>(readNarrow(reg));
}

NarrowWords RegisterFile::readNarrow(Register reg) const {
  if (reg.kind == RowKind::Narrow)
    return load<NarrowWords>(reg);
  NarrowWords values;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    values[lane] = get(reg, lane);
  return values;
}

LaneMask RegisterFile::readMask(Register reg) const {
  if (reg.kind == RowKind::Predicate)
    return load<LaneMask>(reg);
  LaneMask mask = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    mask |= LaneMask(get(reg, lane) & 1) << lane;
  return mask;
}

void RegisterFile::write(Register reg, const Words &values, LaneMask lanes) {
  if (lanes == allLanes && reg.kind == RowKind::Wide)
    store(reg, 0, values);
  else if (lanes == allLanes && reg.kind == RowKind::Narrow)
    store(reg, 0, convertLanes<NarrowWords>(values));
  else
    forEachLane(lanes, [&](unsigned lane) { set(reg, lane, values[lane]); });
}

void RegisterFile::writeNarrow(Register reg, const NarrowWords &values,
                               LaneMask lanes) {
  if (lanes == allLanes && reg.kind == RowKind::Narrow)
    store(reg, 0, values);
  else
    forEachLane(lanes, [&](unsigned lane) { set(reg, lane, values[lane]); });
}

void RegisterFile::writeMask(Register reg, LaneMask values, LaneMask lanes) {
  if (reg.kind == RowKind::Predicate)
    store(reg, 0, (load<LaneMask>(reg) & ~lanes) | (values & lanes));
  else
    forEachLane(lanes,
                [&](unsigned lane) { set(reg, lane, values >> lane & 1); });
}

void RegisterFile::fill(Register reg, Word value, LaneMask lanes) {
  if (reg.kind == RowKind::Predicate)
    return writeMask(reg, value & 1 ? allLanes : 0, lanes);
  Words values;
  values.fill(value);
  write(reg, values, lanes);
}

} // namespace mlir::ptx::interpreter
