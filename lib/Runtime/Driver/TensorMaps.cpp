//===- TensorMaps.cpp - Encoding tensor maps ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"
#include "ptx/Interpreter/TensorMap.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
/// The arguments that all kinds of map have.
struct Tensor {
  CUtensorMapDataType dataType;
  cuuint32_t rank;
  void *address;
  const cuuint64_t *sizes, *strides;
  const cuuint32_t *elementStrides;
  CUtensorMapInterleave interleave;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion l2Promotion;
  CUtensorMapFloatOOBfill oobFill;
};
} // namespace

static CUresult describe(const Tensor &tensor, TensorMap &map) {
  map.rank = tensor.rank;
  if (map.rank == 0 || map.rank > TensorMap::maxRank)
    return check(map.verify());
  PTX_REQUIRE(tensor.sizes && (tensor.strides || map.rank == 1) &&
              tensor.elementStrides);
  map.dataType = static_cast<TensorMap::DataType>(tensor.dataType);
  map.globalAddress = toAddress(tensor.address);
  std::copy_n(tensor.sizes, map.rank, map.globalDim.begin());
  std::copy_n(tensor.strides, map.rank - 1, map.globalStrides.begin());
  std::copy_n(tensor.elementStrides, map.rank, map.elementStrides.begin());
  map.interleave = static_cast<TensorMap::Interleave>(tensor.interleave);
  map.swizzle = static_cast<TensorMap::Swizzle>(tensor.swizzle);
  map.l2Promotion = static_cast<TensorMap::L2Promotion>(tensor.l2Promotion);
  map.oobFill = static_cast<TensorMap::OobFill>(tensor.oobFill);
  return CUDA_SUCCESS;
}

static CUresult encode(const TensorMap &map, CUtensorMap *result) {
  Call call;
  PTX_TRY(call.needDriver());
  PTX_REQUIRE(result);
  if (call.driver.getChip().number < 90)
    return refuseUnsupported("a tensor map on a chip before sm_90");
  llvm::Expected<TensorMap::Bytes> bytes = map.encode();
  PTX_TRY(check(bytes.takeError()));
  // The manual asks for an aligned map, but shipped programs do not all obey.
  std::memcpy(static_cast<void *>(result), bytes->data(), bytes->size());
  return CUDA_SUCCESS;
}

CUresult cuTensorMapEncodeTiled(
    CUtensorMap *result, CUtensorMapDataType dataType, cuuint32_t rank,
    void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
    const cuuint32_t *box, const cuuint32_t *elementStrides,
    CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
    CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill) {
  TensorMap map;
  PTX_TRY(describe({dataType, rank, address, sizes, strides, elementStrides,
                    interleave, swizzle, l2Promotion, oobFill},
                   map));
  PTX_REQUIRE(box);
  std::copy_n(box, rank, map.boxDim.begin());
  return encode(map, result);
}

CUresult cuTensorMapEncodeIm2col(
    CUtensorMap *result, CUtensorMapDataType dataType, cuuint32_t rank,
    void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
    const int *lowerCorner, const int *upperCorner, cuuint32_t channelsPerPixel,
    cuuint32_t pixelsPerColumn, const cuuint32_t *elementStrides,
    CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
    CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill) {
  TensorMap map;
  map.mode = TensorMap::Mode::Im2col;
  PTX_TRY(describe({dataType, rank, address, sizes, strides, elementStrides,
                    interleave, swizzle, l2Promotion, oobFill},
                   map));
  PTX_REQUIRE(lowerCorner && upperCorner);
  for (unsigned i = 0; i + 2 < rank; ++i) {
    map.lowerCorner[i] = lowerCorner[i];
    map.upperCorner[i] = upperCorner[i];
  }
  map.channelsPerPixel = channelsPerPixel;
  map.pixelsPerColumn = pixelsPerColumn;
  return encode(map, result);
}

CUresult cuTensorMapEncodeIm2colWide(
    CUtensorMap *result, CUtensorMapDataType dataType, cuuint32_t rank,
    void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
    int lowerCorner, int upperCorner, cuuint32_t channelsPerPixel,
    cuuint32_t pixelsPerColumn, const cuuint32_t *elementStrides,
    CUtensorMapInterleave interleave, CUtensorMapIm2ColWideMode mode,
    CUtensorMapSwizzle swizzle, CUtensorMapL2promotion l2Promotion,
    CUtensorMapFloatOOBfill oobFill) {
  PTX_REQUIRE(isAtMost(mode, CU_TENSOR_MAP_IM2COL_WIDE_MODE_W128));
  TensorMap map;
  map.mode = mode == CU_TENSOR_MAP_IM2COL_WIDE_MODE_W
                 ? TensorMap::Mode::Im2colWide
                 : TensorMap::Mode::Im2colWide128;
  PTX_TRY(describe({dataType, rank, address, sizes, strides, elementStrides,
                    interleave, swizzle, l2Promotion, oobFill},
                   map));
  map.lowerCorner[0] = lowerCorner;
  map.upperCorner[0] = upperCorner;
  map.channelsPerPixel = channelsPerPixel;
  map.pixelsPerColumn = pixelsPerColumn;
  return encode(map, result);
}

CUresult cuTensorMapReplaceAddress(CUtensorMap *encoded, void *address) {
  PTX_REQUIRE(encoded);
  llvm::Expected<TensorMap> map = TensorMap::decode(
      {reinterpret_cast<const uint8_t *>(encoded), sizeof *encoded});
  PTX_TRY(check(map.takeError()));
  map->globalAddress = toAddress(address);
  return encode(*map, encoded);
}
