//===- Chip.h - The limits of a GPU ---------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_CHIP_H
#define PTX_INTERPRETER_CHIP_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace mlir::ptx::interpreter {

/// The GPU whose limits and tensor cores a device models.
struct Chip {
  /// Takes any target of PTX, such as "sm_80" or "sm_90a".
  static std::optional<Chip> lookup(StringRef target);
  /// sm_90.
  static Chip getDefault();

  /// How many blocks of this size one multiprocessor runs at a time. Registers
  /// set no limit, since only ptxas knows how many a kernel needs.
  unsigned countResidentBlocks(uint64_t threads, uint64_t sharedBytes) const;

  static constexpr unsigned maxThreadsPerBlock = 1024;
  /// What a kernel can use without asking the driver for more.
  static constexpr unsigned defaultSharedBytes = 48 << 10;
  /// The blocks of a cluster that every chip with clusters takes.
  static constexpr unsigned portableClusterSize = 8;

  /// 90 for sm_90 and sm_90a.
  unsigned number;
  /// The count in a typical product with this chip.
  unsigned multiprocessors;
  unsigned maxBlocksPerMultiprocessor;
  unsigned maxThreadsPerMultiprocessor;
  unsigned sharedBytesPerMultiprocessor;
  /// Static and dynamic together.
  unsigned maxSharedBytesPerBlock;
  /// 1 if the chip has no clusters.
  unsigned maxClusterSize;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_CHIP_H
