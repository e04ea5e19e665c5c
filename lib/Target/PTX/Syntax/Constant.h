//===- Constant.h - Constant expressions ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_CONSTANT_H
#define PTX_LIB_TARGET_PTX_SYNTAX_CONSTANT_H

#include "TokenStream.h"
#include "ptx/ISA/Term.h"

namespace mlir::ptx {

/// The value of a constant expression: an Integer, Single or Double.
struct Constant {
  ISA::Term::Kind kind = ISA::Term::Kind::Integer;
  int64_t bits = 0;
  /// Signedness matters only to the operators of an enclosing expression.
  bool isUnsigned = false;

  bool isInteger() const { return kind == ISA::Term::Kind::Integer; }
};

/// Each of these reads one phrase of the layout.
ParseResult parseConstant(TokenStream &tokens, Constant &result);
ParseResult parseIntegerConstant(TokenStream &tokens, int64_t &result);
/// A literal or `WARP_SZ`, where PTX takes no expression.
ParseResult parseIntegerLiteral(TokenStream &tokens, uint64_t &result);
/// Likewise, with an optional minus sign.
ParseResult parseSignedLiteral(TokenStream &tokens, int64_t &result);

/// Whether the token is an identifier that names something.
inline bool isName(const Token &token) {
  return token.is(Token::Kind::Identifier) && !token.is("WARP_SZ");
}

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_SYNTAX_CONSTANT_H
