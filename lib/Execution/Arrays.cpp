//===- Arrays.cpp - Arrays as arguments of kernels ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Execution/Arrays.h"

#include "ptx/Support/Demangle.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::ptx::execution {

using namespace interpreter;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

std::optional<ElementType> ElementType::lookup(StringRef name) {
  if (name == "i1")
    return ElementType{'b', 1};
  if (name == "index")
    return ElementType{'i', 8};
  if (name == "bf16")
    return ElementType{'V', 2};
  if (name.starts_with("f8E"))
    return ElementType{'V', 1};
  if (name == "complex<f32>" || name == "complex<f64>")
    return ElementType{'c', name.contains("32") ? 8U : 16U};
  size_t digits = name.find_first_of("0123456789");
  char kind = llvm::StringSwitch<char>(name.take_front(digits))
                  .Case("f", 'f')
                  .Case("i", 'i')
                  .Case("si", 'i')
                  .Case("s", 'i')
                  .Case("ui", 'u')
                  .Case("u", 'u')
                  .Default(0);
  unsigned bits = 0;
  if (kind == 0 || name.substr(digits).getAsInteger(10, bits) ||
      !llvm::isPowerOf2_32(bits) || bits < (kind == 'f' ? 16 : 8) || bits > 64)
    return std::nullopt;
  return ElementType{kind, bits / 8};
}

std::string ElementType::str() const {
  if (kind == 'b')
    return "bool";
  const char *name = kind == 'i'   ? "int"
                     : kind == 'u' ? "uint"
                     : kind == 'f' ? "float"
                     : kind == 'c' ? "complex"
                                   : "void";
  return name + std::to_string(uint64_t(bytes) * 8);
}

ArrayType ArrayType::getDense(ElementType element, ArrayRef<int64_t> shape) {
  ArrayType array{element, SmallVector<int64_t>(shape),
                  SmallVector<int64_t>(shape.size())};
  uint64_t stride = element.bytes;
  for (size_t axis = shape.size(); axis-- > 0;) {
    array.strides[axis] = static_cast<int64_t>(stride);
    stride = llvm::SaturatingMultiply<uint64_t>(stride, shape[axis]);
  }
  return array;
}

uint64_t ArrayType::getBytes() const {
  uint64_t bytes = element.bytes;
  for (int64_t extent : shape)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, extent);
  return bytes;
}

/// A stride says nothing if no index along its axis is above 0.
static bool usesStride(const ArrayType &array, size_t axis) {
  return array.shape[axis] > 1 && array.getBytes() != 0;
}

bool ArrayType::isDense() const {
  ArrayType dense = getDense(element, shape);
  return llvm::all_of(llvm::seq(shape.size()), [&](size_t axis) {
    return !usesStride(*this, axis) || strides[axis] == dense.strides[axis];
  });
}

std::optional<ArrayType> SourceParameter::inferArray(uint64_t bytes) const {
  if (!memref || llvm::count(memref->shape, dynamic) > 1)
    return std::nullopt;
  SmallVector<int64_t> shape = memref->shape;
  if (int64_t *open = llvm::find(shape, dynamic); open != shape.end()) {
    *open = 1;
    uint64_t step = ArrayType::getDense(*element, shape).getBytes();
    *open = step == 0 ? 0 : static_cast<int64_t>(bytes / step);
  }
  ArrayType array = ArrayType::getDense(*element, shape);
  if (array.getBytes() != bytes)
    return std::nullopt;
  return array;
}

std::string formatSignature(const KernelInfo &kernel,
                            const SourceSignature &source) {
  if (source)
    return kernel.name + "(" +
           llvm::join(
               llvm::map_range(*source, std::mem_fn(&SourceParameter::type)),
               ", ") +
           ")";
  std::string demangled = demangle(kernel.name);
  return demangled == kernel.name ? kernel.getSignature()
                                  : demangled + " = " + kernel.getSignature();
}

//===----------------------------------------------------------------------===//
// Memrefs
//===----------------------------------------------------------------------===//

static std::string formatTuple(ArrayRef<int64_t> numbers) {
  return "(" + llvm::join(llvm::map_range(numbers, llvm::itostr), ", ") + ")";
}

static llvm::Error misfit(const Twine &reason) {
  return makeError(Fault::Kind::InvalidLaunch, reason);
}

/// Integers have no sign in MLIR, and may hold the bits of a float that NumPy
/// has no type for. Some packages call such a float of 8 bits an 'f'.
static bool canHold(ElementType given, ElementType wanted) {
  StringRef kinds = wanted.kind == 'f'   ? "f"
                    : wanted.kind == 'c' ? "c"
                    : wanted.kind != 'V' ? "biu"
                    : wanted.bytes == 1  ? "Viuf"
                                         : "Viu";
  return given.bytes == wanted.bytes && kinds.contains(given.kind);
}

/// The array's strides in elements, if the memref allows them.
static llvm::Expected<SmallVector<int64_t>>
matchStrides(const SourceParameter::MemRef &memref, const ArrayType &array) {
  ArrayType dense = ArrayType::getDense(array.element, array.shape);
  int64_t size = array.element.bytes;
  SmallVector<int64_t> strides;
  for (auto [axis, stated] : llvm::enumerate(memref.strides)) {
    bool isOpen = stated == SourceParameter::dynamic;
    int64_t wanted = isOpen ? dense.strides[axis] / size : stated;
    int64_t given =
        usesStride(array, axis) ? array.strides[axis] : wanted * size;
    if (given < 0 || given % size != 0 ||
        (given / size != wanted && (!isOpen || memref.hasIdentityLayout)))
      return misfit("its strides are " + formatTuple(array.strides) +
                    " bytes; numpy.ascontiguousarray makes an array dense");
    strides.push_back(given / size);
  }
  return strides;
}

/// The offset, sizes and strides of the descriptor, if the array fits.
static llvm::Expected<SmallVector<int64_t>>
describeMemRef(const SourceParameter &parameter, const ArrayType &array) {
  const SourceParameter::MemRef &memref = *parameter.memref;
  if (!canHold(array.element, *parameter.element))
    return misfit("its elements are " + array.element.str());
  if (!llvm::equal(memref.shape, array.shape, [](int64_t wanted, int64_t size) {
        return wanted == SourceParameter::dynamic || wanted == size;
      }))
    return misfit("its shape is " + formatTuple(array.shape));
  if (memref.offset != 0 && memref.offset != SourceParameter::dynamic)
    return misfit("an array has no offset; pass the descriptor's fields");
  llvm::Expected<SmallVector<int64_t>> strides = matchStrides(memref, array);
  if (!strides)
    return strides.takeError();

  size_t rank = array.shape.size() - memref.holdsVectors;
  int64_t lanes = memref.holdsVectors ? array.shape.back() : 1;
  SmallVector<int64_t> fields = {0};
  llvm::append_range(fields, ArrayRef(array.shape).take_front(rank));
  for (int64_t stride : ArrayRef(*strides).take_front(rank))
    fields.push_back(stride / lanes);
  return fields;
}

static llvm::Error fillMemRef(const KernelInfo &kernel,
                              const SourceParameter &parameter,
                              const HostArgument &argument, bool isBare,
                              SmallVectorImpl<Argument> &expanded) {
  std::optional<ArrayType> array = argument.array;
  if (!array && argument.value.kind != Argument::Kind::Buffer)
    return misfit("it is no array");
  size_t bytes = argument.value.buffer.size();
  if (!array && !(array = parameter.inferArray(bytes)))
    return misfit("its " + Twine(bytes) +
                  " bytes do not give one array of this type");
  llvm::Expected<SmallVector<int64_t>> fields =
      describeMemRef(parameter, *array);
  if (!fields)
    return fields.takeError();
  expanded.push_back(argument.value);
  if (isBare)
    return llvm::Error::success();
  // The descriptor has the allocated pointer, and then the aligned one.
  expanded.push_back(argument.value);
  for (int64_t field : *fields) {
    if (expanded.size() >= kernel.parameters.size())
      return misfit("the kernel has no descriptor for it");
    unsigned size = kernel.parameters[expanded.size()].size;
    if (!llvm::isIntN(8 * size, field))
      return misfit("it is too large for an index of " + Twine(8 * size) +
                    " bits");
    expanded.push_back(
        Argument::getScalar(Argument::Kind::Integer, field, size));
  }
  return llvm::Error::success();
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

/// LLVM declares floats and integers alike, so only the source tells them
/// apart.
static llvm::Error checkScalar(const SourceParameter &parameter,
                               const Argument &value) {
  if (!parameter.element || parameter.element->kind == 'V' ||
      value.kind == Argument::Kind::Bytes)
    return llvm::Error::success();
  bool isFloat = value.kind == Argument::Kind::Float;
  if (isFloat == (parameter.element->kind == 'f'))
    return llvm::Error::success();
  return misfit(isFloat ? "it is a floating-point number"
                        : "it is no floating-point number");
}

static llvm::Error expandArgument(const KernelInfo &kernel,
                                  const SourceParameter *parameter,
                                  const HostArgument &argument, bool isBare,
                                  SmallVectorImpl<Argument> &expanded) {
  if (parameter && parameter->memref)
    return fillMemRef(kernel, *parameter, argument, isBare, expanded);
  if (parameter && StringRef(parameter->type).starts_with("memref<"))
    return misfit("no array can fill this type; pass the descriptor's fields");
  if (argument.array && !argument.array->isDense())
    return misfit("an array that is passed as a pointer must be C-contiguous, "
                  "as numpy.ascontiguousarray makes it");
  ArrayRef<uint8_t> bytes = argument.value.buffer;
  bool isByValue = argument.isTensorMap &&
                   expanded.size() < kernel.parameters.size() &&
                   kernel.parameters[expanded.size()].size == bytes.size();
  expanded.push_back(isByValue ? Argument::getBytes(bytes) : argument.value);
  return parameter ? checkScalar(*parameter, argument.value)
                   : llvm::Error::success();
}

llvm::Expected<SmallVector<Argument>>
expandArguments(const KernelInfo &kernel, const SourceSignature &source,
                ArrayRef<HostArgument> arguments) {
  auto refuse = [&](const Twine &message) {
    return misfit(message + "; the kernel is " +
                  formatSignature(kernel, source));
  };
  bool followsSource = source && arguments.size() == source->size();
  if (source && !followsSource && arguments.size() != kernel.parameters.size())
    return refuse("expected " + Twine(source->size()) + " arguments, found " +
                  Twine(arguments.size()));
  bool isBare = followsSource && source->size() == kernel.parameters.size();
  SmallVector<Argument> expanded;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    const SourceParameter *parameter =
        followsSource ? &(*source)[index] : nullptr;
    if (llvm::Error error =
            expandArgument(kernel, parameter, argument, isBare, expanded))
      return refuse("argument " + Twine(index + 1) + " does not fit" +
                    (parameter ? " '" + parameter->type + "'" : "") + ": " +
                    takeFault(std::move(error)).message);
  }
  return expanded;
}

} // namespace mlir::ptx::execution
