//===- Workarounds.h - Reliable forms of upstream's passes ------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_REGISTRATION_WORKAROUNDS_H
#define PTX_LIB_REGISTRATION_WORKAROUNDS_H

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

namespace mlir::ptx {

/// Registers a pass, and makes `name` stand for it too. That name is a
/// pipeline's, since a second pass with upstream's name is a fatal error.
template <typename PassT>
void registerInPlaceOf(StringRef name) {
  PassRegistration<PassT>();
  registerPassPipeline(
      name, PassT().getDescription(),
      [](OpPassManager &manager, StringRef options,
         function_ref<LogicalResult(const Twine &)> onError) {
        auto pass = std::make_unique<PassT>();
        if (failed(pass->initializeOptions(options, onError)))
          return failure();
        manager.addPass(std::move(pass));
        return success();
      },
      [](function_ref<void(const mlir::detail::PassOptions &)> describe) {
        describe(EmptyPipelineOptions());
      });
}

/// Each of these may be called only once.
void registerReliableIntRangeOptimizations();
void registerReliableLoopPeeling();
void registerReliableRemoveDeadValues();

} // namespace mlir::ptx

#endif // PTX_LIB_REGISTRATION_WORKAROUNDS_H
