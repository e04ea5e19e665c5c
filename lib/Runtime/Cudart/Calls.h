//===- Calls.h - What the runtime's calls share ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libcudart.so.13 holds no device. It translates each call into the documented
// calls of libcuda.so.1, so a program may mix the two.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_CUDART_CALLS_H
#define PTX_LIB_RUNTIME_CUDART_CALLS_H

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <type_traits>

namespace mlir::ptx::cudart {

/// The two APIs give the same number to the same error.
inline cudaError_t toError(CUresult result) {
  return static_cast<cudaError_t>(result);
}
inline cudaError_t toError(cudaError_t error) { return error; }

/// Makes a failure the thread's last error, and returns it.
cudaError_t record(cudaError_t error);
inline cudaError_t record(CUresult result) { return record(toError(result)); }

/// Returns from the calling function if `call`, of either API, fails.
#define RETURN_IF_FAILED(call)                                                 \
  do {                                                                         \
    if (cudaError_t failure = ::mlir::ptx::cudart::toError(call))              \
      return ::mlir::ptx::cudart::record(failure);                             \
  } while (false)

/// Gives the thread the primary context unless it has a context.
cudaError_t bindContext();
/// Starts the driver, and fails unless it has this device.
cudaError_t checkDevice(int device);

/// The driver's form of an argument. Its enumerations, handles and plain
/// structures match the runtime's, and its device pointers are integers.
template <typename To, typename From>
To toDriver(From value) {
  if constexpr (std::is_convertible_v<From, To> || std::is_enum_v<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_pointer_v<To>) {
    using Pointee = std::remove_const_t<std::remove_pointer_t<From>>;
    return reinterpret_cast<To>(const_cast<Pointee *>(value));
  } else {
    return reinterpret_cast<To>(value);
  }
}

/// Calls the driver in the thread's context, and records a failure.
template <typename... Parameters, typename... Arguments>
cudaError_t callDriver(CUresult (*function)(Parameters...),
                       Arguments... arguments) {
  RETURN_IF_FAILED(bindContext());
  return record(function(toDriver<Parameters>(arguments)...));
}

/// The same for a call that names a device, and needs no context.
template <typename... Parameters, typename... Arguments>
cudaError_t callDriverFor(int device, CUresult (*function)(Parameters...),
                          Arguments... arguments) {
  RETURN_IF_FAILED(checkDevice(device));
  return record(function(toDriver<Parameters>(arguments)...));
}

/// Waits for the default stream, unless the call that put work into it has
/// failed.
inline cudaError_t waitFor(cudaError_t result) {
  return result ? result : callDriver(cuStreamSynchronize, nullptr);
}

} // namespace mlir::ptx::cudart

#endif // PTX_LIB_RUNTIME_CUDART_CALLS_H
