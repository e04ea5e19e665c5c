//===- Handles.cpp - Walking and erasing functions and instructions -------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "ptx/Dialect/PTX/Analysis/AccessSize.h"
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

static std::vector<OpHandle> getInstructions(const StateRef &state,
                                             const std::string &name) {
  Access access(state);
  std::vector<OpHandle> handles;
  access.lookupFunction(name).walk([&](InstructionOpInterface op) {
    handles.push_back(access.track(op.getOperation()));
  });
  return handles;
}

static std::vector<ValueHandle> getArguments(const StateRef &state,
                                             const std::string &name) {
  Access access(state);
  std::vector<ValueHandle> handles;
  for (Value argument :
       access.lookupFunction(name).getFunctionBody().getArguments())
    handles.push_back(access.track(argument));
  return handles;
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

/// The spelling and mnemonic; whether it reads, and writes, memory; its line.
/// The op need not be an instruction, since other ops use values too.
static std::tuple<std::string, std::string, bool, bool, unsigned>
getFacts(const OpHandle &handle) {
  Access access(handle.state);
  Operation *op = access.get(handle);
  unsigned line = std::get<1>(getPlace(op->getLoc()));
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  if (!instruction) {
    std::string name = op->getName().getStringRef().str();
    bool mayAccess = !isMemoryEffectFree(op) && !isa<FallthroughOp, EndOp>(op);
    return {name, name, mayAccess, mayAccess, line};
  }
  const ISA::Variant *variant = bind(access, instruction).variant;
  const ISA::Match &match = instruction.getMatch();
  return {match.getSpelling().str(), match.getInstruction().mnemonic.str(),
          variant->readsMemory(), variant->writesMemory(), line};
}

static std::vector<std::string> getEffectNames(const OpHandle &handle) {
  using ISA::Effects;
  static constexpr std::pair<Effects, const char *> known[] = {
      {Effects::Convergent, "convergent"},
      {Effects::Volatile, "volatile"},
      {Effects::Ordering, "ordering"},
      {Effects::ReadsCarry, "reads_carry"},
      {Effects::WritesCarry, "writes_carry"},
      {Effects::AsyncResult, "async_result"},
      {Effects::AwaitsResults, "awaits_results"},
      {Effects::FencesRegisters, "fences_registers"},
      {Effects::ClosesGroup, "closes_group"},
      {Effects::EndsThread, "ends_thread"}};
  Access access(handle.state);
  const ISA::Variant *variant =
      bind(access, getInstruction(access, handle)).variant;
  std::vector<std::string> names;
  if (variant->readsMemory())
    names.emplace_back("reads_memory");
  if (variant->writesMemory())
    names.emplace_back("writes_memory");
  for (auto [effect, name] : known)
    if (variant->hasEffect(effect))
      names.emplace_back(name);
  return names;
}

/// The state space and the size of the access.
static auto getMemoryAccess(const OpHandle &handle) {
  Access access(handle.state);
  InstructionOpInterface op = getInstruction(access, handle);
  std::optional<std::string> name;
  if (std::optional<ISA::StateSpace> space = op.getStateSpace())
    name = ISA::getName(*space).str();
  return std::pair(name, getAccessSize(op));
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
  auto block = bindHandle<Block *>(native, "BlockHandle");
  auto value = bindHandle<Value>(native, "ValueHandle");
  auto op = bindHandle<Operation *>(native, "OpHandle");
  bindAnalyses(op, block, value, state);
  bindDescriptions(op, block, value, state);
  op.def("facts", getFacts)
      .def("effects", getEffectNames)
      .def("memory_access", getMemoryAccess)
      .def("operands", getOperands)
      .def("values", getValues)
      .def("erase", eraseOrReplace);
  state.def("symbols", getSymbols)
      .def("instructions", getInstructions)
      .def("arguments", getArguments)
      .def("erase", eraseNamedSymbol)
      .def("has_function",
           [](const StateRef &self, const std::string &name) {
             Access access(self);
             access.getPTXModule();
             return isa_and_nonnull<FuncOp, KernelOp>(access.find(name));
           })
      .def("kind", [](const StateRef &self, const std::string &name) {
        Access access(self);
        return access.lookup(name)->getName().stripDialect().str();
      });
}
