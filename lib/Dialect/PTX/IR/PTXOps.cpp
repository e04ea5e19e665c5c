//===- PTXOps.cpp - The ops that the table does not make ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include "Verify/OpChecker.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

//===----------------------------------------------------------------------===//
// Pieces of syntax
//===----------------------------------------------------------------------===//

static ParseResult parseLinkage(OpAsmParser &parser, LinkageAttr &linkage) {
  StringRef word;
  (void)parser.parseOptionalKeyword(&word,
                                    {"extern", "visible", "weak", "common"});
  if (std::optional<Linkage> value = symbolizeLinkage(word))
    linkage = LinkageAttr::get(parser.getContext(), *value);
  return success();
}

static void printLinkage(OpAsmPrinter &printer, Operation *,
                         LinkageAttr linkage) {
  if (linkage)
    printer << ' ' << stringifyLinkage(linkage.getValue());
}

/// `maxntid(256, 1, 1) noreturn`
static ParseResult parseDirectives(OpAsmParser &parser, ArrayAttr &result) {
  SmallVector<StringRef> names;
  for (const ISA::FunctionDirective &directive : ISA::FunctionDirective::all())
    names.push_back(directive.name);

  Builder &builder = parser.getBuilder();
  SmallVector<Attribute> directives;
  for (StringRef name; succeeded(parser.parseOptionalKeyword(&name, names));) {
    SmallVector<Attribute> arguments;
    if (parser.parseCommaSeparatedList(
            AsmParser::Delimiter::OptionalParen,
            [&] { return parser.parseAttribute(arguments.emplace_back()); }))
      return failure();
    directives.push_back(DirectiveAttr::get(parser.getContext(), name,
                                            builder.getArrayAttr(arguments)));
  }
  if (!directives.empty())
    result = builder.getArrayAttr(directives);
  return success();
}

static void printDirectives(OpAsmPrinter &printer, ArrayAttr directives) {
  if (!directives)
    return;
  for (auto directive : directives.getAsRange<DirectiveAttr>()) {
    printer << ' ' << directive.getName();
    if (directive.getArguments().empty())
      continue;
    printer << '(';
    llvm::interleaveComma(directive.getArguments(), printer, [&](Attribute a) {
      printer.printAttributeWithoutType(a);
    });
    printer << ')';
  }
}

static ParseResult
parseSignature(OpAsmParser &parser, TypeAttr &type, ArrayAttr &argAttrs,
               ArrayAttr &resAttrs, ArrayAttr &directives,
               SmallVectorImpl<OpAsmParser::Argument> &arguments) {
  bool isVariadic = false;
  SmallVector<Type> inputs, results;
  SmallVector<DictionaryAttr> resultAttrs;
  if (function_interface_impl::parseFunctionSignatureWithArguments(
          parser, /*allowVariadic=*/false, arguments, isVariadic, results,
          resultAttrs))
    return failure();

  Builder &builder = parser.getBuilder();
  SmallVector<DictionaryAttr> inputAttrs;
  for (const OpAsmParser::Argument &argument : arguments) {
    inputs.push_back(argument.type);
    inputAttrs.push_back(argument.attrs);
  }
  type = TypeAttr::get(builder.getFunctionType(inputs, results));
  argAttrs = getParameterAttrs(builder.getContext(), inputAttrs);
  resAttrs = getParameterAttrs(builder.getContext(), resultAttrs);
  return parseDirectives(parser, directives);
}

static ParseResult parseSignature(OpAsmParser &parser, TypeAttr &type,
                                  ArrayAttr &argAttrs, ArrayAttr &resAttrs,
                                  ArrayAttr &directives) {
  SmallVector<OpAsmParser::Argument> arguments;
  return parseSignature(parser, type, argAttrs, resAttrs, directives,
                        arguments);
}

static void printSignature(OpAsmPrinter &printer, Operation *op, TypeAttr type,
                           ArrayAttr argAttrs, ArrayAttr resAttrs,
                           ArrayAttr directives) {
  auto function = cast<FunctionType>(type.getValue());
  call_interface_impl::printFunctionSignature(
      printer, function.getInputs(), argAttrs, /*isVariadic=*/false,
      function.getResults(), resAttrs,
      op->getNumRegions() ? &op->getRegion(0) : nullptr,
      /*printEmptyResult=*/false);
  printDirectives(printer, directives);
}

/// The formats of MLIR 21 have no literal for a minus sign.
static ParseResult parseSubtrahend(OpAsmParser &parser, StringAttr &name) {
  if (failed(parser.parseOptionalMinus()))
    return success();
  return parser.parseAttribute(name, parser.getBuilder().getNoneType());
}

static void printSubtrahend(OpAsmPrinter &printer, Operation *,
                            StringAttr name) {
  if (name)
    printer << " - " << name;
}

/// The results of `ptx.reg` follow from its attributes.
static ParseResult parseRegisterTypes(OpAsmParser &, TypeAttr type,
                                      DenseI64ArrayAttr indices,
                                      SmallVectorImpl<Type> &types) {
  types.assign(indices ? indices.size() : 1, type.getValue());
  return success();
}

static void printRegisterTypes(OpAsmPrinter &, Operation *, TypeAttr,
                               DenseI64ArrayAttr, TypeRange) {}

/// MLIR looks at every op of a symbol table on one thread, which would take a
/// tenth of a pass's time. It is left to explain what the parallel check
/// refuses.
template <>
LogicalResult
OpTrait::SymbolTable<ptx::ModuleOp>::verifyRegionTrait(Operation *op) {
  return hasOnlyValidSymbols(cast<ptx::ModuleOp>(op))
             ? success()
             : mlir::detail::verifySymbolTable(op);
}

#define GET_OP_CLASSES
#include "ptx/Dialect/PTX/IR/PTXOps.cpp.inc"

void PTXDialect::registerOtherOps() {
  addOperations<
#define GET_OP_LIST
#include "ptx/Dialect/PTX/IR/PTXOps.cpp.inc"
      >();
}

/// A PTX name as the name of an SSA value.
static std::string getValueName(StringRef name) {
  return name.ltrim("%$").str();
}

//===----------------------------------------------------------------------===//
// Modules and their symbols
//===----------------------------------------------------------------------===//

bool ptx::ModuleOp::hasOption(StringRef option) {
  ArrayAttr options = getOptionsAttr();
  return options &&
         llvm::is_contained(options.getAsValueRange<StringAttr>(), option);
}

template <typename OpT>
static ParseResult parseFunction(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<typename OpT::Properties>();
  SmallVector<OpAsmParser::Argument> arguments;
  if (parseLinkage(parser, properties.linkage) ||
      parser.parseSymbolName(properties.sym_name) ||
      parseSignature(parser, properties.function_type, properties.arg_attrs,
                     properties.res_attrs, properties.directives, arguments) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();
  OptionalParseResult body =
      parser.parseOptionalRegion(*state.addRegion(), arguments);
  return failure(body.has_value() && failed(*body));
}

template <typename OpT>
static void printFunction(OpAsmPrinter &printer, OpT op) {
  printLinkage(printer, op, op.getLinkageAttr());
  printer << ' ';
  printer.printSymbolName(op.getSymName());
  printSignature(printer, op, op.getFunctionTypeAttr(), op.getArgAttrsAttr(),
                 op.getResAttrsAttr(), op.getDirectivesAttr());
  printer.printOptionalAttrDictWithKeyword(
      op->getAttrs(), {op.getSymNameAttrName(), op.getFunctionTypeAttrName(),
                       op.getArgAttrsAttrName(), op.getResAttrsAttrName(),
                       op.getDirectivesAttrName(), op.getLinkageAttrName()});
  if (op.isExternal())
    return;
  printer << ' ';
  printer.printRegion(op.getBody(), /*printEntryBlockArgs=*/false);
}

static void nameParameters(FunctionOpInterface op, Region &body,
                           OpAsmSetValueNameFn setName) {
  for (BlockArgument argument : body.getArguments())
    if (auto name = op.getArgAttrOfType<StringAttr>(
            argument.getArgNumber(), PTXDialect::NameAttrHelper::getNameStr()))
      setName(argument, getValueName(name));
}

ParseResult KernelOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction<KernelOp>(parser, state);
}
void KernelOp::print(OpAsmPrinter &printer) { printFunction(printer, *this); }
void KernelOp::getAsmBlockArgumentNames(Region &body,
                                        OpAsmSetValueNameFn setName) {
  nameParameters(*this, body, setName);
}
// The host launches a kernel by name, whatever its linkage.
bool KernelOp::isPublic() { return getLinkage() != Linkage::Extern; }
bool KernelOp::isPrivate() { return !isPublic(); }

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseFunction<FuncOp>(parser, state);
}
void FuncOp::print(OpAsmPrinter &printer) { printFunction(printer, *this); }
void FuncOp::getAsmBlockArgumentNames(Region &body,
                                      OpAsmSetValueNameFn setName) {
  nameParameters(*this, body, setName);
}
std::optional<Linkage> ptx::getEffectiveLinkage(FuncOp function) {
  if (function.getLinkage() || !function->getBlock())
    return function.getLinkage();
  for (auto forward : function->getBlock()->getOps<ForwardFuncOp>())
    if (forward.getNameAttr() == function.getSymNameAttr() &&
        forward.getLinkage())
      return forward.getLinkage();
  return std::nullopt;
}

bool FuncOp::isPrivate() {
  return getEffectiveLinkage(*this).value_or(Linkage::Extern) ==
         Linkage::Extern;
}

// MLIR's data-flow analyses overlook that the address of a function in a nested
// module is taken, and would give it the arguments of its direct calls alone.
// They ask this, whereas the passes that remove functions ask `isPrivate`.
bool FuncOp::isPublic() { return !isExternal() || !isPrivate(); }

// The host reaches global and constant variables by name too.
bool GlobalOp::isPublic() {
  if (getLinkage())
    return getLinkage() != Linkage::Extern;
  ISA::StateSpace space = getValueInfo(getType()).space;
  return space == ISA::StateSpace::Global || space == ISA::StateSpace::Const;
}
bool GlobalOp::isPrivate() { return !isPublic(); }

//===----------------------------------------------------------------------===//
// Declarations and operands in a body
//===----------------------------------------------------------------------===//

void RegOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  std::string name = getValueName(getName());
  DenseI64ArrayAttr indices = getIndicesAttr();
  for (OpResult result : getResults())
    setName(result,
            indices ? name + std::to_string(indices[result.getResultNumber()])
                    : name);
}

void VarOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getValueName(getName()));
}
void SymbolOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getValueName(getSymbol()));
}
void CallTargetsOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getValueName(getName()));
}
void CallPrototypeOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getValueName(getName()));
}
void ConstantOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  auto integer = dyn_cast<IntegerAttr>(getValue());
  if (integer && getType().isInteger(1))
    setName(getResult(), integer.getValue().isOne() ? "true" : "false");
  else
    setName(getResult(), integer ? "c" + llvm::toString(integer.getValue(), 10,
                                                        /*Signed=*/true)
                                 : "cst");
}

void SregOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(), getBareName());
}

void AddressOp::build(OpBuilder &builder, OperationState &state, Type address,
                      Value base, IntegerAttr offset) {
  build(builder, state, TypeRange(address), base, offset);
}

void AddressOp::build(OpBuilder &, OperationState &state, TypeRange resultTypes,
                      Value base, IntegerAttr offset) {
  if (base)
    state.addOperands(base);
  state.getOrAddProperties<Properties>().offset = offset;
  state.addTypes(resultTypes);
}

ParseResult AddressOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand base;
  SmallVector<OpAsmParser::UnresolvedOperand> indices;
  OptionalParseResult hasBase = parser.parseOptionalOperand(base);
  if (hasBase.has_value() &&
      (*hasBase ||
       parser.parseOperandList(indices, AsmParser::Delimiter::OptionalSquare)))
    return failure();
  if (!hasBase.has_value() || succeeded(parser.parseOptionalPlus())) {
    int64_t offset = 0;
    if (parser.parseInteger(offset))
      return failure();
    state.getOrAddProperties<Properties>().offset =
        parser.getBuilder().getI64IntegerAttr(offset);
  }
  if (parser.parseOptionalAttrDict(state.attributes) || parser.parseColon())
    return failure();
  if (Type type; hasBase.has_value() &&
                 (parser.parseType(type) || parser.parseArrow() ||
                  parser.resolveOperand(base, type, state.operands)))
    return failure();
  return failure(parser.resolveOperands(indices,
                                        parser.getBuilder().getIndexType(),
                                        state.operands) ||
                 parser.parseType(state.types.emplace_back()));
}

void AddressOp::print(OpAsmPrinter &printer) {
  if (getBase())
    printer << ' ' << getBase();
  if (getMemRef())
    printer << '[' << getIndices() << ']';
  if (IntegerAttr offset = getOffsetAttr())
    printer << (getBase() ? " + " : " ") << offset.getInt();
  printer.printOptionalAttrDict((*this)->getAttrs(), {getOffsetAttrName()});
  printer << " : ";
  if (getBase())
    printer << getBase().getType() << " -> ";
  printer << Type(getType());
}

StringRef SregOp::getBareName() {
  StringRef name = getName();
  name.consume_front("%");
  return name;
}

bool SregOp::isWarpSize() {
  return getBareName() == "WARP_SZ" || getBareName() == "warpsize";
}

const ISA::SpecialRegister *SregOp::getSpecialRegister() {
  return ISA::SpecialRegister::lookup(getName().split('.').first);
}

Speculation::Speculatability SregOp::getSpeculatability() {
  return isMemoryEffectFree(*this) ? Speculation::Speculatable
                                   : Speculation::NotSpeculatable;
}

void SregOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  const ISA::SpecialRegister *special = getSpecialRegister();
  if (!special || !special->isVolatile)
    return;
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

ParseResult UnknownOp::parse(OpAsmParser &parser, OperationState &state) {
  return ptx::detail::parseInstruction(parser, state, std::nullopt);
}
void UnknownOp::print(OpAsmPrinter &printer) {
  ptx::detail::printInstruction(printer, *this);
}
