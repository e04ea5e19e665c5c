//===- Dwarf.cpp - Merging the units of DWARF data ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The assembler makes one line table from all `.file` directives, and reads
// every unit with the first table of abbreviations. `.debug_info` holds file
// indices and abbreviation codes as plain bytes, so finding them takes a walk
// over its entries. No entry changes its size, since others refer to it by
// offset.
//
//===----------------------------------------------------------------------===//

#include "llvm/BinaryFormat/Dwarf.h"
#include "Steps.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::linker;
namespace dwarf = llvm::dwarf;
using llvm::DataExtractor;

using Bytes = std::vector<uint8_t>;
namespace {
struct Abbreviation {
  /// All that follows the code.
  Bytes encoding;
  SmallVector<std::pair<uint64_t, dwarf::Form>> attributes;
};

struct AbbreviationTable {
  static FailureOr<AbbreviationTable> read(ArrayRef<uint8_t> bytes,
                                           uint64_t offset);

  std::map<uint64_t, Abbreviation> byCode;
  /// Where the 0 that ends the table is.
  uint64_t end = 0;
};

/// The table that all units share.
class SharedTable {
public:
  explicit SharedTable(const AbbreviationTable &table);
  /// Adds the abbreviation if it is new.
  uint64_t getCode(const Abbreviation &abbreviation);
  void write(SectionOp section);

private:
  std::map<Bytes, uint64_t> codes;
  uint64_t lastCode = 0, oldEnd;
  std::vector<SmallVector<int64_t>> added;
};
} // namespace

uint64_t linker::getSizeInSection(Operation *line) {
  if (auto data = dyn_cast<DataOp>(line))
    return data.getWidth() / 8 * data.getValues().size();
  auto address = dyn_cast<DataRefOp>(line);
  return address ? address.getWidth() / 8 : 0;
}

/// A section's bytes. The address of a section's label is its offset, that of
/// a section is 0, and so are those that only the assembler knows.
static Bytes assemble(SectionOp section) {
  DenseMap<StringAttr, uint64_t> labels;
  Bytes bytes;
  auto append = [&](uint64_t value, unsigned width) {
    for (unsigned shift = 0; shift < width; shift += 8)
      bytes.push_back(value >> shift);
  };
  // The first pass finds the labels.
  for (unsigned pass = 0; pass < 2; ++pass) {
    bytes.clear();
    for (Operation &line : section.getOps()) {
      if (auto label = dyn_cast<LabelOp>(line))
        labels[label.getNameAttr()] = bytes.size();
      else if (auto address = dyn_cast<DataRefOp>(line))
        append(labels.lookup(address.getNameAttr()) +
                   address.getOffset().value_or(0) -
                   labels.lookup(address.getMinusAttr()),
               address.getWidth());
      else if (auto data = dyn_cast<DataOp>(line))
        for (int64_t value : data.getValues())
          append(value, data.getWidth());
    }
  }
  return bytes;
}

/// Changes the integers of a section whose bytes differ from `before`.
static void update(SectionOp section, ArrayRef<uint8_t> before,
                   ArrayRef<uint8_t> after) {
  size_t offset = 0;
  for (Operation &line : section.getOps()) {
    auto data = dyn_cast<DataOp>(line);
    if (!data) {
      offset += getSizeInSection(&line);
      continue;
    }
    SmallVector<int64_t> values(data.getValues());
    unsigned size = data.getWidth() / 8;
    for (int64_t &value : values) {
      uint64_t at = std::exchange(offset, offset + size);
      if (before.slice(at, size) != after.slice(at, size))
        value = DataExtractor(after, /*IsLittleEndian=*/true, 0)
                    .getUnsigned(&at, size);
    }
    data.setValues(values);
  }
}

FailureOr<AbbreviationTable> AbbreviationTable::read(ArrayRef<uint8_t> bytes,
                                                     uint64_t offset) {
  DataExtractor data(bytes, /*IsLittleEndian=*/true, 0);
  DataExtractor::Cursor cursor(offset);
  AbbreviationTable table;
  table.end = offset;
  while (uint64_t code = data.getULEB128(cursor)) {
    uint64_t start = cursor.tell();
    data.getULEB128(cursor); // The tag.
    data.getU8(cursor);      // Whether it has children.
    Abbreviation &entry = table.byCode[code];
    while (uint64_t attribute = data.getULEB128(cursor))
      entry.attributes.emplace_back(attribute,
                                    dwarf::Form(data.getULEB128(cursor)));
    data.getULEB128(cursor);
    table.end = cursor.tell();
    entry.encoding = bytes.slice(start, table.end - start);
  }
  if (llvm::errorToBool(cursor.takeError()))
    return failure();
  return table;
}

SharedTable::SharedTable(const AbbreviationTable &table) : oldEnd(table.end) {
  for (const auto &[code, abbreviation] : table.byCode)
    codes.emplace(abbreviation.encoding, lastCode = code);
}

uint64_t SharedTable::getCode(const Abbreviation &abbreviation) {
  auto [entry, isNew] = codes.emplace(abbreviation.encoding, lastCode + 1);
  if (isNew) {
    std::array<uint8_t, 10> code = {};
    unsigned size = llvm::encodeULEB128(++lastCode, code.data());
    added.emplace_back(code.begin(), code.begin() + size);
    llvm::append_range(added.back(), abbreviation.encoding);
  }
  return entry->second;
}

void SharedTable::write(SectionOp section) {
  if (added.empty())
    return;
  // The lines that reach past the last entry give way to the new ones.
  Bytes old = assemble(section);
  uint64_t size = old.size();
  while (size > oldEnd) {
    size -= getSizeInSection(&section.getBody()->back());
    section.getBody()->back().erase();
  }
  auto builder = OpBuilder::atBlockEnd(section.getBody());
  added.emplace(added.begin(), old.begin() + size, old.begin() + oldEnd);
  added.push_back({0});
  for (ArrayRef<int64_t> line : added)
    if (!line.empty())
      DataOp::create(builder, section.getLoc(), 8, line);
}

static LogicalResult skipValue(const DataExtractor &data,
                               DataExtractor::Cursor &cursor, dwarf::Form form,
                               dwarf::FormParams unit) {
  if (std::optional<uint8_t> size = dwarf::getFixedFormByteSize(form, unit))
    data.skip(cursor, *size);
  else if (form == dwarf::DW_FORM_string)
    data.getCStrRef(cursor);
  else if (form == dwarf::DW_FORM_sdata)
    data.getSLEB128(cursor);
  else if (form == dwarf::DW_FORM_udata || form == dwarf::DW_FORM_ref_udata)
    data.getULEB128(cursor);
  else if (form == dwarf::DW_FORM_block1)
    data.skip(cursor, data.getU8(cursor));
  else if (form == dwarf::DW_FORM_block2)
    data.skip(cursor, data.getU16(cursor));
  else if (form == dwarf::DW_FORM_block4)
    data.skip(cursor, data.getU32(cursor));
  else if (form == dwarf::DW_FORM_block || form == dwarf::DW_FORM_exprloc)
    data.skip(cursor, data.getULEB128(cursor));
  else
    return failure();
  return success(static_cast<bool>(cursor));
}

/// Overwrites a number whose bytes each hold `digitBits` of it, if it fits.
static LogicalResult overwrite(MutableArrayRef<uint8_t> field,
                               unsigned digitBits, uint64_t number) {
  if (!llvm::isUIntN(digitBits * field.size(), number))
    return failure();
  uint8_t digitMask = llvm::maskTrailingOnes<uint8_t>(digitBits);
  for (uint8_t &byte : field) {
    byte = (byte & ~digitMask) | (number & digitMask);
    number >>= digitBits;
  }
  return success();
}

static void renumberFile(MutableArrayRef<uint8_t> field, dwarf::Form form,
                         const FileNumbers &numbers) {
  unsigned digitBits = form == dwarf::DW_FORM_udata ? 7 : 8;
  uint64_t old = 0;
  for (uint8_t byte : llvm::reverse(field))
    old =
        old << digitBits | (byte & llvm::maskTrailingOnes<uint8_t>(digitBits));
  // 0 stands for no file, and always fits.
  if (auto found = numbers.find(old);
      found != numbers.end() &&
      failed(overwrite(field, digitBits, found->second)))
    (void)overwrite(field, digitBits, 0);
}

static LogicalResult adaptUnit(Bytes &info, DataExtractor::Cursor &cursor,
                               ArrayRef<uint8_t> abbreviations,
                               SharedTable &shared,
                               const FileNumbers &numbers) {
  DataExtractor data(info, /*IsLittleEndian=*/true, 0);
  uint64_t length = data.getU32(cursor), end = cursor.tell() + length;
  uint16_t version = data.getU16(cursor);
  FailureOr<AbbreviationTable> own =
      AbbreviationTable::read(abbreviations, data.getU32(cursor));
  dwarf::FormParams unit = {version, data.getU8(cursor), dwarf::DWARF32};
  // DWARF 5 has another header.
  if (!cursor || version < 2 || version > 4 || failed(own))
    return failure();
  auto getBytesSince = [&](uint64_t start) {
    return MutableArrayRef(info).slice(start, cursor.tell() - start);
  };
  while (cursor && cursor.tell() < end) {
    uint64_t start = cursor.tell(), code = data.getULEB128(cursor);
    if (code == 0)
      continue;
    auto entry = own->byCode.find(code);
    if (entry == own->byCode.end() ||
        failed(
            overwrite(getBytesSince(start), 7, shared.getCode(entry->second))))
      return failure();
    for (auto [attribute, form] : entry->second.attributes) {
      start = cursor.tell();
      if (failed(skipValue(data, cursor, form, unit)))
        return failure();
      if (attribute == dwarf::DW_AT_decl_file ||
          attribute == dwarf::DW_AT_call_file)
        renumberFile(getBytesSince(start), form, numbers);
    }
  }
  return success(cursor && cursor.tell() == end);
}

LogicalResult linker::adaptDwarf(SectionOp info, SectionOp own, SectionOp table,
                                 const FileNumbers &numbers) {
  FailureOr<AbbreviationTable> known =
      AbbreviationTable::read(assemble(table), 0);
  if (failed(known))
    return failure();
  SharedTable shared(*known);
  Bytes abbreviations = assemble(own), before = assemble(info), after = before;
  DataExtractor::Cursor cursor(0);
  bool isAdapted = true;
  while (isAdapted && cursor.tell() < after.size())
    isAdapted =
        succeeded(adaptUnit(after, cursor, abbreviations, shared, numbers));
  llvm::consumeError(cursor.takeError());
  if (!isAdapted)
    return failure();
  update(info, before, after);
  shared.write(table);
  return success();
}
