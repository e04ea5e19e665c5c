//===- TensorMaps.h - Tensor maps of arrays -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_EXECUTION_TENSORMAPS_H
#define PTX_EXECUTION_TENSORMAPS_H

#include "ptx/Execution/Arrays.h"
#include "ptx/Interpreter/TensorMap.h"

namespace mlir::ptx::execution {

/// A name and its value, such as "box" and "64x32". docs/device.md lists them.
using TensorMapField = std::pair<std::string, std::string>;

/// The verified map of an array at this address. Sizes stand in the order of
/// the array's shape, which is the reverse of the driver's.
llvm::Expected<interpreter::TensorMap>
makeTensorMap(interpreter::DeviceAddress address, const ArrayType &array,
              ArrayRef<TensorMapField> fields);

} // namespace mlir::ptx::execution

#endif // PTX_EXECUTION_TENSORMAPS_H
