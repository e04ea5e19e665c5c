//===- Encoding.h - Faults of a file as a whole -----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_IMPORT_ENCODING_H
#define PTX_LIB_TARGET_PTX_IMPORT_ENCODING_H

#include "../Syntax/TokenStream.h"

namespace mlir::ptx {

/// Why the text is not even parsed, as words to follow "this file"; or empty.
std::string findReasonToRefuse(StringRef text);

/// Whether carriage returns alone end the lines.
bool hasOnlyCarriageReturns(StringRef text);

/// Warns of what editors and NVRTC add, and ptxas refuses or reads otherwise.
void warnAboutEncoding(StringRef text, std::vector<Problem> &problems);

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_IMPORT_ENCODING_H
