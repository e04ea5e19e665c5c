//===- Declarations.cpp - Uniform views of declarations -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

static constexpr StringLiteral nameKey =
    PTXDialect::NameAttrHelper::getNameStr();
static constexpr StringLiteral resultKey =
    PTXDialect::ResultAttrHelper::getNameStr();
static constexpr StringLiteral pointerKey =
    PTXDialect::PointerAttrHelper::getNameStr();

template <typename OpT>
static Signature readSignature(OpT op, StringAttr name) {
  Signature signature;
  signature.name = name;
  ArrayAttr argAttrs = op.getArgAttrsAttr();
  for (auto [index, type] : llvm::enumerate(op.getFunctionType().getInputs())) {
    Parameter &parameter = signature.parameters.emplace_back();
    parameter.type = type;
    if (!argAttrs || index >= argAttrs.size())
      continue;
    auto attrs = cast<DictionaryAttr>(argAttrs[index]);
    if (auto parameterName = attrs.template getAs<StringAttr>(nameKey))
      parameter.name = parameterName.getValue();
    parameter.isResult = attrs.contains(resultKey);
    parameter.pointer = attrs.template getAs<PointerAttr>(pointerKey);
  }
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

FunctionType Signature::getFunctionType() const {
  return FunctionType::get(
      name.getContext(),
      llvm::map_to_vector(parameters,
                          [](const Parameter &p) { return p.type; }),
      {});
}

ArrayAttr Signature::getArgAttrs() const {
  Builder builder(name.getContext());
  SmallVector<Attribute> all;
  bool hasAny = false;
  for (const Parameter &parameter : parameters) {
    NamedAttrList attrs;
    if (!parameter.name.empty())
      attrs.append(nameKey, builder.getStringAttr(parameter.name));
    if (parameter.pointer)
      attrs.append(pointerKey, parameter.pointer);
    if (parameter.isResult)
      attrs.append(resultKey, builder.getUnitAttr());
    hasAny |= !attrs.empty();
    all.push_back(attrs.getDictionary(builder.getContext()));
  }
  return hasAny ? builder.getArrayAttr(all) : nullptr;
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
