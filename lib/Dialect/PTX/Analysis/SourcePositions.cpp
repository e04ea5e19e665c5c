//===- SourcePositions.cpp - What `.loc` says of each instruction ---------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Analysis/SourcePositions.h"

using namespace mlir;
using namespace mlir::ptx;

SourcePositions::SourcePositions(ptx::ModuleOp module) {
  for (Operation &op : *module.getBody()) {
    if (auto file = dyn_cast<FileOp>(op))
      files.emplace(file.getIndex(), file.getPath());
    else if (auto section = dyn_cast<SectionOp>(op);
             section && section.getName() == ".debug_str")
      readStrings(section);
  }
}

void SourcePositions::readStrings(SectionOp section) {
  labels.try_emplace(section.getName(), 0);
  for (Operation &op : *section.getBody()) {
    if (auto label = dyn_cast<LabelOp>(op))
      labels.try_emplace(label.getName(), strings.size());
    else if (auto reference = dyn_cast<DataRefOp>(op))
      strings.append(reference.getWidth() / 8, '\0');
    else if (auto data = dyn_cast<DataOp>(op))
      for (int64_t value : data.getValues())
        for (unsigned bit = 0; bit < data.getWidth(); bit += 8)
          strings.push_back(static_cast<char>(value >> bit));
  }
}

StringRef SourcePositions::getFunctionName(LocOp loc) const {
  auto label = labels.find(loc.getFunctionName().value_or(""));
  if (label == labels.end())
    return "";
  return StringRef(strings)
      .substr(label->second)
      .substr(loc.getFunctionNameOffset().value_or(0))
      .split('\0')
      .first;
}

SourcePosition &SourcePositions::addPosition(ArrayRef<int64_t> numbers) {
  SourcePosition &position = positions.emplace_back();
  if (auto file = files.find(numbers[0]); file != files.end())
    position.file = file->second;
  position.line = numbers[1];
  position.column = numbers[2];
  return position;
}

void SourcePositions::readFunction(Operation *function) {
  // `inlined_at` names the last `.loc` of that place, which may be inlined too.
  DenseMap<Attribute, const SourcePosition *> latest;
  const SourcePosition *current = nullptr;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto loc = dyn_cast<LocOp>(op)) {
      SourcePosition &position = addPosition(loc.getPosition());
      if (DenseI64ArrayAttr call = loc.getInlinedAtAttr()) {
        const SourcePosition *known = latest.lookup(call);
        position.inlinedAt = known ? known : &addPosition(call);
        position.function = getFunctionName(loc);
      }
      current = latest[loc.getPositionAttr()] = &position;
    }
    positionOf[op] = current;
  });
}

const SourcePosition *SourcePositions::lookup(Operation *op) {
  if (auto function = op->getParentOfType<FunctionOpInterface>();
      function && !positionOf.contains(op))
    readFunction(function);
  return positionOf.lookup(op);
}
