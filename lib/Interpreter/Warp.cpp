//===- Warp.cpp - A warp's view of memory, faults and traces --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Machine.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter {

namespace endian = llvm::support::endian;

Word readBytes(const uint8_t *bytes, unsigned size) {
  if (size == 4)
    return endian::read32le(bytes);
  Word word = 0;
  for (unsigned i = 0; i < size; ++i)
    word |= Word(bytes[i]) << (8 * i);
  return word;
}

void writeBytes(uint8_t *bytes, unsigned size, Word word) {
  if (size == 4)
    return endian::write32le(bytes, word);
  for (unsigned i = 0; i < size; ++i)
    bytes[i] = word >> (8 * i);
}

std::string formatHex(Word word) { return "0x" + llvm::utohexstr(word, true); }

std::string formatDim3(const Dim3 &dim) {
  return llvm::formatv("({0},{1},{2})", dim[0], dim[1], dim[2]);
}

Dim3 Warp::getThreadIndex(unsigned lane) const {
  const Dim3 &size = machine.options.block;
  uint32_t flat = index * ISA::warpSize + lane;
  return {flat % size[0], flat / size[0] % size[1], flat / size[0] / size[1]};
}

void Warp::reset() {
  const Program &program = machine.program;
  const LaunchOptions &options = machine.options;
  const Function &kernel = program.functions.front();
  unsigned numThreads = options.block[0] * options.block[1] * options.block[2];
  live = lowBits(allLanes,
                 std::min(numThreads - index * ISA::warpSize, ISA::warpSize));
  atCollective = atBarrier = yielded = tracedLane = 0;
  divergedSlices = 0;
  currentPc = kernel.entry.value_or(0);
  pcs.fill(currentPc);
  callers.assign(program.functions.size(), 0);

  registers.assign(program.numRows, Row{});
  for (auto [row, value] : program.constantRows)
    registers[row].fill(value);
  forEachLane(live, [&](unsigned lane) {
    for (const auto &[row, read] : program.specialRows)
      at(row, lane) = read(*this, lane);
    Thread &thread = threads[lane];
    thread.stack.assign(program.staticLocalBytes, 0);
    thread.frames.clear();
    thread.savedRegisters.clear();
    at(kernel.firstRow, lane) =
        growStack(lane, kernel.frameSize, kernel.frameAlignment).value_or(0);
    if (options.onTrace && machine.blockIndex == options.tracedBlock &&
        getThreadIndex(lane) == options.tracedThread)
      tracedLane = LaneMask(1) << lane;
  });
}

std::optional<Word> Warp::growStack(unsigned lane, Word size, Word alignment) {
  std::vector<uint8_t> &stack = threads[lane].stack;
  Word address = llvm::alignTo(segmentStart + stack.size(), alignment);
  if (size > maxStackBytes || address - segmentStart + size > maxStackBytes) {
    fail(lane, "stack overflow: a thread has " + Twine(maxStackBytes) +
                   " bytes of local memory");
    return std::nullopt;
  }
  stack.resize(address - segmentStart + size);
  return address;
}

static std::string describeRange(Word start, Word size) {
  return llvm::formatv("{0} bytes at {1:x}", size, start);
}

static std::string explainGlobalMiss(const GlobalMemory &memory, Word address) {
  const GlobalMemory::Allocation *nearest =
      memory.findNearest(address + globalGap / 2);
  if (!nearest)
    return "nothing is allocated there";
  return "the nearest allocation is " +
         describeRange(nearest->address, nearest->bytes.size());
}

uint8_t *Warp::access(unsigned lane, StateSpace space, Word address, Word size,
                      ISA::Access access, Word alignment) {
  if (space == StateSpace::Generic) {
    space = getSpaceOf(address);
    address -= getWindowBase(space);
  }
  if (space != StateSpace::Global)
    address = uint32_t(address);
  if (space == StateSpace::Param && address < kernelParameterStart)
    space = StateSpace::Local;

  auto refuse = [&](StringRef problem, const Twine &reason) {
    fail(lane, problem + " " + ISA::getName(space) +
                   (ISA::writes(access) ? " write of " : " read of ") +
                   describeRange(address, size) + ": " + reason);
    return nullptr;
  };
  if (address & (alignment - 1))
    return refuse("misaligned",
                  "the address must be a multiple of " + Twine(alignment));
  machine.events += access == ISA::Access::Write;

  if (space == StateSpace::Global) {
    if (uint8_t *bytes = machine.global.find(address, size))
      return bytes;
    return refuse("out-of-bounds", explainGlobalMiss(machine.global, address));
  }

  std::vector<uint8_t> *segment = &machine.shared;
  Word start = segmentStart;
  if (space == StateSpace::Local) {
    segment = &threads[lane].stack;
  } else if (space != StateSpace::Shared) {
    if (ISA::writes(access))
      return refuse("illegal", "that memory is read-only");
    bool isConstant = space == StateSpace::Const;
    segment = isConstant ? &machine.constants : &machine.parameters;
    start = isConstant ? segmentStart : kernelParameterStart;
  }
  if (address < start || size > segment->size() ||
      address - start > segment->size() - size)
    return refuse("out-of-bounds",
                  "that memory is " + describeRange(start, segment->size()));
  return segment->data() + (address - start);
}

void Warp::finishCopies(unsigned lane, uint64_t endGroup) {
  std::vector<PendingCopy> &copies = threads[lane].copies;
  auto copy = copies.begin();
  for (; copy != copies.end() && copy->group < endGroup; ++copy) {
    std::copy_n(copy->bytes.begin(), copy->size, copy->destination);
    ++machine.events;
  }
  copies.erase(copies.begin(), copy);
}

void Warp::fail(unsigned lane, const Twine &message) {
  if (!machine.fault)
    machine.fault = {machine.program.code[currentPc].source,
                     ("block " + formatDim3(machine.blockIndex) + ", thread " +
                      formatDim3(getThreadIndex(lane)) + ": " + message)
                         .str()};
}

static void printValue(raw_ostream &os, ISA::DataType type, Word word) {
  word = lowBits(word, std::min(ISA::getBitWidth(type), 64U));
  if (type == ISA::DataType::Pred) {
    os << (word ? "true" : "false");
    return;
  }
  os << formatHex(word);
  if (type == ISA::DataType::F32 || type == ISA::DataType::F64)
    if (auto format = semantics::FloatFormat::of(type))
      os << llvm::format(" (%g)", format->decode(word));
}

void Warp::trace(const Instruction &instruction, LaneMask lanes, bool ran) {
  if (!(lanes & tracedLane) || !instruction.isWritten || machine.fault)
    return;
  const Source &source = machine.program.sources[instruction.source];
  std::string line;
  llvm::raw_string_ostream os(line);
  os << source.line << ": " << source.text;

  // Results say most. An instruction that has none shows its sources.
  bool showsResults = llvm::any_of(
      source.registers, [](const Source::Register &r) { return r.isWritten; });
  StringRef separator = "  // ";
  for (const Source::Register &shown : source.registers) {
    if (!ran || shown.isWritten != showsResults)
      continue;
    os << std::exchange(separator, ", ") << shown.name << " = ";
    printValue(os, shown.type, at(shown.row, llvm::countr_zero(tracedLane)));
  }
  if (!ran)
    os << "  // skipped";
  machine.options.onTrace(line);
}

} // namespace mlir::ptx::interpreter
