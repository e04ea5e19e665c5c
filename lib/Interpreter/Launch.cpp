//===- Launch.cpp - Checks a launch and runs its grid ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"

namespace mlir::ptx::interpreter {

Argument Argument::getScalar(Kind kind, uint64_t bits, unsigned size) {
  Argument argument;
  argument.kind = kind;
  argument.value.resize(std::min(size, 8U));
  writeBytes(argument.value.data(), argument.value.size(), bits);
  return argument;
}

Argument Argument::getBytes(ArrayRef<uint8_t> bytes) {
  Argument argument;
  argument.value.assign(bytes.begin(), bytes.end());
  return argument;
}

Argument Argument::getBuffer(MutableArrayRef<uint8_t> memory) {
  Argument argument;
  argument.kind = Kind::Buffer;
  argument.buffer = memory;
  return argument;
}

std::string Program::getSignature() const {
  auto declarations = llvm::map_range(
      parameters, [](const KernelParameter &p) { return p.declaration; });
  std::string text = functions.front().name + "(";
  llvm::raw_string_ostream os(text);
  llvm::interleaveComma(declarations, os);
  return text + ")";
}

/// A problem with the launch as a whole, which is reported at the kernel.
static Fault refuse(const Twine &message) { return {0, message.str()}; }

static uint64_t getVolume(const Dim3 &size) {
  return llvm::SaturatingMultiply(uint64_t(size[0]) * size[1],
                                  uint64_t(size[2]));
}

static bool isWithin(const Dim3 &index, const Dim3 &size) {
  return std::equal(index.begin(), index.end(), size.begin(), std::less<>());
}

static std::optional<Fault> checkShape(const Program &program,
                                       const LaunchOptions &options) {
  std::string grid = formatDim3(options.grid);
  std::string block = formatDim3(options.block);
  if (getVolume(options.grid) == 0 ||
      !isWithin(options.grid, {1U << 31, 1U << 16, 1U << 16}))
    return refuse("a grid has from (1,1,1) to (2147483647,65535,65535) blocks; "
                  "found " +
                  grid);
  if (uint64_t threads = getVolume(options.block);
      threads == 0 || threads > program.maxThreads)
    return refuse("a block of this kernel has from 1 to " +
                  Twine(program.maxThreads) + " threads; found " + block);
  if (program.requiredBlock && *program.requiredBlock != options.block)
    return refuse("'.reqntid' asks for a block of " +
                  formatDim3(*program.requiredBlock) + "; found " + block);
  if (options.dynamicSharedBytes > maxSegmentBytes - program.staticSharedBytes)
    return refuse("a block has at most " + Twine(maxSegmentBytes) +
                  " bytes of shared memory");
  if (options.onTrace && !(isWithin(options.tracedBlock, options.grid) &&
                           isWithin(options.tracedThread, options.block)))
    return refuse("the launch has no thread " +
                  formatDim3(options.tracedThread) + " in block " +
                  formatDim3(options.tracedBlock) + " to trace");
  return std::nullopt;
}

/// What the argument is, if it does not fit the parameter.
static std::optional<std::string> findMisfit(const Program &program,
                                             const KernelParameter &parameter,
                                             const Argument &argument) {
  bool wantsFloat = ISA::getKind(parameter.type) == ISA::TypeKind::Float;
  if (argument.kind == Argument::Kind::Buffer) {
    // Old modules have 64-bit pointers without saying so.
    if (!wantsFloat && parameter.size * 8 >= program.addressSize &&
        parameter.size <= 8)
      return std::nullopt;
    return "a buffer";
  }
  bool fits = argument.value.size() == parameter.size;
  std::string bits = std::to_string(argument.value.size() * 8);
  if (argument.kind == Argument::Kind::Integer && (!fits || wantsFloat))
    return "an integer of " + bits + " bits";
  if (argument.kind == Argument::Kind::Float &&
      (!fits || (parameter.isScalar && ISA::isInteger(parameter.type))))
    return "a floating-point number of " + bits + " bits";
  if (!fits)
    return std::to_string(argument.value.size()) + " bytes";
  return std::nullopt;
}

static std::optional<Fault> passArguments(Machine &machine,
                                          ArrayRef<Argument> arguments) {
  const Program &program = machine.program;
  if (arguments.size() != program.parameters.size())
    return refuse("expected " + Twine(program.parameters.size()) +
                  " arguments, found " + Twine(arguments.size()) +
                  "; the kernel is " + program.getSignature());
  for (auto [index, parameter, argument] :
       llvm::enumerate(program.parameters, arguments)) {
    if (auto misfit = findMisfit(program, parameter, argument))
      return refuse("argument " + Twine(index + 1) + " is " + *misfit +
                    ", which does not fit '" + parameter.declaration +
                    "'; the kernel is " + program.getSignature());
    machine.parameters.resize(parameter.offset + parameter.size);
    uint8_t *bytes = machine.parameters.data() + parameter.offset;
    if (argument.kind != Argument::Kind::Buffer)
      llvm::copy(argument.value, bytes);
    else if (const auto *allocation = machine.global.map(argument.buffer))
      writeBytes(bytes, parameter.size, allocation->address);
    else
      return refuse("the buffers do not fit in the module's address size");
  }
  return std::nullopt;
}

static std::optional<Fault> allocateVariables(Machine &machine) {
  for (const GlobalVariable &variable : machine.program.globals) {
    const auto *allocation = machine.global.allocate(
        variable.size, GlobalMemory::Origin::Variable, variable.address);
    if (!allocation)
      return refuse("there is no room for a global variable of " +
                    Twine(variable.size) + " bytes");
    llvm::copy(variable.initialBytes, allocation->bytes.begin());
  }
  return std::nullopt;
}

std::optional<Fault> runProgram(const Program &program,
                                const LaunchOptions &options,
                                ArrayRef<Argument> arguments,
                                Progress &progress) {
  Machine machine(program, options);
  if (auto fault = allocateVariables(machine))
    return fault;
  if (auto fault = passArguments(machine, arguments))
    return fault;
  if (auto fault = checkShape(program, options))
    return fault;
  for (uint64_t i = 0; i * ISA::warpSize < getVolume(options.block); ++i)
    machine.warps.emplace_back(machine, i);

  semantics::DefaultFloatEnvironment environment;
  const Dim3 &grid = options.grid;
  machine.progress.totalBlocks = getVolume(grid);
  for (uint64_t &done = machine.progress.finishedBlocks;
       done < machine.progress.totalBlocks && !machine.fault; ++done) {
    machine.blockIndex = {uint32_t(done % grid[0]),
                          uint32_t(done / grid[0] % grid[1]),
                          uint32_t(done / grid[0] / grid[1])};
    machine.runBlock();
  }
  progress = machine.progress;
  return machine.fault;
}

} // namespace mlir::ptx::interpreter
