//===- Attributes.c - Tests of the C API of attributes --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Attributes.h"
#include "Check.h"
#include "mlir-c/BuiltinAttributes.h"

static bool is(MlirAttribute attr, const char *text) {
  return mlirAttributeEqual(
      attr, mlirAttributeParseGet(mlirAttributeGetContext(attr), ref(text)));
}

static void testOfInstructions(MlirContext context, MlirLocation loc) {
  MlirAttribute chain = mlirPTXModifiersAttrGetChecked(loc, ref("global.f32"));
  CHECK(is(chain, "#ptx.modifiers<\"global.f32\">"));
  CHECK(mlirAttributeIsAPTXModifiers(chain) &&
        !mlirAttributeIsAPTXSyntax(chain));
  CHECK(equals(mlirPTXModifiersAttrGetChain(chain), "global.f32"));
  CHECK(mlirAttributeIsNull(mlirPTXModifiersAttrGetChecked(loc, ref("a..b"))));
  CHECK(reported("empty segment"));

  MlirAttribute syntax = mlirAttributeParseGet(
      context, ref("#ptx.syntax<out, in, in, 4 with 3 if not>"));
  CHECK(mlirAttributeIsAPTXSyntax(syntax) &&
        !mlirAttributeIsAPTXModifiers(syntax));
  CHECK(mlirPTXSyntaxAttrGetNumResults(syntax) == 1);
  CHECK(mlirPTXSyntaxAttrGetNumInputs(syntax) == 2);
  CHECK(mlirPTXSyntaxAttrGetNumImplicit(syntax) == 3);
  CHECK(mlirPTXSyntaxAttrIsGuarded(syntax) &&
        mlirPTXSyntaxAttrIsGuardNegated(syntax));
  syntax = mlirAttributeParseGet(context, ref("#ptx.syntax<in>"));
  CHECK(!mlirPTXSyntaxAttrIsGuarded(syntax) &&
        !mlirPTXSyntaxAttrIsGuardNegated(syntax));
}

static void testOfFunctions(MlirContext context, MlirLocation loc) {
  MlirAttribute linkage = mlirPTXLinkageAttrGetChecked(loc, ref("weak"));
  CHECK(is(linkage, "#ptx.linkage<weak>"));
  CHECK(mlirAttributeIsAPTXLinkage(linkage) &&
        !mlirAttributeIsAPTXDirective(linkage));
  CHECK(equals(mlirPTXLinkageAttrGetName(linkage), "weak"));
  CHECK(mlirAttributeIsNull(mlirPTXLinkageAttrGetChecked(loc, ref("static"))));
  CHECK(reported("unknown linkage 'static'"));

  MlirAttribute count = mlirAttributeParseGet(context, ref("256"));
  MlirAttribute directive =
      mlirPTXDirectiveAttrGet(context, ref("maxntid"), 1, &count);
  CHECK(is(directive, "#ptx.directive<\"maxntid\" [256]>"));
  CHECK(mlirAttributeIsAPTXDirective(directive) &&
        !mlirAttributeIsAPTXPointer(directive));
  CHECK(equals(mlirPTXDirectiveAttrGetName(directive), "maxntid"));
  CHECK(is(mlirPTXDirectiveAttrGetArguments(directive), "[256]"));

  MlirAttribute pointer =
      mlirPTXPointerAttrGetChecked(loc, true, ref("global"), 16);
  CHECK(is(pointer, "#ptx.pointer<ptr global align 16>"));
  CHECK(mlirAttributeIsAPTXPointer(pointer) &&
        !mlirAttributeIsAPTXLinkage(pointer));
  CHECK(mlirPTXPointerAttrIsPointer(pointer));
  CHECK(equals(mlirPTXPointerAttrGetPointee(pointer), "global"));
  CHECK(mlirPTXPointerAttrGetAlignment(pointer) == 16);
  pointer = mlirPTXPointerAttrGetChecked(loc, false, ref(""), 8);
  CHECK(is(pointer, "#ptx.pointer<align 8>"));
  CHECK(!mlirPTXPointerAttrIsPointer(pointer));
  CHECK(equals(mlirPTXPointerAttrGetPointee(pointer), ""));
  CHECK(mlirAttributeIsNull(
      mlirPTXPointerAttrGetChecked(loc, true, ref("f32"), 0)));
  CHECK(reported("cannot point to 'f32'"));
  CHECK(mlirAttributeIsNull(
      mlirPTXPointerAttrGetChecked(loc, false, ref("global"), 0)));
  CHECK(reported("only a pointer has a pointee"));
}

static void testOfData(MlirContext context) {
  MlirAttribute table = mlirFlatSymbolRefAttrGet(context, ref("table"));
  MlirAttribute address = mlirPTXAddressOfAttrGet(table, true, -8, 255);
  CHECK(is(address,
           "#ptx.address_of<@table, generic = true, offset = -8, mask = 255>"));
  CHECK(mlirAttributeIsAPTXAddressOf(address) &&
        !mlirAttributeIsAPTXField(address));
  CHECK(mlirAttributeEqual(mlirPTXAddressOfAttrGetSymbol(address), table));
  CHECK(mlirPTXAddressOfAttrIsGeneric(address));
  CHECK(mlirPTXAddressOfAttrGetOffset(address) == -8);
  CHECK(mlirPTXAddressOfAttrGetMask(address) == 255);
  address = mlirPTXAddressOfAttrGet(table, false, 0, 0);
  CHECK(is(address, "#ptx.address_of<@table>"));
  CHECK(mlirPTXAddressOfAttrGetOffset(address) == 0);

  MlirAttribute linear = mlirStringAttrGet(context, ref("linear"));
  MlirAttribute field = mlirPTXFieldAttrGet(ref("filter_mode"), linear);
  CHECK(is(field, "#ptx.field<\"filter_mode\" = \"linear\">"));
  CHECK(mlirAttributeIsAPTXField(field) &&
        !mlirAttributeIsAPTXCodeBlock(field));
  CHECK(equals(mlirPTXFieldAttrGetName(field), "filter_mode"));
  CHECK(mlirAttributeEqual(mlirPTXFieldAttrGetValue(field), linear));

  MlirAttribute code = mlirPTXCodeBlockAttrGet(context, ref("ir"), 2, ref("x"));
  CHECK(is(code, "#ptx.code_block<\"ir\", 2, \"x\">"));
  CHECK(mlirAttributeIsAPTXCodeBlock(code) &&
        !mlirAttributeIsAPTXAddressOf(code));
  CHECK(equals(mlirPTXCodeBlockAttrGetLanguage(code), "ir"));
  CHECK(mlirPTXCodeBlockAttrGetFile(code) == 2);
  CHECK(equals(mlirPTXCodeBlockAttrGetText(code), "x"));
}

void testAttributes(MlirContext context) {
  MlirLocation loc = mlirLocationUnknownGet(context);
  testOfInstructions(context, loc);
  testOfFunctions(context, loc);
  testOfData(context);
}
