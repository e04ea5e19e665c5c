//===- Promotion.cpp - Local variables under --mem2reg --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `--mem2reg` looks for stores only in the blocks of a slot's direct users, but
// a variable is reached through `ptx.address`. So there are two kinds of slot:
// a variable whose addresses are each used within their own block, and the only
// address of a variable. `--sroa` gives any other variable the first shape.
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/MemorySlotInterfaces.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"

using namespace mlir;
using namespace mlir::ptx;
using Uses = SmallPtrSetImpl<OpOperand *>;

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

static bool hasBase(Value address, Value base) {
  auto op = address.getDefiningOp<AddressOp>();
  return op && isBasePlusOffset(op) && op.getBase() == base;
}

/// The variable that a value is or addresses; null for another dialect's slot.
static VarOp getVariable(Value pointer) {
  if (auto address = pointer.getDefiningOp<AddressOp>();
      address && isBasePlusOffset(address))
    pointer = address.getBase();
  return pointer.getDefiningOp<VarOp>();
}

/// In bytes. The value of a variable may have more bits than the variable.
static uint64_t getSize(const MemorySlot &slot) {
  if (VarOp variable = getVariable(slot.ptr))
    return variable.getType().getSize();
  return getBitWidth(slot.elemType) / 8;
}

/// The type of the value that can replace a variable, or null. It is the type
/// that all accesses move, if there is one, and otherwise an integer.
static Type getSlotType(VarOp variable) {
  uint64_t size = variable.getType().getSize();
  std::optional<SmallVector<PlainAccess>> accesses =
      size > 0 && size <= 16 ? getAllAccesses(variable) : std::nullopt;
  if (!accesses)
    return {};
  SmallVector<Type> types;
  for (const PlainAccess &access : *accesses)
    for (const AccessLane &lane : access.lanes)
      if (lane.size != size || !lane.literal)
        types.push_back(lane.size == size && lane.isExact()
                            ? lane.value.getType()
                            : Type());
  if (!types.empty() && types.front() && llvm::all_equal(types))
    return types.front();
  if (size > 8 && !accesses->empty())
    return {};
  return IntegerType::get(variable.getContext(), size <= 4 ? 32 : 64);
}

static Type getSlotType(AddressOp address) {
  if (!address.getBase() &&
      llvm::all_of(address->getUsers(), isOpTriviallyDead))
    return IntegerType::get(address.getContext(), 32);
  VarOp variable = getVariable(address);
  if (!variable || variable->getParentRegion() != address->getParentRegion() ||
      !llvm::all_of(variable->getUsers(), [&](Operation *user) {
        return user == address || isa<DeclaredHereOp>(user);
      }))
    return {};
  return getSlotType(variable);
}

static std::optional<PlainAccess> getAccess(Operation *op,
                                            const MemorySlot &slot) {
  // The pass asks every load and store about every slot.
  if (llvm::none_of(op->getOperands(), [&](Value operand) {
        return operand == slot.ptr || hasBase(operand, slot.ptr);
      }))
    return std::nullopt;
  std::optional<PlainAccess> access = PlainAccess::of(op);
  if (!access ||
      (access->address->get() != slot.ptr && access->base != slot.ptr))
    return std::nullopt;
  return access;
}

/// Whether the access is a store after which nothing of the slot is as before.
static bool overwrites(PlainAccess &access, const MemorySlot &slot) {
  return access.isStore && !access.op.getGuard() && !access.lanes.empty() &&
         access.lanes.front().size == getSize(slot);
}

static bool fits(PlainAccess &access, const MemorySlot &slot) {
  if (!isValueType(slot.elemType))
    return false;
  auto size = static_cast<int64_t>(getSize(slot));
  return llvm::all_of(access.lanes, [&](const AccessLane &lane) {
    if (!lane.isKnown() || lane.offset < 0 || lane.offset + lane.size > size)
      return false;
    // Only values of up to 64 bits are taken apart or copied under a guard.
    return size <= 8 ||
           (lane.size == size && lane.value &&
            lane.value.getType() == slot.elemType && !access.op.getGuard());
  });
}

//===----------------------------------------------------------------------===//
// Reading and writing the bytes of a value
//===----------------------------------------------------------------------===//

/// Creates `mnemonic.bN` on an integer and one more source.
template <typename Source>
static Value createBitwise(OpBuilder &builder, Location loc, StringRef mnemonic,
                           Value bits, Source second) {
  unsigned width = getBitWidth(bits.getType());
  return InstructionParts(builder.getContext(),
                          (mnemonic + ".b" + Twine(width)).str())
      .addResult(bits.getType())
      .add(bits)
      .add(second)
      .create(builder, loc)
      ->getResult(0);
}

static ISA::Term getLiteral(int64_t value) {
  return ISA::Term::get(ISA::Term::Kind::Integer, value);
}

static Value createInteger(OpBuilder &builder, Location loc, Value value) {
  return createBitcast(builder, loc, value,
                       builder.getIntegerType(getBitWidth(value.getType())));
}

static Value readLane(OpBuilder &builder, PlainAccess &load,
                      const AccessLane &lane, Value contents) {
  Location loc = load.op.getLoc();
  AccessLane source;
  source.size = getBitWidth(contents.getType()) / 8;
  source.value = contents;
  if (lane.offset > 0)
    source.value = createBitwise(builder, loc, "shr",
                                 createInteger(builder, loc, contents),
                                 getLiteral(8 * lane.offset));
  return createSuppliedValue(builder, source, lane, load);
}

static Value writeLane(OpBuilder &builder, Location loc, const AccessLane &lane,
                       const MemorySlot &slot, Value contents) {
  if (lane.size > 8)
    return lane.value;
  ISA::DataType stored = ISA::findDataType(ISA::TypeKind::Bits, 8 * lane.size);
  if (lane.size == getSize(slot))
    return createLoadedBits(builder, loc, lane, stored, slot.elemType);

  Value bits = createInteger(builder, loc, contents);
  auto start = static_cast<unsigned>(8 * lane.offset);
  APInt kept = ~APInt::getBitsSet(getBitWidth(bits.getType()), start,
                                  start + 8 * lane.size);
  Value field = createLoadedBits(builder, loc, lane, stored, bits.getType());
  if (start > 0)
    field = createBitwise(builder, loc, "shl", field, getLiteral(start));
  bits =
      createBitwise(builder, loc, "and", bits, getLiteral(kept.getSExtValue()));
  bits = createBitwise(builder, loc, "or", bits, field);
  return createBitcast(builder, loc, bits, slot.elemType);
}

namespace {
struct AccessModel : PromotableMemOpInterface::FallbackModel<AccessModel> {
  bool loadsFrom(Operation *op, const MemorySlot &slot) const {
    std::optional<PlainAccess> access = getAccess(op, slot);
    return access && !overwrites(*access, slot);
  }

  bool storesTo(Operation *op, const MemorySlot &slot) const {
    std::optional<PlainAccess> access = getAccess(op, slot);
    return access && access->isStore;
  }

  Value getStored(Operation *op, const MemorySlot &slot, OpBuilder &builder,
                  Value before, const DataLayout &) const {
    PlainAccess store = PlainAccess::get(op);
    Value after = before;
    for (const AccessLane &lane : store.lanes)
      after = writeLane(builder, op->getLoc(), lane, slot, after);
    return store.op.getGuard()
               ? createGuardedCopy(builder, store.op, after, before)
               : after;
  }

  bool canUsesBeRemoved(Operation *op, const MemorySlot &slot, const Uses &uses,
                        SmallVectorImpl<OpOperand *> &,
                        const DataLayout &) const {
    std::optional<PlainAccess> access = getAccess(op, slot);
    return access && uses.size() == 1 && uses.contains(access->address) &&
           fits(*access, slot);
  }

  DeletionKind removeBlockingUses(Operation *op, const MemorySlot &,
                                  const Uses &, OpBuilder &builder,
                                  Value contents, const DataLayout &) const {
    PlainAccess access = PlainAccess::get(op);
    if (!access.isStore)
      for (AccessLane &lane : access.lanes)
        lane.value.replaceAllUsesWith(
            readLane(builder, access, lane, contents));
    return DeletionKind::Delete;
  }
};

//===----------------------------------------------------------------------===//
// Addresses and variables
//===----------------------------------------------------------------------===//

/// Tells `--mem2reg` that the address's block stores to the slot, on behalf of
/// the address's users. The value that it reports is the one already there.
struct AddressModel
    : PromotableMemOpInterface::ExternalModel<AddressModel, AddressOp> {
  bool storesTo(Operation *op, const MemorySlot &slot) const {
    return hasBase(op->getResult(0), slot.ptr) &&
           llvm::any_of(op->getUsers(), [](Operation *user) {
             return getPrimitive(user) == ISA::Primitive::Store;
           });
  }

  bool loadsFrom(Operation *op, const MemorySlot &slot) const {
    if (!storesTo(op, slot))
      return false;
    std::optional<PlainAccess> next = getAccess(op->getNextNode(), slot);
    return !next || !overwrites(*next, slot);
  }

  Value getStored(Operation *, const MemorySlot &, OpBuilder &, Value before,
                  const DataLayout &) const {
    return before;
  }

  bool canUsesBeRemoved(Operation *op, const MemorySlot &slot, const Uses &,
                        SmallVectorImpl<OpOperand *> &newUses,
                        const DataLayout &) const {
    Value address = op->getResult(0);
    if (!hasBase(address, slot.ptr) ||
        address.isUsedOutsideOfBlock(op->getBlock()))
      return false;
    llvm::append_range(newUses, llvm::make_pointer_range(address.getUses()));
    return true;
  }

  /// The pass still has the address on its list of slots, so it cannot be
  /// erased yet. A dead load makes the pass visit it later, since unused slots
  /// are skipped.
  DeletionKind removeBlockingUses(Operation *op, const MemorySlot &,
                                  const Uses &, OpBuilder &builder, Value,
                                  const DataLayout &) const {
    auto address = cast<AddressOp>(op);
    address.getBaseMutable().clear();
    address.setOffset(0);
    address.getResult().setType(
        builder.getType<AddressType>(ISA::StateSpace::Local));
    InstructionParts(op->getContext(), "ld.local.b32")
        .addResult(builder.getI32Type())
        .add(address)
        .create(builder, op->getLoc());
    return DeletionKind::Keep;
  }
};

struct DeclarationModel
    : PromotableOpInterface::ExternalModel<DeclarationModel, DeclaredHereOp> {
  bool canUsesBeRemoved(Operation *, const Uses &,
                        SmallVectorImpl<OpOperand *> &,
                        const DataLayout &) const {
    return true;
  }
  DeletionKind removeBlockingUses(Operation *, const Uses &,
                                  OpBuilder &) const {
    return DeletionKind::Delete;
  }
};

template <typename OpT>
struct AllocatorModel
    : PromotableAllocationOpInterface::ExternalModel<AllocatorModel<OpT>, OpT> {
  SmallVector<MemorySlot> getPromotableSlots(Operation *op) const {
    if (Type type = getSlotType(cast<OpT>(op)))
      return {{op->getResult(0), type}};
    return {};
  }

  /// A variable keeps its contents when a loop passes its declaration again,
  /// so they start in the entry block.
  Value getDefaultValue(Operation *op, const MemorySlot &slot,
                        OpBuilder &builder) const {
    builder.setInsertionPointToStart(&op->getParentRegion()->front());
    return UndefOp::create(builder, op->getLoc(), slot.elemType);
  }

  void handleBlockArgument(Operation *, const MemorySlot &, BlockArgument,
                           OpBuilder &) const {}

  std::optional<PromotableAllocationOpInterface>
  handlePromotionComplete(Operation *op, const MemorySlot &, Value initial,
                          OpBuilder &) const {
    if (initial && initial.use_empty())
      initial.getDefiningOp()->erase();
    // An address of a variable stays, since the pass would skip the variable if
    // it had no use.
    if (isa<AddressOp>(op) && op->getNumOperands() > 0)
      return cast<PromotableAllocationOpInterface>(op);
    op->erase();
    return std::nullopt;
  }
};
} // namespace

void ptx::attachPromotionModels(MLIRContext &context) {
  attachToInstructions<AccessModel>(context, [](const ISA::Form &form) {
    return isLoadOrStore(form.primitive);
  });
  AddressOp::attachInterface<AddressModel, AllocatorModel<AddressOp>>(context);
  DeclaredHereOp::attachInterface<DeclarationModel>(context);
  VarOp::attachInterface<AllocatorModel<VarOp>>(context);
}
