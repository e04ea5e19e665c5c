//===- Modifier.h - Modifiers, data types and state spaces ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_MODIFIER_H
#define PTX_ISA_MODIFIER_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

// The enumerations of the table. Their numbers may change in any release.
//
// - Opcode, DataType and Feature.
// - Modifier: a word that the table knows to follow a dot, as in `Global`,
//   `L2CacheHint`, `L2_128B` and `_2d`. Each data type is the modifier with the
//   same number. Selectors have no enumerators; `lookupModifier` finds them.
// - RoundingModifier, MemoryScope, MemoryOrder and VectorSize: kinds of
//   modifiers. `getMemoryScope(Modifier)` and the like give None for another
//   kind, and `getModifier` is their inverse.
// - SlotName and OperandName: what the forms call their slots and operands.
#include "ptx/ISA/Enums.h.inc"

namespace mlir::ptx::ISA {

/// `name` has no dot. Gives None for an unknown word.
Modifier lookupModifier(StringRef name);
StringRef getName(Modifier modifier);
StringRef getName(SlotName name);
StringRef getName(OperandName name);

/// The `index`th number in the modifier, as 8 is the second of `m16n8k16`.
std::optional<unsigned> getNumber(Modifier modifier, unsigned index = 0);

/// The lane that a selector such as `x` or `g` names.
std::optional<unsigned> getVectorLane(Modifier selector);

enum class TypeKind : uint8_t {
  None,
  Predicate,
  Bits,
  Unsigned,
  Signed,
  Float,
  /// An alternate or packed format, which lives in bit-size registers.
  Format,
  /// A texture, sampler or surface.
  Handle
};

/// None unless the modifier is a type.
DataType getDataType(Modifier modifier);
inline DataType lookupDataType(StringRef name) {
  return getDataType(lookupModifier(name));
}
inline Modifier getModifier(DataType type) {
  return static_cast<Modifier>(type);
}
inline StringRef getName(DataType type) { return getName(getModifier(type)); }
unsigned getBitWidth(DataType type);
TypeKind getKind(DataType type);
/// Whether a variable can have this type.
bool isDeclarable(DataType type);
/// The declarable type of this kind and width, or None.
DataType findDataType(TypeKind kind, unsigned bitWidth);

inline bool isInteger(DataType type) {
  return getKind(type) == TypeKind::Unsigned ||
         getKind(type) == TypeKind::Signed;
}
inline bool isIntegerOrBits(DataType type) {
  return isInteger(type) || getKind(type) == TypeKind::Bits;
}

enum class StateSpace : uint8_t {
  Generic,
  Global,
  Shared,
  SharedCluster,
  Const,
  Local,
  Param,
  /// The tensor memory of the `tcgen05` instructions.
  Tensor,
  /// The `.tex` space of PTX 1.4 and earlier.
  Texture,
  Register
};

/// The space that a modifier such as `shared::cta` names.
std::optional<StateSpace> getStateSpace(Modifier modifier);
/// The space's keyword, as in "global" or "shared_cluster".
StringRef getName(StateSpace space);
std::optional<StateSpace> lookupStateSpace(StringRef name);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_MODIFIER_H
