//===- Draft.h - An instruction that is being built -------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_IR_BUILD_DRAFT_H
#define PTX_LIB_DIALECT_PTX_IR_BUILD_DRAFT_H

#include "ptx/Dialect/PTX/IR/Builder.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"

namespace mlir::ptx::detail {

using Node = BuilderOperand::Node;

/// A candidate for all operands of an instruction, which may be invalid.
struct Draft {
  SmallVector<Node, 8> nodes;
  /// It has no variant unless the operands are valid.
  ISA::Binding binding;

  SmallVector<ISA::Term> getTerms() const {
    return llvm::map_to_vector(nodes, [](const Node &n) { return n.term; });
  }
  /// Appends the terms and the inputs to those of `parts`.
  void addOperandsTo(InstructionParts &parts) const;
  /// The types of the destinations, then of the results that the form implies.
  SmallVector<Type, 2> getResultTypes(MLIRContext *context,
                                      ValueRange implicit) const;
};

/// Finds the destinations, and their types, with which some sources are valid.
class Inference {
public:
  /// The version and target rule nothing out; the verifier checks those.
  Inference(MLIRContext *context, const ISA::Match &match,
            const ISA::Platform &platform = {});

  /// Without `destinations`, the draft has the usual ones.
  Draft run(ArrayRef<Node> destinations, ArrayRef<Node> sources) const;
  /// Checks the draft, and gives floating-point literals their precision.
  void bind(Draft &draft) const;

  /// Of a direct call.
  std::optional<Signature> callee;

private:
  void appendUsual(const ISA::Operand &operand, unsigned choice,
                   SmallVectorImpl<Node> &nodes) const;
  void assignTypes(const ISA::Operand &operand, unsigned choice,
                   MutableArrayRef<Node> nodes) const;

  MLIRContext *context;
  const ISA::Match &match;
  ISA::Platform platform;
};

/// Turns the addresses among the nodes into `ptx.address` ops, which it appends
/// to `created`.
void createAddresses(OpBuilder &builder, Location loc, const ISA::Match &match,
                     MutableArrayRef<Node> nodes,
                     SmallVectorImpl<Operation *> &created);

/// Why the nodes are not a well-formed list of operands, if they are not.
ISA::MaybeFault checkStructure(ArrayRef<Node> nodes);

/// Tells the builder's listener of an op that was inserted without one, and of
/// all that the op holds.
void notifyCreated(OpBuilder &builder, Operation *op);

/// The message of a fault, with its hint.
std::string describe(const ISA::Fault &fault);

} // namespace mlir::ptx::detail

#endif // PTX_LIB_DIALECT_PTX_IR_BUILD_DRAFT_H
