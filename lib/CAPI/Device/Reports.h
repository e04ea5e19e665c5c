//===- Reports.h - Faults and findings for C ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CAPI_DEVICE_REPORTS_H
#define PTX_LIB_CAPI_DEVICE_REPORTS_H

#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Wrap.h"
#include "ptx-c/Device.h"
#include "ptx/Interpreter/Check.h"

DEFINE_C_API_PTR_METHODS(MlirPTXChecker,
                         std::shared_ptr<mlir::ptx::interpreter::Checker>)

/// Null for success.
MlirPTXFault wrapFault(llvm::Error error);

#endif // PTX_LIB_CAPI_DEVICE_REPORTS_H
