//===- DecodeProduct.cpp - The modifiers of matrix products ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Product.h"

namespace mlir::ptx::interpreter::matrix {

using semantics::MatrixFamily;
using semantics::MatrixProduct;

static void takeScaling(ModifierReader &modifiers, MatrixProduct &core) {
  // Without `.block_scale`, the kind says nothing that the types do not.
  StringRef kind = ISA::getName(modifiers.takeSlot("kind"));
  if (!modifiers.take("block_scale"))
    return;
  core.isPackedFloat4 = kind != "kind::mxf8f6f4";
  core.scaleType = modifiers.takeType("stype");
  core.numScales = modifiers.takeOneOf(
      {{"scale_vec::1X", 1U}, {"scale_vec::2X", 2U}, {"scale_vec::4X", 4U}},
      core.isPackedFloat4 ? 2U : 1U);
}

/// A `wmma` of `.f16` leaves out the types of its factors.
static DataType takeFactorType(ModifierReader &modifiers, StringRef slotName) {
  DataType type = modifiers.takeType(slotName);
  return type == DataType::None ? DataType::F16 : type;
}

namespace {
/// Makes the fragments of a product that is not yet transposed.
struct FragmentMaker {
  /// The bits that a factor takes in a register.
  unsigned getWidth(DataType type) const {
    if (type == DataType::B1)
      return 32;
    bool isPadded = semantics::FloatFormat::of(type) && !core.isPackedFloat4;
    return std::max(ISA::getBitWidth(type), isPadded ? 8U : 4U);
  }
  /// A padded `.e2m1` lies in the middle of its byte.
  unsigned getPadding(DataType type) const {
    return type == DataType::E2m1 && !core.isPackedFloat4 ? 2 : 0;
  }

  Fragment make(Coordinate size, unsigned width, unsigned padding,
                function_ref<Coordinate(unsigned, unsigned)> locate) const {
    unsigned area = size.row * size.column;
    return Fragment(area * (hasQuadPairs ? 4 : 1), width, padding,
                    [&](unsigned lane, unsigned i) {
                      auto [row, column] = locate(lane, i);
                      return (hasQuadPairs ? getQuadPair(lane) * area : 0) +
                             (isTransposed ? column * size.row + row
                                           : row * size.column + column);
                    });
  }

  Fragment makeA(bool isRowMajor) const {
    unsigned width = getWidth(core.aType);
    Shape shape{core.m, core.n, core.getStoredDepth()};
    return make({shape.m, shape.k}, width, getPadding(core.aType),
                [&](unsigned lane, unsigned i) {
                  if (hasQuadPairs)
                    return locateInQuadPair(isRowMajor, lane, i);
                  return locateInA(shape, countPerRegister(width), lane, i);
                });
  }

  Fragment makeB(bool isRowMajor) const {
    unsigned width = getWidth(core.bType);
    return make({core.k, core.n}, width, getPadding(core.bType),
                [&](unsigned lane, unsigned i) {
                  if (hasQuadPairs)
                    return locateInQuadPair(!isRowMajor, lane, i).transposed();
                  return locateInB({core.m, core.n, core.k},
                                   countPerRegister(width), lane, i);
                });
  }

  Fragment makeAccumulator(DataType type) const {
    return make(
        {core.m, core.n}, ISA::getBitWidth(type), 0,
        [&](unsigned lane, unsigned i) {
          if (!hasQuadPairs)
            return locateInAccumulator({core.m, core.n, core.k}, lane, i);
          return type == DataType::F16 ? locateInQuadPair(true, lane, i)
                                       : locateSingleInQuadPair(lane, i);
        });
  }

  const MatrixProduct &core;
  bool isTransposed, hasQuadPairs;
};
} // namespace

Behavior decodeProduct(Opcode opcode, ModifierReader &modifiers) {
  Shape shape = takeShape(modifiers);
  MatrixProduct core{shape.m, shape.n, shape.k,
                     takeFactorType(modifiers, "atype"),
                     takeFactorType(modifiers, "btype")};
  DataType dType = modifiers.takeType("dtype");
  DataType cType = modifiers.takeType("ctype");
  core.dType = dType == cType ? dType : DataType::F32;
  core.saturates = modifiers.take("satfinite");
  core.usesXor = modifiers.take("xor");
  modifiers.skip({"and", "popc"});
  if (core.aType == DataType::B1)
    core.k /= 32;
  bool hasOrderedMetadata = modifiers.take("sp::ordered_metadata");
  core.isSparse = hasOrderedMetadata || modifiers.take("sp");
  takeScaling(modifiers, core);

  // The tensor core works on 16 columns at once, and most shapes have 8.
  FragmentMaker maker{core, !core.isSparse && core.m >= core.n,
                      core.aType == DataType::F16 && core.k == 4};
  Product product{
      core,
      maker.isTransposed,
      opcode == Opcode::WmmaMma ? MatrixFamily::Wmma : MatrixFamily::Mma,
      maker.hasQuadPairs,
      maker.makeAccumulator(dType),
      maker.makeA(ISA::getName(modifiers.takeSlot("alayout")) == "row"),
      maker.makeB(ISA::getName(modifiers.takeSlot("blayout")) == "row"),
      maker.makeAccumulator(cType),
      dType,
      cType,
      semantics::takeRounding(modifiers),
      core.saturates && dType != DataType::S32,
      hasOrderedMetadata};
  if (product.isTransposed) {
    std::swap(product.core.m, product.core.n);
    std::swap(product.core.aType, product.core.bType);
  }
  return makeAligned(modifiers,
                     [product = std::move(product)](
                         Warp &warp, const Instruction &instruction, LaneMask) {
                       product.run(warp, instruction);
                     });
}

} // namespace mlir::ptx::interpreter::matrix
