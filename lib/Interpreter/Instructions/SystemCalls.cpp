//===- SystemCalls.cpp - The functions that the driver provides -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Wording.h"
#include "llvm/Support/Format.h"

namespace mlir::ptx::interpreter {

/// What comes before the terminating zero, or before a fault.
static std::string readString(Warp &warp, unsigned lane, Word address,
                              Word maxLength = ~Word(0)) {
  std::string text;
  while (text.size() < maxLength) {
    const uint8_t *byte = accessMemory(
        warp, {Access::Read, StateSpace::Generic, 1}, address++, lane);
    if (!byte || *byte == 0)
      break;
    text += char(*byte);
  }
  return text;
}

namespace {
/// Formats one call of `vprintf`. The host's printf sees only conversions that
/// are put together here, never the kernel's own text.
class Printer {
public:
  Printer(Warp &warp, unsigned lane, Word arguments)
      : warp(warp), lane(lane), next(arguments) {}

  void print(StringRef format) {
    while (!format.empty() && !warp.hasFaulted()) {
      StringRef plain = format.take_until([](char c) { return c == '%'; });
      os << plain;
      format = format.drop_front(plain.size());
      if (format.consume_front("%%"))
        os << '%';
      else if (format.consume_front("%"))
        printConversion(format);
    }
  }

  std::string text;
  unsigned numArguments = 0;

private:
  Word takeArgument(unsigned size) {
    next = llvm::alignTo(next, size) + size;
    ++numArguments;
    const uint8_t *bytes =
        accessMemory(warp, {Access::Read, StateSpace::Generic, size, size},
                     next - size, lane);
    return bytes ? readBytes(bytes, size) : 0;
  }

  /// A width or a precision.
  int takeNumber(StringRef &format) {
    constexpr int64_t limit = 1 << 16;
    int64_t number = 0;
    if (format.consume_front("*"))
      number = int32_t(takeArgument(4));
    else if (!format.empty() && llvm::isDigit(format.front()))
      format.consumeInteger(10, number);
    if (number > limit || number < -limit)
      warp.fail(lane, "printf cannot pad to " + Twine(number) + " characters");
    return warp.hasFaulted() ? 0 : int(number);
  }

  void printConversion(StringRef &format);

  Warp &warp;
  unsigned lane;
  Word next;
  llvm::raw_string_ostream os{text};
};
} // namespace

void Printer::printConversion(StringRef &format) {
  StringRef start = format;
  format = format.ltrim("-+ #0");
  std::string flags = start.drop_back(format.size()).str();
  int width = takeNumber(format);
  int precision = format.consume_front(".") ? takeNumber(format) : -1;
  StringRef length =
      format.take_while([](char c) { return StringRef("hlzjt").contains(c); });
  format = format.drop_front(length.size());
  char conversion = format.empty() ? '\0' : format.front();
  format = format.substr(1);

  auto emit = [&](const Twine &suffix, auto value) {
    os << llvm::format(("%" + flags + "*.*" + suffix).str().c_str(), width,
                       precision, value);
  };
  auto emitText = [&](const std::string &value) {
    os << llvm::format(StringRef(flags).contains('-') ? "%-*s" : "%*s", width,
                       value.c_str());
  };
  unsigned pointerSize = warp.program.addressSize / 8;
  if (StringRef("diouxX").contains(conversion)) {
    bool isLong = !length.empty() && length.front() != 'h';
    semantics::IntegerFormat integer{
        isLong ? 64 : 32U >> std::min<size_t>(length.size(), 2),
        conversion == 'd' || conversion == 'i'};
    emit("ll" + Twine(conversion),
         static_cast<long long>(integer.extend(takeArgument(isLong ? 8 : 4))));
  } else if (StringRef("aAeEfFgG").contains(conversion)) {
    emit(Twine(conversion), llvm::bit_cast<double>(takeArgument(8)));
  } else if (conversion == 'c') {
    emitText(std::string(1, char(takeArgument(4))));
  } else if (conversion == 'p') {
    emitText(formatHex(takeArgument(pointerSize)));
  } else if (conversion == 's') {
    Word address = takeArgument(pointerSize);
    emitText(address ? readString(warp, lane, address, precision) : "(null)");
  } else {
    warp.fail(lane, "printf has no conversion '%" +
                        start.drop_back(format.size()) + "'");
  }
}

static Word print(Warp &warp, unsigned lane, ArrayRef<Word> arguments) {
  if (arguments[0] == 0)
    return -1;
  Printer printer(warp, lane, arguments[1]);
  printer.print(readString(warp, lane, arguments[0]));
  if (!warp.hasFaulted() && warp.grid.options.onPrint)
    warp.grid.options.onPrint(printer.text);
  return printer.numArguments;
}

/// What an allocation takes from the heap.
static Word getFootprint(Word size) { return std::max<Word>(size, 16); }

static Word allocate(Warp &warp, unsigned, ArrayRef<Word> arguments) {
  DeviceState &device = warp.grid.device;
  Word size = arguments[0];
  if (llvm::SaturatingAdd(device.heapBytes, getFootprint(size)) >
      warp.grid.options.heapBytes)
    return 0;
  AllocationRef allocation =
      device.memory.allocate(size, AllocationInfo::Origin::Heap);
  if (!allocation)
    return 0;
  device.heapBytes += getFootprint(size);
  return allocation->address;
}

static Word release(Warp &warp, unsigned lane, ArrayRef<Word> arguments) {
  DeviceState &device = warp.grid.device;
  Word address = arguments[0];
  AllocationRef allocation = device.memory.find(address);
  if (allocation && allocation->address == address &&
      allocation->origin == AllocationInfo::Origin::Heap) {
    device.heapBytes -= getFootprint(allocation->size);
    device.memory.release(*allocation);
    warp.cluster.allocations.refresh(device.memory);
  } else if (address != 0) {
    warp.fail(lane,
              "cannot free " + formatHex(address) +
                  ", which is no live result of malloc",
              Fault::Kind::IllegalAddress);
  }
  return 0;
}

static Word failAssertion(Warp &warp, unsigned lane, ArrayRef<Word> arguments) {
  auto read = [&](unsigned i) {
    return arguments[i] ? readString(warp, lane, arguments[i]) : "?";
  };
  std::string condition = read(0), file = read(1), function = read(3);
  warp.fail(lane,
            "assertion '" + condition + "' failed in '" + function + "' at " +
                file + ":" + Twine(uint32_t(arguments[2])),
            Fault::Kind::Assertion);
  return 0;
}

const SystemCall *SystemCall::lookup(StringRef name) {
  static constexpr SystemCall all[] = {{"vprintf", 1, 2, print},
                                       {"malloc", 1, 1, allocate},
                                       {"free", 0, 1, release},
                                       {"__assertfail", 0, 5, failAssertion}};
  for (const SystemCall &call : all)
    if (call.name == name)
      return &call;
  return nullptr;
}

} // namespace mlir::ptx::interpreter
