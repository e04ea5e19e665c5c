//===- PTXDialect.cpp - The PTX dialect -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXDialect.h"

#include "Simplify/Optimization.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/IR/Operation.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;

#include "ptx/Dialect/PTX/IR/PTXDialect.cpp.inc"
#include "ptx/Support/LLVMVersion.h"

namespace {
/// Attributes and types are stored in their text form, which names modifiers
/// and types instead of numbering them, so the table can grow freely.
struct PTXBytecodeInterface : BytecodeDialectInterface {
  explicit PTXBytecodeInterface(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(PTXDialect::formatVersion);
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version > PTXDialect::formatVersion) {
      reader.emitError() << "this file has version " << version
                         << " of the ptx dialect; this build reads up to "
                         << PTXDialect::formatVersion;
      return nullptr;
    }
    return std::make_unique<DialectVersion>();
  }
};
} // namespace

void PTXDialect::initialize() {
  registerAttributes();
  registerTypes();
  registerInstructionOps();
  registerCompositeOps();
  registerOtherOps();
  addInterfaces<PTXBytecodeInterface>();
  addBindingCache(*this);
  addPlatformCache(*this);
  addFoldInterface(*this);
  addIdentityInterface(*this);
  addInlinerInterface(*this);
  attachPromotionModels(*getContext());
  attachRangeModels(*getContext());
  attachSplittingModels(*getContext());
}

LogicalResult PTXDialect::verifyOperationAttribute(Operation *op,
                                                   NamedAttribute attribute) {
  StringAttr name = attribute.getName();
  auto string = dyn_cast<StringAttr>(attribute.getValue());
  StringRef text = string ? string.getValue() : "";
  auto expect = [&](bool holds, StringRef what) -> LogicalResult {
    if (holds)
      return success();
    return op->emitError() << "'" << name.getValue() << "' must be " << what
                           << "; found " << attribute.getValue();
  };

  if (name == getLayoutAttrHelper().getName())
    return expect(string != nullptr, "a string");
  if (name == getVersionAttrHelper().getName())
    return expect(ISA::Version::parse(text).has_value(),
                  "a PTX version such as \"8.0\"");
  if (name == getTargetAttrHelper().getName())
    return expect(ISA::Target::lookup(text), "a target such as \"sm_80\"");
  if (name == getConvergentAttrHelper().getName() || name == volatileAttrName ||
      name == clobberAttrName || name == fragmentsAttrName ||
      name == compat::moduleAsmMarkName ||
      name == getTexmodeIndependentAttrHelper().getName())
    return expect(isa<UnitAttr>(attribute.getValue()), "a unit attribute");
  if (name == getIdentityAttrHelper().getName())
    return expect(isa<DistinctAttr>(attribute.getValue()),
                  "a distinct attribute");
  if (name == getMemoryAttrHelper().getName())
    return expect(text == "none" || text == "read" || text == "inaccessible",
                  R"("none", "read" or "inaccessible")");
  return op->emitError() << "unknown attribute '" << name.getValue() << "'";
}

LogicalResult PTXDialect::verifyRegionResultAttribute(
    Operation *op, unsigned region, unsigned index, NamedAttribute attribute) {
  return verifyRegionArgAttribute(op, region, index, attribute);
}

LogicalResult PTXDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                   unsigned,
                                                   NamedAttribute attribute) {
  StringAttr name = attribute.getName();
  Attribute value = attribute.getValue();
  if ((name == getNameAttrHelper().getName() && isa<StringAttr>(value)) ||
      (name == getResultAttrHelper().getName() && isa<UnitAttr>(value)) ||
      (name == getLanesAttrHelper().getName() && isa<IntegerAttr>(value)) ||
      (name == getPointerAttrHelper().getName() && isa<PointerAttr>(value)))
    return success();
  return op->emitError() << "a parameter cannot have the attribute '"
                         << name.getValue() << "' = " << value;
}
