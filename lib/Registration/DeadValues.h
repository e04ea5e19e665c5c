//===- DeadValues.h - A reliable --remove-dead-values -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_REGISTRATION_DEADVALUES_H
#define PTX_LIB_REGISTRATION_DEADVALUES_H

namespace mlir::ptx {

/// Registers `remove-dead-values` as a pipeline that runs MLIR's pass safely.
/// That pass must not be registered too.
void registerRemoveDeadValuesPipeline();

} // namespace mlir::ptx

#endif // PTX_LIB_REGISTRATION_DEADVALUES_H
