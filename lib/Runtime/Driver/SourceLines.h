//===- SourceLines.h - The source lines of a cubin's PTX ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The copy of the PTX in a cubin has a blank line in place of each `.file` and
// `.loc`. Two DWARF line tables keep most of what they said: `.debug_line` maps
// addresses of machine code to source lines, and `.nv_debug_line_sass` maps the
// same addresses to lines of the PTX.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_SOURCELINES_H
#define PTX_LIB_RUNTIME_DRIVER_SOURCELINES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace mlir::ptx::runtime {

struct SourceLines {
  struct Position {
    /// An index into `files`.
    unsigned file;
    unsigned line;
  };

  std::vector<std::string> files;
  /// By the line of the PTX. Code that ptxas has optimized away may be missing.
  std::map<unsigned, Position> positions;
};

/// A section that holds a DWARF line table.
struct LineSection {
  struct Relocation {
    uint32_t symbol;
    uint64_t addend;
  };

  StringRef bytes;
  /// By their offset in `bytes`. They say whose code an address belongs to.
  std::map<uint64_t, Relocation> relocations;
};

/// Joins the two tables of a cubin, whose PTX is `text`. A GPU runs code with a
/// missing or damaged table, so that gives fewer lines and no error.
SourceLines recoverSourceLines(StringRef text, const LineSection &toSource,
                               const LineSection &toPTX);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_SOURCELINES_H
