//===- State.h - Modules and handles that Python holds ----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Python keeps no bare pointer into the IR. It keeps handles, which a module
// looks up before each use, while it is locked.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_PYTHON_LIB_STATE_H
#define PTX_PYTHON_LIB_STATE_H

#include "GIL.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"
#include "ptx/Dialect/PTX/IR/Builder.h"

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <mutex>
#include <thread>

namespace nb = nanobind;

namespace mlir::ptx::python {

/// What has been worked out about the IR as it is now; see Analyses.h.
struct Analyses;
/// The kernels that `Module.launch` has decoded; see Kernels.cpp.
struct KernelCache;

/// A mutex for calls from Python, which raises where it would deadlock.
class CallMutex {
public:
  /// `owner` is what the message calls the object.
  explicit CallMutex(const char *owner) : owner(owner) {}

  void lock();
  bool tryLock();
  void unlock();

private:
  const char *owner;
  std::mutex mutex;
  std::atomic<std::thread::id> holder{};
};

/// A module, with a context of its own.
struct State {
  State();

  /// Takes other IR, which makes all handles stale.
  void reset(OwningOpRef<mlir::ModuleOp> other);
  /// Forgets what is known of the IR, which is about to change.
  void invalidate();

  MLIRContext context;
  OwningOpRef<mlir::ModuleOp> module;
  /// The builder and `Access::edit` keep these up to date.
  std::optional<SymbolTableCollection> symbolTables{std::in_place};
  std::shared_ptr<Analyses> analyses;
  std::shared_ptr<KernelCache> kernels;
  /// The ops and blocks that handles name, each with a number that is never
  /// used again, since their memory may be.
  DenseMap<const void *, uint64_t> live;
  uint64_t lastSerial = 0;
  bool isVerified = false;
  bool isValueForm = false;

  CallMutex mutex{"module"};
};

using StateRef = std::shared_ptr<State>;

/// An op, block or value that may no longer exist.
template <typename T>
struct Handle {
  StateRef state;
  T target;
  /// The op or block with which the target goes.
  const void *owner;
  uint64_t serial;
};

using OpHandle = Handle<Operation *>;
using BlockHandle = Handle<Block *>;
using ValueHandle = Handle<Value>;

[[noreturn]] void raiseObject(const nb::object &exception);
/// Raises the exception of this name in `mlir_ptx`, with no place.
[[noreturn]] void raise(const char *exception, const Twine &message);

inline StringRef getText(const nb::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}

inline nb::bytes toBytes(StringRef text) {
  return nb::bytes(text.data(), text.size());
}

/// The right to use a module, for one call from Python. It collects the
/// diagnostics. Exceptions must not pass through MLIR's code, so nothing that
/// raises may be called from a callback.
class Access {
public:
  explicit Access(const StateRef &state);

  State *operator->() const { return state.get(); }
  /// Raises if the module has been lowered.
  ptx::ModuleOp getPTXModule();
  /// Raises if there is no such function, kernel or variable.
  Operation *lookup(StringRef name);
  /// The same, but gives null.
  Operation *find(StringRef name);
  /// Raises if there is no such function or kernel.
  FunctionOpInterface lookupFunction(StringRef name);

  /// On failure, raises the exception with the diagnostics so far. Otherwise
  /// they become Python's warnings.
  void check(LogicalResult result, const char *exception = "VerificationError");
  template <typename T>
  T checked(T made) {
    check(success(static_cast<bool>(made)));
    return made;
  }
  [[noreturn]] void fail(Location loc, const Twine &message,
                         const char *exception = "VerificationError");
  /// The exception for the first error of an import.
  const char *getImportException() const { return importException; }

  /// Does long work on all cores, and lets Python's other threads run.
  LogicalResult runLong(function_ref<LogicalResult()> work);
  /// Raises unless the module is valid.
  void verify();

  OpHandle track(Operation *op) { return track(op, op); }
  BlockHandle track(Block *block) { return track(block, block); }
  ValueHandle track(Value value);
  template <typename T>
  T get(const Handle<T> &handle) {
    checkHandle(handle.state, handle.owner, handle.serial);
    return handle.target;
  }
  void checkSame(const StateRef &other) const;
  /// Changes the module, and makes the handles of what that erases stale.
  /// Raises if the change fails.
  void edit(function_ref<LogicalResult(RewriterBase &)> change);

private:
  /// A severity, file, line, column and message.
  using Record =
      std::tuple<const char *, std::string, unsigned, unsigned, std::string>;

  template <typename T>
  Handle<T> track(T target, const void *owner) {
    uint64_t serial =
        state->live.try_emplace(owner, ++state->lastSerial).first->second;
    return {state, target, owner, serial};
  }
  void checkHandle(const StateRef &home, const void *owner, uint64_t serial);
  void record(Diagnostic &diagnostic);

  StateRef state;
  std::lock_guard<CallMutex> lock;
  std::vector<Record> records;
  const char *importException = nullptr;
  ScopedDiagnosticHandler handler;
};

/// The file, line and column; empty and 0 if `loc` has none.
std::tuple<std::string, unsigned, unsigned> getPlace(Location loc);

/// Where new ops go: before an op, or else at the end of the module.
struct Cursor {
  /// The builder, at the cursor's place. Raises if that is gone.
  PTXBuilder &enter(Access &access);

  StateRef state;
  std::optional<OpHandle> anchor;
  PTXBuilder builder;
};

/// Operands cross the border as tuples of a kind and its parts, as in
/// `("address", ("value", handle), 16)`. mlir_ptx/_operands.py makes them.
class OperandReader {
public:
  OperandReader(Access &access, PTXBuilder &builder)
      : access(access), builder(builder) {}
  ~OperandReader();

  BuilderOperand read(const nb::tuple &tree);

  /// Lists stand in parentheses, and the first function is the callee.
  bool isCall = false;
  /// The name of the table of a branch.
  std::string table;

private:
  std::vector<BuilderOperand> readParts(const nb::tuple &tree,
                                        size_t first = 1);
  BuilderOperand readSymbol(const nb::tuple &tree);

  Access &access;
  PTXBuilder &builder;
  SmallVector<Operation *> symbols;
  bool expectsCallee = true;
  /// Inside `like`, each SSA value stands for a result of its type.
  bool isPattern = false;
};

/// The operand that starts at a term of a valid instruction.
nb::tuple describeOperand(Access &access, InstructionOpInterface op,
                          unsigned at);
nb::tuple describeValue(Access &access, Value value);

/// Raises if PTX has no type of this name.
ISA::DataType getDataType(Access &access, Location loc, StringRef name);

// Each of these defines a part of `mlir_ptx._native`.
void bindAnalyses(nb::class_<OpHandle> &op, nb::class_<BlockHandle> &block,
                  nb::class_<ValueHandle> &value, nb::class_<State> &state);
void bindComposites(nb::class_<Cursor> &cursor);
void bindDescriptions(nb::class_<OpHandle> &op, nb::class_<BlockHandle> &block,
                      nb::class_<ValueHandle> &value, nb::class_<State> &state);
void bindCursor(nb::class_<Cursor> &cursor);
void bindDeclarations(nb::class_<Cursor> &cursor);
void bindDevice(nb::module_ &native, nb::class_<State> &state);
void bindHandles(nb::module_ &native, nb::class_<State> &state);
void bindISA(nb::module_ &native);
void bindInlineAsm(nb::module_ &native);
void bindModule(nb::module_ &native, nb::class_<State> &state);

} // namespace mlir::ptx::python

#endif // PTX_PYTHON_LIB_STATE_H
