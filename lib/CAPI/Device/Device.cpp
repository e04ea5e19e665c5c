//===- Device.cpp - Running kernels from C --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Device.h"

#include "Reports.h"
#include "mlir/CAPI/IR.h"
#include "mlir/IR/Verifier.h"
#include "ptx/Interpreter/Profile.h"
#include "ptx/Interpreter/TensorMap.h"

#include <mutex>

using namespace mlir;
using namespace mlir::ptx::interpreter;

DEFINE_C_API_PTR_METHODS(MlirPTXDevice, Device)
DEFINE_C_API_PTR_METHODS(MlirPTXKernel, LoadedKernel)
DEFINE_C_API_PTR_METHODS(MlirPTXLoadedModule, LoadedModule)

static MlirPTXFault refuse(const Twine &message) {
  return wrapFault(makeError(Fault::Kind::InvalidValue, message));
}

template <typename T, typename Handle>
static MlirPTXFault makeHandle(llvm::Expected<T> made, Handle *handle) {
  if (made)
    *handle = wrap(new T(std::move(*made)));
  return wrapFault(made.takeError());
}

//===----------------------------------------------------------------------===//
// Devices and memory
//===----------------------------------------------------------------------===//

MlirPTXFault mlirPTXDeviceCreate(MlirPTXDeviceOptions given,
                                 MlirPTXDevice *device) {
  DeviceOptions options;
  StringRef name = unwrap(given.chip);
  std::optional<Chip> chip = name.empty() ? options.chip : Chip::lookup(name);
  if (!chip)
    return refuse("there is no chip '" + name + "'");
  options.chip = *chip;
  if (given.addressSize != 0)
    options.addressSize = given.addressSize;
  if (options.addressSize != 32 && options.addressSize != 64)
    return refuse("addresses have 32 or 64 bits");
  if (given.checker.ptr)
    options.checker = *unwrap(given.checker);
  *device = wrap(new Device(options));
  return {};
}

void mlirPTXDeviceDestroy(MlirPTXDevice device) { delete unwrap(device); }

MlirPTXFault mlirPTXDeviceAllocate(MlirPTXDevice device, uint64_t size,
                                   MlirPTXDeviceAddress *address) {
  return wrapFault(unwrap(device)->allocate(size).moveInto(*address));
}

MlirPTXFault mlirPTXDeviceMap(MlirPTXDevice device, void *memory, size_t size,
                              MlirPTXDeviceAddress *address) {
  return wrapFault(unwrap(device)
                       ->map({static_cast<uint8_t *>(memory), size})
                       .moveInto(*address));
}

MlirPTXFault mlirPTXDeviceFree(MlirPTXDevice device,
                               MlirPTXDeviceAddress address) {
  return wrapFault(unwrap(device)->free(address));
}

MlirPTXFault mlirPTXDeviceWrite(MlirPTXDevice device, MlirPTXDeviceAddress to,
                                const void *from, size_t size) {
  return wrapFault(
      unwrap(device)->write(to, {static_cast<const uint8_t *>(from), size}));
}

MlirPTXFault mlirPTXDeviceRead(MlirPTXDevice device, void *to,
                               MlirPTXDeviceAddress from, size_t size) {
  return wrapFault(
      unwrap(device)->read(from, {static_cast<uint8_t *>(to), size}));
}

MlirPTXFault mlirPTXDeviceCopy(MlirPTXDevice device, MlirPTXDeviceAddress to,
                               MlirPTXDeviceAddress from, uint64_t size) {
  return wrapFault(unwrap(device)->copy(to, from, size));
}

MlirPTXFault mlirPTXTensorMapEncodeTiled(const MlirPTXTiledTensor *tensor,
                                         void *encoded) {
  TensorMap map;
  map.dataType = TensorMap::DataType(tensor->dataType);
  map.rank = tensor->rank;
  map.globalAddress = tensor->globalAddress;
  llvm::copy(tensor->globalDim, map.globalDim.begin());
  llvm::copy(tensor->globalStrides, map.globalStrides.begin());
  llvm::copy(tensor->boxDim, map.boxDim.begin());
  llvm::copy(tensor->elementStrides, map.elementStrides.begin());
  map.interleave = TensorMap::Interleave(tensor->interleave);
  map.swizzle = TensorMap::Swizzle(tensor->swizzle);
  map.oobFill = TensorMap::OobFill(tensor->oobFill);
  llvm::Expected<TensorMap::Bytes> bytes = map.encode();
  if (bytes)
    llvm::copy(*bytes, static_cast<uint8_t *>(encoded));
  return wrapFault(bytes.takeError());
}

//===----------------------------------------------------------------------===//
// Modules and launches
//===----------------------------------------------------------------------===//

MlirPTXFault mlirPTXDeviceLoad(MlirPTXDevice device, MlirOperation module,
                               MlirPTXLoadedModule *loaded) {
  if (failed(verify(unwrap(module))))
    return wrapFault(
        makeError(Fault::Kind::Unsupported, "the module is not valid"));
  return makeHandle(unwrap(device)->load(unwrap(module)), loaded);
}

void mlirPTXLoadedModuleDestroy(MlirPTXLoadedModule module) {
  delete unwrap(module);
}

MlirPTXFault mlirPTXLoadedModuleGetVariable(MlirPTXLoadedModule module,
                                            MlirStringRef name,
                                            MlirPTXDeviceAddress *address,
                                            uint64_t *size) {
  llvm::Expected<AllocationInfo> variable =
      unwrap(module)->getVariable(unwrap(name));
  if (variable) {
    *address = variable->address;
    *size = variable->size;
  }
  return wrapFault(variable.takeError());
}

MlirPTXFault mlirPTXLoadedModuleGetKernel(MlirPTXLoadedModule module,
                                          MlirStringRef name,
                                          MlirPTXKernel *kernel) {
  return makeHandle(unwrap(module)->getKernel(unwrap(name)), kernel);
}

void mlirPTXKernelDestroy(MlirPTXKernel kernel) { delete unwrap(kernel); }

static std::optional<Dim3> unwrapSize(MlirPTXDim3 size) {
  if (size.x == 0)
    return std::nullopt;
  return Dim3{size.x, std::max(size.y, 1U), std::max(size.z, 1U)};
}

static LaunchOptions unwrapOptions(const MlirPTXLaunchOptions &given,
                                   const KernelInfo &kernel) {
  LaunchOptions options;
  options.grid = unwrapSize(given.grid).value_or(options.grid);
  options.block = unwrapSize(given.block)
                      .value_or(kernel.requiredBlock.value_or(options.block));
  options.cluster = unwrapSize(given.cluster);
  options.dynamicSharedBytes = given.dynamicSharedBytes;
  options.isCooperative = given.isCooperative;
  options.threads = given.threads;
  if (given.maxSteps != 0)
    options.maxSteps = given.maxSteps;
  return options;
}

MlirPTXFault mlirPTXKernelLaunch(MlirPTXKernel kernel,
                                 const MlirPTXLaunchOptions *given,
                                 intptr_t numArguments,
                                 const MlirPTXKernelArgument *arguments) {
  LaunchOptions options = unwrapOptions(*given, unwrap(kernel)->getInfo());
  // Any host thread may print.
  std::mutex printing;
  if (given->onPrint)
    options.onPrint = [&](StringRef text) {
      std::lock_guard lock(printing);
      given->onPrint(wrap(text), given->userData);
    };
  Profile profile;
  if (given->onLineCounts)
    options.profile = &profile;
  SmallVector<Argument> passed;
  for (intptr_t i = 0; i < numArguments; ++i)
    passed.push_back(Argument::getBytes(
        {static_cast<const uint8_t *>(arguments[i].data), arguments[i].size}));

  llvm::Error error = unwrap(kernel)->launch(options, passed).takeError();
  for (const auto &[line, own] : profile.lines) {
    MlirPTXLineCounts counts = {{wrap(StringRef(line.first)), line.second, 0},
                                own.warpInstructions,
                                own.threadInstructions,
                                own.divergentBranches,
                                own.globalRequests,
                                own.globalSectors,
                                own.sharedRequests,
                                own.bankConflicts};
    given->onLineCounts(&counts, given->userData);
  }
  return wrapFault(std::move(error));
}
