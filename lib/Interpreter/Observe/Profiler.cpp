//===- Profiler.cpp - Counts what each source line does -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"
#include "ptx/Interpreter/Profile.h"
#include "llvm/Support/Format.h"

namespace mlir::ptx::interpreter {

constexpr Word sectorBytes = 32, bankBytes = 4, numBanks = 32;

/// The numbers of the units of memory that the lanes touch, each once.
static SmallVector<Word, 64> findUnits(const AccessEvent &event, LaneMask lanes,
                                       Word unitBytes) {
  SmallVector<Word, 64> units;
  forEachLane(lanes, [&](unsigned lane) {
    Word first = event.getAddress(lane), end = first + event.access.size;
    for (Word unit = first / unitBytes; unit * unitBytes < end; ++unit)
      units.push_back(unit);
  });
  llvm::sort(units);
  units.erase(llvm::unique(units), units.end());
  return units;
}

/// A pass serves 128 bytes, so wide accesses go by halves or quarters of a
/// warp.
static uint64_t countBankConflicts(const AccessEvent &event) {
  Word size = llvm::PowerOf2Ceil(std::max(event.access.size, bankBytes));
  unsigned lanesPerPass = numBanks * bankBytes / size;
  uint64_t conflicts = 0;
  for (unsigned first = 0; lanesPerPass > 1 && first < ISA::warpSize;
       first += lanesPerPass) {
    LaneMask lanes = event.lanes & lowBits(allLanes, lanesPerPass) << first;
    std::array<unsigned, numBanks> words{};
    for (Word word : findUnits(event, lanes, bankBytes))
      ++words[word % numBanks];
    conflicts += std::max(*llvm::max_element(words), 1U) - 1;
  }
  return conflicts;
}

namespace {
class Profiler : public Observer {
public:
  explicit Profiler(const Grid &grid)
      : program(grid.program), profile(*grid.options.profile),
        counts(program.sources.size()) {}

  ~Profiler() override {
    for (auto [source, own] : llvm::zip_equal(program.sources, counts)) {
      if (own.warpInstructions == 0)
        continue;
      const Position &at =
          source.position ? program.positions[source.position] : source.place;
      profile.lines[{program.files[at.file], at.line}] += own;
    }
  }

  void beforeInstruction(Warp &, const Instruction &instruction,
                         LaneMask reached, LaneMask lanes) override {
    running = reached;
    if (!instruction.isWritten)
      return;
    LineCounts &own = counts[instruction.source];
    ++own.warpInstructions;
    own.threadInstructions += llvm::popcount(reached);
    own.divergentBranches += instruction.kind == Behavior::Kind::Jump &&
                             lanes != 0 && lanes != reached;
  }

  void afterInstruction(Warp &warp, const Instruction &instruction,
                        LaneMask) override {
    if (instruction.kind != Behavior::Kind::Control)
      return;
    unsigned places = 0;
    warp.forEachInstruction(running & warp.live,
                            [&](const Instruction &, LaneMask) { ++places; });
    counts[instruction.source].divergentBranches += places > 1;
  }

  void onAccess(Warp &warp, const AccessEvent &event) override {
    LineCounts &own = counts[program.code[warp.currentPc].source];
    if (event.space == StateSpace::Global) {
      ++own.globalRequests;
      own.globalSectors += findUnits(event, event.lanes, sectorBytes).size();
    } else if (event.space == StateSpace::Shared &&
               !event.access.isOnMbarrier &&
               event.access.proxy == Proxy::Generic) {
      ++own.sharedRequests;
      own.bankConflicts += countBankConflicts(event);
    }
  }

private:
  const Program &program;
  Profile &profile;
  /// For each of Program::sources.
  std::vector<LineCounts> counts;
  LaneMask running = 0;
};
} // namespace

std::unique_ptr<Observer> makeProfiler(const Grid &grid) {
  return std::make_unique<Profiler>(grid);
}

static constexpr std::pair<StringLiteral, uint64_t LineCounts::*> columns[] = {
    {"warp instr.", &LineCounts::warpInstructions},
    {"thread instr.", &LineCounts::threadInstructions},
    {"divergent", &LineCounts::divergentBranches},
    {"global req.", &LineCounts::globalRequests},
    {"sectors", &LineCounts::globalSectors},
    {"shared req.", &LineCounts::sharedRequests},
    {"conflicts", &LineCounts::bankConflicts}};

LineCounts &LineCounts::operator+=(const LineCounts &other) {
  for (auto [title, count] : columns)
    this->*count += other.*count;
  return *this;
}

LineCounts Profile::getTotal() const {
  LineCounts total;
  for (const auto &[line, counts] : lines)
    total += counts;
  return total;
}

void Profile::print(raw_ostream &os) const {
  LineCounts total = getTotal();
  auto printRow = [&](auto getCell, const Twine &place) {
    for (const auto &column : columns) {
      size_t width = std::max(column.first.size(),
                              std::to_string(total.*column.second).size());
      os << llvm::right_justify(getCell(column), width) << "  ";
    }
    os << place << "\n";
  };
  auto printCounts = [&](const LineCounts &counts, const Twine &place) {
    printRow([&](auto column) { return std::to_string(counts.*column.second); },
             place);
  };
  printRow([](auto column) { return column.first; }, "line");
  for (const auto &[line, counts] : lines)
    printCounts(counts, SourceLine{line.first, line.second}.str());
  printCounts(total, "total");
}

} // namespace mlir::ptx::interpreter
