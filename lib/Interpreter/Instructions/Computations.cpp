//===- Computations.cpp - Runs arithmetic on registers --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <numeric>

namespace mlir::ptx::interpreter {

/// The general way, for the instructions that have no row kernel.
Behavior makeArithmetic(const semantics::Arithmetic &arithmetic) {
  return makeCompute(
      [=](Warp &warp, const Instruction &instruction, LaneMask lanes) {
        ArrayRef<Register> results = instruction.operands[0].registers;
        ArrayRef<Register> sources = instruction.operands[1].registers;
        SmallVector<Words, 8> file;
        file.resize_for_overwrite(results.size());
        for (Register source : sources)
          file.push_back(warp.registers.read(source));
        SmallVector<semantics::RowIndex, 8> rows(file.size());
        std::iota(rows.begin(), rows.end(), 0);
        arithmetic.run(file.data(), rows.data(), lanes);
        for (auto [result, values] : llvm::zip(results, file))
          warp.registers.write(result, values, lanes);
      });
}

Behavior makeComplement() {
  return makeCompute([](Warp &warp, const Instruction &self, LaneMask lanes) {
    warp.registers.writeMask(
        self.operands[0].registers[0],
        ~warp.registers.readMask(self.operands[1].registers[0]), lanes);
  });
}

static void chooseRowKernel(Instruction &instruction, Opcode opcode,
                            const ISA::Variant &variant) {
  ArrayRef<Register> results = instruction.operands[0].registers;
  ArrayRef<Register> sources = instruction.operands[1].registers;
  // The `q` of `setp p|q` is nearly always left out.
  if (results.back().isSink() && results.back().kind == RowKind::Predicate)
    results = results.drop_back();
  if (results.empty() ||
      results.size() + sources.size() > instruction.offsets.size())
    return;
  auto getKinds = [](ArrayRef<Register> registers) {
    return llvm::map_to_vector(registers, [](Register r) { return r.kind; });
  };
  instruction.kernel = semantics::findRowKernel(
      opcode, variant, getKinds(results), getKinds(sources));
  llvm::transform(llvm::concat<const Register>(results, sources),
                  instruction.offsets.begin(),
                  std::mem_fn(&Register::getOffset));
}

LogicalResult bindComputation(Instruction &instruction, Opcode opcode,
                              const ISA::Variant &variant,
                              const semantics::Arithmetic &arithmetic) {
  Operand results, sources;
  results.isWritten = true;
  for (const Operand &operand : instruction.operands) {
    llvm::append_range((operand.isWritten ? results : sources).registers,
                       operand.registers);
    if (operand.variable)
      sources.variable = operand.variable;
  }
  constexpr Register carry{Register::carryRow, RowKind::Narrow};
  if (variant.hasEffect(ISA::Effects::WritesCarry))
    results.registers.push_back(carry);
  if (variant.hasEffect(ISA::Effects::ReadsCarry))
    sources.registers.push_back(carry);
  instruction.operands = {results, sources};
  if (!arithmetic)
    return success();
  if (results.registers.size() != arithmetic.getNumResults() ||
      sources.registers.size() != arithmetic.getNumSources())
    return failure();
  chooseRowKernel(instruction, opcode, variant);
  return success();
}

} // namespace mlir::ptx::interpreter
