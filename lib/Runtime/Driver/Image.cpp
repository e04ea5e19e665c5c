//===- Image.cpp - Finding the PTX in a binary ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Image.h"
#include "ptx/ISA/Platform.h"
#include "ptx/Interpreter/Fault.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <lz4.h>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;
using llvm::support::ulittle16_t;
using llvm::support::ulittle32_t;
using llvm::support::ulittle64_t;
using ptx::ISA::Target;

using Cubin = llvm::object::ELF64LEFile;

namespace {
/// The start of a fat binary. Its entries follow.
struct FatbinHeader {
  static constexpr StringLiteral magicBytes = "\x50\xed\x55\xba";

  ulittle32_t magic;
  ulittle16_t version, headerSize;
  ulittle64_t contentSize;
};

/// The start of an entry, as `fatbinary` writes it. Its content follows.
struct EntryHeader {
  static constexpr unsigned ptxKind = 1, cubinKind = 2;
  static constexpr uint64_t lz4Flag = 0x2000, zstdFlag = 0x8000;

  ulittle16_t kind, version;
  ulittle32_t headerSize;
  /// With padding.
  ulittle64_t contentSize;
  ulittle32_t compressedSize, unused[2];
  ulittle32_t chip;
  ulittle64_t name, flags, reserved, uncompressedSize;
};

struct Entry {
  const EntryHeader *header;
  StringRef content;
};

/// Chooses among an image's PTX texts the one that suits a chip best.
class Choice {
public:
  explicit Choice(unsigned chip) : chip(chip) {}

  void consider(StringRef text, SourceLines lines = {});
  /// Whether code for this chip could be better than what has been found.
  bool wants(unsigned number) const {
    return !best || (number >= best->number && number <= chip);
  }
  bool isEmpty() const { return !best; }
  llvm::Expected<ExtractedPTX> take();

private:
  unsigned chip;
  const Target *best = nullptr, *unfit = nullptr;
  ExtractedPTX bestPTX;
};
} // namespace

static llvm::Error damaged(const Twine &reason) {
  return makeError(Fault::Kind::InvalidValue,
                   "the binary is damaged: " + reason);
}

static bool isCubin(StringRef image) {
  return image.starts_with(llvm::ELF::ElfMagic);
}

/// The target that the text names, or null.
static const Target *findTarget(StringRef text) {
  while (!text.empty()) {
    text = text.ltrim();
    if (text.consume_front("//"))
      text = text.split('\n').second;
    else if (text.consume_front("/*"))
      text = text.split("*/").second;
    else if (text.consume_front(".version"))
      text = text.ltrim().ltrim("0123456789.").ltrim();
    else
      break;
  }
  if (!text.consume_front(".target"))
    return nullptr;
  return Target::lookup(text.ltrim().take_while(
      [](char c) { return llvm::isAlnum(c) || c == '_'; }));
}

static bool runsOn(const Target &target, unsigned chip) {
  if (target.suffix == 'a')
    return target.number == chip;
  return target.number <= chip &&
         (target.suffix != 'f' || target.number / 10 == chip / 10);
}

/// Code for a later chip is better, and then code that is more specific.
static std::pair<unsigned, int> getRank(const Target &target) {
  return {target.number, target.suffix == 'a' ? 2 : target.suffix == 'f'};
}

void Choice::consider(StringRef text, SourceLines lines) {
  const Target *target = findTarget(text);
  if (target && !runsOn(*target, chip)) {
    unfit = target;
    return;
  }
  // Text with an unknown target is kept, so that the importer reports it.
  if (!target)
    target = &Target::all().front();
  if (!best || getRank(*target) > getRank(*best)) {
    best = target;
    bestPTX = {text.str(), std::move(lines)};
  }
}

llvm::Expected<ExtractedPTX> Choice::take() {
  if (best)
    return std::move(bestPTX);
  if (unfit)
    return makeError(Fault::Kind::NotFound,
                     llvm::formatv("code for {0} does not run on sm_{1}; pass "
                                   "--chip={0} to ptx-exec",
                                   unfit->name, chip));
  return makeError(
      Fault::Kind::NotFound,
      llvm::formatv(
          "a binary holds no PTX, and machine code cannot run here; "
          "build with 'nvcc -gencode arch=compute_{0},code=compute_{0}'"
          ", MLIR's 'cubin-format=isa', or ptxas's '-lineinfo'",
          chip));
}

/// The section of this name, or null.
static llvm::Expected<const Cubin::Elf_Shdr *> findSection(const Cubin &cubin,
                                                           const Twine &name) {
  auto sections = cubin.sections();
  if (!sections)
    return sections.takeError();
  std::string wanted = name.str();
  for (const Cubin::Elf_Shdr &section : *sections) {
    llvm::Expected<StringRef> found = cubin.getSectionName(section);
    if (!found)
      return found.takeError();
    if (*found == wanted)
      return &section;
  }
  return nullptr;
}

/// The contents of a section, which are empty if there is no such section.
template <typename T>
static llvm::Expected<ArrayRef<T>> readSection(const Cubin &cubin,
                                               const Twine &name) {
  llvm::Expected<const Cubin::Elf_Shdr *> section = findSection(cubin, name);
  if (!section)
    return section.takeError();
  if (!*section)
    return ArrayRef<T>();
  return cubin.getSectionContentsAsArray<T>(**section);
}

/// The same for debug data, whose damage must not keep the code from running.
template <typename T>
static ArrayRef<T> readDebugSection(const Cubin &cubin, const Twine &name) {
  return llvm::expectedToOptional(readSection<T>(cubin, name))
      .value_or(ArrayRef<T>());
}

static LineSection readLineSection(const Cubin &cubin, StringRef name) {
  LineSection section;
  section.bytes = llvm::toStringRef(readDebugSection<uint8_t>(cubin, name));
  // Which of the two kinds ptxas writes depends on the chip.
  for (const auto &rel : readDebugSection<Cubin::Elf_Rel>(cubin, ".rel" + name))
    section.relocations[rel.r_offset] = {rel.getSymbol(/*isMips64EL=*/false),
                                         0};
  for (const auto &rel :
       readDebugSection<Cubin::Elf_Rela>(cubin, ".rela" + name))
    section.relocations[rel.r_offset] = {rel.getSymbol(/*isMips64EL=*/false),
                                         uint64_t(rel.r_addend)};
  return section;
}

/// With `-lineinfo` or `-g`, ptxas keeps the PTX, with a null after each line.
static llvm::Error considerCubin(StringRef image, Choice &choice) {
  // The reader needs aligned bytes.
  auto copy = llvm::MemoryBuffer::getMemBufferCopy(image);
  llvm::Expected<Cubin> cubin = Cubin::create(copy->getBuffer());
  if (!cubin)
    return damaged(toString(cubin.takeError()));
  auto bytes = readSection<char>(*cubin, ".nv_debug_ptx_txt");
  if (!bytes)
    return damaged(toString(bytes.takeError()));
  if (bytes->empty())
    return llvm::Error::success();
  std::string text(bytes->begin(), bytes->end());
  llvm::replace(text, '\0', '\n');
  choice.consider(
      text, recoverSourceLines(text, readLineSection(*cubin, ".debug_line"),
                               readLineSection(*cubin, ".nv_debug_line_sass")));
  return llvm::Error::success();
}

static llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
decompress(const Entry &entry) {
  const EntryHeader &header = *entry.header;
  if ((header.flags & (EntryHeader::lz4Flag | EntryHeader::zstdFlag)) == 0)
    return llvm::MemoryBuffer::getMemBuffer(entry.content, "",
                                            /*RequiresNullTerminator=*/false);
  constexpr size_t maxSize = 1 << 30;
  size_t size = header.uncompressedSize;
  StringRef input = entry.content.take_front(header.compressedSize);
  std::unique_ptr<llvm::WritableMemoryBuffer> output;
  if (size <= maxSize && input.size() <= maxSize)
    output = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(size);
  if (!output)
    return damaged("an entry claims to have " + Twine(size) + " bytes");

  char *start = output->getBufferStart();
  if (header.flags & EntryHeader::lz4Flag)
    size = LZ4_decompress_safe(input.data(), start, input.size(), size);
  else if (!llvm::compression::zstd::isAvailable())
    return makeError(Fault::Kind::NotFound,
                     "this build of LLVM cannot read zstd; build the program "
                     "with 'nvcc --compress-mode=none'");
  else if (llvm::Error error = llvm::compression::zstd::decompress(
               llvm::arrayRefFromStringRef(input),
               reinterpret_cast<uint8_t *>(start), size))
    return damaged(toString(std::move(error)));
  if (size != header.uncompressedSize)
    return damaged("an entry cannot be decompressed");
  return output;
}

/// Splits a header and its content off the front of `bytes`.
template <typename Header>
static const Header *takePart(StringRef &bytes, StringRef &content) {
  const auto *header = reinterpret_cast<const Header *>(bytes.data());
  if (bytes.size() < sizeof(Header) || header->headerSize < sizeof(Header) ||
      header->headerSize > bytes.size() ||
      header->contentSize > bytes.size() - header->headerSize)
    return nullptr;
  content = bytes.substr(header->headerSize, header->contentSize);
  bytes = bytes.drop_front(header->headerSize + content.size());
  return header;
}

static StringRef trimAtNull(StringRef text) { return text.split('\0').first; }

static llvm::Error considerFatbin(StringRef image, Choice &choice) {
  StringRef rest;
  if (!takePart<FatbinHeader>(image, rest))
    return damaged("it is shorter than its header says");
  SmallVector<Entry> entries;
  while (!rest.empty()) {
    Entry &entry = entries.emplace_back();
    entry.header = takePart<EntryHeader>(rest, entry.content);
    if (!entry.header)
      return damaged("an entry does not fit into it");
  }

  // The PTX in a cubin has lost some source positions, so it is the last
  // resort.
  for (unsigned kind : {EntryHeader::ptxKind, EntryHeader::cubinKind}) {
    // The latest chips usually come last, and then the rest stay compressed.
    for (const Entry &entry : llvm::reverse(entries)) {
      if (entry.header->kind != kind || !choice.wants(entry.header->chip))
        continue;
      auto content = decompress(entry);
      if (!content)
        return content.takeError();
      StringRef bytes = (*content)->getBuffer();
      if (kind == EntryHeader::ptxKind)
        choice.consider(trimAtNull(bytes));
      else if (llvm::Error error = considerCubin(bytes, choice))
        return error;
    }
    if (!choice.isEmpty())
      break;
  }
  return llvm::Error::success();
}

StringRef ptx::runtime::measureImage(const void *start) {
  const auto *bytes = static_cast<const char *>(start);
  // Neither magic number has a null, so this stops at the end of a short text.
  StringRef magic(bytes, strnlen(bytes, 4));
  if (magic == FatbinHeader::magicBytes) {
    const auto *header = static_cast<const FatbinHeader *>(start);
    return {bytes, header->headerSize + header->contentSize};
  }
  if (!isCubin(magic))
    return bytes;
  // The table of sections follows their contents.
  llvm::ELF::Elf64_Ehdr header;
  std::memcpy(&header, start, sizeof header);
  if (header.getFileClass() != llvm::ELF::ELFCLASS64)
    return magic;
  return {bytes, header.e_shoff + size_t(header.e_shnum) * header.e_shentsize};
}

llvm::Expected<ExtractedPTX> ptx::runtime::extractPTX(StringRef image,
                                                      unsigned chip) {
  Choice choice(chip);
  if (image.starts_with(FatbinHeader::magicBytes)) {
    if (llvm::Error error = considerFatbin(image, choice))
      return error;
  } else if (isCubin(image)) {
    if (llvm::Error error = considerCubin(image, choice))
      return error;
  } else if (trimAtNull(image).contains(".version")) {
    choice.consider(trimAtNull(image));
  } else {
    return makeError(Fault::Kind::InvalidValue,
                     "the image is not PTX, a fat binary or a cubin");
  }
  return choice.take();
}
