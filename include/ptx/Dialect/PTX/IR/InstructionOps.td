//===- InstructionOps.td - One op for each mnemonic -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_TD
#define PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_TD

include "ptx/Dialect/PTX/IR/PTXInterfaces.td"

defvar PTX_ConvergentForms = !filter(form, !instances<Form>(),
    !not(!empty(!filter(effect, form.effects,
                        !eq(effect.flag, "Convergent")))));

foreach inst = !instances<Instruction>() in
  if !not(inst.hasCustomOp) then
    def PTX_ # inst # Op : PTX_InstructionOp<inst> {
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
