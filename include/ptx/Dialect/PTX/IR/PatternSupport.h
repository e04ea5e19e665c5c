//===- PatternSupport.h - What DRR and PDLL patterns call -------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Include this and InstructionOps.h before the code that is generated from
// patterns which use Patterns.td or Patterns.pdll.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PATTERNSUPPORT_H
#define PTX_DIALECT_PTX_IR_PATTERNSUPPORT_H

#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/InstructionEdit.h"

namespace mlir::ptx::patterns {

/// The instruction that DRR has bound to a name. DRR passes only its results;
/// an op that has none can only be the pattern's root.
inline InstructionOpInterface getOp(ResultRange results, Operation *root) {
  return cast<InstructionOpInterface>(
      results.empty() ? root : results.front().getOwner());
}

/// Starts an edit of such an instruction, or goes on with one.
inline InstructionEdit edit(ResultRange results, Operation *root) {
  return InstructionEdit(getOp(results, root));
}
inline InstructionEdit edit(InstructionEdit started, Operation *) {
  return started;
}

/// A source of a new instruction. DRR passes a new op, or an op's results.
template <typename T>
BuilderOperand toOperand(const T &source) {
  if constexpr (std::is_base_of_v<OpState, T>) {
    return toOperand(source->getResults());
  } else if constexpr (std::is_convertible_v<T, BuilderOperand>) {
    return source;
  } else {
    ValueRange values(source);
    return values.size() == 1 ? values.front() : PTXBuilder::vectorOf(values);
  }
}
template <typename... Ts>
SmallVector<BuilderOperand> toOperands(const Ts &...sources) {
  return {toOperand(sources)...};
}

/// The spelling, with the op's modifiers in place of a `*`.
Chain expandSpelling(StringRef spelling, InstructionOpInterface op);

/// Gives the instruction of an edit another spelling and sources.
inline InstructionEdit respell(InstructionEdit edit, StringRef spelling,
                               ArrayRef<BuilderOperand> sources) {
  return edit.respell(expandSpelling(spelling, edit.getOp()))
      .setSources(sources);
}

/// The syntax of an unguarded op with one result, whose SSA operands are
/// exactly its sources.
SyntaxAttr getPlainSyntax(MLIRContext *context, unsigned numSources);

/// Whether the op would be valid with the modifier. An operand that comes with
/// the modifier counts as the literal 0.
bool canAdd(InstructionOpInterface op, ISA::Modifier modifier);

/// The modifier that a string names. It is empty after an error at `op`.
std::optional<ISA::Modifier> parseModifier(Operation *op, Attribute name);
/// The source whose position is an integer attribute, or null.
InstructionOperand getSource(Operation *op, Attribute position);
/// Whether the source is that integer or floating-point attribute's number.
bool isNumber(const InstructionOperand &source, Attribute number);

/// The edit that replaces the modifier `from` by `to`, each a string or null.
/// It is empty after an error at `op`, and so is the next.
std::optional<InstructionEdit> changeModifier(Operation *op, Attribute from,
                                              Attribute to);
/// The edit that gives `op` another spelling, as for `expandSpelling`, and
/// keeps the sources at the positions in an array.
std::optional<InstructionEdit> respell(Operation *op, Attribute spelling,
                                       Attribute positions);
inline LogicalResult check(const std::optional<InstructionEdit> &edit) {
  return success(edit && !edit->check());
}

/// The result patterns of DRR and PDLL cannot fail. If the instruction is not
/// valid, these emit an error and make an op that does not verify in its place,
/// so that the pass fails.
Operation *create(OpBuilder &builder, Operation *op,
                  const std::optional<InstructionEdit> &edit);
Operation *create(OpBuilder &builder, Location loc, StringRef spelling,
                  ArrayRef<BuilderOperand> sources);
inline Operation *create(OpBuilder &builder, const InstructionEdit &edit) {
  return create(builder, edit.getOp(), edit);
}

} // namespace mlir::ptx::patterns

#endif // PTX_DIALECT_PTX_IR_PATTERNSUPPORT_H
