//===- Binding.cpp - Finding the form of an op ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bindings are uniqued in the context by all that decides them. An op holds
// none, so a changed op simply finds another, and nothing can go stale.
//
//===----------------------------------------------------------------------===//

#include "Simplify/Optimization.h"
#include "Verify/OpChecker.h"
#include "mlir/IR/DialectInterface.h"
#include "mlir/Support/StorageUniquer.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;

/// Everything that `InstructionOpInterface::check` reads.
static SmallVector<uintptr_t, 24> getKey(InstructionOpInterface op,
                                         const ISA::Platform &platform) {
  SmallVector<uintptr_t, 24> key = {
      static_cast<uintptr_t>(op.getOpcode()),
      op->getNumOperands(),
      op->getNumResults(),
      op->getNumSuccessors(),
      platform.version ? platform.version->getCode() : 0,
      reinterpret_cast<uintptr_t>(platform.target),
      platform.addressSize,
      platform.independentTextures,
      platform.inKernel};
  auto add = [&](auto uniqued) {
    key.push_back(reinterpret_cast<uintptr_t>(uniqued.getAsOpaquePointer()));
  };
  add(op.getModifiersAttr());
  add(op.getSyntaxAttr());
  add(getSuccessorSizes(op));
  for (Type type : op->getResultTypes())
    add(type);
  for (Value operand : op->getOperands()) {
    add(operand.getType());
    // An address is checked by what it is made of. Small numbers are no types.
    if (auto address = operand.getDefiningOp<AddressOp>()) {
      key.push_back(address->getNumOperands());
      for (Type type : address->getOperandTypes())
        add(type);
    }
  }
  return key;
}

namespace {
struct BindingStorage : StorageUniquer::BaseStorage {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BindingStorage)
  using KeyTy = ArrayRef<uintptr_t>;

  explicit BindingStorage(KeyTy key) : key(key) {}
  bool operator==(KeyTy other) const { return key == other; }
  static BindingStorage *construct(StorageUniquer::StorageAllocator &allocator,
                                   KeyTy key) {
    return new (allocator.allocate<BindingStorage>())
        BindingStorage(allocator.copyInto(key));
  }

  KeyTy key;
  /// Empty for an invalid op.
  std::optional<ISA::Binding> binding;
};

struct BindingCache : DialectInterface::Base<BindingCache> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BindingCache)
  explicit BindingCache(Dialect *dialect) : Base(dialect) {
    uniquer.registerParametricStorageType<BindingStorage>();
  }

  StorageUniquer uniquer;
};
} // namespace

static std::optional<ISA::Binding> searchForms(InstructionOpInterface op,
                                               ISA::Platform platform) {
  ISA::Binding binding;
  if (!op.check(platform, &binding))
    return binding;
  platform.version.reset();
  platform.target = nullptr;
  if (!op.check(platform, &binding))
    return binding;
  return std::nullopt;
}

const ISA::Binding *InstructionOpInterface::findBinding() {
  ISA::Platform platform = getPlatform(*this);
  auto *cache = (*this)->getDialect()->getRegisteredInterface<BindingCache>();
  auto *storage = cache->uniquer.get<BindingStorage>(
      [&](BindingStorage *fresh) {
        fresh->binding = searchForms(*this, platform);
      },
      ArrayRef<uintptr_t>(getKey(*this, platform)));
  return storage->binding ? &*storage->binding : nullptr;
}

const ISA::Binding &InstructionOpInterface::getBinding() {
  const ISA::Binding *binding = findBinding();
  assert(binding && "expected a valid instruction");
  return *binding;
}

FailureOr<ISA::Binding> InstructionOpInterface::bind() {
  if (const ISA::Binding *binding = findBinding())
    return *binding;
  return failure();
}

void ptx::addBindingCache(PTXDialect &dialect) {
  dialect.addInterfaces<BindingCache>();
}
