//===- DebugInfo.cpp - Merging files and debug sections -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "llvm/ADT/MapVector.h"

#include <set>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::linker;

namespace {
/// The files and sections of the modules so far.
class DebugInfo {
public:
  void add(ptx::ModuleOp module, const DenseSet<StringAttr> &lostNames);
  /// Sections go last, below everything that they may name.
  void moveSectionsTo(Block *body);

private:
  /// Gives only the indices that change.
  FileNumbers addFiles(ptx::ModuleOp module);
  void relocate(Operation *op);
  void addSection(SectionOp section);
  /// Takes from `own` the sections that are no longer needed, or of no use.
  void addUnits(llvm::MapVector<StringRef, SectionOp> &own,
                const FileNumbers &numbers);
  void addText(ptx::ModuleOp module);

  struct Section {
    SectionOp op;
    uint64_t size = 0;
  };

  DenseMap<std::tuple<Attribute, Attribute, Attribute>, int64_t> files;
  std::set<int64_t> indices;
  int64_t leastFreeIndex = 1;
  llvm::MapVector<StringAttr, Section> sections;
  IntermediateSourceOp source;
  bool hasDwarfLines = false;
};
} // namespace

FileNumbers DebugInfo::addFiles(ptx::ModuleOp module) {
  auto getKey = [](FileOp file) -> decltype(files)::key_type {
    return {file.getPathAttr(), file.getTimestampAttr(), file.getSizeAttr()};
  };
  FileNumbers numbers;
  SmallVector<FileOp> displaced;
  for (FileOp file : llvm::make_early_inc_range(module.getOps<FileOp>())) {
    int64_t index = file.getIndexAttr().getInt();
    if (auto same = files.find(getKey(file)); same != files.end()) {
      if (same->second != index)
        numbers[index] = same->second;
      file.erase();
    } else if (!indices.insert(index).second) {
      displaced.push_back(file);
    }
  }
  for (FileOp file : displaced) {
    while (!indices.insert(leastFreeIndex).second)
      ++leastFreeIndex;
    numbers[file.getIndexAttr().getInt()] = leastFreeIndex;
    file.setIndex(leastFreeIndex);
  }
  for (FileOp file : module.getOps<FileOp>())
    files.try_emplace(getKey(file), file.getIndexAttr().getInt());
  return numbers;
}

static void renumberFiles(Operation *op, const FileNumbers &numbers) {
  auto getNumber = [&](int64_t old) {
    auto found = numbers.find(old);
    return found == numbers.end() ? old : found->second;
  };
  auto renumber = [&](ArrayRef<int64_t> position) {
    return DenseI64ArrayAttr::get(
        op->getContext(), {getNumber(position[0]), position[1], position[2]});
  };
  if (auto loc = dyn_cast<LocOp>(op)) {
    loc.setPositionAttr(renumber(loc.getPosition()));
    if (loc.getInlinedAt())
      loc.setInlinedAtAttr(renumber(*loc.getInlinedAt()));
  } else if (auto loc = dyn_cast<LocIntermediateOp>(op)) {
    loc.setPositionAttr(renumber(loc.getPosition()));
  } else if (auto source = dyn_cast<IntermediateSourceOp>(op)) {
    SmallVector<Attribute> blocks;
    for (auto block : source.getBlocks().getAsRange<CodeBlockAttr>())
      blocks.push_back(CodeBlockAttr::get(op->getContext(), block.getLanguage(),
                                          getNumber(block.getFile()),
                                          block.getText()));
    source.setBlocksAttr(ArrayAttr::get(op->getContext(), blocks));
  }
}

/// The name of a section stands for the start of the module's own part of it.
/// Only the abbreviations are shared.
void DebugInfo::relocate(Operation *op) {
  if (auto reference = dyn_cast<DataRefOp>(op)) {
    if (reference.getName() == ".debug_abbrev" &&
        sections.contains(reference.getNameAttr()))
      reference.removeOffsetAttr();
    else if (uint64_t start = sections.lookup(reference.getNameAttr()).size)
      reference.setOffset(start + reference.getOffset().value_or(0));
  } else if (auto loc = dyn_cast<LocOp>(op); loc && loc.getFunctionName()) {
    if (uint64_t start = sections.lookup(loc.getFunctionNameAttr()).size)
      loc.setFunctionNameOffset(start +
                                loc.getFunctionNameOffset().value_or(0));
  }
}

static void appendLines(SectionOp from, SectionOp to) {
  Block::OpListType &lines = to.getBody()->getOperations();
  lines.splice(lines.end(), from.getBody()->getOperations());
  from.erase();
}

void DebugInfo::addSection(SectionOp section) {
  Section &merged = sections[section.getNameAttr()];
  for (Operation &line : section.getOps())
    merged.size += getSizeInSection(&line);
  if (merged.op)
    appendLines(section, merged.op);
  else
    merged.op = section;
}

void DebugInfo::addUnits(llvm::MapVector<StringRef, SectionOp> &own,
                         const FileNumbers &numbers) {
  SectionOp info = own.lookup(".debug_info"),
            abbreviations = own.lookup(".debug_abbrev");
  if (!info || !abbreviations)
    return;
  SectionOp table = sections.lookup(abbreviations.getNameAttr()).op;
  if (!table && numbers.empty())
    return;
  bool isAdapted = succeeded(
      adaptDwarf(info, abbreviations, table ? table : abbreviations, numbers));
  if (!isAdapted)
    emitWarning(info.getLoc(), "cannot merge this section, so its module keeps "
                               "only its line information");
  own.remove_if([&](const std::pair<StringRef, SectionOp> &entry) {
    auto [name, section] = entry;
    bool goes =
        isAdapted ? table && section == abbreviations : name != ".debug_str";
    if (goes)
      section.erase();
    return goes;
  });
}

void DebugInfo::addText(ptx::ModuleOp module) {
  for (auto own :
       llvm::make_early_inc_range(module.getOps<IntermediateSourceOp>())) {
    if (!source) {
      source = own;
      continue;
    }
    SmallVector<Attribute> blocks(source.getBlocks().getValue());
    llvm::append_range(blocks, own.getBlocks());
    source.setBlocksAttr(ArrayAttr::get(module.getContext(), blocks));
    own.erase();
  }
  auto lines = llvm::to_vector(module.getOps<DwarfOp>());
  if (lines.empty() || !std::exchange(hasDwarfLines, true))
    return;
  emitWarning(lines.front().getLoc(),
              "'@@DWARF' lines cannot be merged; this module's are dropped");
  for (DwarfOp line : lines)
    line.erase();
}

/// Other linkers also give the address 0 to code that they have dropped.
static void clearLostReferences(SectionOp section,
                                const DenseSet<StringAttr> &lostNames) {
  for (DataRefOp reference :
       llvm::make_early_inc_range(section.getOps<DataRefOp>())) {
    if (!lostNames.contains(reference.getNameAttr()) &&
        !lostNames.contains(reference.getMinusAttr()))
      continue;
    OpBuilder builder(reference);
    DataOp::create(builder, reference.getLoc(), reference.getWidth(),
                   ArrayRef<int64_t>{0})
        ->setDiscardableAttrs(reference->getDiscardableAttrDictionary());
    reference.erase();
  }
}

void DebugInfo::add(ptx::ModuleOp module,
                    const DenseSet<StringAttr> &lostNames) {
  FileNumbers numbers = addFiles(module);
  if (!numbers.empty())
    module.walk([&](Operation *op) { renumberFiles(op, numbers); });

  llvm::MapVector<StringRef, SectionOp> own;
  for (SectionOp section :
       llvm::make_early_inc_range(module.getOps<SectionOp>())) {
    clearLostReferences(section, lostNames);
    if (auto [first, isNew] = own.try_emplace(section.getName(), section);
        !isNew)
      appendLines(section, first->second);
  }
  addUnits(own, numbers);

  module.walk([&](Operation *op) { relocate(op); });
  for (SectionOp section : llvm::make_second_range(own))
    addSection(section);
  addText(module);
}

void DebugInfo::moveSectionsTo(Block *body) {
  for (Section &section : llvm::make_second_range(sections))
    section.op->moveBefore(body, body->end());
}

void linker::mergeDebugInfo(Modules modules,
                            ArrayRef<DenseSet<StringAttr>> lostNames) {
  DebugInfo merged;
  for (auto [module, lost] : llvm::zip_equal(modules, lostNames))
    merged.add(module, lost);
  merged.moveSectionsTo(modules.back().getBody());
}
