//===- PTXTypes.cpp - Types of the PTX dialect ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXDialect.h"

#include "Syntax/Keywords.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/DialectImplementation.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

#define GET_TYPEDEF_CLASSES
#include "ptx/Dialect/PTX/IR/PTXTypes.cpp.inc"

#if PTX_HAS_FOREIGN_POINTERS
namespace {
/// With this, the LLVM dialect takes an address for a pointer of its own. So
/// upstream's conversions pass it on, though their type converters know nothing
/// of this dialect.
struct AddressAsPointer
    : PtrLikeTypeInterface::ExternalModel<AddressAsPointer, AddressType> {
  Attribute getMemorySpace(Type type) const {
    if (!type.getContext()->getLoadedDialect<LLVM::LLVMDialect>())
      return {};
    return LLVM::AddressSpaceAttr::get(
        type.getContext(),
        getAddressSpace(cast<AddressType>(type).getSpace()).value_or(0));
  }
  Type getElementType(Type) const { return {}; }
  bool hasPtrMetadata(Type) const { return false; }
  FailureOr<PtrLikeTypeInterface> clonePtrWith(Type, Attribute,
                                               std::optional<Type>) const {
    return failure();
  }
};
} // namespace
#endif

void PTXDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "ptx/Dialect/PTX/IR/PTXTypes.cpp.inc"
      >();
#if PTX_HAS_FOREIGN_POINTERS
  AddressType::attachInterface<AddressAsPointer>(*getContext());
#endif
}

ParseResult ptx::parseStateSpace(AsmParser &parser, ISA::StateSpace &space) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  std::optional<ISA::StateSpace> found = ISA::lookupStateSpace(name);
  if (!found)
    return parser.emitError(loc, "unknown state space '") << name << "'";
  space = *found;
  return success();
}

ParseResult ptx::parseOptionalAlignment(AsmParser &parser,
                                        uint64_t &alignment) {
  if (parser.parseOptionalKeyword("align"))
    return success();
  return parser.parseInteger(alignment);
}

/// `f32` or `v4 f32`.
static ParseResult parseElement(AsmParser &parser, ISA::DataType &type,
                                unsigned &lanes) {
  lanes = succeeded(parser.parseOptionalKeyword("v2"))   ? 2
          : succeeded(parser.parseOptionalKeyword("v4")) ? 4
                                                         : 1;
  SMLoc loc = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  type = ISA::lookupDataType(name);
  if (type == ISA::DataType::None)
    return parser.emitError(loc, "unknown PTX type '") << name << "'";
  return success();
}

static void printElement(AsmPrinter &printer, ISA::DataType type,
                         unsigned lanes) {
  if (lanes > 1)
    printer << 'v' << lanes << ' ';
  printer << ISA::getName(type);
}

static LogicalResult verifyElement(function_ref<InFlightDiagnostic()> emitError,
                                   ISA::DataType type, unsigned lanes) {
  if (!ISA::isDeclarable(type))
    return emitError() << "'." << ISA::getName(type)
                       << "' is only a type of instructions; declare a "
                          "bit-size type instead";
  if (lanes != 1 && lanes != 2 && lanes != 4)
    return emitError() << "a vector has 2 or 4 elements; found " << lanes;
  return success();
}

//===----------------------------------------------------------------------===//
// RegisterType
//===----------------------------------------------------------------------===//

LogicalResult RegisterType::verify(function_ref<InFlightDiagnostic()> emitError,
                                   ISA::DataType type, unsigned lanes) {
  return verifyElement(emitError, type, lanes);
}

Type RegisterType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  ISA::DataType type{};
  unsigned lanes = 1;
  if (parser.parseLess() || parseElement(parser, type, lanes) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<RegisterType>(loc, parser.getContext(), type, lanes);
}

void RegisterType::print(AsmPrinter &printer) const {
  printer << '<';
  printElement(printer, getDataType(), getLanes());
  printer << '>';
}

//===----------------------------------------------------------------------===//
// VariableType
//===----------------------------------------------------------------------===//

LogicalResult VariableType::verify(function_ref<InFlightDiagnostic()> emitError,
                                   ISA::StateSpace space, uint64_t,
                                   ISA::DataType type, unsigned lanes,
                                   ArrayRef<uint64_t>) {
  using ISA::StateSpace;
  if (!llvm::is_contained({StateSpace::Global, StateSpace::Shared,
                           StateSpace::Const, StateSpace::Local,
                           StateSpace::Param, StateSpace::Texture},
                          space))
    return emitError() << "a variable cannot be in the state space '"
                       << ISA::getName(space) << "'";
  return verifyElement(emitError, type, lanes);
}

uint64_t VariableType::getElementSize() const {
  return llvm::divideCeil(ISA::getBitWidth(getDataType()), 8) *
         uint64_t(getLanes());
}

uint64_t VariableType::getSize() const {
  uint64_t size = getElementSize();
  for (uint64_t dimension : getShape())
    size = llvm::SaturatingMultiply(size, dimension);
  return size;
}

uint64_t VariableType::getEffectiveAlignment() const {
  return std::max(getAlignment(), getElementSize());
}

Type VariableType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  ISA::StateSpace space{};
  uint64_t alignment = 0;
  ISA::DataType type{};
  unsigned lanes = 1;
  if (parser.parseLess() || parseStateSpace(parser, space) ||
      parseOptionalAlignment(parser, alignment) ||
      parseElement(parser, type, lanes))
    return {};
  SmallVector<uint64_t> shape;
  while (succeeded(parser.parseOptionalLSquare())) {
    uint64_t &dimension = shape.emplace_back(0);
    if (parser.parseOptionalRSquare() &&
        (parser.parseInteger(dimension) || parser.parseRSquare()))
      return {};
  }
  if (parser.parseGreater())
    return {};
  return parser.getChecked<VariableType>(loc, parser.getContext(), space,
                                         alignment, type, lanes,
                                         ArrayRef<uint64_t>(shape));
}

void VariableType::print(AsmPrinter &printer) const {
  printer << '<' << ISA::getName(getSpace()) << ' ';
  if (getAlignment())
    printer << "align " << getAlignment() << ' ';
  printElement(printer, getDataType(), getLanes());
  for (uint64_t dimension : getShape())
    printer << '[' << (dimension ? std::to_string(dimension) : "") << ']';
  printer << '>';
}

//===----------------------------------------------------------------------===//
// AddressType
//===----------------------------------------------------------------------===//

Type AddressType::parse(AsmParser &parser) {
  ISA::StateSpace space{};
  if (parser.parseLess() || parseStateSpace(parser, space) ||
      parser.parseGreater())
    return {};
  return get(parser.getContext(), space);
}

void AddressType::print(AsmPrinter &printer) const {
  printer << '<' << ISA::getName(getSpace()) << '>';
}
