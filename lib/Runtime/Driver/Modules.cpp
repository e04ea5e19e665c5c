//===- Modules.cpp - Loading modules --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Modules.h"
#include "Driver/Image.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdio>
#include <fatbinary_section.h>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

CUresult JitOptions::verify() const {
  PTX_REQUIRE(count == 0 || (names && values));
  for (CUjit_option name : ArrayRef(names, count))
    PTX_REQUIRE(unsigned(name) < CU_JIT_NUM_OPTIONS);
  return CUDA_SUCCESS;
}

CUresult JitOptions::finish(llvm::Error error, CUresult code) const {
  auto find = [&](CUjit_option name) {
    const CUjit_option *found = std::find(names, names + count, name);
    return found == names + count ? nullptr : &values[found - names];
  };
  auto writeLog = [&](CUjit_option bufferName, CUjit_option sizeName,
                      const std::string &text) {
    void **buffer = find(bufferName), **size = find(sizeName);
    // The option's value holds the size itself, and does not point to it.
    auto room = static_cast<unsigned>(size ? toAddress(*size) : 0);
    if (!buffer || !*buffer || room == 0)
      return;
    std::snprintf(static_cast<char *>(*buffer), room, "%s", text.c_str());
    *size = toPointer(std::min<size_t>(text.size(), room - 1));
  };
  bool hasFailed = static_cast<bool>(error);
  std::string message = toString(std::move(error));
  writeLog(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, "");
  writeLog(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
           message);
  if (void **time = find(CU_JIT_WALL_TIME))
    *time = nullptr;
  return hasFailed ? refuse(code, "cannot load a module: " + message)
                   : CUDA_SUCCESS;
}

CUresult ptx::runtime::readBytes(StringRef image, const JitOptions &options,
                                 Source &source) {
  PTX_TRY(options.verify());
  static unsigned count = 0;
  source.name = "<module " + std::to_string(++count) + ">";
  llvm::Expected<ExtractedPTX> found =
      extractPTX(image, Driver::get().getChip().number);
  if (found) {
    source.ptx = std::move(found->text);
    source.lines = std::move(found->lines);
    return CUDA_SUCCESS;
  }
  Fault fault = takeFault(found.takeError());
  if (fault.kind != Fault::Kind::NotFound)
    return options.finish(makeError(fault), CUDA_ERROR_INVALID_IMAGE);
  // A GPU may run this binary, so the program need not expect the error.
  markRunAsFailed();
  return options.finish(makeError(fault), CUDA_ERROR_NO_BINARY_FOR_GPU);
}

/// With `nvcc -rdc`, only the fat binaries from before the link have PTX.
static CUresult readRelocatable(const void *const *parts,
                                const JitOptions &options, Source &source) {
  std::vector<Source> sources;
  for (; *parts; ++parts)
    PTX_TRY(readBytes(measureImage(*parts), options, sources.emplace_back()));
  source.name = sources.front().name + " (linked)";
  llvm::Error error = linkSources(sources).moveInto(source.ptx);
  return error ? options.finish(std::move(error), CUDA_ERROR_INVALID_PTX)
               : CUDA_SUCCESS;
}

CUresult ptx::runtime::readImage(const void *image, const JitOptions &options,
                                 Source &source) {
  PTX_REQUIRE(image);
  // The magic number has no null byte, and a shorter text must not be overrun.
  const int magic = FATBINC_MAGIC;
  if (std::strncmp(static_cast<const char *>(image),
                   reinterpret_cast<const char *>(&magic), sizeof magic) == 0) {
    const auto *wrapper = static_cast<const __fatBinC_Wrapper_t *>(image);
    const auto *parts = static_cast<void **>(wrapper->filename_or_fatbins);
    if (wrapper->version == FATBINC_LINK_VERSION && parts && *parts)
      return readRelocatable(parts, options, source);
    image = wrapper->data;
    PTX_REQUIRE(image);
  }
  return readBytes(measureImage(image), options, source);
}

CUresult ptx::runtime::readFile(const char *path, const JitOptions &options,
                                Source &source) {
  PTX_REQUIRE(path);
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return CUDA_ERROR_FILE_NOT_FOUND;
  PTX_TRY(readBytes((*file)->getBuffer(), options, source));
  source.name = path;
  return CUDA_SUCCESS;
}

CUresult ptx::runtime::loadSource(const Source &source,
                                  const JitOptions &options,
                                  std::optional<ImportedModule> &code) {
  return options.finish(
      importModule(source, Driver::get().device).moveInto(code),
      CUDA_ERROR_INVALID_PTX);
}

Module &Module::create(Context &context, ImportedModule code) {
  Driver &driver = Driver::get();
  Module &module = driver.create<Module>(&context, std::move(code));
  // The module destroys its functions, so no context owns them.
  for (const KernelInfo &kernel : module.code.loaded.getKernels())
    module.functions.push_back(
        &driver.create<Function>(nullptr, module, kernel));
  return module;
}

Module::~Module() {
  for (Function *function : functions)
    Driver::get().destroy(*function);
}

static CUresult loadModule(Call &call, const Source &source,
                           const JitOptions &options, CUmodule *handle) {
  PTX_REQUIRE(handle);
  std::optional<ImportedModule> code;
  PTX_TRY(loadSource(source, options, code));
  return give(handle,
              getHandle(Module::create(*call.context, std::move(*code))));
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            CUjit_option *names, void **values) {
  Call call;
  PTX_TRY(call.needContext());
  JitOptions options = {count, names, values};
  Source source;
  PTX_TRY(readImage(image, options, source));
  return loadModule(call, source, options, module);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
  return cuModuleLoadData(module, image);
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  Call call;
  PTX_TRY(call.needContext());
  Source source;
  PTX_TRY(readFile(path, {}, source));
  return loadModule(call, source, {}, module);
}

CUresult cuModuleUnload(CUmodule handle) {
  Call call;
  Module *module = nullptr;
  PTX_TRY(call.need(handle, module));
  if (module->belongsToLibrary)
    return CUDA_ERROR_NOT_PERMITTED;
  call.driver.destroy(*module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
  return give(mode, CU_MODULE_LAZY_LOADING);
}

CUresult cuModuleGetFunction(CUfunction *result, CUmodule handle,
                             const char *name) {
  Call call;
  Module *module = nullptr;
  PTX_TRY(call.need(handle, module));
  PTX_REQUIRE(name);
  for (Function *function : module->functions)
    if (function->declaration.name == name)
      return give(result, getHandle(*function));
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule handle) {
  Call call;
  Module *module = nullptr;
  PTX_TRY(call.need(handle, module));
  return give(count, module->functions.size());
}

CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned count,
                                    CUmodule handle) {
  Call call;
  Module *module = nullptr;
  PTX_TRY(call.need(handle, module));
  PTX_REQUIRE(functions);
  for (Function *function : ArrayRef(module->functions).take_front(count))
    *functions++ = getHandle(*function);
  return CUDA_SUCCESS;
}

CUresult ptx::runtime::getVariable(const ImportedModule &code, const char *name,
                                   CUdeviceptr *address, size_t *size) {
  PTX_REQUIRE(name && (address || size));
  llvm::Expected<AllocationInfo> variable = code.loaded.getVariable(name);
  PTX_TRY(check(variable.takeError()));
  giveIfWanted(address, variable->address);
  giveIfWanted(size, variable->size);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule handle,
                           const char *name) {
  Call call;
  Module *module = nullptr;
  PTX_TRY(call.need(handle, module));
  return getVariable(module->code, name, address, size);
}
