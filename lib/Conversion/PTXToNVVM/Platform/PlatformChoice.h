//===- PlatformChoice.h - Choosing a version and target ---------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_PLATFORM_PLATFORMCHOICE_H
#define PTX_LIB_CONVERSION_PTXTONVVM_PLATFORM_PLATFORMCHOICE_H

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "ptx/Dialect/PTX/Transforms/ModuleNeeds.h"

namespace mlir::ptx::lowering {

/// Chooses the version and target of one module. It remembers what the module
/// stated and what its ops needed, so those ops may be lowered in between.
class PlatformChoice {
public:
  explicit PlatformChoice(Operation *module);

  void add(const ModuleNeeds &moduleNeeds);

  /// Sets `ptx.version`, `ptx.target` and each `#nvvm.target` to what was
  /// stated, or else to the least that is needed. Each op that needs more than
  /// was stated gets an error.
  LogicalResult record() const;

private:
  struct Need {
    Location loc;
    std::string subject;
    ISA::Support support;
  };

  FailureOr<const ISA::Target *> chooseTarget() const;
  FailureOr<ISA::Version>
  chooseVersion(const ISA::Target &target,
                std::optional<ISA::Version> given) const;
  FailureOr<Attribute> update(NVVM::NVVMTargetAttr attribute, bool isFirst,
                              const ISA::Target &target,
                              ISA::Version version) const;

  Operation *module;
  ISA::Platform stated;
  /// From `ptx.version`, which holds for all of the module's targets.
  std::optional<ISA::Version> commonVersion;
  ArrayAttr targets;
  std::vector<Need> needs;
  ISA::Support support = ISA::Support::all();
};

} // namespace mlir::ptx::lowering

#endif // PTX_LIB_CONVERSION_PTXTONVVM_PLATFORM_PLATFORMCHOICE_H
