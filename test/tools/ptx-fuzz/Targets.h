//===- Targets.h - What the fuzzers try -------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each target takes any bytes, and aborts if they break a property.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_FUZZ_TARGETS_H
#define PTX_TEST_TOOLS_PTX_FUZZ_TARGETS_H

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/MLIRContext.h"

namespace mlir::ptx::fuzz {

/// A context that keeps its errors instead of printing them.
class Session {
public:
  Session();

  /// Aborts unless `property` holds, and shows `text` and the errors.
  void require(bool holds, StringRef property, StringRef text = "") const;
  /// Gives `succeeded`, and requires that a step has errors only if it failed.
  bool conclude(bool succeeded, StringRef step);

  MLIRContext context{MLIRContext::Threading::DISABLED};

private:
  std::string errors;
};

/// PTX text: import, export, MLIR's text and bytecode, and value form.
void fuzzImport(Session &session, StringRef input);
/// MLIR text or bytecode: the readers, the verifiers and export.
void fuzzMLIR(Session &session, StringRef input);
/// PTX text: the interpreter, on each kernel.
void fuzzRun(Session &session, StringRef input);
/// Lines with the constraints, result types, operand types and text of inline
/// assembly; or with the spelling, guard and operands of an instruction.
void fuzzInlineAsm(Session &session, StringRef input);
/// An array of NumPy, an `--arg`, an encoded tensor map, or what `--check`
/// reads.
void fuzzOptions(Session &session, StringRef input);
/// A fat binary or a cubin: finding its PTX. It exists only with ptx-exec.
void fuzzImage(Session &session, StringRef input);

/// Changes one byte of what the dialect reads from bytecode. MLIR's reader
/// trusts the frame around that, and crashes within seconds if it is changed.
void mutateBytecode(MutableArrayRef<uint8_t> bytes, unsigned seed);

} // namespace mlir::ptx::fuzz

#endif // PTX_TEST_TOOLS_PTX_FUZZ_TARGETS_H
