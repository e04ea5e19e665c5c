//===- Types.c - Tests of the C API of types ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Types.h"
#include "Check.h"

static bool is(MlirType type, MlirTypeID id, const char *text) {
  return mlirTypeIDEqual(mlirTypeGetTypeID(type), id) &&
         mlirTypeEqual(type,
                       mlirTypeParseGet(mlirTypeGetContext(type), ref(text)));
}

void testTypes(MlirContext context) {
  MlirLocation loc = mlirLocationFileLineColGet(context, ref("here"), 1, 2);

  MlirType reg = mlirPTXRegisterTypeGetChecked(loc, ref("f32"), 4);
  CHECK(is(reg, mlirPTXRegisterTypeGetTypeID(), "!ptx.reg<v4 f32>"));
  CHECK(mlirTypeIsAPTXRegister(reg) && !mlirTypeIsAPTXVariable(reg));
  CHECK(equals(mlirPTXRegisterTypeGetDataType(reg), "f32"));
  CHECK(mlirPTXRegisterTypeGetLanes(reg) == 4);
  CHECK(mlirTypeIsNull(mlirPTXRegisterTypeGetChecked(loc, ref("f33"), 1)));
  CHECK(reported("\"here\":1:2): unknown PTX type 'f33'"));
  CHECK(mlirTypeIsNull(mlirPTXRegisterTypeGetChecked(loc, ref("f32"), 3)));
  CHECK(reported("2 or 4 elements"));

  const uint64_t shape[] = {3, 5};
  MlirType var = mlirPTXVariableTypeGetChecked(loc, ref("shared"), 16,
                                               ref("u16"), 2, 2, shape);
  CHECK(is(var, mlirPTXVariableTypeGetTypeID(),
           "!ptx.var<shared align 16 v2 u16[3][5]>"));
  CHECK(mlirTypeIsAPTXVariable(var) && !mlirTypeIsAPTXAddress(var));
  CHECK(equals(mlirPTXVariableTypeGetSpace(var), "shared"));
  CHECK(mlirPTXVariableTypeGetAlignment(var) == 16);
  CHECK(equals(mlirPTXVariableTypeGetDataType(var), "u16"));
  CHECK(mlirPTXVariableTypeGetLanes(var) == 2);
  CHECK(mlirPTXVariableTypeGetRank(var) == 2);
  CHECK(mlirPTXVariableTypeGetDimSize(var, 1) == 5);
  CHECK(mlirPTXVariableTypeGetSize(var) == 60);
  CHECK(mlirTypeIsNull(mlirPTXVariableTypeGetChecked(loc, ref("generic"), 0,
                                                     ref("b8"), 1, 0, NULL)));
  CHECK(reported("cannot be in the state space 'generic'"));

  MlirType address = mlirPTXAddressTypeGetChecked(loc, ref("global"));
  CHECK(is(address, mlirPTXAddressTypeGetTypeID(), "!ptx.addr<global>"));
  CHECK(mlirTypeIsAPTXAddress(address) && !mlirTypeIsAPTXRegister(address));
  CHECK(equals(mlirPTXAddressTypeGetSpace(address), "global"));
  CHECK(mlirTypeIsNull(mlirPTXAddressTypeGetChecked(loc, ref("heap"))));
  CHECK(reported("unknown state space 'heap'"));

  MlirType name = mlirPTXFunctionNameTypeGet(context);
  CHECK(is(name, mlirPTXFunctionNameTypeGetTypeID(), "!ptx.function"));
  CHECK(mlirTypeIsAPTXFunctionName(name) && !mlirTypeIsAPTXCallees(name));

  MlirType callees = mlirPTXCalleesTypeGet(context);
  CHECK(is(callees, mlirPTXCalleesTypeGetTypeID(), "!ptx.callees"));
  CHECK(mlirTypeIsAPTXCallees(callees) && !mlirTypeIsAPTXFunctionName(callees));
}
