//===- ModuleNeeds.h - What modules need to run ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_MODULENEEDS_H
#define PTX_DIALECT_PTX_TRANSFORMS_MODULENEEDS_H

#include "ptx/Dialect/PTX/IR/PTXDialect.h"

namespace mlir::ptx {

/// The versions and targets that the `ptx` ops of one module allow.
class ModuleNeeds {
public:
  struct Need {
    Operation *op;
    ISA::Support support;
  };

  /// One for each `ptx.module`, `gpu.module` or other symbol table in `root`
  /// that is the nearest one around some `ptx` op. The IR must be verified.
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
  void add(Operation *op, const ISA::Support &needed);

  Operation *module;
  ISA::Support support = ISA::Support::all();
  std::vector<Need> needs;
  std::vector<Operation *> ops;
};

/// States a module's version and target, without checking its ops.
void setPlatform(Operation *module, ISA::Version version,
                 const ISA::Target &target);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_MODULENEEDS_H
