//===- State.cpp - Locks, handles and exceptions --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "mlir/IR/Verifier.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Registration.h"
#include "ptx/Target/PTX/ErrorKind.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

State::State() : context(MLIRContext::Threading::DISABLED) {
  DialectRegistry registry;
  registerPTX(registry);
  context.appendDialectRegistry(registry);
  context.loadDialect<PTXDialect>();
  context.printOpOnDiagnostic(false);
}

void State::reset(OwningOpRef<mlir::ModuleOp> other) {
  module = std::move(other);
  symbolTables.emplace();
  analyses.reset();
  kernels.reset();
  live.clear();
  isVerified = true;
  isValueForm = llvm::any_of(module->getOps<ptx::ModuleOp>(), hasValueForm);
}

void State::invalidate() {
  isVerified = false;
  analyses.reset();
  kernels.reset();
}

//===----------------------------------------------------------------------===//
// Exceptions
//===----------------------------------------------------------------------===//

/// Calls a function or class of `mlir_ptx._errors`.
template <typename... Arguments>
static nb::object callErrors(const char *name, const Arguments &...arguments) {
  nb::object result;
  callPython([&] {
    result = nb::module_::import_("mlir_ptx._errors").attr(name)(arguments...);
  });
  return result;
}

void python::raiseObject(const nb::object &exception) {
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
  throw nb::python_error();
}

void python::raise(const char *exception, const Twine &message) {
  raiseObject(callErrors(exception, message.str()));
}

std::tuple<std::string, unsigned, unsigned> python::getPlace(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return {};
  return {place.getFilename().str(), place.getLine(), place.getColumn()};
}

void Access::record(Diagnostic &diagnostic) {
  DiagnosticSeverity severity = diagnostic.getSeverity();
  bool isError = severity == DiagnosticSeverity::Error;
  auto [file, line, column] = getPlace(diagnostic.getLocation());
  records.emplace_back(isError                                   ? "error"
                       : severity == DiagnosticSeverity::Warning ? "warning"
                                                                 : "note",
                       file, line, column, diagnostic.str());
  if (isError && !importException) {
    ErrorKind kind = getErrorKind(diagnostic);
    importException = kind == ErrorKind::Lexical  ? "LexicalError"
                      : kind == ErrorKind::Syntax ? "PTXSyntaxError"
                                                  : "VerificationError";
  }
  for (Diagnostic &note : diagnostic.getNotes())
    record(note);
}

void Access::check(LogicalResult result, const char *exception) {
  if (succeeded(result) && records.empty())
    return;
  // Messages quote the input, which need not be UTF-8.
  nb::list diagnostics;
  for (auto &[severity, file, line, column, text] : std::exchange(records, {}))
    diagnostics.append(
        nb::make_tuple(severity, toBytes(file), line, column, toBytes(text)));
  if (failed(result))
    raiseObject(callErrors("make_error", exception, diagnostics));
  callErrors("warn", diagnostics);
}

void Access::fail(Location loc, const Twine &message, const char *exception) {
  emitError(loc, message);
  check(failure(), exception);
  llvm_unreachable("a failure raises");
}

//===----------------------------------------------------------------------===//
// Access
//===----------------------------------------------------------------------===//

void CallMutex::lock() {
  if (holder == std::this_thread::get_id())
    raise("Error", Twine("the ") + owner + " is in the middle of another call");
  lockWithoutGIL(mutex);
  holder = std::this_thread::get_id();
}

bool CallMutex::tryLock() {
  if (holder == std::this_thread::get_id() || !mutex.try_lock())
    return false;
  holder = std::this_thread::get_id();
  return true;
}

void CallMutex::unlock() {
  holder = std::thread::id();
  mutex.unlock();
}

Access::Access(const StateRef &state)
    : state(state), lock(state->mutex),
      handler(&state->context,
              [this](Diagnostic &diagnostic) { record(diagnostic); }) {}

LogicalResult Access::runLong(function_ref<LogicalResult()> work) {
  LogicalResult result = success();
  withoutGIL([&] {
    // No thread outlives the call, so the process can still fork.
    state->context.enableMultithreading();
    result = work();
    state->context.disableMultithreading();
  });
  return result;
}

void Access::verify() {
  if (!state->isVerified)
    check(runLong([&] { return mlir::verify(*state->module); }));
  state->isVerified = true;
}

ptx::ModuleOp Access::getPTXModule() {
  auto modules = state->module->getOps<ptx::ModuleOp>();
  if (!llvm::hasSingleElement(modules))
    raise("Error", "this needs one 'ptx.module', which lowering removes");
  return *modules.begin();
}

Operation *Access::find(StringRef name) {
  auto key = StringAttr::get(&state->context, name);
  for (auto module : state->module->getOps<ptx::ModuleOp>())
    if (Operation *symbol = state->symbolTables->lookupSymbolIn(module, key);
        isa_and_nonnull<GlobalOp, FuncOp, KernelOp>(symbol))
      return symbol;
  return nullptr;
}

Operation *Access::lookup(StringRef name) {
  if (Operation *symbol = find(name))
    return symbol;
  raise("StaleHandleError", "the module has no symbol '" + name + "'");
}

FunctionOpInterface Access::lookupFunction(StringRef name) {
  auto function = dyn_cast<FunctionOpInterface>(lookup(name));
  if (!function)
    raise("StaleHandleError", "'" + name + "' is not a function");
  return function;
}

ValueHandle Access::track(Value value) {
  if (Operation *op = value.getDefiningOp())
    return track(value, op);
  return track(value, value.getParentBlock());
}

void Access::checkSame(const StateRef &other) const {
  if (other != state)
    raise("VerificationError", "an operand belongs to another module");
}

void Access::checkHandle(const StateRef &home, const void *owner,
                         uint64_t serial) {
  checkSame(home);
  if (state->live.lookup(owner) != serial)
    raise("StaleHandleError",
          "this was erased, or passes have run since it was found");
}

namespace {
struct HandleRemover : RewriterBase::Listener {
  explicit HandleRemover(State &state) : state(state) {}
  void notifyOperationErased(Operation *op) override {
    state.live.erase(op);
    if (Operation *module = op->getParentOp();
        module && isa<GlobalOp, FuncOp, KernelOp>(op))
      state.symbolTables->getSymbolTable(module).remove(op);
  }
  void notifyBlockErased(Block *block) override { state.live.erase(block); }

  State &state;
};
} // namespace

void Access::edit(function_ref<LogicalResult(RewriterBase &)> change) {
  HandleRemover listener(*state);
  IRRewriter rewriter(&state->context, &listener);
  state->invalidate();
  check(change(rewriter));
}

PTXBuilder &Cursor::enter(Access &access) {
  if (anchor)
    builder.setInsertionPoint(access.get(*anchor));
  else
    builder.setInsertionPointToEnd(access.getPTXModule().getBody());
  builder.setSymbolTables(&*state->symbolTables);
  state->invalidate();
  return builder;
}

ISA::DataType python::getDataType(Access &access, Location loc,
                                  StringRef name) {
  name.consume_front(".");
  ISA::DataType type = ISA::lookupDataType(name);
  if (type == ISA::DataType::None)
    access.fail(loc, "unknown type '" + name + "'");
  return type;
}
