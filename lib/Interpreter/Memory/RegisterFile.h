//===- RegisterFile.h - The registers of a warp ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_MEMORY_REGISTERFILE_H
#define PTX_LIB_INTERPRETER_MEMORY_REGISTERFILE_H

#include "ptx/Semantics/RowKernels.h"

#include <cstring>
#include <vector>

namespace mlir::ptx::interpreter {

using semantics::forEachLane;
using semantics::LaneMask;
using semantics::lowBits;
using semantics::RowKind;
using semantics::Word;

constexpr LaneMask allLanes = ~LaneMask(0);
constexpr LaneMask getLaneBit(unsigned lane) { return LaneMask(1) << lane; }
inline unsigned getFirstLane(LaneMask lanes) {
  return llvm::countr_zero(lanes);
}

/// A value for each lane of a warp.
using Words = semantics::Row;
using NarrowWords = std::array<uint32_t, ISA::warpSize>;

/// A register, literal or special register. An element of a vector, and each
/// half of a `.b128`, is one of its own.
struct Register {
  /// A wide register takes two rows, and any other one.
  static constexpr unsigned rowBytes = sizeof(NarrowWords);
  /// The rows that every program has. Writes to `_` go to the sink.
  static constexpr uint32_t zeroRow = 0, sinkRow = 2, carryRow = 4,
                            numFixedRows = 5;

  static constexpr Register getZero(RowKind kind = RowKind::Wide) {
    return {zeroRow, kind};
  }
  static constexpr Register getSink(RowKind kind = RowKind::Wide) {
    return {sinkRow, kind};
  }
  bool isZero() const { return row == zeroRow; }
  bool isSink() const { return row == sinkRow; }
  uint32_t getOffset() const { return row * rowBytes; }

  uint32_t row;
  RowKind kind;
};

/// Reads extend a value with zeros, and writes drop what does not fit. The bits
/// of a narrow register above its type's width mean nothing.
class RegisterFile {
public:
  void resize(size_t numRows) { rows.resize(numRows); }
  uint8_t *data() { return reinterpret_cast<uint8_t *>(rows.data()); }
  const uint8_t *data() const {
    return reinterpret_cast<const uint8_t *>(rows.data());
  }
  size_t getNumBytes() const { return rows.size() * Register::rowBytes; }

  Word get(Register reg, unsigned lane) const {
    if (reg.kind == RowKind::Narrow)
      return load<uint32_t>(reg, lane);
    if (reg.kind == RowKind::Wide)
      return load<Word>(reg, lane);
    return load<LaneMask>(reg) >> lane & 1;
  }
  void set(Register reg, unsigned lane, Word value) {
    if (reg.kind == RowKind::Narrow)
      store(reg, lane, uint32_t(value));
    else if (reg.kind == RowKind::Wide)
      store(reg, lane, value);
    else
      writeMask(reg, value & 1 ? allLanes : 0, getLaneBit(lane));
  }

  // These move all lanes at once, which is much faster than a loop of the
  // above.
  Words read(Register reg) const;
  NarrowWords readNarrow(Register reg) const;
  /// The lanes whose lowest bit is set.
  LaneMask readMask(Register reg) const;
  void write(Register reg, const Words &values, LaneMask lanes = allLanes);
  void writeNarrow(Register reg, const NarrowWords &values,
                   LaneMask lanes = allLanes);
  void writeMask(Register reg, LaneMask values, LaneMask lanes = allLanes);
  void fill(Register reg, Word value, LaneMask lanes = allLanes);

private:
  template <typename T>
  T load(Register reg, size_t index = 0) const {
    T value;
    std::memcpy(&value, data() + reg.getOffset() + index * sizeof(T),
                sizeof(T));
    return value;
  }
  template <typename T>
  void store(Register reg, size_t index, const T &value) {
    std::memcpy(data() + reg.getOffset() + index * sizeof(T), &value,
                sizeof(T));
  }

  struct alignas(64) Storage {
    uint8_t bytes[Register::rowBytes];
  };
  std::vector<Storage> rows;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_MEMORY_REGISTERFILE_H
