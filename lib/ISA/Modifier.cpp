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
using namespace mlir::ptx::ISA;

static const ptx::ISA::detail::ModifierInfo &getInfo(Modifier modifier) {
  return ptx::ISA::detail::modifierInfos[static_cast<unsigned>(modifier)];
}

Modifier ptx::ISA::lookupModifier(StringRef name) {
  const auto *found =
      llvm::partition_point(detail::modifiersByName, [&](Modifier modifier) {
        return getName(modifier) < name;
      });
  if (found == detail::modifiersByName.end() || getName(*found) != name)
    return Modifier::None;
  return *found;
}

StringRef ptx::ISA::getName(Modifier modifier) {
  return getInfo(modifier).name;
}

std::optional<unsigned> ptx::ISA::getNumber(Modifier modifier, unsigned index) {
  StringRef rest = getName(modifier);
  unsigned number = 0;
  for (unsigned i = 0; i <= index; ++i) {
    rest = rest.drop_until(llvm::isDigit);
    if (rest.consumeInteger(10, number))
      return std::nullopt;
  }
  return number;
}

std::optional<unsigned> ptx::ISA::getVectorLane(Modifier selector) {
  const auto *found = llvm::find(detail::vectorComponents, selector);
  if (found == detail::vectorComponents.end())
    return std::nullopt;
  return (found - detail::vectorComponents.begin()) % 4;
}

DataType ptx::ISA::getDataType(Modifier modifier) {
  return getInfo(modifier).kind == TypeKind::None
             ? DataType::None
             : static_cast<DataType>(modifier);
}

unsigned ptx::ISA::getBitWidth(DataType type) {
  return getInfo(getModifier(type)).bitWidth;
}

TypeKind ptx::ISA::getKind(DataType type) {
  return getInfo(getModifier(type)).kind;
}

bool ptx::ISA::isDeclarable(DataType type) {
  return getInfo(getModifier(type)).declarable;
}

const Elements &Elements::of(DataType type) {
  static constexpr Elements none{"", 1, {}};
  return type == DataType::None
             ? none
             : detail::elementInfos[static_cast<unsigned>(type) - 1];
}

DataType ptx::ISA::findDataType(TypeKind kind, unsigned bitWidth) {
  for (unsigned i = 1; detail::modifierInfos[i].kind != TypeKind::None; ++i) {
    const detail::ModifierInfo &info = detail::modifierInfos[i];
    if (info.declarable && info.kind == kind && info.bitWidth == bitWidth)
      return static_cast<DataType>(i);
  }
  return DataType::None;
}

std::optional<StateSpace> ptx::ISA::getStateSpace(Modifier modifier) {
  return getInfo(modifier).space;
}

unsigned ptx::ISA::detail::getOrderClass(Modifier modifier) {
  return getInfo(modifier).orderClass;
}

static constexpr StringLiteral spaceNames[] = {
    "generic", "global", "shared", "shared_cluster", "const", "local", "param",
    "tmem",    "tex",    "reg"};

StringRef ptx::ISA::getName(StateSpace space) {
  return spaceNames[static_cast<unsigned>(space)];
}

std::optional<StateSpace> ptx::ISA::lookupStateSpace(StringRef name) {
  const auto *found = llvm::find(spaceNames, name);
  if (found == std::end(spaceNames))
    return std::nullopt;
  return static_cast<StateSpace>(found - std::begin(spaceNames));
}
