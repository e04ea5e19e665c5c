//===- Patterns.td - Instructions in DRR patterns ----------*- tablegen -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An op's arguments are its modifiers, its syntax and its SSA operands. These
// lack the literals and include the guard, so most patterns bind the whole op
// and use what is defined here:
//
//   def : Pat<(PTX_LdOp:$load $_, $_, $_),
//             (PTX_Edited (PTX_AddModifier<"L2_128B"> $load)),
//             [(PTX_CanAdd<"L2_128B"> $load)]>;
//
// Modifiers and operands are named by their enumerators in C++, so a
// misspelling does not compile. The generated code needs PatternSupport.h.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PATTERNS_TD
#define PTX_DIALECT_PTX_IR_PATTERNS_TD

include "mlir/IR/PatternBase.td"
include "ptx/Dialect/PTX/IR/InstructionOps.td"

/// Pieces of C++. `op0` is the root in the code that mlir-tblgen generates.
class PTX_Cpp<string name = ""> {
  string op = "::mlir::ptx::patterns::getOp($0, op0)";
  string edit = "::mlir::ptx::patterns::edit($0, op0)";
  /// The one kind of range that DRR takes as a replacement.
  string values = "::llvm::SmallVector<::mlir::Value, 4>";
  string modifier = "::mlir::ptx::ISA::Modifier::" # name;
  string operand = "::mlir::ptx::ISA::OperandName::" # name;
}

//===----------------------------------------------------------------------===//
// Constraints, each on a bound instruction: `(PTX_Has<"Global"> $load)`
//===----------------------------------------------------------------------===//

/// A call of a method of InstructionOpInterface, which must give true.
class PTX_Is<string query, string text = query>
    : Constraint<CPred<PTX_Cpp<>.op # "." # query>, text>;
class PTX_IsNot<string query, string text = "not " # query>
    : Constraint<Neg<CPred<PTX_Cpp<>.op # "." # query>>, text>;

class PTX_Has<string modifier>
    : PTX_Is<"has(" # PTX_Cpp<modifier>.modifier # ")",
             "has " # modifier>;
class PTX_Lacks<string modifier>
    : PTX_IsNot<"has(" # PTX_Cpp<modifier>.modifier # ")",
                "lacks " # modifier>;
def PTX_IsUnguarded : PTX_IsNot<"getGuard()", "has no guard">;

/// The source at this position is a literal or a constant op of that number.
class PTX_SourceIsInteger<int position, int number>
    : PTX_Is<"getSource(" # position # ").getInteger() == " # number>;

/// The op would be valid with the modifier, on its module's version and target.
class PTX_CanAdd<string modifier>
    : Constraint<CPred<"::mlir::ptx::patterns::canAdd(" # PTX_Cpp<>.op # ", " #
                       PTX_Cpp<modifier>.modifier # ")">,
                 "can take " # modifier>;

//===----------------------------------------------------------------------===//
// Edits
//===----------------------------------------------------------------------===//
//
// The first argument of an edit is a bound instruction or another edit. The
// guard, the destinations and all that is not named stay as they are.

class PTX_Edit<string call> : NativeCodeCall<PTX_Cpp<>.edit # "." # call>;

class PTX_AddModifier<string modifier>
    : PTX_Edit<"add(" # PTX_Cpp<modifier>.modifier # ")">;
class PTX_RemoveModifier<string modifier>
    : PTX_Edit<"remove(" # PTX_Cpp<modifier>.modifier # ")">;
class PTX_ReplaceModifier<string from, string to>
    : PTX_Edit<"replace(" # PTX_Cpp<from>.modifier # ", " #
               PTX_Cpp<to>.modifier # ")">;

/// `(PTX_SetOperand<"CachePolicy"> edit, source)`
class PTX_SetOperand<string name>
    : PTX_Edit<"set(" # PTX_Cpp<name>.operand #
               ", ::mlir::ptx::patterns::toOperand($1))">;

/// `(PTX_Respell<"rcp.*"> edit, source, ...)` gives it another spelling, in
/// which `*` stands for its modifiers, and one or more other sources.
class PTX_Respell<string spelling>
    : NativeCodeCall<"::mlir::ptx::patterns::respell(" # PTX_Cpp<>.edit #
                     ", \"" # spelling #
                     "\", ::mlir::ptx::patterns::toOperands($1...))">;

/// Makes the edited instruction, and gives its results.
def PTX_Edited : NativeCodeCall<
    PTX_Cpp<>.values # "(::mlir::ptx::patterns::create($_builder, $0)"
    "->getResults())">;

//===----------------------------------------------------------------------===//
// Sources and new instructions
//===----------------------------------------------------------------------===//

/// An operand of a bound instruction, be it a value, a literal or a group.
class PTX_Operand<string name>
    : NativeCodeCall<PTX_Cpp<>.op # ".getNamedOperand(" #
                     PTX_Cpp<name>.operand # ")">;
class PTX_Source<int position>
    : NativeCodeCall<PTX_Cpp<>.op # ".getSource(" # position # ")">;

/// A number in C++: `(PTX_Literal<"0.5">)`.
class PTX_Literal<string number> : NativeCodeCall<number>;

/// `(PTX_Create<"add.f32"> source, ...)` makes an unguarded instruction with
/// one or more sources, and gives its results.
class PTX_Create<string spelling> : NativeCodeCall<
    PTX_Cpp<>.values # "(::mlir::ptx::patterns::create($_builder, $_loc, \"" #
    spelling # "\", ::mlir::ptx::patterns::toOperands($0...))->getResults())">;

//===----------------------------------------------------------------------===//
// The arguments of op classes
//===----------------------------------------------------------------------===//

// These let a pattern nest op classes, and bind their operands by position:
//
//   (PTX_NegOp PTX_Modifiers<"s32">, PTX_PlainSyntax<1>, (variadic $x))

class PTX_BuildableAttr<AttrDef base, string builder>
    : Attr<base.predicate, base.summary> {
  let storageType = base.storageType;
  let returnType = base.returnType;
  let convertFromStorage = base.convertFromStorage;
  let constBuilderCall = builder;
}

/// Matches exactly these modifiers in this order, or gives them to a new op.
class PTX_Modifiers<string chain> : ConstantAttr<
    PTX_BuildableAttr<PTX_ModifiersAttr,
        "::mlir::ptx::ModifiersAttr::get($_builder.getContext(), \"$0\")">,
    chain>;

/// One result and this many sources, each a plain value. An op with a guard or
/// a literal does not match.
class PTX_PlainSyntax<int numSources> : ConstantAttr<
    PTX_BuildableAttr<PTX_SyntaxAttr,
        "::mlir::ptx::patterns::getPlainSyntax($_builder.getContext(), $0)">,
    !cast<string>(numSources)>;

#endif // PTX_DIALECT_PTX_IR_PATTERNS_TD
