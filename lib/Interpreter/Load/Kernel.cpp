//===- Kernel.cpp - A kernel with a new device for each launch ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Kernel.h"

#include "Load/ModuleLayout.h"
#include "Program.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

namespace mlir::ptx::interpreter {

struct Kernel::Image {
  Image(MLIRContext *context, const DeviceOptions &options)
      : context(context), model(options), program(options.addressSize) {}

  MLIRContext *context;
  /// Each launch copies the layout of this device's variables.
  DeviceState model;
  std::vector<std::pair<Word, std::vector<uint8_t>>> initialBytes;
  Program program;
};

static LogicalResult emit(MLIRContext *context, llvm::Error error) {
  emitFault(context, takeFault(std::move(error)));
  return failure();
}

FailureOr<Kernel> Kernel::load(Operation *root, StringRef name) {
  MLIRContext *context = root->getContext();
  llvm::Expected<DeviceOptions> options = getDeviceOptionsFor(root);
  if (!options)
    return emit(context, options.takeError());
  ptx::ModuleOp module = llvm::cantFail(findModule(root));
  OwningOpRef<ptx::ModuleOp> copy;
  if (hasValueForm(module)) {
    copy = module = module.clone();
    if (failed(convertToRegisters(module)))
      return failure();
  }

  auto image = std::make_shared<Image>(context, *options);
  ModuleLayout layout(module, image->model);
  llvm::Expected<KernelOp> kernel = layout.findKernel(name);
  if (!kernel)
    return emit(context, kernel.takeError());
  llvm::Expected<Program> program = decodeKernel(layout, *kernel);
  if (!program)
    return emit(context, program.takeError());
  image->program = std::move(*program);
  image->initialBytes = std::move(layout.initialBytes);
  return Kernel(std::move(image));
}

std::string Kernel::getSignature() const {
  return image->program.info.getSignature();
}

const KernelInfo &Kernel::getInfo() const { return image->program.info; }

llvm::Expected<Progress> Kernel::tryLaunch(const LaunchOptions &options,
                                           ArrayRef<Argument> arguments) const {
  DeviceState device(image->model.options);
  if (failed(device.memory.copyLayout(image->model.memory)))
    return refuseLaunch(image->program,
                        "there is no room for the module's variables",
                        Fault::Kind::OutOfMemory);
  writeInitialBytes(device.memory, image->initialBytes);

  LaunchOptions ownOptions = options;
  ownOptions.threads = std::max(options.threads, 1U);
  return launchProgram(device, image->program, ownOptions, arguments);
}

FailureOr<Progress> Kernel::launch(const LaunchOptions &options,
                                   ArrayRef<Argument> arguments) const {
  llvm::Expected<Progress> progress = tryLaunch(options, arguments);
  if (!progress)
    return emit(image->context, progress.takeError());
  return *progress;
}

} // namespace mlir::ptx::interpreter
