//===- Modules.c - Tests of the C API of modules and passes ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check.h"
#include "mlir-c/Transforms.h"
#include "ptx-c/Attributes.h"
#include "ptx-c/Dialect.h"
#include "ptx-c/Passes.h"
#include "ptx-c/Target.h"

#include <string.h>

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

static const char kernel[] = HEADER ".entry k(.param .u64 out) {\n"
                                    "  .reg .b64 at;   .reg .pred p;\n"
                                    "  ld.param.u64 at, [out]; // a comment\n"
                                    "  setp.ne.u64 p, at, 0;\n"
                                    "  @p st.global.u32 [at], 0x10;\n"
                                    "  bar.sync 0;\n"
                                    "}\n";

static MlirModule import(MlirContext context, const char *text,
                         unsigned flags) {
  return mlirPTXImport(context, ref(text), ref("k.ptx"), flags);
}

/// Empty if export fails.
static Text exported(MlirModule module, unsigned flags) {
  Text text = {0};
  MlirLogicalResult result =
      mlirPTXExport(mlirModuleGetOperation(module), flags, append, &text);
  CHECK(mlirLogicalResultIsSuccess(result) == (text.length > 0));
  return text;
}

void testImportAndExport(MlirContext context) {
  MlirModule module = import(context, kernel, MlirPTXImportKeepLayout);
  Text text = exported(module, 0);
  CHECK(strcmp(text.data, kernel) == 0);
  text = exported(module, MlirPTXExportIgnoreLayout);
  CHECK(contains(&text, "[at], 16;") && !contains(&text, "a comment"));
  mlirModuleDestroy(module);

  // The text need not end with a NUL.
  const char *longer = HEADER "rubbish";
  module = mlirPTXImport(context, mlirStringRefCreate(longer, strlen(HEADER)),
                         ref("k.ptx"), 0);
  CHECK(!mlirModuleIsNull(module));
  mlirModuleDestroy(module);

  const char *unknown = HEADER ".entry k() {\nfrobnicate;\n}\n";
  CHECK(mlirModuleIsNull(import(context, unknown, 0)));
  CHECK(reported("\"k.ptx\":5:1"));
  module = import(context, unknown, MlirPTXImportAllowUnknown);
  CHECK(reported("frobnicate"));
  text = exported(module, 0);
  CHECK(contains(&text, "frobnicate;"));
  mlirModuleDestroy(module);

  module = mlirModuleCreateEmpty(mlirLocationUnknownGet(context));
  CHECK(exported(module, 0).length == 0);
  CHECK(reported("ptx.module"));
  mlirModuleDestroy(module);
}

typedef struct Search {
  const char *mnemonic;
  MlirOperation found;
} Search;

static MlirWalkResult visit(MlirOperation op, void *userData) {
  Search *search = userData;
  if (mlirOperationIsAPTXInstruction(op) &&
      equals(mlirPTXInstructionGetMnemonic(op), search->mnemonic))
    search->found = op;
  return MlirWalkResultAdvance;
}

static MlirOperation find(MlirModule module, const char *mnemonic) {
  Search search = {mnemonic, {NULL}};
  mlirOperationWalk(mlirModuleGetOperation(module), visit, &search,
                    MlirWalkPreOrder);
  return search.found;
}

static void setModifiers(MlirOperation op, const char *chain) {
  mlirOperationSetInherentAttributeByName(
      op, ref("modifiers"),
      mlirPTXModifiersAttrGetChecked(mlirOperationGetLocation(op), ref(chain)));
}

static MlirOperation createBarrier(MlirLocation loc) {
  MlirContext context = mlirLocationGetContext(loc);
  MlirNamedAttribute attributes[] = {
      {mlirIdentifierGet(context, ref("modifiers")),
       mlirPTXModifiersAttrGetChecked(loc, ref("sync"))},
      {mlirIdentifierGet(context, ref("syntax")),
       mlirAttributeParseGet(context, ref("#ptx.syntax<1, 64>"))}};
  MlirOperationState state = mlirOperationStateGet(ref("ptx.bar"), loc);
  mlirOperationStateAddAttributes(&state, 2, attributes);
  return mlirOperationCreate(&state);
}

void testInstructions(MlirContext context) {
  MlirModule module = import(context, kernel, MlirPTXImportKeepLayout);
  MlirOperation load = find(module, "ld");
  MlirOperation store = find(module, "st");
  CHECK(equals(mlirPTXInstructionGetSpelling(load), "ld.param.u64"));
  CHECK(mlirPTXInstructionReadsMemory(load) &&
        !mlirPTXInstructionWritesMemory(load));
  CHECK(mlirPTXInstructionWritesMemory(store) &&
        !mlirPTXInstructionReadsMemory(store));
  CHECK(mlirPTXInstructionIsConvergent(find(module, "bar")) &&
        !mlirPTXInstructionIsConvergent(store));
  CHECK(mlirValueIsNull(mlirPTXInstructionGetGuard(load)));
  CHECK(mlirValueEqual(mlirPTXInstructionGetGuard(store),
                       mlirOperationGetOperand(find(module, "setp"), 0)));

  setModifiers(store, "global.wt.u32");
  mlirBlockInsertOwnedOperationAfter(
      mlirOperationGetBlock(store), store,
      createBarrier(mlirOperationGetLocation(store)));
  Text text = exported(module, 0);
  CHECK(contains(&text, "bar.sync 1, 64;"));
  CHECK(contains(&text, "st.global.wt.u32") && contains(&text, "a comment"));

  setModifiers(store, "global");
  CHECK(mlirPTXInstructionReadsMemory(store));
  CHECK(exported(module, 0).length == 0);
  CHECK(reported("'st.global'"));
  mlirModuleDestroy(module);
}

static bool runAndDestroy(MlirPassManager manager, MlirModule module) {
  MlirLogicalResult result =
      mlirPassManagerRunOnOp(manager, mlirModuleGetOperation(module));
  mlirPassManagerDestroy(manager);
  return mlirLogicalResultIsSuccess(result);
}

void testPasses(MlirContext context) {
  MlirModule module = import(context, kernel, 0);
  MlirPassManager manager = mlirPassManagerCreate(context);
  mlirPassManagerAddOwnedPass(manager, mlirCreatePTXTransformsPTXInferTarget());
  CHECK(runAndDestroy(manager, module));
  CHECK(reported("sm_"));

  // A second call does no harm.
  mlirRegisterPTXPasses();
  mlirRegisterPTXPasses();
  manager = mlirPassManagerCreate(context);
  Text text = {0};
  CHECK(mlirLogicalResultIsSuccess(mlirOpPassManagerAddPipeline(
      mlirPassManagerGetAsOpPassManager(manager),
      ref("ptx-retarget{target=sm_90}"), append, &text)));
  CHECK(runAndDestroy(manager, module));
  text = exported(module, 0);
  CHECK(contains(&text, ".target sm_90"));
  mlirModuleDestroy(module);

  // The name then stands for our pass, or with MLIR 21 for an error.
  mlirRegisterTransformsPasses();
  mlirPTXGuardUpstreamPasses();
  manager = mlirPassManagerCreate(context);
  MlirOpPassManager passes = mlirPassManagerGetAsOpPassManager(manager);
  Text pipeline = {0};
  mlirOpPassManagerAddPipeline(passes, ref("remove-dead-values"), append,
                               &pipeline);
  mlirPrintPassPipeline(passes, append, &pipeline);
  CHECK(contains(&pipeline, "ptx-remove-dead-values") ||
        contains(&pipeline, "needs a build with MLIR 22"));
  mlirPassManagerDestroy(manager);
}

static Text compiled(MlirModule module, MlirPTXCompileOutput output,
                     const char *ptxas) {
  Text text = {0};
  MlirLogicalResult result =
      mlirPTXCompile(module, output, 2, ref(ptxas), append, &text);
  CHECK(mlirLogicalResultIsSuccess(result) == (text.length > 0));
  return text;
}

void testLowering(MlirContext context) {
  MlirDialectHandle handle = mlirGetDialectHandle__ptx__();
  CHECK(equals(mlirDialectHandleGetNamespace(handle), "ptx"));
  mlirDialectHandleRegisterDialect(handle, context);

  MlirModule module =
      mlirModuleCreateParse(context, ref("func.func @wait() {\n"
                                         "  ptx.bar \"sync\" 3 : ()\n"
                                         "  return\n"
                                         "}\n"));
  MlirPassManager manager = mlirPassManagerCreate(context);
  mlirPTXBuildLowerToNVVMPipeline(mlirPassManagerGetAsOpPassManager(manager));
  CHECK(runAndDestroy(manager, module));

  // Only the hook gives the call these attributes.
  Text text = compiled(module, MlirPTXCompileOutputLLVM, "");
  CHECK(contains(&text, "= { convergent nounwind }"));
  text = compiled(module, MlirPTXCompileOutputPTX, "");
  CHECK(contains(&text, ".func wait") && contains(&text, "bar.sync 3;"));
  CHECK(compiled(module, MlirPTXCompileOutputCubin, "missing/ptxas").length ==
        0);
  CHECK(reported("missing/ptxas"));
  MlirPTXCompileOptions options = {.output = MlirPTXCompileOutputPTX,
                                   .gpuModule = ref("absent")};
  CHECK(mlirLogicalResultIsFailure(
      mlirPTXCompileWithOptions(module, options, append, &text)));
  CHECK(reported("named 'absent'"));
  mlirModuleDestroy(module);
}
