//===- NumPy.cpp - NumPy's file format ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NumPy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Regex.h"

namespace mlir::ptx {

using execution::ArrayType;
using execution::ElementType;
using llvm::createStringError;
using llvm::Expected;
namespace endian = llvm::support::endian;

constexpr StringLiteral magic = "\x93NUMPY";
/// The version follows the magic, and then the length of the dictionary.
constexpr size_t lengthAt = magic.size() + 2;

bool hasNumPyEnding(StringRef path) {
  return path.ends_with_insensitive(".npy");
}

/// Whether it is a zip file whose first member is an array.
static bool isArchive(StringRef file) {
  constexpr size_t nameLengthAt = 26, nameAt = 30;
  return file.starts_with("PK\3\4") && file.size() > nameAt &&
         hasNumPyEnding(
             file.substr(nameAt, endian::read16le(file.data() + nameLengthAt)));
}

bool isFromNumPy(StringRef file) {
  return file.starts_with(magic) || isArchive(file);
}

/// The groups of the value that the dictionary has for a key; or nothing.
static SmallVector<StringRef> find(StringRef dictionary, StringRef key,
                                   StringRef value) {
  SmallVector<StringRef> groups;
  llvm::Regex(("['\"]" + key + "['\"] *: *" + value).str())
      .match(dictionary, &groups);
  return groups;
}

static Expected<ElementType> readElementType(StringRef dictionary) {
  SmallVector<StringRef> type =
      find(dictionary, "descr", "['\"]([<>|=]?)([biufcV])([0-9]+)['\"]");
  ElementType element;
  if (type.empty() || type[3].getAsInteger(10, element.bytes) ||
      element.bytes == 0)
    return createStringError("the array must hold little-endian numbers; save "
                             "a structure as a.view('u1')");
  element.kind = type[2].front();
  if (type[1] == ">" && element.bytes > 1)
    return createStringError("the array must hold little-endian numbers; save "
                             "it as a.astype('<" +
                             type[2] + type[3] + "')");
  return element;
}

static Expected<ArrayType> readDictionary(StringRef dictionary) {
  Expected<ElementType> element = readElementType(dictionary);
  if (!element)
    return element.takeError();
  SmallVector<StringRef> order =
      find(dictionary, "fortran_order", "(True|False)");
  SmallVector<StringRef> sizes = find(dictionary, "shape", R"(\(([0-9, ]*)\))");
  if (order.empty() || sizes.empty())
    return createStringError("the NumPy header has no order or shape");
  SmallVector<int64_t> shape;
  for (StringRef size : llvm::split(sizes[1], ','))
    if (!size.trim().empty() &&
        size.trim().getAsInteger(10, shape.emplace_back()))
      return createStringError("the NumPy header has the size '" + size + "'");
  if (order[1] == "False")
    return ArrayType::getDense(*element, shape);
  std::reverse(shape.begin(), shape.end());
  ArrayType array = ArrayType::getDense(*element, shape);
  std::reverse(array.shape.begin(), array.shape.end());
  std::reverse(array.strides.begin(), array.strides.end());
  return array;
}

Expected<ArrayType> readNumPyHeader(StringRef file) {
  if (isArchive(file))
    return createStringError(
        "it is an archive of arrays; write one with numpy.save");
  if (!file.starts_with(magic) || file.size() < lengthAt + 4)
    return createStringError("it is not in NumPy's format");
  bool isFirstVersion = file[magic.size()] == 1;
  size_t start = lengthAt + (isFirstVersion ? 2 : 4);
  size_t length = isFirstVersion ? endian::read16le(file.data() + lengthAt)
                                 : endian::read32le(file.data() + lengthAt);
  Expected<ArrayType> array = readDictionary(file.substr(start, length));
  if (size_t found = file.substr(start + length).size();
      array && found != array->getBytes())
    return createStringError("the header promises " + Twine(array->getBytes()) +
                             " bytes of data; found " + Twine(found));
  return array;
}

std::string makeNumPyHeader(const ArrayType &array) {
  const ElementType &element = array.element;
  std::string dictionary;
  llvm::raw_string_ostream os(dictionary);
  os << "{'descr': '" << (element.bytes == 1 || element.kind == 'V' ? '|' : '<')
     << element.kind << element.bytes
     << "', 'fortran_order': " << (array.isDense() ? "False" : "True")
     << ", 'shape': (";
  llvm::interleaveComma(array.shape, os);
  os << (array.shape.size() == 1 ? ",), }" : "), }");

  // The format wants the data to start at a multiple of 64.
  constexpr size_t start = lengthAt + 2;
  size_t length = llvm::alignTo(start + dictionary.size() + 1, 64) - start;
  dictionary.resize(length - 1, ' ');
  std::string header = magic.str();
  header += {1, 0, char(length & 0xff), char(length >> 8)};
  return header + dictionary + '\n';
}

} // namespace mlir::ptx
