//===- Registry.cpp - The device code of a program ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before `main`, each translation unit registers its fat binary, and the host
// functions and variables that stand for its kernels and device variables.
//
//===----------------------------------------------------------------------===//

#include "Registry.h"

#include <cstdlib>
#include <list>
#include <map>
#include <mutex>
#include <vector>

using namespace mlir::ptx::cudart;

namespace {

struct ManagedVariable {
  /// The program reaches the variable through this pointer of its own.
  void **pointer;
  const char *name;
  size_t size;
};

/// The device code of one translation unit.
struct Binary {
  /// A fat binary in the wrapper of fatbinary_section.h.
  const void *image = nullptr;
  CUlibrary library = nullptr;
  /// Why it could not be loaded. The driver has then said so once.
  CUresult failure = CUDA_SUCCESS;
  std::vector<ManagedVariable> managed;
  bool hasBoundManaged = false;
};

struct Symbol {
  Binary *binary;
  const char *name;
};

/// Maps what stands for a kernel or variable on the host to its name.
using SymbolTable = std::map<const void *, Symbol>;

struct Registry {
  std::mutex mutex;
  std::list<Binary> binaries;
  SymbolTable kernels, variables;
};

} // namespace

/// It is never destroyed, since programs call the runtime while they exit.
static Registry &getRegistry() {
  static auto *registry = new Registry;
  return *registry;
}

static Binary &getBinary(void **handle) {
  return *reinterpret_cast<Binary *>(handle);
}

/// Loads the binary when it is first needed. The registry must be locked.
static cudaError_t load(Binary &binary) {
  RETURN_IF_FAILED(bindContext());
  if (binary.library || binary.failure)
    return record(binary.failure);
  // An earlier kernel's fault must not be remembered as this binary's failure.
  RETURN_IF_FAILED(cuCtxSynchronize());
  binary.failure = cuLibraryLoadData(&binary.library, binary.image, nullptr,
                                     nullptr, 0, nullptr, nullptr, 0);
  return record(binary.failure);
}

/// `handle` is a host function that the program has registered, or else a
/// kernel of the driver.
static cudaError_t findKernel(const void *handle, CUkernel &kernel) {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  auto found = registry.kernels.find(handle);
  if (found == registry.kernels.end()) {
    kernel = toDriver<CUkernel>(handle);
    const char *name = nullptr;
    RETURN_IF_FAILED(bindContext());
    return cuKernelGetName(&name, kernel) == CUDA_SUCCESS
               ? cudaSuccess
               : record(cudaErrorInvalidDeviceFunction);
  }
  auto [binary, name] = found->second;
  RETURN_IF_FAILED(load(*binary));
  CUresult result = cuLibraryGetKernel(&kernel, binary->library, name);
  return result == CUDA_ERROR_NOT_FOUND ? record(cudaErrorInvalidDeviceFunction)
                                        : record(result);
}

cudaError_t mlir::ptx::cudart::findFunction(const void *kernel,
                                            CUfunction &function) {
  CUkernel found = nullptr;
  RETURN_IF_FAILED(findKernel(kernel, found));
  return record(cuKernelGetFunction(&function, found));
}

cudaError_t mlir::ptx::cudart::findVariable(const void *symbol,
                                            DeviceVariable &variable) {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  auto found = registry.variables.find(symbol);
  if (found == registry.variables.end())
    return record(cudaErrorInvalidSymbol);
  auto [binary, name] = found->second;
  RETURN_IF_FAILED(load(*binary));
  CUdeviceptr address = 0;
  CUresult result =
      cuLibraryGetGlobal(&address, &variable.size, binary->library, name);
  variable.address = reinterpret_cast<char *>(address);
  return result == CUDA_ERROR_NOT_FOUND ? record(cudaErrorInvalidSymbol)
                                        : record(result);
}

/// Points the program at its managed variables. The registry must be locked.
static void bindManagedVariables(Binary &binary) {
  SymbolTable &variables = getRegistry().variables;
  for (auto [pointer, name, size] : binary.managed) {
    variables.erase(*pointer);
    // The program cannot see a failure here. Host memory in the variable's
    // place keeps it from crashing before its next call returns the error.
    if (load(binary) ||
        callDriver(cuLibraryGetManaged, pointer, nullptr, binary.library, name))
      *pointer = std::calloc(1, size);
    variables[*pointer] = {&binary, name};
  }
  binary.hasBoundManaged = true;
}

void mlir::ptx::cudart::rebindManagedVariables() {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  for (Binary &binary : registry.binaries)
    if (binary.hasBoundManaged)
      bindManagedVariables(binary);
}

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *function) {
  return kernel ? findKernel(function, *kernel) : record(cudaErrorInvalidValue);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
  return function ? findFunction(kernel, *function)
                  : record(cudaErrorInvalidValue);
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
  DeviceVariable variable;
  RETURN_IF_FAILED(findVariable(symbol, variable));
  if (!address)
    return record(cudaErrorInvalidValue);
  *address = variable.address;
  return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  DeviceVariable variable;
  RETURN_IF_FAILED(findVariable(symbol, variable));
  if (!size)
    return record(cudaErrorInvalidValue);
  *size = variable.size;
  return cudaSuccess;
}

//===----------------------------------------------------------------------===//
// The calls that compilers emit, as in crt/host_runtime.h
//===----------------------------------------------------------------------===//

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void **__cudaRegisterFatBinary(void *image) {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  Binary &binary = registry.binaries.emplace_back();
  binary.image = image;
  return reinterpret_cast<void **>(&binary);
}

// Nothing is loaded before it is used.
void __cudaRegisterFatBinaryEnd(void **) {}

void __cudaUnregisterFatBinary(void **handle) {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  Binary *binary = &getBinary(handle);
  for (SymbolTable *table : {&registry.kernels, &registry.variables})
    for (auto at = table->begin(); at != table->end();)
      at = at->second.binary == binary ? table->erase(at) : std::next(at);
  // The program's destructors may still read its managed variables.
  if (binary->library && binary->managed.empty())
    cuLibraryUnload(binary->library);
  registry.binaries.remove_if([&](Binary &other) { return &other == binary; });
}

void __cudaRegisterFunction(void **handle, const char *hostFunction, char *,
                            const char *name, int, uint3 *, uint3 *, dim3 *,
                            dim3 *, int *) {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  registry.kernels.emplace(hostFunction, Symbol{&getBinary(handle), name});
}

void __cudaRegisterVar(void **handle, char *hostVariable, char *,
                       const char *name, int, size_t, int, int) {
  Registry &registry = getRegistry();
  std::lock_guard lock(registry.mutex);
  registry.variables.emplace(hostVariable, Symbol{&getBinary(handle), name});
}

void __cudaRegisterManagedVar(void **handle, void **pointer, char *,
                              const char *name, int, size_t size, int, int) {
  std::lock_guard lock(getRegistry().mutex);
  getBinary(handle).managed.push_back({pointer, name, size});
}

/// A program calls this before it first touches a managed variable.
char __cudaInitModule(void **handle) {
  std::lock_guard lock(getRegistry().mutex);
  if (Binary &binary = getBinary(handle); !binary.hasBoundManaged)
    bindManagedVariables(binary);
  return 1;
}

/// A program keeps the result for ever and ignores a failure, so the kernel is
/// looked up only when it is launched.
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *hostFunction) {
  *kernel = toDriver<cudaKernel_t>(hostFunction);
  return cudaSuccess;
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
