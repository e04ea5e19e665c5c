//===- DeviceCheck.cpp - The checks of one device -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/DeviceCheck.h"

#include "Check/Races/RaceDetector.h"
#include "Check/ValueChecks.h"
#include "Check/WgmmaFences.h"

namespace mlir::ptx::interpreter {

DeviceCheck::DeviceCheck(DeviceState &device, Checker &checker) {
  if (auto races = makeRaceDetector(checker))
    observers.push_back(std::move(races));
  addValueChecks(observers, device, checker);
  if (checker.getOptions().wants(FindingKind::WgmmaFence))
    observers.push_back(makeWgmmaFenceCheck(checker));
}

} // namespace mlir::ptx::interpreter
