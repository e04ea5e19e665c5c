//===- LoadVariables.cpp - Lays out and initializes variables -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loader.h"

namespace mlir::ptx::interpreter {

/// No global variable is larger, so that sums of sizes cannot overflow.
constexpr Word maxVariableBytes = Word(1) << 32;

Word reserve(Word &used, Word size, Word alignment, Word start) {
  used = llvm::alignTo(start + used, std::min(alignment, maxVariableBytes)) -
         start;
  return start + std::exchange(used, used + std::min(size, maxVariableBytes));
}

/// The sizes of the variable, of an element of each dimension and of a scalar.
static SmallVector<uint64_t> getStrides(VariableType type,
                                        Attribute initializer) {
  SmallVector<uint64_t> shape(type.getShape());
  if (type.getLanes() > 1)
    shape.push_back(type.getLanes());
  if (type.isUnsized()) {
    if (auto integers = dyn_cast_if_present<DenseI64ArrayAttr>(initializer))
      shape.front() = integers.size();
    else if (auto list = dyn_cast_if_present<ArrayAttr>(initializer))
      shape.front() = list.size();
  }
  SmallVector<uint64_t> strides = {type.getElementSize() / type.getLanes()};
  for (uint64_t extent : llvm::reverse(shape))
    strides.insert(strides.begin(),
                   llvm::SaturatingMultiply(strides.front(), extent));
  return strides;
}

Operand ModuleLoader::allocate(Operation *op, const Storage &storage,
                               Location use) {
  auto type = cast<VariableType>(storage.type);
  Word size = getStrides(type, storage.initializer).front();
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

void ModuleLoader::initialize(Operation *op, VariableType type, Attribute value,
                              ArrayRef<uint64_t> strides, Word offset,
                              std::vector<uint8_t> &bytes) {
  auto write = [&](Word at, Word bits) {
    Word size = strides.back();
    bytes.resize(std::max<Word>(bytes.size(), at + size));
    writeBytes(&bytes[at], std::min<Word>(size, 8), bits);
  };
  if (auto integers = dyn_cast<DenseI64ArrayAttr>(value)) {
    for (auto [i, integer] : llvm::enumerate(integers.asArrayRef()))
      write(offset + i * strides[1], integer);
  } else if (auto list = dyn_cast<ArrayAttr>(value)) {
    for (auto [i, element] : llvm::enumerate(list))
      initialize(op, type, element, strides.drop_front(),
                 offset + i * strides[1], bytes);
  } else {
    write(offset, getInitialBits(op, type.getDataType(), value));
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
    initialize(op, type, storage.initializer,
               getStrides(type, storage.initializer), 0, bytes);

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
