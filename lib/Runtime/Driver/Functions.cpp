//===- Functions.cpp - The attributes of functions ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Modules.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

#define ATTRIBUTE(name) CU_FUNC_ATTRIBUTE_##name

CUresult Function::decode() {
  if (kernel)
    return CUDA_SUCCESS;
  return check(module.code.loaded.getKernel(declaration.name).moveInto(kernel));
}

std::optional<int> Function::findSetting(CUfunction_attribute attribute) const {
  for (const Attributes *values : {&settings, &kernelSettings})
    if (auto found = values->find(attribute); found != values->end())
      return found->second;
  return std::nullopt;
}

int Function::getMaxDynamicSharedBytes() const {
  int64_t rest = Chip::defaultSharedBytes - int64_t(getStaticSharedBytes());
  return findSetting(ATTRIBUTE(MAX_DYNAMIC_SHARED_SIZE_BYTES))
      .value_or(std::max<int64_t>(rest, 0));
}

std::optional<Dim3> Function::getRequiredCluster() const {
  Dim3 size = {
      uint32_t(findSetting(ATTRIBUTE(REQUIRED_CLUSTER_WIDTH)).value_or(0)),
      uint32_t(findSetting(ATTRIBUTE(REQUIRED_CLUSTER_HEIGHT)).value_or(0)),
      uint32_t(findSetting(ATTRIBUTE(REQUIRED_CLUSTER_DEPTH)).value_or(0))};
  return size == Dim3{0, 0, 0} ? declaration.requiredCluster : size;
}

CUresult ptx::runtime::getAttribute(Function &function,
                                    CUfunction_attribute attribute,
                                    int *value) {
  const KernelInfo &kernel = function.declaration;
  switch (attribute) {
  case ATTRIBUTE(MAX_THREADS_PER_BLOCK):
    if (const std::optional<Dim3> &block = kernel.requiredBlock)
      return give(value, (*block)[0] * (*block)[1] * (*block)[2]);
    return give(value, kernel.maxThreads);
  case ATTRIBUTE(SHARED_SIZE_BYTES):
    PTX_TRY(function.decode());
    return give(value, function.getStaticSharedBytes());
  case ATTRIBUTE(LOCAL_SIZE_BYTES):
    PTX_TRY(function.decode());
    return give(value, function.kernel->getInfo().localBytes);
  case ATTRIBUTE(MAX_DYNAMIC_SHARED_SIZE_BYTES):
    PTX_TRY(function.decode());
    return give(value, function.getMaxDynamicSharedBytes());
  case ATTRIBUTE(NUM_REGS):
    // Only ptxas knows the number. 32 is the largest that never limits
    // occupancy.
    return give(value, 32);
  case ATTRIBUTE(PTX_VERSION):
    return give(value, function.module.code.target);
  case ATTRIBUTE(BINARY_VERSION):
    return give(value, Driver::get().getChip().number);
  case ATTRIBUTE(PREFERRED_SHARED_MEMORY_CARVEOUT):
    return give(value, function.findSetting(attribute).value_or(
                           CU_SHAREDMEM_CARVEOUT_DEFAULT));
  case ATTRIBUTE(CLUSTER_SIZE_MUST_BE_SET):
    return give(value, kernel.needsCluster);
  case ATTRIBUTE(REQUIRED_CLUSTER_WIDTH):
  case ATTRIBUTE(REQUIRED_CLUSTER_HEIGHT):
  case ATTRIBUTE(REQUIRED_CLUSTER_DEPTH):
    return give(value,
                function.getRequiredCluster().value_or(
                    Dim3())[attribute - ATTRIBUTE(REQUIRED_CLUSTER_WIDTH)]);
  default:
    PTX_REQUIRE(unsigned(attribute) < ATTRIBUTE(MAX));
    return give(value, function.findSetting(attribute).value_or(0));
  }
}

CUresult ptx::runtime::checkAttribute(Function &function,
                                      CUfunction_attribute attribute,
                                      int value) {
  switch (attribute) {
  case ATTRIBUTE(MAX_DYNAMIC_SHARED_SIZE_BYTES):
    PTX_TRY(function.decode());
    PTX_REQUIRE(value >= 0 &&
                value + function.getStaticSharedBytes() <=
                    Driver::get().getChip().maxSharedBytesPerBlock);
    return CUDA_SUCCESS;
  case ATTRIBUTE(PREFERRED_SHARED_MEMORY_CARVEOUT):
    PTX_REQUIRE(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT &&
                value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED);
    return CUDA_SUCCESS;
  case ATTRIBUTE(REQUIRED_CLUSTER_WIDTH):
  case ATTRIBUTE(REQUIRED_CLUSTER_HEIGHT):
  case ATTRIBUTE(REQUIRED_CLUSTER_DEPTH):
    PTX_REQUIRE(value >= 0);
    return function.declaration.requiredCluster ? CUDA_ERROR_NOT_PERMITTED
                                                : CUDA_SUCCESS;
  case ATTRIBUTE(NON_PORTABLE_CLUSTER_SIZE_ALLOWED):
  case ATTRIBUTE(CLUSTER_SCHEDULING_POLICY_PREFERENCE):
#if CUDA_VERSION >= 13040
  case ATTRIBUTE(SHARED_MEMORY_MODE):
#endif
    PTX_REQUIRE(value >= 0);
    return CUDA_SUCCESS;
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult ptx::runtime::getParameter(const KernelInfo &kernel, size_t index,
                                    size_t *offset, size_t *size) {
  PTX_REQUIRE(index < kernel.parameters.size());
  giveIfWanted(size, kernel.parameters[index].size);
  return give(offset, kernel.parameters[index].offset);
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute,
                            CUfunction handle) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  return getAttribute(*function, attribute, value);
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute,
                            int value) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  PTX_TRY(checkAttribute(*function, attribute, value));
  return give(&function->settings[attribute], value);
}

CUresult cuFuncSetCacheConfig(CUfunction handle, CUfunc_cache config) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  PTX_REQUIRE(isAtMost(config, CU_FUNC_CACHE_PREFER_EQUAL));
  return CUDA_SUCCESS;
}

CUresult cuFuncSetSharedMemConfig(CUfunction handle, CUsharedconfig config) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  PTX_REQUIRE(isAtMost(config, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE));
  return CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction handle) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  return give(module, getHandle(function->module));
}

CUresult cuFuncGetName(const char **name, CUfunction handle) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  return give(name, function->declaration.name.c_str());
}

CUresult cuFuncGetParamInfo(CUfunction handle, size_t index, size_t *offset,
                            size_t *size) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  return getParameter(function->declaration, index, offset, size);
}

extern "C" CUresult cuFuncGetParamCount(CUfunction handle, size_t *count) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  return give(count, function->declaration.parameters.size());
}

CUresult cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction handle) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  return give(state, function->kernel ? CU_FUNCTION_LOADING_STATE_LOADED
                                      : CU_FUNCTION_LOADING_STATE_UNLOADED);
}

CUresult cuFuncLoad(CUfunction handle) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  return function->decode();
}
