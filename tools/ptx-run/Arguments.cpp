//===- Arguments.cpp - The arguments of ptx-run's kernel ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"

#include "NumPy.h"
#include "ptx/Semantics/Numbers.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace mlir::ptx {

using execution::ArrayType;
using execution::ElementType;
using interpreter::Argument;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

static Expected<Argument> parseInteger(semantics::IntegerFormat format,
                                       StringRef text) {
  bool isNegative = text.consume_front("-");
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  uint64_t magnitude = 0;
  if (text.getAsInteger(radix, magnitude) ||
      magnitude > (isNegative ? -uint64_t(format.getMin()) : format.getMax()))
    return createStringError("expected an integer from " +
                             Twine(format.getMin()) + " to " +
                             Twine(format.getMax()));
  return Argument::getScalar(Argument::Kind::Integer,
                             isNegative ? -magnitude : magnitude,
                             format.width / 8);
}

static Expected<Argument> parseFloat(const llvm::fltSemantics &format,
                                     StringRef text) {
  llvm::APFloat value(format);
  auto status =
      value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven);
  if (llvm::errorToBool(status.takeError()) ||
      *status & llvm::APFloat::opOverflow)
    return createStringError("expected a number that the type can hold");
  llvm::APInt bits = value.bitcastToAPInt();
  return Argument::getScalar(Argument::Kind::Float, bits.getZExtValue(),
                             bits.getBitWidth() / 8);
}

static Expected<Argument> parseValue(StringRef kind, StringRef text) {
  if (kind == "bytes") {
    std::string bytes;
    if (text.size() % 2 != 0 || !llvm::tryGetFromHex(text, bytes))
      return createStringError("expected two hexadecimal digits for each byte");
    return Argument::getBytes(llvm::arrayRefFromStringRef(bytes));
  }
  ISA::DataType type = ISA::lookupDataType(kind);
  switch (type) {
  case ISA::DataType::F16:
    return parseFloat(llvm::APFloat::IEEEhalf(), text);
  case ISA::DataType::Bf16:
    return parseFloat(llvm::APFloat::BFloat(), text);
  case ISA::DataType::F32:
    return parseFloat(llvm::APFloat::IEEEsingle(), text);
  case ISA::DataType::F64:
    return parseFloat(llvm::APFloat::IEEEdouble(), text);
  default:
    break;
  }
  if (auto format = semantics::IntegerFormat::of(type);
      format && ISA::isIntegerOrBits(type))
    return parseInteger(*format, text);
  return createStringError(
      "expected TYPE:VALUE as in 'u32:5' or 'f32:1.5', "
      "'bytes:HEX', 'buf:IN[:OUT]', 'zeros:BYTES[:OUT]' or "
      "'tensormap:FIELDS:BUFFER'");
}

//===----------------------------------------------------------------------===//
// Buffers
//===----------------------------------------------------------------------===//

static std::string unescape(StringRef path) {
  return llvm::join(llvm::split(path, R"(\:)"), ":");
}

/// Where the name of the input ends in "IN[:OUT]". Names may hold colons, so
/// this is after the one that exists.
static Expected<size_t> findEndOfInput(StringRef text) {
  SmallVector<size_t> ends;
  for (size_t at = 0; at <= text.size(); ++at)
    if (at == text.size() ||
        (text[at] == ':' && !text.take_front(at).ends_with("\\")))
      ends.push_back(at);
  auto getName = [&](size_t end) { return unescape(text.take_front(end)); };
  auto found = llvm::filter_to_vector(ends, [&](size_t end) {
    std::string name = getName(end);
    return llvm::sys::fs::exists(name) && !llvm::sys::fs::is_directory(name);
  });
  if (found.size() > 1)
    return createStringError(
        "the input could be '" + getName(found[0]) + "' or '" +
        getName(found[1]) +
        R"('; write a colon of a name as '\:', or './' before the output)");
  return found.empty() ? ends.front() : found.front();
}

void KernelArgument::useMemory(size_t size) {
  MutableArrayRef<char> data = memory->getBuffer().take_back(size);
  argument.value = Argument::getBuffer(
      {reinterpret_cast<uint8_t *>(data.data()), data.size()});
}

Error KernelArgument::readBuffer(StringRef path) {
  auto file = llvm::WritableMemoryBuffer::getFile(path, /*IsVolatile=*/true);
  if (!file)
    return createStringError("cannot read '" + path +
                             "': " + file.getError().message());
  memory = std::move(*file);
  StringRef contents = memory->getMemBufferRef().getBuffer();
  if (hasNumPyEnding(path) || isFromNumPy(contents))
    if (Error error = readNumPyHeader(contents).moveInto(argument.array))
      return error;
  useMemory(argument.array ? argument.array->getBytes() : contents.size());
  header = contents.drop_back(argument.value.buffer.size());
  return Error::success();
}

Error KernelArgument::parseBuffer(StringRef text) {
  Expected<size_t> end = findEndOfInput(text);
  if (!end)
    return end.takeError();
  std::string input = unescape(text.take_front(*end));
  outputPath = unescape(text.substr(*end + 1));
  if (Error error = readBuffer(input))
    return error;
  // A file that is updated keeps its format, whatever its name.
  writesNumPy = argument.array && llvm::sys::fs::equivalent(input, outputPath);
  return Error::success();
}

/// Reads a type such as "4x8xf32".
static std::optional<ArrayType> parseArrayType(StringRef text) {
  SmallVector<int64_t> shape;
  while (!text.empty() && llvm::isDigit(text.front()))
    if (text.consumeInteger(10, shape.emplace_back()) ||
        !text.consume_front("x"))
      return std::nullopt;
  if (std::optional<ElementType> element = ElementType::lookup(text))
    return ArrayType::getDense(*element, shape);
  return std::nullopt;
}

Error KernelArgument::parseZeros(StringRef text) {
  auto [size, output] = text.split(':');
  outputPath = unescape(output);
  argument.array = parseArrayType(size);
  size_t bytes = argument.array ? argument.array->getBytes() : 0;
  if (!argument.array && size.getAsInteger(10, bytes))
    return createStringError(
        "expected a number of bytes, or a type such as '4x8xf32'");
  memory = llvm::WritableMemoryBuffer::getNewMemBuffer(bytes);
  if (!memory)
    return createStringError("there is not so much memory");
  useMemory(bytes);
  return Error::success();
}

Error KernelArgument::parseTensorMap(StringRef text) {
  auto [fields, buffer] = text.split(':');
  for (StringRef field : llvm::split(fields, ','))
    mapFields.emplace_back(field.split('='));
  auto [kind, rest] = buffer.split(':');
  if (kind == "buf" || kind == "zeros")
    if (Error error = kind == "buf" ? parseBuffer(rest) : parseZeros(rest))
      return error;
  return argument.array
             ? Error::success()
             : createStringError("expected fields and an array with a shape, "
                                 "as in 'tensormap:box=8x64:buf:a.npy'");
}

Expected<KernelArgument> KernelArgument::parse(StringRef text) {
  KernelArgument parsed;
  auto [kind, rest] = text.split(':');
  if (Error error =
          kind == "buf"     ? parsed.parseBuffer(rest)
          : kind == "zeros" ? parsed.parseZeros(rest)
          : kind == "tensormap"
              ? parsed.parseTensorMap(rest)
              : parseValue(kind, rest).moveInto(parsed.argument.value))
    return error;
  return parsed;
}

/// Rearranges the elements so that the last index varies fastest.
static void makeDense(MutableArrayRef<uint8_t> data, ArrayType &array) {
  std::vector<uint8_t> old = data.vec();
  size_t size = array.element.bytes;
  for (size_t index = 0; index < data.size() / size; ++index) {
    size_t rest = index, from = 0;
    for (size_t axis = array.shape.size(); axis-- > 0;) {
      from += rest % array.shape[axis] * array.strides[axis];
      rest /= array.shape[axis];
    }
    std::copy_n(&old[from], size, &data[index * size]);
  }
  array = ArrayType::getDense(array.element, array.shape);
}

void KernelArgument::adaptTo(const execution::SourceParameter &parameter) {
  if (!memory || !parameter.memref)
    return;
  MutableArrayRef<uint8_t> data = argument.value.buffer;
  if (!argument.array)
    argument.array = parameter.inferArray(data.size());
  else if (!argument.array->isDense() && parameter.memref->hasIdentityLayout)
    makeDense(data, *argument.array);
  // The array's type may have changed.
  header.clear();
}

Expected<execution::HostArgument>
KernelArgument::bind(interpreter::Device &device) {
  if (mapFields.empty())
    return argument;
  Expected<interpreter::DeviceAddress> address =
      device.map(argument.value.buffer);
  if (!address)
    return address.takeError();
  Expected<interpreter::TensorMap> map =
      execution::makeTensorMap(*address, *argument.array, mapFields);
  if (!map)
    return map.takeError();
  encodedMap = llvm::cantFail(map->encode());
  return execution::HostArgument{Argument::getBuffer(encodedMap), std::nullopt,
                                 /*isTensorMap=*/true};
}

std::optional<OutputFile> KernelArgument::getOutput() {
  if (outputPath.empty())
    return std::nullopt;
  StringRef data = llvm::toStringRef(argument.value.buffer);
  if (!writesNumPy && !hasNumPyEnding(outputPath))
    return OutputFile{outputPath, {data}};
  if (header.empty())
    header = makeNumPyHeader(argument.array.value_or(
        ArrayType::getDense({'u', 1}, {static_cast<int64_t>(data.size())})));
  return OutputFile{outputPath, {header, data}};
}

} // namespace mlir::ptx
