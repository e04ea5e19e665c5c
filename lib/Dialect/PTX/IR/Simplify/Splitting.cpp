//===- Splitting.cpp - Local variables under --sroa -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Compilers declare their frames as bytes, so a variable is split where its
// accesses allow, and not by its type.
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/MemorySlotInterfaces.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"

#include <map>

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;

/// The size of each piece of a variable, by its offset.
using Pieces = std::map<int64_t, unsigned>;

static ISA::DataType getBitsType(unsigned size) {
  return ISA::findDataType(ISA::TypeKind::Bits, 8 * size);
}

/// Aligned lanes are nested or disjoint, and each outermost one is a piece.
/// There are none if the variable cannot be split.
static Pieces findPieces(VarOp variable) {
  Pieces pieces;
  for (const PlainAccess &access :
       getAllAccesses(variable).value_or(SmallVector<PlainAccess>())) {
    for (const AccessLane &lane : access.lanes) {
      if (!lane.isKnown() || lane.type == ISA::DataType::None ||
          lane.offset < 0 || lane.offset % lane.size != 0 ||
          uint64_t(lane.offset + lane.size) > variable.getType().getSize())
        return {};
      pieces[lane.offset] = std::max(pieces[lane.offset], lane.size);
    }
  }
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece)
    pieces.erase(std::next(piece),
                 pieces.lower_bound(piece->first + piece->second));
  return pieces;
}

/// Whether splitting would give a variable like this one.
static bool isOnePiece(VarOp variable, const Pieces &pieces) {
  return pieces.begin()->second == variable.getType().getSize() &&
         llvm::none_of(variable->getUsers(), [](Operation *address) {
           return address->isUsedOutsideOfBlock(address->getBlock());
         });
}

static VariableType getPieceType(MLIRContext *context, unsigned size) {
  return VariableType::get(context, StateSpace::Local, /*alignment=*/0,
                           getBitsType(size), /*lanes=*/1, /*shape=*/{});
}

/// Creates the load or store of one lane, at an offset into its piece.
static void accessPiece(OpBuilder &builder, PlainAccess &access,
                        AccessLane &lane, Value piece, int64_t offset) {
  Location loc = access.op.getLoc();
  Value address = AddressOp::create(
      builder, loc, builder.getType<AddressType>(StateSpace::Local), piece,
      offset ? builder.getI64IntegerAttr(offset) : IntegerAttr());
  std::string spelling = access.isStore
                             ? ("st.local.b" + Twine(8 * lane.size)).str()
                             : ("ld.local." + ISA::getName(lane.type)).str();
  InstructionParts parts(builder.getContext(), spelling);
  parts.guard = access.op.getSyntaxAttr().getGuard();
  parts.predicate = access.op.getGuard();
  if (access.isStore) {
    parts.add(address);
    if (lane.literal)
      parts.addInteger(static_cast<int64_t>(*lane.literal));
    else
      parts.add(lane.value);
    parts.create(builder, loc);
    return;
  }
  if (OperandRange old = access.op.getOldValues(); !old.empty())
    parts.oldValues = {old[cast<OpResult>(lane.value).getResultNumber()]};
  parts.addResult(lane.value.getType()).add(address);
  lane.value.replaceAllUsesWith(parts.create(builder, loc)->getResult(0));
}

namespace {
struct VariableModel
    : DestructurableAllocationOpInterface::ExternalModel<VariableModel, VarOp> {
  SmallVector<DestructurableMemorySlot>
  getDestructurableSlots(Operation *op) const {
    auto variable = cast<VarOp>(op);
    Pieces pieces = findPieces(variable);
    if (pieces.empty() || isOnePiece(variable, pieces))
      return {};
    DestructurableMemorySlot slot;
    slot.ptr = variable;
    slot.elemType = variable.getType();
    for (auto [offset, size] : pieces)
      slot.subelementTypes[Builder(op).getI64IntegerAttr(offset)] =
          getPieceType(op->getContext(), size);
    return {slot};
  }

  /// Moves the accesses too, since one vector may span several pieces, and an
  /// address could not replace its users.
  DenseMap<Attribute, MemorySlot>
  destructure(Operation *op, const DestructurableMemorySlot &,
              const SmallPtrSetImpl<Attribute> &, OpBuilder &builder,
              SmallVectorImpl<DestructurableAllocationOpInterface> &) const {
    auto variable = cast<VarOp>(op);
    DenseMap<Attribute, MemorySlot> slots;
    std::map<int64_t, Value> pieces;
    builder.setInsertionPoint(op);
    for (auto [offset, size] : findPieces(variable)) {
      VariableType type = getPieceType(op->getContext(), size);
      pieces[offset] = VarOp::create(
          builder, op->getLoc(), type, ValueRange(),
          builder.getNamedAttr(
              variable.getNameAttrName(),
              builder.getStringAttr(variable.getName() + "_" + Twine(offset))));
      slots[builder.getI64IntegerAttr(offset)] = {pieces[offset], type};
    }
    for (Operation *address : op->getUsers()) {
      for (Operation *user : llvm::make_early_inc_range(address->getUsers())) {
        PlainAccess access = PlainAccess::get(user);
        builder.setInsertionPoint(user);
        for (AccessLane &lane : access.lanes) {
          auto [start, piece] = *std::prev(pieces.upper_bound(lane.offset));
          accessPiece(builder, access, lane, piece, lane.offset - start);
        }
        user->erase();
      }
    }
    return slots;
  }

  std::optional<DestructurableAllocationOpInterface>
  handleDestructuringComplete(Operation *op, const DestructurableMemorySlot &,
                              OpBuilder &) const {
    op->erase();
    return std::nullopt;
  }
};

/// The variable has checked and moved the users of its addresses.
struct AddressModel
    : DestructurableAccessorOpInterface::ExternalModel<AddressModel,
                                                       AddressOp> {
  bool canRewire(Operation *, const DestructurableMemorySlot &slot,
                 SmallPtrSetImpl<Attribute> &, SmallVectorImpl<MemorySlot> &,
                 const DataLayout &) const {
    return isa<VariableType>(slot.elemType);
  }
  DeletionKind rewire(Operation *, const DestructurableMemorySlot &,
                      DenseMap<Attribute, MemorySlot> &, OpBuilder &,
                      const DataLayout &) const {
    return DeletionKind::Delete;
  }
};

/// A variable's accesses decide its pieces, so its type has none of its own.
struct VariableTypeModel
    : DestructurableTypeInterface::ExternalModel<VariableTypeModel,
                                                 VariableType> {
  std::optional<DenseMap<Attribute, Type>> getSubelementIndexMap(Type) const {
    return std::nullopt;
  }
  Type getTypeAtIndex(Type, Attribute) const { return {}; }
};

/// Lets an `llvm.alloca` be split whose members `ptx` ops load and store.
struct AccessModel
    : SafeMemorySlotAccessOpInterface::FallbackModel<AccessModel> {
  LogicalResult ensureOnlySafeAccesses(Operation *op, const MemorySlot &slot,
                                       SmallVectorImpl<MemorySlot> &,
                                       const DataLayout &layout) const {
    std::optional<PlainAccess> access = PlainAccess::of(op);
    return success(
        access && access->address->get() == slot.ptr &&
        llvm::count(op->getOperands(), slot.ptr) == 1 &&
        access->lanes.size() == 1 && access->lanes.front().offset == 0 &&
        access->lanes.front().size <= layout.getTypeSize(slot.elemType));
  }
};
} // namespace

void ptx::attachSplittingModels(MLIRContext &context) {
  attachToInstructions<AccessModel>(context, [](const ISA::Form &form) {
    return isLoadOrStore(form.primitive);
  });
  AddressOp::attachInterface<AddressModel>(context);
  VarOp::attachInterface<VariableModel>(context);
  VariableType::attachInterface<VariableTypeModel>(context);
}
