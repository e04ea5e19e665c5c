//===- Dialect.cpp - C API of the dialect and its instructions ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Dialect.h"
#include "Context.h"
#include "mlir/CAPI/Registration.h"
#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"
#include "ptx/Registration.h"

using namespace mlir;
using namespace mlir::ptx;

static Dialect *load(MLIRContext *context) {
  DialectRegistry registry;
  registerPTX(registry);
  context->appendDialectRegistry(registry);
  return context->getOrLoadDialect<PTXDialect>();
}

MLIRContext *capi::withDialect(MLIRContext *context) {
  if (!context->getLoadedDialect<PTXDialect>())
    load(context);
  return context;
}

// MLIR's macro would register the dialect alone, without the convergence hook.
MlirDialectHandle mlirGetDialectHandle__ptx__() {
  static const MlirDialectRegistrationHooks hooks = {
      [](MlirDialectRegistry registry) { registerPTX(*unwrap(registry)); },
      [](MlirContext context) { return wrap(load(unwrap(context))); },
      [] { return wrap(PTXDialect::getDialectNamespace()); }};
  return {&hooks};
}

static InstructionOpInterface getInstruction(MlirOperation op) {
  return cast<InstructionOpInterface>(unwrap(op));
}

bool mlirOperationIsAPTXInstruction(MlirOperation op) {
  return isa<InstructionOpInterface>(unwrap(op));
}

MlirStringRef mlirPTXInstructionGetMnemonic(MlirOperation op) {
  return wrap(ISA::Instruction::get(getInstruction(op).getOpcode()).mnemonic);
}

MlirStringRef mlirPTXInstructionGetSpelling(MlirOperation op) {
  return wrap(getInstruction(op).getMatch().getSpelling());
}

MlirValue mlirPTXInstructionGetGuard(MlirOperation op) {
  return wrap(getInstruction(op).getGuard());
}

bool mlirPTXInstructionReadsMemory(MlirOperation op) {
  FailureOr<ISA::Binding> binding = getInstruction(op).bind();
  return failed(binding) || binding->variant->readsMemory();
}

bool mlirPTXInstructionWritesMemory(MlirOperation op) {
  FailureOr<ISA::Binding> binding = getInstruction(op).bind();
  return failed(binding) || binding->variant->writesMemory();
}

bool mlirPTXInstructionIsConvergent(MlirOperation op) {
  FailureOr<ISA::Binding> binding = getInstruction(op).bind();
  return failed(binding) ||
         binding->variant->hasEffect(ISA::Effects::Convergent);
}
