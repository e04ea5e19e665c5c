//===- Builder.cpp - C API of the builder ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Builder.h"
#include "Context.h"
#include "ptx/Dialect/PTX/IR/Builder.h"

#include <deque>

using namespace mlir;
using namespace mlir::ptx;

namespace {
struct OwningBuilder : PTXBuilder {
  using PTXBuilder::PTXBuilder;

  /// Reports an argument that the C++ builder cannot even be given.
  void refuse(const Twine &message) {
    emitError(message);
    hasRefused = true;
  }

  std::deque<BuilderOperand> operands;
  Built last;
  bool hasRefused = false;
};
} // namespace

static OwningBuilder &unwrap(MlirPTXBuilder builder) {
  return *static_cast<OwningBuilder *>(builder.ptr);
}

static BuilderOperand unwrap(MlirPTXOperand operand) {
  return operand.ptr ? *static_cast<const BuilderOperand *>(operand.ptr)
                     : BuilderOperand(Value());
}

template <typename T>
static auto unwrapAll(intptr_t count, const T *elements) {
  return llvm::map_to_vector<2>(ArrayRef(elements, count),
                                [](T element) { return unwrap(element); });
}

MlirModule mlirPTXModuleCreate(MlirLocation loc, MlirStringRef version,
                               MlirStringRef target) {
  capi::withDialect(loc);
  OwningOpRef<ptx::ModuleOp> inner =
      createModule(unwrap(loc), unwrap(version), unwrap(target));
  if (!inner)
    return {nullptr};
  auto outer = mlir::ModuleOp::create(unwrap(loc));
  outer.push_back(inner.release());
  return wrap(outer);
}

MlirPTXBuilder mlirPTXBuilderCreate(MlirModule module) {
  mlir::ModuleOp outer = unwrap(module);
  capi::withDialect(outer.getContext());
  Block *body = outer.getBody();
  if (!body->empty())
    if (auto inner = dyn_cast<ptx::ModuleOp>(body->front()))
      body = inner.getBody();
  return {new OwningBuilder(outer.getLoc(), OpBuilder::atBlockEnd(body))};
}

MlirPTXBuilder mlirPTXBuilderCreateBefore(MlirOperation op) {
  capi::withDialect(unwrap(op)->getContext());
  return {new OwningBuilder(unwrap(op)->getLoc(), OpBuilder(unwrap(op)))};
}

void mlirPTXBuilderDestroy(MlirPTXBuilder builder) { delete &unwrap(builder); }

MlirLogicalResult mlirPTXBuilderGetStatus(MlirPTXBuilder builder) {
  return wrap(unwrap(builder).hasRefused ? failure()
                                         : unwrap(builder).status());
}

void mlirPTXBuilderSetLocation(MlirPTXBuilder builder, MlirLocation loc) {
  unwrap(builder).setLoc(unwrap(loc));
}

void mlirPTXBuilderSetInsertionPoint(MlirPTXBuilder builder, MlirBlock block,
                                     MlirOperation op) {
  if (!mlirOperationIsNull(op))
    unwrap(builder).setInsertionPoint(unwrap(op));
  else if (!mlirBlockIsNull(block))
    unwrap(builder).setInsertionPointToEnd(unwrap(block));
  else
    unwrap(builder).clearInsertionPoint();
}

void mlirPTXBuilderSetRegisterForm(MlirPTXBuilder builder, bool enable) {
  unwrap(builder).setRegisterForm(enable);
}

//===----------------------------------------------------------------------===//
// Declarations
//===----------------------------------------------------------------------===//

static bool readLinkage(OwningBuilder &builder, StringRef text,
                        std::optional<Linkage> &linkage) {
  linkage = symbolizeLinkage(text);
  if (!linkage && !text.empty())
    builder.refuse("unknown linkage '" + text + "'");
  return linkage || text.empty();
}

static bool readParameters(OwningBuilder &builder,
                           ArrayRef<MlirPTXParameter> given, bool areResults,
                           Signature &signature) {
  for (const MlirPTXParameter &parameter : given) {
    Attribute pointer = unwrap(parameter.pointer);
    if (pointer && !isa<PointerAttr>(pointer)) {
      builder.refuse("what a parameter points to must be a '#ptx.pointer'");
      return false;
    }
    signature.parameters.push_back({unwrap(parameter.type),
                                    unwrap(parameter.name), areResults,
                                    cast_or_null<PointerAttr>(pointer)});
  }
  return true;
}

MlirOperation mlirPTXBuildFunction(MlirPTXBuilder builder,
                                   const MlirPTXSignature *signature) {
  OwningBuilder &b = unwrap(builder);
  Signature read;
  read.name = b.getStringAttr(unwrap(signature->name));
  read.isKernel = signature->isKernel;
  if (!readLinkage(b, unwrap(signature->linkage), read.linkage) ||
      !readParameters(b, ArrayRef(signature->results, signature->numResults),
                      /*areResults=*/true, read) ||
      !readParameters(b,
                      ArrayRef(signature->parameters, signature->numParameters),
                      /*areResults=*/false, read))
    return {nullptr};
  for (Attribute directive :
       unwrapAll(signature->numDirectives, signature->directives)) {
    if (!isa_and_nonnull<DirectiveAttr>(directive)) {
      b.refuse("a directive must be a '#ptx.directive'");
      return {nullptr};
    }
    read.directives.push_back(cast<DirectiveAttr>(directive));
  }
  return wrap(
      (signature->isDeclaration ? b.declareFunction(read) : b.function(read))
          .getOperation());
}

MlirValue mlirPTXBuilderGetArgument(MlirPTXBuilder builder, unsigned index) {
  return wrap(unwrap(builder).argument(index));
}

MlirOperation mlirPTXBuildGlobal(MlirPTXBuilder builder, MlirStringRef name,
                                 MlirType type, MlirStringRef linkage,
                                 MlirAttribute initializer) {
  OwningBuilder &b = unwrap(builder);
  Storage storage;
  storage.name = b.getStringAttr(unwrap(name));
  storage.type = unwrap(type);
  storage.initializer = unwrap(initializer);
  if (!readLinkage(b, unwrap(linkage), storage.linkage))
    return {nullptr};
  return wrap(b.global(storage).getOperation());
}

MlirValue mlirPTXBuildSymbol(MlirPTXBuilder builder,
                             MlirOperation declaration) {
  return wrap(unwrap(builder).symbol(unwrap(declaration)));
}

MlirValue mlirPTXBuildDeclaration(MlirPTXBuilder builder, MlirType type,
                                  MlirStringRef name) {
  OwningBuilder &b = unwrap(builder);
  if (auto reg = dyn_cast_or_null<RegisterType>(unwrap(type)))
    return wrap(b.reg(reg.getDataType(), unwrap(name), reg.getLanes()));
  if (auto variable = dyn_cast_or_null<VariableType>(unwrap(type)))
    return wrap(b.variable(variable, unwrap(name)));
  b.refuse("a declaration needs a '!ptx.reg' or '!ptx.var' as its type");
  return {nullptr};
}

MlirValue mlirPTXBuildSreg(MlirPTXBuilder builder, MlirStringRef name) {
  return wrap(unwrap(builder).sreg(unwrap(name)));
}

MlirBlock mlirPTXBuildLabel(MlirPTXBuilder builder, intptr_t numArguments,
                            const MlirType *types) {
  auto argumentTypes = unwrapAll(numArguments, types);
  if (!llvm::is_contained(argumentTypes, Type()))
    return wrap(unwrap(builder).label(argumentTypes));
  unwrap(builder).refuse("the argument of a label needs a type");
  return {nullptr};
}

MlirLogicalResult mlirPTXBuilderPlaceLabel(MlirPTXBuilder builder,
                                           MlirBlock label,
                                           intptr_t numArguments,
                                           const MlirValue *arguments) {
  return wrap(
      unwrap(builder).place(unwrap(label), unwrapAll(numArguments, arguments)));
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

static MlirPTXOperand keep(MlirPTXBuilder builder, BuilderOperand operand) {
  return {&unwrap(builder).operands.emplace_back(std::move(operand))};
}

MlirPTXOperand mlirPTXOperandValue(MlirPTXBuilder builder, MlirValue value) {
  return keep(builder, unwrap(value));
}

MlirPTXOperand mlirPTXOperandInteger(MlirPTXBuilder builder, int64_t number) {
  return keep(builder, number);
}

MlirPTXOperand mlirPTXOperandFloat(MlirPTXBuilder builder, double number) {
  return keep(builder, number);
}

MlirPTXOperand mlirPTXOperandSpecial(MlirPTXBuilder builder,
                                     MlirStringRef name) {
  return keep(builder, PTXBuilder::special(unwrap(name)));
}

MlirPTXOperand mlirPTXOperandResult(MlirPTXBuilder builder, MlirType type) {
  return keep(builder, unwrap(type));
}

MlirPTXOperand mlirPTXOperandSink(MlirPTXBuilder builder) {
  return keep(builder, PTXBuilder::sink());
}

MlirPTXOperand mlirPTXOperandLabel(MlirPTXBuilder builder, MlirBlock label,
                                   intptr_t numArguments,
                                   const MlirValue *arguments) {
  return keep(builder, {unwrap(label), unwrapAll(numArguments, arguments)});
}

MlirPTXOperand mlirPTXOperandCallee(MlirPTXBuilder builder,
                                    MlirOperation function) {
  return keep(builder,
              PTXBuilder::callee(dyn_cast_or_null<FuncOp>(unwrap(function))));
}

MlirPTXOperand mlirPTXOperandAddress(MlirPTXBuilder builder,
                                     MlirPTXOperand base, int64_t offset) {
  return keep(builder,
              PTXBuilder::address(unwrap(base), offset ? std::optional(offset)
                                                       : std::nullopt));
}

MlirPTXOperand mlirPTXOperandPlus(MlirPTXBuilder builder,
                                  MlirPTXOperand operand, int64_t offset) {
  return keep(builder, PTXBuilder::plus(unwrap(operand), offset));
}

MlirPTXOperand mlirPTXOperandInverted(MlirPTXBuilder builder,
                                      MlirPTXOperand predicate) {
  return keep(builder, PTXBuilder::inverted(unwrap(predicate)));
}

MlirPTXOperand mlirPTXOperandNegated(MlirPTXBuilder builder,
                                     MlirPTXOperand operand) {
  return keep(builder, PTXBuilder::negated(unwrap(operand)));
}

MlirPTXOperand mlirPTXOperandSelect(MlirPTXBuilder builder,
                                    MlirPTXOperand operand,
                                    MlirStringRef selector) {
  return keep(builder, PTXBuilder::select(unwrap(operand), unwrap(selector)));
}

MlirPTXOperand mlirPTXOperandPair(MlirPTXBuilder builder, MlirPTXOperand first,
                                  MlirPTXOperand second) {
  return keep(builder, PTXBuilder::pair(unwrap(first), unwrap(second)));
}

MlirPTXOperand mlirPTXOperandElement(MlirPTXBuilder builder,
                                     MlirPTXOperand array,
                                     MlirPTXOperand index) {
  return keep(builder, PTXBuilder::element(unwrap(array), unwrap(index)));
}

MlirPTXOperand mlirPTXOperandVector(MlirPTXBuilder builder, intptr_t numMembers,
                                    const MlirPTXOperand *members) {
  return keep(builder, PTXBuilder::vector(unwrapAll(numMembers, members)));
}

MlirPTXOperand mlirPTXOperandBrackets(MlirPTXBuilder builder,
                                      intptr_t numMembers,
                                      const MlirPTXOperand *members) {
  return keep(builder, PTXBuilder::brackets(unwrapAll(numMembers, members)));
}

MlirPTXOperand mlirPTXOperandList(MlirPTXBuilder builder, intptr_t numMembers,
                                  const MlirPTXOperand *members) {
  return keep(builder, PTXBuilder::list(unwrapAll(numMembers, members)));
}

MlirPTXOperand mlirPTXOperandTargets(MlirPTXBuilder builder,
                                     intptr_t numMembers,
                                     const MlirPTXOperand *members) {
  return keep(builder, PTXBuilder::targets(unwrapAll(numMembers, members)));
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

MlirValue mlirPTXBuild(MlirPTXBuilder builder, MlirStringRef spelling,
                       intptr_t numSources, const MlirPTXOperand *sources) {
  MlirPTXInstructionState state = {};
  state.spelling = spelling;
  state.numSources = numSources;
  state.sources = sources;
  mlirPTXBuildInstruction(builder, &state);
  return mlirPTXBuilderGetWritten(builder, 0);
}

MlirOperation mlirPTXBuildInstruction(MlirPTXBuilder builder,
                                      const MlirPTXInstructionState *state) {
  OwningBuilder &b = unwrap(builder);
  InstructionBuilder instruction = b(unwrap(state->spelling));
  for (const BuilderOperand &destination :
       unwrapAll(state->numDestinations, state->destinations))
    instruction.into(destination);
  if (state->guard == MlirPTXBuildUnless)
    instruction.unless(unwrap(state->predicate));
  else if (state->guard == MlirPTXBuildWhen ||
           !mlirValueIsNull(state->predicate))
    instruction.when(unwrap(state->predicate));
  instruction.otherwise(unwrapAll(state->numOldValues, state->oldValues));
  instruction.with(unwrapAll(state->numImplicit, state->implicit));
  b.last = instruction.create(unwrapAll(state->numSources, state->sources));
  return wrap(b.last.getOp().getOperation());
}

MlirValue mlirPTXBuilderGetWritten(MlirPTXBuilder builder, intptr_t index) {
  return wrap(unwrap(builder).last[index]);
}
