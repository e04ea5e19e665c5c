//===- PendingMma.h - A tcgen05.mma that has been issued ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_PENDINGMMA_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_PENDINGMMA_H

#include "Instructions/Tcgen05/Tcgen05.h"
#include "Instructions/Wgmma/Products.h"
#include "Instructions/Wgmma/SharedMatrix.h"

namespace mlir::ptx::interpreter {

/// A `tcgen05.mma` between its issue and its end. All its fields are valid.
struct PendingMma {
  void operator()(Warp &warp, LaneMask threads) const;

  ISA::MmaDescriptor fields;
  /// Empty if A is in tensor memory.
  std::optional<SharedMatrix> sharedA;
  SharedMatrix b;
  Cell d, a, metadata, aScales, bScales;
  unsigned numScales = 0;
  bool addsD = false, shiftsA = false;
  int addendExponent = 0;
  /// For each quarter of each block, the lanes that keep their values.
  std::array<uint32_t, size_t(2) * numQuarters> disabledLanes{};
  ColumnMask zeroColumns;

private:
  bool isPackedFloat4() const { return fields.kind.starts_with("mxf4"); }
  ChunkFormat getFormat(DataType type) const;
  /// The cells that a row of A takes in tensor memory.
  unsigned countCellsOfA() const;
  semantics::MatrixProduct describe(const Quarter &quarter) const;

  // These return false after a fault.
  bool readB(Warp &warp, LaneMask threads,
             std::vector<uint32_t> &elements) const;
  bool readA(const TensorMemoryView &memory, const Quarter &quarter,
             ProductData &data) const;
  bool readMetadata(const TensorMemoryView &memory, const Quarter &quarter,
                    ProductData &data) const;
  bool readScales(const TensorMemoryView &memory, const Quarter &quarter,
                  ProductData &data) const;
  /// Reads or writes the rows of D that are not disabled.
  bool moveSums(const TensorMemoryView &memory, const Quarter &quarter,
                Access kind, ProductData &data) const;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_PENDINGMMA_H
