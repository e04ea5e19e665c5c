//===- NumPy.h - NumPy's file format --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_RUN_NUMPY_H
#define PTX_TOOLS_PTX_RUN_NUMPY_H

#include "ptx/Execution/Arrays.h"

namespace mlir::ptx {

/// Whether the name ends in ".npy", in either case.
bool hasNumPyEnding(StringRef path);

/// Whether the contents come from `numpy.save` or `numpy.savez`.
bool isFromNumPy(StringRef file);

/// The type of the array, whose data are the last bytes of the file.
llvm::Expected<execution::ArrayType> readNumPyHeader(StringRef file);

/// What stands before the data of an array in C or Fortran order.
std::string makeNumPyHeader(const execution::ArrayType &array);

} // namespace mlir::ptx

#endif // PTX_TOOLS_PTX_RUN_NUMPY_H
