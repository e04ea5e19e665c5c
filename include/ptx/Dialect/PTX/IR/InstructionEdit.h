//===- InstructionEdit.h - Checked changes to an instruction ----*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_INSTRUCTIONEDIT_H
#define PTX_DIALECT_PTX_IR_INSTRUCTIONEDIT_H

#include "ptx/Dialect/PTX/IR/Builder.h"

namespace mlir::ptx {

/// Changes to an instruction, which are checked and made together:
///
///   InstructionEdit(load)
///       .add(ISA::Modifier::L2CacheHint)
///       .set(ISA::OperandName::CachePolicy, policy)
///       .apply(rewriter);
///
/// All else stays: the guard, the old values, the implicit operands, the types
/// of the results and the attributes. Nothing emits a diagnostic, and nothing
/// changes the IR unless the new instruction is valid on the op's platform.
class InstructionEdit {
public:
  explicit InstructionEdit(InstructionOpInterface op);

  /// Puts a modifier that the op lacks into its usual place. That may make it
  /// another op, as `.nc` makes a `ptx.ld` a `ptx.ld.global.nc`.
  InstructionEdit &add(ISA::Modifier modifier);
  /// These two fail unless the op has the modifier that they take away.
  InstructionEdit &remove(ISA::Modifier modifier);
  InstructionEdit &replace(ISA::Modifier from, ISA::Modifier to);
  /// Fills a slot, whatever it held. None empties it.
  InstructionEdit &set(ISA::SlotName slot, ISA::Modifier modifier);
  /// Replaces the mnemonic and all modifiers.
  InstructionEdit &respell(const Chain &spelling);

  /// Replaces an operand of the op, or an element of one.
  InstructionEdit &set(const InstructionOperand &which, BuilderOperand operand);
  /// Replaces the operand of this name, or adds it if the op lacks it.
  InstructionEdit &set(ISA::OperandName name, BuilderOperand operand);
  InstructionEdit &remove(const InstructionOperand &which);
  /// Replaces all operands but the destinations.
  InstructionEdit &setSources(ArrayRef<BuilderOperand> operands);

  InstructionOpInterface getOp() const { return op; }
  /// The mnemonic and modifiers, as changed so far.
  std::string getSpelling() const;

  /// Why the changes cannot be made, if they cannot.
  ISA::MaybeFault check() const;
  /// Replaces the op by its changed copy, and gives that. Otherwise it tells
  /// the rewriter why not, so a pattern can return its result.
  FailureOr<InstructionOpInterface> apply(RewriterBase &rewriter) const;
  /// Makes the copy at the builder's insertion point, and leaves the op. It is
  /// null if `check` finds a fault.
  InstructionOpInterface create(OpBuilder &builder) const;

private:
  using Nodes = SmallVectorImpl<BuilderOperand::Node>;

  InstructionEdit &fail(const Twine &message);
  /// Notes what is wrong with an operand that the user gave.
  void checkGiven(const BuilderOperand &operand);
  void appendTerm(unsigned index, Nodes &nodes) const;
  ISA::MaybeFault appendOperands(const ISA::Match &match, Nodes &nodes) const;
  /// Appends the ops that it makes to `created`, even if there is a fault. The
  /// instruction is the last of them.
  ISA::MaybeFault build(OpBuilder &builder,
                        SmallVectorImpl<Operation *> &created) const;

  InstructionOpInterface op;
  /// The spelling, split at its dots.
  SmallVector<std::string> segments;
  /// New operands, by the index of the term they replace. Empty ones remove it.
  llvm::SmallDenseMap<unsigned, BuilderOperand, 2> replaced;
  SmallVector<std::pair<ISA::OperandName, BuilderOperand>, 1> added;
  std::optional<BuilderOperand> sources;
  /// The first change that made no sense.
  ISA::MaybeFault fault;
};

/// Replaces `op` by another instruction with the same destinations, guard and
/// old values, if that is valid. The sources may be operands of any op:
///
///   return replaceInstruction(rewriter, div, "rcp.rn.f32", {div.getB()});
inline FailureOr<InstructionOpInterface>
replaceInstruction(RewriterBase &rewriter, InstructionOpInterface op,
                   const Chain &spelling, ArrayRef<BuilderOperand> sources) {
  return InstructionEdit(op).respell(spelling).setSources(sources).apply(
      rewriter);
}

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_INSTRUCTIONEDIT_H
