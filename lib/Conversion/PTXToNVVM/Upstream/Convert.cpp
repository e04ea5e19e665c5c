//===- Convert.cpp - Converting upstream's ops to LLVM --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Upstream.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/NVGPUToNVVM/NVGPUToNVVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/FunctionCallUtils.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Support/LLVMVersion.h"

using namespace mlir;
using namespace mlir::ptx;

/// Whether PTX has an instruction for the op, so that it needs no libdevice.
static bool isInstruction(OperationName name) {
  return llvm::is_contained(
      {TypeID::get<arith::MaxNumFOp>(), TypeID::get<arith::MinNumFOp>(),
       TypeID::get<math::AbsFOp>(), TypeID::get<math::AbsIOp>(),
       TypeID::get<math::CeilOp>(), TypeID::get<math::CopySignOp>(),
       TypeID::get<math::FloorOp>(), TypeID::get<math::FmaOp>(),
       TypeID::get<math::RoundEvenOp>(), TypeID::get<math::SqrtOp>()},
      name.getTypeID());
}

/// Upstream converts these types within functions, but not in their signatures.
static void addNVGPUTypes(LLVMTypeConverter &converter) {
  MLIRContext *context = &converter.getContext();
  converter.addConversion([=](nvgpu::TensorMapDescriptorType) {
    return LLVM::LLVMPointerType::get(context);
  });
  converter.addConversion([=](nvgpu::DeviceAsyncTokenType) {
    return IntegerType::get(context, 32);
  });
  converter.addConversion(
      [=](nvgpu::MBarrierTokenType) { return IntegerType::get(context, 64); });
  converter.addConversion([=](nvgpu::WarpgroupMatrixDescriptorType) {
    return IntegerType::get(context, 64);
  });
  converter.addConversion([&converter, context](nvgpu::MBarrierGroupType type) {
    return converter.convertType(nvgpu::getMBarrierMemrefType(context, type));
  });
}

static LogicalResult convert(Operation *module, const DataLayout &layout) {
  MLIRContext *context = module->getContext();
  LLVMTypeConverter converter(context, LowerToLLVMOptions(context, layout));
  configureGpuToNVVMTypeConverter(converter);
  addNVGPUTypes(converter);

  // These take precedence over the patterns that are meant for any machine.
  RewritePatternSet patterns(context);
  populateGpuToNVVMConversionPatterns(converter, patterns, /*benefit=*/10);
  llvm::erase_if(patterns.getNativePatterns(), [](const auto &pattern) {
    return pattern->getRootKind() && isInstruction(*pattern->getRootKind());
  });
  populateGpuWMMAToNVVMConversionPatterns(converter, patterns);

  ConversionTarget target(*context);
  for (Dialect *dialect : context->getLoadedDialects())
    if (auto *interface = dyn_cast<ConvertToLLVMPatternInterface>(dialect))
      interface->populateConvertToLLVMConversionPatterns(target, converter,
                                                         patterns);
  // Upstream would call a function of the host's runtime.
  target.addLegalOp<vector::PrintOp>();
  target.addLegalDialect<LLVM::LLVMDialect, NVVM::NVVMDialect>();
  target.addLegalOp<gpu::GPUModuleOp, UnrealizedConversionCastOp>();
  return applyPartialConversion(module, target, std::move(patterns));
}

/// Some of upstream's patterns, such as that for `gpu.printf`, put their
/// declarations into the `gpu.module` around the op. So a builtin module lends
/// its contents to one.
static LogicalResult convertAsGPUModule(mlir::ModuleOp module,
                                        const DataLayout &layout) {
  Block::OpListType &contents = module.getBody()->getOperations();
  OpBuilder builder(module.getContext());
  auto wrapper = gpu::GPUModuleOp::create(builder, module.getLoc(), "device");
  Block::OpListType &lent = wrapper.getBody()->getOperations();
  lent.splice(lent.begin(), contents);
  module.push_back(wrapper);
  LogicalResult result = convert(wrapper, layout);
  contents.splice(contents.begin(), lent);
  wrapper.erase();
  return result;
}

/// LLVM's optimizer and its back end assume different alignments for a global
/// that states none. This states one that is enough for both.
static void completeGlobal(LLVM::GlobalOp global, const DataLayout &layout) {
  constexpr uint64_t widestAccess = 16;
  Type type = global.getType();
  auto array = dyn_cast<LLVM::LLVMArrayType>(type);
  // Dynamic shared memory is an empty array of bytes, which is viewed as
  // anything. Upstream defines it, and LLVM would then give it one byte.
  if (array && array.getNumElements() == 0 &&
      global.getAddrSpace() == getAddressSpace(ISA::StateSpace::Shared)) {
    if (!global.getValueOrNull() && !global.getInitializerBlock())
      global.setLinkage(LLVM::Linkage::External);
    global.setAlignment(
        std::max(global.getAlignment().value_or(0), widestAccess));
    return;
  }
  bool isDefinition = global.getValueOrNull() || global.getInitializerBlock() ||
                      global.getLinkage() != LLVM::Linkage::External;
  if (global.getAlignment().value_or(0) != 0 || !isDefinition ||
      global.getSymName().starts_with("llvm."))
    return;
  uint64_t size = layout.getTypeSize(type).getKnownMinValue();
  global.setAlignment(
      std::max(layout.getTypePreferredAlignment(type),
               std::min(llvm::PowerOf2Ceil(size), widestAccess)));
}

LogicalResult lowering::convertUpstreamOps(Operation *module) {
  if (failed(prepareMemorySpaces(module)))
    return failure();
  Block &body = module->getRegion(0).front();
  // Upstream gives every function linkage, which would forbid a new name.
  for (auto function : body.getOps<func::FuncOp>())
    if (function.isPrivate() && !function.isExternal() &&
        !isIdentifier(function.getSymName()))
      function->setAttr("llvm.linkage",
                        LLVM::LinkageAttr::get(module->getContext(),
                                               LLVM::Linkage::Internal));

  if (!compat::declaresFreeInGPUModule &&
      module->walk([](memref::DeallocOp) { return WalkResult::interrupt(); })
          .wasInterrupted()) {
    OpBuilder builder(module);
    if (failed(LLVM::lookupOrCreateFreeFn(builder, module)))
      return failure();
  }

  DataLayout layout = DataLayout::closest(module);
  auto builtin = dyn_cast<mlir::ModuleOp>(module);
  if (failed(builtin ? convertAsGPUModule(builtin, layout)
                     : convert(module, layout)))
    return failure();
  for (auto global : body.getOps<LLVM::GlobalOp>())
    completeGlobal(global, layout);
  mendLocalAllocas(module);
  return success();
}
