//===- Arguments.cpp - Passes arguments to a kernel -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeviceState.h"
#include "Program.h"
#include "ptx/Interpreter/Kernel.h"
#include "llvm/ADT/Twine.h"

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

Argument Argument::getView(MutableArrayRef<uint8_t> memory,
                           ArrayRef<uint8_t> whole) {
  Argument argument = getBuffer(memory);
  argument.whole = whole;
  return argument;
}

Argument Argument::getAddress(DeviceAddress address) {
  return getScalar(Kind::Address, address, sizeof(address));
}

/// What the argument is, if it does not fit the parameter.
static std::optional<std::string> findMisfit(unsigned addressSize,
                                             const KernelParameter &parameter,
                                             const Argument &argument) {
  bool wantsFloat = ISA::getKind(parameter.type) == ISA::TypeKind::Float;
  if (argument.kind == Argument::Kind::Buffer ||
      argument.kind == Argument::Kind::Address) {
    // Old modules have 64-bit pointers without saying so.
    if (!wantsFloat && parameter.size * 8 >= addressSize && parameter.size <= 8)
      return std::nullopt;
    return argument.kind == Argument::Kind::Buffer ? "a buffer" : "an address";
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

llvm::Error checkArguments(const KernelInfo &kernel,
                           ArrayRef<Argument> arguments, unsigned addressSize) {
  auto refuse = [&](const Twine &message) {
    return makeError(Fault::Kind::InvalidLaunch,
                     message + "; the kernel is " + kernel.getSignature());
  };
  if (arguments.size() != kernel.parameters.size())
    return refuse("expected " + Twine(kernel.parameters.size()) +
                  " arguments, found " + Twine(arguments.size()));
  for (auto [index, parameter, argument] :
       llvm::enumerate(kernel.parameters, arguments))
    if (auto misfit = findMisfit(addressSize, parameter, argument))
      return refuse("argument " + Twine(index + 1) + " is " + *misfit +
                    ", which does not fit '" + parameter.declaration + "'");
  return llvm::Error::success();
}

namespace {
/// Host addresses from `begin` up to `end`.
struct HostRange {
  explicit HostRange(ArrayRef<uint8_t> bytes)
      : begin(reinterpret_cast<uintptr_t>(bytes.data())),
        end(begin + bytes.size()) {}

  bool overlaps(const HostRange &other) const {
    return begin < other.end && other.begin < end;
  }
  void include(const HostRange &other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }

  uintptr_t begin, end;
};

/// Maps the buffers among the arguments for as long as it lives.
class MappedBuffers {
public:
  explicit MappedBuffers(GlobalMemory &memory) : memory(memory) {}
  MappedBuffers(const MappedBuffers &) = delete;
  ~MappedBuffers() {
    for (const AllocationRef &allocation : mapped)
      memory.release(*allocation);
  }

  /// Sets the address of each buffer. Fails if addresses run out.
  LogicalResult map(ArrayRef<Argument> arguments,
                    MutableArrayRef<Word> addresses);

private:
  LogicalResult mapViews(SmallVector<MutableArrayRef<uint8_t>> views,
                         Word distance);

  GlobalMemory &memory;
  SmallVector<AllocationRef> mapped;
};
} // namespace

/// The host memory whose parts must keep their distance from the buffer.
static HostRange getArray(const Argument &argument) {
  HostRange array(argument.buffer);
  if (!argument.whole.empty())
    array.include(HostRange(argument.whole));
  return array;
}

/// Maps views of one array, each `distance` above its host address. What lies
/// between them stays out of reach.
LogicalResult
MappedBuffers::mapViews(SmallVector<MutableArrayRef<uint8_t>> views,
                        Word distance) {
  llvm::sort(views, [](ArrayRef<uint8_t> a, ArrayRef<uint8_t> b) {
    return a.data() < b.data();
  });
  for (const auto *view = views.begin(); view != views.end();) {
    uint8_t *start = view->data();
    HostRange run(*view);
    for (; view != views.end() && HostRange(*view).begin <= run.end; ++view)
      run.include(HostRange(*view));
    AllocationRef allocation =
        memory.map(run.begin + distance, {start, run.end - run.begin});
    if (!allocation)
      return failure();
    mapped.push_back(std::move(allocation));
  }
  return success();
}

LogicalResult MappedBuffers::map(ArrayRef<Argument> arguments,
                                 MutableArrayRef<Word> addresses) {
  SmallVector<size_t> left;
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (argument.kind == Argument::Kind::Buffer)
      left.push_back(index);

  while (!left.empty()) {
    // Gathers the buffers whose arrays overlap the first, or one another.
    HostRange array = getArray(arguments[left.front()]);
    SmallVector<size_t> group;
    for (auto *next = left.begin(); next != left.end();) {
      array.include(getArray(arguments[*next]));
      group.push_back(*next);
      left.erase(next);
      next = llvm::find_if(left, [&](size_t index) {
        return getArray(arguments[index]).overlaps(array);
      });
    }

    std::optional<Word> start = memory.reserve(array.end - array.begin);
    if (!start)
      return failure();
    SmallVector<MutableArrayRef<uint8_t>> views;
    for (size_t index : group) {
      views.push_back(arguments[index].buffer);
      addresses[index] = *start + HostRange(views.back()).begin - array.begin;
    }
    if (failed(mapViews(std::move(views), *start - array.begin)))
      return failure();
  }
  return success();
}

llvm::Expected<Progress> launchProgram(DeviceState &device,
                                       const Program &program,
                                       const LaunchOptions &options,
                                       ArrayRef<Argument> arguments) {
  const KernelInfo &kernel = program.info;
  if (llvm::Error error =
          checkArguments(kernel, arguments, program.addressSize))
    return refuseLaunch(program, takeFault(std::move(error)).message);

  MappedBuffers buffers(device.memory);
  SmallVector<Word> addresses(arguments.size());
  if (failed(buffers.map(arguments, addresses)))
    return refuseLaunch(program,
                        "the buffers do not fit in the module's address size",
                        Fault::Kind::OutOfMemory);
  std::vector<uint8_t> packed(kernel.getParameterBytes());
  for (auto [parameter, argument, address] :
       llvm::zip_equal(kernel.parameters, arguments, addresses)) {
    uint8_t *bytes = packed.data() + parameter.offset;
    if (argument.kind == Argument::Kind::Buffer)
      writeBytes(bytes, parameter.size, address);
    else
      std::copy_n(argument.value.begin(), parameter.size, bytes);
  }
  return launchPackedProgram(device, program, options, packed);
}

} // namespace mlir::ptx::interpreter
