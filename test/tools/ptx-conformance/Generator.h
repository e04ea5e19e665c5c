//===- Generator.h - Making probes from the ISA table ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_CONFORMANCE_GENERATOR_H
#define PTX_TEST_TOOLS_PTX_CONFORMANCE_GENERATOR_H

#include "Probe.h"

#include <random>

namespace mlir::ptx::conformance {

class Generator {
public:
  /// Each form gives about `chainsPerForm` probes for each kind of test.
  Generator(unsigned seed, unsigned chainsPerForm, unsigned mutantsPerChain)
      : seed(seed), chainsPerForm(chainsPerForm),
        mutantsPerChain(mutantsPerChain), random(seed) {}

  /// Adds probes for the form, and says whether the table accepts any of them.
  bool addProbes(const ISA::Instruction &instruction, const ISA::Form &form,
                 std::vector<Probe> &probes);

  /// Branches and calls need labels and functions, so other tests cover them.
  static bool canProbe(const ISA::Form &form);

private:
  std::vector<SmallVector<ISA::Modifier>> chooseChains(const ISA::Form &form);
  std::vector<Node> makeOperands(ArrayRef<ISA::Operand> operands,
                                 bool inBrackets);
  Node makeOperand(const ISA::Operand &operand, bool inBrackets);
  Node makeScalar(const ISA::Operand &operand, ISA::DataType type, bool plain);
  Node makeAddress(const ISA::Operand &operand);
  Node makeLiteral(const ISA::Operand &operand, ISA::DataType type);

  void addBounds(const Probe &probe, const ISA::Support &support,
                 std::vector<Probe> &probes);
  void mutateModifiers(Probe &probe, const ISA::Instruction &instruction);
  void mutateOperands(Probe &probe);

  // The standard distributions differ between libraries; these do not.
  size_t below(size_t bound) { return random() % bound; }
  bool oneIn(unsigned count) { return below(count) == 0; }
  template <typename Range>
  auto pick(const Range &range) {
    return std::begin(range)[below(std::size(range))];
  }

  unsigned seed, chainsPerForm, mutantsPerChain;
  std::mt19937_64 random;
};

} // namespace mlir::ptx::conformance

#endif // PTX_TEST_TOOLS_PTX_CONFORMANCE_GENERATOR_H
