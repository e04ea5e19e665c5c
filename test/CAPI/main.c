//===- main.c - Runs the tests of the C API -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check.h"
#include "mlir-c/Diagnostics.h"

#include <stdio.h>
#include <string.h>

static unsigned numChecks, numFailed;
static Text diagnostics;

void check(bool holds, const char *condition, const char *file, int line) {
  ++numChecks;
  if (holds)
    return;
  ++numFailed;
  printf("%s:%d: failed: %s\n", file, line, condition);
}

void append(MlirStringRef part, void *text) {
  Text *to = text;
  if (part.length >= sizeof to->data - to->length) {
    CHECK(!"the text fits");
    return;
  }
  memcpy(to->data + to->length, part.data, part.length);
  to->length += part.length;
  to->data[to->length] = '\0';
}

bool contains(const Text *text, const char *part) {
  return strstr(text->data, part) != NULL;
}

MlirStringRef ref(const char *string) {
  return mlirStringRefCreateFromCString(string);
}

bool equals(MlirStringRef actual, const char *expected) {
  return mlirStringRefEqual(actual, ref(expected));
}

bool reported(const char *part) {
  bool found = contains(&diagnostics, part);
  if (!found)
    printf("reported instead: %s\n", diagnostics.data);
  diagnostics = (Text){0};
  return found;
}

static MlirLogicalResult record(MlirDiagnostic diagnostic, void *text) {
  mlirLocationPrint(mlirDiagnosticGetLocation(diagnostic), append, text);
  append(ref(": "), text);
  mlirDiagnosticPrint(diagnostic, append, text);
  append(ref("\n"), text);
  return mlirLogicalResultSuccess();
}

static void run(void (*test)(MlirContext)) {
  MlirContext context = mlirContextCreate();
  mlirContextAttachDiagnosticHandler(context, record, &diagnostics, NULL);
  test(context);
  mlirContextDestroy(context);
  CHECK(diagnostics.length == 0);
  fputs(diagnostics.data, stdout);
  diagnostics = (Text){0};
}

int main(void) {
  run(testTypes);
  run(testAttributes);
  run(testImportAndExport);
  run(testInstructions);
  run(testBuildValues);
  run(testBuildRegisters);
  run(testBuildErrors);
  run(testPasses);
  run(testLowering);
  run(testInlineAsm);
  run(testDevice);
  run(testChecker);
  run(testTensorMap);
  printf("%u checks, %u failed\n", numChecks, numFailed);
  return numFailed != 0;
}
