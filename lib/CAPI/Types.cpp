//===- Types.cpp - C API of the dialect's types ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Types.h"
#include "Context.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::capi;

static std::optional<ISA::DataType> findDataType(MlirLocation loc,
                                                 MlirStringRef name) {
  ISA::DataType type = ISA::lookupDataType(unwrap(name));
  if (type != ISA::DataType::None)
    return type;
  emitError(unwrap(loc)) << "unknown PTX type '" << unwrap(name) << "'";
  return std::nullopt;
}

static std::optional<ISA::StateSpace> findStateSpace(MlirLocation loc,
                                                     MlirStringRef name) {
  std::optional<ISA::StateSpace> space = ISA::lookupStateSpace(unwrap(name));
  if (!space)
    emitError(unwrap(loc)) << "unknown state space '" << unwrap(name) << "'";
  return space;
}

// RegisterType

bool mlirTypeIsAPTXRegister(MlirType type) {
  return isa<RegisterType>(unwrap(type));
}

MlirType mlirPTXRegisterTypeGetChecked(MlirLocation loc, MlirStringRef dataType,
                                       unsigned lanes) {
  std::optional<ISA::DataType> element = findDataType(loc, dataType);
  if (!element)
    return {};
  return wrap(RegisterType::getChecked(errorsAt(loc), withDialect(loc),
                                       *element, lanes));
}

MlirTypeID mlirPTXRegisterTypeGetTypeID() {
  return wrap(RegisterType::getTypeID());
}

MlirStringRef mlirPTXRegisterTypeGetDataType(MlirType type) {
  return wrap(ISA::getName(cast<RegisterType>(unwrap(type)).getDataType()));
}

unsigned mlirPTXRegisterTypeGetLanes(MlirType type) {
  return cast<RegisterType>(unwrap(type)).getLanes();
}

// VariableType

bool mlirTypeIsAPTXVariable(MlirType type) {
  return isa<VariableType>(unwrap(type));
}

MlirType mlirPTXVariableTypeGetChecked(MlirLocation loc, MlirStringRef space,
                                       uint64_t alignment,
                                       MlirStringRef dataType, unsigned lanes,
                                       intptr_t rank, const uint64_t *shape) {
  std::optional<ISA::StateSpace> where = findStateSpace(loc, space);
  std::optional<ISA::DataType> element = findDataType(loc, dataType);
  if (!where || !element)
    return {};
  return wrap(VariableType::getChecked(errorsAt(loc), withDialect(loc), *where,
                                       alignment, *element, lanes,
                                       ArrayRef(shape, rank)));
}

MlirTypeID mlirPTXVariableTypeGetTypeID() {
  return wrap(VariableType::getTypeID());
}

MlirStringRef mlirPTXVariableTypeGetSpace(MlirType type) {
  return wrap(ISA::getName(cast<VariableType>(unwrap(type)).getSpace()));
}

uint64_t mlirPTXVariableTypeGetAlignment(MlirType type) {
  return cast<VariableType>(unwrap(type)).getAlignment();
}

MlirStringRef mlirPTXVariableTypeGetDataType(MlirType type) {
  return wrap(ISA::getName(cast<VariableType>(unwrap(type)).getDataType()));
}

unsigned mlirPTXVariableTypeGetLanes(MlirType type) {
  return cast<VariableType>(unwrap(type)).getLanes();
}

intptr_t mlirPTXVariableTypeGetRank(MlirType type) {
  return cast<VariableType>(unwrap(type)).getShape().size();
}

uint64_t mlirPTXVariableTypeGetDimSize(MlirType type, intptr_t dimension) {
  return cast<VariableType>(unwrap(type)).getShape()[dimension];
}

uint64_t mlirPTXVariableTypeGetSize(MlirType type) {
  return cast<VariableType>(unwrap(type)).getSize();
}

// AddressType

bool mlirTypeIsAPTXAddress(MlirType type) {
  return isa<AddressType>(unwrap(type));
}

MlirType mlirPTXAddressTypeGetChecked(MlirLocation loc, MlirStringRef space) {
  std::optional<ISA::StateSpace> where = findStateSpace(loc, space);
  if (!where)
    return {};
  return wrap(AddressType::get(withDialect(loc), *where));
}

MlirTypeID mlirPTXAddressTypeGetTypeID() {
  return wrap(AddressType::getTypeID());
}

MlirStringRef mlirPTXAddressTypeGetSpace(MlirType type) {
  return wrap(ISA::getName(cast<AddressType>(unwrap(type)).getSpace()));
}

// FunctionNameType

bool mlirTypeIsAPTXFunctionName(MlirType type) {
  return isa<FunctionNameType>(unwrap(type));
}

MlirType mlirPTXFunctionNameTypeGet(MlirContext context) {
  return wrap(FunctionNameType::get(withDialect(context)));
}

MlirTypeID mlirPTXFunctionNameTypeGetTypeID() {
  return wrap(FunctionNameType::getTypeID());
}

// CalleesType

bool mlirTypeIsAPTXCallees(MlirType type) {
  return isa<CalleesType>(unwrap(type));
}

MlirType mlirPTXCalleesTypeGet(MlirContext context) {
  return wrap(CalleesType::get(withDialect(context)));
}

MlirTypeID mlirPTXCalleesTypeGetTypeID() {
  return wrap(CalleesType::getTypeID());
}
