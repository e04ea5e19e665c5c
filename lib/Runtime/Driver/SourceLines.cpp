//===- SourceLines.cpp - The source lines of a cubin's PTX ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/SourceLines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"

#include <climits>

using namespace mlir;
using namespace mlir::ptx::runtime;

using LineTable = llvm::DWARFDebugLine::LineTable;
using Position = SourceLines::Position;

namespace {
/// Relocates a table for LLVM's reader, which knows no relocations of cubins.
/// An address becomes an offset from its function's symbol, and the symbol's
/// index takes the place of a section's.
class Relocator : public llvm::DWARFObject {
public:
  explicit Relocator(const LineSection &section) : section(section) {}

  bool isLittleEndian() const override { return true; }
  std::optional<llvm::RelocAddrEntry> find(const llvm::DWARFSection &,
                                           uint64_t offset) const override {
    auto found = section.relocations.find(offset);
    if (found == section.relocations.end())
      return std::nullopt;
    llvm::RelocAddrEntry entry = {};
    entry.SectionIndex = found->second.symbol;
    entry.SymbolValue = found->second.addend;
    entry.Resolver = [](uint64_t, uint64_t, uint64_t value, uint64_t stored,
                        int64_t) { return value + stored; };
    return entry;
  }

private:
  const LineSection &section;
};
} // namespace

static LineTable parseTable(const LineSection &section) {
  llvm::DWARFContext context(std::make_unique<Relocator>(section));
  llvm::DWARFSection bytes{section.bytes};
  llvm::DWARFDataExtractor data(context.getDWARFObj(), bytes,
                                /*IsLittleEndian=*/true, /*AddressSize=*/8);
  // ptxas writes version 2. A header of version 5 holds forms, and LLVM's
  // reader trusts them to be valid.
  llvm::DataExtractor::Cursor header(0);
  data.getInitialLength(header);
  uint16_t version = data.getU16(header);
  if (llvm::errorToBool(header.takeError()) || version >= 5)
    return {};

  // The reader warns of the field that NVIDIA adds to the header, and goes on.
  LineTable table;
  uint64_t offset = 0;
  if (llvm::errorToBool(table.parse(data, &offset, context, /*U=*/nullptr,
                                    llvm::consumeError)))
    return {};
  return table;
}

/// The path of a file of the table, if a `.file` directive can hold it.
static std::optional<std::string> getPath(const LineTable &table,
                                          unsigned file) {
  std::string path;
  if (!table.getFileNameByIndex(
          file, /*CompDir=*/"",
          llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
          path) ||
      path.size() > PATH_MAX ||
      llvm::any_of(path, [](unsigned char c) { return c < ' ' || c == '"'; }))
    return std::nullopt;
  return path;
}

/// The source lines of those lines of the PTX that have machine code.
static SourceLines joinTables(const LineTable &toSource,
                              const LineTable &toPTX) {
  SourceLines lines;
  std::map<unsigned, std::optional<unsigned>> indexOfFile;
  for (auto [row, next] : llvm::zip(
           toPTX.Rows, ArrayRef(toPTX.Rows).drop_front(!toPTX.Rows.empty()))) {
    if (row.EndSequence || row.Address.Address == next.Address.Address)
      continue;
    uint32_t found = toSource.lookupAddress(row.Address);
    if (found == toSource.UnknownRowIndex || toSource.Rows[found].Line == 0)
      continue;
    const llvm::DWARFDebugLine::Row &source = toSource.Rows[found];
    auto [file, isNew] = indexOfFile.try_emplace(source.File);
    if (isNew) {
      if (std::optional<std::string> path = getPath(toSource, source.File)) {
        file->second = lines.files.size();
        lines.files.push_back(std::move(*path));
      }
    }
    if (std::optional<unsigned> index = file->second)
      lines.positions.try_emplace(row.Line, Position{*index, source.Line});
  }
  return lines;
}

/// Each `.loc` has left a blank line, so all lines between two blank ones share
/// a position. This gives it to those that have no machine code of their own.
static std::map<unsigned, Position>
fillParagraphs(StringRef text, const std::map<unsigned, Position> &known) {
  std::map<unsigned, Position> filled;
  std::optional<Position> current;
  unsigned number = 0, firstUnfilled = 1;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    line = line.trim();
    if (line.empty()) {
      current.reset();
      firstUnfilled = number + 1;
      continue;
    }
    // The code that loads parameters counts as the function's first line, but
    // has the source lines of their uses.
    if (auto found = known.find(number);
        found != known.end() && !line.starts_with("."))
      current = found->second;
    for (; current && firstUnfilled <= number; ++firstUnfilled)
      filled.emplace_hint(filled.end(), firstUnfilled, *current);
  }
  return filled;
}

SourceLines ptx::runtime::recoverSourceLines(StringRef text,
                                             const LineSection &toSource,
                                             const LineSection &toPTX) {
  SourceLines lines = joinTables(parseTable(toSource), parseTable(toPTX));
  lines.positions = fillParagraphs(text, lines.positions);
  return lines;
}
