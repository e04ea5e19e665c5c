//===- Builder.c - Tests of the C API of the builder ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Builder.h"
#include "Check.h"
#include "ptx-c/Attributes.h"
#include "ptx-c/Target.h"

#define COUNT(type, ...)                                                       \
  (intptr_t)(sizeof((type[]){__VA_ARGS__}) / sizeof(type))
/// The number of some operands, and the operands.
#define OPERANDS(...)                                                          \
  COUNT(MlirPTXOperand, __VA_ARGS__), (MlirPTXOperand[]) { __VA_ARGS__ }
#define BUILD(spelling, ...)                                                   \
  mlirPTXBuild(b, ref(spelling), OPERANDS(__VA_ARGS__))
#define VALUE(value) mlirPTXOperandValue(b, value)
#define INTEGER(number) mlirPTXOperandInteger(b, number)

static MlirType parseType(MlirContext context, const char *text) {
  return mlirTypeParseGet(context, ref(text));
}

static MlirModule createModule(MlirContext context) {
  return mlirPTXModuleCreate(
      mlirLocationFileLineColGet(context, ref("k.c"), 1, 1), ref("8.0"),
      ref("sm_80"));
}

/// Destroys the builder and the module.
static Text finish(MlirPTXBuilder b, MlirModule module) {
  Text text = {0};
  CHECK(mlirLogicalResultIsSuccess(mlirPTXBuilderGetStatus(b)));
  mlirPTXBuilderDestroy(b);
  CHECK(mlirLogicalResultIsSuccess(
      mlirPTXExport(mlirModuleGetOperation(module), 0, append, &text)));
  mlirModuleDestroy(module);
  return text;
}

static MlirOperation buildSquare(MlirPTXBuilder b, MlirType f32) {
  MlirPTXParameter x = {.type = f32, .name = ref("x")}, y = {.type = f32};
  MlirOperation square =
      mlirPTXBuildFunction(b, &(MlirPTXSignature){.name = ref("square"),
                                                  .numParameters = 1,
                                                  .parameters = &x,
                                                  .numResults = 1,
                                                  .results = &y});
  MlirPTXOperand argument = VALUE(mlirPTXBuilderGetArgument(b, 0));
  MlirValue product = BUILD("mul.f32", argument, argument);
  mlirPTXBuildInstruction(b, &(MlirPTXInstructionState){.spelling = ref("ret"),
                                                        .numImplicit = 1,
                                                        .implicit = &product});
  return square;
}

void testBuildValues(MlirContext context) {
  MlirModule module = createModule(context);
  MlirPTXBuilder b = mlirPTXBuilderCreate(module);
  MlirType f32 = parseType(context, "f32");
  MlirOperation square = buildSquare(b, f32);

  MlirPTXParameter data = {.type = parseType(context, "i64"),
                           .name = ref("data")};
  MlirAttribute threads = mlirAttributeParseGet(context, ref("256"));
  MlirAttribute bound =
      mlirPTXDirectiveAttrGet(context, ref("maxntid"), 1, &threads);
  mlirPTXBuildFunction(b, &(MlirPTXSignature){.name = ref("k"),
                                              .isKernel = true,
                                              .linkage = ref("visible"),
                                              .numParameters = 1,
                                              .parameters = &data,
                                              .numDirectives = 1,
                                              .directives = &bound});
  MlirValue at = BUILD("mad.wide.u32", VALUE(mlirPTXBuildSreg(b, ref("tid.x"))),
                       INTEGER(8), VALUE(mlirPTXBuilderGetArgument(b, 0)));
  MlirValue first =
      BUILD("ld.global.v2.f32", mlirPTXOperandAddress(b, VALUE(at), 0));
  MlirValue second = mlirPTXBuilderGetWritten(b, 1);
  CHECK(!mlirValueIsNull(second) &&
        mlirValueIsNull(mlirPTXBuilderGetWritten(b, 2)));

  MlirBlock loop = mlirPTXBuildLabel(b, 1, &f32);
  mlirPTXBuilderPlaceLabel(b, loop, 1, &first);
  MlirValue next = BUILD(
      "call", mlirPTXOperandCallee(b, square),
      mlirPTXOperandList(b, OPERANDS(VALUE(mlirBlockGetArgument(loop, 0)))));
  MlirValue isDone =
      BUILD("setp.gt.f32", VALUE(next), mlirPTXOperandFloat(b, 1.5));
  MlirPTXOperand again = mlirPTXOperandLabel(b, loop, 1, &next);
  mlirPTXBuildInstruction(
      b, &(MlirPTXInstructionState){.spelling = ref("bra"),
                                    .numSources = 1,
                                    .sources = &again,
                                    .guard = MlirPTXBuildUnless,
                                    .predicate = isDone});
  BUILD("st.global.v2.f32", mlirPTXOperandAddress(b, VALUE(at), 16),
        mlirPTXOperandVector(b, OPERANDS(VALUE(next), VALUE(second))));

  Text text = finish(b, module);
  CHECK(contains(&text, ".visible .entry k(") &&
        contains(&text, ".maxntid 256"));
  CHECK(contains(&text, "ld.global.v2.f32 {") && contains(&text, "+16], {"));
  CHECK(contains(&text, "), square, (") && contains(&text, ", 0f3FC00000;"));
  CHECK(contains(&text, "@!%p") && contains(&text, "%tid.x;"));
}

static void buildInto(MlirPTXBuilder b, const char *spelling,
                      MlirPTXOperand destination, intptr_t numSources,
                      const MlirPTXOperand *sources) {
  mlirPTXBuildInstruction(
      b, &(MlirPTXInstructionState){.spelling = ref(spelling),
                                    .numSources = numSources,
                                    .sources = sources,
                                    .numDestinations = 1,
                                    .destinations = &destination});
}

void testBuildRegisters(MlirContext context) {
  MlirModule module = createModule(context);
  MlirPTXBuilder b = mlirPTXBuilderCreate(module);
  mlirPTXBuilderSetRegisterForm(b, true);
  MlirOperation table = mlirPTXBuildGlobal(
      b, ref("table"), parseType(context, "!ptx.var<global u32[2]>"),
      ref("weak"), mlirAttributeParseGet(context, ref("array<i64: 3, 4>")));
  mlirPTXBuildFunction(b,
                       &(MlirPTXSignature){.name = ref("k"), .isKernel = true});
  MlirPTXOperand r = VALUE(mlirPTXBuildDeclaration(
      b, parseType(context, "!ptx.reg<u32>"), ref("r")));
  MlirPTXOperand p = VALUE(mlirPTXBuildDeclaration(
      b, parseType(context, "!ptx.reg<pred>"), ref("p")));
  MlirPTXOperand v = VALUE(mlirPTXBuildDeclaration(
      b, parseType(context, "!ptx.reg<v2 u32>"), ref("v")));
  MlirPTXOperand tile = VALUE(mlirPTXBuildDeclaration(
      b, parseType(context, "!ptx.var<shared u32[8]>"), ref("tile")));
  MlirPTXOperand symbol = VALUE(mlirPTXBuildSymbol(b, table));

  buildInto(b, "mov.u32", r, OPERANDS(mlirPTXOperandSpecial(b, ref("laneid"))));
  buildInto(b, "mov.u32", r, OPERANDS(mlirPTXOperandPlus(b, tile, 4)));
  buildInto(b, "ld.global.u32", mlirPTXOperandSelect(b, v, ref("y")),
            OPERANDS(mlirPTXOperandElement(b, symbol, INTEGER(1))));
  buildInto(b, "ld.shared.v2.u32",
            mlirPTXOperandVector(b, OPERANDS(r, mlirPTXOperandSink(b))),
            OPERANDS(mlirPTXOperandBrackets(b, OPERANDS(tile))));
  buildInto(b, "setp.eq.and.u32",
            mlirPTXOperandPair(b, p, mlirPTXOperandResult(b, (MlirType){0})),
            OPERANDS(r, INTEGER(0), mlirPTXOperandInverted(b, p)));
  buildInto(b, "vmad.s32.s32.s32", r,
            OPERANDS(mlirPTXOperandNegated(b, r), r, r));
  MlirBlock end = mlirPTXBuildLabel(b, 0, NULL);
  BUILD(
      "brx.idx", r,
      mlirPTXOperandTargets(b, OPERANDS(mlirPTXOperandLabel(b, end, 0, NULL))));
  mlirPTXBuilderPlaceLabel(b, end, 0, NULL);
  MlirOperation trap = mlirPTXBuildInstruction(
      b, &(MlirPTXInstructionState){.spelling = ref("trap")});

  MlirPTXBuilder other = mlirPTXBuilderCreateBefore(trap);
  mlirPTXBuild(other, ref("membar.gl"), 0, NULL);
  mlirPTXBuilderDestroy(other);
  mlirPTXBuilderSetInsertionPoint(b, end, trap);
  BUILD("bar.sync", INTEGER(0));

  Text text = finish(b, module);
  CHECK(contains(&text, ".weak .global .u32 table[2] = {3, 4};"));
  CHECK(contains(&text, "\tmov.u32 r, %laneid;\n"
                        "\tmov.u32 r, tile+4;\n"
                        "\tld.global.u32 v.y, table[1];\n"
                        "\tld.shared.v2.u32 {r, _}, [tile];\n"
                        "\tsetp.eq.and.u32 p|%t0, r, 0, !p;\n"
                        "\tvmad.s32.s32.s32 r, -r, r, r;\n"));
  CHECK(contains(&text, "brx.idx r, "));
  CHECK(contains(&text, "\tmembar.gl;\n\tbar.sync 0;\n\ttrap;\n"));
}

void testBuildErrors(MlirContext context) {
  MlirLocation loc = mlirLocationFileLineColGet(context, ref("k.c"), 7, 1);
  CHECK(mlirModuleIsNull(mlirPTXModuleCreate(loc, ref("8.0"), ref("sm_1"))));
  CHECK(reported("sm_1"));

  MlirModule module = createModule(context);
  MlirPTXBuilder b = mlirPTXBuilderCreate(module);
  MlirPTXSignature kernel = {
      .name = ref("k"), .isKernel = true, .linkage = ref("public")};
  CHECK(mlirOperationIsNull(mlirPTXBuildFunction(b, &kernel)));
  CHECK(reported("unknown linkage 'public'"));
  CHECK(mlirLogicalResultIsFailure(mlirPTXBuilderGetStatus(b)));
  kernel.linkage = ref("");
  CHECK(!mlirOperationIsNull(mlirPTXBuildFunction(b, &kernel)));
  CHECK(mlirOperationIsNull(mlirPTXBuildFunction(b, &kernel)));
  CHECK(reported("'k' is already declared"));
  CHECK(mlirValueIsNull(
      mlirPTXBuildDeclaration(b, parseType(context, "i32"), ref("x"))));
  CHECK(reported("'!ptx.reg' or '!ptx.var'"));

  mlirPTXBuilderSetLocation(b, loc);
  MlirValue wrong = BUILD("add.s33", INTEGER(1), INTEGER(2));
  CHECK(mlirValueIsNull(wrong) && reported("\"k.c\":7:1"));
  // These fail too, but say nothing more.
  CHECK(mlirValueIsNull(BUILD("add.s32", VALUE(wrong), INTEGER(2))));
  CHECK(mlirOperationIsNull(mlirPTXBuildInstruction(
      b, &(MlirPTXInstructionState){.spelling = ref("trap"),
                                    .guard = MlirPTXBuildWhen,
                                    .predicate = wrong})));
  mlirPTXBuilderDestroy(b);

  Text text = {0};
  mlirPTXExport(mlirModuleGetOperation(module), 0, append, &text);
  CHECK(contains(&text, ".entry k()\n{\n}"));
  mlirModuleDestroy(module);
}
