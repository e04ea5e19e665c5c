//===- Checks.h - The rules of PTX, applied to ops ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The verifiers emit what these functions find. The importer calls them by
// itself, to underline the token at fault and to go on after an error.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_CHECKS_H
#define PTX_DIALECT_PTX_IR_CHECKS_H

#include "mlir/IR/Diagnostics.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"

namespace mlir::ptx {

/// The nearest op, from `op` outwards, that states a version or target: a
/// `ptx.module`, an op with `ptx.version` or `ptx.target`, or one whose
/// `targets` hold a `#nvvm.target`. Null if there is none.
Operation *findPlatformOwner(Operation *op);

/// What `op` is checked against, `ptx.target` ops aside.
ISA::Platform getPlatform(Operation *op);

/// Checks one op of the dialect, without its regions or the symbols it uses.
ISA::MaybeFault checkOp(Operation *op, const ISA::Platform &platform);

/// Checks an op as its verifier does, and also its pragmas, which the verifier
/// lets pass.
ISA::MaybeFault checkWithPragmas(Operation *op);

/// The versions and targets on which a valid op is valid.
ISA::Support getSupport(Operation *op);

/// Gives the op that defines a symbol, or null.
using SymbolLookup = function_ref<Operation *(StringAttr)>;

/// Checks an op that `checkOp` accepts against the symbols that it names.
ISA::MaybeFault checkSymbolUses(Operation *op, SymbolLookup lookup,
                                const ISA::Platform &platform);

/// Emits the fault as an error at `op`, with its hint as a note.
InFlightDiagnostic emitFault(Operation *op, const ISA::Fault &fault);

/// Whether PTX can declare something with this name.
bool isIdentifier(StringRef name);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_CHECKS_H
