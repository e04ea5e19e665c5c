//===- Handles.cpp - Walking and erasing functions and instructions -------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "ptx/Dialect/PTX/Utils/Editing.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

using Tuples = std::vector<nb::tuple>;

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

/// The name of each symbol, and whether it is a "kernel", "func" or "global".
static auto getSymbols(const StateRef &state) {
  Access access(state);
  std::vector<std::pair<std::string, std::string>> symbols;
  for (Operation &op : *access.getPTXModule().getBody())
    if (isa<GlobalOp, FuncOp, KernelOp>(op))
      symbols.emplace_back(SymbolTable::getSymbolName(&op).str(),
                           op.getName().stripDialect().str());
  return symbols;
}

static FunctionOpInterface getFunction(Access &access, StringRef name) {
  auto function = dyn_cast<FunctionOpInterface>(access.lookup(name));
  if (!function)
    raise("StaleHandleError", "'" + name + "' is not a function");
  return function;
}

static std::vector<OpHandle> getInstructions(const StateRef &state,
                                             const std::string &name) {
  Access access(state);
  std::vector<OpHandle> handles;
  getFunction(access, name).walk([&](InstructionOpInterface op) {
    handles.push_back(access.track(op.getOperation()));
  });
  return handles;
}

static std::vector<ValueHandle> getArguments(const StateRef &state,
                                             const std::string &name) {
  Access access(state);
  std::vector<ValueHandle> handles;
  for (Value argument :
       getFunction(access, name).getFunctionBody().getArguments())
    handles.push_back(access.track(argument));
  return handles;
}

/// The type of each parameter; empty for an array.
static std::vector<std::string> getParameterTypes(const StateRef &state,
                                                  const std::string &name) {
  Access access(state);
  std::vector<std::string> types;
  for (Type type : getFunction(access, name).getArgumentTypes()) {
    ISA::ValueInfo info = getValueInfo(type);
    types.emplace_back(info.isArray ? "" : ISA::getName(info.type));
  }
  return types;
}

static void eraseNamedSymbol(const StateRef &state, const std::string &name) {
  Access access(state);
  Operation *symbol = access.lookup(name);
  access.edit(
      [&](RewriterBase &rewriter) { return eraseSymbol(rewriter, symbol); });
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

static InstructionOpInterface getInstruction(Access &access,
                                             const OpHandle &handle) {
  auto op = dyn_cast<InstructionOpInterface>(access.get(handle));
  if (!op)
    raise("Error", "this is not an instruction");
  return op;
}

static ISA::Binding bind(Access &access, InstructionOpInterface op) {
  FailureOr<ISA::Binding> binding = op.bind();
  if (failed(binding))
    access.fail(op.getLoc(), "the instruction is invalid");
  return std::move(*binding);
}

/// The spelling and mnemonic; whether it reads, and writes, memory; its place.
static auto getFacts(const OpHandle &handle) {
  Access access(handle.state);
  InstructionOpInterface op = getInstruction(access, handle);
  const ISA::Variant *variant = bind(access, op).variant;
  return std::tuple(op.getMatch().getSpelling().str(),
                    op.getMatch().getInstruction().mnemonic.str(),
                    variant->readsMemory(), variant->writesMemory(),
                    std::get<1>(getPlace(op.getLoc())));
}

/// The destinations, the sources and the guard.
static auto getOperands(const OpHandle &handle) {
  Access access(handle.state);
  InstructionOpInterface op = getInstruction(access, handle);
  ISA::Binding binding = bind(access, op);
  SyntaxAttr syntax = op.getSyntaxAttr();
  Tuples destinations, sources;
  for (unsigned at : ISA::getOperandTerms(syntax.getTerms())) {
    const ISA::OperandSpec &spec = *binding.operands[at]->spec;
    bool isWritten =
        sources.empty() && spec.registerAccess == ISA::Access::Write;
    (isWritten ? destinations : sources)
        .push_back(describeOperand(access, op, at));
  }
  std::optional<nb::tuple> guard;
  if (syntax.isGuarded())
    guard = describeValue(access, op.getGuard());
  if (syntax.getGuard() == Guard::IfFalse)
    guard = nb::make_tuple("not", *guard);
  return std::tuple(destinations, sources, guard);
}

/// The results, the implicit operands and the old values.
static auto getValues(const OpHandle &handle) {
  Access access(handle.state);
  InstructionOpInterface op = getInstruction(access, handle);
  auto track = [&](ValueRange values) {
    std::vector<ValueHandle> handles;
    for (Value value : values)
      handles.push_back(access.track(value));
    return handles;
  };
  return std::tuple(track(op->getResults()), track(op.getImplicitOperands()),
                    track(op.getOldValues()));
}

/// `heir` gets the comments and spacing.
static void eraseOrReplace(const OpHandle &handle,
                           const std::vector<ValueHandle> &replacements,
                           const std::optional<OpHandle> &heir) {
  Access access(handle.state);
  InstructionOpInterface op = getInstruction(access, handle);
  Operation *heirOp = heir ? access.get(*heir) : nullptr;
  auto values = llvm::map_to_vector(
      replacements, [&](const ValueHandle &one) { return access.get(one); });
  access.edit([&](RewriterBase &rewriter) {
    return heirOp && heirOp != op
               ? replaceInstruction(rewriter, op, heirOp, values)
               : eraseInstruction(rewriter, op, values);
  });
}

//===----------------------------------------------------------------------===//
// Bindings
//===----------------------------------------------------------------------===//

template <typename T>
static nb::class_<Handle<T>> bindHandle(nb::module_ &native, const char *name) {
  return nb::class_<Handle<T>>(native, name)
      .def("__hash__", [](const Handle<T> &self) { return self.serial; })
      .def("__eq__", [](const Handle<T> &self, nb::handle object) {
        if (!nb::isinstance<Handle<T>>(object))
          return false;
        const auto &other = nb::cast<const Handle<T> &>(object);
        return self.state == other.state && self.serial == other.serial &&
               self.target == other.target;
      });
}

void python::bindHandles(nb::module_ &native, nb::class_<State> &state) {
  bindHandle<Block *>(native, "BlockHandle");
  bindHandle<Value>(native, "ValueHandle")
      .def("type", [](const ValueHandle &self) {
        Access access(self.state);
        return ISA::getName(getValueInfo(access.get(self).getType()).type)
            .str();
      });
  bindHandle<Operation *>(native, "OpHandle")
      .def("facts", getFacts)
      .def("operands", getOperands)
      .def("values", getValues)
      .def("erase", eraseOrReplace);
  state.def("symbols", getSymbols)
      .def("instructions", getInstructions)
      .def("arguments", getArguments)
      .def("parameter_types", getParameterTypes)
      .def("erase", eraseNamedSymbol)
      .def("kind", [](const StateRef &self, const std::string &name) {
        Access access(self);
        return access.lookup(name)->getName().stripDialect().str();
      });
}
