//===- Kernel.h - Runs kernels on the CPU ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_KERNEL_H
#define PTX_INTERPRETER_KERNEL_H

#include "ptx/Interpreter/Device.h"

#include <memory>

namespace mlir {
class Operation;
} // namespace mlir

namespace mlir::ptx::interpreter {

/// A kernel and all that it can reach, decoded for running. Each launch gets a
/// device of its own; see Device.h for memory and variables that last.
///
/// Errors go to the diagnostic handlers of the module's context, which must
/// outlive the kernel; the module need not. Launches share no state, so they
/// may run on several threads at once.
class Kernel {
public:
  /// `module` is a verified `ptx.module` in either form, or an op that holds
  /// just one. `name` may be empty if it defines one kernel. Fails if the
  /// kernel can reach something that the interpreter does not run.
  static FailureOr<Kernel> load(Operation *module, StringRef name = {});

  /// As in "saxpy(.u32 n, .f32 a, .u64 x, .u64 y)".
  std::string getSignature() const;
  const KernelInfo &getInfo() const;

  /// Runs the whole grid, and says how much work that was. After a fault, the
  /// buffers hold what was written before it. It uses one host thread unless
  /// the options ask for more.
  FailureOr<Progress> launch(const LaunchOptions &options,
                             ArrayRef<Argument> arguments) const;
  /// The same, but it returns a fault instead of emitting it.
  llvm::Expected<Progress> tryLaunch(const LaunchOptions &options,
                                     ArrayRef<Argument> arguments) const;

private:
  struct Image;
  explicit Kernel(std::shared_ptr<const Image> image)
      : image(std::move(image)) {}

  std::shared_ptr<const Image> image;
};

/// Fails as a launch would if the arguments do not fit the kernel of a module
/// with this address size.
llvm::Error checkArguments(const KernelInfo &kernel,
                           ArrayRef<Argument> arguments, unsigned addressSize);

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_KERNEL_H
