//===- Tracer.cpp - Reports the instructions of one thread ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"
#include "Wording.h"
#include "llvm/Support/Format.h"

namespace mlir::ptx::interpreter {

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

namespace {
class Tracer : public Observer {
public:
  explicit Tracer(const LaunchOptions &options) : options(options) {
    const Dim3 &thread = options.tracedThread, &size = options.block;
    unsigned flat = thread[0] + size[0] * (thread[1] + size[1] * thread[2]);
    warpIndex = flat / ISA::warpSize;
    lane = flat % ISA::warpSize;
  }

  void beforeInstruction(Warp &warp, const Instruction &instruction,
                         LaneMask reached, LaneMask lanes) override {
    if (!isTraced(warp, instruction, reached))
      return;
    printSourceLine(warp, instruction);
    if (!(lanes & getLaneBit(lane)))
      printInstruction(warp, instruction, /*ran=*/false);
    else if (instruction.kind == Behavior::Kind::Control)
      printInstruction(warp, instruction, /*ran=*/true);
  }

  void afterInstruction(Warp &warp, const Instruction &instruction,
                        LaneMask lanes) override {
    if (isTraced(warp, instruction, lanes) &&
        instruction.kind != Behavior::Kind::Control)
      printInstruction(warp, instruction, /*ran=*/true);
  }

private:
  bool isTraced(const Warp &warp, const Instruction &instruction,
                LaneMask lanes) const {
    return warp.index == warpIndex && (lanes & getLaneBit(lane)) &&
           instruction.isWritten && warp.block.index == options.tracedBlock;
  }
  void printSourceLine(Warp &warp, const Instruction &instruction);
  void printInstruction(Warp &warp, const Instruction &instruction, bool ran);

  const LaunchOptions &options;
  unsigned warpIndex, lane;
  std::string lastSourceLine;
};
} // namespace

/// Says where in the source the thread is, if that has changed.
void Tracer::printSourceLine(Warp &warp, const Instruction &instruction) {
  if (warp.program.sources[instruction.source].position == 0)
    return;
  std::string line;
  for (const StackFrame &frame : warp.getStack(lane, warp.currentPc))
    line += (line.empty() ? "// at " : ", called from ") +
            (frame.source.empty() ? "'" + demangleName(frame.function) + "'"
                                  : formatInlined(frame.source));
  if (line != lastSourceLine)
    options.onTrace(lastSourceLine = line);
}

void Tracer::printInstruction(Warp &warp, const Instruction &instruction,
                              bool ran) {
  const Source &source = warp.program.sources[instruction.source];
  std::string line;
  llvm::raw_string_ostream os(line);
  os << source.place.line << ": " << source.text;

  // The trace shows an instruction's results, or its sources if it has none.
  bool showsResults = llvm::any_of(
      source.registers, std::mem_fn(&Source::NamedRegister::isWritten));
  StringRef separator = "  // ";
  for (const Source::NamedRegister &shown : source.registers) {
    if (!ran || shown.isWritten != showsResults)
      continue;
    os << std::exchange(separator, ", ") << shown.name << " = ";
    printValue(os, shown.type, warp.registers.get(shown.reg, lane));
  }
  if (!ran)
    os << "  // skipped";
  options.onTrace(line);
}

std::unique_ptr<Observer> makeTracer(const Grid &grid) {
  return std::make_unique<Tracer>(grid.options);
}

} // namespace mlir::ptx::interpreter
