//===- SpecialRegisters.cpp - What special registers hold -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::ptx::interpreter {

using Reader = Word (*)(const Warp &, unsigned lane);
using VectorReader = Dim3 (*)(const Warp &, unsigned lane);

static VectorReader findVectorReader(StringRef name) {
  return llvm::StringSwitch<VectorReader>(name)
      .Case("tid", [](const Warp &warp,
                      unsigned lane) { return warp.getThreadIndex(lane); })
      .Case("ntid", [](const Warp &warp,
                       unsigned) { return warp.machine.options.block; })
      .Case("ctaid",
            [](const Warp &warp, unsigned) { return warp.machine.blockIndex; })
      .Case("nctaid", [](const Warp &warp,
                         unsigned) { return warp.machine.options.grid; })
      .Default(nullptr);
}

/// Time is counted in steps, so that runs repeat. That it passes is an event.
static Word readClock(const Warp &warp, unsigned) {
  ++warp.machine.events;
  return warp.machine.steps;
}

static Reader findReader(StringRef name) {
  return llvm::StringSwitch<Reader>(name)
      .Case("laneid", [](const Warp &, unsigned lane) { return Word(lane); })
      .Case("warpid",
            [](const Warp &warp, unsigned) { return Word(warp.index); })
      .Case("nwarpid", [](const Warp &, unsigned) { return Word(64); })
      .Case("smid", [](const Warp &, unsigned) { return Word(0); })
      .Cases({"nsmid", "gridid"},
             [](const Warp &, unsigned) { return Word(1); })
      .Case("lanemask_eq",
            [](const Warp &, unsigned lane) { return Word(1) << lane; })
      .Case("lanemask_lt",
            [](const Warp &, unsigned lane) { return lowBits(allLanes, lane); })
      .Case("lanemask_le",
            [](const Warp &, unsigned lane) {
              return lowBits(allLanes, lane + 1);
            })
      .Case("lanemask_ge",
            [](const Warp &, unsigned lane) { return Word(allLanes) << lane; })
      .Case("lanemask_gt",
            [](const Warp &, unsigned lane) {
              return Word(allLanes) << (lane + 1);
            })
      .Case("dynamic_smem_size",
            [](const Warp &warp, unsigned) {
              return Word(warp.machine.options.dynamicSharedBytes);
            })
      .Case("total_smem_size",
            [](const Warp &warp, unsigned) {
              return warp.machine.shared.size() -
                     (warp.machine.program.reservedShared ? reservedSharedBytes
                                                          : 0);
            })
      .Case("reserved_smem_offset_cap",
            [](const Warp &, unsigned) { return reservedSharedBytes; })
      .Case("aggr_smem_size",
            [](const Warp &warp, unsigned) {
              return Word(warp.machine.shared.size());
            })
      .Cases({"clock", "clock64", "globaltimer", "globaltimer_lo"}, readClock)
      .Cases({"clock_hi", "globaltimer_hi"},
             [](const Warp &warp, unsigned lane) {
               return readClock(warp, lane) >> 32;
             })
      .Default(nullptr);
}

static std::optional<Word> findReservedOffset(StringRef name) {
  return llvm::StringSwitch<std::optional<Word>>(name)
      .Cases({"reserved_smem_offset_begin", "reserved_smem_offset_0"}, 0)
      .Case("reserved_smem_offset_1", reservedSharedBytes / 2)
      .Case("reserved_smem_offset_end", reservedSharedBytes)
      .Default(std::nullopt);
}

bool needsReservedShared(const ISA::SpecialRegister &special) {
  return findReservedOffset(special.name).has_value();
}

SpecialReader getSpecialReader(const ISA::SpecialRegister &special,
                               unsigned component) {
  if (VectorReader reader = findVectorReader(special.name))
    return [=](const Warp &warp, unsigned lane) -> Word {
      return component < 3 ? reader(warp, lane)[component] : 0;
    };
  if (std::optional<Word> offset = findReservedOffset(special.name))
    return [offset = *offset](const Warp &warp, unsigned) {
      return warp.machine.program.reservedShared + offset;
    };
  return findReader(special.name);
}

} // namespace mlir::ptx::interpreter
