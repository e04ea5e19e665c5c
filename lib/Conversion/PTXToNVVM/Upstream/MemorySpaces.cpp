//===- MemorySpaces.cpp - Buffers whose type names a space ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's patterns choose a buffer's memory by the op that declares it, and
// ignore the memory space in its type. This reconciles the two, or refuses.
//
//===----------------------------------------------------------------------===//

#include "Upstream.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "ptx/Dialect/PTX/IR/MemRefs.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;

static std::optional<StateSpace> getSpace(Value buffer) {
  return getStateSpace(cast<MemRefType>(buffer.getType()));
}

static void makeGeneric(BlockArgument buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  auto builder = OpBuilder::atBlockBegin(buffer.getOwner());
  auto local =
      memref::MemorySpaceCastOp::create(builder, buffer.getLoc(), type, buffer);
  buffer.replaceAllUsesExcept(local, local);
  buffer.setType(MemRefType(MemRefType::Builder(type).setMemorySpace({})));
}

static LogicalResult prepareAttributions(gpu::GPUFuncOp function) {
  for (BlockArgument buffer : function.getWorkgroupAttributions())
    if (getSpace(buffer) != StateSpace::Shared)
      return emitError(buffer.getLoc(),
                       "a 'workgroup' attribution needs the memory space 3 or "
                       "'#gpu.address_space<workgroup>'");
  for (BlockArgument buffer : function.getPrivateAttributions()) {
    if (getSpace(buffer) == StateSpace::Local)
      makeGeneric(buffer);
    if (getSpace(buffer) != StateSpace::Generic)
      return emitError(buffer.getLoc(),
                       "a 'private' attribution needs the memory space 5, "
                       "'#gpu.address_space<private>' or none");
  }
  return success();
}

static LogicalResult checkGlobal(memref::GlobalOp global) {
  auto named = dyn_cast_or_null<gpu::AddressSpaceAttr>(
      global.getType().getMemorySpace());
  bool isPrivate = named && named.getValue() == gpu::AddressSpace::Private;
  // Threads cannot tell whether they share a constant.
  if ((isPrivate && !global.getConstant()) ||
      !llvm::is_contained({StateSpace::Generic, StateSpace::Global,
                           StateSpace::Shared, StateSpace::Const},
                          getStateSpace(global.getType())))
    return emitError(global.getLoc(),
                     "a global must be in global, shared or constant memory");
  return success();
}

LogicalResult lowering::prepareMemorySpaces(Operation *module) {
  bool isValid = true;
  for (Operation &op : module->getRegion(0).front()) {
    if (auto function = dyn_cast<gpu::GPUFuncOp>(op))
      isValid &= succeeded(prepareAttributions(function));
    else if (auto global = dyn_cast<memref::GlobalOp>(op))
      isValid &= succeeded(checkGlobal(global));
  }
  return success(isValid);
}

static void makeGeneric(LLVM::AllocaOp alloca) {
  auto type = cast<LLVM::LLVMPointerType>(alloca.getType());
  if (type.getAddressSpace() != getAddressSpace(ISA::StateSpace::Local))
    return;
  OpBuilder builder(alloca.getContext());
  builder.setInsertionPointAfter(alloca);
  auto local = LLVM::AddrSpaceCastOp::create(builder, alloca.getLoc(), type,
                                             alloca.getResult());
  alloca.getResult().replaceAllUsesExcept(local, local);
  alloca.getResult().setType(LLVM::LLVMPointerType::get(alloca.getContext()));
}

void lowering::mendLocalAllocas(Operation *module) {
  module->walk([](LLVM::AllocaOp alloca) { makeGeneric(alloca); });
}
