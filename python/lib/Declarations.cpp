//===- Declarations.cpp - Declaring functions, variables and registers ----===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "ptx/Dialect/PTX/Utils/Editing.h"

#include <nanobind/stl/variant.h>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;

namespace {
/// A state space, type, number of lanes, shape and alignment.
using TypeText = std::tuple<std::string, std::string, unsigned,
                            std::vector<uint64_t>, uint64_t>;
/// A name, a type, what it points to, and the alignment of that.
using ParameterText =
    std::tuple<std::string, TypeText, std::optional<std::string>, uint64_t>;
using DirectiveText =
    std::pair<std::string, std::vector<std::variant<int64_t, std::string>>>;
/// Return parameters, parameters and directives.
using SignatureText =
    std::tuple<std::vector<ParameterText>, std::vector<ParameterText>,
               std::vector<DirectiveText>>;
using LinkageText = std::optional<std::string>;

/// Turns Python's description of a declaration into types and attributes.
struct Declarer {
  explicit Declarer(Cursor &cursor)
      : access(cursor.state), builder(cursor.enter(access)) {}

  [[noreturn]] void fail(const Twine &message) {
    access.fail(builder.getLoc(), message);
  }
  Type getType(const TypeText &text);
  std::optional<Linkage> getLinkage(const LinkageText &text);
  Parameter getParameter(const ParameterText &text, bool isResult);
  Signature getSignature(StringRef name, const SignatureText &text);
  Attribute getInitializer(const nb::tuple &tree);

  Operation *addForward(const Signature &signature);
  Operation *addForward(const Storage &storage);
  template <typename Declaration, typename Define>
  void declare(const Declaration &declaration, bool isDefinition,
               Define define);

  Access access;
  PTXBuilder &builder;
};
} // namespace

Type Declarer::getType(const TypeText &text) {
  const auto &[spaceName, typeName, lanes, shape, alignment] = text;
  std::optional<ISA::StateSpace> space = ISA::lookupStateSpace(spaceName);
  if (!space)
    fail("unknown state space '" + spaceName + "'");
  ISA::DataType type = getDataType(access, builder.getLoc(), typeName);
  auto emitError = [&] { return builder.emitError(); };
  if (*space != ISA::StateSpace::Register)
    return access.checked(
        VariableType::getChecked(emitError, builder.getContext(), *space,
                                 alignment, type, lanes, ArrayRef(shape)));
  if (!shape.empty() || alignment)
    fail("a register has no shape or alignment");
  return access.checked(
      RegisterType::getChecked(emitError, builder.getContext(), type, lanes));
}

std::optional<Linkage> Declarer::getLinkage(const LinkageText &text) {
  std::optional<Linkage> linkage = symbolizeLinkage(text.value_or(""));
  if (text && !linkage)
    fail("unknown linkage '" + *text + "'");
  return linkage;
}

Parameter Declarer::getParameter(const ParameterText &text, bool isResult) {
  const auto &[name, type, pointee, alignment] = text;
  bool hasPointee = pointee && *pointee != "generic";
  if (hasPointee && !llvm::is_contained(PointerAttr::pointeeNames, *pointee))
    fail("a parameter cannot point to '" + *pointee + "'");
  PointerAttr pointer;
  if (pointee || alignment)
    pointer = PointerAttr::get(builder.getContext(), pointee.has_value(),
                               hasPointee ? ISA::lookupModifier(*pointee)
                                          : ISA::Modifier::None,
                               alignment);
  return {getType(type), name, isResult, pointer};
}

Signature Declarer::getSignature(StringRef name, const SignatureText &text) {
  const auto &[results, inputs, directives] = text;
  Signature signature;
  signature.name = builder.getStringAttr(name);
  for (const ParameterText &result : results)
    signature.parameters.push_back(getParameter(result, /*isResult=*/true));
  for (const ParameterText &input : inputs)
    signature.parameters.push_back(getParameter(input, /*isResult=*/false));
  for (const auto &[directive, arguments] : directives) {
    SmallVector<Attribute> attributes;
    for (const auto &argument : arguments) {
      if (const auto *number = std::get_if<int64_t>(&argument))
        attributes.push_back(builder.getI64IntegerAttr(*number));
      else
        attributes.push_back(
            builder.getStringAttr(std::get<std::string>(argument)));
    }
    signature.directives.push_back(DirectiveAttr::get(
        builder.getContext(), directive, builder.getArrayAttr(attributes)));
  }
  return signature;
}

/// The tree is that of an operand, with the further kinds `address_of`, `field`
/// and `name`.
Attribute Declarer::getInitializer(const nb::tuple &tree) {
  MLIRContext *context = builder.getContext();
  auto kind = nb::cast<std::string>(tree[0]);
  auto text = [&] { return nb::cast<std::string>(tree[1]); };
  auto bits = [&] { return nb::cast<int64_t>(tree[1]); };
  if (kind == "integer")
    return builder.getI64IntegerAttr(bits());
  if (kind == "real")
    return builder.getF64FloatAttr(nb::cast<double>(tree[1]));
  if (kind == "f32" || kind == "f64") {
    Type type = kind == "f32" ? builder.getF32Type() : builder.getF64Type();
    return getConstantAttr(type, APInt(64, bits()).trunc(getBitWidth(type)));
  }
  if (kind == "name")
    return builder.getStringAttr(text());
  if (kind == "field")
    return FieldAttr::get(context, text(),
                          getInitializer(nb::cast<nb::tuple>(tree[2])));
  if (kind == "address_of") {
    auto offset = nb::cast<std::optional<int64_t>>(tree[3]);
    return AddressOfAttr::get(context, FlatSymbolRefAttr::get(context, text()),
                              nb::cast<bool>(tree[2]),
                              offset ? builder.getI64IntegerAttr(*offset)
                                     : nullptr,
                              nb::cast<uint64_t>(tree[4]));
  }
  if (kind != "vector")
    fail("an initializer holds numbers, 'address_of' and lists of them");
  SmallVector<Attribute> elements;
  for (size_t index = 1; index < tree.size(); ++index)
    elements.push_back(getInitializer(nb::cast<nb::tuple>(tree[index])));
  return builder.getArrayAttr(elements);
}

//===----------------------------------------------------------------------===//
// Symbols
//===----------------------------------------------------------------------===//

Operation *Declarer::addForward(const Signature &signature) {
  return builder.createChecked<ForwardFuncOp>(
      signature.name, signature.isKernel ? builder.getUnitAttr() : nullptr,
      TypeAttr::get(signature.getFunctionType()), signature.getArgAttrs(),
      signature.getResAttrs(), signature.getDirectivesAttr(),
      signature.getLinkageAttr(), signature.unified);
}

Operation *Declarer::addForward(const Storage &storage) {
  return builder.createChecked<ForwardGlobalOp>(
      storage.name, TypeAttr::get(storage.type),
      storage.managed ? builder.getUnitAttr() : nullptr, storage.unified,
      storage.bank);
}

/// As in PTX, a symbol may be declared many times, and defined once.
template <typename Declaration, typename Define>
void Declarer::declare(const Declaration &declaration, bool isDefinition,
                       Define define) {
  SymbolTable &symbols =
      access->symbolTables->getSymbolTable(access.getPTXModule());
  Operation *earlier = symbols.lookup(declaration.name);
  std::optional<Declaration> previous = Declaration::of(earlier);
  auto function = dyn_cast_or_null<FunctionOpInterface>(earlier);
  if (previous && !isDefinition) {
    access.checked(addForward(declaration));
    return;
  }
  if (!previous || !(function ? function.isExternal()
                              : previous->linkage == Linkage::Extern)) {
    access.checked(define());
    return;
  }

  // The definition becomes the symbol, and the earlier one a forward of it.
  Block *body = earlier->getBlock();
  Operation *next = earlier->getNextNode();
  symbols.remove(earlier);
  earlier->remove();
  Operation *defined = define();
  if (next || defined)
    builder.setInsertionPoint(next ? next : defined);
  else
    builder.setInsertionPointToEnd(body);
  bool agrees = defined && addForward(*previous);
  if (agrees) {
    access.edit([&](RewriterBase &rewriter) {
      rewriter.eraseOp(earlier);
      return success();
    });
  } else {
    builder.insert(earlier);
    if (defined)
      symbols.erase(defined);
    symbols.insert(earlier);
  }
  access.check(success(agrees));
}

static void declareFunction(Cursor &cursor, const std::string &name,
                            bool isKernel, const SignatureText &text,
                            const LinkageText &linkage, bool hasBody) {
  Declarer declarer(cursor);
  Signature signature = declarer.getSignature(name, text);
  signature.isKernel = isKernel;
  signature.linkage = declarer.getLinkage(linkage);
  declarer.declare(signature, hasBody, [&]() -> Operation * {
    return hasBody ? declarer.builder.function(signature)
                   : declarer.builder.declareFunction(signature);
  });
}

static ValueHandle addParameterTo(Cursor &cursor, const std::string &name,
                                  const ParameterText &text) {
  Declarer declarer(cursor);
  Access &access = declarer.access;
  FunctionOpInterface function = access.lookupFunction(name);
  Parameter parameter = declarer.getParameter(text, /*isResult=*/false);
  access.edit([&](RewriterBase &rewriter) -> LogicalResult {
    return addParameter(rewriter, function, parameter);
  });
  return access.track(function.getArguments().back());
}

/// Gives the value of a variable in a function.
static std::optional<ValueHandle>
declareVariable(Cursor &cursor, const std::string &name, const TypeText &type,
                const std::optional<nb::tuple> &initializer,
                const LinkageText &linkage, bool isManaged) {
  Declarer declarer(cursor);
  PTXBuilder &builder = declarer.builder;
  Storage storage;
  storage.name = builder.getStringAttr(name);
  storage.type = declarer.getType(type);
  storage.linkage = declarer.getLinkage(linkage);
  storage.managed = isManaged;
  if (initializer)
    storage.initializer = declarer.getInitializer(*initializer);
  if (!cursor.anchor) {
    declarer.declare(storage, storage.linkage != Linkage::Extern || initializer,
                     [&]() -> Operation * { return builder.global(storage); });
    return std::nullopt;
  }
  auto op = declarer.access.checked(builder.createDeclaration<VarOp>(
      storage.type, storage.name, storage.initializer, ValueRange(),
      isManaged ? builder.getUnitAttr() : nullptr, storage.unified,
      storage.bank));
  return declarer.access.track(op.getResult());
}

//===----------------------------------------------------------------------===//
// In a function
//===----------------------------------------------------------------------===//

static ValueHandle declareRegister(Cursor &cursor, const std::string &type,
                                   const std::string &name, unsigned lanes) {
  Access access(cursor.state);
  PTXBuilder &builder = cursor.enter(access);
  return access.track(access.checked(
      builder.reg(getDataType(access, builder.getLoc(), type), name, lanes)));
}

static std::vector<ValueHandle> declareRange(Cursor &cursor,
                                             const std::string &type,
                                             const std::string &stem,
                                             uint64_t count, unsigned lanes) {
  Access access(cursor.state);
  PTXBuilder &builder = cursor.enter(access);
  RegOp range = access.checked(builder.registers(
      getDataType(access, builder.getLoc(), type), stem, count, lanes));
  std::vector<ValueHandle> members;
  for (Value member : range.getResults())
    members.push_back(access.track(member));
  return members;
}

static ValueHandle declarePrototype(Cursor &cursor, const std::string &name,
                                    const SignatureText &text) {
  Declarer declarer(cursor);
  Signature signature = declarer.getSignature(name, text);
  auto op = declarer.builder.createDeclaration<CallPrototypeOp>(
      CalleesType::get(signature.name.getContext()), signature.name,
      TypeAttr::get(signature.getFunctionType()), signature.getArgAttrs(),
      signature.getResAttrs(), signature.getDirectivesAttr());
  return declarer.access.track(declarer.access.checked(op).getResult());
}

static ValueHandle declareCallTargets(Cursor &cursor, const std::string &name,
                                      const std::vector<std::string> &callees) {
  Access access(cursor.state);
  PTXBuilder &builder = cursor.enter(access);
  SmallVector<Attribute> symbols;
  for (const std::string &callee : callees)
    symbols.push_back(FlatSymbolRefAttr::get(builder.getContext(), callee));
  auto op = builder.createDeclaration<CallTargetsOp>(
      builder.getType<CalleesType>(), name, builder.getArrayAttr(symbols));
  return access.track(access.checked(op).getResult());
}

void python::bindDeclarations(nb::class_<Cursor> &cursor) {
  cursor.def("function", declareFunction)
      .def("add_parameter", addParameterTo)
      .def("variable", declareVariable)
      .def("reg", declareRegister)
      .def("regs", declareRange)
      .def("call_prototype", declarePrototype)
      .def("call_targets", declareCallTargets);
}
