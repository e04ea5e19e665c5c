//===- Declarations.cpp - Uniform views of declarations -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include "Verify/OpChecker.h"

using namespace mlir;
using namespace mlir::ptx;

static constexpr StringLiteral nameKey =
    PTXDialect::NameAttrHelper::getNameStr();
static constexpr StringLiteral resultKey =
    PTXDialect::ResultAttrHelper::getNameStr();
static constexpr StringLiteral pointerKey =
    PTXDialect::PointerAttrHelper::getNameStr();

static constexpr StringLiteral lanesKey =
    PTXDialect::LanesAttrHelper::getNameStr();

static void readParameters(ArrayRef<Type> types, ArrayAttr allAttrs,
                           bool areResults,
                           SmallVectorImpl<Parameter> &parameters) {
  for (auto [index, type] : llvm::enumerate(types)) {
    Parameter &parameter = parameters.emplace_back();
    parameter.type = type;
    parameter.isResult = areResults;
    if (!allAttrs || index >= allAttrs.size())
      continue;
    auto attrs = cast<DictionaryAttr>(allAttrs[index]);
    if (auto name = attrs.getAs<StringAttr>(nameKey))
      parameter.name = name.getValue();
    parameter.isResult |= attrs.contains(resultKey);
    parameter.pointer = attrs.getAs<PointerAttr>(pointerKey);
    if (auto lanes = attrs.getAs<IntegerAttr>(lanesKey))
      parameter.lanes = lanes.getValue().getLimitedValue(UINT_MAX);
  }
}

template <typename OpT>
static Signature readSignature(OpT op, StringAttr name) {
  Signature signature;
  signature.name = name;
  readParameters(op.getFunctionType().getResults(), op.getResAttrsAttr(),
                 /*areResults=*/true, signature.parameters);
  readParameters(op.getFunctionType().getInputs(), op.getArgAttrsAttr(),
                 /*areResults=*/false, signature.parameters);
  if (ArrayAttr directives = op.getDirectivesAttr())
    llvm::append_range(signature.directives,
                       directives.getAsRange<DirectiveAttr>());
  return signature;
}

template <typename OpT>
static Signature readFunction(OpT op, StringAttr name, bool isKernel) {
  Signature signature = readSignature(op, name);
  signature.isKernel = isKernel;
  signature.linkage = op.getLinkage();
  signature.unified = op.getUnifiedAttr();
  return signature;
}

std::optional<Signature> Signature::of(Operation *op) {
  if (auto kernel = dyn_cast_or_null<KernelOp>(op))
    return readFunction(kernel, kernel.getSymNameAttr(), true);
  if (auto function = dyn_cast_or_null<FuncOp>(op))
    return readFunction(function, function.getSymNameAttr(), false);
  if (auto forward = dyn_cast_or_null<ForwardFuncOp>(op))
    return readFunction(forward, forward.getNameAttr(), forward.getKernel());
  if (auto prototype = dyn_cast_or_null<CallPrototypeOp>(op))
    return readSignature(prototype, prototype.getNameAttr());
  return std::nullopt;
}

bool Signature::hasDirective(StringRef directive) const {
  return llvm::any_of(directives, [&](DirectiveAttr attribute) {
    return attribute.getName() == directive;
  });
}

static bool isFunctionResult(const Parameter &parameter) {
  return parameter.isResult && isValueOrAddressType(parameter.type);
}

FunctionType Signature::getFunctionType() const {
  SmallVector<Type> inputs, results;
  for (const Parameter &parameter : parameters)
    (isFunctionResult(parameter) ? results : inputs).push_back(parameter.type);
  return FunctionType::get(name.getContext(), inputs, results);
}

ArrayAttr ptx::getParameterAttrs(MLIRContext *context,
                                 ArrayRef<DictionaryAttr> attrs) {
  if (llvm::all_of(attrs,
                   [](DictionaryAttr one) { return !one || one.empty(); }))
    return nullptr;
  return ArrayAttr::get(
      context, llvm::map_to_vector(attrs, [&](DictionaryAttr one) -> Attribute {
        return one ? one : DictionaryAttr::get(context);
      }));
}

static ArrayAttr writeParameters(const Signature &signature, bool ofResults) {
  Builder builder(signature.name.getContext());
  SmallVector<DictionaryAttr> all;
  for (const Parameter &parameter : signature.parameters) {
    if (isFunctionResult(parameter) != ofResults)
      continue;
    NamedAttrList attrs;
    if (parameter.lanes > 1)
      attrs.append(lanesKey, builder.getI64IntegerAttr(parameter.lanes));
    if (!parameter.name.empty())
      attrs.append(nameKey, builder.getStringAttr(parameter.name));
    if (parameter.pointer)
      attrs.append(pointerKey, parameter.pointer);
    if (parameter.isResult && !ofResults)
      attrs.append(resultKey, builder.getUnitAttr());
    all.push_back(attrs.getDictionary(builder.getContext()));
  }
  return getParameterAttrs(builder.getContext(), all);
}

ArrayAttr Signature::getArgAttrs() const {
  return writeParameters(*this, /*ofResults=*/false);
}

ArrayAttr Signature::getResAttrs() const {
  return writeParameters(*this, /*ofResults=*/true);
}

ArrayAttr Signature::getDirectivesAttr() const {
  if (directives.empty())
    return nullptr;
  return ArrayAttr::get(name.getContext(),
                        llvm::to_vector_of<Attribute>(directives));
}

template <typename OpT>
static Storage readStorage(OpT op, StringAttr name,
                           std::optional<Linkage> linkage,
                           Attribute initializer) {
  return {name,
          op.getType(),
          linkage,
          initializer,
          op.getManaged(),
          op.getUnifiedAttr(),
          op.getBankAttr()};
}

std::optional<Storage> Storage::of(Operation *op) {
  if (auto reg = dyn_cast_or_null<RegOp>(op)) {
    Storage storage;
    storage.name = reg.getNameAttr();
    storage.type = reg.getTypeAttr().getValue();
    return storage;
  }
  if (auto var = dyn_cast_or_null<VarOp>(op))
    return readStorage(var, var.getNameAttr(), std::nullopt,
                       var.getInitializerAttr());
  if (auto global = dyn_cast_or_null<GlobalOp>(op))
    return readStorage(global, global.getSymNameAttr(), global.getLinkage(),
                       global.getInitializerAttr());
  if (auto forward = dyn_cast_or_null<ForwardGlobalOp>(op))
    return readStorage(forward, forward.getNameAttr(), Linkage::Extern, {});
  return std::nullopt;
}
