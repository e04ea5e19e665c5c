//===- Check.h - What the tests of the C API share ----------------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_CAPI_CHECK_H
#define PTX_TEST_CAPI_CHECK_H

#include "mlir-c/IR.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
void check(bool holds, const char *condition, const char *file, int line);

/// A string that callbacks append to.
typedef struct Text {
  char data[4096];
  size_t length;
} Text;
void append(MlirStringRef part, void *text);
bool contains(const Text *text, const char *part);

MlirStringRef ref(const char *string);
bool equals(MlirStringRef actual, const char *expected);

/// Whether a diagnostic since the last call, as "LOCATION: MESSAGE", held this.
bool reported(const char *part);

// Each gets a new context, in which nothing is registered.
void testTypes(MlirContext context);
void testAttributes(MlirContext context);
void testImportAndExport(MlirContext context);
void testInstructions(MlirContext context);
void testBuildValues(MlirContext context);
void testBuildRegisters(MlirContext context);
void testBuildErrors(MlirContext context);
void testPasses(MlirContext context);
void testLowering(MlirContext context);
void testInlineAsm(MlirContext context);
void testDevice(MlirContext context);
void testChecker(MlirContext context);
void testTensorMap(MlirContext context);

#endif // PTX_TEST_CAPI_CHECK_H
