//===- Modules.h - Modules, libraries and their functions -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_MODULES_H
#define PTX_LIB_RUNTIME_DRIVER_MODULES_H

#include "Driver/Driver.h"
#include "Driver/Import.h"

namespace mlir::ptx::runtime {

struct Module;

/// The attributes that a program has set.
using Attributes = std::map<CUfunction_attribute, int>;

/// A kernel of a module in one context.
struct Function : Object {
  using Handle = CUfunction;
  Function(Module &module, const interpreter::KernelInfo &declaration)
      : module(module), declaration(declaration) {}

  /// Sets `kernel`. This is put off, as few of a module's kernels may be used.
  CUresult decode();
  /// The value that the program has set for this function, or else for the
  /// library's kernel from which it comes.
  std::optional<int> findSetting(CUfunction_attribute attribute) const;
  /// These two may be called only after `decode`.
  int getMaxDynamicSharedBytes() const;
  uint64_t getStaticSharedBytes() const {
    return kernel->getInfo().staticSharedBytes;
  }
  /// The cluster size that the attributes or else the code ask for, if any.
  std::optional<interpreter::Dim3> getRequiredCluster() const;

  Module &module;
  const interpreter::KernelInfo &declaration;
  std::optional<interpreter::LoadedKernel> kernel;
  /// Set through this function, and through the library's kernel.
  Attributes settings, kernelSettings;
};

struct Module : Object {
  using Handle = CUmodule;
  explicit Module(ImportedModule code) : code(std::move(code)) {}
  ~Module() override;
  static Module &create(Context &context, ImportedModule code);

  ImportedModule code;
  /// In the order of the text.
  std::vector<Function *> functions;
  bool belongsToLibrary = false;
};

/// The options of the JIT compiler. Only its logs mean something here.
struct JitOptions {
  /// Fills the logs in, and reports the error if it is one.
  CUresult finish(llvm::Error error, CUresult code) const;
  CUresult verify() const;

  unsigned count = 0;
  CUjit_option *names = nullptr;
  void **values = nullptr;
};

/// Each finds the PTX for the device: in an image of a known size, in an image
/// or nvcc's wrapper of one at an address, and in a file.
CUresult readBytes(StringRef image, const JitOptions &options, Source &source);
CUresult readImage(const void *image, const JitOptions &options,
                   Source &source);
CUresult readFile(const char *path, const JitOptions &options, Source &source);
CUresult loadSource(const Source &source, const JitOptions &options,
                    std::optional<ImportedModule> &code);

/// Finds a function. A library's kernel stands for its function in the call's
/// context, or else in the current one.
CUresult needFunction(Call &call, CUfunction handle, Function *&function);

CUresult getAttribute(Function &function, CUfunction_attribute attribute,
                      int *value);
/// Whether `cuFuncSetAttribute` takes the value.
CUresult checkAttribute(Function &function, CUfunction_attribute attribute,
                        int value);
CUresult getParameter(const interpreter::KernelInfo &kernel, size_t index,
                      size_t *offset, size_t *size);
CUresult getVariable(const ImportedModule &code, const char *name,
                     CUdeviceptr *address, size_t *size);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_MODULES_H
