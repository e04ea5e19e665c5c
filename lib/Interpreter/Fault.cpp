//===- Fault.cpp - Words faults -------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Fault.h"

#include "Wording.h"
#include "ptx/Support/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter {

char FaultError::ID;

std::string formatHex(uint64_t word) {
  return "0x" + llvm::utohexstr(word, /*LowerCase=*/true);
}

std::string formatDim3(const Dim3 &dim) {
  return llvm::formatv("({0},{1},{2})", dim[0], dim[1], dim[2]);
}

std::string formatRange(uint64_t address, uint64_t size) {
  return llvm::formatv("{0} bytes at {1:x}", size, address);
}

std::string formatInlined(ArrayRef<SourceLine> source) {
  return llvm::join(llvm::map_range(source, std::mem_fn(&SourceLine::str)),
                    ", inlined at ");
}

std::string demangleName(StringRef name) {
  return demangle(name, /*withParameters=*/false);
}

std::string SourceLine::str() const {
  if (file.empty())
    return "<unknown>";
  std::string text = file + ":" + std::to_string(line);
  return column ? text + ":" + std::to_string(column) : text;
}

std::string ThreadId::str() const {
  return "block " + formatDim3(block) + ", thread " + formatDim3(thread);
}

Fault::Fault(Kind kind, const Twine &message)
    : kind(kind), message(message.str()) {}

std::string Fault::getSummary() const {
  return thread ? thread->str() + ": " + message : message;
}

void FaultError::log(raw_ostream &os) const {
  std::string text;
  llvm::raw_string_ostream lines(text);
  printFault(lines, fault);
  os << StringRef(text).rtrim('\n');
}

Fault takeFault(llvm::Error error) {
  Fault fault(Fault::Kind::InvalidValue, "");
  llvm::handleAllErrors(
      std::move(error), [&](FaultError &own) { fault = std::move(own.fault); },
      [&](const llvm::ErrorInfoBase &other) {
        fault.message = other.message();
      });
  return fault;
}

void printStack(raw_ostream &os, ArrayRef<StackFrame> stack) {
  for (auto [depth, frame] : llvm::enumerate(stack)) {
    os << "    #" << depth << " " << demangleName(frame.function);
    if (!frame.source.empty())
      os << " at " << frame.source.front().str();
    os << "\n";
    for (size_t i = 1; i < frame.source.size(); ++i)
      os << "       inlined at " << frame.source[i].str() << "\n";
    if (!frame.place.file.empty() || !frame.instruction.empty())
      os << "       " << frame.place.str()
         << (frame.instruction.empty() ? "" : ": ") << frame.instruction
         << "\n";
  }
}

void printFault(raw_ostream &os, const Fault &fault) {
  os << fault.getSummary() << "\n";
  printStack(os, fault.stack);
  for (const Fault::Note &note : fault.notes) {
    os << "  " << note.message << "\n";
    printStack(os, note.stack);
  }
}

} // namespace mlir::ptx::interpreter
