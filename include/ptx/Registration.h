//===- Registration.h - Registering the dialect and its passes ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_REGISTRATION_H
#define PTX_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace mlir::ptx {

/// Adds the dialect with all of its extensions, and the upstream dialects,
/// conversions and translations that lowering and compiling it need.
void registerPTX(DialectRegistry &registry);

/// Makes the project's passes and pipelines available by name.
void registerPTXPasses();

/// Some of upstream's passes are wrong on GPU code. This makes their names, in
/// flags and pipelines, stand for versions that are right. Call it after
/// registering those passes. The plugin and `registerUpstreamPasses` call it.
void guardUpstreamPasses();

/// Makes upstream's general passes available by name, with the passes and
/// conversions of the dialects that `registerPTX` adds, and
/// `--gpu-lower-to-nvvm-pipeline`. This is in `MLIRPTX::UpstreamPasses`.
void registerUpstreamPasses();

} // namespace mlir::ptx

#endif // PTX_REGISTRATION_H
