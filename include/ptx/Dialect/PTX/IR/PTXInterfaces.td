//===- PTXInterfaces.td - The interface of instructions -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXINTERFACES_TD
#define PTX_DIALECT_PTX_IR_PTXINTERFACES_TD

include "mlir/Interfaces/SideEffectInterfaces.td"
include "ptx/Dialect/PTX/IR/PTXAttrs.td"
include "ptx/ISA/ISA.td"

def PTX_InstructionOpInterface : OpInterface<"InstructionOpInterface"> {
  let cppNamespace = "::mlir::ptx";
  let description = [{
    An op that stands for a mnemonic of the ISA table. All that such ops do
    comes from the table through this interface.
  }];

  let methods = [
    StaticInterfaceMethod<"The op's row of the table.", "ISA::Opcode",
                          "getOpcode">,
    InterfaceMethod<"The modifiers.", "ModifiersAttr", "getModifiersAttr">,
    InterfaceMethod<"Replaces the modifiers.", "void", "setModifiersAttr",
                    (ins "ModifiersAttr":$modifiers)>,
    InterfaceMethod<"The shape of the operands.", "SyntaxAttr",
                    "getSyntaxAttr">,
    InterfaceMethod<"Replaces the shape of the operands.", "void",
                    "setSyntaxAttr", (ins "SyntaxAttr":$syntax)>
  ];

  let extraClassDeclaration = [{
    const ISA::Match &getMatch() {
      return getModifiersAttr().match(getOpcode());
    }
    /// The guarding predicate, or null.
    Value getGuard();
    /// The operands that PTX does not write: the carry flag, the values that
    /// pass through a wait or fence, or those that a function returns.
    OperandRange getImplicitOperands();
    /// What the destinations are when the guard fails; empty if that is
    /// undefined.
    OperandRange getOldValues();

    /// The operands as PTX writes them: each a value, a literal or a group.
    /// The guard, the old values and the implicit operands are not among them.
    /// A destination is only written, and all others are sources. What the op
    /// lacks is null, and an invalid op has none.
    SmallVector<InstructionOperand, 4> getDestinations();
    SmallVector<InstructionOperand, 4> getSources();
    InstructionOperand getDestination(unsigned index = 0);
    InstructionOperand getSource(unsigned index);
    /// The operand that has this name in the op's form.
    InstructionOperand getNamedOperand(ISA::OperandName name);
    /// The `index`th operand that is an address.
    InstructionOperand getAddress(unsigned index = 0);

    /// Whether the modifier is written. For this and the queries below, the
    /// modifiers that the manual implies do not count: they give None.
    bool has(ISA::Modifier modifier);
    ISA::Modifier getModifier(ISA::SlotName slot);
    /// The types among the modifiers, in order: two for `cvt.f32.s32`.
    SmallVector<ISA::DataType, 4> getDataTypes();
    ISA::DataType getDataType(unsigned index = 0);
    ISA::RoundingModifier getRounding();
    ISA::MemoryScope getMemoryScope();
    ISA::MemoryOrder getMemoryOrder();
    /// 4 with `.v4`, and 1 without such a modifier.
    unsigned getVectorLength();
    /// The first space among the modifiers, or else that of the first address.
    std::optional<ISA::StateSpace> getStateSpace();

    /// Checks the op against the table. If it is valid, `binding` says which
    /// form it is.
    ISA::MaybeFault check(const ISA::Platform &platform,
                          ISA::Binding *binding = nullptr);
    /// The form of a valid op, preferring those that its platform has.
    FailureOr<ISA::Binding> bind();
    /// The same without a copy; null if the op is invalid. Ops that are alike
    /// share one binding, which lives as long as the context.
    const ISA::Binding *findBinding();
    /// The same for an op that must be valid.
    const ISA::Binding &getBinding();
  }];

  let verify = [{ return ::mlir::ptx::verifyOp($_op); }];
}

/// Keeps an op from being merged with any other; see Convergence.h. It holds no
/// data, so it is optional in text, and absent from bytecode.
def PTX_IdentityProp : Property<"::mlir::ptx::Identity", "identity of an op"> {
  let defaultValue = "::mlir::ptx::Identity()";
  let convertToAttribute = "(void)$_storage; return UnitAttr::get($_ctxt);";
  let convertFromAttribute = "return ::mlir::success();";
  let hashProperty = "::llvm::hash_code(0)";
  let readFromMlirBytecode = "(void)$_storage;";
  let writeToMlirBytecode = "(void)$_storage;";
}
defvar PTX_Unmergeable = (ins PTX_IdentityProp:$identity);

/// The part that all instructions share, known or not.
class PTX_StatementOp<string mnemonic, list<Trait> traits = []>
    : PTX_Op<mnemonic, traits> {
  dag commonArguments = (ins PTX_ModifiersAttr:$modifiers,
                             PTX_SyntaxAttr:$syntax,
                             Variadic<AnyType>:$inputs);
  let arguments = commonArguments;
  let results = (outs Variadic<AnyType>:$outputs);
  let hasCustomAssemblyFormat = 1;
}

/// `inst` is an Instruction of the ISA table.
class PTX_InstructionOp<Instruction inst, list<Trait> traits = []>
    : PTX_StatementOp<!subst("::", ".", inst.mnemonic), !listconcat(traits, [
        PTX_InstructionOpInterface, ConditionallySpeculatable,
        MemoryEffectsOpInterface])> {
  let summary = inst.summary;

  code commonDeclarations = [{
    static ISA::Opcode getOpcode() {
      return ISA::Opcode::}] # !cast<string>(inst) # [{;
    }
    void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      detail::getInstructionEffects(getOperation(), effects);
    }
    Speculation::Speculatability getSpeculatability() {
      return detail::getInstructionSpeculatability(getOperation());
    }
  }];
  let extraClassDeclaration = commonDeclarations;
  let extraClassDefinition = [{
    ParseResult $cppClass::parse(OpAsmParser &parser, OperationState &state) {
      return detail::parseInstruction(parser, state, getOpcode());
    }
    void $cppClass::print(OpAsmPrinter &printer) {
      detail::printInstruction(printer, getOperation());
    }
  }];
}

#endif // PTX_DIALECT_PTX_IR_PTXINTERFACES_TD
