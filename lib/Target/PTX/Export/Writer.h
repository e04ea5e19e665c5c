//===- Writer.h - Putting tokens into a layout ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_EXPORT_WRITER_H
#define PTX_LIB_TARGET_PTX_EXPORT_WRITER_H

#include "../Syntax/Phrases.h"

namespace mlir::ptx {

/// A layout attribute, taken apart. See Syntax/Layout.h.
struct Layout {
  struct Slot {
    StringRef leading;
    std::optional<StringRef> spelling;
  };
  struct Part {
    SmallVector<Slot, 16> slots;
    StringRef trailing;
  };

  /// Has no parts if `text` holds more than marks, white space and comments.
  static Layout parse(StringRef text);

  /// Null if there is none.
  const Part *getPart(size_t index) const {
    return index < parts.size() ? &parts[index] : nullptr;
  }

  SmallVector<Part, 1> parts;
};

/// What stands before a token in canonical text.
enum class Gap : uint8_t {
  None,
  /// Nothing, and no layout may put anything there.
  Joined,
  Blank,
  Line,
  IndentedLine
};

/// Where a statement starts in canonical text.
enum class Margin : uint8_t { None, Indented, AfterEmptyLine };

class Writer {
public:
  /// Says whether the text that it reads means what the IR says.
  using Meaning = function_ref<bool(TokenStream &)>;

  explicit Writer(StringRef newline) : newline(newline) {}

  /// Writes one statement, whose tokens `write` gives. If they do not fit the
  /// layout, only the comments around the statement are kept. `write` may be
  /// called twice.
  void statement(const Layout::Part *layout, Margin margin,
                 function_ref<void()> write);

  void token(const Twine &piece, Gap gap = Gap::Blank) {
    SmallString<64> storage;
    phrase(piece.toStringRef(storage), gap, nullptr);
  }
  void token(StringRef piece, Gap gap = Gap::Blank) {
    phrase(piece, gap, nullptr);
  }
  void token(const char *piece, Gap gap = Gap::Blank) {
    phrase(piece, gap, nullptr);
  }
  /// Tokens that the layout may spell in another way.
  void phrase(StringRef piece, Gap gap, Meaning isSame);
  void string(StringRef text) { token("\"" + text + "\""); }
  /// Where PTX takes an expression, and where it takes only a literal.
  void constant(ISA::Term::Kind kind, int64_t bits, Gap gap = Gap::Blank);
  void literal(uint64_t value, Gap gap = Gap::Blank);
  /// One of the structs of Phrases.h.
  template <typename Phrase>
  void phrase(const Phrase &value, Gap gap = Gap::Blank) {
    std::string usual = value.str();
    phrase(usual, gap, [&](TokenStream &tokens) {
      Phrase other;
      return succeeded(other.parse(tokens)) && other.str() == usual;
    });
  }
  /// The last token ran to the end of its line.
  void endLine() { needsNewline = true; }

  void reserve(size_t size) { text.reserve(size); }
  /// Adds what another writer wrote.
  void append(const Writer &other);
  /// Adds the white space and comments that end the file.
  void finish(StringRef trivia) { writeTrivia(trivia); }
  StringRef getText() const { return text; }

private:
  bool writeWith(const Layout::Part &layout, function_ref<void()> write);
  void writeGap(Gap gap);
  void writeTrivia(StringRef trivia);
  void writeText(StringRef piece);
  bool endsWithNumber() const;
  bool atLineStart() const { return text.empty() || text.back() == '\n'; }

  SmallString<0> text;
  StringRef newline;
  /// The slots that remain, while a layout is followed.
  std::optional<ArrayRef<Layout::Slot>> slots;
  bool ranOutOfSlots = false;
  bool atStatementStart = false;
  /// The text ends inside a `//` comment or the like.
  bool needsNewline = false;

  /// Where the last token starts in `text`.
  size_t tokenStart = 0;
  /// The first statement is canonical, so `append` starts a new line for it.
  bool startsOwnLine = false;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_EXPORT_WRITER_H
