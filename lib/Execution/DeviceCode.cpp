//===- DeviceCode.cpp - Any module, ready for a device --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Execution/DeviceCode.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "ptx/Conversion/PTXToNVVM/DeviceModules.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Target/NVPTX/CompileAndImport.h"

namespace mlir::ptx::execution {

static_assert(SourceParameter::dynamic == ShapedType::kDynamic);

static std::string print(Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

static SourceParameter describeParameter(Type type) {
  SourceParameter parameter{print(type), std::nullopt, std::nullopt};
  auto memrefType = dyn_cast<MemRefType>(type);
  if (!memrefType) {
    parameter.element = ElementType::lookup(parameter.type);
    return parameter;
  }

  SourceParameter::MemRef memref;
  llvm::append_range(memref.shape, memrefType.getShape());
  memref.hasIdentityLayout = memrefType.getLayout().isIdentity();
  if (failed(memrefType.getStridesAndOffset(memref.strides, memref.offset)))
    return parameter;
  Type element = memrefType.getElementType();
  // LLVM pads other vectors.
  if (auto vector = dyn_cast<VectorType>(element);
      vector && vector.getRank() == 1 && memref.hasIdentityLayout &&
      llvm::isPowerOf2_64(vector.getNumElements()) &&
      !vector.getElementType().isInteger(1)) {
    element = vector.getElementType();
    memref.holdsVectors = true;
    memref.shape.push_back(vector.getNumElements());
    memref.strides.assign(memref.shape.size(), SourceParameter::dynamic);
  }
  parameter.element = ElementType::lookup(print(element));
  if (parameter.element)
    parameter.memref = std::move(memref);
  return parameter;
}

/// The name of the only module of device code that defines the kernel, or else
/// nothing.
static std::string findModuleOf(mlir::ModuleOp root, StringRef kernel) {
  auto homes =
      llvm::filter_to_vector(getDeviceModules(root), [&](Operation *module) {
        return SymbolTable::lookupSymbolIn(module, kernel);
      });
  auto name = homes.size() == 1 ? homes.front()->getAttrOfType<StringAttr>(
                                      SymbolTable::getSymbolAttrName())
                                : nullptr;
  return name ? name.str() : "";
}

/// LLVM's PTX does not say where a function was inlined, so MLIR inlines first.
static LogicalResult inlineCalls(Operation *device) {
  PassManager passes(device->getName());
  passes.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  return passes.run(device);
}

/// The code may rely on a known size, so no other must be launched.
static void requireKnownBlockSizes(Operation *device) {
  using Known = gpu::GPUDialect::KnownBlockSizeAttrHelper;
  device->walk([](LLVM::LLVMFuncOp function) {
    Attribute size = function->getAttr(Known::getNameStr());
    if (!size || !function->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName()))
      return;
    function->removeAttr(NVVM::NVVMDialect::getMaxntidAttrName());
    function->setAttr(NVVM::NVVMDialect::getReqntidAttrName(), size);
  });
}

static LogicalResult runOn(mlir::ModuleOp module, std::unique_ptr<Pass> pass) {
  auto passes = PassManager::on<mlir::ModuleOp>(module.getContext(),
                                                PassManager::Nesting::Implicit);
  passes.addPass(std::move(pass));
  return passes.run(module);
}

template <typename Op>
static bool holds(mlir::ModuleOp root) {
  return root
      ->walk<WalkOrder::PreOrder>([](Op) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

FailureOr<DeviceCode>
DeviceCode::get(mlir::ModuleOp root, CompileOptions options, StringRef kernel) {
  DeviceCode code;
  code.module = root;
  if (options.gpuModule.empty() && holds<ptx::ModuleOp>(root))
    return code;

  // Lowering would outline too, but then the parameters could not be seen.
  OwningOpRef<mlir::ModuleOp> copy = root.clone();
  if (holds<gpu::LaunchOp>(root) &&
      failed(runOn(*copy, createGpuKernelOutliningPass())))
    return failure();
  if (options.gpuModule.empty())
    options.gpuModule = findModuleOf(*copy, kernel);
  FailureOr<Operation *> device = findDeviceModule(*copy, options.gpuModule);
  if (failed(device))
    return failure();
  for (auto function : (*device)->getRegion(0).getOps<FunctionOpInterface>())
    code.signatures[function.getName()].emplace(
        llvm::map_to_vector<0>(function.getArgumentTypes(), describeParameter));

  if (failed(runOn(*copy, createPTXLowerToNVVM(
                              {/*deviceOnly=*/true, options.gpuModule}))))
    return failure();
  device = findDeviceModule(*copy, options.gpuModule);
  if (failed(device) || (options.optLevel > 0 && failed(inlineCalls(*device))))
    return failure();
  requireKnownBlockSizes(*device);
  code.compiled = compileAndImport(*copy, std::move(options));
  if (!code.compiled)
    return failure();
  code.module = *code.compiled;
  return code;
}

} // namespace mlir::ptx::execution
