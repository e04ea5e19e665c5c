//===- Roles.h - What instructions mean for ordering ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_ROLES_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_ROLES_H

#include "Check/Races/WarpOrder.h"
#include "Program.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir::ptx::interpreter::races {

/// What an instruction does to the order of accesses, beyond that which the
/// scheduler tells observers.
struct Role {
  enum class Kind : uint8_t {
    Unknown,
    None,
    /// Its lanes have met again when it ends.
    Collective,
    SyncWarp,
    Fence,
    /// Adds what is known in the order `from` to the order `to`.
    OrderFence,
    AsyncProxyFence,
    TensorFenceAfter,
    WaitForGroups,
    WaitForAll,
    FreeTensorMemory
  };

  Kind kind = Kind::Unknown;
  MemoryOrder order = MemoryOrder::AcqRel;
  Reach reach = Reach::Device;
  Order from = Order::Memory, to = Order::Memory;
  Unit unit = Unit::Thread;
  bool isStore = false, bypassesCache = false;
  /// It gives the program the value that it reads; and an instruction uses
  /// that.
  bool hasResult = false, hasUsedResult = false;
};

/// Decodes the role of each instruction when it is first needed.
class Roles {
public:
  explicit Roles(const Program &program)
      : program(program), roles(program.code.size()) {}

  const Role &operator[](const Instruction &instruction) {
    Role &role = roles[&instruction - program.code.data()];
    if (LLVM_UNLIKELY(role.kind == Role::Kind::Unknown))
      role = decode(instruction);
    return role;
  }

private:
  Role decode(const Instruction &instruction);
  bool isUsed(const Operand &result);

  const Program &program;
  std::vector<Role> roles;
  /// The rows of the registers that any instruction reads.
  std::optional<llvm::DenseSet<uint32_t>> readRows;
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_ROLES_H
