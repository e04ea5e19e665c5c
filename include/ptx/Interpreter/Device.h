//===- Device.h - A GPU on the CPU ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_DEVICE_H
#define PTX_INTERPRETER_DEVICE_H

#include "ptx/ISA/Modifier.h"
#include "ptx/Interpreter/Chip.h"
#include "ptx/Interpreter/Fault.h"

#include <memory>

namespace mlir {
class Operation;
} // namespace mlir

namespace mlir::ptx::interpreter {

struct DeviceState;
struct Image;
struct ModuleState;
struct Program;
struct Sampler;

struct DeviceOptions {
  Chip chip = Chip::getDefault();
  /// A device with 32 also loads modules without `.address_size 64`, but its
  /// allocations lie closer together.
  unsigned addressSize = 64;
  /// How much `allocate` hands out at one time. The host provides only the
  /// pages that are touched.
  uint64_t memoryBytes = uint64_t(16) << 30;
  /// Gets the hazards of all launches; see Check.h.
  std::shared_ptr<Checker> checker = nullptr;
};

/// A range of global memory that kernels can reach.
struct AllocationInfo {
  enum class Origin : uint8_t {
    Allocated,
    /// From `allocateUnified`, or a managed variable.
    Unified,
    Mapped,
    Variable,
    /// From a kernel's `malloc`.
    Heap
  };

  DeviceAddress address = 0;
  uint64_t size = 0;
  Origin origin = Origin::Allocated;
};

struct KernelParameter {
  std::string name;
  /// As in ".u64 out" or ".b8 pair[16]".
  std::string declaration;
  ISA::DataType type;
  bool isScalar;
  /// Its place in the bytes of all parameters.
  uint64_t offset, size;
};

/// What a kernel takes and needs.
struct KernelInfo {
  /// As in "saxpy(.u32 n, .f32 a, .u64 x, .u64 y)".
  std::string getSignature() const;
  uint64_t getParameterBytes() const {
    return parameters.empty()
               ? 0
               : parameters.back().offset + parameters.back().size;
  }

  std::string name;
  std::vector<KernelParameter> parameters;
  /// From `.reqntid` and `.reqnctapercluster`.
  std::optional<Dim3> requiredBlock, requiredCluster;
  /// From `.maxntid` and `.maxclusterrank`.
  uint64_t maxThreads = Chip::maxThreadsPerBlock;
  std::optional<uint64_t> maxClusterSize;
  /// From `.explicitcluster` and `.blocksareclusters`.
  bool needsCluster = false, gridCountsClusters = false;
  /// These two are 0 in `LoadedModule::getKernels`, which decodes no kernel.
  uint64_t staticSharedBytes = 0, localBytes = 0;
};

/// A kernel of a loaded module, which it keeps loaded.
class LoadedKernel {
public:
  const KernelInfo &getInfo() const;

  /// Runs the whole grid, and says how much work that was. Buffers among the
  /// arguments are mapped until it ends. After a fault, memory holds what was
  /// written before it, and the device can still be used.
  llvm::Expected<Progress> launch(const LaunchOptions &options,
                                  ArrayRef<Argument> arguments) const;
  /// The same with the parameters laid out as `getInfo` says.
  llvm::Expected<Progress> launchPacked(const LaunchOptions &options,
                                        ArrayRef<uint8_t> parameters) const;

private:
  friend class LoadedModule;
  LoadedKernel(std::shared_ptr<ModuleState> module, const Program &program)
      : module(std::move(module)), program(&program) {}

  std::shared_ptr<ModuleState> module;
  const Program *program;
};

/// A module on a device. Its variables last until its last handle is gone.
class LoadedModule {
public:
  /// The kernels that it defines, in order, whether or not they can run.
  ArrayRef<KernelInfo> getKernels() const;
  /// Decodes the kernel when it is first asked for, and fails if it can reach
  /// something that the device does not run. `name` is its symbol, its
  /// demangled name with or without parameters, or empty for the only one.
  llvm::Expected<LoadedKernel> getKernel(StringRef name = {}) const;
  /// A `.global` or `.const` variable, by its symbol or demangled name.
  llvm::Expected<AllocationInfo> getVariable(StringRef name) const;

private:
  friend class Device;
  explicit LoadedModule(std::shared_ptr<ModuleState> state)
      : state(std::move(state)) {}

  std::shared_ptr<ModuleState> state;
};

/// Memory and modules that last from one launch to the next.
///
/// This is a handle: copies name the same device, and its modules keep it
/// alive. Calls from several threads take turns, and each has ended when it
/// returns. The callbacks of a launch must not call the device.
class Device {
public:
  explicit Device(const DeviceOptions &options = {});

  const DeviceOptions &getOptions() const;
  /// How much of `DeviceOptions::memoryBytes` is not allocated.
  uint64_t getFreeBytes() const;

  /// Zeroed memory, far from all other. No address is handed out twice.
  llvm::Expected<DeviceAddress> allocate(uint64_t size);
  /// Zeroed memory that the host reaches at the same address.
  llvm::Expected<DeviceAddress> allocateUnified(uint64_t size);
  /// Lets kernels work on `memory` in place until it is freed. Gives the
  /// device's address of its first byte.
  llvm::Expected<DeviceAddress> map(MutableArrayRef<uint8_t> memory);
  /// The same at the host's own address. Fails if a part is mapped already.
  llvm::Error mapUnified(MutableArrayRef<uint8_t> memory);
  /// Ends an allocation or a mapping, given its start.
  llvm::Error free(DeviceAddress address);
  /// The live allocation that holds the address.
  std::optional<AllocationInfo> findAllocation(DeviceAddress address) const;

  /// Each range must lie within one allocation. Those of `copy` may overlap.
  llvm::Error write(DeviceAddress to, ArrayRef<uint8_t> bytes);
  llvm::Error read(DeviceAddress from, MutableArrayRef<uint8_t> bytes) const;
  llvm::Error copy(DeviceAddress to, DeviceAddress from, uint64_t size);
  /// Writes `pattern` `count` times.
  llvm::Error fill(DeviceAddress to, ArrayRef<uint8_t> pattern, uint64_t count);

  /// Each gives the handle that a kernel takes as a `.u64`; see Texture.h. The
  /// object does not own its memory. No handle is 0, or is handed out twice.
  llvm::Expected<uint64_t> createTexture(const Image &image,
                                         const Sampler &sampler);
  llvm::Expected<uint64_t> createSurface(const Image &image);
  llvm::Error destroyTexture(uint64_t handle);
  llvm::Error destroySurface(uint64_t handle);

  /// `module` is a verified `ptx.module` in either form, or an op that holds
  /// just one. The device keeps a copy, so the context must outlive the result.
  llvm::Expected<LoadedModule> load(Operation *module);

private:
  std::shared_ptr<DeviceState> state;
};

/// The options that suit a module: its target's chip, and its address size.
llvm::Expected<DeviceOptions> getDeviceOptionsFor(Operation *module);

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_DEVICE_H
