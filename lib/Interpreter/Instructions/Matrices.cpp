//===- Matrices.cpp - Matrices that a warp holds --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"

namespace mlir::ptx::interpreter {

using semantics::FloatFormat;
using semantics::IntegerFormat;

//===----------------------------------------------------------------------===//
// ldmatrix, stmatrix, movmatrix
//===----------------------------------------------------------------------===//

/// The row and column, in an 8x8 matrix, of one half of a lane's register.
static std::pair<unsigned, unsigned> locateHalf(unsigned lane, unsigned half,
                                                bool transposes) {
  unsigned row = lane / 4, column = lane % 4 * 2 + half;
  return transposes ? std::pair(column, row) : std::pair(row, column);
}

/// The 16 bytes of each row of eight-row matrices. Each lane addresses one.
static std::array<uint8_t *, ISA::warpSize> accessRows(Warp &warp,
                                                       const Operand &address,
                                                       size_t numMatrices,
                                                       Access access) {
  std::array<uint8_t *, ISA::warpSize> rows{};
  accessMemory(warp, {access, address.space, 16, 16},
               warp.getAddresses(address), lowBits(allLanes, 8 * numMatrices),
               rows);
  return rows;
}

/// `.m8n16`: a row is 16 narrow elements and padding, and each becomes a byte.
static Behavior decodeWideningLoad(ModifierReader &modifiers) {
  modifiers.take("b8x16");
  unsigned width =
      modifiers.takeOneOf({{"b6x16_p32", 6U}, {"b4x16_p64", 4U}}, 4U);
  return makeAligned(
      modifiers, [=](Warp &warp, const Instruction &load, LaneMask) {
        ArrayRef<Register> matrices = load.operands[0].registers;
        auto rows =
            accessRows(warp, load.operands[1], matrices.size(), Access::Read);
        if (warp.hasFaulted())
          return;
        size_t bytesPerLane = width / 2;
        for (auto [matrix, fragment] : llvm::enumerate(matrices)) {
          for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
            const uint8_t *row = rows[8 * matrix + lane / 4];
            Word packed = 0, loaded = 0;
            for (size_t i = 0; i < bytesPerLane; ++i)
              packed |= Word(row[lane % 4 * bytesPerLane + i]) << (8 * i);
            for (unsigned i = 0; i < 4; ++i)
              loaded |= lowBits(packed >> (i * width), width) << (8 * i);
            warp.registers.set(fragment, lane, loaded);
          }
        }
      });
}

static Behavior decodeTransfer(bool loads, ModifierReader &modifiers) {
  takeAccess(modifiers);
  modifiers.takeSlot("num");
  if (modifiers.take("m8n16"))
    return decodeWideningLoad(modifiers);
  // Only the manual's figures give the layouts of the other shapes.
  modifiers.skip({"m8n8", "b16"});
  bool transposes = modifiers.take("trans");
  return makeAligned(modifiers, [=](Warp &warp, const Instruction &transfer,
                                    LaneMask) {
    ArrayRef<Register> matrices = transfer.operands[loads ? 0 : 1].registers;
    auto rows =
        accessRows(warp, transfer.operands[loads ? 1 : 0], matrices.size(),
                   loads ? Access::Read : Access::Write);
    if (warp.hasFaulted())
      return;
    for (auto [matrix, fragment] : llvm::enumerate(matrices)) {
      for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
        Word word = warp.registers.get(fragment, lane);
        Word loaded = 0;
        for (unsigned half : {0, 1}) {
          auto [row, column] = locateHalf(lane, half, transposes);
          uint8_t *bytes = rows[8 * matrix + row] + size_t(2) * column;
          if (loads)
            loaded |= readBytes(bytes, 2) << (16 * half);
          else
            writeBytes(bytes, 2, word >> (16 * half));
        }
        if (loads)
          warp.registers.set(fragment, lane, loaded);
      }
    }
  });
}

static void transpose(Warp &warp, const Instruction &move, LaneMask) {
  Words result{};
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
    for (unsigned half : {0, 1}) {
      auto [row, column] = locateHalf(lane, half, true);
      Word word = warp.get(move.operands[1], row * 4 + column / 2);
      result[lane] |= lowBits(word >> (column % 2 * 16), 16) << (16 * half);
    }
  }
  warp.registers.write(move.operands[0].registers.front(), result);
}

//===----------------------------------------------------------------------===//
// mma
//===----------------------------------------------------------------------===//

namespace {
enum class Role : uint8_t { A, B, Accumulator };

struct Shape {
  unsigned m, n, k;
  /// How many separate products the warp computes.
  unsigned batches;
};

/// How one matrix of a product is spread over the registers of a warp. Every
/// element, integers too, is exact as a double.
class Fragment {
public:
  Fragment(ModifierReader &modifiers, StringRef typeSlot, Role role,
           const Shape &shape, bool isTransposed = false);

  /// The elements by batch and row; those of B by batch and column.
  std::vector<double> read(Warp &warp, const Operand &operand) const {
    std::vector<double> matrix(positions.size());
    visit(operand, [&](Register row, unsigned lane, unsigned shift, size_t at) {
      Word word = warp.registers.get(row, lane) >> shift;
      matrix[at] =
          real ? real->decode(word) : double(int64_t(integer.extend(word)));
    });
    return matrix;
  }

  void write(Warp &warp, const Operand &operand, ArrayRef<double> matrix,
             bool saturates) const {
    visit(operand, [&](Register row, unsigned lane, unsigned shift, size_t at) {
      Word word = 0;
      if (real)
        word = real->encode(matrix[at]);
      else
        word = saturates ? integer.clamp(int64_t(matrix[at]))
                         : Word(int64_t(matrix[at]));
      warp.registers.set(row, lane,
                         lowBits(warp.registers.get(row, lane), shift) |
                             word << shift);
    });
  }

private:
  template <typename Visitor>
  void visit(const Operand &operand, Visitor visitor) const {
    const uint16_t *position = positions.data();
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      for (Register row : operand.registers)
        for (unsigned i = 0; i < perRegister; ++i)
          visitor(row, lane, i * width, *position++);
  }

  std::optional<FloatFormat> real;
  IntegerFormat integer{};
  unsigned width, perRegister;
  /// For each lane and each of its elements, the index into the matrix.
  std::vector<uint16_t> positions;
};
} // namespace

/// The row and column of a lane's `i`th element, with B transposed.
static std::pair<unsigned, unsigned> locate(Role role, const Shape &shape,
                                            unsigned perRegister, unsigned lane,
                                            unsigned i) {
  unsigned group = lane / 4, member = lane % 4;
  if (role == Role::Accumulator)
    return {group + i / 2 * 8, member * 2 + i % 2};
  unsigned tiles = role == Role::A ? shape.m / 8 : 1, reg = i / perRegister;
  return {group + reg % tiles * 8,
          (reg / tiles * 4 + member) * perRegister + i % perRegister};
}

/// The same for the shape in which each pair of quads has its own product.
static std::pair<unsigned, unsigned> locateInQuadPair(Role role, unsigned width,
                                                      bool isTransposed,
                                                      unsigned lane,
                                                      unsigned i) {
  unsigned upper = lane / 16 * 4;
  if (role == Role::Accumulator && width == 32)
    return {upper + (lane & 1) + (i & 2), (i & 4) + (lane & 2) + (i & 1)};
  if (isTransposed)
    return {upper + i, lane % 4};
  return {upper + lane % 4, i};
}

Fragment::Fragment(ModifierReader &modifiers, StringRef typeSlot, Role role,
                   const Shape &shape, bool isTransposed) {
  DataType type = modifiers.takeType(typeSlot);
  real = FloatFormat::of(type);
  if (std::optional<IntegerFormat> format = IntegerFormat::of(type))
    integer = *format;
  else if (!real)
    modifiers.refuse(type);
  width = ISA::getBitWidth(type);
  if (real && modifiers.take("kind::f8f6f4") && width < 8) {
    // Each element has a byte: six bits lie at its low end, four in its middle.
    real->padding = width == 4 ? 2 : 0;
    width = 8;
  }
  perRegister = std::max(32 / width, 1U);

  unsigned rows = role == Role::B ? shape.n : shape.m;
  unsigned columns = role == Role::Accumulator ? shape.n : shape.k;
  unsigned perLane = shape.batches * rows * columns / ISA::warpSize;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
    for (unsigned i = 0; i < perLane; ++i) {
      auto [row, column] =
          shape.batches == 1
              ? locate(role, shape, perRegister, lane, i)
              : locateInQuadPair(role, width, isTransposed, lane, i);
      unsigned batch = lane / 4 % shape.batches;
      positions.push_back((batch * rows + row) * columns + column);
    }
  }
}

static Behavior decodeProduct(ModifierReader &modifiers) {
  ISA::Modifier name = modifiers.takeSlot("shape");
  auto getSize = [&](unsigned i) {
    return ISA::getNumber(name, i).value_or(0);
  };
  DataType factor = ISA::getDataType(modifiers.getVariant().get("atype"));
  Shape shape{getSize(0), getSize(1), getSize(2),
              factor == DataType::F16 && getSize(2) == 4 ? 4U : 1U};
  Fragment d(modifiers, "dtype", Role::Accumulator, shape);
  Fragment a(modifiers, "atype", Role::A, shape,
             ISA::getName(modifiers.takeSlot("alayout")) == "col");
  Fragment b(modifiers, "btype", Role::B, shape,
             ISA::getName(modifiers.takeSlot("blayout")) == "row");
  Fragment c(modifiers, "ctype", Role::Accumulator, shape);
  bool saturates = modifiers.take("satfinite");
  semantics::RoundingMode rounding = semantics::takeRounding(modifiers);

  return makeAligned(
      modifiers, [=](Warp &warp, const Instruction &mma, LaneMask) {
        std::vector<double> left = a.read(warp, mma.operands[1]);
        std::vector<double> right = b.read(warp, mma.operands[2]);
        std::vector<double> sums = c.read(warp, mma.operands[3]);
        for (auto [at, sum] : llvm::enumerate(sums)) {
          size_t row = at / shape.n,
                 column = row / shape.m * shape.n + at % shape.n;
          const double *x = &left[row * shape.k], *y = &right[column * shape.k];
          for (unsigned i = 0; i < shape.k; ++i)
            sum = factor == DataType::F64
                      ? semantics::fusedMultiplyAdd(x[i], y[i], sum, rounding)
                      : sum + x[i] * y[i];
        }
        d.write(warp, mma.operands[0], sums, saturates);
      });
}

Behavior decodeMatrix(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Ldmatrix:
  case Opcode::Stmatrix:
    return decodeTransfer(opcode == Opcode::Ldmatrix, modifiers);
  case Opcode::Movmatrix:
    modifiers.skip({"m8n8", "trans", "b16"});
    return makeAligned(modifiers, transpose);
  case Opcode::Mma:
    return decodeProduct(modifiers);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
