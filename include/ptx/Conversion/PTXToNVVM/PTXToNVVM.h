//===- PTXToNVVM.h - Lowering PTX to NVVM ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_PTXTONVVM_PTXTONVVM_H
#define PTX_CONVERSION_PTXTONVVM_PTXTONVVM_H

#include "mlir/Pass/Pass.h"

namespace mlir {
class ConversionTarget;
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace mlir::ptx {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "ptx/Conversion/PTXToNVVM/Passes.h.inc"

/// The patterns for ops in value form. They create ops of the LLVM and NVVM
/// dialects, which must be loaded.
void populatePTXToNVVMConversionPatterns(const LLVMTypeConverter &converter,
                                         RewritePatternSet &patterns);

/// Makes `ptx` ops illegal and what the patterns create legal.
void configurePTXToNVVMConversion(ConversionTarget &target,
                                  MLIRContext *context);

/// Whether the op is in a `gpu.module`, a `gpu.launch` or a kernel, or else
/// under a `ptx.target` and not the host's.
bool isInDeviceCode(Operation *op);

/// Keeps pattern drivers from merging the calls of device code, any of which
/// may reach a collective, and the clones of convergent assembly.
void registerConvergenceExtensions(DialectRegistry &registry);

/// Offers those patterns to `--convert-to-llvm` and `--convert-gpu-to-nvvm`,
/// and calls `registerConvergenceExtensions`.
void registerConvertPTXToLLVMInterface(DialectRegistry &registry);

/// Carries `ptx.convergent` and `ptx.memory` over to LLVM IR. A translation
/// without this drops them silently, and LLVM may then break collectives.
void registerPTXDialectTranslation(DialectRegistry &registry);

/// Lets `ModuleNeeds`, and so inference, see `nvvm` ops and inline assembly.
/// The LLVM and NVVM dialects need their translations to LLVM IR.
void registerNVVMNeedsInterface(DialectRegistry &registry);

/// `--ptx-lower-to-nvvm`: lowers `ptx` ops, and the upstream ops around them,
/// to the LLVM and NVVM dialects. The context needs `registerPTX`.
void buildLowerToNVVMPipeline(OpPassManager &manager);

} // namespace mlir::ptx

#endif // PTX_CONVERSION_PTXTONVVM_PTXTONVVM_H
