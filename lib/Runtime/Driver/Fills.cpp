//===- Fills.cpp - Setting memory to a value ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

template <typename T>
static CUresult fill(CUdeviceptr to, size_t pitch, T value, size_t width,
                     size_t height, CUstream stream) {
  Call call;
  PTX_TRY(call.needStream(stream));
  if (width == 0 || height == 0)
    return CUDA_SUCCESS;
  PTX_REQUIRE(to % sizeof(T) == 0);
  if (height > 1) {
    PTX_REQUIRE(pitch % sizeof(T) == 0 && width <= pitch / sizeof(T));
    // No row is written unless all of them fit.
    std::optional<AllocationInfo> range = call.driver.device.findAllocation(to);
    PTX_REQUIRE(range && llvm::SaturatingMultiplyAdd(pitch, height - 1,
                                                     width * sizeof(T)) <=
                             range->address + range->size - to);
  }
  ArrayRef pattern(reinterpret_cast<const uint8_t *>(&value), sizeof(T));
  for (size_t y = 0; y < height; ++y)
    PTX_TRY(check(call.driver.device.fill(to + y * pitch, pattern, width)));
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count,
                         CUstream stream) {
  return fill(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
  return cuMemsetD8Async(to, value, count, nullptr);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count,
                          CUstream stream) {
  return fill(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
  return cuMemsetD16Async(to, value, count, nullptr);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count,
                          CUstream stream) {
  return fill(to, 0, value, count, 1, stream);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
  return cuMemsetD32Async(to, value, count, nullptr);
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value,
                           size_t width, size_t height, CUstream stream) {
  return fill(to, pitch, value, width, height, stream);
}

CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value,
                      size_t width, size_t height) {
  return cuMemsetD2D8Async(to, pitch, value, width, height, nullptr);
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value,
                            size_t width, size_t height, CUstream stream) {
  return fill(to, pitch, value, width, height, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value,
                       size_t width, size_t height) {
  return cuMemsetD2D16Async(to, pitch, value, width, height, nullptr);
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value,
                            size_t width, size_t height, CUstream stream) {
  return fill(to, pitch, value, width, height, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value,
                       size_t width, size_t height) {
  return cuMemsetD2D32Async(to, pitch, value, width, height, nullptr);
}
