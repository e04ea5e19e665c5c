//===- InlineAsm.c - Tests of inline assembly as strings ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/InlineAsm.h"
#include "Check.h"

#include <stdio.h>

static void recordFinding(const MlirPTXAsmFinding *finding, void *text) {
  char place[64];
  snprintf(place, sizeof place,
           " %s at %d+%d: ", finding->isError ? "error" : "warning",
           (int)finding->offset, (int)finding->length);
  append(finding->kind, text);
  append(ref(place), text);
  append(finding->message, text);
}

static void checkLoad(const MlirPTXAsmInstruction *load, void *text) {
  CHECK(equals(load->statement.constraints, "=f,=f,l,~{memory}"));
  CHECK(load->statement.hasSideEffects && !load->statement.isConvergent);
  CHECK(equals(load->statement.memory, "read"));
  CHECK(load->numResults == 2 && load->results[1] == 1);
  CHECK(load->numInputs == 1 && load->inputs[0] == 2);
  append(load->statement.text, text);
}

static bool isValid(MlirContext context, MlirPTXAsmStatement statement,
                    MlirStringRef operandTypes, Text *found) {
  MlirPTXPlatform platform = {ref(""), ref("sm_80")};
  *found = (Text){0};
  return mlirLogicalResultIsSuccess(
      mlirPTXCheckAsm(context, statement, mlirStringRefCreate(NULL, 0),
                      operandTypes, platform, recordFinding, found));
}

void testInlineAsm(MlirContext context) {
  Text text = {0};
  MlirPTXAsmStatement shuffle = {ref("shfl.sync.bfly.b32 $0, $1, 1, 31, -1;"),
                                 ref("=r,r"), true, false, ref("")};
  CHECK(isValid(context, shuffle, mlirStringRefCreate(NULL, 0), &text));
  CHECK(contains(&text, "convergence warning at 0+18: 'shfl.sync.bfly.b32'"));
  shuffle.isConvergent = true;
  CHECK(isValid(context, shuffle, ref("f32"), &text) && text.length == 0);
  CHECK(!isValid(context, shuffle, ref("i64"), &text));
  CHECK(contains(&text, "operand error at -1+0: '$1' has the type i64"));
  CHECK(!isValid(context, shuffle, ref("int"), &text));
  CHECK(contains(&text, "request error at -1+0: 'int' is no type"));

  MlirPTXPlatform platform = {ref(""), ref("sm_80")};
  text = (Text){0};
  CHECK(mlirLogicalResultIsSuccess(mlirPTXLowerInstruction(
      context, ref("ld.global.v2.f32"), ref("{f32, f32}, [i64 + 8]"), ref(""),
      platform, checkLoad, append, &text)));
  CHECK(contains(&text, "ld.global.v2.f32 {$0, $1}, [$2+8];"));
  CHECK(mlirLogicalResultIsFailure(
      mlirPTXLowerInstruction(context, ref("wgmma.fence.sync.aligned"), ref(""),
                              ref(""), platform, checkLoad, append, &text)));
  CHECK(contains(&text, "needs sm_90a"));
}
