//===- EntryPoints.cpp - Finding the driver's functions -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"
#include "Driver/Tables.h"
#include "Support/Settings.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

CUresult cuInit(unsigned flags) {
  PTX_REQUIRE(flags == 0);
  const std::string &chip = getSettings().chip;
  if (!chip.empty() && !Chip::lookup(chip))
    return refuse(CUDA_ERROR_NO_DEVICE,
                  "PTX_EXEC_CHIP=" + chip + " is not a chip, such as sm_80");
  Call().driver.isInitialized = true;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
  return give(version, CUDA_VERSION);
}

CUresult cuGetProcAddress(const char *symbol, void **function, int version,
                          cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) {
  PTX_REQUIRE(symbol && function);
  *function = nullptr;
  // Calls for the per-thread stream are the same functions here.
  PTX_REQUIRE(version <= CUDA_VERSION &&
              flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  ArrayRef<CallVersion> calls = getCallVersions();
  const CallVersion *call =
      llvm::partition_point(calls, [&](const CallVersion &candidate) {
        return StringRef(candidate.name) < symbol;
      });
  auto outcome = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  for (; call != calls.end() && StringRef(call->name) == symbol; ++call) {
    if (call->since <= version)
      *function = reinterpret_cast<void *>(call->function);
    outcome = *function ? CU_GET_PROC_ADDRESS_SUCCESS
                        : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  giveIfWanted(status, outcome);
  return CUDA_SUCCESS;
}

/// The message for a program or library, at `path`, that has asked for one of
/// the driver's undocumented tables.
static std::string explainPrivateTable(StringRef path) {
  StringRef name = llvm::sys::path::filename(path);
  if (name.starts_with("libcudart.so.13"))
    return ("the program has loaded NVIDIA's '" + path +
            "'; set LD_PRELOAD to the libcudart.so.13 in the folder of "
            "'ptx-exec --print-library-dir'")
        .str();
  if (name.starts_with("libcudart."))
    return ("'" + name +
            "' is the runtime of another CUDA; build the program with CUDA 13")
        .str();
  for (StringRef library :
       {"libcublas", "libcudnn", "libcufft", "libcufile", "libcupti",
        "libcurand", "libcusolver", "libcusparse", "libcutensor", "libnccl",
        "libnpp", "libnvjpeg", "libnvshmem"})
    if (name.starts_with(library))
      return ("'" + name +
              "' needs a real GPU, as NVIDIA's libraries are not emulated; "
              "use kernels that are built from source, such as CUTLASS's")
          .str();
  return ("'" + name +
          "' holds NVIDIA's static CUDA runtime, which needs a real GPU; link "
          "it with 'nvcc -cudart shared'")
      .str();
}

/// The tables are not documented. Only NVIDIA's own libraries ask for them.
CUresult cuGetExportTable(const void **table, const CUuuid *) {
  giveIfWanted(table, nullptr);
  Dl_info caller;
  bool isKnown = dladdr(__builtin_return_address(0), &caller) != 0;
  StringRef path = isKnown ? caller.dli_fname : "the program";
  // NVIDIA's compilers ask too, but work without a driver.
  for (StringRef compiler : {"libnvrtc", "libnvJitLink", "libnvvm"})
    if (llvm::sys::path::filename(path).starts_with(compiler))
      return CUDA_ERROR_NOT_SUPPORTED;
  // No kernel of that library runs, even if the program ignores the error.
  markRunAsFailed();
  return refuse(CUDA_ERROR_NOT_SUPPORTED, explainPrivateTable(path));
}

// There is no profiler, so these do nothing. Only a full toolkit has the header
// that declares them.
extern "C" CUresult cuProfilerStart() { return Call().needContext(); }
extern "C" CUresult cuProfilerStop() { return Call().needContext(); }
