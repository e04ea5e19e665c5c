//===- ModuleNeeds.h - What modules need to run ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_MODULENEEDS_H
#define PTX_DIALECT_PTX_TRANSFORMS_MODULENEEDS_H

#include "mlir/IR/DialectInterface.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"

namespace mlir::ptx {

/// The versions and targets that the ops of one module allow.
class ModuleNeeds {
public:
  struct Need {
    Operation *op;
    ISA::Support support;
    /// For an op of another dialect, the instruction that it stands for.
    std::string instruction = {};
  };

  /// One for each `ptx.module`, `gpu.module` or other symbol table in `root`
  /// that is the nearest one around some `ptx` op, or some op for which a
  /// `NeedsInterface` answers. The IR must be verified.
  static std::vector<ModuleNeeds> collect(Operation *root);

  Operation *getModule() const { return module; }
  const ISA::Support &getSupport() const { return support; }
  /// The first op that has each distinct need, in the order of the IR.
  ArrayRef<Need> getNeeds() const { return needs; }
  /// Every `ptx` op of the module.
  ArrayRef<Operation *> getOps() const { return ops; }

  /// The oldest target numbered at least `least` that the module can have,
  /// preferring one that runs on more chips. Null if there is none.
  const ISA::Target *getLeastTarget(unsigned least = 0) const;

private:
  explicit ModuleNeeds(Operation *module) : module(module) {}
  void add(Need need);

  Operation *module;
  ISA::Support support = ISA::Support::all();
  std::vector<Need> needs;
  std::vector<Operation *> ops;
};

/// Tells what the ops of another dialect need, such as `llvm.inline_asm`.
class NeedsInterface : public DialectInterface::Base<NeedsInterface> {
public:
  explicit NeedsInterface(Dialect *dialect) : Base(dialect) {}

  /// Empty if the op needs nothing, or if that cannot be told.
  virtual std::vector<ModuleNeeds::Need> getNeeds(Operation *op) const = 0;
};

/// The oldest target numbered at least `least` that `support` has, preferring
/// one that runs on more chips. Null if there is none.
const ISA::Target *getLeastTarget(const ISA::Support &support, unsigned least);

/// States a module's version and target, without checking its ops.
void setPlatform(Operation *module, ISA::Version version,
                 const ISA::Target &target);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_MODULENEEDS_H
