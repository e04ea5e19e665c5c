//===- CheckDeclarations.cpp - Rules of declarations ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpChecker.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using ISA::Feature;
using ISA::StateSpace;
using ISA::TypeKind;

//===----------------------------------------------------------------------===//
// Registers and variables
//===----------------------------------------------------------------------===//

void OpChecker::checkType(Type type, StringRef name) {
  ISA::ValueInfo info = getValueInfo(type);
  auto variable = dyn_cast<VariableType>(type);
  require(info.type != DataType::Pred || (!variable && info.lanes == 1),
          "a predicate such as '" + name + "' must be a scalar register");
  require(ISA::getBitWidth(info.type) * info.lanes <= 128,
          "a vector has at most 128 bits; '" + name + "' has " +
              Twine(ISA::getBitWidth(info.type) * info.lanes));
  require(Feature::WideRegisters, info.type == DataType::B128);
  if (variable && info.space == StateSpace::Texture) {
    require(Feature::TextureSpace);
  } else if (ISA::getKind(info.type) == TypeKind::Handle) {
    require(variable && info.lanes == 1 &&
                (info.space == StateSpace::Global ||
                 info.space == StateSpace::Param),
            "a '." + ISA::getName(info.type) +
                "' must be a '.global' variable or a parameter");
    require(info.type != DataType::Samplerref || platform.independentTextures,
            "a '.samplerref' needs the target option 'texmode_independent'");
    require(Feature::HandleTypes);
  }
  if (!variable)
    return;
  require(variable.getAlignment() <= UINT32_MAX,
          "an alignment must be below 2^32");
  require(!variable.getAlignment() ||
              llvm::isPowerOf2_64(variable.getAlignment()),
          "an alignment must be a power of two; found " +
              Twine(variable.getAlignment()));
  require(!variable.isArray() ||
              !llvm::is_contained(variable.getShape().drop_front(), 0),
          "only the first dimension of '" + name + "' may be left open");
}

void OpChecker::checkAllocatable(Type type) {
  auto variable = dyn_cast<VariableType>(type);
  require(!variable || variable.getSpace() != StateSpace::Param ||
              variable.isArray() ||
              (variable.getLanes() == 1 &&
               variable.getDataType() != DataType::F16x2),
          "a '.param' cannot be a vector or '.f16x2'; use a bit-size type or "
          "an array");
}

void OpChecker::checkLinkage(std::optional<Linkage> linkage,
                             DenseI64ArrayAttr unified) {
  require(Feature::WeakLinkage, linkage == Linkage::Weak);
  require(Feature::CommonLinkage, linkage == Linkage::Common);
  require(!unified || unified.size() == 2, "'.unified' takes two numbers");
  require(Feature::UnifiedAttribute, unified != nullptr);
}

void OpChecker::checkStorage(Operation *op, const Storage &storage) {
  StringRef name = storage.name.getValue();
  // The stem of a range, such as `%`, need only be a name once digits follow.
  auto range = dyn_cast<RegOp>(op);
  checkName(range && range.getCount() && !name.empty() ? (name + "0").str()
                                                       : name.str());
  checkType(storage.type, name);
  checkAllocatable(storage.type);
  require(!isa<VarOp>(op) ||
              ISA::getKind(getValueInfo(storage.type).type) != TypeKind::Handle,
          "a texture, sampler or surface must be declared at module scope");
  checkLinkage(storage.linkage, storage.unified);

  auto type = dyn_cast<VariableType>(storage.type);
  StateSpace space = type ? type.getSpace() : StateSpace::Register;
  bool isExtern = storage.linkage == Linkage::Extern;
  if (isa<GlobalOp, ForwardGlobalOp>(op)) {
    require(space != StateSpace::Param,
            "a '.param' variable cannot be at module scope");
    require(Feature::ModuleScopeRegisters,
            space == StateSpace::Register || space == StateSpace::Local);
    require(!name.starts_with("%") || !ISA::SpecialRegister::lookup(name),
            "'" + name + "' is a special register");
  }
  require(space == StateSpace::Global || (storage.linkage != Linkage::Common &&
                                          !storage.managed && !storage.unified),
          "'.common', '.managed' and '.unified' are for '.global' variables");
  require(Feature::ManagedAttribute, storage.managed);
  require(!storage.bank || space == StateSpace::Const,
          "only '.const' has banks");
  require(Feature::ConstantBanks, storage.bank != nullptr);
  require(!type || !type.isUnsized() || isExtern || storage.initializer,
          "the array '" + name + "' needs a size, an initializer or '.extern'");

  if (storage.initializer &&
      require(space == StateSpace::Global || space == StateSpace::Const,
              "only '.global' and '.const' variables have initializers; '" +
                  name + "' is '." + ISA::getName(space) + "'") &&
      require(!isExtern, "an '.extern' variable has no initializer"))
    checkInitializer(op, type, storage.initializer, 0);
}

/// `depth` counts the braces around `value`.
void OpChecker::checkInitializer(Operation *op, VariableType type,
                                 Attribute value, unsigned depth) {
  ArrayRef<uint64_t> shape = type.getShape();
  auto list = dyn_cast<ArrayAttr>(value);
  auto integers = dyn_cast<DenseI64ArrayAttr>(value);
  bool isVector = depth == shape.size() && type.getLanes() > 1;
  if (depth >= shape.size() && !isVector)
    return checkInitialValue(op, type, value);
  if (!require(list || integers, "expected a list of values in braces"))
    return;

  uint64_t size = list ? list.size() : integers.size();
  if (isVector)
    require(size == type.getLanes(),
            "a vector of " + Twine(type.getLanes()) +
                " needs as many initial values; found " + Twine(size));
  else
    require(shape[depth] == 0 ? size > 0 : size <= shape[depth],
            "the array has " + Twine(shape[depth]) + " elements; found " +
                Twine(size) + " initial values");
  if (integers && size > 0)
    checkInitializer(op, type, Builder(op->getContext()).getI64IntegerAttr(0),
                     depth + 1);
  if (list)
    for (Attribute element : list)
      checkInitializer(op, type, element, depth + 1);
}

void OpChecker::checkInitialValue(Operation *op, VariableType type,
                                  Attribute value) {
  DataType dataType = type.getDataType();
  auto isInteger = [](Attribute attribute) {
    auto integer = dyn_cast<IntegerAttr>(attribute);
    return integer && integer.getType().isSignlessInteger(64);
  };
  auto expect = [&](bool holds, StringRef found) {
    require(holds, "a '." + ISA::getName(dataType) +
                       "' cannot be initialized with " + found);
  };

  if (ISA::getKind(dataType) == TypeKind::Handle) {
    auto fields = dyn_cast<ArrayAttr>(value);
    if (!fields || !llvm::all_of(fields, llvm::IsaPred<FieldAttr>))
      return expect(false, "anything but 'member = value' in braces");
    for (auto field : fields.getAsRange<FieldAttr>()) {
      require(llvm::is_contained(ISA::getHandleFieldNames(), field.getName()),
              "unknown member '" + field.getName() + "'");
      auto name = dyn_cast<StringAttr>(field.getValue());
      require(name ? llvm::is_contained(ISA::getHandleFieldValues(),
                                        name.getValue())
                   : isInteger(field.getValue()),
              "unknown value for '" + field.getName() + "'");
    }
  } else if (isInteger(value)) {
    expect(ISA::isIntegerOrBits(dataType), "an integer");
  } else if (auto real = dyn_cast<FloatAttr>(value)) {
    expect((real.getType().isF32() || real.getType().isF64()) &&
               (dataType == DataType::F32 || dataType == DataType::F64 ||
                ISA::getKind(dataType) == TypeKind::Bits),
           "a floating-point number");
  } else if (auto address = dyn_cast<AddressOfAttr>(value)) {
    Attribute symbol = address.getSymbol();
    require(isa<FlatSymbolRefAttr>(symbol) ||
                (isInteger(symbol) && cast<IntegerAttr>(symbol).getValue().ult(
                                          op->getNumOperands())),
            "an address needs a symbol, or the number of an operand");
    require(!address.getOffset() || isInteger(address.getOffset()),
            "an offset must be an i64");
    expect(ISA::isIntegerOrBits(dataType) &&
               (address.getMask() || ISA::getBitWidth(dataType) >= 32),
           "an address");
    require(!address.getMask() || ISA::isByteMask(address.getMask()),
            "a mask must pick one byte, as 0xff00 does");
    require(Feature::GenericInitializer, address.getGeneric());
    require(Feature::MaskedAddress, address.getMask());
  } else {
    expect(false, isa<ArrayAttr, DenseI64ArrayAttr>(value) ? "a list here"
                                                           : "this attribute");
  }
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

void OpChecker::checkParameter(const Signature &signature,
                               const Parameter &parameter) {
  auto variable = dyn_cast<VariableType>(parameter.type);
  bool isValue = isValueType(parameter.type);
  if (!require(variable ? variable.getSpace() == StateSpace::Param
                        : isValueOrAddressType(parameter.type) ||
                              (isa<RegisterType>(parameter.type) &&
                               !signature.isKernel),
               signature.isKernel
                   ? "a kernel's parameters must be in '.param'"
                   : "a function's parameters must be in '.param' or '.reg'"))
    return;
  require(!signature.isKernel || !parameter.type.isInteger(1),
          "a kernel cannot take a predicate");
  if (parameter.lanes != 1) {
    ArrayRef<Parameter> lanes = ArrayRef(&parameter, signature.parameters.end())
                                    .take_front(parameter.lanes);
    require(isValue && !signature.isKernel && !parameter.type.isInteger(1) &&
                (parameter.lanes == 2 || parameter.lanes == 4) &&
                lanes.size() == parameter.lanes &&
                llvm::all_of(lanes.drop_front(),
                             [&](const Parameter &lane) {
                               return lane.type == parameter.type &&
                                      lane.lanes == 1 &&
                                      lane.isResult == parameter.isResult;
                             }),
            "'ptx.lanes' must start 2 or 4 values of one type that a function "
            "takes or returns");
  }
  if (!parameter.name.empty())
    checkName(parameter.name);
  checkType(parameter.type, parameter.name);

  require(Feature::KernelParameterList, signature.isKernel);
  require(Feature::FunctionParamSpace, variable && !signature.isKernel);
  if (variable && variable.isUnsized()) {
    require(!signature.isKernel && !parameter.isResult &&
                &parameter == &signature.parameters.back(),
            "only a function's last parameter may be an array without size");
    require(Feature::UnsizedParameter);
  }
  require(!variable || variable.getShape().size() < 2,
          "a parameter has at most one dimension");
  require(signature.isKernel ||
              ISA::getKind(getValueInfo(parameter.type).type) !=
                  TypeKind::Handle,
          "only a kernel takes textures, samplers and surfaces as parameters");
  if (PointerAttr pointer = parameter.pointer) {
    require(signature.isKernel, "only a kernel's parameters take '.ptr', or "
                                "'.align' after their type");
    require(!pointer.getAlignment() ||
                llvm::isPowerOf2_64(pointer.getAlignment()),
            "an alignment must be a power of two; found " +
                Twine(pointer.getAlignment()));
    require(Feature::PointerAttribute, pointer.getIsPointer());
  }
}

void OpChecker::checkDirective(const Signature &signature,
                               DirectiveAttr attribute) {
  std::string name = ("'." + attribute.getName() + "'").str();
  const auto *directive = ISA::FunctionDirective::lookup(attribute.getName());
  if (!directive) {
    require(false, "unknown directive " + name);
    return;
  }
  require(signature.isKernel ? directive->onKernels : directive->onFunctions,
          name + " is not for " +
              (signature.isKernel ? "kernels" : "functions"));
  ArrayAttr arguments = attribute.getArguments();
  unsigned most = directive->maxArguments;
  require(arguments.size() <= most && arguments.empty() == (most == 0),
          name + " takes " + (most > 1 ? "1 to " : "") + Twine(most) +
              (most == 1 ? " argument" : " arguments") + "; found " +
              Twine(arguments.size()));
  for (Attribute argument : arguments) {
    auto integer = dyn_cast<IntegerAttr>(argument);
    if (auto text = dyn_cast<StringAttr>(argument);
        text && directive->takesStrings)
      checkString(text);
    else if (!directive->takesIntegers)
      require(false, name + " takes strings");
    else
      require(integer && integer.getType().isSignlessInteger(64) &&
                  integer.getInt() >= directive->minValue &&
                  integer.getInt() <= directive->maxValue,
              name + " takes integers from " + Twine(directive->minValue) +
                  " to " + Twine(directive->maxValue));
  }
  if (directive->name == "pragma" && !fault)
    for (StringRef text : arguments.getAsValueRange<StringAttr>())
      checkPragma(text, /*isInBody=*/false);
  for (StringRef other : directive->excluded)
    require(!signature.hasDirective(other),
            name + " cannot stand together with '." + other + "'");
  for (StringRef other : directive->required)
    require(signature.hasDirective(other),
            name + " needs '." + other + "' too");
  require(directive->availability, name);
  if (support)
    support->remove(directive->removal);
  else if (!fault)
    fault = ISA::checkNotRemoved(directive->removal, platform, name);
}

/// The bytes that a kernel's parameters take.
static uint64_t getParameterSize(const Signature &signature) {
  uint64_t size = 0;
  for (const Parameter &parameter : signature.parameters)
    if (auto type = dyn_cast<VariableType>(parameter.type))
      size =
          llvm::SaturatingAdd(llvm::alignTo(size, type.getEffectiveAlignment()),
                              std::min<uint64_t>(type.getSize(), UINT32_MAX));
  return size;
}

void OpChecker::checkSignature(Operation *op, const Signature &signature) {
  checkName(signature.name);
  checkLinkage(signature.linkage, signature.unified);
  require(signature.linkage != Linkage::Common,
          "'.common' is for '.global' variables");
  require(op->getAttrOfType<TypeAttr>("function_type").getValue() ==
              signature.getFunctionType(),
          "a returned value is a result of the function; any other return "
          "parameter is an argument marked 'ptx.result'");
  for (auto [name, count] :
       {std::pair("arg_attrs", signature.getFunctionType().getNumInputs()),
        std::pair("res_attrs", signature.getFunctionType().getNumResults())}) {
    auto attrs = op->getAttrOfType<ArrayAttr>(name);
    require(!attrs || attrs.size() == count,
            "expected attributes for each parameter");
  }

  bool hasBody = op->getNumRegions() > 0 && !op->getRegion(0).empty();
  for (const Parameter &parameter : signature.parameters) {
    checkParameter(signature, parameter);
    if (hasBody)
      checkAllocatable(parameter.type);
  }
  for (DirectiveAttr directive : signature.directives)
    checkDirective(signature, directive);

  ArrayRef<Parameter> results = signature.getResults();
  require(llvm::none_of(signature.getInputs(),
                        [](const Parameter &p) { return p.isResult; }),
          "return parameters must come first");
  require(results.empty() || !signature.isKernel, "a kernel returns nothing");
  require(results.empty() || !signature.hasDirective("noreturn"),
          "a '.noreturn' function has no return parameters");
  require(results.size() < 2 ||
              llvm::all_of(results,
                           [&](const Parameter &result) {
                             return !isa<VariableType>(result.type) &&
                                    isa<RegisterType>(result.type) ==
                                        isa<RegisterType>(results.front().type);
                           }),
          "several return parameters must all be in '.reg'");

  require(!hasBody || signature.linkage != Linkage::Extern,
          "an '.extern' function has no body");
  require(hasBody || !signature.isKernel || signature.directives.empty(),
          "only a kernel with a body takes directives");
  if (signature.isKernel && !fault) {
    uint64_t size = getParameterSize(signature);
    require(size <= ISA::maxParameterBytes,
            "a kernel has at most " + Twine(ISA::maxParameterBytes) +
                " bytes of parameters; found " + Twine(size));
    require(Feature::LargeParameters, size > ISA::maxSmallParameterBytes);
  }
}
