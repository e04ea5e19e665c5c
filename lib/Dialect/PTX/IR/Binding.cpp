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

#include "ptx/Dialect/PTX/IR/Binding.h"

#include "Simplify/Optimization.h"
#include "Verify/OpChecker.h"
#include "mlir/IR/DialectInterface.h"
#include "mlir/Support/StorageUniquer.h"
#include "mlir/Support/ThreadLocalCache.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;

/// Everything that `InstructionOpInterface::check` reads.
static SmallVector<uint64_t, 24> getKey(InstructionOpInterface op,
                                        const ISA::Platform &platform) {
  unsigned version = platform.version ? platform.version->getCode() : 0;
  SmallVector<uint64_t, 24> key = {
      llvm::Make_64(static_cast<uint32_t>(op.getOpcode()),
                    op->getNumOperands()),
      llvm::Make_64(op->getNumResults(), op->getNumSuccessors()),
      llvm::Make_64(platform.addressSize,
                    version << 2 | platform.independentTextures << 1 |
                        platform.inKernel),
      reinterpret_cast<uintptr_t>(platform.target)};
  auto add = [&](auto uniqued) {
    key.push_back(reinterpret_cast<uintptr_t>(uniqued.getAsOpaquePointer()));
  };
  add(op.getModifiersAttr());
  add(op.getSyntaxAttr());
  add(getSuccessorSizes(op));
  for (Value result : op->getResults())
    add(result.getType());
  for (Value operand : op->getOperands()) {
    add(operand.getType());
    // The check also reads an address's operands. Their count is too small a
    // number to be confused with a type's pointer.
    if (!isa<AddressType>(operand.getType()))
      continue;
    if (auto address = operand.getDefiningOp<AddressOp>()) {
      key.push_back(address->getNumOperands());
      for (Type type : address->getOperandTypes())
        add(type);
    }
  }
  return key;
}

/// LLVM's general hash would cost more than the rest of a look-up.
static uint32_t getHash(ArrayRef<uint64_t> key) {
  uint64_t hash = 0;
  for (uint64_t part : key)
    hash = hash * 1021 + part;
  return (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 >> 32;
}

namespace {
struct BindingStorage : StorageUniquer::BaseStorage {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BindingStorage)
  using KeyTy = ArrayRef<uint64_t>;

  explicit BindingStorage(KeyTy key) : key(key) {}
  bool operator==(KeyTy other) const { return key == other; }
  static llvm::hash_code hashKey(KeyTy key) { return getHash(key); }
  static BindingStorage *construct(StorageUniquer::StorageAllocator &allocator,
                                   KeyTy key) {
    return new (allocator.allocate<BindingStorage>())
        BindingStorage(allocator.copyInto(key));
  }

  KeyTy key;
  /// Empty for an invalid op.
  std::optional<ISA::Binding> binding;
  /// Whether the version and target have that form.
  bool isAvailable = false;
};

struct BindingCache : DialectInterface::Base<BindingCache> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(BindingCache)
  explicit BindingCache(Dialect *dialect) : Base(dialect) {
    uniquer.registerParametricStorageType<BindingStorage>();
  }

  StorageUniquer uniquer;
  /// What each thread has found lately, in the slot that the hash picks. The
  /// uniquer would compare several keys, each a miss of the processor's cache.
  ThreadLocalCache<std::array<const BindingStorage *, 2048>> recent;
};
} // namespace

static void searchForms(InstructionOpInterface op, ISA::Platform platform,
                        BindingStorage &found) {
  found.isAvailable = !op.check(platform, &found.binding.emplace());
  platform.version.reset();
  platform.target = nullptr;
  if (!found.isAvailable && op.check(platform, &*found.binding))
    found.binding.reset();
}

static const BindingStorage &lookUp(InstructionOpInterface op,
                                    const ISA::Platform &platform) {
  auto *cache = op->getDialect()->getRegisteredInterface<BindingCache>();
  SmallVector<uint64_t, 24> key = getKey(op, platform);
  auto &recent = *cache->recent;
  const BindingStorage *&slot = recent[getHash(key) % recent.size()];
  if (!slot || slot->key != ArrayRef(key))
    slot = cache->uniquer.get<BindingStorage>(
        [&](BindingStorage *fresh) { searchForms(op, platform, *fresh); },
        ArrayRef<uint64_t>(key));
  return *slot;
}

const ISA::Binding *ptx::findAvailableBinding(InstructionOpInterface op,
                                              const ISA::Platform &platform) {
  const BindingStorage &found = lookUp(op, platform);
  return found.isAvailable ? &*found.binding : nullptr;
}

const ISA::Binding *ptx::findBinding(InstructionOpInterface op,
                                     const ISA::Platform &platform) {
  const BindingStorage &found = lookUp(op, platform);
  return found.binding ? &*found.binding : nullptr;
}

const ISA::Binding *InstructionOpInterface::findBinding() {
  return ptx::findBinding(*this, getPlatform(*this));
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
