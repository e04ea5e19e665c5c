//===- ModuleLayout.h - What the kernels of a module share ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_LOAD_MODULELAYOUT_H
#define PTX_LIB_INTERPRETER_LOAD_MODULELAYOUT_H

#include "DeviceState.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::ptx::interpreter {

/// Takes `size` bytes from a segment of which `used` are taken, and gives their
/// address. The sum saturates, for the caller to check.
Word reserve(Word &used, Word size, Word alignment, Word start = segmentStart);

/// A fault of the kind Unsupported, at a place in a module.
Fault makeRefusal(Location location, const Twine &message);

/// The one `ptx.module` that `root` is or holds.
llvm::Expected<ptx::ModuleOp> findModule(Operation *root);
KernelInfo describeKernel(KernelOp kernel);
/// Whether `name` is the symbol itself, or the demangled symbol with or without
/// its parameters.
bool isNamed(StringRef symbol, StringRef name);

/// Gives the module's `.global` and `.const` variables and its functions their
/// addresses on a device.
class ModuleLayout {
public:
  /// A variable that cannot be placed stops only the kernels that use it.
  struct Variable {
    StringRef name;
    StateSpace space;
    Word address = 0, size = 0;
    std::string refusal = {};
  };

  /// `module` is in register form. The caller holds the device's mutex.
  ModuleLayout(ptx::ModuleOp module, DeviceState &device);

  /// The function or variable with this name, past any alias.
  Operation *lookup(StringAttr name) const;
  /// `name` may be empty if there is one kernel.
  llvm::Expected<KernelOp> findKernel(StringRef name) const;
  /// Where the host finds a variable, even a constant one.
  Word getGlobalAddress(const Variable &variable) const;

  ptx::ModuleOp module;
  /// The size of the addresses that its kernels use.
  unsigned addressSize;
  llvm::MapVector<Operation *, Variable> variables;
  DenseMap<Operation *, Word> functionAddresses;
  /// The functions that an indirect call may reach.
  llvm::SetVector<Operation *> escapedFunctions;
  /// What `.file` says.
  DenseMap<int64_t, StringRef> files;

  /// All that it has allocated, for the owner to release.
  std::vector<AllocationRef> allocations;
  Word constantBank = 0;
  /// What the variables start as, by global address. The rest is zero.
  std::vector<std::pair<Word, std::vector<uint8_t>>> initialBytes;

private:
  void place(Operation *op, const Storage &storage, GlobalMemory &memory);
  void initialize(Operation *op, Variable &variable);
  void flatten(Operation *op, VariableType type, Attribute value,
               std::vector<uint8_t> &bytes);
  Word getInitialBits(Operation *op, ISA::DataType type, Attribute value);

  SymbolTable symbols;
  DenseMap<StringAttr, StringAttr> aliases;
  Word constantBytes = 0;
};

/// Gives the variables their first values.
void writeInitialBytes(
    GlobalMemory &memory,
    ArrayRef<std::pair<Word, std::vector<uint8_t>>> initialBytes);

/// Decodes a kernel and all that it can reach.
llvm::Expected<Program> decodeKernel(const ModuleLayout &layout,
                                     KernelOp kernel);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_LOAD_MODULELAYOUT_H
