//===- Phrases.h - Runs of tokens with several spellings ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Import reads these phrases. Export prints their usual spelling, and reads the
// one in a layout to see whether it still means the same.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_PHRASES_H
#define PTX_LIB_TARGET_PTX_SYNTAX_PHRASES_H

#include "Constant.h"
#include "ptx/Target/PTX/Limits.h"

#include <array>

namespace mlir::ptx {

/// The state space, alignment and attributes of a declaration, in any order.
struct Qualifiers {
  std::optional<ISA::StateSpace> space;
  uint64_t alignment = 0;
  bool managed = false;
  SmallVector<int64_t, 2> unified;
  std::optional<uint64_t> bank;

  /// Whether the token can start them.
  static bool startsAt(const Token &token);
  ParseResult parse(TokenStream &tokens);
  std::string str() const;
};

/// One or more `.target` directives in a row. The last architecture counts.
struct TargetList {
  /// Its `text` is as written: `compute_80` stands for `sm_80`.
  Token architecture;
  SmallVector<StringRef> options;

  ParseResult parse(TokenStream &tokens);
  std::string getArchitecture() const;
  std::string str() const;
};

/// The labels of `.branchtargets`, where `L<2>` stands for `L0, L1`.
struct LabelList {
  std::vector<std::pair<std::string, Token>> labels;
  /// How many of them come from ranges.
  uint64_t numImplied = 0;

  ParseResult parse(TokenStream &tokens);
  std::string str() const;
};

/// Checks a range of variables or labels against the limits.
ParseResult checkRange(TokenStream &tokens, const Token &stem, uint64_t count);

/// A number in an initializer, which may be one byte of another: `0xff(5)`.
ParseResult parseInitialNumber(TokenStream &tokens, Constant &result);
/// Whether a mask and its parenthesis are next.
bool atMask(const TokenStream &tokens);
ParseResult parseMask(TokenStream &tokens, uint64_t &mask);
std::string formatMask(uint64_t mask);

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_SYNTAX_PHRASES_H
