//===- Descriptions.cpp - The text, names and types of handles ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analyses.h"

#include "ptx/Dialect/PTX/IR/Variables.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

namespace {
/// A state space, which an SSA value lacks; a type, number of lanes and shape;
/// the size and alignment in bytes.
using Description =
    std::tuple<std::optional<std::string>, std::string, unsigned,
               std::vector<uint64_t>, uint64_t, uint64_t>;
} // namespace

static Description describe(Type type, Attribute initializer) {
  ISA::ValueInfo info = getValueInfo(type);
  std::string name = ISA::getName(info.type).str();
  if (auto variable = dyn_cast<VariableType>(type))
    return {ISA::getName(variable.getSpace()).str(),
            name,
            variable.getLanes(),
            variable.getShape().vec(),
            getInitializedSize(variable, initializer),
            variable.getEffectiveAlignment()};
  uint64_t size = info.numElements
                      ? info.numElements * info.elementWidth / 8
                      : info.lanes * ISA::getBitWidth(info.type) / 8;
  std::optional<std::string> space;
  if (isa<RegisterType>(type))
    space = ISA::getName(ISA::StateSpace::Register).str();
  return {space, name, info.lanes, {}, size, 0};
}

static Description describeHandle(const ValueHandle &handle) {
  Access access(handle.state);
  Value value = access.get(handle);
  auto variable = value.getDefiningOp<VarOp>();
  return describe(value.getType(),
                  variable ? variable.getInitializerAttr() : nullptr);
}

static Description describeGlobal(const StateRef &state,
                                  const std::string &name) {
  Access access(state);
  auto global = dyn_cast<GlobalOp>(access.lookup(name));
  if (!global)
    throw nb::attribute_error(
        ("'" + name + "' is a function, not a variable").c_str());
  return describe(global.getType(), global.getInitializerAttr());
}

/// The registers, or else the variables, that a function declares.
static std::vector<ValueHandle>
getDeclared(const StateRef &state, const std::string &name, bool areRegisters) {
  Access access(state);
  SmallVector<Value> values;
  access.lookupFunction(name).walk([&](Operation *op) {
    if (areRegisters ? isa<RegOp>(op) : isa<VarOp>(op))
      llvm::append_range(values, op->getResults());
  });
  return trackAll(access, values);
}

static nb::bytes getSymbolText(const StateRef &state, const std::string &name) {
  Access access(state);
  Operation *symbol = access.lookup(name);
  auto global = dyn_cast<GlobalOp>(symbol);
  return toBytes(global ? getDeclarationText(global)
                        : Analyses::getListing(access, symbol).getText());
}

static std::string getGraph(const StateRef &state, const std::string &name) {
  Access access(state);
  FunctionOpInterface function = access.lookupFunction(name);
  if (function.isExternal())
    access.fail(function.getLoc(), "'" + name + "' has no body to draw",
                "Error");
  std::string text;
  llvm::raw_string_ostream os(text);
  Analyses::getListing(access, function).writeGraph(os);
  return text;
}

void python::bindDescriptions(nb::class_<OpHandle> &op,
                              nb::class_<BlockHandle> &block,
                              nb::class_<ValueHandle> &value,
                              nb::class_<State> &state) {
  op.def("text", [](const OpHandle &self) {
    Access access(self.state);
    Operation *target = access.get(self);
    return toBytes(Analyses::getListing(access, target).getText(target));
  });
  block
      .def("text",
           [](const BlockHandle &self) {
             Access access(self.state);
             Block *target = access.get(self);
             return toBytes(Analyses::getListing(access, target->getParentOp())
                                .getText(target));
           })
      .def("label_and_number", [](const BlockHandle &self) {
        Access access(self.state);
        Block *target = access.get(self);
        Listing &listing = Analyses::getListing(access, target->getParentOp());
        return std::pair(listing.getLabel(target).str(),
                         listing.getNumber(target));
      });
  value.def("describe", describeHandle)
      .def("name", [](const ValueHandle &self) {
        Access access(self.state);
        Value target = access.get(self);
        return Analyses::getListing(access,
                                    target.getParentBlock()->getParentOp())
            .getName(target);
      });
  state.def("describe", describeGlobal)
      .def("declared", getDeclared)
      .def("text", getSymbolText)
      .def("graph", getGraph);
}
