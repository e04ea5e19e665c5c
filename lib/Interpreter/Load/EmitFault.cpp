//===- EmitFault.cpp - A fault as a diagnostic of MLIR --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wording.h"
#include "mlir/IR/Diagnostics.h"

namespace mlir::ptx::interpreter {

static Location locate(MLIRContext *context, ArrayRef<StackFrame> stack) {
  if (stack.empty() || !stack.front().location)
    return UnknownLoc::get(context);
  return Location::getFromOpaquePointer(stack.front().location);
}

static void noteStack(InFlightDiagnostic &error, MLIRContext *context,
                      ArrayRef<StackFrame> stack) {
  for (auto [depth, frame] : llvm::enumerate(stack)) {
    if (depth == 0 && frame.source.empty())
      continue;
    Diagnostic &note = error.attachNote(locate(context, frame));
    note << (depth == 0 ? "in '" : "called from '")
         << demangleName(frame.function) << "'";
    if (!frame.source.empty())
      note << " at " << formatInlined(frame.source);
  }
}

void emitFault(MLIRContext *context, const Fault &fault) {
  InFlightDiagnostic error = emitError(locate(context, fault.stack));
  error << fault.getSummary();
  noteStack(error, context, fault.stack);
  for (const Fault::Note &note : fault.notes) {
    error.attachNote(locate(context, note.stack)) << note.message;
    noteStack(error, context, note.stack);
  }
}

} // namespace mlir::ptx::interpreter
