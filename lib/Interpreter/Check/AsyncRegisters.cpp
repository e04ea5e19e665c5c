//===- AsyncRegisters.cpp - Registers that are used before their wait -----===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/ValueChecks.h"
#include "Check/Watching.h"

namespace mlir::ptx::interpreter {

using ISA::Effects;

namespace {
/// The instructions that one kind of wait covers.
enum class Family : uint8_t { Wgmma, TensorLoad, TensorStore };
constexpr unsigned numFamilies = 3;

/// The latest asynchronous instruction that has a register.
struct Claim {
  Pc pc = 0;
  /// Groups are numbered from 1. For `tcgen05`, each wait ends one.
  uint32_t group = 0;
  Family family = Family::Wgmma;
  bool isResult = false;
};

/// All these instructions are aligned, so a warp has one state.
struct WarpClaims {
  bool isOpen(const Claim &claim) const {
    return claim.group > awaited[unsigned(claim.family)];
  }
  bool hasOpenClaims() const { return claimed != awaited; }

  /// For each row of registers.
  std::vector<Claim> rows;
  /// For each family, the number of the latest such group.
  std::array<uint32_t, numFamilies> closed{}, awaited{}, claimed{};
};

class AsyncRegisterCheck final : public Observer {
public:
  AsyncRegisterCheck(const Grid &grid, Checker &checker);

  void onClusterStart(Cluster &cluster) override;
  void beforeInstruction(Warp &warp, const Instruction &instruction,
                         LaneMask reached, LaneMask lanes) override;

private:
  enum class Role : uint8_t { None, Copy, Start, Close, Wait };
  struct Plan {
    Role role = Role::None;
    Family family = Family::Wgmma;
  };

  Plan makePlan(const Instruction &instruction) const;
  void checkOperands(Warp &warp, const Instruction &instruction, unsigned lane);
  void start(WarpClaims &claims, const Instruction &instruction, Family family);
  void report(Warp &warp, unsigned lane, Register reg, bool writes,
              const Claim &claim);

  const Program &program;
  Reporter reporter;
  std::vector<Plan> plans;
  StateTable<Warp, WarpClaims> states;
};
} // namespace

static bool startsWork(const Program &program, const Instruction &instruction) {
  const ISA::Variant *variant = getVariant(program, instruction);
  return variant && (variant->hasEffect(Effects::AsyncResult) ||
                     isOneOf(program, instruction, {Opcode::Tcgen05St}));
}

AsyncRegisterCheck::Plan
AsyncRegisterCheck::makePlan(const Instruction &instruction) const {
  const ISA::Variant *variant = getVariant(program, instruction);
  if (!variant)
    return {};
  if (variant->getForm().primitive == ISA::Primitive::Copy)
    return {Role::Copy};
  Opcode opcode = program.sources[instruction.source].opcode;
  Family family = Family::TensorStore;
  if (ISA::Instruction::get(opcode).asyncFamily == "wgmma")
    family = Family::Wgmma;
  else if (variant->hasEffect(Effects::AsyncResult | Effects::AwaitsResults))
    family = Family::TensorLoad;

  if (startsWork(program, instruction))
    return {Role::Start, family};
  if (variant->hasEffect(Effects::ClosesGroup))
    return {Role::Close, family};
  if (variant->hasEffect(Effects::AwaitsResults) ||
      opcode == Opcode::Tcgen05Wait)
    return {Role::Wait, family};
  return {};
}

AsyncRegisterCheck::AsyncRegisterCheck(const Grid &grid, Checker &checker)
    : program(grid.program), reporter(grid, checker) {
  for (const Instruction &instruction : program.code)
    plans.push_back(makePlan(instruction));
}

void AsyncRegisterCheck::onClusterStart(Cluster &cluster) {
  for (ThreadBlock &block : cluster.blocks)
    for (Warp &warp : block.warps)
      states[warp] = {std::vector<Claim>(countRows(program))};
}

void AsyncRegisterCheck::report(Warp &warp, unsigned lane, Register reg,
                                bool writes, const Claim &claim) {
  FindingKind kind = claim.family == Family::Wgmma
                         ? FindingKind::AsyncRegister
                         : FindingKind::Tcgen05Register;
  if (!reporter.isNew(kind, warp.currentPc, claim.pc))
    return;
  static constexpr StringLiteral waits[numFamilies] = {
      "'wgmma.commit_group' and a 'wgmma.wait_group' that covers the group",
      "'tcgen05.wait::ld'", "'tcgen05.wait::st'"};
  Finding finding = makeFinding(
      kind, std::string("a register is ") + (writes ? "overwritten" : "read") +
                " while an asynchronous instruction has it");
  finding.variable =
      getRegisterName(program, program.code[warp.currentPc], reg);
  finding.location = "the register '" + finding.variable + "'";
  finding.accesses = {
      Reporter::describe(writes ? "write" : "read", warp, lane, warp.currentPc),
      Reporter::describe(claim.isResult ? "asynchronous write"
                                        : "asynchronous read",
                         warp, lane, claim.pc)};
  finding.advice =
      ("put " + waits[unsigned(claim.family)] + " between the two").str();
  reporter.report(std::move(finding));
}

void AsyncRegisterCheck::checkOperands(Warp &warp,
                                       const Instruction &instruction,
                                       unsigned lane) {
  const WarpClaims &claims = states[warp];
  Plan plan = plans[warp.currentPc];
  for (const Operand &operand : instruction.operands) {
    for (Register reg : operand.registers) {
      const Claim &claim = claims.rows[reg.row];
      if (!claims.isOpen(claim) || !(claim.isResult || operand.isWritten))
        continue;
      // Products may follow each other on the same accumulators.
      if (plan.role == Role::Start && plan.family == Family::Wgmma &&
          claim.family == Family::Wgmma && claim.isResult && operand.isWritten)
        continue;
      return report(warp, lane, reg, operand.isWritten, claim);
    }
  }
}

void AsyncRegisterCheck::start(WarpClaims &claims,
                               const Instruction &instruction, Family family) {
  uint32_t group = claims.closed[unsigned(family)] + 1;
  claims.claimed[unsigned(family)] = group;
  // Descriptors and addresses are read at once; only fragments are held.
  const ISA::Variant &variant = *getVariant(program, instruction);
  std::optional<unsigned> source =
      findOperand(variant, family == Family::Wgmma ? "a" : "r");
  for (auto [index, operand] : llvm::enumerate(instruction.operands))
    if (operand.isWritten || index == source)
      for (Register reg : operand.registers)
        if (!reg.isSink())
          claims.rows[reg.row] = {getPc(program, instruction), group, family,
                                  operand.isWritten};
}

/// ptxas removes the copies that compilers make of a result on its way, so a
/// copy is no read: it is as incomplete as its source. Says whether the
/// instruction was such a copy.
static bool passClaim(WarpClaims &claims, const Instruction &copy) {
  ArrayRef<Register> to = copy.operands[0].registers;
  ArrayRef<Register> from = copy.operands[1].registers;
  if (to.size() != 1 || from.size() != 1)
    return false;
  const Claim &claim = claims.rows[from.front().row];
  if (!claims.isOpen(claim) || !claim.isResult)
    return false;
  claims.rows[to.front().row] = claim;
  return true;
}

void AsyncRegisterCheck::beforeInstruction(Warp &warp,
                                           const Instruction &instruction,
                                           LaneMask, LaneMask lanes) {
  if (lanes == 0)
    return;
  WarpClaims &claims = states[warp];
  auto [role, family] = plans[warp.currentPc];
  if (claims.hasOpenClaims() &&
      !(role == Role::Copy && passClaim(claims, instruction)))
    checkOperands(warp, instruction, getFirstLane(lanes));

  auto index = unsigned(family);
  if (role == Role::Start)
    return start(claims, instruction, family);
  if (role == Role::Close || (role == Role::Wait && family != Family::Wgmma))
    ++claims.closed[index];
  if (role != Role::Wait)
    return;
  Word pending =
      instruction.operands.empty() ? 0 : warp.get(instruction.operands[0], 0);
  if (pending < claims.closed[index] - claims.awaited[index])
    claims.awaited[index] = claims.closed[index] - pending;
  claims.claimed[index] =
      std::max(claims.claimed[index], claims.awaited[index]);
}

std::unique_ptr<Observer> makeAsyncRegisterCheck(const Grid &grid,
                                                 Checker &checker) {
  if (llvm::none_of(grid.program.code, [&](const Instruction &instruction) {
        return startsWork(grid.program, instruction);
      }))
    return nullptr;
  return std::make_unique<AsyncRegisterCheck>(grid, checker);
}

} // namespace mlir::ptx::interpreter
