//===- GlobalShadow.h - Unwritten values in global memory -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_GLOBALSHADOW_H
#define PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_GLOBALSHADOW_H

#include "Check/DeviceCheck.h"
#include "Check/Unwritten/ShadowMemory.h"

#include <map>

namespace mlir::ptx::interpreter::unwritten {

/// Follows global memory from launch to launch, and judges the results that
/// the host gets.
class GlobalShadow final : public DeviceObserver {
public:
  GlobalShadow(DeviceState &device, Checker &checker)
      : device(device), checker(checker) {}

  void onLaunch(Grid &grid) override;
  /// Judges the memory that the host can read without a call.
  void onLaunchEnd();
  void onAllocate(const Allocation &allocation) override;
  void onFree(const Allocation &allocation) override;
  void onHostWrite(Word address, Word size) override;
  void onHostRead(Word address, Word size) override;
  void onHostCopy(Word to, Word from, Word size) override;

  /// It is valid until the launch ends.
  ShadowMemory &get(const Allocation &allocation);

  Sites sites;

private:
  /// Whether the host reads and writes it unseen.
  bool isExposed(const Allocation &allocation) const;
  void judge(const Allocation &allocation, Word offset, Word size);

  DeviceState &device;
  Checker &checker;
  /// By the addresses of their allocations.
  std::map<Word, ShadowMemory> shadows;
  /// Those that the end of the launch must look at.
  std::vector<Word> exposed;
  std::vector<Word> onHeap;
  /// The sites of the origins and stores that have been reported.
  llvm::DenseSet<std::pair<uint32_t, uint32_t>> reported;
};

} // namespace mlir::ptx::interpreter::unwritten

#endif // PTX_LIB_INTERPRETER_CHECK_UNWRITTEN_GLOBALSHADOW_H
