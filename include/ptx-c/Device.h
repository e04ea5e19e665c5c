//===- Device.h - Running kernels from C ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is in `MLIRPTX::CAPIDevice`. A function that can fail gives a fault,
// which is null on success. The caller destroys each fault and each handle, in
// any order: a handle keeps alive what it needs. What a callback receives is
// valid until it returns.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_DEVICE_H
#define PTX_C_DEVICE_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DEFINE_C_API_STRUCT(name)                                              \
  typedef struct name {                                                        \
    void *ptr;                                                                 \
  } name

DEFINE_C_API_STRUCT(MlirPTXChecker);
DEFINE_C_API_STRUCT(MlirPTXDevice);
DEFINE_C_API_STRUCT(MlirPTXFault);
DEFINE_C_API_STRUCT(MlirPTXKernel);
DEFINE_C_API_STRUCT(MlirPTXLoadedModule);

#undef DEFINE_C_API_STRUCT

typedef uint64_t MlirPTXDeviceAddress;

typedef struct MlirPTXDim3 {
  uint32_t x, y, z;
} MlirPTXDim3;

//===----------------------------------------------------------------------===//
// Faults
//===----------------------------------------------------------------------===//

typedef enum MlirPTXFaultKind {
  // The call is refused, and nothing has run.
  MlirPTXFaultInvalidValue,
  MlirPTXFaultOutOfMemory,
  MlirPTXFaultNotFound,
  MlirPTXFaultUnsupported,
  MlirPTXFaultInvalidLaunch,
  MlirPTXFaultInvalidClusterSize,
  MlirPTXFaultCooperativeLaunchTooLarge,
  // A kernel has stopped.
  MlirPTXFaultIllegalAddress,
  MlirPTXFaultMisalignedAddress,
  MlirPTXFaultIllegalInstruction,
  MlirPTXFaultStackOverflow,
  MlirPTXFaultTrap,
  MlirPTXFaultAssertion,
  MlirPTXFaultDeadlock,
  MlirPTXFaultStepLimit,
  MlirPTXFaultCancelled
} MlirPTXFaultKind;

typedef struct MlirPTXSourceLine {
  MlirStringRef file;
  unsigned line, column;
} MlirPTXSourceLine;

/// An instruction that a thread runs, or a call that it is inside.
typedef struct MlirPTXStackFrame {
  MlirStringRef function, instruction;
  /// Where it is in the PTX or MLIR file.
  MlirPTXSourceLine place;
  /// What `.loc` says of it, followed by each place where that was inlined.
  intptr_t numSourceLines;
  const MlirPTXSourceLine *sourceLines;
} MlirPTXStackFrame;

/// What happened, and where.
typedef struct MlirPTXEvent {
  MlirStringRef message;
  /// Whether one thread caused it. If so, `block` and `thread` name that.
  bool hasThread;
  MlirPTXDim3 block, thread;
  /// The instruction first, and then the calls that led to it.
  intptr_t numFrames;
  const MlirPTXStackFrame *frames;
} MlirPTXEvent;

static inline bool mlirPTXFaultIsNull(MlirPTXFault fault) { return !fault.ptr; }
MLIR_CAPI_EXPORTED MlirPTXFaultKind mlirPTXFaultGetKind(MlirPTXFault fault);
/// What it points to lasts as long as the fault.
MLIR_CAPI_EXPORTED MlirPTXEvent mlirPTXFaultGetEvent(MlirPTXFault fault);
/// Prints the message, the stack and the notes.
MLIR_CAPI_EXPORTED void mlirPTXFaultPrint(MlirPTXFault fault,
                                          MlirStringCallback callback,
                                          void *userData);
MLIR_CAPI_EXPORTED void mlirPTXFaultDestroy(MlirPTXFault fault);

//===----------------------------------------------------------------------===//
// The checker
//===----------------------------------------------------------------------===//

typedef struct MlirPTXFinding {
  /// Such as "race".
  MlirStringRef kind;
  bool isError;
  /// `variable`, `location` and `advice` may be empty.
  MlirStringRef message, variable, location, advice;
  /// The access that revealed the hazard comes first.
  intptr_t numAccesses;
  const MlirPTXEvent *accesses;
  /// The whole finding as a report of several lines.
  MlirStringRef report;
} MlirPTXFinding;

typedef void (*MlirPTXFindingCallback)(const MlirPTXFinding *finding,
                                       void *userData);

/// `kinds` is a list such as "race,overrun", or empty for all. `suppressions`
/// is the text of a file of them.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXCheckerCreate(MlirStringRef kinds,
                                                     MlirStringRef suppressions,
                                                     MlirPTXChecker *checker);
MLIR_CAPI_EXPORTED void
mlirPTXCheckerForEachFinding(MlirPTXChecker checker,
                             MlirPTXFindingCallback callback, void *userData);
MLIR_CAPI_EXPORTED void mlirPTXCheckerDestroy(MlirPTXChecker checker);

//===----------------------------------------------------------------------===//
// Devices and memory
//===----------------------------------------------------------------------===//

/// Each field that is zero has its default.
typedef struct MlirPTXDeviceOptions {
  /// Such as "sm_80"; "sm_90" by default.
  MlirStringRef chip;
  /// 32, or 64 by default.
  unsigned addressSize;
  /// Gets the hazards of all launches.
  MlirPTXChecker checker;
} MlirPTXDeviceOptions;

MLIR_CAPI_EXPORTED MlirPTXFault
mlirPTXDeviceCreate(MlirPTXDeviceOptions options, MlirPTXDevice *device);
MLIR_CAPI_EXPORTED void mlirPTXDeviceDestroy(MlirPTXDevice device);

/// Zeroed memory, far from all other.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXDeviceAllocate(
    MlirPTXDevice device, uint64_t size, MlirPTXDeviceAddress *address);
/// Lets kernels work on the host's memory in place until it is freed.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXDeviceMap(MlirPTXDevice device,
                                                 void *memory, size_t size,
                                                 MlirPTXDeviceAddress *address);
/// Ends an allocation or a mapping.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXDeviceFree(MlirPTXDevice device,
                                                  MlirPTXDeviceAddress address);

/// Each range of the device must lie within one allocation.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXDeviceWrite(MlirPTXDevice device,
                                                   MlirPTXDeviceAddress to,
                                                   const void *from,
                                                   size_t size);
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXDeviceRead(MlirPTXDevice device,
                                                  void *to,
                                                  MlirPTXDeviceAddress from,
                                                  size_t size);
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXDeviceCopy(MlirPTXDevice device,
                                                  MlirPTXDeviceAddress to,
                                                  MlirPTXDeviceAddress from,
                                                  uint64_t size);

/// The arguments of `cuTensorMapEncodeTiled`, with the numbers of its
/// enumerations. Arrays start with the innermost dimension.
typedef struct MlirPTXTiledTensor {
  uint32_t dataType, rank;
  MlirPTXDeviceAddress globalAddress;
  uint64_t globalDim[5], globalStrides[4];
  uint32_t boxDim[5], elementStrides[5];
  uint32_t interleave, swizzle, oobFill;
} MlirPTXTiledTensor;

/// Writes the 128 bytes of a tensor map.
MLIR_CAPI_EXPORTED MlirPTXFault
mlirPTXTensorMapEncodeTiled(const MlirPTXTiledTensor *tensor, void *map);

//===----------------------------------------------------------------------===//
// Modules and launches
//===----------------------------------------------------------------------===//

/// Verifies a `ptx.module`, or an op that holds just one, and loads a copy. The
/// op's context must outlive the loaded module and its kernels.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXDeviceLoad(MlirPTXDevice device,
                                                  MlirOperation module,
                                                  MlirPTXLoadedModule *loaded);
MLIR_CAPI_EXPORTED void mlirPTXLoadedModuleDestroy(MlirPTXLoadedModule module);

/// A `.global` or `.const` variable, by its symbol or demangled name.
MLIR_CAPI_EXPORTED MlirPTXFault
mlirPTXLoadedModuleGetVariable(MlirPTXLoadedModule module, MlirStringRef name,
                               MlirPTXDeviceAddress *address, uint64_t *size);
/// By its symbol or demangled name; an empty name stands for the only one.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXLoadedModuleGetKernel(
    MlirPTXLoadedModule module, MlirStringRef name, MlirPTXKernel *kernel);
MLIR_CAPI_EXPORTED void mlirPTXKernelDestroy(MlirPTXKernel kernel);

/// The bytes of one parameter, whose size they must have.
typedef struct MlirPTXKernelArgument {
  const void *data;
  size_t size;
} MlirPTXKernelArgument;

/// The counts of `--profile` for one line.
typedef struct MlirPTXLineCounts {
  MlirPTXSourceLine line;
  uint64_t warpInstructions, threadInstructions, divergentBranches;
  uint64_t globalRequests, globalSectors, sharedRequests, bankConflicts;
} MlirPTXLineCounts;

/// A field that is zero has its default, and so has a size whose `x` is zero.
/// In any other size, a `y` or `z` of zero counts as 1.
typedef struct MlirPTXLaunchOptions {
  /// By default, what the kernel's directives ask for, or else 1.
  MlirPTXDim3 grid, block, cluster;
  uint64_t dynamicSharedBytes;
  bool isCooperative;
  /// Host threads; by default all cores, unless results depend on block order.
  unsigned threads;
  /// How many instructions the warps of one block may issue.
  uint64_t maxSteps;
  /// Gets what the kernel prints. It must not call the device.
  MlirStringCallback onPrint;
  /// Gets the counts of each line when the launch has ended.
  void (*onLineCounts)(const MlirPTXLineCounts *counts, void *userData);
  void *userData;
} MlirPTXLaunchOptions;

/// Runs the whole grid. After a fault, the device can still be used.
MLIR_CAPI_EXPORTED MlirPTXFault mlirPTXKernelLaunch(
    MlirPTXKernel kernel, const MlirPTXLaunchOptions *options,
    intptr_t numArguments, const MlirPTXKernelArgument *arguments);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_DEVICE_H
