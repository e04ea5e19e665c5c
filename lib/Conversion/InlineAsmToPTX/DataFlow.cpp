//===- DataFlow.cpp - How a statement uses its operands -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis.h"

#include "ptx/Dialect/PTX/IR/Ties.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;
using Kind = AsmFinding::Kind;
using ISA::Effects;

namespace {
/// A predicate, and the value that it must have.
using Condition = std::pair<Value, Guard>;

/// What is known at one place about the outputs and, after them, the carry
/// flag.
struct State {
  /// Says whether that changed anything.
  bool join(const State &other) {
    State old = *this;
    defined &= other.defined;
    touched |= other.touched;
    llvm::erase_if(guarded, [&](const auto &entry) {
      return !other.isDefined(entry.first, entry.second);
    });
    return defined != old.defined || touched != old.touched ||
           guarded.size() != old.guarded.size();
  }

  bool isDefined(unsigned index, Condition condition) const {
    return defined[index] ||
           llvm::is_contained(guarded, std::pair(index, condition));
  }

  void write(unsigned index, Condition condition) {
    touched.set(index);
    auto [predicate, guard] = condition;
    Guard opposite = guard == Guard::IfTrue ? Guard::IfFalse : Guard::IfTrue;
    if (!predicate || isDefined(index, {predicate, opposite}))
      defined.set(index);
    else if (!isDefined(index, condition))
      guarded.emplace_back(index, condition);
  }

  /// Which have a value on every path, and which are written on some path.
  llvm::BitVector defined, touched;
  /// Which have a value if a condition holds.
  SmallVector<std::pair<unsigned, Condition>> guarded;
};
} // namespace

class Analysis::DataFlow {
public:
  explicit DataFlow(Analysis &analysis)
      : analysis(analysis), operands(analysis.getOperands()),
        carry(operands.numOutputs), writers(operands.numOutputs) {}

  void run();

private:
  void solve(Region &body);
  void step(InstructionOpInterface op, State &state) const;
  void checkReads(InstructionOpInterface op, const State &state);
  void checkEarlyWrites(InstructionOpInterface op, unsigned input,
                        const State &state);
  void checkWrites(InstructionOpInterface op);
  void checkEnd(const State &state);

  Analysis &analysis;
  const Operands &operands;
  unsigned carry;
  /// At the start of each block that can be reached.
  DenseMap<Block *, State> states;
  /// For each output, the first instruction that writes it.
  SmallVector<Operation *> writers;
};

static Condition getCondition(InstructionOpInterface op) {
  return {op.getGuard(), op.getSyntaxAttr().getGuard()};
}

void Analysis::DataFlow::step(InstructionOpInterface op, State &state) const {
  for (const Access &access : analysis.getAccesses(op))
    if (access.writes && access.operand < operands.numOutputs)
      state.write(access.operand, getCondition(op));
  const ISA::Binding &binding = op.getBinding();
  if (binding.variant->hasEffect(Effects::WritesCarry))
    state.write(carry, getCondition(op));
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands))
    if (term.kind == ISA::Term::Kind::Input && operand->isWritten())
      llvm::erase_if(state.guarded,
                     [written = op->getOperand(term.index)](const auto &entry) {
                       return entry.second.first == written;
                     });
}

void Analysis::DataFlow::solve(Region &body) {
  State &start = states[&body.front()];
  start.defined.resize(carry + 1);
  start.touched.resize(carry + 1);
  for (unsigned output : llvm::seq(operands.numOutputs))
    start.defined[output] = operands.all[output].tie.has_value();

  SetVector<Block *> pending;
  pending.insert(&body.front());
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    State state = states.lookup(block);
    for (auto op : block->getOps<InstructionOpInterface>()) {
      step(op, state);
      // No thread gets past this instruction, so no output is undefined below.
      if (!op.getGuard() && mayHaveEffect(op, Effects::EndsThread))
        state.defined.set();
    }
    for (Block *next : block->getSuccessors())
      if (auto [entry, isNew] = states.try_emplace(next, state);
          isNew || entry->second.join(state))
        pending.insert(next);
  }
}

/// Whether an instruction ignores what its accumulators hold, or may do so.
static bool mayIgnoreAccumulators(InstructionOpInterface op) {
  const ISA::Binding &binding = op.getBinding();
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands))
    if (operand && operand->spec->name == "scaleD")
      return !term.isLiteral() || term.value == 0;
  return false;
}

/// NVPTX allocates no registers, but it merges those of one width that copies
/// connect: around a loop, or where an input has the value of a tied one.
void Analysis::DataFlow::checkEarlyWrites(InstructionOpInterface op,
                                          unsigned input, const State &state) {
  for (unsigned output : state.touched.set_bits()) {
    if (output == carry || operands.all[output].isEarlyClobber ||
        operands.all[output].width != operands.all[input].width ||
        llvm::is_contained(analysis.earlyOutputs, output))
      continue;
    analysis.earlyOutputs.push_back(output);
    analysis.warn(Kind::EarlyClobber,
                  analysis.findOperand(op, input, /*isLast=*/true),
                  "'" + getOperandName(output) + "' is written before '" +
                      getOperandName(input) +
                      "' is read, but is no early clobber, so LLVM may give "
                      "both the same register",
                  "write its constraint as '=&" +
                      Twine(operands.all[output].letter) + "'");
  }
}

void Analysis::DataFlow::checkReads(InstructionOpInterface op,
                                    const State &state) {
  for (const Access &access : analysis.getAccesses(op)) {
    unsigned number = access.operand;
    if (!access.reads)
      continue;
    if (number >= operands.numOutputs)
      checkEarlyWrites(op, number, state);
    else if (!state.isDefined(number, getCondition(op)) &&
             !(access.writes && mayIgnoreAccumulators(op)))
      analysis.warn(Kind::OutputRead,
                    analysis.findOperand(op, number, /*isLast=*/true),
                    "the output '" + getOperandName(number) +
                        "' is read before it is written; LLVM puts no value "
                        "into the register of an output",
                    "tie an input to it, with the constraint '" +
                        Twine(number) + "' ('+' in CUDA C++)");
  }
  if (op.getBinding().variant->hasEffect(Effects::ReadsCarry) &&
      !state.isDefined(carry, getCondition(op)))
    analysis.warn(Kind::Carry, analysis.findSpelling(op),
                  "'" + op.getMatch().getSpelling() +
                      "' reads a carry from another statement; LLVM cannot see "
                      "the flag, and may drop or move its writer, or put an "
                      "addition of its own in between",
                  "put the whole chain into one statement");
}

void Analysis::DataFlow::checkWrites(InstructionOpInterface op) {
  for (const Access &access : analysis.getAccesses(op)) {
    unsigned number = access.operand;
    if (!access.writes)
      continue;
    if (number >= operands.numOutputs)
      analysis.warn(Kind::InputWritten,
                    analysis.findOperand(op, number, /*isLast=*/false),
                    "the input '" + getOperandName(number) +
                        "' is written; LLVM takes its register to keep its "
                        "value, and may use it again",
                    "make it an output with an input tied to it, or copy it to "
                    "a register in braces");
    else if (!writers[number])
      writers[number] = op;
  }
}

void Analysis::DataFlow::checkEnd(const State &state) {
  for (auto [number, writer] : llvm::enumerate(writers)) {
    if (state.defined[number])
      continue;
    std::string name = "the output '" + getOperandName(number) + "'";
    if (writer)
      analysis.warn(Kind::OutputUnwritten,
                    analysis.findOperand(writer, number, /*isLast=*/false),
                    name + " is written only under a guard or branch; "
                           "otherwise it is undefined, since LLVM drops the "
                           "value that it had before",
                    "write it first, or tie its old value to it, with the "
                    "constraint '" +
                        Twine(number) + "' ('+' in CUDA C++)");
    else
      analysis.warn(Kind::OutputUnwritten, {0, analysis.statement.text.size()},
                    name + " is never written, so it is undefined",
                    "check the numbers of the operands");
  }
}

void Analysis::DataFlow::run() {
  Region &body = analysis.snippet.function.getBody();
  // An empty statement is the usual way to get a register that has no value.
  if (body.getOps<InstructionOpInterface>().empty())
    return;
  solve(body);
  for (Block &block : body) {
    auto found = states.find(&block);
    if (found == states.end())
      continue;
    State state = found->second;
    for (auto op : block.getOps<InstructionOpInterface>()) {
      checkReads(op, state);
      checkWrites(op);
      step(op, state);
    }
    if (isa<EndOp>(block.getTerminator()))
      checkEnd(state);
  }
}

void Analysis::checkDataFlow() { DataFlow(*this).run(); }
