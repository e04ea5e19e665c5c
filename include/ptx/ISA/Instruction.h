//===- Instruction.h - The rows of the ISA table --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Constant data that ptx-tblgen makes from include/ptx/ISA/Table.
// docs/isa-table.md explains the fields.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_INSTRUCTION_H
#define PTX_ISA_INSTRUCTION_H

#include "ptx/ISA/Modifier.h"
#include "ptx/ISA/Platform.h"
#include "llvm/ADT/BitmaskEnum.h"

namespace mlir::ptx::ISA {
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// An expression over a form's slots and operands; opaque outside this library.
struct Expr;

/// A place for one modifier.
struct Slot {
  /// Empty unless the table names the slot.
  StringLiteral name;
  ArrayRef<Modifier> members;
  bool optional;
  /// The modifier must stand directly after the stem.
  bool attached;
};

/// Table/Schema.td says what each of these means.
enum class Effects : uint16_t {
  None = 0,
  Convergent = 1 << 0,
  Volatile = 1 << 1,
  Ordering = 1 << 2,
  ReadsMemory = 1 << 3,
  WritesMemory = 1 << 4,
  ReadsCarry = 1 << 5,
  WritesCarry = 1 << 6,
  AsyncResult = 1 << 7,
  AwaitsResults = 1 << 8,
  FencesRegisters = 1 << 9,
  EndsThread = 1 << 10,
  ClosesGroup = 1 << 11,
  LLVM_MARK_AS_BITMASK_ENUM(ClosesGroup)
};

struct ConditionalEffect {
  Effects effect;
  /// Null if the effect is unconditional.
  const Expr *condition;
  StringLiteral conditionText;
};

/// What an operand takes besides, or instead of, a register or literal.
enum class Allows : uint16_t {
  None = 0,
  OnlyRegister = 1 << 0,
  OnlyLiteral = 1 << 1,
  OnlySink = 1 << 2,
  WiderRegister = 1 << 3,
  Sink = 1 << 4,
  Minus = 1 << 5,
  SpecialRegister = 1 << 6,
  Symbol = 1 << 7,
  IntegerLiteral = 1 << 8,
  FloatLiteral = 1 << 9,
  NoBraces = 1 << 10,
  NoSelector = 1 << 11,
  MixedTypes = 1 << 12,
  NarrowAddress = 1 << 13,
  ExactType = 1 << 14,
  NoPredicate = 1 << 15,
  LLVM_MARK_AS_BITMASK_ENUM(NoPredicate)
};

/// Whether a register, or the memory at an address, is read or written.
enum class Access : uint8_t { None, Read, Write, Update };
inline bool reads(Access access) {
  return access == Access::Read || access == Access::Update;
}
inline bool writes(Access access) {
  return access == Access::Write || access == Access::Update;
}

struct LiteralRange {
  int64_t first, last, step;
};

struct OperandSpec {
  enum class Shape : uint8_t {
    Scalar,
    Vector,
    Address,
    Brackets,
    Pair,
    Label,
    Callee,
    Callees,
    List
  };

  StringLiteral name;
  /// Numbers the operands of a form, for its rules.
  unsigned id;
  Shape shape;
  Access registerAccess;
  Access memoryAccess;
  Allows allows;
  bool optional;
  /// Null if every chain has the operand.
  const Expr *condition;
  /// The types allowed; for an address, its state space.
  ArrayRef<const Expr *> types;
  ArrayRef<const Expr *> lengths;
  ArrayRef<LiteralRange> ranges;
  ArrayRef<Modifier> selectors;
  /// What brackets or a pair hold.
  ArrayRef<const OperandSpec *> parts;

  bool has(Allows flag) const { return any(allows & flag); }
};

struct Rule {
  enum class Kind : uint8_t { Requires, Needs, Removed };

  Kind kind;
  const Expr *condition;
  StringLiteral conditionText;
  /// The modifiers alone do not decide the condition.
  bool readsOperands;
  Availability availability;
  /// The message, subject or advice, by kind.
  StringLiteral text;
};

/// What a form does, if it is an operation that optimisations reason about.
/// Arithmetic is on scalar integers and predicates. Modifiers such as `.sat`,
/// `.hi` and `.volatile` still apply.
enum class Primitive : uint8_t {
  None,
  /// Each destination gets the bits of its own source.
  Copy,
  Load,
  Store,
  /// Takes memory from the stack until the function returns.
  Allocate,
  Add,
  Subtract,
  /// A third source is added to the product.
  Multiply,
  Divide,
  Remainder,
  Absolute,
  Negate,
  Minimum,
  Maximum,
  And,
  Or,
  Xor,
  Not,
  ShiftLeft,
  ShiftRight,
  ExtractField,
  Compare,
  Select,
  Convert
};

/// One line of an instruction's syntax.
struct Form {
  ArrayRef<Slot> slots;
  ArrayRef<const OperandSpec *> operands;
  /// The operands in the table's notation.
  StringLiteral operandText;
  Availability availability;
  ArrayRef<Rule> rules;
  ArrayRef<ConditionalEffect> effects;
  /// How ptxas, and so this row, differs from the manual.
  StringLiteral deviation;
  bool manualOnly;
  /// Exchanging the first two sources changes no bit of the result.
  bool isCommutative;
  /// Variant::getNeutralElement reads these. A null condition always holds.
  std::optional<int64_t> neutral;
  const Expr *neutralCondition;
  Primitive primitive;
  /// Variant::getMaxResult reads this; it may be null.
  const Expr *maxResult;
};

/// One mnemonic of the manual.
struct Instruction {
  Opcode opcode;
  StringLiteral mnemonic;
  StringLiteral summary;
  StringLiteral chapter;
  /// The start of the mnemonic that cannot move among the modifiers.
  StringLiteral stem;
  /// How the mnemonic is usually written, `*` being the first modifier.
  StringLiteral pattern;
  ArrayRef<Form> forms;
  /// Shared by the instructions that start, fence, group or await the same
  /// asynchronous results; empty for all others.
  StringLiteral asyncFamily;
  /// The anchors of the manual's sections on it, for use after `manualURL`.
  ArrayRef<StringLiteral> sections;

  static constexpr StringLiteral manualURL =
      "https://docs.nvidia.com/cuda/parallel-thread-execution/";

  /// Every instruction, indexed by Opcode, in the order of the manual.
  static ArrayRef<Instruction> all();
  static const Instruction &get(Opcode opcode) {
    return all()[static_cast<unsigned>(opcode)];
  }
  /// Finds the instruction with exactly this mnemonic.
  static const Instruction *lookup(StringRef mnemonic);
  /// Finds the instruction that a spelling such as "mad.lo.cc.u32" belongs to:
  /// the longest mnemonic that it holds.
  static const Instruction *resolve(StringRef spelling);

  /// The spelling's modifiers, without the mnemonic. If part of the mnemonic
  /// stands in an unusual place, the chain keeps it, and so the written order.
  std::string getChain(StringRef spelling) const;
  /// The inverse of getChain.
  std::string getSpelling(StringRef chain) const;
};

/// Says why `Instruction::resolve` finds nothing, and what may have been meant.
Fault explainUnknownInstruction(StringRef spelling);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_INSTRUCTION_H
