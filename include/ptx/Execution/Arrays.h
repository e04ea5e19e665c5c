//===- Arrays.h - Arrays as arguments of kernels --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_EXECUTION_ARRAYS_H
#define PTX_EXECUTION_ARRAYS_H

#include "ptx/Interpreter/Device.h"

#include <limits>

namespace mlir::ptx::execution {

/// The type of an array's elements, as NumPy tells them apart.
struct ElementType {
  /// From MLIR's name, such as "f32", "i8" or "bf16".
  static std::optional<ElementType> lookup(StringRef name);
  /// As in "float32".
  std::string str() const;

  /// 'b', 'i', 'u', 'f' or 'c'; 'V' for bytes that NumPy has no type for.
  char kind = 'V';
  unsigned bytes = 1;
};

/// What the caller knows of an array.
struct ArrayType {
  /// An array without gaps, whose last index varies fastest.
  static ArrayType getDense(ElementType element, ArrayRef<int64_t> shape);

  bool isDense() const;
  /// The bytes of its elements, saturated.
  uint64_t getBytes() const;

  ElementType element;
  /// Strides are in bytes.
  SmallVector<int64_t> shape, strides;
};

/// An argument as the user gives it.
struct HostArgument {
  /// For an array, its buffer or address.
  interpreter::Argument value;
  /// Absent for scalars, and for memory of which nothing is known.
  std::optional<ArrayType> array = std::nullopt;
  /// The buffer is a tensor map, which a kernel takes by value or by address.
  bool isTensorMap = false;
};

/// A parameter of a kernel before lowering.
struct SourceParameter {
  /// A size, stride or offset that the type leaves open.
  static constexpr int64_t dynamic = std::numeric_limits<int64_t>::min();

  struct MemRef {
    /// In elements. An element that is a vector is a last dimension.
    SmallVector<int64_t> shape, strides;
    int64_t offset = 0;
    bool hasIdentityLayout = true;
    bool holdsVectors = false;
  };

  /// The dense array of this memref type that has so many bytes, if there is
  /// just one.
  std::optional<ArrayType> inferArray(uint64_t bytes) const;

  /// In MLIR's syntax.
  std::string type;
  /// The type of a scalar, or of a memref's elements.
  std::optional<ElementType> element;
  /// Present for each memref that an array can fill.
  std::optional<MemRef> memref;
};

/// A kernel's parameters before lowering. Absent if it was given as PTX.
using SourceSignature = std::optional<SmallVector<SourceParameter, 0>>;

/// As in "scale(f32, memref<?xf32>)"; or the demangled name with the parameters
/// of PTX.
std::string formatSignature(const interpreter::KernelInfo &kernel,
                            const SourceSignature &source);

/// Gives one argument for each parameter of the kernel in PTX. An array fills a
/// memref, whether that became a descriptor or a bare pointer, if it fits the
/// type; elsewhere it is a pointer, and must be dense. The fields of
/// descriptors may be given one by one instead.
llvm::Expected<SmallVector<interpreter::Argument>>
expandArguments(const interpreter::KernelInfo &kernel,
                const SourceSignature &source,
                ArrayRef<HostArgument> arguments);

} // namespace mlir::ptx::execution

#endif // PTX_EXECUTION_ARRAYS_H
