//===- ModuleLayout.cpp - Places and initializes a module's variables -----===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/ModuleLayout.h"

#include "Memory/Access.h"
#include "Wording.h"
#include "ptx/Dialect/PTX/IR/Variables.h"

namespace mlir::ptx::interpreter {

/// No variable is larger, so that sums of sizes cannot overflow.
constexpr Word maxVariableBytes = Word(1) << 32;

Word reserve(Word &used, Word size, Word alignment, Word start) {
  used = llvm::alignTo(start + used, std::min(alignment, maxVariableBytes)) -
         start;
  return start + std::exchange(used, used + std::min(size, maxVariableBytes));
}

Operation *ModuleLayout::lookup(StringAttr name) const {
  return symbols.lookup(aliases.lookup_or(name, name));
}

Word ModuleLayout::getGlobalAddress(const Variable &variable) const {
  return variable.space == StateSpace::Const
             ? constantBank + (variable.address - segmentStart)
             : variable.address;
}

void ModuleLayout::place(Operation *op, const Storage &storage,
                         GlobalMemory &memory) {
  auto type = dyn_cast<VariableType>(storage.type);
  if (!type || (type.getSpace() != StateSpace::Global &&
                type.getSpace() != StateSpace::Const))
    return;
  Variable &variable = variables[op] = {storage.name, type.getSpace()};
  if (ISA::getKind(type.getDataType()) == ISA::TypeKind::Handle) {
    variable.refusal = "the device takes textures and surfaces only as objects";
    return;
  }
  if (storage.linkage == Linkage::Extern) {
    variable.refusal = "the module does not define it";
    return;
  }

  variable.size = getInitializedSize(type, storage.initializer);
  Word alignment = type.getEffectiveAlignment();
  if (variable.space == StateSpace::Const) {
    Word used = constantBytes;
    variable.address = reserve(used, variable.size, alignment);
    if (used <= maxSegmentBytes) {
      constantBytes = used;
      return;
    }
  } else if (variable.size < maxVariableBytes) {
    auto origin = storage.managed && addressSize == 64
                      ? AllocationInfo::Origin::Unified
                      : AllocationInfo::Origin::Variable;
    if (AllocationRef allocation =
            memory.allocate(variable.size, origin, alignment, variable.name)) {
      variable.address = allocation->address;
      return allocations.push_back(std::move(allocation));
    }
  }
  variable.refusal =
      ("it does not fit in " + ISA::getName(variable.space) + " memory").str();
}

Word ModuleLayout::getInitialBits(Operation *op, ISA::DataType type,
                                  Attribute value) {
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return integer.getInt();
  if (auto real = dyn_cast<FloatAttr>(value)) {
    Word bits = real.getValue().bitcastToAPInt().getZExtValue();
    auto kind = real.getType().isF32() ? ISA::Term::Kind::Single
                                       : ISA::Term::Kind::Double;
    // ptxas rounds a double for any variable of 32 bits.
    return semantics::getLiteralBits(
        ISA::Term::get(kind, int64_t(bits)),
        type == ISA::DataType::B32 ? ISA::DataType::F32 : type);
  }

  auto reference = cast<AddressOfAttr>(value);
  auto name = dyn_cast<FlatSymbolRefAttr>(reference.getSymbol());
  Operation *target =
      name ? lookup(name.getAttr())
           : op->getOperand(cast<IntegerAttr>(reference.getSymbol()).getInt())
                 .getDefiningOp();
  Word bits = functionAddresses.lookup(target);
  if (bits != 0) {
    escapedFunctions.insert(target);
  } else if (auto *found = variables.find(target); found == variables.end()) {
    variables[op].refusal =
        "its initializer needs an address that is not fixed";
  } else if (const Variable &other = found->second; !other.refusal.empty()) {
    variables[op].refusal =
        ("its initializer names '" + other.name + "', and " + other.refusal)
            .str();
  } else {
    bits = other.address;
    if (reference.getGeneric())
      bits += AddressMap(addressSize).getWindowBase(other.space);
  }
  if (IntegerAttr offset = reference.getOffset())
    bits += offset.getInt();
  if (uint64_t mask = reference.getMask())
    bits = (bits & mask) >> llvm::countr_zero(mask);
  return bits;
}

/// Unlike the manual, ptxas does not pad a short row.
void ModuleLayout::flatten(Operation *op, VariableType type, Attribute value,
                           std::vector<uint8_t> &bytes) {
  auto append = [&](Word bits) {
    Word size = type.getElementSize() / type.getLanes();
    bytes.resize(bytes.size() + size);
    writeBytes(&bytes[bytes.size() - size], std::min<Word>(size, 8), bits);
  };
  if (auto integers = dyn_cast<DenseI64ArrayAttr>(value)) {
    llvm::for_each(integers.asArrayRef(), append);
  } else if (auto list = dyn_cast<ArrayAttr>(value)) {
    for (Attribute element : list)
      flatten(op, type, element, bytes);
  } else {
    append(getInitialBits(op, type.getDataType(), value));
  }
}

void ModuleLayout::initialize(Operation *op, Variable &variable) {
  Storage storage = *Storage::of(op);
  if (!storage.initializer || !variable.refusal.empty())
    return;
  std::vector<uint8_t> bytes;
  flatten(op, cast<VariableType>(storage.type), storage.initializer, bytes);
  if (!bytes.empty())
    initialBytes.emplace_back(getGlobalAddress(variable), std::move(bytes));
}

void writeInitialBytes(
    GlobalMemory &memory,
    ArrayRef<std::pair<Word, std::vector<uint8_t>>> initialBytes) {
  for (const auto &[address, bytes] : initialBytes) {
    AllocationRef allocation = memory.find(address);
    assert(allocation && allocation->holds(address, bytes.size()) &&
           "an initializer fits its variable");
    llvm::copy(bytes, allocation->bytes + (address - allocation->address));
  }
}

ModuleLayout::ModuleLayout(ptx::ModuleOp module, DeviceState &device)
    : module(module), addressSize(device.options.addressSize), symbols(module) {
  for (Operation &op : module.getOps()) {
    if (auto alias = dyn_cast<AliasOp>(op))
      aliases[alias.getAliasAttr().getAttr()] =
          alias.getAliaseeAttr().getAttr();
    else if (auto file = dyn_cast<FileOp>(op))
      files[file.getIndex()] = file.getPath();
    else if (llvm::isa<FunctionOpInterface>(op))
      functionAddresses[&op] = device.nextFunctionAddress++;
  }
  module.walk([&](Operation *op) {
    if (auto symbol = dyn_cast<SymbolOp>(op)) {
      Operation *target = lookup(symbol.getSymbolAttr().getAttr());
      if (functionAddresses.contains(target))
        escapedFunctions.insert(target);
    } else if (llvm::isa<GlobalOp, VarOp>(op)) {
      place(op, *Storage::of(op), device.memory);
    }
  });

  if (constantBytes != 0) {
    if (AllocationRef bank = device.memory.allocate(
            constantBytes, AllocationInfo::Origin::Variable, 1,
            "constant memory")) {
      constantBank = bank->address;
      allocations.push_back(std::move(bank));
    }
  }
  for (auto &[op, variable] : variables) {
    if (variable.space == StateSpace::Const && constantBytes && !constantBank)
      variable.refusal = "there is no room for constant memory";
    initialize(op, variable);
  }
}

} // namespace mlir::ptx::interpreter
