//===- Attributes.cpp - C API of the dialect's attributes -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Attributes.h"
#include "Context.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::capi;

// ModifiersAttr

bool mlirAttributeIsAPTXModifiers(MlirAttribute attr) {
  return isa<ModifiersAttr>(unwrap(attr));
}

MlirAttribute mlirPTXModifiersAttrGetChecked(MlirLocation loc,
                                             MlirStringRef chain) {
  return wrap(ModifiersAttr::getChecked(errorsAt(loc), withDialect(loc),
                                        unwrap(chain)));
}

MlirStringRef mlirPTXModifiersAttrGetChain(MlirAttribute attr) {
  return wrap(cast<ModifiersAttr>(unwrap(attr)).getChain());
}

// SyntaxAttr

bool mlirAttributeIsAPTXSyntax(MlirAttribute attr) {
  return isa<SyntaxAttr>(unwrap(attr));
}

intptr_t mlirPTXSyntaxAttrGetNumInputs(MlirAttribute attr) {
  return cast<SyntaxAttr>(unwrap(attr)).getNumInputs();
}

intptr_t mlirPTXSyntaxAttrGetNumResults(MlirAttribute attr) {
  return cast<SyntaxAttr>(unwrap(attr)).getNumResults();
}

intptr_t mlirPTXSyntaxAttrGetNumImplicit(MlirAttribute attr) {
  return cast<SyntaxAttr>(unwrap(attr)).getNumImplicit();
}

bool mlirPTXSyntaxAttrIsGuarded(MlirAttribute attr) {
  return cast<SyntaxAttr>(unwrap(attr)).isGuarded();
}

bool mlirPTXSyntaxAttrIsGuardNegated(MlirAttribute attr) {
  return cast<SyntaxAttr>(unwrap(attr)).getGuard() == Guard::IfFalse;
}

// LinkageAttr

bool mlirAttributeIsAPTXLinkage(MlirAttribute attr) {
  return isa<LinkageAttr>(unwrap(attr));
}

MlirAttribute mlirPTXLinkageAttrGetChecked(MlirLocation loc,
                                           MlirStringRef name) {
  if (std::optional<Linkage> linkage = symbolizeLinkage(unwrap(name)))
    return wrap(LinkageAttr::get(withDialect(loc), *linkage));
  emitError(unwrap(loc)) << "unknown linkage '" << unwrap(name) << "'";
  return {};
}

MlirStringRef mlirPTXLinkageAttrGetName(MlirAttribute attr) {
  return wrap(stringifyLinkage(cast<LinkageAttr>(unwrap(attr)).getValue()));
}

// DirectiveAttr

bool mlirAttributeIsAPTXDirective(MlirAttribute attr) {
  return isa<DirectiveAttr>(unwrap(attr));
}

MlirAttribute mlirPTXDirectiveAttrGet(MlirContext context, MlirStringRef name,
                                      intptr_t numArguments,
                                      const MlirAttribute *arguments) {
  SmallVector<Attribute> storage;
  ArrayAttr array = ArrayAttr::get(
      unwrap(context), unwrapList(numArguments, arguments, storage));
  return wrap(DirectiveAttr::get(withDialect(context), unwrap(name), array));
}

MlirStringRef mlirPTXDirectiveAttrGetName(MlirAttribute attr) {
  return wrap(cast<DirectiveAttr>(unwrap(attr)).getName());
}

MlirAttribute mlirPTXDirectiveAttrGetArguments(MlirAttribute attr) {
  return wrap(cast<DirectiveAttr>(unwrap(attr)).getArguments());
}

// PointerAttr

bool mlirAttributeIsAPTXPointer(MlirAttribute attr) {
  return isa<PointerAttr>(unwrap(attr));
}

MlirAttribute mlirPTXPointerAttrGetChecked(MlirLocation loc, bool isPointer,
                                           MlirStringRef pointee,
                                           uint64_t alignment) {
  StringRef name = unwrap(pointee);
  if (!name.empty() && !isPointer) {
    emitError(unwrap(loc), "only a pointer has a pointee");
    return {};
  }
  if (!name.empty() && !llvm::is_contained(PointerAttr::pointeeNames, name)) {
    emitError(unwrap(loc)) << "a parameter cannot point to '" << name << "'";
    return {};
  }
  return wrap(PointerAttr::get(withDialect(loc), isPointer,
                               ISA::lookupModifier(name), alignment));
}

bool mlirPTXPointerAttrIsPointer(MlirAttribute attr) {
  return cast<PointerAttr>(unwrap(attr)).getIsPointer();
}

MlirStringRef mlirPTXPointerAttrGetPointee(MlirAttribute attr) {
  return wrap(ISA::getName(cast<PointerAttr>(unwrap(attr)).getPointee()));
}

uint64_t mlirPTXPointerAttrGetAlignment(MlirAttribute attr) {
  return cast<PointerAttr>(unwrap(attr)).getAlignment();
}

// AddressOfAttr

bool mlirAttributeIsAPTXAddressOf(MlirAttribute attr) {
  return isa<AddressOfAttr>(unwrap(attr));
}

MlirAttribute mlirPTXAddressOfAttrGet(MlirAttribute symbol, bool isGeneric,
                                      int64_t offset, uint64_t mask) {
  Builder builder(withDialect(unwrap(symbol).getContext()));
  return wrap(AddressOfAttr::get(
      builder.getContext(), unwrap(symbol), isGeneric,
      offset ? builder.getI64IntegerAttr(offset) : nullptr, mask));
}

MlirAttribute mlirPTXAddressOfAttrGetSymbol(MlirAttribute attr) {
  return wrap(cast<AddressOfAttr>(unwrap(attr)).getSymbol());
}

bool mlirPTXAddressOfAttrIsGeneric(MlirAttribute attr) {
  return cast<AddressOfAttr>(unwrap(attr)).getGeneric();
}

int64_t mlirPTXAddressOfAttrGetOffset(MlirAttribute attr) {
  IntegerAttr offset = cast<AddressOfAttr>(unwrap(attr)).getOffset();
  return offset ? offset.getInt() : 0;
}

uint64_t mlirPTXAddressOfAttrGetMask(MlirAttribute attr) {
  return cast<AddressOfAttr>(unwrap(attr)).getMask();
}

// FieldAttr

bool mlirAttributeIsAPTXField(MlirAttribute attr) {
  return isa<FieldAttr>(unwrap(attr));
}

MlirAttribute mlirPTXFieldAttrGet(MlirStringRef name, MlirAttribute value) {
  return wrap(FieldAttr::get(withDialect(unwrap(value).getContext()),
                             unwrap(name), unwrap(value)));
}

MlirStringRef mlirPTXFieldAttrGetName(MlirAttribute attr) {
  return wrap(cast<FieldAttr>(unwrap(attr)).getName());
}

MlirAttribute mlirPTXFieldAttrGetValue(MlirAttribute attr) {
  return wrap(cast<FieldAttr>(unwrap(attr)).getValue());
}

// CodeBlockAttr

bool mlirAttributeIsAPTXCodeBlock(MlirAttribute attr) {
  return isa<CodeBlockAttr>(unwrap(attr));
}

MlirAttribute mlirPTXCodeBlockAttrGet(MlirContext context,
                                      MlirStringRef language, uint64_t file,
                                      MlirStringRef text) {
  return wrap(CodeBlockAttr::get(withDialect(context), unwrap(language), file,
                                 unwrap(text)));
}

MlirStringRef mlirPTXCodeBlockAttrGetLanguage(MlirAttribute attr) {
  return wrap(cast<CodeBlockAttr>(unwrap(attr)).getLanguage());
}

uint64_t mlirPTXCodeBlockAttrGetFile(MlirAttribute attr) {
  return cast<CodeBlockAttr>(unwrap(attr)).getFile();
}

MlirStringRef mlirPTXCodeBlockAttrGetText(MlirAttribute attr) {
  return wrap(cast<CodeBlockAttr>(unwrap(attr)).getText());
}
