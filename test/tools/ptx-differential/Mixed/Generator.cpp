//===- Generator.cpp - Random trees ---------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operators.h"
#include "Random.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::ptx::differential::mixed {

using Kind = Statement::Kind;
using Style = Statement::Style;

constexpr unsigned maxDepth = 3;

namespace {
class Generator {
public:
  explicit Generator(uint64_t seed) : random(seed) {}
  Tree generate(unsigned size);

private:
  /// Where a statement stands.
  struct Place {
    Convergence known;
    unsigned depth;
  };

  Variable pickVariable(char letter);
  VariableSet pickPassengers();
  Operand makeOperand(char letter);
  Operand makeCondition(char letter);
  Statement makeSimple(const Operator &op);
  Statement makeRecord(Variable variable);
  const Operator &pickOperator(Convergence known);
  void mutate(Statements &statements);

  Statement startControl(Kind kind);
  Statement makeBranch(Kind kind, Operand condition, Place place,
                       unsigned size);
  Statement makeLoop(Place place, unsigned size);
  Statement makeGraph(Place place, unsigned size);
  Statement makeControl(Place place, unsigned size);
  std::optional<Statement> makeCall(Convergence known);
  Statements makeStatements(Place place, unsigned size);
  Statements makeBody(Convergence known, unsigned size);
  Function makeHelper(unsigned size);

  Random random;
  Tree tree;
  /// Each program does without some kinds of variable, and so has more of the
  /// others.
  std::string unusedLetters;
};
} // namespace

/// The place at the start of an arm. The printer synchronizes the members
/// before the branch if an arm relies on their being together.
static Convergence enterArm(Convergence known, bool isUniform) {
  return {known.hasMembers, known.isWhole && isUniform, known.hasMembers};
}

//===----------------------------------------------------------------------===//
// Simple statements
//===----------------------------------------------------------------------===//

Variable Generator::pickVariable(char letter) {
  SmallVector<Variable> choices = list(VariableSet().set());
  llvm::erase_if(choices,
                 [&](Variable choice) { return getLetter(choice) != letter; });
  return random.pick(choices);
}

VariableSet Generator::pickPassengers() {
  VariableSet set;
  while (random.oneIn(3)) {
    auto variable = Variable(Word0 + random.below(Counter - Word0));
    set[variable] = !llvm::is_contained(unusedLetters, getLetter(variable));
  }
  return set;
}

Operand Generator::makeOperand(char letter) {
  auto constant = [](uint32_t value) { return Operand{std::nullopt, value}; };
  if (llvm::isDigit(letter))
    return constant(random.below(1U << (letter - '0')));
  if (letter == 'o')
    return constant(4 * random.below(scratchWords));
  if (letter == 'r')
    return constant(4 *
                    (scratchWords + random.below(globalWords - scratchWords)));
  if (letter == '#' || (letter == 'w' && random.oneIn(6)))
    return constant(random.word());
  if (letter == 'w' && random.oneIn(6))
    return {random.oneIn(3) ? UniformWord : LaneId};
  if (letter == 'p' && random.oneIn(6))
    return random.oneIn(2) ? Operand{UniformFlag} : constant(random.below(2));
  return {pickVariable(letter)};
}

/// An operand that is uniform more often than others.
Operand Generator::makeCondition(char letter) {
  if (random.oneIn(6))
    return {letter == 'p' ? UniformFlag : UniformWord};
  return makeOperand(letter);
}

Statement Generator::makeSimple(const Operator &op) {
  Statement statement;
  statement.op = &op;
  for (char letter : op.getResults())
    statement.results.push_back(pickVariable(letter));
  for (char letter : op.getOperands())
    statement.operands.push_back(makeOperand(letter));
  return statement;
}

Statement Generator::makeRecord(Variable variable) {
  Statement statement =
      makeSimple(*llvm::find_if(getRecorders(), [&](const Operator &op) {
        return op.signature.back() == getLetter(variable);
      }));
  statement.operands.back() = {variable};
  return statement;
}

const Operator &Generator::pickOperator(Convergence known) {
  ArrayRef<Operator> groups[] = {
      getArithmeticOperators(), getArithmeticOperators(), getMemoryOperators(),
      getMemoryOperators(),     getCollectiveOperators(), getRecorders()};
  // Few places allow `activemask`, so those get it often.
  bool wantsTogether = known.isTogether && random.oneIn(4);
  while (true) {
    ArrayRef<Operator> group = random.pick(groups);
    const Operator &op = group[random.below(group.size())];
    if (known.covers(op.need) && op.need.isTogether >= wantsTogether &&
        op.signature.find_first_of(unusedLetters) == StringRef::npos)
      return op;
  }
}

/// Changes some operands, and no op, so that block merging finds a match.
void Generator::mutate(Statements &statements) {
  for (Statement &statement : statements) {
    for (Statements &region : statement.regions)
      mutate(region);
    if (statement.op)
      for (auto [operand, letter] :
           llvm::zip(statement.operands, statement.op->getOperands()))
        if (random.oneIn(5))
          operand = makeOperand(letter);
  }
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Statement Generator::startControl(Kind kind) {
  Statement statement;
  statement.kind = kind;
  statement.style =
      random.pick(std::array{Style::Structured, Style::While, Style::Blocks});
  statement.passengers = pickPassengers();
  statement.isWrapped = random.oneIn(10);
  return statement;
}

Statement Generator::makeBranch(Kind kind, Operand condition, Place place,
                                unsigned size) {
  Statement branch = startControl(kind);
  branch.operands = {condition};
  place.known = enterArm(place.known, condition.isUniform());
  unsigned numArms = kind == Kind::If ? 2 : 2 + random.below(3);
  unsigned armSize = llvm::divideCeil(size, numArms);
  bool areAlike = random.oneIn(2);
  for (unsigned arm = 0; arm < numArms; ++arm) {
    if (arm > 0 && areAlike) {
      branch.regions.push_back(branch.regions.front());
      mutate(branch.regions.back());
    } else {
      branch.regions.push_back(
          makeStatements(place, random.oneIn(6) ? 0 : armSize));
    }
  }
  return branch;
}

Statement Generator::makeLoop(Place place, unsigned size) {
  Statement loop = startControl(Kind::Loop);
  loop.operands = {makeCondition('w')};
  loop.results = {pickVariable('w')};
  loop.step = random.oneIn(3) ? 3 : 1;
  if (random.oneIn(3)) {
    loop.style = Style::Affine;
    // A computed bound is an affine symbol only at the top of a function.
    if (place.depth > 1 || loop.isWrapped)
      loop.operands = {makeOperand('#')};
  }
  place.known.isWhole &= loop.operands[0].isUniform();
  place.known.isTogether = false;
  loop.regions.push_back(makeStatements(place, size));
  return loop;
}

Statement Generator::makeGraph(Place place, unsigned size) {
  Statement graph = startControl(Kind::Graph);
  graph.style = Style::Blocks;
  unsigned end = 2 + random.below(3);
  bool isUniform = random.oneIn(4);
  place.known.isTogether = false;
  if (!isUniform)
    place.known = {};
  for (unsigned number = 0; number <= end; ++number) {
    graph.operands.push_back(makeOperand(isUniform ? 'F' : 'p'));
    unsigned skipped = random.oneIn(2) ? 0 : random.below(end + 1 - number);
    graph.jumps.push_back({random.below(end + 1), number + skipped});
  }
  for (unsigned number = 0; number < end; ++number)
    graph.regions.push_back(makeStatements(place, llvm::divideCeil(size, end)));
  return graph;
}

Statement Generator::makeControl(Place place, unsigned size) {
  ++place.depth;
  switch (random.below(8)) {
  case 0:
    return makeBranch(Kind::Switch, makeCondition('w'), place, size);
  case 1:
  case 2:
    return makeLoop(place, size);
  case 3:
    return makeGraph(place, size);
  default:
    return makeBranch(Kind::If, makeCondition('p'), place, size);
  }
}

std::optional<Statement> Generator::makeCall(Convergence known) {
  if (tree.helpers.empty())
    return std::nullopt;
  Statement call;
  call.kind = Kind::Call;
  call.callee = random.below(tree.helpers.size());
  const Function &callee = tree.helpers[call.callee];
  if (!known.covers(callee.need))
    return std::nullopt;
  for (Variable parameter : list(tree.getParameters(callee))) {
    if (parameter >= Word0 && random.oneIn(2)) {
      call.results.push_back(parameter);
      call.operands.push_back(makeOperand(getLetter(parameter)));
    }
  }
  return call;
}

Statements Generator::makeStatements(Place place, unsigned size) {
  Statements statements;
  std::optional<Operand> lastCondition;
  while (size > 0) {
    unsigned cost = 1;
    std::optional<Statement> statement;
    if (place.depth < maxDepth && size > 1 && random.oneIn(3)) {
      cost = 2 + random.below(std::min(size - 1, 7U));
      // A second branch on the same condition invites jump threading.
      statement = lastCondition && random.oneIn(2)
                      ? makeBranch(Kind::If, *lastCondition,
                                   {place.known, place.depth + 1}, cost)
                      : makeControl(place, cost);
      if (statement->kind == Kind::If)
        lastCondition = statement->operands[0];
    } else if (random.oneIn(5)) {
      statement = makeCall(place.known);
    }
    if (statement)
      place.known.isTogether = false;
    else
      statement = makeSimple(pickOperator(place.known));
    statements.push_back(std::move(*statement));
    size -= cost;
  }
  return statements;
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

Statements Generator::makeBody(Convergence known, unsigned size) {
  if (!random.oneIn(4))
    return makeStatements({known, 0}, size);
  Statements body = makeStatements({known, 0}, size / 2);
  Statement exit;
  exit.kind = Kind::Return;
  exit.operands = {makeCondition('p')};
  known = enterArm(known, exit.operands[0].isUniform());
  exit.regions = {makeStatements({known, 1}, random.below(3))};
  body.push_back(std::move(exit));
  known.isTogether = false;
  llvm::append_range(body, makeStatements({known, 0}, size - size / 2));
  return body;
}

Function Generator::makeHelper(unsigned size) {
  if (!tree.helpers.empty() && random.oneIn(3)) {
    Function twin = tree.helpers.back();
    if (random.oneIn(2))
      mutate(twin.body);
    return twin;
  }
  Function helper;
  helper.need = random.pick(std::array<Convergence, 5>{{{},
                                                        {true, false, false},
                                                        {true, false, true},
                                                        {true, false, true},
                                                        {true, true, false}}});
  helper.body = makeBody(helper.need, size);
  helper.returned = tree.getAssigned(helper.body) | pickPassengers();
  helper.passengers = pickPassengers();
  helper.isPrivate = !random.oneIn(5);
  return helper;
}

Tree Generator::generate(unsigned size) {
  for (unsigned word = 0; word < numLanes * globalWords; ++word)
    tree.input.push_back(random.word());
  tree.uniformWord = random.word();
  for (StringRef letters : {"d", "i", "v", "g", "sSR", "mA", "C"})
    if (random.oneIn(2))
      unusedLetters += letters;

  for (unsigned index = LaneId; index < Counter; ++index) {
    auto variable = Variable(index);
    tree.prologue.push_back(
        makeSimple(*llvm::find_if(getInitializers(), [&](const Operator &op) {
          return op.signature.front() == getLetter(variable);
        })));
    tree.prologue.back().results = {variable};
  }
  for (unsigned count = random.below(3); count > 0; --count)
    tree.helpers.push_back(makeHelper(1 + random.below(size / 3 + 1)));
  tree.kernel = makeBody({true, true, true}, size);
  // What is not recorded may be dead.
  for (Variable variable : list(tree.getAssigned(tree.kernel)))
    if (!random.oneIn(5))
      tree.kernel.push_back(makeRecord(variable));
  return std::move(tree);
}

Tree generateTree(uint64_t seed, unsigned size) {
  return Generator(seed).generate(size);
}

} // namespace mlir::ptx::differential::mixed
