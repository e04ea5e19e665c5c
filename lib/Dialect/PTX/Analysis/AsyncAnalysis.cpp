//===- AsyncAnalysis.cpp - What is in flight at a wait --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"

#include "AsyncFlow.h"
#include "mlir/IR/Matchers.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

#include <map>

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;
using ISA::Term;
using Carrier = AsyncAnalysis::Carrier;

namespace {
/// Bit `n` says that `n` groups may have been closed since an instruction
/// started. The highest bit stands for any larger number too.
using Ages = uint16_t;
constexpr unsigned maxAge = 15;

/// What may be the case with one carrier.
struct Status {
  /// Says whether that changed anything.
  bool join(const Status &other) {
    Status old = *this;
    written |= other.written;
    read |= other.read;
    if (!start)
      start = other.start;
    if (!bypassed)
      bypassed = other.bypassed;
    return written != old.written || read != old.read ||
           bypassed != old.bypassed;
  }
  bool isInFlight() const { return written || read; }
  bool empty() const { return !isInFlight() && !bypassed; }

  /// The ages of the instructions that write it, and that only read it.
  Ages written = 0, read = 0;
  Operation *start = nullptr;
  /// A wait that has completed it, and that it did not pass through.
  Operation *bypassed = nullptr;
};

/// By the number of the carrier, so that the order is the same in every run.
using State = std::map<unsigned, Status>;
} // namespace

static StringRef getFamily(Operation *op) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  if (!instruction)
    return {};
  return ISA::Instruction::get(instruction.getOpcode()).asyncFamily;
}

static bool isRegister(Value value) {
  return isa<RegisterType>(value.getType());
}

static SmallVector<Carrier, 4> getCarriers(Value value,
                                           ISA::Modifier selector) {
  auto type = dyn_cast<RegisterType>(value.getType());
  unsigned lanes = type ? type.getLanes() : 1;
  if (lanes > 1 && selector != ISA::Modifier::None)
    return {{value, ISA::getVectorLane(selector).value_or(0)}};
  return llvm::map_to_vector<4>(
      llvm::seq(lanes), [&](unsigned lane) { return Carrier(value, lane); });
}

/// Visits the terms of the inputs that `isWanted` accepts.
static void forEachTerm(InstructionOpInterface op,
                        function_ref<bool(const ISA::Operand &)> isWanted,
                        function_ref<void(const Term &)> visit) {
  FailureOr<ISA::Binding> binding = op.bind();
  if (failed(binding))
    return;
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding->operands))
    if (term.kind == Term::Kind::Input && isWanted(*operand))
      visit(term);
}

/// The same for their registers and values.
static void forEachInput(InstructionOpInterface op,
                         function_ref<bool(const ISA::Operand &)> isWanted,
                         function_ref<void(Carrier)> visit) {
  forEachTerm(op, isWanted, [&](const Term &term) {
    llvm::for_each(getCarriers(op->getOperand(term.index), term.selector),
                   visit);
  });
}

static bool isReadInFlight(const ISA::Operand &operand) {
  return !operand.isWritten() &&
         operand.spec->shape == ISA::OperandSpec::Shape::Vector;
}

/// Solves the data flow of one family of instructions.
class AsyncAnalysis::Solver {
public:
  Solver(AsyncAnalysis &analysis, const AsyncFlow &flow,
         ArrayRef<Operation *> starts, function_ref<Value(Value)> resolve = {})
      : analysis(analysis), flow(flow), family(getFamily(starts.front())),
        starts(llvm::from_range, starts), resolve(resolve) {
    for (Operation *start : llvm::reverse(starts)) {
      states[start];
      worklist.insert(start);
    }
  }

  void run();

private:
  unsigned getNumber(Carrier carrier);
  Status lookup(const State &state, Value value);
  void set(State &state, Carrier carrier, const Status &status);

  void runFrom(Operation *first);
  void flowInto(Operation *next, const State &state);
  void transferControl(Operation *op, const State &state);
  void step(Operation *op, State &state);
  void checkUse(Operation *user, Value value, const State &state);
  void startInstruction(InstructionOpInterface op, State &state);
  void closeGroup(InstructionOpInterface op, State &state);
  void wait(InstructionOpInterface op, State &state);
  void passThrough(InstructionOpInterface op, State &state);
  void overwrite(Operation *op, State &state);

  AsyncAnalysis &analysis;
  const AsyncFlow &flow;
  StringRef family;
  DenseSet<Operation *> starts;
  function_ref<Value(Value)> resolve;

  DenseMap<Carrier, unsigned> numbers;
  SmallVector<Carrier, 0> carriers;
  /// The state before each start, and before each op that an edge leads to.
  DenseMap<Operation *, State> states;
  SetVector<Operation *> worklist;
  llvm::MapVector<Operation *, Bypass> bypasses;
};

//===----------------------------------------------------------------------===//
// States
//===----------------------------------------------------------------------===//

unsigned AsyncAnalysis::Solver::getNumber(Carrier carrier) {
  if (resolve && isa<BlockArgument>(carrier.first))
    carrier.first = resolve(carrier.first);
  auto [entry, isNew] = numbers.try_emplace(carrier, carriers.size());
  if (isNew)
    carriers.push_back(carrier);
  return entry->second;
}

Status AsyncAnalysis::Solver::lookup(const State &state, Value value) {
  auto found = state.find(getNumber({value, 0}));
  return found == state.end() ? Status() : found->second;
}

void AsyncAnalysis::Solver::set(State &state, Carrier carrier,
                                const Status &status) {
  if (status.written)
    analysis.inFlight.insert(carrier.first);
  if (status.empty())
    state.erase(getNumber(carrier));
  else
    state[getNumber(carrier)] = status;
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

void AsyncAnalysis::Solver::checkUse(Operation *user, Value value,
                                     const State &state) {
  if (Status status = lookup(state, value); status.bypassed)
    bypasses.insert({status.start, {status.start, status.bypassed, user}});
}

void AsyncAnalysis::Solver::startInstruction(InstructionOpInterface op,
                                             State &state) {
  // This start replaces the carrier's earlier ages, unless its guard may fail.
  auto restart = [&](Carrier carrier, Ages Status::*ages) {
    Status &status = state[getNumber(carrier)];
    status.*ages = (op.getGuard() ? status.*ages : 0) | 1;
    status.start = op;
  };
  auto write = [&](Carrier carrier) { restart(carrier, &Status::written); };
  analysis.inFlight.insert_range(op->getResults());
  for (Value result : op->getResults())
    write({result, 0});
  if (op->getNumResults() == 0)
    forEachInput(op, std::mem_fn(&ISA::Operand::isWritten), write);
  forEachInput(op, isReadInFlight,
               [&](Carrier carrier) { restart(carrier, &Status::read); });
}

void AsyncAnalysis::Solver::closeGroup(InstructionOpInterface op,
                                       State &state) {
  for (Status &status : llvm::make_second_range(state))
    for (Ages *ages : {&status.written, &status.read})
      *ages = *ages << 1 | (*ages & 1 << maxAge) | (op.getGuard() ? *ages : 0);
}

void AsyncAnalysis::Solver::wait(InstructionOpInterface op, State &state) {
  // A wait with a count leaves that many groups pending, and the instructions
  // that are in no group yet.
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  uint64_t count = terms.empty() ? 0 : terms.front().value;
  Ages left = terms.empty() ? 0 : (2U << std::min<uint64_t>(count, maxAge)) - 1;
  // A function that is not followed may have closed the open group.
  Ages completed = count == 0 ? ~0 : ~left | 1 << maxAge;
  if (op.getGuard())
    left = ~0;

  Pending &pending = analysis.waits[op] = {};
  DenseSet<Value> passed(llvm::from_range, op.getImplicitOperands());
  for (auto &[number, status] : llvm::make_early_inc_range(state)) {
    Carrier carrier = carriers[number];
    if (status.isInFlight())
      pending.carriers.push_back(carrier);
    if (!isRegister(carrier.first)) {
      if (status.read & completed && !passed.contains(carrier.first))
        pending.released.push_back(carrier.first);
      if (status.written & completed && !status.bypassed)
        status.bypassed = op;
    }
    status.written &= left;
    status.read &= left;
    if (status.empty())
      state.erase(unsigned(number));
  }
}

/// A wait or fence gives each value that passes through it a new name. Its uses
/// stay below this op, and so below all earlier waits.
void AsyncAnalysis::Solver::passThrough(InstructionOpInterface op,
                                        State &state) {
  for (auto [operand, result] :
       llvm::zip(op.getImplicitOperands(), op->getResults())) {
    Status before = lookup(state, operand), after = before;
    after.bypassed = nullptr;
    if (result.use_empty())
      after = {};
    else
      before.read = 0;
    set(state, {operand, 0}, before);
    set(state, {result, 0}, after);
  }
}

/// What any other op writes is not in flight, unless it copies or packs what
/// is: ptxas sees through a copy.
void AsyncAnalysis::Solver::overwrite(Operation *op, State &state) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  Value source = instruction ? getCopySource(instruction) : Value();
  Status status;
  for (Value operand : op->getOperands())
    if (operand == source || isa<PackOp, UnpackOp>(op))
      status.join(lookup(state, operand));
    else
      checkUse(op, operand, state);
  status.read = 0;
  for (Value result : op->getResults())
    set(state, {result, 0}, status);
  if (!instruction || llvm::none_of(op->getOperands(), isRegister) ||
      (instruction.getGuard() && status.empty()))
    return;
  forEachInput(instruction, std::mem_fn(&ISA::Operand::isWritten),
               [&](Carrier carrier) { set(state, carrier, status); });
}

void AsyncAnalysis::Solver::step(Operation *op, State &state) {
  auto instruction = getFamily(op) == family ? cast<InstructionOpInterface>(op)
                                             : InstructionOpInterface();
  bool isWait = mayHaveEffect(instruction, Effects::AwaitsResults);
  if (isWait)
    wait(instruction, state);
  if (isWait || mayHaveEffect(instruction, Effects::FencesRegisters))
    passThrough(instruction, state);
  else if (mayHaveEffect(instruction, Effects::ClosesGroup))
    closeGroup(instruction, state);
  else if (!starts.contains(op) || op->getNumResults() > 0)
    overwrite(op, state);
  if (starts.contains(op))
    startInstruction(instruction, state);

  // Forgetting the results that have no further use keeps the states small.
  for (Value operand : op->getOperands())
    if (operand.getParentBlock() == op->getBlock() && operand.hasOneUse() &&
        !isRegister(operand) && !lookup(state, operand).read)
      set(state, {operand, 0}, {});
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

void AsyncAnalysis::Solver::flowInto(Operation *next, const State &state) {
  State &known = states[next];
  bool hasChanged = false;
  for (const auto &[number, status] : state)
    hasChanged |= known[number].join(status);
  if (hasChanged)
    worklist.insert(next);
}

void AsyncAnalysis::Solver::transferControl(Operation *op, const State &state) {
  DenseSet<Value> forwarded;
  for (const AsyncFlow::Edge &edge : flow.getEdges(op)) {
    forwarded.insert_range(edge.from);
    State next = state;
    for (Value value : edge.from) {
      Status status = lookup(state, value);
      status.read = 0;
      set(next, {value, 0}, status);
    }
    for (auto [from, to] : llvm::zip(edge.from, edge.to))
      set(next, {to, 0}, lookup(state, from));
    flowInto(edge.next, next);
  }
  for (Value operand : op->getOperands())
    if (!forwarded.contains(operand))
      checkUse(op, operand, state);
}

void AsyncAnalysis::Solver::runFrom(Operation *first) {
  State state = states.lookup(first);
  for (Operation *op = first;; op = op->getNextNode()) {
    if (op != first && (state.empty() || states.contains(op)))
      return flowInto(op, state);
    if (!starts.contains(op) && flow.transfersControl(op))
      return transferControl(op, state);
    // During a conversion, the new terminator stands before the old one.
    if (!op->hasTrait<OpTrait::IsTerminator>())
      step(op, state);
    if (!op->getNextNode())
      return;
  }
}

void AsyncAnalysis::Solver::run() {
  while (!worklist.empty())
    runFrom(worklist.pop_back_val());
  llvm::append_range(analysis.bypasses, llvm::make_second_range(bypasses));
}

//===----------------------------------------------------------------------===//
// AsyncAnalysis
//===----------------------------------------------------------------------===//

AsyncAnalysis::AsyncAnalysis(Operation *root) {
  llvm::MapVector<StringRef, SmallVector<Operation *, 0>> families;
  root->walk([&](Operation *op) {
    if (StringRef family = getFamily(op); !family.empty())
      families[family].push_back(op);
  });
  for (ArrayRef<Operation *> members : llvm::make_second_range(families)) {
    auto withEffect = [&](Effects effect) {
      return llvm::filter_to_vector(members, [&](Operation *op) {
        return mayHaveEffect(cast<InstructionOpInterface>(op), effect);
      });
    };
    auto starts = withEffect(Effects::AsyncResult);
    if (!starts.empty() && !withEffect(Effects::AwaitsResults).empty())
      Solver(*this, AsyncFlow(root, members), starts).run();
  }
}

AsyncAnalysis::AsyncAnalysis(InstructionOpInterface start,
                             function_ref<Value(Value)> resolve) {
  assert(mayHaveEffect(start, Effects::AsyncResult) &&
         "expected an asynchronous instruction");
  Solver(*this, AsyncFlow(), start.getOperation(), resolve).run();
}

SmallVector<OpOperand *>
AsyncAnalysis::getOperandsReadInFlight(InstructionOpInterface start) {
  SmallVector<OpOperand *> operands;
  forEachTerm(start, isReadInFlight, [&](const Term &term) {
    operands.push_back(&start->getOpOperand(term.index));
  });
  return operands;
}

/// The value that would best share a register with `value`, or null.
static Value getTiedSource(Value value) {
  auto op = value.getDefiningOp<InstructionOpInterface>();
  if (!op)
    return {};
  for (const Tie &tie : getTies(op))
    if (tie.result == value)
      return tie.operand->get();
  return getCopySource(op);
}

SetVector<Value>
AsyncAnalysis::getValuesToKeep(Operation *wait,
                               const DominanceInfo &dominance) const {
  SetVector<Value> kept;
  const auto *found = waits.find(wait);
  if (found == waits.end())
    return kept;
  for (Value value : found->second.released) {
    // If the value does not dominate the wait, keep the one that it is tied to.
    while (value && !dominance.properlyDominates(value, wait))
      value = getTiedSource(value);
    if (value && !matchPattern(value, m_Constant()) &&
        !value.getDefiningOp<UndefOp>())
      kept.insert(value);
  }
  return kept;
}
