//===- Libraries.cpp - Modules that serve every context -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Modules.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
struct Kernel;

/// Each context that uses a library gets a module, with variables of its own.
struct Library : Object {
  using Handle = CUlibrary;
  ~Library() override;

  CUresult getModule(Context &context, Module *&module);

  Source source;
  /// The code that was loaded to check the library. The first context to use
  /// the library takes it over.
  std::optional<ImportedModule> spare;
  std::vector<Kernel *> kernels;
  /// By the context's id. A module is gone once its context is reset.
  std::map<uintptr_t, CUmodule> modules;
};

struct Kernel : Object {
  using Handle = CUkernel;
  Kernel(Library &library, size_t index, KernelInfo declaration)
      : library(library), index(index), declaration(std::move(declaration)) {}

  CUresult getFunction(Context &context, Function *&function);

  Library &library;
  size_t index;
  KernelInfo declaration;
  Attributes settings;
};
} // namespace

Library::~Library() {
  Driver &driver = Driver::get();
  for (Kernel *kernel : kernels)
    driver.destroy(*kernel);
  for (auto [context, handle] : modules)
    if (auto *module = driver.find<Module>(handle))
      driver.destroy(*module);
}

CUresult Library::getModule(Context &context, Module *&module) {
  CUmodule &handle = modules[context.id];
  module = Driver::get().find<Module>(handle);
  if (module)
    return CUDA_SUCCESS;
  if (!spare)
    PTX_TRY(loadSource(source, {}, spare));
  module = &Module::create(context, *std::exchange(spare, std::nullopt));
  module->belongsToLibrary = true;
  handle = getHandle(*module);
  for (auto [function, kernel] : llvm::zip(module->functions, kernels))
    function->kernelSettings = kernel->settings;
  return CUDA_SUCCESS;
}

CUresult Kernel::getFunction(Context &context, Function *&function) {
  Module *module = nullptr;
  PTX_TRY(library.getModule(context, module));
  // A command of --rewrite could give another module the second time.
  if (index >= module->functions.size())
    return CUDA_ERROR_NOT_FOUND;
  return give(&function, module->functions[index]);
}

CUresult ptx::runtime::needFunction(Call &call, CUfunction handle,
                                    Function *&function) {
  PTX_TRY(call.needDriver());
  if (auto *kernel = call.driver.find<Kernel>(handle)) {
    if (!call.context)
      PTX_TRY(call.needContext());
    return kernel->getFunction(*call.context, function);
  }
  PTX_TRY(call.driver.find(handle, function));
  if (call.context && call.context != function->module.owner)
    return CUDA_ERROR_INVALID_HANDLE;
  return call.needContext(getHandle(*function->module.owner));
}

//===----------------------------------------------------------------------===//
// Libraries
//===----------------------------------------------------------------------===//

static CUresult loadLibrary(CUlibrary *handle, const JitOptions &options,
                            function_ref<CUresult(Source &)> read) {
  Call call;
  PTX_TRY(call.needDriver());
  PTX_REQUIRE(handle);
  Source source;
  std::optional<ImportedModule> code;
  PTX_TRY(read(source));
  PTX_TRY(loadSource(source, options, code));
  Library &library = call.driver.create<Library>(nullptr);
  for (auto [index, kernel] : llvm::enumerate(code->loaded.getKernels()))
    library.kernels.push_back(
        &call.driver.create<Kernel>(nullptr, library, index, kernel));
  library.source = std::move(source);
  library.spare = std::move(code);
  return give(handle, getHandle(library));
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *image,
                           CUjit_option *names, void **values, unsigned count,
                           CUlibraryOption *, void **, unsigned) {
  JitOptions options = {count, names, values};
  return loadLibrary(library, options, [&](Source &source) {
    return readImage(image, options, source);
  });
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path,
                               CUjit_option *names, void **values,
                               unsigned count, CUlibraryOption *, void **,
                               unsigned) {
  JitOptions options = {count, names, values};
  return loadLibrary(library, options, [&](Source &source) {
    return readFile(path, options, source);
  });
}

CUresult cuLibraryUnload(CUlibrary handle) {
  Call call;
  Library *library = nullptr;
  PTX_TRY(call.need(handle, library));
  call.driver.destroy(*library);
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel *result, CUlibrary handle,
                            const char *name) {
  Call call;
  Library *library = nullptr;
  PTX_TRY(call.need(handle, library));
  PTX_REQUIRE(name);
  for (Kernel *kernel : library->kernels)
    if (kernel->declaration.name == name)
      return give(result, getHandle(*kernel));
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary handle) {
  Call call;
  Library *library = nullptr;
  PTX_TRY(call.need(handle, library));
  return give(count, library->kernels.size());
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count,
                                   CUlibrary handle) {
  Call call;
  Library *library = nullptr;
  PTX_TRY(call.need(handle, library));
  PTX_REQUIRE(kernels);
  for (Kernel *kernel : ArrayRef(library->kernels).take_front(count))
    *kernels++ = getHandle(*kernel);
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetModule(CUmodule *result, CUlibrary handle) {
  Call call;
  Library *library = nullptr;
  Module *module = nullptr;
  PTX_TRY(call.need(handle, library));
  PTX_TRY(call.needContext());
  PTX_TRY(library->getModule(*call.context, module));
  return give(result, getHandle(*module));
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *size,
                            CUlibrary library, const char *name) {
  CUmodule module = nullptr;
  PTX_TRY(cuLibraryGetModule(&module, library));
  return cuModuleGetGlobal(address, size, module, name);
}

/// The context for a call that needs none: the current or the primary one.
static Context &chooseContext(Call &call) {
  return call.findContext() == CUDA_SUCCESS ? *call.context
                                            : *call.driver.primaryContext;
}

CUresult cuLibraryGetManaged(CUdeviceptr *address, size_t *size,
                             CUlibrary handle, const char *name) {
  Call call;
  Library *library = nullptr;
  Module *module = nullptr;
  PTX_TRY(call.need(handle, library));
  PTX_REQUIRE(address || size);
  PTX_TRY(library->getModule(chooseContext(call), module));
  CUdeviceptr found = 0;
  PTX_TRY(getVariable(module->code, name, &found, size));
  std::optional<AllocationInfo> range =
      call.driver.device.findAllocation(found);
  if (!range || range->origin != AllocationInfo::Origin::Unified)
    return CUDA_ERROR_NOT_FOUND;
  giveIfWanted(address, found);
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

CUresult cuKernelGetFunction(CUfunction *result, CUkernel handle) {
  Call call;
  Kernel *kernel = nullptr;
  Function *function = nullptr;
  PTX_TRY(call.need(handle, kernel));
  PTX_TRY(call.needContext());
  PTX_TRY(kernel->getFunction(*call.context, function));
  return give(result, getHandle(*function));
}

CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel handle) {
  Call call;
  Kernel *kernel = nullptr;
  PTX_TRY(call.need(handle, kernel));
  return give(library, getHandle(kernel->library));
}

CUresult cuKernelGetName(const char **name, CUkernel handle) {
  Call call;
  Kernel *kernel = nullptr;
  PTX_TRY(call.need(handle, kernel));
  return give(name, kernel->declaration.name.c_str());
}

CUresult cuKernelGetParamInfo(CUkernel handle, size_t index, size_t *offset,
                              size_t *size) {
  Call call;
  Kernel *kernel = nullptr;
  PTX_TRY(call.need(handle, kernel));
  return getParameter(kernel->declaration, index, offset, size);
}

extern "C" CUresult cuKernelGetParamCount(CUkernel handle, size_t *count) {
  Call call;
  Kernel *kernel = nullptr;
  PTX_TRY(call.need(handle, kernel));
  return give(count, kernel->declaration.parameters.size());
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute,
                              CUkernel handle, CUdevice device) {
  Call call;
  Kernel *kernel = nullptr;
  Function *function = nullptr;
  PTX_TRY(call.needDevice(device));
  PTX_TRY(call.need(handle, kernel));
  PTX_TRY(kernel->getFunction(chooseContext(call), function));
  return getAttribute(*function, attribute, value);
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value,
                              CUkernel handle, CUdevice device) {
  Call call;
  Kernel *kernel = nullptr;
  Function *function = nullptr;
  PTX_TRY(call.needDevice(device));
  PTX_TRY(call.need(handle, kernel));
  PTX_TRY(kernel->getFunction(chooseContext(call), function));
  PTX_TRY(checkAttribute(*function, attribute, value));
  kernel->settings[attribute] = value;
  for (auto [context, moduleHandle] : kernel->library.modules)
    if (auto *module = call.driver.find<Module>(moduleHandle);
        module && kernel->index < module->functions.size())
      module->functions[kernel->index]->kernelSettings = kernel->settings;
  return CUDA_SUCCESS;
}

CUresult cuKernelSetCacheConfig(CUkernel handle, CUfunc_cache config,
                                CUdevice device) {
  Call call;
  Kernel *kernel = nullptr;
  PTX_TRY(call.needDevice(device));
  PTX_REQUIRE(isAtMost(config, CU_FUNC_CACHE_PREFER_EQUAL));
  return call.need(handle, kernel);
}
