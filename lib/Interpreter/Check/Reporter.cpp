//===- Reporter.cpp - How observers report findings -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Reporter.h"

#include "Schedule/Cluster.h"
#include "Wording.h"
#include "ptx/Support/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter {

Finding::Access Reporter::describe(const Twine &action, const Warp &warp,
                                   unsigned lane, Pc pc) {
  return {action.str(), warp.getThreadId(lane), warp.getStack(lane, pc)};
}

/// The symbol of a function's static variable also spells out the function.
static std::string getSourceName(StringRef symbol) {
  std::string name = demangle(symbol);
  return symbol.starts_with("_ZZ") && StringRef(name).contains("::")
             ? StringRef(name).rsplit("::").second.str()
             : name;
}

void Reporter::locate(Finding &finding, const Variable &variable,
                      int64_t byte) {
  finding.variable = getSourceName(variable.name);
  finding.location =
      llvm::formatv("byte {0} of the {1} variable '{2}'", byte,
                    ISA::getName(variable.space), finding.variable);
}

void Reporter::locate(Finding &finding, StateSpace space, Word address) const {
  for (const Variable &variable : grid.program.variables) {
    Word size =
        variable.isDynamic ? grid.options.dynamicSharedBytes : variable.size;
    if (variable.space == space && !variable.function &&
        address - variable.address < size)
      return locate(finding, variable, int64_t(address - variable.address));
  }
  if (space == StateSpace::Tensor) {
    constexpr Word columnBytes = 4, numColumns = 512;
    finding.location = llvm::formatv("lane {0}, column {1} of tensor memory",
                                     address / columnBytes / numColumns,
                                     address / columnBytes % numColumns);
    return;
  }
  AllocationRef allocation =
      space == StateSpace::Global ? grid.device.memory.find(address) : nullptr;
  if (!allocation) {
    finding.location = llvm::formatv("address {0:x} of {1} memory", address,
                                     ISA::getName(space));
    return;
  }
  auto byte = int64_t(address - allocation->address);
  if (!allocation->name.empty())
    return locate(finding, {allocation->name, space}, byte);
  finding.location =
      llvm::formatv("byte {0} of the global allocation of {1}", byte,
                    formatRange(allocation->address, allocation->size));
}

} // namespace mlir::ptx::interpreter
