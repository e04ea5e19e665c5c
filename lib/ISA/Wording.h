//===- Wording.h - Operands in words --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_ISA_WORDING_H
#define PTX_LIB_ISA_WORDING_H

#include "ptx/ISA/Check.h"

namespace mlir::ptx::ISA {

/// The register types for these operand types, as in ".u32 or .b64".
std::string describeTypes(ArrayRef<DataType> types);
/// As in "0 to 7 or 16".
std::string describeRanges(ArrayRef<LiteralRange> ranges);
/// As in "2 or 4 .f32 elements in braces".
std::string describeVector(const Operand &operand);
/// As in " on sm_70 or later from PTX 6.4 on".
std::string describeRemoval(const Availability &removal);
/// As in "a .u32 register".
std::string describeValue(const ValueInfo &info);

} // namespace mlir::ptx::ISA

#endif // PTX_LIB_ISA_WORDING_H
