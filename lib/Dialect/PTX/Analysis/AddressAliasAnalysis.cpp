//===- AddressAliasAnalysis.cpp - Which accesses overlap ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Analysis/AddressAliasAnalysis.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Primitive;
using ISA::StateSpace;
using ISA::Term;

//===----------------------------------------------------------------------===//
// Locations
//===----------------------------------------------------------------------===//

/// A value as another one plus a number of bytes.
using Sum = std::optional<std::pair<Value, int64_t>>;

static Sum splitElementPointer(LLVM::GEPOp op) {
  Type element = op.getElemType();
  if (!op.getDynamicIndices().empty() ||
      op.getRawConstantIndices().size() != 1 || !element.isIntOrFloat() ||
      getBitWidth(element) < 8)
    return std::nullopt;
  return {{op.getBase(), int64_t(op.getRawConstantIndices().front()) *
                             (getBitWidth(element) / 8)}};
}

/// Splits an `add` of a literal, or a `mov` of the address of a variable.
static Sum splitInstruction(InstructionOpInterface op,
                            std::optional<StateSpace> space) {
  if (op->getNumOperands() != 1 || op->getNumResults() != 1 || op.getGuard())
    return std::nullopt;
  Value source = op->getOperand(0);
  unsigned width = getBitWidth(op->getResult(0).getType());
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  if ((width != 32 && width != 64) || terms.size() < 2 ||
      terms[1].kind != Term::Kind::Input ||
      terms[1].selector != ISA::Modifier::None)
    return std::nullopt;
  Primitive primitive = getPrimitive(op);
  if (auto variable = dyn_cast<VariableType>(source.getType())) {
    if (primitive != Primitive::Copy || variable.getSpace() != space)
      return std::nullopt;
    return {{source, terms[1].value}};
  }
  if (primitive != Primitive::Add || terms[1].hasOffset ||
      terms[2].kind != Term::Kind::Integer || !isValueType(source.getType()) ||
      op.getBinding().variant->has("sat"))
    return std::nullopt;
  return {{source, llvm::SignExtend64(terms[2].value, width)}};
}

static Sum split(Value value, std::optional<StateSpace> space) {
  if (auto address = value.getDefiningOp<AddressOp>();
      address && isBasePlusOffset(address))
    return {{address.getBase(), address.getOffset().value_or(0)}};
  if (auto element = value.getDefiningOp<LLVM::GEPOp>())
    return splitElementPointer(element);
  if (auto instruction = value.getDefiningOp<InstructionOpInterface>())
    return splitInstruction(instruction, space);
  return std::nullopt;
}

/// Whether the offset is too small to make an address of 32 bits wrap around.
static bool isSmall(int64_t offset) { return llvm::isInt<31>(offset); }

static MemoryLocation locate(Value base, int64_t offset,
                             std::optional<StateSpace> space) {
  // In a block that cannot be reached, a sum may be its own operand.
  constexpr unsigned maxSteps = 8;
  for (unsigned step = 0; step < maxSteps; ++step) {
    Sum sum = split(base, space);
    if (!sum || !isSmall(sum->second) || !isSmall(offset + sum->second))
      break;
    base = sum->first;
    offset += sum->second;
  }
  if (auto variable = dyn_cast<VariableType>(base.getType()))
    space = variable.getSpace();
  // A register holds other addresses at other times.
  if (!isSmall(offset) ||
      getValueInfo(base).kind == ISA::ValueInfo::Kind::Register)
    base = nullptr;
  return {space, base, offset, std::nullopt};
}

MemoryLocation MemoryLocation::of(Value address,
                                  std::optional<StateSpace> space) {
  if (ISA::ValueInfo info = getValueInfo(address.getType());
      !space && info.isAddress)
    space = info.space;
  return locate(address, 0, space);
}

MemoryLocation MemoryLocation::of(const PlainAccess &access,
                                  const AccessLane &lane) {
  MemoryLocation location = locate(access.base, lane.offset, access.space);
  location.size = lane.size;
  return location;
}

//===----------------------------------------------------------------------===//
// Aliasing
//===----------------------------------------------------------------------===//

/// Whether addresses of the space `outer` may reach memory of the other space.
static bool reaches(StateSpace outer, StateSpace inner) {
  // The address of a function's parameter is a `.local` one.
  return outer == inner ||
         (outer == StateSpace::Generic && inner != StateSpace::Tensor) ||
         (outer == StateSpace::SharedCluster && inner == StateSpace::Shared) ||
         (outer == StateSpace::Local && inner == StateSpace::Param);
}

static bool isSameBase(Value first, Value second) {
  auto a = first.getDefiningOp<SymbolOp>(),
       b = second.getDefiningOp<SymbolOp>();
  return first == second || (a && b && a.getSymbolAttr() == b.getSymbolAttr());
}

/// Arrays of open size do not count, since all dynamic shared ones are one.
static bool isInsideVariable(const MemoryLocation &location) {
  auto variable = dyn_cast<VariableType>(location.base.getType());
  return variable && location.offset >= 0 &&
         uint64_t(location.offset) + location.size.value_or(1) <=
             variable.getSize();
}

AliasResult AddressAliasAnalysis::alias(const MemoryLocation &first,
                                        const MemoryLocation &second) {
  if (first.space && second.space && !reaches(*first.space, *second.space) &&
      !reaches(*second.space, *first.space))
    return AliasResult::NoAlias;
  if (!first.base || !second.base)
    return AliasResult::MayAlias;
  if (!isSameBase(first.base, second.base))
    return isInsideVariable(first) && isInsideVariable(second)
               ? AliasResult::NoAlias
               : AliasResult::MayAlias;
  // One number means different places in different spaces.
  if (first.space != second.space)
    return AliasResult::MayAlias;
  if (first.offset == second.offset)
    return AliasResult::MustAlias;
  if (!first.size || !second.size)
    return AliasResult::MayAlias;
  return first.offset + *first.size <= second.offset ||
                 second.offset + *second.size <= first.offset
             ? AliasResult::NoAlias
             : AliasResult::PartialAlias;
}

//===----------------------------------------------------------------------===//
// What ops touch
//===----------------------------------------------------------------------===//

static MemoryLocation locate(Operation *op,
                             const MemoryEffects::EffectInstance &effect) {
  Value address = effect.getValue();
  if (isa<InstructionOpInterface>(op)) {
    std::optional<StateSpace> space = getAccessedSpace(effect);
    return address ? MemoryLocation::of(address, space)
                   : MemoryLocation{space, nullptr, 0, std::nullopt};
  }
  // An atomic of another dialect names one address, but may order all memory.
  if (address && isa<LLVM::LoadOp, LLVM::StoreOp>(op))
    return MemoryLocation::of(address);
  return {};
}

static void addFootprint(Operation *op, Footprint &footprint) {
  if (std::optional<PlainAccess> access = PlainAccess::of(op)) {
    for (const AccessLane &lane : access->lanes)
      (access->isStore ? footprint.writes : footprint.reads)
          .push_back(MemoryLocation::of(*access, lane));
    return;
  }
  // The effects of a branch only keep it in place.
  if (isa<InstructionOpInterface>(op) && op->hasSuccessors())
    return;

  bool isRecursive = op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
  SmallVector<MemoryEffects::EffectInstance> effects;
  if (auto known = dyn_cast<MemoryEffectOpInterface>(op))
    known.getEffects(effects);
  else if (!isRecursive)
    effects = {MemoryEffects::Read::get(), MemoryEffects::Write::get()};
  for (const MemoryEffects::EffectInstance &effect : effects)
    if (!isa<MemoryEffects::Allocate>(effect.getEffect()) &&
        !isa<RegisterResource>(effect.getResource()))
      (isa<MemoryEffects::Read>(effect.getEffect()) ? footprint.reads
                                                    : footprint.writes)
          .push_back(locate(op, effect));
  if (isRecursive)
    for (Region &region : op->getRegions())
      for (Operation &nested : region.getOps())
        addFootprint(&nested, footprint);
}

Footprint Footprint::of(Operation *op) {
  Footprint footprint;
  addFootprint(op, footprint);
  return footprint;
}

ModRefResult AddressAliasAnalysis::getModRef(Operation *op,
                                             const MemoryLocation &location) {
  auto overlaps = [&](const MemoryLocation &other) {
    return !alias(location, other).isNo();
  };
  Footprint footprint = Footprint::of(op);
  ModRefResult result = ModRefResult::getNoModRef();
  if (llvm::any_of(footprint.reads, overlaps))
    result = result.merge(ModRefResult::getRef());
  if (llvm::any_of(footprint.writes, overlaps))
    result = result.merge(ModRefResult::getMod());
  return result;
}
