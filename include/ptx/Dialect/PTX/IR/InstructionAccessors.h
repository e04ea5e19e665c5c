//===- InstructionAccessors.h - What op classes share -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_INSTRUCTIONACCESSORS_H
#define PTX_DIALECT_PTX_IR_INSTRUCTIONACCESSORS_H

#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "ptx/Dialect/PTX/IR/Builder.h"

namespace mlir::ptx {

template <typename ConcreteType>
class InstructionAccessors;

namespace detail {
/// The types that results usually have with this syntax and these operands.
LogicalResult inferResultTypes(ISA::Opcode opcode, ModifiersAttr modifiers,
                               SyntaxAttr syntax, ValueRange operands,
                               std::optional<Location> location,
                               SmallVectorImpl<Type> &types);

/// Makes an instruction with `PTXBuilder`. Null after a diagnostic.
Operation *createInstruction(OpBuilder &builder, Location loc,
                             ISA::Opcode opcode, const Chain &modifiers,
                             ArrayRef<BuilderOperand> sources);

/// The methods of InferTypeOpInterface that are the same for all instructions.
struct CompatibleResults {
  /// The inferred types are only the usual ones: `add.f32` may give an `i32`,
  /// and `ld.u8` an `i64`. Only a predicate has no other type.
  static bool isCompatibleReturnTypes(TypeRange first, TypeRange second);

  /// Keeps the given types. Every verification calls this, after the op's own
  /// verifier has checked those types against the table.
  static LogicalResult refineReturnTypes(MLIRContext *, std::optional<Location>,
                                         ValueRange, DictionaryAttr,
                                         OpaqueProperties, RegionRange,
                                         SmallVectorImpl<Type> &) {
    return success();
  }
};

/// Offers the methods of InstructionOpInterface, which describes them.
template <typename ConcreteType>
class CommonAccessors
    : public OpTrait::TraitBase<ConcreteType, InstructionAccessors> {
public:
  Value getGuard() { return self().getGuard(); }
  OperandRange getOldValues() { return self().getOldValues(); }
  OperandRange getImplicitOperands() { return self().getImplicitOperands(); }

  auto getDestinations() { return self().getDestinations(); }
  auto getSources() { return self().getSources(); }
  auto getDestination(unsigned index = 0) {
    return self().getDestination(index);
  }
  auto getSource(unsigned index) { return self().getSource(index); }
  auto getNamedOperand(ISA::OperandName name) {
    return self().getNamedOperand(name);
  }
  auto getAddress(unsigned index = 0) { return self().getAddress(index); }

  bool has(ISA::Modifier modifier) { return self().has(modifier); }
  auto getModifier(ISA::SlotName slot) { return self().getModifier(slot); }
  auto getDataTypes() { return self().getDataTypes(); }
  auto getDataType(unsigned index = 0) { return self().getDataType(index); }
  auto getRounding() { return self().getRounding(); }
  auto getMemoryScope() { return self().getMemoryScope(); }
  auto getMemoryOrder() { return self().getMemoryOrder(); }
  unsigned getVectorLength() { return self().getVectorLength(); }
  auto getStateSpace() { return self().getStateSpace(); }

private:
  InstructionOpInterface self() {
    return cast<InstructionOpInterface>(this->getOperation());
  }
};

/// Specialized for each op class, with a getter for each operand that its forms
/// name: `getA()` for `a`, and `getCachePolicy()` for `cache_policy`.
template <typename ConcreteType, typename Base>
struct NamedOperands : Base {};
} // namespace detail
} // namespace mlir::ptx

#include "ptx/ISA/OperandAccessors.h.inc"

namespace mlir::ptx {

/// Gives an op class its accessors and builders. They are templates, so only
/// those that a program uses are compiled.
template <typename ConcreteType>
class InstructionAccessors
    : public detail::NamedOperands<ConcreteType,
                                   detail::CommonAccessors<ConcreteType>>,
      public detail::CompatibleResults {
public:
  /// Makes a checked op with the usual destinations; null after a diagnostic:
  ///
  ///   FmaOp::create(rewriter, loc, "rn.f32", {x, 2.0, add.getB()});
  static ConcreteType create(OpBuilder &builder, Location loc,
                             const Chain &modifiers,
                             ArrayRef<BuilderOperand> sources) {
    return cast_or_null<ConcreteType>(detail::createInstruction(
        builder, loc, ConcreteType::getOpcode(), modifiers, sources));
  }
  /// The same in the builder's form. A failure shows in its `status()`.
  static ConcreteType create(PTXBuilder &builder, const Chain &modifiers,
                             ArrayRef<BuilderOperand> sources) {
    InstructionBuilder pending(builder, ConcreteType::getOpcode(), modifiers);
    return cast_or_null<ConcreteType>(
        pending.create(sources).getOp().getOperation());
  }

  /// The unchecked builders that declarative patterns call. The first infers
  /// the result types; if it cannot, the op has no results and does not verify.
  static void build(OpBuilder &, OperationState &state, ModifiersAttr modifiers,
                    SyntaxAttr syntax, ValueRange inputs) {
    SmallVector<Type> types;
    (void)detail::inferResultTypes(ConcreteType::getOpcode(), modifiers, syntax,
                                   inputs, state.location, types);
    detail::buildInstruction(state, types, modifiers, syntax, inputs);
  }
  template <typename OpT = ConcreteType>
  static void build(OpBuilder &, OperationState &state, TypeRange types,
                    ValueRange inputs,
                    const typename OpT::Properties &properties) {
    detail::buildInstruction(state, types, properties.modifiers,
                             properties.syntax, inputs);
  }
  static ConcreteType create(OpBuilder &builder, Location loc,
                             ModifiersAttr modifiers, SyntaxAttr syntax,
                             ValueRange inputs) {
    return createFromState(builder, loc, modifiers, syntax, inputs);
  }
  template <typename OpT = ConcreteType>
  static ConcreteType create(OpBuilder &builder, Location loc, TypeRange types,
                             ValueRange inputs,
                             const typename OpT::Properties &properties) {
    return createFromState(builder, loc, types, inputs, properties);
  }

  static LogicalResult
  inferReturnTypes(MLIRContext *, std::optional<Location> location,
                   ValueRange operands, DictionaryAttr attributes,
                   OpaqueProperties properties, RegionRange,
                   SmallVectorImpl<Type> &types) {
    auto *stored = properties.as<typename ConcreteType::Properties *>();
    ModifiersAttr modifiers = stored ? stored->modifiers : nullptr;
    SyntaxAttr syntax = stored ? stored->syntax : nullptr;
    // Before an op exists, its properties may still be among its attributes.
    if (!modifiers && attributes) {
      modifiers = attributes.getAs<ModifiersAttr>("modifiers");
      syntax = attributes.getAs<SyntaxAttr>("syntax");
    }
    return detail::inferResultTypes(ConcreteType::getOpcode(), modifiers,
                                    syntax, operands, location, types);
  }

private:
  template <typename... Args>
  static ConcreteType createFromState(OpBuilder &builder, Location loc,
                                      const Args &...args) {
    OperationState state(loc, ConcreteType::getOperationName());
    build(builder, state, args...);
    return cast<ConcreteType>(builder.create(state));
  }
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_INSTRUCTIONACCESSORS_H
