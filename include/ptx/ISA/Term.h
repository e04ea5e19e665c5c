//===- Term.h - The operands of an instruction, as written ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_TERM_H
#define PTX_ISA_TERM_H

#include "ptx/ISA/Language.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::ptx::ISA {

/// One node of an instruction's operands. The nodes are listed in the order of
/// the text, so a group comes before the terms that it holds.
struct Term {
  enum class Kind : uint8_t {
    /// A register, value, variable or address: the `index`th input.
    Input,
    /// A destination in value form: the `index`th result.
    Result,
    Sink,
    Integer,
    /// The bits of a `0f` literal.
    Single,
    /// The bits of any other floating-point literal.
    Double,
    /// `index` is into SpecialRegister::all().
    SpecialRegister,
    /// The label or table of a branch; the op's successors say which.
    Label,
    /// The function of a direct call; the op names it.
    Callee,
    // In a group, `value` counts all the terms inside it.
    /// `{a, b}`
    Vector,
    /// `[a, b]`
    Brackets,
    /// `a|b`
    Pair,
    /// `(a, b)`
    List,
    /// `a[b]`
    Element
  };
  enum class Prefix : uint8_t { None, Not, Minus };

  Kind kind = Kind::Input;
  Prefix prefix = Prefix::None;
  /// `a+4`, where `value` is the 4.
  bool hasOffset = false;
  /// The `x` of `v.x`, or the `b0` of `a.b0`.
  Modifier selector = Modifier::None;
  uint32_t index = 0;
  int64_t value = 0;

  static Term get(Kind kind, int64_t value = 0) {
    Term term;
    term.kind = kind;
    term.value = value;
    return term;
  }

  bool isGroup() const { return kind >= Kind::Vector; }
  bool isLiteral() const {
    return kind == Kind::Integer || kind == Kind::Single ||
           kind == Kind::Double;
  }
  /// The number of terms that this one spans, itself included.
  unsigned getSpan() const { return isGroup() ? value + 1 : 1; }
  const SpecialRegister &getSpecialRegister() const {
    return SpecialRegister::all()[index];
  }

  bool operator==(const Term &other) const {
    return getHead() == other.getHead() && index == other.index &&
           value == other.value;
  }
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM's hashing hook.
  friend llvm::hash_code hash_value(const Term &term) {
    return llvm::hash_combine(term.getHead(), term.index, term.value);
  }

private:
  uint64_t getHead() const {
    return uint64_t(kind) | uint64_t(prefix) << 8 | uint64_t(hasOffset) << 16 |
           uint64_t(selector) << 24;
  }
};

using TermIndices = SmallVector<unsigned, 8>;

/// The indices of the terms that are whole operands.
TermIndices getOperandTerms(ArrayRef<Term> terms);
/// The indices of the terms directly inside the group at `group`.
TermIndices getChildren(ArrayRef<Term> terms, unsigned group);

/// Whether a term is a special register that changes between reads.
bool readsVolatileRegister(ArrayRef<Term> terms);

/// Numbers the inputs and the results in the order of the text.
void numberTerms(MutableArrayRef<Term> terms);

/// Why the terms are not a well-formed list of operands, if they are not.
MaybeFault checkStructure(ArrayRef<Term> terms);

/// What stands around and between the terms of a group.
struct Punctuation {
  StringRef open, separator, close;
};
Punctuation getPunctuation(Term::Kind group);

/// Prints the terms as PTX. `printNamed` is called for each input, result,
/// label and callee, and prints the name or address alone.
void printTerms(raw_ostream &os, ArrayRef<Term> terms,
                function_ref<void(unsigned)> printNamed);
/// A literal as PTX.
std::string formatLiteral(Term::Kind kind, int64_t value);

/// What an input or result of an instruction is.
struct ValueInfo {
  enum class Kind : uint8_t {
    /// None of the below; also the base of an address that is just a number.
    None,
    Register,
    /// An SSA value. It will be given a register that suits its uses.
    Value,
    Variable,
    Function,
    /// A call prototype or a list of call targets.
    Callees
  };

  /// For an address, these describe its base.
  Kind kind = Kind::None;
  DataType type = DataType::None;
  uint8_t lanes = 1;
  bool isArray = false;
  bool isAddress = false;
  /// Where a variable is, or where an address points.
  StateSpace space = StateSpace::Generic;

  /// An address that is an integer too, as an `!llvm.ptr` is.
  bool isPointer = false;

  /// The elements of an SSA vector, which may stand for several registers; see
  /// Fragments.h. `kind` and `type` describe it as one register, if one fits.
  uint16_t numElements = 0;
  /// The size of the vector's last dimension.
  uint16_t rowLength = 0;
  uint8_t elementWidth = 0;
  /// None if no register holds just one element.
  DataType elementType = DataType::None;

  bool isRegisterOrValue() const {
    return (!isAddress || isPointer) &&
           (kind == Kind::Register || kind == Kind::Value);
  }
};

/// The operands of one instruction.
struct OperandList {
  ArrayRef<Term> terms;
  ArrayRef<ValueInfo> inputs;
  ArrayRef<ValueInfo> results;

  /// Null unless the term is an input or a result.
  const ValueInfo *getInfo(const Term &term) const {
    if (term.kind == Term::Kind::Input)
      return &inputs[term.index];
    return term.kind == Term::Kind::Result ? &results[term.index] : nullptr;
  }
};

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_TERM_H
