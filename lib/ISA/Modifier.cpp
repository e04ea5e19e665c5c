//===- Modifier.cpp - Modifiers, data types and state spaces --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Modifier.h"

#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx::isa;

static const ptx::isa::detail::ModifierInfo &getInfo(Modifier modifier) {
  return ptx::isa::detail::modifierInfos[static_cast<unsigned>(modifier)];
}

Modifier ptx::isa::lookupModifier(StringRef name) {
  const auto *found =
      llvm::partition_point(detail::modifiersByName, [&](Modifier modifier) {
        return getName(modifier) < name;
      });
  if (found == detail::modifiersByName.end() || getName(*found) != name)
    return Modifier::None;
  return *found;
}

StringRef ptx::isa::getName(Modifier modifier) {
  return getInfo(modifier).name;
}

std::optional<unsigned> ptx::isa::getNumber(Modifier modifier, unsigned index) {
  StringRef rest = getName(modifier);
  unsigned number = 0;
  for (unsigned i = 0; i <= index; ++i) {
    rest = rest.drop_until(llvm::isDigit);
    if (rest.consumeInteger(10, number))
      return std::nullopt;
  }
  return number;
}

std::optional<unsigned> ptx::isa::getVectorLane(Modifier selector) {
  const auto *found = llvm::find(detail::vectorComponents, selector);
  if (found == detail::vectorComponents.end())
    return std::nullopt;
  return (found - detail::vectorComponents.begin()) % 4;
}

DataType ptx::isa::getDataType(Modifier modifier) {
  return getInfo(modifier).kind == TypeKind::None
             ? DataType::None
             : static_cast<DataType>(modifier);
}

unsigned ptx::isa::getBitWidth(DataType type) {
  return getInfo(getModifier(type)).bitWidth;
}

TypeKind ptx::isa::getKind(DataType type) {
  return getInfo(getModifier(type)).kind;
}

bool ptx::isa::isDeclarable(DataType type) {
  return getInfo(getModifier(type)).declarable;
}

DataType ptx::isa::findDataType(TypeKind kind, unsigned bitWidth) {
  for (unsigned i = 1; detail::modifierInfos[i].kind != TypeKind::None; ++i) {
    const detail::ModifierInfo &info = detail::modifierInfos[i];
    if (info.declarable && info.kind == kind && info.bitWidth == bitWidth)
      return static_cast<DataType>(i);
  }
  return DataType::None;
}

std::optional<StateSpace> ptx::isa::getStateSpace(Modifier modifier) {
  return getInfo(modifier).space;
}

unsigned ptx::isa::detail::getOrderClass(Modifier modifier) {
  return getInfo(modifier).orderClass;
}

static constexpr StringLiteral spaceNames[] = {
    "generic", "global", "shared", "shared_cluster", "const", "local", "param",
    "tmem",    "tex",    "reg"};

StringRef ptx::isa::getName(StateSpace space) {
  return spaceNames[static_cast<unsigned>(space)];
}

std::optional<StateSpace> ptx::isa::lookupStateSpace(StringRef name) {
  const auto *found = llvm::find(spaceNames, name);
  if (found == std::end(spaceNames))
    return std::nullopt;
  return static_cast<StateSpace>(found - std::begin(spaceNames));
}
