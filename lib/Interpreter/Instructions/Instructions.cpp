//===- Instructions.cpp - What each instruction does ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"

#include "Instructions/Bulk/Bulk.h"
#include "Wording.h"

namespace mlir::ptx::interpreter {

Behavior decodeBehavior(Opcode opcode, ModifierReader &modifiers) {
  static constexpr Behavior (*decoders[])(Opcode, ModifierReader &) = {
      decodeLoadOrStore, decodeAtomic,        decodeAddressing,
      decodeAsyncCopy,   decodeControl,       decodeCollective,
      decodeBarrier,     decodeMbarrier,      decodeMatrix,
      decodeBulkCopy,    decodeTensorCopy,    decodeTensorMapEdit,
      decodeAsyncStore,  decodeLaunchControl, decodeMultimem,
      decodeWgmma,       decodeTcgen05,       decodeTextureOrSurface,
  };
  for (auto decoder : decoders)
    if (Behavior behavior = decoder(opcode, modifiers);
        behavior.kind != Behavior::Kind::Unsupported)
      return behavior;
  return {};
}

MemoryAccess takeAccess(ModifierReader &modifiers, MemoryAccess access) {
  for (ISA::Modifier modifier : modifiers.getVariant().getSlots()) {
    MemoryOrder order = ISA::getMemoryOrder(modifier);
    MemoryScope scope = ISA::getMemoryScope(modifier);
    if (order != MemoryOrder::None)
      access.order = order;
    else if (scope != MemoryScope::None)
      access.scope = scope;
    else if (!ISA::getStateSpace(modifier))
      continue;
    modifiers.take(ISA::getName(modifier));
  }
  modifiers.take("mmio");
  modifiers.skip({"ca",
                  "cg",
                  "cs",
                  "lu",
                  "cv",
                  "wb",
                  "wt",
                  "nc",
                  "proxy::readonly",
                  "L1::evict_normal",
                  "L1::evict_unchanged",
                  "L1::evict_first",
                  "L1::evict_last",
                  "L1::no_allocate",
                  "L2::evict_normal",
                  "L2::evict_first",
                  "L2::evict_last",
                  "L2::cache_hint",
                  "L2::64B",
                  "L2::128B",
                  "L2::256B"});
  return access;
}

std::optional<unsigned> findOperand(const ISA::Variant &variant,
                                    StringRef name) {
  unsigned index = 0;
  for (const ISA::Operand &operand : variant.getOperands()) {
    for (const ISA::Operand &part :
         operand.parts.empty() ? ArrayRef(operand) : ArrayRef(operand.parts)) {
      if (part.spec->name == name)
        return index;
      ++index;
    }
  }
  return std::nullopt;
}

Behavior makeAligned(ModifierReader &modifiers, Action action) {
  modifiers.skip({"sync", "aligned"});
  return makeCollective(
      Behavior::Members::AlignedWarp,
      [action = std::move(action)](Warp &warp, const Instruction &instruction,
                                   LaneMask lanes) {
        if (lanes != allLanes)
          return warp.fail(getFirstLane(lanes),
                           "all 32 threads of a warp must take part; found the "
                           "lanes " +
                               formatHex(lanes));
        action(warp, instruction, lanes);
      });
}

} // namespace mlir::ptx::interpreter
