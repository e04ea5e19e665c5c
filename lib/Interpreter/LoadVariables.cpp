//===- LoadVariables.cpp - Lays out and initializes variables -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader.h"
#include "ptx/Dialect/PTX/IR/Variables.h"

namespace mlir::ptx::interpreter {

/// No global variable is larger, so that sums of sizes cannot overflow.
constexpr Word maxVariableBytes = Word(1) << 32;

Word reserve(Word &used, Word size, Word alignment, Word start) {
  used = llvm::alignTo(start + used, std::min(alignment, maxVariableBytes)) -
         start;
  return start + std::exchange(used, used + std::min(size, maxVariableBytes));
}

Operand ModuleLoader::allocate(Operation *op, const Storage &storage,
                               Location use) {
  auto type = cast<VariableType>(storage.type);
  Word size = getInitializedSize(type, storage.initializer);
  Word alignment = type.getEffectiveAlignment();
  Operand address{{ZeroRow}};
  address.space = type.getSpace();
  auto refuse = [&](const Twine &reason) {
    fail(use, "cannot use '" + storage.name.getValue() + "': " + reason);
    return address;
  };

  if (address.space == StateSpace::Texture ||
      ISA::getKind(type.getDataType()) == ISA::TypeKind::Handle)
    return refuse("the interpreter has no textures or surfaces");
  if (address.space == StateSpace::Shared && type.isUnsized()) {
    dynamicSharedAlignment = std::max(dynamicSharedAlignment, alignment);
    address.rows = {dynamicSharedRow};
    return address;
  }
  if (storage.linkage == Linkage::Extern)
    return refuse("the module does not define it");

  bool fits = false;
  if (address.space == StateSpace::Global) {
    Word next =
        program.globals.empty()
            ? getGlobalStart(program.addressSize)
            : GlobalMemory::getAddressAfter(program.globals.back().address +
                                            program.globals.back().size);
    address.offset = reserve(next, size, alignment, 0);
    program.globals.push_back({address.offset, size, {}});
    fits = size < maxVariableBytes;
  } else if (address.space == StateSpace::Const) {
    Word used = program.constantMemory.size();
    address.offset = reserve(used, size, alignment);
    fits = used <= maxSegmentBytes;
    program.constantMemory.resize(std::min(used, maxSegmentBytes));
  } else if (address.space == StateSpace::Shared) {
    address.offset = reserve(program.staticSharedBytes, size, alignment);
    fits = program.staticSharedBytes <= maxSegmentBytes;
  } else {
    address.offset = reserve(program.staticLocalBytes, size, alignment);
    fits = program.staticLocalBytes <= maxStackBytes;
  }
  if (!fits)
    return refuse("it does not fit in " + ISA::getName(address.space) +
                  " memory");
  if (storage.initializer)
    uninitialized.push_back(op);
  return address;
}

Word ModuleLoader::getInitialBits(Operation *op, DataType type,
                                  Attribute value) {
  if (auto integer = dyn_cast<IntegerAttr>(value))
    return integer.getInt();
  if (auto real = dyn_cast<FloatAttr>(value)) {
    Word bits = real.getValue().bitcastToAPInt().getZExtValue();
    auto kind = real.getType().isF32() ? ISA::Term::Kind::Single
                                       : ISA::Term::Kind::Double;
    return semantics::getLiteralBits(ISA::Term::get(kind, int64_t(bits)), type);
  }

  auto reference = cast<AddressOfAttr>(value);
  auto name = dyn_cast<FlatSymbolRefAttr>(reference.getSymbol());
  Operation *target =
      name ? lookup(name.getAttr())
           : op->getOperand(cast<IntegerAttr>(reference.getSymbol()).getInt())
                 .getDefiningOp();
  Operand address = target ? getAddress(target, op->getLoc()) : Operand();
  if (!target || address.rows.front() != ZeroRow ||
      address.space == StateSpace::Local)
    fail(op->getLoc(), "the initializer needs an address that is not fixed");
  Word bits = address.offset;
  if (reference.getGeneric())
    bits += getWindowBase(address.space);
  if (IntegerAttr offset = reference.getOffset())
    bits += offset.getInt();
  if (uint64_t mask = reference.getMask())
    bits = (bits & mask) >> llvm::countr_zero(mask);
  return bits;
}

/// Unlike the manual, ptxas does not pad a short row.
void ModuleLoader::initialize(Operation *op, VariableType type, Attribute value,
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
      initialize(op, type, element, bytes);
  } else {
    append(getInitialBits(op, type.getDataType(), value));
  }
}

void ModuleLoader::initializeVariables() {
  // An initializer may bring in more variables.
  while (!uninitialized.empty() && !failed) {
    Operation *op = uninitialized.back();
    uninitialized.pop_back();
    Storage storage = Storage::of(op).value_or(Storage());
    auto type = cast<VariableType>(storage.type);
    std::vector<uint8_t> bytes;
    initialize(op, type, storage.initializer, bytes);

    Word address = variables[op].offset;
    if (type.getSpace() == StateSpace::Const)
      llvm::copy(bytes,
                 program.constantMemory.data() + (address - segmentStart));
    else if (type.getSpace() == StateSpace::Global)
      llvm::partition_point(program.globals, [&](const GlobalVariable &other) {
        return other.address < address;
      })->initialBytes = std::move(bytes);
    else
      fail(op->getLoc(),
           "only '.global' and '.const' variables can be initialized");
  }
}

} // namespace mlir::ptx::interpreter
