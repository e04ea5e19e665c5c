//===- TensorMaps.cpp - Tensor maps of arrays -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Execution/TensorMaps.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::ptx::execution {

using namespace interpreter;
using llvm::Error;

// Each list is in the order of its enumeration.
constexpr StringLiteral typeNames[] = {
    "u8",       "u16",       "u32",        "s32",       "u64",     "s64",
    "f16",      "f32",       "f64",        "bf16",      "f32_ftz", "tf32",
    "tf32_ftz", "u4_align8", "u4_align16", "u6_align16"};
constexpr StringLiteral modeNames[] = {"tiled", "im2col", "im2col_w",
                                       "im2col_w128"};
constexpr StringLiteral swizzleNames[] = {
    "0",          "32", "64", "128", "128_atom32", "128_atom32_flip8",
    "128_atom64", "96"};
constexpr StringLiteral interleaveNames[] = {"0", "16", "32"};
constexpr StringLiteral fillNames[] = {"zero", "nan"};

static Error refuse(const Twine &message) {
  return makeError(Fault::Kind::InvalidValue, message);
}

template <typename Enum>
static Error readChoice(const TensorMapField &field,
                        ArrayRef<StringLiteral> names, Enum &value) {
  const auto *found = llvm::find(names, field.second);
  if (found == names.end())
    return refuse("'" + field.first + "' is one of " + llvm::join(names, ", ") +
                  "; found '" + field.second + "'");
  value = static_cast<Enum>(found - names.begin());
  return Error::success();
}

/// Fills `numbers` from its end, since a map starts with the innermost size.
template <typename T>
static Error readNumbers(const TensorMapField &field, T *numbers,
                         size_t count) {
  SmallVector<StringRef> parts;
  StringRef(field.second).split(parts, 'x');
  bool isValid = parts.size() == count;
  for (size_t i = 0; isValid && i < count; ++i)
    isValid = !parts[i].getAsInteger(10, numbers[count - 1 - i]);
  return isValid ? Error::success()
                 : refuse("'" + field.first + "' needs " + Twine(count) +
                          (count == 1 ? " number" : " numbers") + "; found '" +
                          field.second + "'");
}

static Error readField(const TensorMapField &field, TensorMap &map) {
  StringRef name = field.first;
  if (name == "type")
    return readChoice(field, typeNames, map.dataType);
  if (name == "mode")
    return readChoice(field, modeNames, map.mode);
  if (name == "swizzle")
    return readChoice(field, swizzleNames, map.swizzle);
  if (name == "interleave")
    return readChoice(field, interleaveNames, map.interleave);
  if (name == "fill")
    return readChoice(field, fillNames, map.oobFill);
  if (name == "box")
    return readNumbers(field, map.boxDim.data(), map.rank);
  if (name == "steps")
    return readNumbers(field, map.elementStrides.data(), map.rank);
  if (name == "channels" || name == "pixels")
    return readNumbers(
        field, name == "pixels" ? &map.pixelsPerColumn : &map.channelsPerPixel,
        1);
  if (name == "lower" || name == "upper")
    return readNumbers(
        field, (name == "lower" ? map.lowerCorner : map.upperCorner).data(),
        std::min<size_t>(map.getNumCorners(), map.lowerCorner.size()));
  return refuse("a tensor map has no field '" + name +
                "'; it has box, swizzle, type, steps, fill, interleave, mode, "
                "lower, upper, channels and pixels");
}

/// Elements that a map has no type for move as integers.
static TensorMap::DataType chooseType(ElementType element) {
  using Type = TensorMap::DataType;
  bool isFloat = element.kind == 'f', isSigned = element.kind == 'i';
  switch (element.bytes) {
  case 2:
    return isFloat ? Type::F16 : element.kind == 'V' ? Type::BF16 : Type::U16;
  case 4:
    return isFloat ? Type::F32 : isSigned ? Type::S32 : Type::U32;
  case 8:
    return isFloat ? Type::F64 : isSigned ? Type::S64 : Type::U64;
  default:
    return Type::U8;
  }
}

static Error takeShape(const ArrayType &array, TensorMap &map) {
  if (array.shape.back() > 1 && array.strides.back() != array.element.bytes)
    return refuse("a tensor map needs an array whose rows have no gaps");
  uint64_t rowBits = array.shape.back() * array.element.bytes * 8;
  if (rowBits % map.getElementBits() != 0)
    return refuse(
        "a row of the array is no whole number of the map's elements");
  map.globalDim[0] = rowBits / map.getElementBits();
  for (unsigned dimension = 1; dimension < map.rank; ++dimension) {
    size_t axis = map.rank - 1 - dimension;
    map.globalDim[dimension] = array.shape[axis];
    map.globalStrides[dimension - 1] = array.strides[axis];
  }
  return Error::success();
}

llvm::Expected<TensorMap> makeTensorMap(DeviceAddress address,
                                        const ArrayType &array,
                                        ArrayRef<TensorMapField> fields) {
  if (array.shape.empty() || array.shape.size() > TensorMap::maxRank)
    return refuse("a tensor map needs an array of 1 to 5 dimensions; found " +
                  Twine(array.shape.size()));
  TensorMap map;
  map.globalAddress = address;
  map.rank = array.shape.size();
  map.dataType = chooseType(array.element);
  // The mode says how many numbers a corner has, so it is read first.
  for (bool isMode : {true, false})
    for (const TensorMapField &field : fields)
      if ((field.first == "mode") == isMode)
        if (Error error = readField(field, map))
          return error;
  if (Error error = takeShape(array, map))
    return error;
  if (Error error = map.verify())
    return error;
  return map;
}

} // namespace mlir::ptx::execution
