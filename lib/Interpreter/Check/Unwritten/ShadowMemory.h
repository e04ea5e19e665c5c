//===- ShadowMemory.h - Which bits of memory are unwritten ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_SHADOWMEMORY_H
#define PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_SHADOWMEMORY_H

#include "Check/Unwritten/Taint.h"

namespace mlir::ptx::interpreter::unwritten {

/// The shadow of one allocation, or of the shared, tensor or local memory of
/// one owner. Only a page that is partly written takes memory.
class ShadowMemory {
public:
  void reset(Word size, bool isWritten);

  bool isAllWritten() const { return numTaintedBytes == 0; }
  bool isWritten(Word offset, Word size) const;
  /// The lanes whose bytes are not all written.
  LaneMask findTainted(const AccessEvent &event, Word start) const;
  /// How many of the bytes have an unwritten bit.
  Word countTainted(Word offset, Word size) const;

  // These two take up to 8 bytes.
  Taint read(Word offset, unsigned size) const;
  void write(Word offset, unsigned size, const Taint &taint);

  /// Gives each byte all of the taint's bits, or none if it has none.
  void fill(Word offset, Word size, const Taint &taint);
  void markWritten(Word offset, Word size) { fill(offset, size, {}); }
  /// `source` is another shadow.
  void copy(Word offset, const ShadowMemory &source, Word from, Word size);
  /// Makes all bytes from the offset on as if nothing had touched them.
  void forgetFrom(Word offset);

  /// Calls `visit(offset, size, taint)` for the tainted parts of the range,
  /// each within an aligned word of four bytes.
  void forEachTainted(Word offset, Word size,
                      function_ref<void(Word, unsigned, const Taint &)> visit,
                      bool onlyIfLabelled = false) const;

private:
  static constexpr Word pageBytes = 1024, bytesPerLabel = 4;

  struct Page {
    /// It has room for a word to be read at any byte.
    std::array<uint8_t, pageBytes + sizeof(Word)> masks{};
    /// Empty until a label is stored.
    std::vector<Label> labels;
    Word numTaintedBytes = 0;
  };
  /// A page that is all written, or that nothing has touched, is shared.
  struct Entry {
    const Page *page;
    std::unique_ptr<Page> own = nullptr;
  };

  static const Page *getUniformPage(bool isWritten);
  const Page &getPage(Word offset) const {
    Word index = offset / pageBytes;
    return *(index < entries.size() ? entries[index].page : background);
  }
  Entry &getEntry(Word offset);
  Page &getOwnPage(Word offset);
  /// The range lies within one page.
  template <typename GetMask>
  void update(Word offset, Word size, const Taint &taint, GetMask getMask);

  std::vector<Entry> entries;
  const Page *background = getUniformPage(true);
  Word totalBytes = 0, numTaintedBytes = 0;
};

} // namespace mlir::ptx::interpreter::unwritten

#endif // PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_SHADOWMEMORY_H
