//===- Roles.cpp - What instructions mean for ordering --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/Roles.h"

namespace mlir::ptx::interpreter::races {

using ISA::Opcode;
using Kind = Role::Kind;

static void setOrderFence(Role &role, Order from, Order to) {
  role.kind = Kind::OrderFence;
  role.from = from;
  role.to = to;
}

static void setWait(Role &role, Kind kind, Unit unit) {
  role.kind = kind;
  role.unit = unit;
}

/// A restriction to shared memory is not followed.
static void decodeFence(Role &role, const ISA::Variant &variant) {
  if (variant.has("mbarrier_init"))
    setOrderFence(role, Order::Memory, Order::MbarrierInitFence);
  else if (!variant.has("proxy"))
    role.kind = Kind::Fence;
  else if (variant.has("tensormap::generic") && variant.has("acquire"))
    setOrderFence(role, Order::TensorMapRelease, Order::TensorMapAcquire);
  else if (variant.has("tensormap::generic"))
    setOrderFence(role, Order::Memory, Order::TensorMapRelease);
  else if (!variant.has("async") && !variant.has("async::generic"))
    return;
  else if (variant.has("global"))
    setOrderFence(role, Order::Memory, Order::GlobalProxyFence);
  else if (variant.has("shared::cta") || variant.has("shared::cluster") ||
           variant.has("shared") || variant.has("async::generic"))
    setOrderFence(role, Order::Memory, Order::SharedProxyFence);
  else
    role.kind = Kind::AsyncProxyFence;
}

static void decodeKind(Role &role, Opcode opcode, const ISA::Variant &variant) {
  switch (opcode) {
  // The address that an allocation writes is for the whole warp.
  case Opcode::Tcgen05Alloc:
  case Opcode::BarWarpSync:
    role.kind = Kind::SyncWarp;
    return;
  case Opcode::Fence:
  case Opcode::Membar:
    return decodeFence(role, variant);
  case Opcode::TensormapCpFenceproxy:
    return setOrderFence(role, Order::Memory, Order::TensorMapRelease);
  case Opcode::Tcgen05Fence:
    if (variant.has("fence::before_thread_sync"))
      return setOrderFence(role, Order::Execution, Order::Tcgen05Fence);
    role.kind = Kind::TensorFenceAfter;
    return;
  case Opcode::CpAsyncWaitGroup:
    return setWait(role, Kind::WaitForGroups, Unit::Copy);
  case Opcode::CpAsyncWaitAll:
    return setWait(role, Kind::WaitForAll, Unit::Copy);
  case Opcode::CpAsyncBulkWaitGroup:
    return setWait(role, Kind::WaitForGroups,
                   variant.has("read") ? Unit::BulkRead : Unit::BulkWrite);
  case Opcode::WgmmaWaitGroup:
    return setWait(role, Kind::WaitForGroups, Unit::Wgmma);
  case Opcode::Tcgen05Wait:
    return setWait(role, Kind::WaitForAll,
                   variant.has("wait::ld") ? Unit::TensorLoad
                                           : Unit::TensorStore);
  case Opcode::Tcgen05Dealloc:
    role.kind = Kind::FreeTensorMemory;
    return;
  default:
    return;
  }
}

bool Roles::isUsed(const Operand &result) {
  if (!readRows) {
    readRows.emplace();
    for (const Source &source : program.sources)
      for (const Source::NamedRegister &named : source.registers)
        if (!named.isWritten)
          readRows->insert(named.reg.row);
  }
  return llvm::any_of(result.registers, [&](Register reg) {
    return readRows->contains(reg.row);
  });
}

Role Roles::decode(const Instruction &instruction) {
  Role role{Kind::None};
  const Source &source = program.sources[instruction.source];
  if (!instruction.isWritten || instruction.kind == Behavior::Kind::Compute)
    return role;
  const ISA::Variant &variant = *source.variant;
  for (ISA::Modifier modifier : variant.getSlots()) {
    if (MemoryOrder order = ISA::getMemoryOrder(modifier);
        order != MemoryOrder::None)
      role.order = order;
    if (MemoryScope scope = ISA::getMemoryScope(modifier);
        scope != MemoryScope::None)
      role.reach = getReach(scope);
  }
  if (instruction.kind == Behavior::Kind::Collective &&
      llvm::any_of(instruction.operands, std::mem_fn(&Operand::isAddress)))
    role.kind = Kind::Collective;
  decodeKind(role, source.opcode, variant);
  role.isStore = source.opcode == Opcode::St;
  role.bypassesCache = variant.has("cg") || variant.has("cv");
  role.hasResult = source.opcode == Opcode::Ld || source.opcode == Opcode::Atom;
  role.hasUsedResult = source.opcode == Opcode::Ld ||
                       (role.hasResult && isUsed(instruction.operands.front()));
  return role;
}

} // namespace mlir::ptx::interpreter::races
