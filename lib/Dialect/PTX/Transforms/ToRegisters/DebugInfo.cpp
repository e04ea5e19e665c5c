//===- DebugInfo.cpp - Debug information after passes ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

using namespace mlir;
using namespace mlir::ptx;

void to_registers::repairPositions(Region &body) {
  DenseSet<Attribute> seen;
  for (auto position : body.getOps<LocOp>()) {
    DenseI64ArrayAttr caller = position.getInlinedAtAttr();
    if (caller && seen.insert(caller).second) {
      OpBuilder builder(position);
      LocOp::create(builder, position.getLoc(), caller, StringAttr(),
                    IntegerAttr(), DenseI64ArrayAttr());
    }
    seen.insert(position.getPositionAttr());
  }
}

void to_registers::clearDanglingReferences(ptx::ModuleOp module) {
  if (module.getOps<SectionOp>().empty())
    return;
  DenseSet<StringRef> names;
  module.walk([&](Operation *op) {
    if (auto label = dyn_cast<LabelOp>(op)) {
      names.insert(label.getName());
    } else if (std::optional<Storage> storage = Storage::of(op)) {
      names.insert(storage->name);
    } else if (isa<FuncOp, KernelOp>(op)) {
      Signature signature = *Signature::of(op);
      names.insert(signature.name);
      for (const Parameter &parameter : signature.parameters)
        names.insert(parameter.name);
    }
  });
  // The assembler makes some sections by itself.
  auto isGone = [&](StringAttr name) {
    return name && !name.getValue().starts_with(".") && !names.contains(name);
  };
  module.walk([&](DataRefOp reference) {
    if (!isGone(reference.getNameAttr()) && !isGone(reference.getMinusAttr()))
      return;
    OpBuilder builder(reference);
    DataOp::create(builder, reference.getLoc(), reference.getWidth(),
                   ArrayRef<int64_t>{0});
    reference.erase();
  });
}
