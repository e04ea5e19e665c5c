//===- Model.cpp - What a program must compute ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Evaluates the tree for all lanes in lock step. The generator keeps to
// programs for which every correct schedule gives the same result as this one.
//
//===----------------------------------------------------------------------===//

#include "Operators.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace mlir::ptx::differential::mixed {

using Kind = Statement::Kind;
using LaneMask = uint32_t;

namespace {
class Model {
public:
  explicit Model(const Tree &tree) : tree(tree) {}
  std::vector<uint32_t> runKernel();

private:
  Row read(const Operand &operand) const;
  void write(Variable variable, const Row &row, LaneMask lanes);

  void run(const Statements &statements, LaneMask lanes);
  /// Gives the lanes that go on to the next statement.
  LaneMask run(const Statement &statement, LaneMask lanes);
  void runSimple(const Statement &statement, LaneMask lanes);
  void runLoop(const Statement &loop, LaneMask lanes);
  void runGraph(const Statement &graph, LaneMask lanes);
  void runCall(const Statement &call, LaneMask lanes);

  const Tree &tree;
  std::array<Row, NumVariables> variables = {};
  std::array<Memory, numLanes> memories = {};
};
} // namespace

static auto each(LaneMask lanes) {
  return llvm::make_filter_range(
      llvm::seq(numLanes), [=](unsigned lane) { return lanes >> lane & 1; });
}

/// Those of the lanes whose value passes the test.
static LaneMask select(LaneMask lanes, const Row &row,
                       function_ref<bool(uint64_t)> test) {
  LaneMask selected = 0;
  for (unsigned lane : each(lanes))
    selected |= LaneMask(test(row[lane])) << lane;
  return selected;
}

static bool isTrue(uint64_t value) { return value != 0; }

Row Model::read(const Operand &operand) const {
  if (operand.variable)
    return variables[*operand.variable];
  Row row;
  row.fill(operand.constant);
  return row;
}

void Model::write(Variable variable, const Row &row, LaneMask lanes) {
  StringRef type = getType(variable);
  uint64_t bits = type == "i1" ? 1 : type == "i32" ? UINT32_MAX : UINT64_MAX;
  for (unsigned lane : each(lanes))
    variables[variable][lane] = row[lane] & bits;
}

void Model::runSimple(const Statement &statement, LaneMask lanes) {
  SmallVector<Row, 4> operands;
  for (const Operand &operand : statement.operands)
    operands.push_back(read(operand));
  Row row = {};
  for (unsigned lane : each(lanes))
    row[lane] = statement.op->evaluate(
        {operands, lane, lanes, memories[lane], memories});
  for (Variable result : statement.results) {
    write(result, row, lanes);
    for (uint64_t &value : row)
      value >>= 32;
  }
}

void Model::runLoop(const Statement &loop, LaneMask lanes) {
  Row bounds = read(loop.operands[0]);
  for (uint32_t counter = 0; lanes != 0; counter += loop.step) {
    lanes = select(lanes, bounds, [&](uint64_t bound) {
      return counter < (bound & loop.getBoundMask());
    });
    write(loop.results[0], read({std::nullopt, counter}), lanes);
    run(loop.regions[0], lanes);
  }
}

void Model::runGraph(const Statement &graph, LaneMask lanes) {
  size_t end = graph.regions.size();
  SmallVector<LaneMask> waiting(end + 1);
  std::array<unsigned, numLanes> backwardJumps = {};
  auto jump = [&](unsigned number, LaneMask jumping) {
    auto [ifTrue, ifFalse] = graph.jumps[number];
    Row condition = read(graph.operands[number]);
    for (unsigned lane : each(jumping)) {
      bool isTaken = condition[lane] != 0;
      if (isTaken && ifTrue < number)
        isTaken = backwardJumps[lane]++ < Statement::maxBackwardJumps;
      waiting[isTaken ? ifTrue : ifFalse] |= LaneMask(1) << lane;
    }
  };
  jump(0, lanes);
  while (waiting[end] != lanes) {
    size_t first = llvm::find_if(waiting, isTrue) - waiting.begin();
    LaneMask running = std::exchange(waiting[first], 0);
    run(graph.regions[first], running);
    jump(first + 1, running);
  }
}

void Model::runCall(const Statement &call, LaneMask lanes) {
  const Function &callee = tree.helpers[call.callee];
  auto outer = variables;
  for (auto [parameter, argument] : llvm::zip(call.results, call.operands))
    write(parameter,
          argument.variable ? outer[*argument.variable] : read(argument),
          lanes);
  run(callee.body, lanes);
  std::swap(outer, variables);
  for (Variable variable : list(callee.returned))
    write(variable, outer[variable], lanes);
}

LaneMask Model::run(const Statement &statement, LaneMask lanes) {
  switch (statement.kind) {
  case Kind::Simple:
    runSimple(statement, lanes);
    break;
  case Kind::If:
  case Kind::Return: {
    LaneMask taken = select(lanes, read(statement.operands[0]), isTrue);
    run(statement.regions[0], taken);
    if (statement.kind == Kind::Return)
      return lanes & ~taken;
    run(statement.regions[1], lanes & ~taken);
    break;
  }
  case Kind::Switch: {
    Row selector = read(statement.operands[0]);
    for (size_t arm = 0, count = statement.regions.size(); arm < count; ++arm)
      run(statement.regions[arm], select(lanes, selector, [&](uint64_t value) {
            return value % count == arm;
          }));
    break;
  }
  case Kind::Loop:
    runLoop(statement, lanes);
    break;
  case Kind::Graph:
    runGraph(statement, lanes);
    break;
  case Kind::Call:
    runCall(statement, lanes);
    break;
  }
  return lanes;
}

void Model::run(const Statements &statements, LaneMask lanes) {
  for (const Statement &statement : statements)
    if (lanes != 0)
      lanes = run(statement, lanes);
}

std::vector<uint32_t> Model::runKernel() {
  variables[UniformWord].fill(tree.uniformWord);
  for (auto [lane, memory] : llvm::enumerate(memories))
    llvm::copy(ArrayRef(tree.input).slice(lane * globalWords, globalWords),
               memory.global.begin());
  run(tree.prologue, ~LaneMask(0));
  run(tree.kernel, ~LaneMask(0));
  std::vector<uint32_t> buffer;
  for (const Memory &memory : memories)
    llvm::append_range(buffer, memory.global);
  return buffer;
}

std::vector<uint32_t> evaluate(const Tree &tree) {
  return Model(tree).runKernel();
}

} // namespace mlir::ptx::differential::mixed
