//===- Arguments.cpp - The arguments of ptx-run's kernel ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"

#include "ptx/Semantics/Numbers.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Regex.h"

namespace mlir::ptx {

using interpreter::Argument;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

//===----------------------------------------------------------------------===//
// NumPy's format
//===----------------------------------------------------------------------===//

constexpr StringLiteral numpyMagic = "\x93NUMPY";

static bool isNumpyPath(StringRef path) { return path.ends_with(".npy"); }

/// The size in bytes of the array that a header describes, if a kernel can take
/// it as it is.
static Expected<uint64_t> getArraySize(StringRef header) {
  SmallVector<StringRef> type, shape;
  if (!llvm::Regex("'descr': *'[<|=][biufcV]([0-9]+)'").match(header, &type))
    return createStringError("the array must hold little-endian numbers");
  if (!llvm::Regex("'fortran_order': *False").match(header))
    return createStringError("the array must be in C order");
  uint64_t size = 0;
  if (!llvm::Regex("'shape': *\\(([0-9, ]*)\\)").match(header, &shape) ||
      type[1].getAsInteger(10, size))
    return createStringError("the NumPy header has no shape");
  for (StringRef text : llvm::split(shape[1], ','))
    if (uint64_t extent = 0; !text.trim().getAsInteger(10, extent))
      size = llvm::SaturatingMultiply(size, extent);
  return size;
}

/// Gives all that stands before the data.
static Expected<StringRef> readNumpyHeader(StringRef file) {
  constexpr size_t lengthAt = numpyMagic.size() + 2;
  if (!file.starts_with(numpyMagic) || file.size() < lengthAt + 4)
    return createStringError("it is not in NumPy's format");
  namespace endian = llvm::support::endian;
  bool isFirstVersion = file[numpyMagic.size()] == 1;
  size_t start = lengthAt + (isFirstVersion ? 2 : 4);
  size_t length = isFirstVersion ? endian::read16le(file.data() + lengthAt)
                                 : endian::read32le(file.data() + lengthAt);
  Expected<uint64_t> size = getArraySize(file.substr(start, length));
  if (!size)
    return size.takeError();
  if (size_t found = file.substr(start + length).size(); found != *size)
    return createStringError("the header promises " + Twine(*size) +
                             " bytes of data; found " + Twine(found));
  return file.take_front(start + length);
}

static std::string makeNumpyHeaderForBytes(size_t count) {
  // The format wants the data to start at a multiple of 64.
  constexpr size_t size = 128, prefixSize = numpyMagic.size() + 4;
  std::string header = numpyMagic.str();
  header += {1, 0, size - prefixSize, 0};
  header += "{'descr': '|u1', 'fortran_order': False, 'shape': (" +
            std::to_string(count) + ",), }";
  header.resize(size - 1, ' ');
  return header + '\n';
}

//===----------------------------------------------------------------------===//
// Arguments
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
      "'bytes:HEX', 'buf:IN[:OUT]' or 'zeros:BYTES[:OUT]'");
}

Error KernelArgument::readBuffer(StringRef path) {
  auto file = llvm::WritableMemoryBuffer::getFile(path, /*IsVolatile=*/true);
  if (!file)
    return createStringError("cannot read '" + path +
                             "': " + file.getError().message());
  memory = std::move(*file);
  if (!isNumpyPath(path))
    return Error::success();
  return readNumpyHeader(memory->getMemBufferRef().getBuffer())
      .moveInto(numpyHeader);
}

Error KernelArgument::makeZeros(StringRef size) {
  size_t bytes = 0;
  if (size.getAsInteger(10, bytes))
    return createStringError("expected a number of bytes");
  memory = llvm::WritableMemoryBuffer::getNewMemBuffer(bytes);
  return memory ? Error::success()
                : createStringError("there is not so much memory");
}

Expected<KernelArgument> KernelArgument::parse(StringRef text) {
  KernelArgument parsed;
  auto [kind, rest] = text.split(':');
  if (kind != "buf" && kind != "zeros") {
    if (Error error = parseValue(kind, rest).moveInto(parsed.argument))
      return error;
    return parsed;
  }

  auto [input, output] = rest.split(':');
  if (Error error =
          kind == "buf" ? parsed.readBuffer(input) : parsed.makeZeros(input))
    return error;
  MutableArrayRef<char> data =
      parsed.memory->getBuffer().drop_front(parsed.numpyHeader.size());
  parsed.argument = Argument::getBuffer(
      {reinterpret_cast<uint8_t *>(data.data()), data.size()});
  parsed.outputPath = output;
  return parsed;
}

std::string KernelArgument::getOutput() const {
  std::string output;
  if (isNumpyPath(outputPath))
    output = numpyHeader.empty()
                 ? makeNumpyHeaderForBytes(argument.buffer.size())
                 : numpyHeader.str();
  output += llvm::toStringRef(argument.buffer);
  return output;
}

} // namespace mlir::ptx
