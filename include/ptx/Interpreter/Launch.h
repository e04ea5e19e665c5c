//===- Launch.h - How to launch a kernel ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_LAUNCH_H
#define PTX_INTERPRETER_LAUNCH_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace mlir::ptx::interpreter {

/// Sizes or indices along x, y and z.
using Dim3 = std::array<uint32_t, 3>;

/// An address in a device's global memory.
using DeviceAddress = uint64_t;

class Checker;
class Profile;

/// What is passed for one parameter of a kernel.
struct Argument {
  enum class Kind : uint8_t {
    Integer,
    Float,
    /// Fits any parameter of the same size, such as a structure.
    Bytes,
    Buffer,
    Address
  };

  /// The low `size` bytes of `bits`; at most 8.
  static Argument getScalar(Kind kind, uint64_t bits, unsigned size);
  static Argument getBytes(ArrayRef<uint8_t> bytes);
  /// The kernel gets the address of a global allocation of exactly this size,
  /// and works on `memory` in place.
  static Argument getBuffer(MutableArrayRef<uint8_t> memory);
  /// The same for `memory` that is a part of the array `whole`. Views of one
  /// array keep their distance and their alignment within it. So do buffers
  /// that overlap.
  static Argument getView(MutableArrayRef<uint8_t> memory,
                          ArrayRef<uint8_t> whole);
  /// An address of the device, for a parameter that can hold a pointer.
  static Argument getAddress(DeviceAddress address);

  Kind kind = Kind::Bytes;
  SmallVector<uint8_t, 8> value;
  MutableArrayRef<uint8_t> buffer;
  /// The array that holds `buffer`; empty if it is not known.
  ArrayRef<uint8_t> whole = {};
};

struct Progress {
  uint64_t finishedBlocks = 0;
  uint64_t totalBlocks = 0;
  /// The instructions reached so far, counted once for each thread.
  uint64_t threadInstructions = 0;
};

struct LaunchOptions {
  Dim3 grid = {1, 1, 1};
  Dim3 block = {1, 1, 1};
  uint64_t dynamicSharedBytes = 0;
  /// What `malloc` can hand out at one time.
  uint64_t heapBytes = uint64_t(8) << 20;

  static constexpr uint64_t defaultMaxSteps = 1'000'000'000;
  /// How many instructions the warps of one block may issue.
  uint64_t maxSteps = defaultMaxSteps;

  /// Gets what the kernel prints.
  std::function<void(StringRef)> onPrint;
  /// Called many times a second. Returning false stops the run with an error.
  std::function<bool(const Progress &)> onProgress;
  /// Gets a line, without a line feed, for each step of the traced thread.
  std::function<void(StringRef)> onTrace;
  Dim3 tracedBlock = {0, 0, 0};
  Dim3 tracedThread = {0, 0, 0};

  /// The blocks of a cluster. By default, what `.reqnctapercluster` asks for.
  std::optional<Dim3> cluster = std::nullopt;
  /// Refuses a grid whose blocks cannot all run at once, and gives the kernel
  /// the memory that `grid.sync()` needs.
  bool isCooperative = false;
  /// Host threads. With 0, a device uses all cores unless the kernel's results
  /// could depend on the order of its blocks. A run that is traced, profiled or
  /// checked uses one. With several, `onPrint` may be called on any of them.
  unsigned threads = 0;
  /// The launch adds its counts to this.
  Profile *profile = nullptr;
  /// Checks this launch alone, and so takes all global memory to be written.
  /// A device that has a checker in its options uses that one instead.
  Checker *checker = nullptr;
};

/// Prints a Markdown table of the instructions that run and that are refused.
void printSupportTable(raw_ostream &os);

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_LAUNCH_H
