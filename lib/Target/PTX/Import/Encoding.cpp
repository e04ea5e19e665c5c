//===- Encoding.cpp - Faults of a file as a whole -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Encoding.h"
#include "ptx/Target/PTX/ForeignFiles.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx;

static bool isUTF16(StringRef text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return true;
  auto isZero = [&](size_t at) { return text[at] == '\0'; };
  return text.size() > 3 && isZero(0) != isZero(1) && isZero(2) == isZero(0) &&
         isZero(3) == isZero(1);
}

StringRef ptx::describeForeignFile(StringRef contents) {
  auto startsWithAny = [&](std::initializer_list<StringRef> starts) {
    return llvm::any_of(
        starts, [&](StringRef start) { return contents.starts_with(start); });
  };
  if (isUTF16(contents))
    return "is in UTF-16; save it as ASCII or UTF-8";
  if (contents.starts_with("\177ELF"))
    return "is an ELF file, such as a cubin; if it holds PTX, extract that "
           "with 'cuobjdump -ptx'";
  if (contents.starts_with("\x50\xED\x55\xBA"))
    return "is a fat binary; extract its PTX with 'cuobjdump -ptx'";
  if (startsWithAny(
          {"BC\xC0\xDE", "; ", "source_filename", "target ", "define "}))
    return "is LLVM IR; compile it to PTX with 'llc', or give it to ptx-opt "
           "with '--import-llvm'";
  if (startsWithAny({"\x1F\x8B", "\x28\xB5\x2F\xFD", "\3757zXZ", "PK\3\4"}))
    return "is compressed; unpack it first";
  return "";
}

static bool startsMLIR(const Token &first) {
  // An alias, such as `#loc = loc(...)`, looks like a preprocessor directive.
  return llvm::is_contained(
             {"module", "ptx", "gpu", "func", "llvm", "\"builtin.module\""},
             first.text) ||
         (first.text.starts_with("#") &&
          first.text.split(' ').second.starts_with("= "));
}

std::string ptx::findReasonToRefuse(StringRef text) {
  if (StringRef what = describeForeignFile(text); !what.empty())
    return what.str();
  if (text.starts_with("ML\xEFR"))
    return "is MLIR bytecode, not PTX";
  Token first = Lexer(text).next();
  if (first.is(Token::Kind::End))
    return text.trim().empty()
               ? "is empty; PTX starts with '.version'"
               : "holds only comments; PTX starts with '.version'";
  return startsMLIR(first) ? "is MLIR, not PTX" : "";
}

bool ptx::hasOnlyCarriageReturns(StringRef text) {
  return !text.contains('\n') && text.contains('\r');
}

static void warnAt(StringRef text, size_t offset, StringRef message,
                   std::vector<Problem> &problems) {
  Token place;
  place.line = text.take_front(offset).count('\n') + 1;
  place.column = offset - text.rfind('\n', offset);
  problems.push_back({place, message.str(), /*isWarning=*/true, {}});
}

/// The first carriage return that looks like the end of a `//` comment, but
/// has more of the comment after it.
static size_t findFalseLineEnd(StringRef text) {
  if (text.count('\r') == text.count("\r\n"))
    return StringRef::npos;
  Lexer lexer(text);
  Token token;
  do {
    token = lexer.next();
    StringRef rest = token.leading;
    rest.consume_front(Lexer::byteOrderMark);
    while (size_t length = Lexer::getTriviaLength(rest)) {
      size_t at = rest.take_front(length).rtrim().find('\r');
      if (rest.starts_with("//") && at != StringRef::npos)
        return rest.begin() + at - text.begin();
      rest = rest.drop_front(length);
    }
  } while (!token.is(Token::Kind::End));
  return StringRef::npos;
}

void ptx::warnAboutEncoding(StringRef text, std::vector<Problem> &problems) {
  if (text.starts_with(Lexer::byteOrderMark))
    warnAt(text, 0, "ptxas does not accept a byte order mark", problems);
  if (!text.empty() && text.back() == '\0')
    warnAt(text, text.rtrim('\0').size(),
           "ptxas does not accept a NUL byte at the end", problems);
  if (size_t at =
          text.contains('\r') ? findFalseLineEnd(text) : StringRef::npos;
      at != StringRef::npos)
    warnAt(text, at,
           "this comment goes on to the next line feed, as it does for ptxas; "
           "a carriage return alone does not end it",
           problems);
}
