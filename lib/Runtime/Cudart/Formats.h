//===- Formats.h - The elements of arrays and textures --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_CUDART_FORMATS_H
#define PTX_LIB_RUNTIME_CUDART_FORMATS_H

#include "Calls.h"

#include <optional>

namespace mlir::ptx::cudart {

/// An element as the driver describes it.
struct ElementFormat {
  /// Fails unless there are 1, 2 or 4 equal channels of a plain type.
  static std::optional<ElementFormat>
  get(const cudaChannelFormatDesc &channels);
  cudaChannelFormatDesc getChannels() const;
  size_t getBytes() const;

  CUarray_format format;
  unsigned channels;
};

/// The runtime's handle of an array is the driver's.
cudaError_t describeArray(cudaArray_const_t array,
                          CUDA_ARRAY3D_DESCRIPTOR &description);

} // namespace mlir::ptx::cudart

#endif // PTX_LIB_RUNTIME_CUDART_FORMATS_H
