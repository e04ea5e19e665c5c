//===- Bulk.h - The instructions that move data in the background ---------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_BULK_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_BULK_H

#include "Instructions/Instructions.h"

namespace mlir::ptx::interpreter {

// Each gives Unsupported for an instruction of another family.
Behavior decodeBulkCopy(Opcode opcode, ModifierReader &modifiers);
Behavior decodeTensorCopy(Opcode opcode, ModifierReader &modifiers);
Behavior decodeTensorMapEdit(Opcode opcode, ModifierReader &modifiers);
Behavior decodeAsyncStore(Opcode opcode, ModifierReader &modifiers);
Behavior decodeLaunchControl(Opcode opcode, ModifierReader &modifiers);
Behavior decodeMultimem(Opcode opcode, ModifierReader &modifiers);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_BULK_H
