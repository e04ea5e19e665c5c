//===- ValueChecks.cpp - Checks that follow values and control ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/ValueChecks.h"

#include "Schedule/Grid.h"

namespace mlir::ptx::interpreter {

namespace {
/// The checks that remember nothing from one launch to the next.
class LaunchChecks final : public DeviceObserver {
public:
  explicit LaunchChecks(Checker &checker) : checker(checker) {}

  void onLaunch(Grid &grid) override {
    auto add = [&](auto make, auto... kinds) {
      if ((checker.getOptions().wants(kinds) || ...))
        if (std::unique_ptr<Observer> observer = make(grid, checker))
          grid.observers.push_back(std::move(observer));
    };
    add(makeOverrunCheck, FindingKind::Overrun);
    add(makeDivergenceCheck, FindingKind::Divergence);
    add(makeAsyncRegisterCheck, FindingKind::AsyncRegister,
        FindingKind::Tcgen05Register);
  }

private:
  Checker &checker;
};
} // namespace

void addValueChecks(std::vector<std::unique_ptr<DeviceObserver>> &observers,
                    DeviceState &device, Checker &checker) {
  observers.push_back(std::make_unique<LaunchChecks>(checker));
  if (checker.getOptions().wants(FindingKind::Unwritten) ||
      checker.getOptions().wants(FindingKind::AbsentLane))
    observers.push_back(makeUnwrittenCheck(device, checker));
}

} // namespace mlir::ptx::interpreter
