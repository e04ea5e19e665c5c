//===- PTXAttrs.td - Attributes of the PTX dialect ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXATTRS_TD
#define PTX_DIALECT_PTX_IR_PTXATTRS_TD

include "mlir/IR/EnumAttr.td"
include "ptx/Dialect/PTX/IR/PTXBase.td"

def PTX_Linkage : I32Enum<"Linkage", "PTX linkage", [
    I32EnumCase<"Extern", 0, "extern">, I32EnumCase<"Visible", 1, "visible">,
    I32EnumCase<"Weak", 2, "weak">, I32EnumCase<"Common", 3, "common">]> {
  let cppNamespace = "::mlir::ptx";
}
def PTX_LinkageAttr : EnumAttr<PTX_Dialect, PTX_Linkage, "linkage"> {
  let assemblyFormat = "`<` $value `>`";
}

class PTX_Attr<string name, string keyword> : AttrDef<PTX_Dialect, name> {
  let mnemonic = keyword;
}

def PTX_ModifiersAttr : PTX_Attr<"Modifiers", "modifiers"> {
  let summary = "chain of PTX modifiers";
  let description = [{
    The modifiers of an instruction, verbatim and in written order, without
    the first dot: `#ptx.modifiers<"shared::cta.v4.b32">`.
  }];
  let parameters = (ins StringRefParameter<>:$chain);
  let assemblyFormat = "`<` $chain `>`";
  let extraClassDeclaration = [{
    /// The forms of an instruction that take this chain. The first call works
    /// them out; later ones, from any thread, take no lock.
    const ISA::Match &match(ISA::Opcode opcode) const;
  }];
  let genAccessors = 1;
  let genStorageClass = 0;
  let genVerifyDecl = 1;
}

def PTX_SyntaxAttr : PTX_Attr<"Syntax", "syntax"> {
  let summary = "shape of an instruction's operands";
  let description = [{
    The operands as PTX writes them, with `in` for each SSA operand, `out` for
    each result, and literals in place: `#ptx.syntax<{out, _}, in, 4 if not>`.

    The op's SSA operands are those that `in` stands for; then the implicit
    ones, which PTX does not write, and whose number follows `with`; then the
    guard; then the values that the results keep when the guard fails.
  }];
  let parameters = (ins ArrayRefParameter<"ISA::Term">:$terms, "Guard":$guard,
                        "unsigned":$numImplicit);
  let builders = [
    AttrBuilder<(ins "ArrayRef<ISA::Term>":$terms, "Guard":$guard), [{
      return $_get($_ctxt, terms, guard, 0);
    }]>
  ];
  let extraClassDeclaration = [{
    /// The number of the operand that is the guard, if there is one.
    unsigned getGuardIndex() const { return getNumInputs() + getNumImplicit(); }
    unsigned getNumInputs() const;
    unsigned getNumResults() const;
    bool isGuarded() const { return getGuard() != Guard::None; }
  }];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def PTX_DirectiveAttr : PTX_Attr<"Directive", "directive"> {
  let summary = "directive of a function";
  let description = [{
    A directive between a function's parameters and its body, with integer or
    string arguments: `#ptx.directive<"maxntid" [256, 1, 1]>`.
  }];
  let parameters = (ins StringRefParameter<>:$name, "ArrayAttr":$arguments);
  let assemblyFormat = "`<` $name $arguments `>`";
}

def PTX_PointerAttr : PTX_Attr<"Pointer", "pointer"> {
  let summary = "what a kernel parameter points to";
  let description = [{
    `#ptx.pointer<ptr global align 16>` is `.ptr.global.align 16`. Each part
    may be missing. The pointee, which needs `ptr`, is a state space or one of
    `texref`, `samplerref` and `surfref`.
  }];
  let parameters = (ins "bool":$isPointer, "ISA::Modifier":$pointee,
                        "uint64_t":$alignment);
  let extraClassDeclaration = [{
    static constexpr StringRef pointeeNames[] = {
        "global", "shared", "const", "local", "texref", "samplerref", "surfref"};
  }];
  let hasCustomAssemblyFormat = 1;
}

def PTX_AddressOfAttr : PTX_Attr<"AddressOf", "address_of"> {
  let summary = "address in an initializer";
  let description = [{
    `#ptx.address_of<@table, generic = true, offset = 8, mask = 65280>` is
    `0xff00(generic(table)+8)`. In place of a symbol, the initializer of a
    `ptx.var` may give the number of one of that op's operands.
  }];
  let parameters = (ins "Attribute":$symbol,
                        DefaultValuedParameter<"bool", "false">:$generic,
                        OptionalParameter<"IntegerAttr">:$offset,
                        DefaultValuedParameter<"uint64_t", "0">:$mask);
  let assemblyFormat =
      "`<` $symbol (`,` struct($generic, $offset, $mask)^)? `>`";
}

def PTX_FieldAttr : PTX_Attr<"Field", "field"> {
  let summary = "member in the initializer of a texture, sampler or surface";
  let description = [{
    The value is an integer or a name: `#ptx.field<"filter_mode" = "linear">`.
  }];
  let parameters = (ins StringRefParameter<>:$name, "Attribute":$value);
  let assemblyFormat = "`<` $name `=` $value `>`";
}

def PTX_CodeBlockAttr : PTX_Attr<"CodeBlock", "code_block"> {
  let summary = "embedded source text of an intermediate language";
  let parameters = (ins StringRefParameter<>:$language, "uint64_t":$file,
                        StringRefParameter<>:$text);
  let assemblyFormat = "`<` $language `,` $file `,` $text `>`";
}

def PTX_DirectiveArrayAttr
    : TypedArrayAttrBase<PTX_DirectiveAttr, "array of directives">;

#endif // PTX_DIALECT_PTX_IR_PTXATTRS_TD
