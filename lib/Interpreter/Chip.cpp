//===- Chip.cpp - The limits of a GPU -------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Chip.h"

#include "ptx/ISA/Platform.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::ptx::interpreter {

/// Each row also serves the numbers up to the next.
static constexpr Chip chips[] = {{0, 16, 16, 2048, 48 << 10, 48 << 10, 1},
                                 {50, 24, 32, 2048, 64 << 10, 48 << 10, 1},
                                 {70, 80, 32, 2048, 96 << 10, 96 << 10, 1},
                                 {75, 40, 16, 1024, 64 << 10, 64 << 10, 1},
                                 {80, 108, 32, 2048, 164 << 10, 163 << 10, 1},
                                 {86, 82, 16, 1536, 100 << 10, 99 << 10, 1},
                                 {87, 16, 16, 1536, 164 << 10, 163 << 10, 1},
                                 {88, 12, 16, 1536, 100 << 10, 99 << 10, 1},
                                 {89, 128, 24, 1536, 100 << 10, 99 << 10, 1},
                                 {90, 132, 32, 2048, 228 << 10, 227 << 10, 16},
                                 {100, 148, 32, 2048, 228 << 10, 227 << 10, 16},
                                 {110, 20, 24, 1536, 228 << 10, 227 << 10, 8},
                                 {120, 170, 24, 1536, 100 << 10, 99 << 10, 8}};

std::optional<Chip> Chip::lookup(StringRef target) {
  const ISA::Target *found = ISA::Target::lookup(target);
  if (!found)
    return std::nullopt;
  Chip chip = *std::prev(llvm::partition_point(
      chips, [&](const Chip &row) { return row.number <= found->number; }));
  chip.number = found->number;
  return chip;
}

Chip Chip::getDefault() { return *lookup("sm_90"); }

unsigned Chip::countResidentBlocks(uint64_t threads,
                                   uint64_t sharedBytes) const {
  if (threads == 0 || threads > maxThreadsPerBlock ||
      sharedBytes > maxSharedBytesPerBlock)
    return 0;
  // From sm_80 on, the driver keeps 1 KiB for each block.
  uint64_t footprint = sharedBytes + (number >= 80 ? 1024 : 0);
  return std::min<uint64_t>(
      {maxBlocksPerMultiprocessor,
       maxThreadsPerMultiprocessor / llvm::alignTo(threads, 32),
       sharedBytesPerMultiprocessor / std::max<uint64_t>(footprint, 1)});
}

} // namespace mlir::ptx::interpreter
