//===- Tables.h - Generated tables that are not public --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_ISA_TABLES_H
#define PTX_LIB_ISA_TABLES_H

#include "ptx/ISA/Instruction.h"
#include "ptx/ISA/Language.h"
#include "ptx/ISA/NumberFormat.h"

namespace mlir::ptx::ISA::detail {

struct ModifierInfo {
  StringLiteral name;
  TypeKind kind;
  unsigned bitWidth;
  bool declarable;
  std::optional<StateSpace> space;
  /// Modifiers of one class, other than 0, must fill their slots in order.
  unsigned orderClass;
};

struct FeatureInfo {
  StringLiteral subject;
  Availability availability;
  Availability removal;
};

/// To the instruction, `name` means the same as `usual`, which may be empty.
struct Synonym {
  Opcode opcode;
  StringLiteral name, usual;
};

/// Indexed by Modifier. The data types come first, after None.
extern const ArrayRef<ModifierInfo> modifierInfos;
extern const ArrayRef<Modifier> modifiersByName;
extern const ArrayRef<Modifier> vectorComponents;
extern const ArrayRef<Modifier> strayModifiers;
extern const ArrayRef<Synonym> synonyms;
/// Indexed by DataType, from the one after None.
extern const ArrayRef<Elements> elementInfos;
/// Indexed by Feature.
extern const ArrayRef<FeatureInfo> featureInfos;

unsigned getOrderClass(Modifier modifier);

} // namespace mlir::ptx::ISA::detail

#endif // PTX_LIB_ISA_TABLES_H
