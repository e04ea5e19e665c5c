//===- Fault.h - What went wrong on a device ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_FAULT_H
#define PTX_INTERPRETER_FAULT_H

#include "ptx/Interpreter/Launch.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace mlir::ptx::interpreter {

struct SourceLine {
  /// As in "kernel.cu:42:5". A column of 0 is left out.
  std::string str() const;

  /// Empty if the place is not known.
  std::string file;
  unsigned line = 0, column = 0;
};

/// An instruction that a thread runs, or a call that it is inside.
struct StackFrame {
  std::string function;
  /// Its text; empty if the frame stands for the whole function.
  std::string instruction;
  /// Where it is in the PTX or MLIR file.
  SourceLine place;
  /// What `.loc` says of it, followed by each place where that was inlined.
  std::vector<SourceLine> source;
  /// The opaque pointer of its mlir::Location, or null.
  const void *location = nullptr;
};

struct ThreadId {
  /// As in "block (1,0,0), thread (2,0,0)".
  std::string str() const;

  Dim3 block, thread;
};

/// Why a call of the device's API failed, or a kernel stopped.
struct Fault {
  enum class Kind : uint8_t {
    // The call is refused, and nothing has run.
    InvalidValue,
    OutOfMemory,
    NotFound,
    /// The module is not valid, or the kernel needs what the device lacks.
    Unsupported,
    /// The shape or the arguments of a launch do not fit the kernel or chip.
    InvalidLaunch,
    InvalidClusterSize,
    CooperativeLaunchTooLarge,

    // A kernel has stopped.
    IllegalAddress,
    MisalignedAddress,
    /// An instruction is used in a way that the manual forbids.
    IllegalInstruction,
    StackOverflow,
    Trap,
    Assertion,
    Deadlock,
    StepLimit,
    Cancelled
  };

  /// More about the fault, such as what another thread was doing.
  struct Note {
    std::string message;
    std::vector<StackFrame> stack;
  };

  Fault(Kind kind, const Twine &message);

  /// Whether a kernel had begun to run.
  bool isFromKernel() const { return kind >= Kind::IllegalAddress; }
  /// The thread, if there is one, and the message.
  std::string getSummary() const;

  Kind kind;
  std::string message;
  std::optional<ThreadId> thread;
  /// The instruction at fault first, and then the calls that led to it.
  std::vector<StackFrame> stack;
  std::vector<Note> notes;
};

/// The payload of each llvm::Error that a device returns.
class FaultError : public llvm::ErrorInfo<FaultError> {
public:
  explicit FaultError(Fault fault) : fault(std::move(fault)) {}

  void log(raw_ostream &os) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Fault fault;
  static char ID; // NOLINT(readability-identifier-naming)
};

inline llvm::Error makeError(Fault fault) {
  return llvm::make_error<FaultError>(std::move(fault));
}
inline llvm::Error makeError(Fault::Kind kind, const Twine &message) {
  return makeError(Fault(kind, message));
}
/// `error` must be a failure. One of another class becomes InvalidValue.
Fault takeFault(llvm::Error error);

/// Prints a numbered line for each frame, and for each place of inlining.
void printStack(raw_ostream &os, ArrayRef<StackFrame> stack);
/// Prints the summary, the stack and the notes, and a final line feed.
void printFault(raw_ostream &os, const Fault &fault);
/// Reports the fault as an error with notes. `context` is that of the module.
void emitFault(MLIRContext *context, const Fault &fault);

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_FAULT_H
