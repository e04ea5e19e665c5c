//===- Generator.cpp - Random pipelines of products -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Statements are chosen freely. The generator follows what may be in flight,
// and puts before each statement the weakest waits that make it well defined.
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

#include "Family.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <random>

using namespace mlir;
using namespace mlir::ptx::differential;
using namespace mlir::ptx::differential::tensor;

constexpr unsigned maxDepth = 2;
/// The most groups whose ages are told apart.
constexpr int maxGroups = 4;

namespace {
/// What may still use one copy of a resource.
struct Hold {
  static constexpr int uncommitted = -1, idle = maxGroups;

  bool operator==(const Hold &other) const {
    return age == other.age && isLoading == other.isLoading &&
           isStoring == other.isStoring;
  }

  /// The fewest groups that are younger than that of its latest product.
  int age = idle;
  bool isLoading = false, isStoring = false;
};

using Holds = std::array<Hold, size_t(NumResources) * copies>;

/// All that random choices depend on, so that they can be made again.
struct Choices {
  std::mt19937_64 random;
  unsigned budget;
};

class Generator {
public:
  Generator(uint64_t seed, unsigned size)
      : family(getFamilies()[seed % getFamilies().size()]),
        choices{std::mt19937_64(seed), size} {}
  Piece generate();

private:
  // The standard's distributions differ between libraries.
  unsigned below(unsigned limit) { return choices.random() % limit; }
  std::string expand(StringRef pattern);

  void commit(Piece &piece);
  void waitForGroups(Piece &piece, int pending);
  void release(Piece &piece, Hold &hold, bool sparesProducts);

  void addAction(Piece &piece);
  void addBranch(Piece &piece, unsigned depth);
  void addLoop(Piece &piece, unsigned depth);
  void addStatements(Piece &piece, unsigned depth, unsigned count);

  const Family &family;
  Choices choices;
  Holds holds;
  unsigned labels = 0;
};
} // namespace

static void add(Piece &piece, const Twine &text) {
  piece.parts.push_back({text.str()});
}

/// What may be in flight where two paths meet.
static Holds join(Holds left, const Holds &right) {
  for (auto [hold, other] : llvm::zip(left, right))
    hold = {std::min(hold.age, other.age), hold.isLoading || other.isLoading,
            hold.isStoring || other.isStoring};
  return left;
}

/// Picks the alternatives, and repeats the lines that ask for it.
std::string Generator::expand(StringRef pattern) {
  std::string chosen, text;
  while (pattern.contains("[[")) {
    auto [before, rest] = pattern.split("[[");
    auto [inside, after] = rest.split("]]");
    auto alternatives = llvm::to_vector(llvm::split(inside, '|'));
    chosen += (before + alternatives[below(alternatives.size())]).str();
    pattern = after;
  }
  chosen += pattern;
  for (StringRef line : llvm::split(StringRef(chosen).rtrim(), '\n'))
    for (StringRef number : {"0", "1", "2", "3"})
      if (number == "0" || line.contains('#'))
        text += llvm::join(llvm::split(line, '#'), number) + "\n";
  return text;
}

//===----------------------------------------------------------------------===//
// Waits, which draw no random numbers
//===----------------------------------------------------------------------===//

void Generator::waitForGroups(Piece &piece, int pending) {
  add(piece, llvm::formatv(family.wait, pending, labels++));
  for (Hold &hold : holds)
    if (hold.age >= pending)
      hold.age = Hold::idle;
}

void Generator::commit(Piece &piece) {
  if (family.limitsGroups)
    waitForGroups(piece, maxGroups - 1);
  add(piece, family.commit);
  for (Hold &hold : holds)
    if (hold.age < maxGroups - 1)
      ++hold.age;
}

/// Adds the weakest waits after which the resource is free.
void Generator::release(Piece &piece, Hold &hold, bool sparesProducts) {
  if (!sparesProducts && hold.age == Hold::uncommitted)
    commit(piece);
  if (!sparesProducts && hold.age != Hold::idle)
    waitForGroups(piece, hold.age);
  auto waitFor = [&](bool Hold::*flag, StringRef name) {
    if (!(hold.*flag))
      return;
    add(piece, "tcgen05.wait::" + name + ".sync.aligned;\n");
    for (Hold &any : holds)
      any.*flag = false;
  };
  waitFor(&Hold::isLoading, "ld");
  waitFor(&Hold::isStoring, "st");
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

void Generator::addAction(Piece &piece) {
  const Action *action = nullptr;
  unsigned total = 0;
  for (const Action &other : family.actions)
    if (below(total += other.weight) < other.weight)
      action = &other;

  std::string text = expand(action->pattern);
  SmallVector<Hold *> used;
  for (auto [resource, letter] : llvm::enumerate(resourceLetters)) {
    unsigned first = below(copies);
    unsigned second = (first + 1 + below(copies - 1)) % copies;
    for (auto [name, copy] :
         {std::pair(letter, first), std::pair(llvm::toUpper(letter), second)}) {
      std::string hole = {'$', name};
      if (!StringRef(text).contains(hole))
        continue;
      text = llvm::join(llvm::split(text, hole), llvm::utostr(copy));
      used.push_back(&holds[resource * copies + copy]);
      release(piece, *used.back(), action->sharedWithProducts.contains(name));
    }
  }
  // Later statements may rely on the waits, so only this one can be dropped.
  add(piece, text);
  piece.parts.back().isOptional = true;
  for (Hold *hold : used) {
    hold->isLoading = action->kind == Action::Load;
    hold->isStoring = action->kind == Action::Store;
    if (action->kind == Action::Product)
      hold->age = Hold::uncommitted;
  }
  if (action->kind == Action::Product && below(4) != 0)
    commit(piece);
}

/// All threads take the same arm, which changes from time to time.
void Generator::addBranch(Piece &piece, unsigned depth) {
  unsigned label = labels++;
  add(piece, llvm::formatv("add.u32 %turn, %turn, %one; and.b32 %t, %turn, {1};"
                           "\nsetp.ne.u32 %p, %t, 0;\n@%p bra.uni else{0};\n",
                           label, 1 + below(3)));
  Holds before = holds;
  addStatements(piece, depth + 1, 1 + below(3));
  add(piece, llvm::formatv("bra.uni end{0};\nelse{0}:\n", label));
  Holds afterFirstArm = std::exchange(holds, before);
  addStatements(piece, depth + 1, below(3));
  add(piece, llvm::formatv("end{0}:\n", label));
  holds = join(holds, afterFirstArm);
}

/// Makes the same body again and again, until its waits cover all that an
/// earlier round leaves in flight.
void Generator::addLoop(Piece &piece, unsigned depth) {
  unsigned label = labels++;
  bool testsFirst = below(2) == 0;
  unsigned rounds = below(4) + (testsFirst ? 0 : 1);
  std::string test =
      llvm::formatv("setp.ne.u32 %more{0}, %left{0}, 0;\n", label);
  add(piece, llvm::formatv(".reg .b32 %left{0}; .reg .pred %more{0};\n"
                           "mul.lo.u32 %left{0}, %one, {1};\nloop{0}:\n",
                           label, rounds));
  if (testsFirst)
    add(piece, test + llvm::formatv("@!%more{0} bra.uni end{0};\n", label));

  Choices start = choices;
  Holds atHead;
  Piece body;
  Holds widened = holds;
  do {
    holds = atHead = widened;
    choices = start;
    body = {};
    addStatements(body, depth + 1, 2 + below(6));
    widened = join(atHead, holds);
  } while (widened != atHead);
  piece.parts.push_back(std::move(body));

  add(piece, llvm::formatv("sub.u32 %left{0}, %left{0}, 1;\n", label));
  if (testsFirst) {
    add(piece, llvm::formatv("bra.uni loop{0};\nend{0}:\n", label));
    holds = atHead;
  } else {
    add(piece, test + llvm::formatv("@%more{0} bra.uni loop{0};\n", label));
  }
}

void Generator::addStatements(Piece &piece, unsigned depth, unsigned count) {
  for (; count > 0 && choices.budget > 0; --count) {
    --choices.budget;
    unsigned choice = below(16);
    if (choice < 3 && depth < maxDepth)
      addLoop(piece, depth);
    else if (choice == 3 && depth < maxDepth)
      addBranch(piece, depth);
    else if (choice == 4)
      waitForGroups(piece, below(3));
    else
      addAction(piece);
  }
}

Piece Generator::generate() {
  Piece kernel = {
      llvm::formatv(".version 8.7\n.target {0}\n.address_size 64\n\n"
                    ".visible .entry k(.param .u64 buffer) .reqntid {1}\n",
                    family.target, numThreads)};
  add(kernel, "{\n" + expand(getCommonPrologue()));
  add(kernel, expand(family.prologue));
  addStatements(kernel, 0, choices.budget);

  commit(kernel);
  waitForGroups(kernel, 0);
  for (Hold &hold : holds)
    release(kernel, hold, /*sparesProducts=*/false);
  add(kernel, "st.global.v2.b32 [%mine+48], {%sum, %kept};\n");
  // An accumulator that is left out is dead, which passes must handle too.
  for (unsigned copy = 0; copy < copies; ++copy)
    if (below(6) != 0)
      add(kernel, expand(llvm::formatv(
                             "st.global.b32 [%mine+16*{0}+4*#], %d{0}_#;", copy)
                             .str()));
  add(kernel, expand(family.epilogue) + "}\n");
  return kernel;
}

Piece tensor::generateProgram(uint64_t seed, unsigned size) {
  return Generator(seed, size).generate();
}
