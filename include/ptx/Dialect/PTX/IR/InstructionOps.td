//===- InstructionOps.td - One op for each mnemonic -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_TD
#define PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_TD

include "mlir/Interfaces/InferTypeOpInterface.td"
include "ptx/Dialect/PTX/IR/PTXInterfaces.td"

defvar PTX_ConvergentForms = !filter(form, !instances<Form>(),
    !not(!empty(!filter(effect, form.effects,
                        !eq(effect.flag, "Convergent")))));

/// Named operands, typed queries, builders and the inference of result types.
def PTX_InstructionAccessors : NativeOpTrait<"InstructionAccessors", [], [{
    using InstructionAccessors::build;
    using InstructionAccessors::create;
    using InstructionAccessors::isCompatibleReturnTypes;
    using InstructionAccessors::refineReturnTypes;
  }]> {
  let cppNamespace = "::mlir::ptx";
}

defvar PTX_AllForms = !instances<Form>();
defvar PTX_AllSections = !instances<ManualSection>();

/// The operands of an instruction's forms, and its links to the manual.
class PTX_Description<Instruction inst> {
  defvar operandLists = !foldl([]<string>,
      !filter(form, PTX_AllForms, !eq(form.instruction, inst)), lists, form,
      !listremove(lists, [form.operands]) # [form.operands]);
  defvar operands = !listremove(operandLists, [""]);
  defvar sections = !filter(section, PTX_AllSections,
      !not(!empty(!filter(one, section.described, !eq(one, inst)))));

  string text = !interleave(
      !if(!empty(operands), []<string>, [
        "The operands of its forms, in the notation of the ISA table. Each has "
        "a\ngetter, such as `getA()` for `a`.\n\n```text\n" #
        !interleave(operands, "\n") # "\n```"
      ]) #
      !foreach(section, sections,
               "[PTX manual](https://docs.nvidia.com/cuda/"
               "parallel-thread-execution/#" # section.anchor # ")"),
      "\n\n");
}

foreach inst = !instances<Instruction>() in
  if !not(inst.hasCustomOp) then
    def PTX_ # inst # Op : PTX_InstructionOp<inst, [
        PTX_InstructionAccessors, InferTypeOpInterface]> {
      let description = PTX_Description<inst>.text;

      defvar convergent = !filter(form, PTX_ConvergentForms,
                                  !eq(form.instruction, inst));
      let arguments = !con(commonArguments,
                           !if(!empty(convergent), (ins), PTX_Unmergeable));

      // Each default builder would be compiled some two hundred times.
      let skipDefaultBuilders = 1;
      let builders = [
        OpBuilder<(ins "TypeRange":$resultTypes, "ModifiersAttr":$modifiers,
                       "SyntaxAttr":$syntax, "ValueRange":$inputs), [{
          detail::buildInstruction($_state, resultTypes, modifiers, syntax,
                                   inputs);
        }]>
      ];
    }

#endif // PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_TD
